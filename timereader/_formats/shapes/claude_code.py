"""The transcripts of Claude Code, and what its Agent SDK streams. Each line is one message, or bookkeeping."""

import re

from timereader._formats import pieces
from timereader._formats.pieces import Fields, Message, Prompt, ToolList, inner, listed

_OWN_KEYS = ("sessionId", "parentUuid", "leafUuid", "messageId")
_SPEAKERS = ("user", "assistant")
_WORD_KEYS = ("message", "messages", "text", "tool", "name", "input", "arguments", "args")
# What the program, and not the person, writes into the person's messages.
_INSERTED = re.compile(
    r"<(system-reminder|task-notification|local-command-\w+|command-name|command-message|bash-\w+|ide_\w+)>"
    r".*?(?:</\1>|\Z)|</?command-args>|\[Request interrupted by user[\w ]*\]",
    re.DOTALL,
)
_HOOK_OPENING = re.compile(r"\APreToolUse:\S+ hook (?:blocking )?error: ")


def is_line(fields: Fields) -> bool:
    kind, is_streamed = fields.get("type"), "uuid" in fields and "session_id" in fields
    if "role" in fields or not (isinstance(kind, str) and (is_streamed or any(key in fields for key in _OWN_KEYS))):
        return False
    if kind in _SPEAKERS:
        return "role" in inner(fields, "message")
    # Each release adds kinds of bookkeeping. A line of another program's that may hold words must not pass for one.
    return kind.startswith(("api-request", "call-")) or not any(key in fields for key in _WORD_KEYS)


def messages(fields: Fields) -> list[Message] | None:
    if not is_line(fields):
        return None
    attachment, message = inner(fields, "attachment"), inner(fields, "message") if fields["type"] in _SPEAKERS else {}
    if tools := inner(fields, "shape").get("tools"):
        return [Message("system", [ToolList(tools)])]
    if attachment.get("type") == "queued_command":
        # The person typed this while the agent was at work.
        message = {"role": "user", "content": attachment.get("prompt")}
    if not message.get("role"):
        return []
    given = listed(message.get("content"))
    blocks = [{"type": "text", "text": block} if isinstance(block, str) else block for block in given]
    blocks = [pieces.fields_of(block, "a content block") for block in blocks]
    if fields.get("isCompactSummary"):
        return [Message("user", [pieces.background(blocks)])]
    # A sub-agent talks with the main agent, so only its calls and their results count.
    if fields.get("isMeta") or fields.get("isSidechain") or fields.get("parent_tool_use_id"):
        blocks = [block for block in blocks if block.get("type") in ("tool_use", "tool_result")]
    if message["role"] != "user":
        return [Message(message["role"], blocks)]
    return [Message("user", [piece for block in blocks for piece in _of_the_person(block)])]


def _of_the_person(block: Fields) -> list[object]:
    if block.get("type") == "tool_result":
        return [{**block, "content": _without_hook_opening(block.get("content"))}]
    if block.get("type") != "text":
        return [block]
    words = pieces.text(block.get("text")).text
    reminders = [Prompt(match[0]) for match in _INSERTED.finditer(words) if match[1] == "system-reminder"]
    return [*reminders, *filter(None, [_INSERTED.sub("", words).strip()])]


def _without_hook_opening(content: object) -> object:
    """A hook's refusal is known by its own first words."""
    only = content[0] if isinstance(content, list) and len(content) == 1 else None
    text = only.get("text") if isinstance(only, dict) else content
    return _HOOK_OPENING.sub("", text) if isinstance(text, str) else content
