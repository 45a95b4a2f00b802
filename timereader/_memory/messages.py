"""Stamping a whole message list, in the OpenAI or the Anthropic shape."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Never

from timereader._clock.clock import app_zone
from timereader._core.errors import refuse_unknown
from timereader._core.stamps import stamp_for
from timereader._memory.stamping import Origin, tells_its_time, wants_stamp
from timereader._memory.timestamps import parse_timestamp

# Model APIs refuse keys that they do not know, so these are left out of the copies.
_OWN_KEYS = ("timestamp", "zone", "origin")
_TEXT_BLOCKS = ("text", "input_text")
_RESPONSES_BLOCKS = ("input_image", "input_file")


def stamp_messages(
    messages: Iterable[Mapping[str, Any]],
    now: datetime | str | None = None,
    zone: str | None = None,
    *,
    origin: Origin = "chat",
    enabled: bool | None = None,
    **unknown: Never,
) -> list[Any]:
    """A copy of the list in which each user turn is stamped with its own `timestamp`.

    A message's `zone` and `origin` keys win over the arguments. `now` serves the last user turn alone.
    """
    refuse_unknown(unknown)
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise ValueError(f"messages must be a list of messages, not {type(messages).__name__}")
    zone, given = app_zone(zone), list(messages)
    wants_stamp(origin, enabled)
    copies = [_without_own_keys(message) for message in given]
    turns = [index for index, message in enumerate(given) if _is_user_turn(message)]
    for index in turns:
        message = given[index]
        if now is not None and index == turns[-1] and message.get("timestamp") is None:
            message = {**message, "timestamp": now}
        try:
            if wants_stamp(message.get("origin") or origin, enabled):
                copies[index]["content"] = _stamped_content(message, app_zone(message.get("zone")) or zone)
        except ValueError as error:
            raise ValueError(f"messages[{index}]: {error}") from None
    return copies


def _without_own_keys(message: object) -> Any:
    """An SDK's own object, such as a reply that the app appended, passes as it is."""
    if isinstance(message, Mapping):
        return {key: value for key, value in message.items() if key not in _OWN_KEYS}
    if isinstance(message, str) or getattr(message, "role", None) == "user":
        raise ValueError(f"a user message must be a dict with a role and content, not {type(message).__name__}")
    return message


def _is_user_turn(message: object) -> bool:
    """Anthropic sends tool results under the user's role, but nobody said them."""
    if not isinstance(message, Mapping) or message.get("role") != "user":
        return False
    content = message.get("content")
    if isinstance(content, list | tuple):
        return any(_type_of(block) != "tool_result" for block in content)
    return content is not None


def _type_of(block: object) -> object:
    return block.get("type") if isinstance(block, Mapping) else None


def _stamped_content(message: Mapping[str, Any], zone: str | None) -> object:
    content = message["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    if not isinstance(blocks, list | tuple) or not all(isinstance(block, Mapping) for block in blocks):
        raise ValueError("content must be a str or a list of content blocks")
    texts = [index for index, block in enumerate(blocks) if _type_of(block) in _TEXT_BLOCKS]
    if not all(isinstance(blocks[index].get("text"), str) for index in texts):
        raise ValueError("a text block's text must be a str")
    if any(tells_its_time(blocks[index]["text"]) for index in texts):
        return content
    if "timestamp" not in message:
        raise ValueError("a user turn needs its send time as 'timestamp' (None if that is not known)")
    if message["timestamp"] is None:
        return content
    sent = parse_timestamp(message["timestamp"], zone)
    if not sent.has_time_of_day:
        raise ValueError(f"timestamp {message['timestamp']!r} has no time of day")
    prefix = stamp_for(sent.instant, zone)
    if isinstance(content, str):
        return f"{prefix} {content}"
    stamped = list(blocks)
    if texts:
        stamped[texts[0]] = {**blocks[texts[0]], "text": f"{prefix} {blocks[texts[0]]['text']}"}
    else:
        # Tool results must stay first in their message.
        place = next(index for index, block in enumerate(blocks) if _type_of(block) != "tool_result")
        is_responses = _type_of(blocks[place]) in _RESPONSES_BLOCKS
        stamped.insert(place, {"type": "input_text" if is_responses else "text", "text": prefix})
    return stamped
