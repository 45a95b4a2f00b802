"""A date or a time of day given as numbers: year, month and day, or hour and minute."""

from collections.abc import Mapping
from datetime import date, time

from timereader._core.names import words_of
from timereader._core.written import YEARS, Written
from timereader._schema.fields import Field
from timereader._schema.sent import Point

_PIECES = ("year", "month", "day", "hour", "minute")


def is_piece(field: Field) -> bool:
    """Beside an `hour`, `minutes` are on the clock and no length."""
    if not field.text.isdecimal() or len(field.text) > 4:
        return False
    if field.words[-1:] == ("minutes",) and field.holder and isinstance(field.holder.value, Mapping):
        return (*field.words[:-1], "hour") in map(words_of, field.holder.value)
    return field.words[-1:] in [(piece,) for piece in _PIECES]


def joined(fields: list[Field]) -> Point | None:
    """None unless they make a whole date, a time of day or both."""
    numbers = {field.words[-1].removesuffix("s"): int(field.text) for field in fields}
    holder = fields[0].holder
    siblings = holder.value.values() if holder and isinstance(holder.value, Mapping) else ()
    half = next((each.lower() for each in siblings if isinstance(each, str) and each.lower() in ("am", "pm")), None)
    if half and "hour" in numbers:
        numbers["hour"] = numbers["hour"] % 12 + 12 * (half == "pm")
    try:
        day = date(numbers["year"], numbers["month"], numbers["day"]) if numbers.keys() & _PIECES[:3] else None
        clock = time(numbers["hour"], numbers.get("minute", 0)) if numbers.keys() & _PIECES[3:] else None
    except (KeyError, ValueError):
        return None
    if day and day.year not in YEARS:
        return None
    return Point(arguments={field.path: field.value for field in fields}, readings=(Written(day, clock),))
