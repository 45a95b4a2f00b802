"""LangChain's messages, however they were serialised, and its standard content blocks."""

from timereader._formats import pieces
from timereader._formats.pieces import Attachment, Fields, Message, Piece, first, inner, listed
from timereader._formats.shapes.openai import tool_call

_ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "tool", "chat": None}
_CALLS = ("tool_call", "server_tool_call", "invalid_tool_call")
_SILENT = ("tool_call_chunk", "server_tool_call_chunk", "non_standard")


def messages(fields: Fields) -> list[Message] | None:
    is_constructor = fields.get("type") == "constructor"
    named = (listed(fields.get("id")) or [""])[-1] if is_constructor else fields.get("type")
    if not isinstance(named, str):
        return None
    kind = named.lower().removesuffix("chunk").removesuffix("message")
    own = inner(fields, "kwargs") or inner(fields, "data") or fields
    if kind == "remove":
        return []
    if kind not in _ROLES or "content" not in own:
        return None
    role, content, extra = _ROLES[kind] or own.get("role"), own["content"], inner(own, "additional_kwargs")
    sent = first(extra, "timestamp", "created_at")
    if role == "tool":
        is_error = own.get("status") == "error"
        return [Message(role, [pieces.result(content, own.get("tool_call_id"), own.get("name"), is_error)], sent)]
    calls = listed(own.get("tool_calls")) + listed(own.get("invalid_tool_calls"))
    calls = calls or listed(first(extra, "tool_calls", "function_call"))
    return [Message(role, [*listed(content), *map(tool_call, calls)], sent)]


def block(fields: Fields) -> list[Piece] | None:
    kind = fields.get("type")
    if kind in _CALLS:
        return [tool_call(fields)]
    if kind == "server_tool_result":
        return [pieces.result(fields.get("output"), fields.get("tool_call_id"), None, fields.get("status") == "error")]
    if kind == "text-plain":
        return [pieces.pasted(fields["text"]) if fields.get("text") else Attachment()]
    if kind == "video":
        return [Attachment()]
    return [] if kind in _SILENT else None


def replies(response: Fields) -> list[object] | None:
    """A chat model's result has a list of generations for each prompt."""
    if not (generations := listed(response.get("generations"))):
        return None
    chosen = [pieces.fields_of(generation, "a generation") for generation in listed(generations[0])[:1]]
    return [fields.get("message") or {"role": "assistant", "content": fields.get("text")} for fields in chosen]
