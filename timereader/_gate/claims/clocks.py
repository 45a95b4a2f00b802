"""The claims that something is at a time of day, and that a search covers some hours."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import ClassVar

from timereader._core import rrules, tolerances
from timereader._gate.claims.claim import DAY, HOUR, Claim, Fit, Weight, is_a_moment, names_an_end
from timereader._gate.claims.days import days_of
from timereader._ledger.entries import Dropped, Entry, Facet, Shape
from timereader._ledger.eviction import covers
from timereader._schema.sent import Window

_HALF_A_DAY = timedelta(hours=12)
_SECOND = timedelta(seconds=1)


@dataclass(frozen=True, kw_only=True)
class _OnADay(Claim):
    """`day` is None for a time of day that is sent alone."""

    facet: ClassVar[Facet] = "clock"

    day: date | None
    clock: time

    def is_on_another_day(self, entry: Entry) -> bool:
        if self.day is None or "day" not in entry.live_facets or "repeat" in entry.facets or not entry.values:
            return False
        for shape in entry.shapes:
            first, last = days_of(entry, shape)
            last = shape.end.date() if shape.end else last  # a night runs into the next day
            if (first or date.min) <= self.day <= (last or date.max):
                return False
        return True

    def weight(self, entry: Entry) -> Weight | None:
        if entry.speaker == "tool" and not (entry.is_the_persons or self.call.names(entry)):
            return None  # the hours in a result are as often busy as free
        if not self.is_on_another_day(entry):
            return "firm"
        # An hour said for another day carries over only where the person then changed the day alone.
        return "soft" if entry.is_the_persons and self._has_moved_from(entry) else None

    def _has_moved_from(self, entry: Entry) -> bool:
        days = (other for other in self.call.entries if other.rank > entry.rank and other.live_facets == ("day",))
        return any(other.purpose == "new" or (other.relation == "change" and not entry.is_used) for other in days)

    def may_be_among(self, dropped: Dropped) -> bool:
        return covers(dropped.minutes, self.clock.hour * 60 + self.clock.minute)

    def since(self, edge: datetime) -> timedelta:
        """How long after the edge's time of day it is, within a day."""
        return (datetime.combine(edge.date(), self.clock) - edge) % DAY


