"""The ledger's data. It is never changed in place: hearing a turn makes a new one."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import AwareDatetime, ConfigDict, Field

from timereader._core import zones
from timereader._core.turn import Record, Value
from timereader._settle.outcome import Said

Speaker = Literal["user", "assistant", "tool"]
Status = Literal["said", "offered", "accepted", "declined", "replaced", "used"]
Facet = Literal["day", "clock", "length", "repeat"]
Purpose = Literal["start", "end", "leave", "arrive", "old", "new", "due", "remind", "birth", "aside", "record"]
Trait = Literal[
    # The shape of the words.
    "range", "counted", "loose", "rolling", "since", "from", "until", "by", "after", "before", "yearless", "past",
    "lent_day",  # its day is that of another mention
    "number",  # a bare number, which may be no time
    "local",  # in the zone of another place
    "same_clock",
    "derived",  # it counts from another time: "an hour later"
    # How sure it is.
    "unreadable", "doubted", "undated",
    "free",  # the person left the choice among its readings to the model
    # How it lies to earlier times.
    "overtakes", "added", "proposal", "requested", "control",
    "counter",  # it is offered in place of another time
    "put",  # it stands in a question
    "named",  # the call that is being checked names its record
]  # fmt: skip
TICK = timedelta(microseconds=1)
MAX_QUOTE = 80


class Shape(NamedTuple):
    """A value on the wall clock of `zone`, which is None for the person's own."""

    value: Value
    start: datetime | None
    end: datetime | None
    zone: str | None

    @property
    def first_day(self) -> date | None:
        return self.start and self.start.date()

    @property
    def last_day(self) -> date | None:
        return self.end and (self.end - TICK).date()


@dataclass(frozen=True)
class Use:
    """The latest call that took an entry."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    tool: str
    turn: int
    has_acted: bool = False


@dataclass(frozen=True)
class Entry:
    """One time. `turn` counts the person's messages, and `vouched` is the turn in which they said or accepted it.

    `values` are its readings, likeliest first, and `facets` what it says of each: a time of day alone has a day that
    means nothing. `forks` are what a question about it would be about. `option` is its place in a list of offers,
    and `ids` name the records of a result that it was in.
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    id: int
    turn: int
    speaker: Speaker
    quote: str
    now: AwareDatetime
    zone: str | None = None
    values: tuple[Value, ...] = ()
    facets: tuple[Facet, ...] = ()
    status: Status = "offered"
    vouched: int | None = None
    purpose: Purpose | None = None
    traits: tuple[Trait, ...] = ()
    forks: tuple[str, ...] = ()
    replaced: tuple[Facet, ...] = ()
    option: int | None = None
    ids: tuple[str, ...] = ()
    use: Use | None = None
    said: Said | None = None

    @property
    def has_ended(self) -> bool:
        return self.status in ("declined", "replaced")

    @property
    def rank(self) -> int:
        """Later outranks earlier, and in one turn the person's own words outrank what they accepted."""
        return -1 if self.vouched is None else 2 * self.vouched + (self.speaker == "user")

    @cached_property
    def live_facets(self) -> tuple[Facet, ...]:
        return () if self.has_ended else tuple(facet for facet in self.facets if facet not in self.replaced)

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """A time in another zone is also given in the person's, if its day is known."""
        found = []
        for value in self.values:
            zone = None if value.zone == self.zone else value.zone
            found.append(Shape(value, _wall(value.start), _wall(value.end), zone))
            if zone and "day" in self.facets and value.kind != "repeat":
                home = zones.load_zone(self.zone or "UTC")
                start, end = (edge and edge.astimezone(home) for edge in (value.start, value.end))
                is_timed = "clock" in self.facets or "rolling" in self.traits
                found.append(
                    Shape(value, _wall(start), _wall(end), None) if is_timed else found[-1]._replace(zone=None)
                )
        return tuple(found)

    def marked(self, *traits: Trait, **changes: Any) -> "Entry":
        return replace(self, traits=tuple(dict.fromkeys((*self.traits, *traits))), **changes)

    def without(self, facets: tuple[Facet, ...]) -> "Entry":
        """The entry once those of its facets have been replaced."""
        replaced = tuple(facet for facet in self.facets if facet in facets or facet in self.replaced)
        is_whole = replaced == self.facets or (replaced == ("clock",) and "lent_day" in self.traits)
        return replace(self, status="replaced", said=None) if is_whole else replace(self, replaced=replaced)


def _wall(instant: datetime | None) -> datetime | None:
    return instant and instant.replace(tzinfo=None)


@dataclass(frozen=True)
class Asked:
    """What the assistant's latest turn asked for."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    facets: tuple[Facet, ...] = ()
    purpose: Purpose | None = None


@dataclass(frozen=True)
class Dropped:
    """What was let go while it stood, coarsely: runs of day numbers, of minutes in a day, and of lengths in seconds.

    `unheard` is the latest turn in which something was skipped of which nothing is known.
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    days: tuple[tuple[int, int], ...] = ()
    minutes: tuple[tuple[int, int], ...] = ()
    lengths: tuple[tuple[int, int], ...] = ()
    unheard: int | None = None


@dataclass(frozen=True)
class Ran:
    """One time of a call that acted, as it was sent. `offset` is in minutes from UTC, and None for a wall time.

    Entries from `next_id` on were heard after the call. With neither day nor clock, it stands for times not kept.
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    tool: str
    turn: int
    next_id: int
    day: date | None = None
    clock: time | None = None
    offset: Annotated[int, Field(gt=-1440, lt=1440)] | None = None
    purpose: str | None = None


@dataclass(frozen=True)
class Ledger:
    """`topic` is the turn in which the person last changed the subject, and `free` the last in which they left a
    time to the model. `places` are the zones of places that were named. `refused`, `denied` and `approved` are
    digests of times sent: those that the gate turned back, and those that the person then said no or yes to.
    `looking` is the digest of the latest call that only read, without its times; with its result it becomes `looked`.
    `ran` is what the latest calls that acted were sent, for the reply to be held against.
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    entries: tuple[Entry, ...] = ()
    turn: int = 0
    next_id: int = 0
    topic: int = 0
    free: int | None = None
    asked: Asked | None = None
    places: tuple[str, ...] = ()
    dropped: Dropped = Dropped()
    refused: tuple[str, ...] = ()
    denied: tuple[str, ...] = ()
    approved: tuple[str, ...] = ()
    looking: str | None = None
    looked: str | None = None
    ran: tuple[Ran, ...] = ()

    def changed(self, changes: dict[int, Entry]) -> "Ledger":
        """With the entries of those ids exchanged."""
        return replace(self, entries=tuple(changes.get(each.id, each) for each in self.entries)) if changes else self


class Time(Record):
    """A time that was heard. `value` is None while it is open, and `candidates` are then its readings."""

    speaker: Speaker
    quote: str
    now: datetime
    status: Status
    stands: bool
    purpose: str | None
    says: tuple[Facet, ...]
    value: Value | None
    candidates: tuple[Value, ...]


def shown(entry: Entry) -> Time:
    is_settled = len(entry.values) == 1 and not {"unreadable", "doubted"}.intersection(entry.traits)
    return Time(
        speaker=entry.speaker, quote=entry.quote, now=entry.now, status=entry.status,
        stands=not entry.has_ended and entry.status != "used", purpose=entry.purpose,
        says=entry.live_facets or entry.facets, value=entry.values[0] if is_settled else None, candidates=entry.values,
    )  # fmt: skip
