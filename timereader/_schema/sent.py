"""The times in one call, as the gate takes them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from typing import Any, NamedTuple

from timereader._core.turn import Value
from timereader._core.written import Written

Writer = Callable[[datetime], dict[str, Any]]


class Setting(NamedTuple):
    """What relative arguments count from. `read_words` gives the times that some words allow."""

    now: datetime
    zone: tzinfo | None
    read_words: Callable[[str], list[Value]]


class Misspelled(Exception):
    """An argument cannot mean what the model meant by it. The argument says what is wrong with it."""


class Fault(NamedTuple):
    path: str
    value: object
    reason: str


@dataclass(kw_only=True)
class Sent:
    """`arguments` are the values by their paths. One that `is_guess` may be no time at all, so it is never refused."""

    arguments: dict[str, Any]
    purpose: str | None = None
    is_guess: bool = False
    is_declared: bool = False


@dataclass(kw_only=True)
class Point(Sent):
    """A day, a time of day or both. With `last_day` it is a period, such as a month.

    It has several `readings` where the tool's own settings decide. `write` spells another time as this one is.
    """

    readings: tuple[Written, ...]
    last_day: date | None = None
    is_relative: bool = False
    write: Writer | None = None
    series: str | None = None


@dataclass(kw_only=True)
class Window(Sent):
    """`includes_end` is None where the schema does not say. A stay's end is the day of leaving."""

    start: Point | None
    end: Point | None
    includes_end: bool | None = None
    is_stay: bool = False


@dataclass(kw_only=True)
class Length(Sent):
    """ISO 8601 durations."""

    readings: tuple[str, ...]


@dataclass(kw_only=True)
class Rule(Sent):
    """The parts of an RFC 5545 rule. `zone` is that of its hours, if the call names one."""

    parts: dict[str, str]
    start: Written | None = None
    zone: tzinfo | None = None
    can_end: bool = True


@dataclass
class Found:
    """All that a call holds. `others` are its remaining plain values, which may name a place, a number or a record."""

    sent: list[Sent] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
