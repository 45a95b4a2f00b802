"""The turns of a chat history in the OpenAI shapes (Chat Completions and Responses) or the Anthropic one."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple

from timereader._core.instant import parse_instant
from timereader._core.written import epoch_unit, from_epoch

TIME_KEYS = ("timestamp", "created_at", "created")
_ROLES = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "tool": "tool",
    "function": "tool",
}
_TEXT_BLOCKS = ("text", "input_text", "output_text")
_CALL_BLOCKS = ("tool_use", "server_tool_use", "mcp_tool_use", "function_call", "mcp_call", "custom_tool_call")


class Event(NamedTuple):
    """One turn or one tool call. `place` is its message's place in the history."""

    role: Literal["user", "assistant", "tool", "call"]
    content: Any
    place: int = 0
    sent: datetime | None = None
    tool: str | None = None
    call_id: str | None = None
    is_error: bool = False


def events_of(messages: object) -> Iterator[Event]:
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise ValueError(f"messages must be a list of messages, not {type(messages).__name__}")
    names: dict[str | None, str | None] = {}
    for index, given in enumerate(messages):
        try:
            message = _fields(given)
            sent = next((send_time(message[key], key) for key in TIME_KEYS if message.get(key) is not None), None)
            for event in _events(message):
                if event.role == "call":
                    names[event.call_id] = event.tool
                yield event._replace(place=index, sent=sent, tool=event.tool or names.get(event.call_id or ""))
        except ValueError as error:
            raise ValueError(f"messages[{index}]: {error}") from None


def send_time(given: object, name: str) -> datetime:
    if isinstance(given, int | float) and not isinstance(given, bool) and (units := epoch_unit(given)):
        return from_epoch(given, units)
    return parse_instant(given, name)


def _fields(given: object) -> Mapping[str, Any]:
    """An SDK's own object is read as it would be sent."""
    fields = given.model_dump() if hasattr(given, "model_dump") else given
    if not isinstance(fields, Mapping):
        raise ValueError(f"a message must be an object with a role and content, not {type(given).__name__}")
    return fields


def _text(given: object) -> str | None:
    return given if isinstance(given, str) else None


def _events(message: Mapping[str, Any]) -> Iterator[Event]:
    if not message.get("role"):
        if not isinstance(message.get("type"), str):
            raise ValueError("it has no role")
        yield from _of_block(message)
        return
    named = str(message["role"]).strip().lower()
    if named in ("system", "developer"):
        return
    if (role := _ROLES.get(named)) is None:
        raise ValueError(f"unknown role {message['role']!r:.40}")
    content = message.get("content")
    if role == "tool":
        yield Event(
            "tool", result_of(content), tool=_text(message.get("name")), call_id=_text(message.get("tool_call_id"))
        )
        return
    blocks = _blocks(content)
    others = [event for block in blocks for event in _of_block(block)]
    # In Anthropic's shape, results come first in the person's message.
    yield from (event for event in others if role == "user")
    if any(block.get("type") in _TEXT_BLOCKS for block in blocks):
        yield Event("user" if role == "user" else "assistant", text_of(blocks))
    yield from (event for event in others if role != "user")
    calls = (
        [*(message.get("tool_calls") or ()), *filter(None, [message.get("function_call")])] if role != "user" else []
    )
    for call in map(_fields, calls):
        yield from _of_block({**call, **_fields(call.get("function") or {}), "type": "function_call"})


def _blocks(content: object) -> list[Mapping[str, Any]]:
    given = [] if content is None else content if isinstance(content, list | tuple) else [content]
    return [{"type": "text", "text": each} if isinstance(each, str) else _fields(each) for each in given]


def text_of(content: object) -> str:
    """A message's content, which is text or a list of blocks."""
    texts = [block.get("text") for block in _blocks(content) if block.get("type") in _TEXT_BLOCKS]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("a text block's text must be a str")
    return "\n".join(map(str, texts))


def result_of(content: object) -> object:
    """A result's content blocks as their text, and anything else as it is."""
    is_blocks = isinstance(content, list) and content and all(isinstance(each, Mapping) for each in content)
    if not (is_blocks and isinstance(content, list) and any(each.get("type") in _TEXT_BLOCKS for each in content)):
        return content
    texts = [each["text"] for each in content if isinstance(each.get("text"), str)]
    return texts[0] if len(texts) == 1 else texts or content


def _of_block(block: Mapping[str, Any]) -> Iterator[Event]:
    kind = str(block.get("type"))
    if kind in _CALL_BLOCKS:
        arguments: object = next(
            (block[key] for key in ("input", "arguments", "args") if block.get(key) is not None), {}
        )
        yield Event(
            "call", arguments, tool=_text(block.get("name")), call_id=_text(block.get("call_id") or block.get("id"))
        )
    if kind.endswith(("tool_result", "_call_output")) or (kind == "mcp_call" and block.get("output")):
        call_id = _text(block.get("tool_use_id") or block.get("call_id") or block.get("id"))
        content = result_of(block.get("content", block.get("output")))
        yield Event("tool", content, call_id=call_id, is_error=bool(block.get("is_error")))
