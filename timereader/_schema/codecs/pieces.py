"""A time given in several arguments: year, month and day, a year and its quarter, or hour and minute."""

from collections.abc import Mapping
from datetime import date, time

from babel.dates import get_month_names

from timereader._core.written import YEARS, Written
from timereader._schema.codecs.periods import period
from timereader._schema.fields import Field
from timereader._schema.sent import Point

_OF_DATES, _OF_CLOCKS = {"year", "quarter", "month", "day"}, {"hour", "minute"}


def number_in(field: Field) -> int | None:
    """None unless the field is such a piece."""
    piece, text = field.slot.piece, field.text.lower()
    if piece == "month" and text.isalpha():
        names = get_month_names(locale="en").items()
        return next((number for number, name in names if text in (name.lower(), name.lower()[:3])), None)
    digits = text.removeprefix("q") if piece == "quarter" else text
    return int(digits) if piece and digits.isdecimal() and len(digits) <= 4 else None


def is_on_the_clock(field: Field, pieces: list[Field]) -> bool:
    """Beside an hour of the day, `minutes` are no length."""
    has_hour = any(piece.slot.piece == "hour" for piece in pieces)
    return has_hour and field.slot.unit == "m" and field.text.isdecimal() and len(field.text) <= 2


def joined(fields: list[Field]) -> Point | None:
    """None unless they make a period of one year, a whole date, a time of day or both."""
    numbers = {field.slot.piece or "minute": number_in(field) or _minutes(field) for field in fields}
    arguments, holder = {field.path: field.value for field in fields}, fields[0].holder
    if numbers.keys() in ({"year", "month"}, {"year", "quarter"}):
        return period(arguments, numbers, "likely")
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
    return Point(arguments=arguments, readings=(Written(day, clock),))


def _minutes(field: Field) -> int:
    return 0 if field.slot.piece else int(field.text)
