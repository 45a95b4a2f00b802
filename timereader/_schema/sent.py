"""The times in one call, as the gate takes them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from typing import Any, Literal, NamedTuple, Protocol

from timereader._core.turn import Value
from timereader._core.written import Written
from timereader._schema.forms import Form

Writer = Callable[[datetime], dict[str, Any]]
# How sure it is that an argument is the time that it seems. A likely one is at most doubted, and a guess never held.
Certainty = Literal["sure", "likely", "guess"]
CERTAINTIES: tuple[Certainty, ...] = ("guess", "likely", "sure")


class WordReader(Protocol):
    def meanings(self, words: str, must_be_whole: bool = False) -> list[Value] | None:
        """The times that the words allow; None if they are not one time."""

    def is_a_time_of_day(self, words: str) -> bool: ...

    def quotes_in(self, text: str) -> list[str]:
        """The words of each time in a text."""


class Setting(NamedTuple):
    """What relative arguments count from. `ids` are values by which results have named their records."""

    now: datetime
    zone: tzinfo | None
    reader: WordReader
    ids: frozenset[str] = frozenset()


class Misspelled(Exception):
    """An argument cannot mean what the model meant by it. The argument says what is wrong with it."""


@dataclass(kw_only=True)
class Sent:
    """`arguments` are the values by their paths. `may_repeat` marks an argument that could have held a repeat.

    `alternative` is another kind of time that the same arguments may fairly be.
    """

    arguments: dict[str, Any]
    purpose: str | None = None
    certainty: Certainty = "sure"
    form: Form | None = None
    may_repeat: bool = False
    is_in_words: bool = False
    alternative: "Sent | None" = None


@dataclass(kw_only=True)
class Impossible(Sent):
    reason: str


@dataclass(kw_only=True)
class Point(Sent):
    """A day, a time of day or both. With `last_day` it is a period, such as a month.

    It has several `readings` where the tool's own settings decide. `write` spells another time as this one is.
    `is_in_a_series` marks one of an array's items, such as a leg of a trip.
    """

    readings: tuple[Written, ...]
    last_day: date | None = None
    is_relative: bool = False
    write: Writer | None = None
    is_in_a_series: bool = False


@dataclass(kw_only=True)
class Window(Sent):
    """Whether it includes each end is None where the schema does not say. A stay's end is the day of leaving.

    A preset stands for any window that starts between its own start and `next_preset`, that of the next shorter one.
    """

    start: Point | None
    end: Point | None
    includes_start: bool | None = True
    includes_end: bool | None = None
    is_stay: bool = False
    next_preset: datetime | None = None


@dataclass(kw_only=True)
class Length(Sent):
    """ISO 8601 durations."""

    readings: tuple[str, ...]


@dataclass(kw_only=True)
class Repeat(Sent):
    """Each reading has the parts of an RFC 5545 rule, and `zones` are those that its hours may be in.

    `once` is what it means if it is used for a single run. `exceptions` are the instances that it skips.
    One that `is_only_days` lists weekdays, and leaves the rest to other arguments.
    """

    readings: tuple[dict[str, str], ...]
    start: Written | None = None
    zones: tuple[tzinfo | None, ...] = (None,)
    can_end: bool = True
    is_only_days: bool = False
    once: Written | None = None
    exceptions: tuple[Written, ...] = ()


@dataclass
class Found:
    """All that a call holds. `others` are its remaining plain values, which may name a place, a number or a record."""

    sent: list[Sent] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)


def points_of(sent: Sent) -> list[Point]:
    edges = [sent.start, sent.end] if isinstance(sent, Window) else [sent]
    return [edge for edge in edges if isinstance(edge, Point)]
