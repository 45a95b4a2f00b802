"""The content blocks of Anthropic's Messages API."""

from timereader._formats import pieces
from timereader._formats.pieces import Attachment, Fields, Piece, ToolList, inner

_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use")
_SILENT = ("thinking", "redacted_thinking", "fallback", "tool_addition", "tool_removal", "tool_reference")


def block(fields: Fields) -> list[Piece] | None:
    kind = str(fields.get("type"))
    if kind in _CALLS:
        return [pieces.call(fields.get("name"), fields.get("input"), fields.get("id"))]
    if kind.endswith("tool_result") and "tool_use_id" in fields:
        return [pieces.result(fields.get("content"), fields["tool_use_id"], None, fields.get("is_error"))]
    if kind == "document":
        source = inner(fields, "source")
        content = source.get("data") if source.get("type") == "text" else source.get("content")
        return [pieces.pasted(content) if content else Attachment()]
    if kind == "search_result":
        return [pieces.background(fields.get("content"))]
    if kind == "mcp_tool_listing":
        return [ToolList(fields.get("tools"))]
    if kind in ("image", "container_upload"):
        return [Attachment()]
    return [] if kind in _SILENT else None
