"""Gemini's `parts`, in the API's camel case or the Python SDK's snake case."""

from timereader._formats import pieces
from timereader._formats.pieces import Fields, Piece, first, inner

_SILENT = (
    "executableCode", "executable_code", "codeExecutionResult", "code_execution_result", "toolCall", "tool_call",
    "toolResponse", "tool_response", "thoughtSignature", "thought_signature",
)  # fmt: skip


def block(fields: Fields) -> list[Piece] | None:
    if "type" in fields:
        return None
    if fields.get("thought"):
        return []
    if made := inner(fields, "functionCall") or inner(fields, "function_call"):
        return [pieces.call(made.get("name"), made.get("args"), made.get("id"))]
    if returned := inner(fields, "functionResponse") or inner(fields, "function_response"):
        return [pieces.result(_unwrapped(returned.get("response")), returned.get("id"), returned.get("name"))]
    if fields.get("text") is not None:
        return [pieces.text(fields["text"])]
    for key in ("inlineData", "inline_data", "fileData", "file_data"):
        if data := inner(fields, key):
            return [pieces.media(first(data, "mimeType", "mime_type"))]
    return [] if first(fields, *_SILENT) else None


def _unwrapped(response: object) -> object:
    """A response must be an object, so a tool's text is sent under one key."""
    if isinstance(response, dict) and len(response) == 1:
        return first(response, "result", "output", "content") or response
    return response


def replies(response: Fields) -> list[object] | None:
    if not isinstance(candidates := response.get("candidates"), list):
        return None
    contents = (inner(pieces.fields_of(candidate, "a candidate"), "content") for candidate in candidates[:1])
    return [{"role": "model", "parts": content.get("parts") or []} for content in contents]
