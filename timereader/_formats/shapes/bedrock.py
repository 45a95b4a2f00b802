"""The content blocks of Bedrock's Converse API. They have no `type`, and their text is read as Gemini's is."""

from timereader._formats import pieces
from timereader._formats.pieces import Attachment, Fields, Piece, inner, listed

_SILENT = ("cachePoint", "reasoningContent", "toolAddition", "toolRemoval")


def block(fields: Fields) -> list[Piece] | None:
    if "type" in fields:
        return None
    if made := inner(fields, "toolUse"):
        return [pieces.call(made.get("name"), made.get("input"), made.get("toolUseId"))]
    if returned := inner(fields, "toolResult"):
        is_error = returned.get("status") == "error"
        return [pieces.result(_values(returned.get("content")), returned.get("toolUseId"), None, is_error)]
    if guarded := inner(fields, "guardContent", "text"):
        return [pieces.text(guarded.get("text"))]
    if cited := inner(fields, "citationsContent"):
        return [pieces.text(value) for value in listed(_values(cited.get("content")))]
    if source := inner(fields, "document", "source") or inner(fields, "searchResult"):
        content = source.get("text") or _values(source.get("content"))
        return [pieces.pasted(content) if content else Attachment()]
    if "audio" in fields:
        return [pieces.speech()]
    if any(key in fields for key in ("image", "video", "document", "guardContent")):
        return [Attachment()]
    return [] if any(key in fields for key in _SILENT) else None


def _values(content: object) -> object:
    blocks = [pieces.fields_of(given, "a content block") for given in listed(content)]
    values = [fields[key] for fields in blocks for key in ("text", "json") if key in fields]
    return values[0] if len(values) == 1 else values


def replies(response: Fields) -> list[object] | None:
    message = inner(response, "output", "message")
    return [message] if message else None
