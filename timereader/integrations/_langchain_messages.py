"""LangChain's messages as events, and with our additions."""

from collections.abc import Iterator
from typing import Any

from langchain_core.messages import BaseMessage, ChatMessage, ToolMessage

from timereader._formats.history import result_of
from timereader.integrations import Additions, Event

_TEXT_BLOCKS = ("text", "input_text", "output_text")
_PERSON, _MODEL = ("human", "user"), ("ai", "assistant")


def events_of(messages: list[BaseMessage], first: int) -> Iterator[Event]:
    for place, message in enumerate(messages[first:], first):
        speaker = (message.role if isinstance(message, ChatMessage) else message.type).lower()
        speaker = speaker.removesuffix("messagechunk")
        if isinstance(message, ToolMessage):
            content, is_error = result_of(message.content), message.status == "error"
            yield Event("tool", content, place, tool=message.name, call_id=message.tool_call_id, is_error=is_error)
        elif speaker in (*_PERSON, *_MODEL):
            is_the_persons = speaker in _PERSON and not is_a_summary(message)
            yield Event("user" if is_the_persons else "assistant", text_of(message), place)
            yield from calls_of(message, place)


def calls_of(message: BaseMessage, place: int) -> Iterator[Event]:
    for call in getattr(message, "tool_calls", ()):
        yield Event("call", call["args"], place, tool=call["name"], call_id=call["id"])


def is_a_summary(message: BaseMessage) -> bool:
    """It takes the place of older messages, and is sent as the person's."""
    return bool(message.additional_kwargs.get("lc_source"))


def text_of(message: BaseMessage) -> str:
    return "\n".join(_texts(message).values())


def with_additions(message: BaseMessage, additions: Additions) -> BaseMessage:
    blocks, texts = _blocks(message), _texts(message)
    for at, text in zip(texts, additions.around(list(texts.values())), strict=True):
        blocks[at] = text if isinstance(blocks[at], str) else {**blocks[at], "text": text}
    return message.model_copy(update={"content": blocks[0] if isinstance(message.content, str) else blocks})


def _blocks(message: BaseMessage) -> list[Any]:
    return [message.content] if isinstance(message.content, str) else list(message.content)


def _texts(message: BaseMessage) -> dict[int, str]:
    """By their places among the message's blocks."""
    texts = (
        block.get("text") if isinstance(block, dict) and block.get("type") in _TEXT_BLOCKS else block
        for block in _blocks(message)
    )
    return {at: text for at, text in enumerate(texts) if isinstance(text, str)}
