"""The Vercel AI SDK's model messages and UI messages."""

from timereader._formats import pieces
from timereader._formats.pieces import Fields, Message, Piece, first, inner, listed

_SILENT = (
    "step-start", "source", "source-url", "source-document", "redacted-reasoning", "reasoning-file",
    "tool-approval-request", "tool-approval-response",
)  # fmt: skip
_OUTPUTS = ("text", "json", "content", "error-text", "error-json", "execution-denied")


def messages(fields: Fields) -> list[Message] | None:
    """A message with `parts`, as Gemini's and OpenTelemetry's are too."""
    if "parts" in fields and (fields["parts"] is not None or "content" not in fields):
        # Gemini lets the person's role be left out.
        return [Message(fields.get("role") or "user", listed(fields["parts"]))]
    if invocations := listed(fields.get("toolInvocations")):
        blocks = [{"type": "tool-invocation", "toolInvocation": invocation} for invocation in invocations]
        return [Message(fields.get("role"), [*blocks, *listed(fields.get("content"))])]
    return None


def block(fields: Fields) -> list[Piece] | None:
    kind, call_id = str(fields.get("type")), fields.get("toolCallId")
    if kind in _SILENT or kind.startswith("data-"):
        return []
    if kind == "tool-call" and "state" not in fields:
        return [pieces.call(fields.get("toolName"), first(fields, "input", "args"), call_id)]
    if kind == "tool-result" and "state" not in fields:
        output = inner(fields, "output")
        if output.get("type") not in _OUTPUTS:
            return [pieces.result(first(fields, "output", "result"), call_id, fields.get("toolName"))]
        is_error = output["type"].startswith(("error", "execution"))
        return [pieces.result(first(output, "value", "reason"), call_id, fields.get("toolName"), is_error)]
    if kind == "tool-invocation":
        return _shown_call(inner(fields, "toolInvocation"), kind)
    return _shown_call(fields, kind) if kind == "dynamic-tool" or kind.startswith("tool-") else None


def _shown_call(fields: Fields, kind: str) -> list[Piece]:
    """A UI message has one part for a call and its result."""
    state, call_id = fields.get("state"), fields.get("toolCallId")
    if state in ("input-streaming", "partial-call"):
        return []
    name = fields.get("toolName") or kind.removeprefix("tool-")
    made = pieces.call(name, first(fields, "input", "args", "rawInput"), call_id)
    is_error = state in ("output-error", "output-denied")
    if not (is_error or state in ("output-available", "result")):
        return [made]
    return [made, pieces.result(first(fields, "output", "result", "errorText"), call_id, name, is_error)]
