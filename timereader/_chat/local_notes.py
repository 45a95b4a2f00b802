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
# A member of JSON, or of a dict's repr.
_MEMBER = re.compile(
    rf"""(?x) ,\s{{0,200}} (["']) [^"'\n]{{0,200}} _(?:{USER_TIME}|{WEEKDAY}) \1 :\ ?
    (?: \1 (?-x:{_VALUE}) \1 | \{{ (?: \1 [^"'\n]{{1,100}} \1 :\ ? \1 (?-x:{_VALUE}) \1 (?:,\ ?)? )++ \}} )"""
)
_MAX_DEPTH = 100


def text_note(kind: str, value: str) -> str:
    return f" [{kind}: {value}]"


def without_text_notes(text: str) -> str:
    return _IN_TEXT.sub("", text)


def is_note(key: object, value: object) -> bool:
    values = list(value.values()) if isinstance(value, Mapping) else [value]
    is_named = isinstance(key, str) and key.endswith((f"_{USER_TIME}", f"_{WEEKDAY}"))
    return is_named and all(isinstance(each, str) and _IS_VALUE.fullmatch(each) for each in values)


def as_returned(result: Any, depth: int = 0) -> Any:
    """A result as its tool returned it."""
    if isinstance(result, str):
        has_notes = USER_TIME in result or WEEKDAY in result
        return _MEMBER.sub("", without_text_notes(result)) if has_notes else result
    if depth > _MAX_DEPTH or not isinstance(result, dict | list):
        return result
    if isinstance(result, list):
        return [as_returned(each, depth + 1) for each in result]
    return {key: as_returned(value, depth + 1) for key, value in result.items() if not is_note(key, value)}


def with_results_as_returned(events: Iterable[Event]) -> list[Event]:
    return [each._replace(content=as_returned(each.content)) if each.role == "tool" else each for each in events]
