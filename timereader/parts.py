"""The parts tree: what a person said about time, with nothing decided.

A reader returns these. They know no clock, and no zone but one that the words name.
"""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import ConfigDict, Field

__all__ = [
    "Approx", "Bound", "Calendar", "CalendarDate", "Clock", "ClockOf", "Date", "DayPart", "Duration", "Earlier",
    "Enclosing", "Every", "Named", "Now", "Nth", "Numbered", "NumericDate", "OneOf", "Part", "Portion", "Preceding",
    "Range", "Rel", "Several", "Shift", "Step", "Stretch", "Unclear", "Unit", "Weekday", "Weekend",
    "Within", "Zoned",
]  # fmt: skip

Unit = Literal[
    "second", "minute", "hour", "day", "business_day", "weekend", "week", "month", "quarter",
    "half_year", "year", "fiscal_quarter", "fiscal_year", "decade", "century",
]  # fmt: skip
Calendar = Literal["chinese", "korean", "vietnamese", "hijri"]
_Name = Annotated[str, Field(min_length=1, max_length=100)]
_Count = Annotated[int, Field(ge=1, le=1000)]
_Tag = TypeVar("_Tag", bound=str)


def _tag(name: _Tag) -> _Tag:
    """The field that names a part's class in JSON."""
    return field(default=name, repr=False, compare=False, kw_only=True)


class _Node:
    __slots__ = ()
    __pydantic_config__: ClassVar = ConfigDict(extra="forbid", revalidate_instances="always")

    def __repr__(self: Any) -> str:
        # One for all, since making one for each class would slow every start.
        shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
        return f"{type(self).__qualname__}({', '.join(shown)})"


@dataclass(frozen=True, slots=True, repr=False)
class Now(_Node):
    """This very moment."""

    type: Literal["now"] = _tag("now")


@dataclass(frozen=True, slots=True, repr=False)
class Earlier(_Node):
    """A time named before: "that", "then"."""

    type: Literal["earlier"] = _tag("earlier")


@dataclass(frozen=True, slots=True, repr=False)
class Date(_Node):
    """The calendar fields that were said, and no others. A year below 100 was said in two digits."""

    year: Annotated[int, Field(ge=0, le=9999)] | None = None
    month: Annotated[int, Field(ge=1, le=12)] | None = None
    day: Annotated[int, Field(ge=1, le=31)] | None = None
    type: Literal["date"] = _tag("date")


@dataclass(frozen=True, slots=True, repr=False)
class CalendarDate(_Node):
    """A day of a lunar calendar or the Hijri one, in that calendar's own numbers."""

    calendar: Calendar
    month: Annotated[int, Field(ge=1, le=12)]
    day: Annotated[int, Field(ge=1, le=30)]
    year: Annotated[int, Field(ge=0, le=9999)] | None = None
    in_leap_month: bool = False
    type: Literal["calendar_date"] = _tag("calendar_date")


@dataclass(frozen=True, slots=True, repr=False)
class NumericDate(_Node):
    """Numbers in the order written, their roles open: 3/4, 04/07/2027."""

    numbers: Annotated[tuple[Annotated[int, Field(ge=0, le=9999)], ...], Field(min_length=2, max_length=3)]
    type: Literal["numeric_date"] = _tag("numeric_date")


@dataclass(frozen=True, slots=True, repr=False)
class Weekday(_Node):
    """Monday is 1 and Sunday is 7."""

    day: Annotated[int, Field(ge=1, le=7)]
    type: Literal["weekday"] = _tag("weekday")


@dataclass(frozen=True, slots=True, repr=False)
class Weekend(_Node):
    """A weekend, not saying which."""

    type: Literal["weekend"] = _tag("weekend")


@dataclass(frozen=True, slots=True, repr=False)
class Clock(_Node):
    """A time of day. `meridiem` is None where am or pm was left open. Hours from 24 run into the next day."""

    hour: Annotated[int, Field(ge=0, le=29)]
    minute: Annotated[int, Field(ge=0, le=59)] | None = None
    second: Annotated[int, Field(ge=0, le=59)] | None = None
    meridiem: Literal["am", "pm", "24h"] | None = None
    type: Literal["clock"] = _tag("clock")


@dataclass(frozen=True, slots=True, repr=False)
class DayPart(_Node):
    """A key of the day-part table: morning, afternoon, evening, night, lunch, end_of_day, midnight…"""

    name: _Name
    type: Literal["day_part"] = _tag("day_part")


@dataclass(frozen=True, slots=True, repr=False)
class Named(_Node):
    """A holiday or a season by its key (christmas, summer), or one of the app's own names."""

    name: _Name
    type: Literal["named"] = _tag("named")


@dataclass(frozen=True, slots=True, repr=False)
class Numbered(_Node):
    """Quarter 3, ISO week 27, fiscal year 2026, decade 1990 (or 90), century 21."""

    unit: Literal["week", "quarter", "half_year", "fiscal_quarter", "fiscal_year", "decade", "century"]
    number: Annotated[int, Field(ge=0, le=9999)]
    type: Literal["numbered"] = _tag("numbered")


@dataclass(frozen=True, slots=True, repr=False)
class Rel(_Node):
    """A calendar unit counted from the current one: tomorrow is (day, 1), last month is (month, -1)."""

    unit: Unit
    offset: Annotated[int, Field(ge=-1000, le=1000)]
    type: Literal["rel"] = _tag("rel")


@dataclass(frozen=True, slots=True, repr=False)
class Step(_Node):
    """One turn of something that comes round: next Friday, last summer, the Monday after `anchor`.

    `coming` and `past` are the nearest ones; `next` and `last` may also mean the ones beyond.
    """

    which: Literal["this", "next", "last", "coming", "past"]
    part: Part
    count: _Count = 1
    anchor: Part | None = None
    type: Literal["step"] = _tag("step")


