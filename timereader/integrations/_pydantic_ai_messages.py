"""pydantic-ai's messages as events. The chat is saved in the metadata of the latest one that it has heard."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai.messages import (
    BaseToolCallPart,
    BaseToolReturnPart,
    ModelMessage,
    RetryPromptPart,
    TextContent,
    TextPart,
    UserPromptPart,
)

from timereader.integrations import Additions, Event
from timereader.integrations._extras import KEY
from timereader.integrations._wording import is_a_note, is_held

# How many parts of its own message the saved chat has heard.
_HEARD = "timereader_heard"


def load(messages: Sequence[ModelMessage]) -> tuple[str | None, int]:
    """The last saved chat, and the place of the first part that it has not heard, among all the parts."""
    for at in reversed(range(len(messages))):
        if KEY in (metadata := messages[at].metadata or {}):
            heard = metadata.get(_HEARD)
            own = heard if isinstance(heard, int) and heard >= 0 else len(messages[at].parts)
            return metadata[KEY], sum(len(message.parts) for message in messages[:at]) + own
    return None, 0


def save(message: ModelMessage, saved: str) -> None:
    message.metadata = {**(message.metadata or {}), KEY: saved, _HEARD: len(message.parts)}


def without_saved_chat(message: ModelMessage) -> ModelMessage:
    """Only the latest is needed, and each may be tens of kilobytes."""
    if KEY not in (message.metadata or {}):
        return message
    others = {key: value for key, value in (message.metadata or {}).items() if key not in (KEY, _HEARD)}
    return replace(message, metadata=others or None)


def events_of(
    messages: Sequence[ModelMessage], first: int, sent_by_tools: Sequence[object], uses_timestamps: bool
) -> Iterator[Event]:
    """An event's place is its part's among all the parts. A tool can send content down the person's channel."""
    parts = [part for message in messages for part in message.parts]
    for place, part in enumerate(parts[first:], first):
        if isinstance(part, UserPromptPart):
            text = "\n".join(_texts(part.content).values())
            if part.content in sent_by_tools or (is_a_note(text) and _follows_a_result(parts, place)):
                yield Event("tool", text, place)
            else:
                yield Event("user", text, place, part.timestamp if uses_timestamps else None)
        elif isinstance(part, TextPart):
            yield Event("assistant", part.content, place)
        elif isinstance(part, BaseToolCallPart):
            yield Event("call", part.args or {}, place, tool=part.tool_name, call_id=part.tool_call_id)
        elif isinstance(part, BaseToolReturnPart):
            content = part.content if isinstance(part.content, str) else part.model_response_str()
            is_error = part.outcome != "success"
            yield Event("tool", content, place, tool=part.tool_name, call_id=part.tool_call_id, is_error=is_error)
        elif isinstance(part, RetryPromptPart) and part.tool_name and is_held(part.content):
            yield Event("tool", part.content, place, tool=part.tool_name, call_id=part.tool_call_id, is_error=True)


def _follows_a_result(parts: Sequence[object], place: int) -> bool:
    before = (part for part in reversed(parts[:place]) if not isinstance(part, UserPromptPart))
    return isinstance(next(before, None), BaseToolReturnPart | RetryPromptPart)


def add_in_place(messages: Sequence[ModelMessage], additions: dict[int, Additions]) -> None:
    """In place, since a run's `conversation` keeps the original of a message that a processor replaces."""
    first = 0
    for message in messages:
        parts: list[Any] = [
            _with_additions(part, additions[place]) if place in additions else part
            for place, part in enumerate(message.parts, first)
        ]
        message.parts, first = parts, first + len(parts)


def _texts(content: str | Sequence[Any]) -> dict[int, str]:
    items = [content] if isinstance(content, str) else content
    texts = (item.content if isinstance(item, TextContent) else item for item in items)
    return {at: text for at, text in enumerate(texts) if isinstance(text, str)}


def _with_additions(part: Any, additions: Additions) -> UserPromptPart:
    texts = _texts(part.content)
    items: list[Any] = [part.content] if isinstance(part.content, str) else list(part.content)
    for at, text in zip(texts, additions.around(list(texts.values())), strict=True):
        items[at] = replace(items[at], content=text) if isinstance(items[at], TextContent) else text
    return UserPromptPart(items[0] if isinstance(part.content, str) else items, timestamp=part.timestamp)
