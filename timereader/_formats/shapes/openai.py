"""OpenAI's Chat Completions and Responses, whose `role` and `content` most other shapes share."""

import re
from collections.abc import Mapping

from timereader._formats import pieces
from timereader._formats.event import Event
from timereader._formats.pieces import Attachment, Fields, Message, Piece, Prompt, ToolList, first, inner, listed

TEXT_BLOCKS = ("text", "input_text", "output_text")
_ATTACHMENTS = ("image_url", "input_image", "input_file", "file")
_CALLS = ("function_call", "custom_tool_call", "mcp_call", "mcp_approval_request")
_TOOL_LISTS = ("mcp_list_tools", "additional_tools", "tool_search_output")
# These hold nobody's words, and no call to a tool of the app's.
_SILENT = (
    "compaction", "compaction_trigger", "configuration_update", "item_reference", "mcp_approval_response", "program",
    "program_output", "reasoning", "reasoning_deadline", "refusal",
)  # fmt: skip
_CALL_KEYS = ("tool_calls", "toolCalls", "function_call", "functionCall")
_SAYING_KEYS = frozenset(("content", "refusal", "audio", *_CALL_KEYS))
_CALL_LIKE = re.compile(r"(?:tool|function)?_?(?:call|use|invocation)s?", re.IGNORECASE)


def messages(fields: Fields) -> list[Message] | None:
    role = fields.get("role")
    if not role or fields.get("type") in _TOOL_LISTS:
        is_reference = fields.keys() <= {"id", "type"} and fields.get("id") and not fields.get("type")
        return [] if is_reference else None
    if _SAYING_KEYS.isdisjoint(fields):
        raise ValueError(f"it has a role but no content; its fields are {list(fields)!r:.80}")
    content = fields.get("content")
    if role in ("tool", "function") and not _holds_results(content):
        is_error = fields.get("status") == "error"
        return [Message(role, [pieces.result(content, fields.get("tool_call_id"), fields.get("name"), is_error)])]
    blocks = listed(content)
    for key, value in fields.items():
        if key in ("role", "content") or not value:
            continue
        if key in _CALL_KEYS:
            blocks += map(tool_call, listed(pieces.decoded(value)))
        elif key == "audio":
            blocks.insert(0, pieces.speech(inner(fields, key).get("transcript")))
        elif isinstance(value, list | dict) and _CALL_LIKE.fullmatch(str(key)):
            # Calls under a name that we do not know must not pass for a turn with no calls.
            raise ValueError(f"we cannot read the calls in its field {key!r:.40}")
    return [Message(role, blocks)]


def _holds_results(content: object) -> bool:
    """Other shapes put blocks in a tool's message, each with its own call's id."""
    kinds = ("tool-result", "tool-approval-response", "tool_result", "tool_call_response")
    return isinstance(content, list) and any(
        isinstance(block, Mapping) and block.get("type") in kinds for block in content
    )


def tool_call(given: object) -> Event:
    """An entry of `tool_calls`, as any shape spells it."""
    fields = pieces.fields_of(given, "a tool call")
    named = inner(fields, "function") or inner(fields, "custom") or fields
    arguments = first(named, "arguments", "args", "input")
    call_id = first(fields, "call_id", "toolCallId", "id")
    return pieces.call(first(named, "name", "toolName"), arguments, call_id)


def block(fields: Fields) -> list[Piece] | None:
    """A content part, or one of the Responses API's items."""
    kind = fields.get("type")
    if not isinstance(kind, str):
        return None
    if kind in TEXT_BLOCKS:
        return [pieces.text(fields.get("text", fields.get("content")))]
    if kind in _CALLS:
        outcome = first(fields, "output", "error") if kind == "mcp_call" else None
        results = [pieces.result(outcome, fields.get("id"), None, fields.get("error"))] if outcome else []
        # An approved call was counted when it was asked for.
        if fields.get("approval_request_id"):
            return [made._replace(call_id=str(fields["approval_request_id"])) for made in results]
        return [tool_call(fields), *results]
    if kind.endswith("_call_output"):
        return [pieces.result(fields.get("output"), first(fields, "call_id", "id"))]
    if kind in _TOOL_LISTS:
        return [ToolList(fields.get("tools"))]
    if kind == "current_time_reminder":
        return [Prompt(f"Current time: {fields.get('current_time')}")]
    if kind in ("input_audio", "output_audio", "audio"):
        return [pieces.speech(fields.get("transcript"))]
    if kind in _ATTACHMENTS:
        return [pieces.media(first(fields, "mediaType", "mime_type", "modality")) if kind == "file" else Attachment()]
    # The provider's own tools, such as web_search_call, have no name.
    is_hosted = kind.endswith("_call") and kind != "tool_call" and "name" not in fields
    return [] if kind in _SILENT or is_hosted else None


def replies(response: Fields) -> list[object] | None:
    if isinstance(choices := response.get("choices"), list):
        return [pieces.fields_of(choice, "a choice").get("message") for choice in choices[:1]]
    output = response.get("output")
    return output if isinstance(output, list) else None
