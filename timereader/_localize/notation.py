"""The notes that `localize` adds to a result. They are for the model: the ledger would take them for more times."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from timereader._core.stamps import WEEKDAYS
from timereader._formats.history import Event

USER_TIME, WEEKDAY = "user_time", "weekday"
_VALUE = rf"(?:{'|'.join(WEEKDAYS)})(?: \d{{4}}-\d\d-\d\d(?: \d\d:\d\d [\w:+-]{{2,9}})?)?"
_IS_VALUE = re.compile(_VALUE)
_IN_TEXT = re.compile(rf" \[(?:{USER_TIME}|{WEEKDAY}): {_VALUE}\]")
_SMALL_TEXT = 1000
_SMALL_RECORD = 16


def _member_pattern(*kinds: str) -> re.Pattern[str]:
    """A note as a member of JSON, or of a dict's repr."""
    return re.compile(
        rf"""(?x) ,\s{{0,200}} (["']) [^"'\n]{{0,200}} _(?:{"|".join(kinds)}) \1 :\ ?
        (?: \1 (?-x:{_VALUE}) \1 | \{{ (?: \1 [^"'\n]{{1,100}} \1 :\ ? \1 (?-x:{_VALUE}) \1 (?:,\ ?)? )++ \}} )"""
    )


_MEMBER, _USER_TIME_MEMBER = _member_pattern(USER_TIME, WEEKDAY), _member_pattern(USER_TIME)


def text_note(kind: str, value: str) -> str:
    return f" [{kind}: {value}]"


def without_text_notes(text: str) -> str:
    return _IN_TEXT.sub("", text)


def without_claimed_notes(text: str) -> str:
    """Without all that a model would take for a note of ours. A member such as "start_weekday" may be a tool's own."""
    if USER_TIME not in text and WEEKDAY not in text:
        return text
    return _USER_TIME_MEMBER.sub("", without_text_notes(text))


def is_note(key: object, value: object) -> bool:
    if not (isinstance(key, str) and key.endswith((f"_{USER_TIME}", f"_{WEEKDAY}"))):
        return False
    notes = value.values() if isinstance(value, Mapping) else [value]
    return all(isinstance(note, str) and _IS_VALUE.fullmatch(note) for note in notes)


def as_returned(result: Any) -> Any:
    """A result as its tool returned it. What it holds more than once is kept once, so back-references cost nothing."""
    root = [result]
    places: list[tuple[Any, Any]] = [(root, 0)]
    # Holding on to each value keeps its id from being used again.
    seen: dict[int, object] = {}
    while places:
        holder, key = places.pop()
        value = holder[key]
        if not isinstance(value, str | Mapping | list | tuple):
            continue
        if not _is_small(value):
            if id(value) in seen:
                holder[key] = "" if isinstance(value, str) else {}
                continue
            seen[id(value)] = value
        if isinstance(value, str):
            holder[key] = _without_notes(value)
        elif isinstance(value, Mapping):
            holder[key] = fields = {name: inner for name, inner in value.items() if not is_note(name, inner)}
            places += [(fields, name) for name in reversed(fields)]
        else:
            holder[key] = items = list(value)
            places += [(items, index) for index in reversed(range(len(items)))]
    return root[0]


def _is_small(value: str | Mapping[Any, Any] | list[Any] | tuple[Any, ...]) -> bool:
    """Such as a time with its zone, which may end one record and start the next."""
    if isinstance(value, str):
        return len(value) <= _SMALL_TEXT
    inner = value.values() if isinstance(value, Mapping) else value
    return len(value) <= _SMALL_RECORD and not any(isinstance(item, Mapping | list | tuple) for item in inner)


def _without_notes(text: str) -> str:
    return _MEMBER.sub("", without_text_notes(text)) if USER_TIME in text or WEEKDAY in text else text


def with_results_as_returned(events: Iterable[Event]) -> list[Event]:
    return [event._replace(content=as_returned(event.content)) if event.role == "tool" else event for event in events]
