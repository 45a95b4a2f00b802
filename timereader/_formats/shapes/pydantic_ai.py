"""pydantic-ai's messages, as `all_messages_json()` writes them or as its own objects."""

from collections.abc import Mapping

from timereader._formats import pieces
from timereader._formats.pieces import Attachment, Fields, Message, Piece, Prompt, first, listed

_SILENT = (
    "thinking", "compaction", "file", "capability", "capability-load-delta", "instruction-baseline",
    "model-settings-delta", "retry-feedback", "tool-availability-delta",
)  # fmt: skip
_FILES = ("binary", "audio-url", "image-url", "video-url", "document-url", "uploaded-file")


def messages(fields: Fields) -> list[Message] | None:
    if fields.get("kind") not in ("request", "response") or "parts" not in fields:
        return None
    parts = [pieces.fields_of(part, "a part") for part in listed(fields["parts"])]
    if fields["kind"] == "response":
        return [Message("assistant", parts)]
    found = [Message("system", listed(fields.get("instructions")))]
    for part in parts:
        content = listed(part.get("content")) if part.get("part_kind") == "user-prompt" else [part]
        found.append(Message("user", content, part.get("timestamp")))
    return found


def block(fields: Fields) -> list[Piece] | None:
    kind, content = fields.get("part_kind"), fields.get("content")
    if not isinstance(kind, str):
        return _user_content(fields)
    name, call_id = fields.get("tool_name"), fields.get("tool_call_id")
    if kind == "text":
        return [pieces.text(content)]
    if kind in ("system-prompt", "instruction-delta"):
        return [Prompt(content)] if isinstance(content, str) else []
    if kind.endswith("tool-call"):
        return [pieces.call(name, fields.get("args"), call_id)]
    if kind.endswith("tool-return"):
        return [pieces.result(content, call_id, name, fields.get("outcome") not in (None, "success"))]
    if kind == "retry-prompt":
        return [pieces.result(content, call_id, name, True)] if name else []
    if kind == "speech":
        return [pieces.speech(fields.get("transcript"))]
    return [] if kind in _SILENT else None


def _user_content(fields: Fields) -> list[Piece] | None:
    kind, content = fields.get("kind"), first(fields, "content", "data")
    if kind == "text-content":
        return [pieces.text(content)]
    if kind == "structured-content":
        return [pieces.pasted(content) if isinstance(content, str | list | Mapping) else Attachment()]
    if kind in _FILES:
        return [pieces.media(fields.get("media_type") or kind)]
    return [] if kind == "cache-point" else None