@dataclass(frozen=True, kw_only=True)
class ClockClaim(_OnADay):
    """`offset` is the one sent, on this wall clock. One that `is_filler` may only stand for the whole day: 00:00."""

    offset: timedelta | None = None
    is_filler: bool = False
    has_an_end: bool = False

    @property
    def paths(self) -> tuple[str, ...]:
        timed = [path for path, value in self.sent.arguments.items() if ":" in str(value)]
        return tuple(timed or self.sent.arguments)

    def fit(self, entry: Entry, shape: Shape) -> Fit | None:
        if self.is_on_another_day(entry) and not (entry.is_the_persons or self.call.names(entry)):
            return None
        if shape.value.kind == "repeat":
            return self._in_a_repeat(entry, shape)
        is_a_corrected_moment = shape.value.kind == "point" and bool(entry.replaced)
        if shape.start and (is_a_moment(entry, shape) or is_a_corrected_moment):
            return self._at_a_moment(entry, shape)
        start, end = named_hours(entry, shape)
        if start and end and entry.wording.is_loose and end - start <= HOUR:
            start -= tolerances.minutes("about")  # "first thing" is about 9
        if start and (self.side != "end" or not end) and not self.since(start):
            return "exact"
        if end and (self.side != "start" or not start) and not self.since(end):
            return "exact"
        if entry.speaker == "tool" and any(edge and not self.since(edge) for edge in (start, end)):
            return "inside"  # a gap starts where a busy time ends
        if self.is_on_another_day(entry) and not entry.wording.is_loose and "day" in entry.own_facets:
            return None
        if self.side == "start" and entry.form == "range" and start and end and end - start > DAY:
            return None if self.day == start.date() else "inside"
        return self._between(start, end, entry)

    def moved(self, step: timedelta) -> "ClockClaim | None":
        if abs(step) >= DAY:
            return None
        moment = datetime.combine(self.day or self.call.today, self.clock) + step
        return replace(self, day=self.day and moment.date(), clock=moment.time())

    def is_spelled_in(self, words: str) -> bool:
        hour, minute = self.clock.hour, self.clock.minute
        spelled = re.findall(r"(?<![\d:.])(\d\d?)(?:[:.](\d\d))?(?![\d:])", words)
        return any(int(said) in (hour, hour - 12) and int(minutes or 0) == minute for said, minutes in spelled)

    def _at_a_moment(self, entry: Entry, shape: Shape) -> Fit | None:
        assert shape.start and shape.value.start
        late = (self.since(shape.start) + _HALF_A_DAY) % DAY - _HALF_A_DAY
        if self.offset is not None and self.day == shape.first_day and self.wall_clock.whose == "home":
            # Where a clock change repeats an hour, the offset says which one is meant.
            said = shape.value.start.astimezone(self.call.home).utcoffset()
            late += (said - self.offset) if said is not None and entry.zone and "day" in entry.facets else timedelta()
        # A model may count "in 20 minutes" from the moment of its call.
        is_rolling = entry.form == "rolling"
        pause = max(self.call.present - entry.now, timedelta()) if is_rolling else timedelta()
        reach = _SECOND if shape.value.grain == "second" and not is_rolling else tolerances.minutes("clock")
        if -reach < late < reach + pause:
            return "exact"
        return "inside" if shape.value.approximate and abs(late) < tolerances.minutes("about") else None

    def _between(self, start: datetime | None, end: datetime | None, entry: Entry) -> Fit | None:
        """An hour inside a window is the model's pick, unless it stands for an end that the person named."""
        if start and end:
            if end - start < DAY and self.since(start) > end - start:
                return None
            if self.side == "end" and _is_a_rolling_window(entry) and self._starts_now:
                return "overlap"  # "for the next 2 hours", cut short
            if entry.wording.is_loose or entry.form not in ("range", "counted"):
                return "inside" if self.since(start) < end - start or self.side != "start" else None
            if self.since(start) == end - start:
                return None
            return "overlap" if self.has_an_end and not self._has_a_length_of_its_own() else "inside"
        edge = start or end
        assert edge
        is_within = self.clock > edge.time() if start else self.clock < edge.time()
        # "By 18:45" sent as 06:45 has lost its half of the day.
        if not is_within or self.since(edge) == _HALF_A_DAY:
            return None
        is_a_bound_itself = self.call.only_reads or self.purpose in ("leave", "arrive", "due")
        is_its_edge = self.side == ("start" if start else "end") and entry.form in ("from", "since", "until")
        has_served = entry.use is not None and entry.use.has_acted  # the second of two, "starting at 11"
        return "overlap" if (is_a_bound_itself or is_its_edge) and not has_served else "inside"

    @property
    def _starts_now(self) -> bool:
        start = self.sent.start.readings[0] if isinstance(self.sent, Window) and self.sent.start else None
        if start is None or start.day is None or start.clock is None:
            return False
        moment = start.moment.replace(tzinfo=start.zone or self.call.home)
        return abs(moment - self.call.present) <= tolerances.minutes("clock") and not self._has_a_length_of_its_own()

    def _has_a_length_of_its_own(self) -> bool:
        """As in "half an hour between 2 and 5"."""
        return any(entry.is_the_persons and "length" in entry.live_facets for entry in self.call.entries)

    def _in_a_repeat(self, entry: Entry, shape: Shape) -> Fit | None:
        start, end = shape.start, shape.end
        assert shape.value.rrule and start
        if self.side == "end":
            return "exact" if end and entry.form in ("range", "counted") and not self.since(end) else None
        if rrules.falls_at(shape.value.rrule, self.clock):
            return "exact"
        return "inside" if entry.wording.is_loose and end and self.since(start) < end - start else None

    def weight(self, entry: Entry) -> Weight | None:
        if self.side == "end" and not names_an_end(entry):
            return "soft" if entry.is_the_persons and _is_a_rolling_window(entry) else None
        weight = super().weight(entry)
        if self.is_filler and not entry.is_the_persons:
            return None
        # The edges of "the morning" are a convention, and no arithmetic.
        return "soft" if weight and (self.is_filler or entry.wording.is_loose) else weight


@dataclass(frozen=True, kw_only=True)
class HoursClaim(_OnADay):
    """A search from `clock` for `length`, which is less than a day."""

    length: timedelta

    def fit(self, entry: Entry, shape: Shape) -> Fit | None:
        if self.is_on_another_day(entry) and not entry.is_the_persons:
            return None
        start, end = named_hours(entry, shape)
        edge = start or end
        assert edge
        midnight = datetime.combine(edge.date(), time())
        start, end = start or midnight, end or midnight + DAY
        # Where the search starts, counted from the start of what was said.
        late = self.since(start)
        early = (DAY - late) % DAY
        if is_a_moment(entry, shape) or shape.value.kind == "repeat":
            return "inside" if early <= self.length or late + self.length <= min(end - start, HOUR) else None
        said = min(end - start, DAY)
        if not late and abs(self.length - said) <= tolerances.minutes("clock"):
            return "exact"
        if late >= said and early >= self.length:
            return None
        is_part, is_around = late + self.length <= said, early + said <= self.length
        is_over = "day" in entry.facets and end <= self.call.now
        return "inside" if entry.wording.is_loose or ((is_part or is_around) and not is_over) else "overlap"


def _is_a_rolling_window(entry: Entry) -> bool:
    return entry.form == "rolling" and any(shape.value.kind == "span" for shape in entry.shapes)


def named_hours(entry: Entry, shape: Shape) -> tuple[datetime | None, datetime | None]:
    """Without the midnight that closes "Friday before 12" on its open side."""
    start, end = shape.start, shape.end
    if entry.form in ("before", "by", "until") and start and end and start.time() == time():
        return None, end
    if entry.form in ("after", "from") and start and end and end.time() == time():
        return start, None
    return start, end
