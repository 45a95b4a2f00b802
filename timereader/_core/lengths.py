"""Lengths of time as ISO 8601 and as short text."""

import re
from datetime import timedelta
from decimal import Decimal
from math import ceil

UNITS = {
    "w": timedelta(weeks=1), "d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1),
    "s": timedelta(seconds=1),
}  # fmt: skip
# Counted back from today, a longer time would leave the calendar.
LONGEST = timedelta(days=900 * 365)
AMOUNT = r"\d{1,10}(?:\.\d+)?"
ISO_LENGTH = re.compile(
    r"P(?=.*\d)(?:(#)Y)?(?:(#)M)?(?:(#)W)?(?:(#)D)?(?:T(?:(#)H)?(?:(#)M)?(?:(#)S)?)?".replace("#", AMOUNT)
)
_RFC3339_TIME = r"T(?:\d+H(?:\d+M(?:\d+S)?)?|\d+M(?:\d+S)?|\d+S)"
_RFC3339_LENGTH = re.compile(
    rf"P(?:(?:\d+D|\d+M(?:\d+D)?|\d+Y(?:\d+M(?:\d+D)?)?)(?:{_RFC3339_TIME})?|{_RFC3339_TIME}|\d+W)"
)
SHORT_LENGTH = re.compile(r"(?:now)?-?(?=\d)(?:(#)w)?(?:(#)d)?(?:(#)h)?(?:(#)m)?(?:(#)s)?".replace("#", AMOUNT))


def total(amounts: tuple[str | None, ...]) -> timedelta:
    """Of weeks, days, hours, minutes and seconds."""
    seconds = sum(
        float(amount) * unit.total_seconds() for amount, unit in zip(amounts, UNITS.values(), strict=True) if amount
    )
    return timedelta(seconds=min(seconds, LONGEST.total_seconds()))


def elapsed(iso: str) -> timedelta | None:
    """An ISO 8601 duration with days of 24 hours; None for months and years, which have no one length."""
    match = ISO_LENGTH.fullmatch(iso)
    return None if match is None or match[1] or match[2] else total(match.groups()[2:])


def months_in(iso: str) -> float:
    match = ISO_LENGTH.fullmatch(iso)
    return 12 * float(match[1] or 0) + float(match[2] or 0) if match else 0


def bounds_of(iso: str) -> tuple[timedelta, timedelta]:
    """The least and the most that an ISO 8601 duration can last."""
    match = ISO_LENGTH.fullmatch(iso)
    rest = total(match.groups()[2:]) if match else timedelta()
    years, months = divmod(min(months_in(iso), 12 * 900), 12)
    least, most = 365 * years + max(30 * months - 2, 0), 366 * years + 31 * months
    return rest + timedelta(days=least), rest + timedelta(days=most)


def is_rfc3339_length(text: str) -> bool:
    return bool(_RFC3339_LENGTH.fullmatch(text))


def rfc3339_length(iso: str) -> str:
    """As JSON Schema's `duration` format has it: no unit skipped, weeks only alone, and no fractions."""
    match = ISO_LENGTH.fullmatch(iso)
    assert match
    years, months, weeks, days, hours, minutes, seconds = (Decimal(amount or 0) for amount in match.groups())
    if re.fullmatch(r"P\d+W", iso):
        return iso
    months += years % 1 * 12
    days += weeks * 7 + months % 1 * 30
    hours += days % 1 * 24
    minutes += hours % 1 * 60
    seconds += minutes % 1 * 60
    day = _unbroken({"Y": int(years), "M": int(months), "D": int(days)})
    time = _unbroken({"H": int(hours), "M": int(minutes), "S": ceil(seconds)})
    return f"P{day}{'T' * bool(time)}{time}" if day or time else "PT0S"


def _unbroken(amounts: dict[str, int]) -> str:
    """From the first unit that has an amount to the last."""
    return re.sub(r"^(?:0\D)+|(?<=\D)(?:0\D)+$", "", "".join(f"{amount}{unit}" for unit, amount in amounts.items()))
