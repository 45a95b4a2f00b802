"""The public record of one slip, and how days are spelled in its message."""

from datetime import date
from typing import Literal

from timereader._core.turn import Record
from timereader._gate.wording import quoted

Code = Literal[
    "wrong_weekday",
    "wrong_relative",
    "no_such_date",
    "zones_disagree",
    "differs_from_call",
    "differs_from_request",
    "wrong_current_time",
    "utc_read_as_local",
]
_OPENED_BY = {")": "(", "）": "（"}
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Finding(Record):
    """A slip in a reply: `reply[span[0]:span[1]] == quote`. `fix` takes the quote's place, if only one text can."""

    code: Code
    quote: str
    span: tuple[int, int]
    message: str
    fix: str | None = None


def finding(code: Code, reply: str, span: tuple[int, int], fault: str, fix: str | None = None) -> Finding:
    """The quote takes in the bracket that closes its own."""
    start, end = span
    closing = reply[end : end + 1]
    if (opening := _OPENED_BY.get(closing)) and reply.count(opening, start, end) > reply.count(closing, start, end):
        end, fix = end + 1, fix and fix + closing
    quote = reply[start:end]
    return Finding(code=code, quote=quote, span=(start, end), message=f"{quoted(quote)} {fault}.", fix=fix)


def weekday_name(day: date) -> str:
    """Not %A, which follows the host's locale."""
    return _WEEKDAYS[day.weekday()]


def day_text(day: date) -> str:
    return f"{weekday_name(day)} {day}"
