"""The tables that give vague words their extent, and an app's overrides of them."""

import re
from datetime import date, datetime
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, field_validator

from timereader._core.data import table
from timereader._core.errors import suggestion
from timereader._core.turn import Record

DAY_NAMES = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DayName = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_HOURS = re.compile(r"\s*(\d\d?):([0-5]\d)\s*(?:[-–]\s*(\d\d?):([0-5]\d)\s*)?")
DAY_SECONDS = 86400


class Hours(NamedTuple):
    """Seconds from a day's start. The end may lie in the next day, and is None for a point."""

    start: int
    end: int | None


@lru_cache(maxsize=512)
def parse_hours(text: str) -> Hours:
    match = _HOURS.fullmatch(text)
    if not match or max(int(match[1]), int(match[3] or 0)) > 24:
        raise ValueError(f"{text!r} is not a time such as '17:00' or a window such as '17:00-21:00'")
    start = int(match[1]) * 3600 + int(match[2]) * 60
    if match[3] is None:
        return Hours(start, None)
    end = int(match[3]) * 3600 + int(match[4]) * 60
    return Hours(start, end if end > start else end + DAY_SECONDS)


def defaults() -> dict[str, Any]:
    return table("policy", "conventions.toml")


def named_times(text: str) -> list[date | datetime]:
    """The one or two ISO dates or times that an app's name stands for."""
    try:
        ends = [end.strip() for end in text.split("/")]
        found = [date.fromisoformat(end) if len(end) <= 10 else datetime.fromisoformat(end) for end in ends]
    except ValueError:
        found = []
    if not 1 <= len(found) <= 2 or (len(found) == 2 and found[1].isoformat() < found[0].isoformat()):
        raise ValueError(f"{text!r} is not an ISO date or time, or two in order joined by '/'")
    return found


class Conventions(Record):
    """Only overrides are held here; the rest comes from policy/conventions.toml."""

    day_parts: dict[str, str] = Field(default={})
    names: dict[str, str] = Field(default={})
    weekend: Annotated[tuple[_DayName, ...], Field(min_length=1, max_length=4)] | None = None
    week_start: _DayName | None = None
    fiscal_year_start: Annotated[int, Field(ge=1, le=12)] | None = None
    fiscal_year_named_by: Literal["start", "end"] | None = None

    @field_validator("day_parts")
    @classmethod
    def _known_hours(cls, given: dict[str, str]) -> dict[str, str]:
        known = defaults()["day_parts"]
        for name, hours in given.items():
            if name not in known:
                raise ValueError(f"unknown day part {name!r}{suggestion(name, known)}")
            parse_hours(hours)
        return given

    @field_validator("names", mode="before")
    @classmethod
    def _dated_names(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        names = {}
        for name, when in given.items():
            if not isinstance(name, str) or not re.fullmatch(r"\w[^|\[\]$]{0,79}", name.strip()):
                raise ValueError(f"{name!r} is not a name of up to 80 characters without | [ ] $")
            text = when.isoformat() if isinstance(when, date) else str(when)
            named_times(text)
            names[" ".join(name.lower().split())] = text
        return names


# These are no methods, since a Policy would show them to apps.
def day_part_hours(conventions: Conventions, name: str) -> Hours | None:
    text = conventions.day_parts.get(name) or defaults()["day_parts"].get(name)
    return parse_hours(text) if text else None


def fiscal_start(conventions: Conventions) -> int:
    return conventions.fiscal_year_start or int(defaults()["fiscal_year"]["start"])


def fiscal_lag(conventions: Conventions) -> int:
    """How many years before its name a fiscal year starts."""
    named_by = conventions.fiscal_year_named_by or defaults()["fiscal_year"]["named_by"]
    return int(named_by == "end" and fiscal_start(conventions) > 1)
