"""A date or a time of day given as numbers: year, month and day, or hour and minute."""

from collections.abc import Mapping
from datetime import date, time

from timereader._core.written import YEARS, Written
from timereader._schema.fields import Field
from timereader._schema.sent import Point

_OF_DATES, _OF_CLOCKS = {"year", "month", "day"}, {"hour", "minute"}


def is_piece(field: Field) -> bool:
    return field.slot.piece is not None and field.text.isdecimal() and len(field.text) <= 4


def is_on_the_clock(field: Field, pieces: list[Field]) -> bool:
    """Beside an hour of the day, `minutes` are no length."""
    has_hour = any(piece.slot.piece == "hour" for piece in pieces)
    return has_hour and field.slot.unit == "m" and field.text.isdecimal() and len(field.text) <= 2


def joined(fields: list[Field]) -> Point | None:
    """None unless they make a whole date, a time of day or both."""
    numbers = {field.slot.piece or "minute": int(field.text) for field in fields}
    holder = fields[0].holder
    siblings = holder.value.values() if holder and isinstance(holder.value, Mapping) else ()
    half = next((each.lower() for each in siblings if isinstance(each, str) and each.lower() in ("am", "pm")), None)
    if half and "hour" in numbers:
        numbers["hour"] = numbers["hour"] % 12 + 12 * (half == "pm")
    try:
        day = date(numbers["year"], numbers["month"], numbers["day"]) if numbers.keys() & _OF_DATES else None
        clock = time(numbers["hour"], numbers.get("minute", 0)) if numbers.keys() & _OF_CLOCKS else None
    except (KeyError, ValueError):
        return None
    if day and day.year not in YEARS:
        return None
    return Point(arguments={field.path: field.value for field in fields}, readings=(Written(day, clock),))
