"""The ledger's data. It is never changed in place: applying an act makes a new one."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Annotated, ClassVar, Literal, NamedTuple

from pydantic import AwareDatetime, ConfigDict, Field

from timereader._core import tree, zones
from timereader._core.turn import Record, Value
from timereader._ledger.states import Accepted, Declined, Offered, Relation, Replaced, State, Stated, Used
from timereader._read.port import Tense
from timereader._settle.outcome import Said

Speaker = Literal["user", "assistant", "tool"]
Status = Literal["said", "offered", "accepted", "declined", "replaced", "used"]
Facet = Literal["day", "clock", "length", "repeat"]
Purpose = Literal["start", "end", "leave", "arrive", "old", "new", "due", "remind", "birth", "aside", "record"]
Form = Literal[
    "plain",  # a day, an hour or a calendar unit
    "range",  # both ends were said
    "counted",  # a start and a length: "3 nights from July 3"
    "rolling",  # it counts from the moment of speaking: "the last 2 hours", "in 20 minutes"
    "control",  # a window set in a UI
    "since", "from", "after", "until", "by", "before",  # one end was said, with that word
]  # fmt: skip
Clarity = Literal[
    "clear",
    "unsure",  # it was read with the help of other turns, may be no time at all, or may only be one to go by
    "unconfirmed",  # the reader cannot vouch for it, and the person is to be asked
    "unread",  # its values, if it has any, are only those of the words that were understood
    "relative",  # it counts from some other time, which a call will show: "an hour later"
    "zoneless",  # it has no values until the person's zone is known
    "yearless",  # a date said on an unknown day
    "undated",  # "tomorrow", said on an unknown day
]
TICK = timedelta(microseconds=1)
MAX_QUOTE = 80


class Shape(NamedTuple):
    """A value on the wall clock of `zone`, which is None for the person's own."""

    value: Value
    start: datetime | None
    end: datetime | None
    zone: str | None
    first_day: date | None
    last_day: date | None

    @classmethod
    def of(cls, value: Value, start: datetime | None, end: datetime | None, zone: str | None) -> "Shape":
        """The edges lose their offsets."""
        start, end = _wall(start), _wall(end)
        return cls(value, start, end, zone, start and start.date(), end and (end - TICK).date())

    @property
    def is_one_day(self) -> bool:
        return self.first_day == self.last_day

    def gives(self, facet: Facet) -> bool:
        """Words can have readings of different kinds: "le samedi soir" is one evening, or every week's."""
        if facet == "length":
            return bool(self.value.duration)
        return bool(self.value.rrule) if facet == "repeat" else bool(self.start or self.end)


@dataclass(frozen=True)
class Wording:
    """How a time was put.

    `is_loose` marks one whose edges nobody said, such as "the afternoon". `is_past` marks one in a sentence about the
    past, `is_local` one said to be another place's, and `is_day_lent` one whose day is another mention's.
    `is_from_now` marks one such as "in 6 weeks", and `counts_nights` a length such as "3 nights".
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    form: Form = "plain"
    is_loose: bool = False
    is_past: bool = False
    is_local: bool = False
    is_day_lent: bool = False
    is_from_now: bool = False
    counts_nights: bool = False


@dataclass(frozen=True)
class Use:
    """The latest call that an entry explained, all the facets that calls have taken from it, and as which end."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    tool: str
    turn: int
    facets: tuple[Facet, ...] = ()
    has_acted: bool = False
    side: Literal["start", "end"] | None = None