@dataclass(frozen=True, slots=True, repr=False)
class Nth(_Node):
    """The nth weekday or unit of the period beside it in a Within. -1 is the last; `count` takes several."""

    n: Annotated[int, Field(ge=-366, le=366)]
    what: Weekday | Unit
    count: _Count = 1
    type: Literal["nth"] = _tag("nth")


@dataclass(frozen=True, slots=True, repr=False)
class Portion(_Node):
    """A share of a period: early March, the end of the year, the rest of today."""

    which: Literal[
        "start", "early", "middle", "middle_third", "late", "end", "first_half", "second_half", "rest", "so_far"
    ]
    of: Part
    type: Literal["portion"] = _tag("portion")


@dataclass(frozen=True, slots=True, repr=False)
class Enclosing(_Node):
    """The unit around a time: the week of April 10."""

    unit: Unit
    of: Part
    type: Literal["enclosing"] = _tag("enclosing")


@dataclass(frozen=True, slots=True, repr=False)
class Preceding(_Node):
    """The window of the same length just before another: "the previous period" is Preceding(Earlier())."""

    of: Part
    type: Literal["preceding"] = _tag("preceding")


@dataclass(frozen=True, slots=True, repr=False)
class ClockOf(_Node):
    """Another time's time of day: "the same time" is ClockOf(Earlier())."""

    of: Now | Earlier
    type: Literal["clock_of"] = _tag("clock_of")


@dataclass(frozen=True, slots=True, repr=False)
class Duration(_Node):
    """A length of time in the units said; `plus` holds the rest of a compound."""

    amount: Annotated[float, Field(ge=0, le=1e9)]
    unit: Unit
    plus: Duration | None = None
    type: Literal["duration"] = _tag("duration")


@dataclass(frozen=True, slots=True, repr=False)
class Shift(_Node):
    """`anchor` moved forward (1) or back (-1): in 2 days, a week before Christmas."""

    anchor: Part
    by: Duration
    sign: Literal[1, -1] = 1
    type: Literal["shift"] = _tag("shift")


@dataclass(frozen=True, slots=True, repr=False)
class Stretch(_Node):
    """A window that runs forward (1) or back (-1) from `anchor`: the last 40 minutes, 4pm for an hour."""

    anchor: Part
    length: Duration
    sign: Literal[1, -1] = 1
    type: Literal["stretch"] = _tag("stretch")


@dataclass(frozen=True, slots=True, repr=False)
class Range(_Node):
    """From one time to another, each end holding only what was said of it."""

    start: Part
    end: Part
    type: Literal["range"] = _tag("range")


@dataclass(frozen=True, slots=True, repr=False)
class Bound(_Node):
    """A window with one end said. `after` and `before` leave the anchor out; the others take it in."""

    side: Literal["since", "from", "after", "before", "until", "by"]
    anchor: Part
    type: Literal["bound"] = _tag("bound")


@dataclass(frozen=True, slots=True, repr=False)
class Within(_Node):
    """Parts that all hold at once, in any order: Friday, next week, at 9."""

    parts: Annotated[tuple[Part, ...], Field(min_length=2, max_length=12)]
    type: Literal["within"] = _tag("within")


@dataclass(frozen=True, slots=True, repr=False)
class Every(_Node):
    """A recurrence. Its days, times and limits stand beside it in a Within; `count` ends it."""

    unit: Unit
    interval: _Count = 1
    count: _Count | None = None
    type: Literal["every"] = _tag("every")


@dataclass(frozen=True, slots=True, repr=False)
class Several(_Node):
    """A list inside a recurrence: every Monday and Thursday. Other lists are a reading per item."""

    parts: Annotated[tuple[Part, ...], Field(min_length=2, max_length=31)]
    type: Literal["several"] = _tag("several")


@dataclass(frozen=True, slots=True, repr=False)
class OneOf(_Node):
    """Words that can be read in more than one way."""

    parts: Annotated[tuple[Part, ...], Field(min_length=2, max_length=8)]
    type: Literal["one_of"] = _tag("one_of")


@dataclass(frozen=True, slots=True, repr=False)
class Zoned(_Node):
    """A time with the zone said: an IANA name, an abbreviation (PT), an offset (+03:00) or country:PT.

    `stated` is false where a place was named that may not be meant as the zone: "3pm in Tokyo".
    """

    part: Part
    zone: _Name
    stated: bool = True
    type: Literal["zoned"] = _tag("zoned")


@dataclass(frozen=True, slots=True, repr=False)
class Approx(_Node):
    """Around 5; a few days ago."""

    part: Part
    type: Literal["approx"] = _tag("approx")


@dataclass(frozen=True, slots=True, repr=False)
class Unclear(_Node):
    """Time words that must not be settled, and why. `part` is what was understood, if it may be offered."""

    reason: Literal[
        "partial", "doubt", "event", "negated", "vague", "no_such_date", "no_such_time",
        "out_of_range", "unsupported", "too_long", "too_many", "reader_failed",
    ]  # fmt: skip
    part: Part | None = None
    read: Annotated[str, Field(max_length=500)] = ""
    unread: Annotated[str, Field(max_length=500)] = ""
    type: Literal["unclear"] = _tag("unclear")


Part = Annotated[
    Now | Earlier | Date | NumericDate | Weekday | Weekend | Clock | DayPart | Named | Numbered | Rel | Step
    | Nth | Portion | Enclosing | ClockOf | Duration | Shift | Stretch | Range | Bound | Within | Every
    | Several | OneOf | Zoned | Approx | Unclear | Preceding | CalendarDate,
    Field(discriminator="type"),
]  # fmt: skip
