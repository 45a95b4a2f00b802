"""A candidate time, and the setting in which candidates are made."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, tzinfo
from typing import NamedTuple

from timereader._core import zones
from timereader._core.locale import Locale, Week, likely_region, week_of
from timereader._core.turn import CLOCK_GRAINS, Grain, Kind, Value
from timereader._resolve.conventions import DAY_NAMES, Conventions, defaults
from timereader.parts import Part

# A fork in the reading, as (what it is about, which words), and the branch that a candidate took.
Fork = tuple[str, str]
Picks = dict[Fork, str]
DAY = timedelta(days=1)
_MOMENT = timedelta(microseconds=1)
CYCLE_FORKS = ("year", "which_one", "day")


class Unresolvable(Exception):
    """The parts allow no time. The argument is the reason's code."""


class Candidate(NamedTuple):
    """`edge` is the instant meant when the time is a range's end: 17:00 for "to 5pm"."""

    start: datetime | None
    end: datetime | None
    grain: Grain
    picks: Picks
    kind: Kind = "point"
    edge: datetime | None = None
    approximate: bool = False
    zone: str | None = None
    duration: str | None = None
    rrule: str | None = None

    @property
    def window(self) -> tuple[datetime, datetime]:
        if self.start is None or self.end is None or self.kind == "repeat":
            raise Unresolvable("unsupported")
        return self.start, self.end

    @property
    def has_clock(self) -> bool:
        return self.grain in CLOCK_GRAINS

    @property
    def identity(self) -> tuple[object, ...]:
        return self.start, self.end, self.duration, self.rrule

    def picked(self, about: str, subject: str, label: str) -> "Candidate":
        return self.with_picks({**self.picks, (about, subject): label})

    def with_picks(self, picks: Picks) -> "Candidate":
        return tuple.__new__(Candidate, (*self[:3], picks, *self[4:]))

    def value(self, zone: str | None) -> Value:
        return Value(
            kind=self.kind, start=self.start and zones.spellable(self.start),
            end=self.end and zones.spellable(self.end), grain=self.grain,
            duration=self.duration, rrule=self.rrule, approximate=self.approximate,
            zone=None if self.kind == "duration" else self.zone or zone,
        )  # fmt: skip


def joined(one: Picks, other: Picks) -> Picks | None:
    """Both sets of picks; None if they took different branches of one fork."""
    for fork, label in other.items():
        if one.get(fork, label) != label:
            return None
    return {**one, **other}


def without(picks: Picks, abouts: tuple[str, ...]) -> Picks:
    return {fork: label for fork, label in picks.items() if fork[0] not in abouts}


@dataclass(slots=True)
class Scene:
    """What a tree is resolved against. With a `frame`, things that come round are sought inside it."""

    now: datetime
    today: date
    zone_name: str
    zone: tzinfo
    home: str | None
    locale: Locale
    conventions: Conventions
    resolve: Callable[[Part, "Scene"], list[Candidate]]
    tense: str | None = None
    earlier: tuple[Candidate, ...] = ()
    date_order: str | None = None
    # Whether the policy lets 04/07/27 be in 2004, whatever the locale.
    puts_year_first: bool = False
    frame: tuple[datetime, datetime] | None = None
    looks_back: bool = False

    def framed(self, frame: tuple[datetime, datetime] | None) -> "Scene":
        if frame is self.frame:
            return self
        return Scene(
            self.now, self.today, self.zone_name, self.zone, self.home, self.locale, self.conventions, self.resolve,
            self.tense, self.earlier, self.date_order, self.puts_year_first, frame, self.looks_back,
        )  # fmt: skip

    def in_zone(self, name: str) -> "Scene":
        zone = zones.load_zone(name)
        now = zones.spell(self.now, zone)
        return replace(self, now=now, today=now.date(), zone_name=name, zone=zone)

    def midnight(self, day: date) -> datetime:
        return zones.day_start(day, self.zone)

    def at(self, wall: datetime) -> datetime:
        """The wall time, taken after a gap and before a repeat. Only for times that nobody said."""
        return next(iter(zones.instants(wall, self.zone).values()))

    def later(self, instant: datetime, elapsed: timedelta) -> datetime:
        return zones.spell(instant + elapsed, self.zone)

    def last_day(self, end: datetime) -> date:
        """The last day of a window. Its end alone does not say, where a clock change skips midnight."""
        return (end - _MOMENT).astimezone(self.zone).date()

    def days(self, first: date, stop: date, grain: Grain = "day", kind: Kind = "point") -> Candidate:
        return Candidate(zones.day_start(first, self.zone), zones.day_start(stop, self.zone), grain, {}, kind)

    def day(self, day: date) -> Candidate:
        return self.days(day, day + DAY)

    @property
    def is_small_hours(self) -> bool:
        return self.now.hour < int(defaults()["small_hours_end"])

    @property
    def region(self) -> str:
        """The locale's region, else the country of the person's zone, else the language's usual one."""
        place = None if self.locale.region or not self.home else zones.place_of(self.home)
        return self.locale.region or (place.country if place else likely_region(self.locale.language))

    @property
    def region_note(self) -> Picks:
        """Records a region that was inferred."""
        return {} if self.locale.region else {("calendar", ""): self.region}

    @property
    def week(self) -> Week:
        first_day, weekend = week_of(self.region)
        own = self.conventions
        return Week(
            DAY_NAMES.index(own.week_start) if own.week_start else first_day,
            tuple(map(DAY_NAMES.index, own.weekend)) if own.weekend else weekend,
        )

    @property
    def is_southern(self) -> bool:
        place = zones.place_of(self.home or "")
        if place is None and (inside := zones.country_zones(self.region)):
            place = zones.place_of(inside[0])
        return bool(place and place.is_southern and place.country not in defaults()["northern_seasons"])