@dataclass(frozen=True)
class Entry:
    """One time. `turn` counts the person's messages.

    `values` are its readings, likeliest first, and `facets` what it says of each: a time of day alone has a day that
    means nothing. `replaced` are the facets that were corrected since. `forks` are what a question about it would be
    about, and `ids` name the records of a result that it was in. `said` is kept while it may have to be read again.
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    id: int
    turn: int
    speaker: Speaker
    quote: str
    now: AwareDatetime
    state: State
    zone: str | None = None
    facets: tuple[Facet, ...] = ()
    values: tuple[Value, ...] = ()
    clarity: Clarity = "clear"
    wording: Wording = Wording()
    purpose: Purpose | None = None
    forks: tuple[str, ...] = ()
    replaced: tuple[Facet, ...] = ()
    ids: tuple[str, ...] = ()
    use: Use | None = None
    said: Said | None = None

    @property
    def form(self) -> Form:
        return self.wording.form

    @property
    def has_ended(self) -> bool:
        return isinstance(self.state, (Declined, Replaced))

    @property
    def is_used(self) -> bool:
        return isinstance(self.state, Used)

    @property
    def offer(self) -> Offered | None:
        return self.state if isinstance(self.state, Offered) else None

    @property
    def relation(self) -> Relation | None:
        return None if isinstance(self.state, Declined | Replaced) else self.state.relation

    @cached_property
    def vouched(self) -> int | None:
        """The turn in which the person said or accepted it."""
        if isinstance(self.state, Stated):
            return self.turn
        return self.state.turn if isinstance(self.state, Accepted | Used) else None

    @property
    def leaves_the_day_open(self) -> bool:
        """As "next week in the morning" does, which has a reading for each day."""
        return self.forks == ("day",)

    @property
    def is_the_persons(self) -> bool:
        return self.vouched is not None

    @property
    def is_chosen(self) -> bool:
        """Whether the person wants it. An "ok" to a plain fact, such as the closing time, chooses nothing."""
        return self.is_the_persons and (self.speaker == "user" or self.relation is not None)

    @property
    def is_a_remark(self) -> bool:
        """Whether the assistant said it in passing: not as a question, an alternative or a counter-offer."""
        offer = self.offer if self.speaker == "assistant" else None
        return offer is not None and offer.manner != "asked" and offer.option is None and offer.relation is None

    @cached_property
    def rank(self) -> int:
        """Later outranks earlier, and in one turn the person's own words outrank what they accepted."""
        return -1 if self.vouched is None else 2 * self.vouched + (self.speaker == "user")

    @cached_property
    def live_facets(self) -> tuple[Facet, ...]:
        return () if self.has_ended else tuple(facet for facet in self.facets if facet not in self.replaced)

    @property
    def own_facets(self) -> tuple[Facet, ...]:
        """Without a day that it was only lent."""
        return tuple(facet for facet in self.facets if facet != "day" or not self.wording.is_day_lent)

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """A time in another zone is also given in the person's, if its day is known."""
        found = []
        for value in self.values:
            zone = None if value.zone == self.zone else value.zone
            found.append(Shape.of(value, value.start, value.end, zone))
            if zone and "day" in self.facets and value.kind != "repeat":
                if "clock" in self.facets or self.form == "rolling":
                    home = zones.load_zone(self.zone or "UTC")
                    start, end = (edge and edge.astimezone(home) for edge in (value.start, value.end))
                    found.append(Shape.of(value, start, end, None))
                else:
                    found.append(found[-1]._replace(zone=None))
        return tuple(found)

    @cached_property
    def saved_length(self) -> int:
        """At most so many characters of saved state."""
        per_character = 2 if self.quote.isascii() and self.quote.isprintable() else 12
        length = 360 + per_character * len(self.quote) + 20 * len(self.forks)
        length += 150 * bool(self.use)
        for name in self.ids:
            length += len(name) + 3 if name.isascii() else 12 * len(name)
        for value in self.values:
            length += 140 + len(value.rrule or "")
        if said := self.said:
            others = f"{said.words}{said.day_from}{said.context}{said.kept}{said.chosen}"
            length += (
                80 + len(ascii(others)) + per_character * len(self.quote) + 50 * len(tree.walk(said.reading.parts))
            )
            length += len(ascii(getattr(said.reading.parts, "read", "") + getattr(said.reading.parts, "unread", "")))
        return length

    def edges(self, facet: Facet) -> set[object]:
        """What it says of one facet, so that two entries can be compared."""
        at_home = [shape for shape in self.shapes if not shape.zone]
        return {_edge(shape, facet) for shape in at_home or self.shapes}

    def agrees_with(self, other: "Entry") -> bool:
        """Whether the other has all that this names: "Tuesday" agrees with Tuesday at 2:30."""
        own = self.own_facets
        return bool(own) and all(facet in other.facets and self.edges(facet) & other.edges(facet) for facet in own)

    def without(self, facets: tuple[Facet, ...]) -> "Entry":
        """The entry once those of its facets have been replaced."""
        replaced = tuple(facet for facet in self.facets if facet in facets or facet in self.replaced)
        if set(self.own_facets) <= set(replaced):
            return replace(self, state=Replaced(), said=None)
        return replace(self, replaced=replaced)


def _wall(instant: datetime | None) -> datetime | None:
    return instant and datetime.combine(instant.date(), instant.time())


def _edge(shape: Shape, facet: Facet) -> object:
    if facet == "day":
        return shape.first_day or shape.last_day, shape.last_day or shape.first_day
    if facet == "clock":
        edge = shape.start or shape.end
        return edge and edge.time()
    return shape.value.duration or shape.value.rrule


@dataclass(frozen=True)
class Asked:
    """What the assistant's latest turn asked for. `is_count` marks a question such as "How many guests?"."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    facets: tuple[Facet, ...] = ()
    purpose: Purpose | None = None
    tense: Tense | None = None
    is_count: bool = False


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
    digests of calls: those that the gate turned back, and those that the person then said no or yes to.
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
    ran: tuple[Ran, ...] = ()

    def changed(self, entries: "list[Entry]") -> "Ledger":
        """With those entries in place of the ones that have their ids."""
        by_id = {entry.id: entry for entry in entries}
        return replace(self, entries=tuple(by_id.get(entry.id, entry) for entry in self.entries)) if by_id else self

    @property
    def offers(self) -> list[Entry]:
        """What the person's next message replies to: the assistant's latest times, else a tool's."""
        fresh = [entry for entry in self.entries if entry.turn == self.turn and entry.offer]
        spoken = [entry for entry in fresh if entry.speaker == "assistant"]
        return spoken or [entry for entry in fresh if entry.speaker == "tool" and entry.purpose != "record"]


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
    is_settled = len(entry.values) == 1 and entry.clarity not in ("unread", "unconfirmed")
    purpose = entry.purpose or (entry.use.side if entry.use else None)
    return Time(
        speaker=entry.speaker, quote=entry.quote, now=entry.now, status=entry.state.status,
        stands=not (entry.has_ended or entry.is_used), purpose=purpose,
        says=entry.live_facets or entry.facets, value=entry.values[0] if is_settled else None, candidates=entry.values,
    )  # fmt: skip
