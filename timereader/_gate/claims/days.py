"""The claim that something is on a day."""

from dataclasses import dataclass, replace
from datetime import date, time, timedelta

from timereader import parts as p
from timereader._core import rrules, tree, zones
from timereader._gate.claims.claim import (
    DAY,
    NAMES_ITS_END,
    NAMES_ITS_START,
    Claim,
    Fit,
    Weight,
    names_an_end,
    numbers_in,
)
from timereader._ledger.entries import Dropped, Entry, Facet, Shape
from timereader._ledger.eviction import covers
from timereader._schema.sent import Repeat

_END_OF_THE_NIGHT = time(4)


@dataclass(frozen=True, kw_only=True)
class DayClaim(Claim):
    """`is_an_edge` marks an end of a window of several days, and `clock` is the hour sent with the day.

    `start` is the first day of the window that it ends.
    """

    day: date
    is_an_edge: bool = False
    clock: time | None = None
    is_stay: bool = False
    is_ahead: bool = False
    start: date | None = None

    @property
    def has_clock(self) -> bool:
        return self.clock is not None

    @property
    def paths(self) -> tuple[str, ...]:
        if isinstance(self.sent, Repeat):
            return ()  # a rule is checked as a repeat, even where its start is the model's pick
        return tuple(self.sent.arguments)[: 1 if self.has_clock and not self.is_an_edge else None]

    def facet_in(self, entry: Entry) -> Facet | None:
        if "day" in entry.facets:
            return "day"
        # With no day said at all, "at 3pm" is today's or the next one.
        is_lone = entry.facets == ("clock",) and entry.speaker == "user" and self.has_clock and self.side != "end"
        return "clock" if is_lone and not any("day" in other.live_facets for other in self.call.entries) else None

    def fit(self, entry: Entry, shape: Shape) -> Fit | None:
        if shape.value.kind == "repeat":
            return self._in_a_repeat(entry, shape)
        first, last = days_of(entry, shape)
        is_a_bound = self.side == "end" or (self.side is None and self.call.only_reads)
        if entry.form == "until" and "clock" in entry.facets and is_a_bound:
            first = first or last  # "until 9 on Monday" ends on Monday
        if self.clock is None and self._is_an_act_to_come and _is_one_night(entry, shape):
            last = first  # a room for "Wednesday night" is booked for Wednesday
        if "day" not in entry.facets:
            return "inside" if self.day in (first, entry.now.date()) else None
        if entry.clarity == "yearless":
            is_same = any(edge and (edge.month, edge.day) == (self.day.month, self.day.day) for edge in (first, last))
            return "exact" if is_same else None
        if self._is_an_act_to_come and is_a_story(entry, self.call.today) and first != last:
            return None
        if self.day in self._edges(entry, first, last) or self._is_the_first_after_its_start(entry):
            return "exact"
        if (first and self.day < first) or (last and self.day > last):
            return "inside" if self._is_in_its_night(entry, last) else self._within_a_bound(entry, shape)
        return self._off_the_edges(entry, last)

    def _is_in_its_night(self, entry: Entry, last: date | None) -> bool:
        """A cab home at 12:30am, after a dinner on Saturday, is on Sunday."""
        is_after_midnight = self.clock is not None and time() < self.clock < _END_OF_THE_NIGHT
        return is_after_midnight and last == self.day - DAY and entry.turn < self.call.ledger.turn

    def _within_a_bound(self, entry: Entry, shape: Shape) -> Fit | None:
        """An act may pick another day for "by Friday at 5pm". The bound's own hour keeps its day."""
        edge = shape.start or shape.end
        if edge is None or (shape.start and shape.end) or self.clock in (None, edge.time()) or not self.is_ahead:
            return None
        if self.call.only_reads or self.purpose in ("leave", "arrive", "due") or "clock" not in entry.facets:
            return None
        if shape.end:
            return "inside" if self.day < edge.date() else None
        return "overlap" if self.day > edge.date() else None

    def _is_the_first_after_its_start(self, entry: Entry) -> bool:
        """ "Home on Sunday" is the Sunday after leaving, whenever that is."""
        if self.start is None or entry.said is None or not self.start < self.day <= self.start + 7 * DAY:
            return False
        part = tree.core(entry.said.reading.parts)
        named = part.anchor if isinstance(part, p.Bound) and part.side == "until" else part
        return (entry.purpose == "end" or self.is_stay) and named == p.Weekday(self.day.isoweekday())

    @property
    def _is_an_act_to_come(self) -> bool:
        return not (self.call.only_reads or self.is_an_edge or self.side == "end") and self.day >= self.call.today

    def _edges(self, entry: Entry, first: date | None, last: date | None) -> set[date | None]:
        """The days by which this claim may name the entry's own start or end."""
        starts, ends = {first}, {last}
        if first and entry.form == "after" and "clock" not in entry.facets:
            starts.add(first - DAY)  # "after the 3rd" is often sent as the 3rd
        if last and entry.form in ("before", "counted") and "clock" not in entry.facets:
            ends.add(last + DAY)
        if first == last and entry.form == "plain":
            return {first}
        if self.side is None:
            return set() if entry.form == "plain" else starts if entry.form == "from" else starts | ends
        return starts if self.side == "start" and (first or not last) else ends if last else starts

    def _off_the_edges(self, entry: Entry, last: date | None) -> Fit | None:
        """A day inside a period is the model's pick, unless it stands for an end that the person named."""
        call, form = self.call, entry.form
        if not entry.is_the_persons and entry.speaker == "tool":
            return None if self.is_an_edge else "inside"
        if call.ledger.free == entry.turn:
            return "inside"
        is_named = form in (NAMES_ITS_END if self.side == "end" or self.purpose == "due" else NAMES_ITS_START)
        if self.is_an_edge and is_named and form in ("range", "counted"):
            return None
        if self.is_an_edge and form == "rolling" and not self.is_stay and not self.is_ahead:
            return "overlap"
        if is_named and (form == "from" or self.purpose == "due" or (self.side and not self.has_clock)):
            return "overlap"
        is_over = last is not None and last <= call.today
        return "overlap" if (self.is_an_edge and is_over) or (call.only_reads and self.side) else "inside"

    def _in_a_repeat(self, entry: Entry, shape: Shape) -> Fit | None:
        value = shape.value
        assert value.start and value.rrule
        if self.purpose == "old" and self.call.takes_a_repeat:
            return None  # an instance that is skipped must have been named
        if self.day in (value.start.date(), rrules.last_day_said(value.rrule, value.zone)):
            return "exact"
        if self.call.takes_a_repeat and self.side != "end":
            # A repeat that says nothing of its start may begin with its second instance: "every other Tuesday".
            is_soon = self.day <= value.start.date() + 7 * DAY and entry.form != "from"
            is_unplaced = "BYDAY" not in value.rrule and "BYMONTHDAY" not in value.rrule and "DAILY" not in value.rrule
            is_either = "INTERVAL=2" in value.rrule and self.day == value.start.date() + 7 * DAY
            is_next = "DAILY" in value.rrule and self.day == value.start.date() + DAY
            return "inside" if is_unplaced or (is_soon and (is_either or is_next)) else None
        return "inside" if recurs_on(shape, self.day) else None

    def weight(self, entry: Entry) -> Weight | None:
        if "day" not in entry.facets:
            return "soft" if entry.turn == self.call.ledger.turn else None
        if entry.wording.is_day_lent and entry.is_the_persons:
            return None  # the mention that lent it speaks for it
        if self.is_ahead and not self.call.only_reads and is_a_story(entry, self.call.today):
            return None
        if self.day >= self.call.today and not self.call.only_reads and _is_over(entry, self.call.today):
            return "soft"  # "until Monday" may have been read backwards, and May's bill is paid today
        if (self.day == self.call.today or not self.call.only_reads) and self._is_the_one_before(entry):
            return "soft"
        if entry.purpose == "due" and self.purpose != "due" and self.call.today <= self.day and self.has_clock:
            return "soft"  # the work comes before its deadline
        if self.side != "end":
            # A search by due date may be for what is overdue, beside a day that is for something else.
            is_for_overdue = self.call.only_reads and self.purpose == "due" and self.day <= self.call.today
            return (
                None if is_for_overdue and entry.purpose != "due" and not _is_over(entry, self.call.today) else "firm"
            )
        if self.start and all((shape.last_day or date.max) <= self.start for shape in entry.shapes):
            return "firm" if entry.purpose == "end" else None
        if entry.form == "counted" and not entry.wording.counts_nights:
            return "soft"  # three weeks off may end on a Friday
        return "firm" if names_an_end(entry) or self.is_stay else "soft"

    def _is_the_one_before(self, entry: Entry) -> bool:
        """That a bare "Monday" lies ahead was our assumption. It may be today, and a tool may log what is over."""
        if (
            entry.said is None
            or self.day > self.call.today
            or (entry.said.reading.tense and self.day < self.call.today)
        ):
            return False
        is_a_weekday = tree.cycle(entry.said.reading.parts) == 7
        return is_a_weekday and any(self.day + 7 * DAY in (shape.first_day, shape.last_day) for shape in entry.shapes)

    def moved(self, step: timedelta) -> "DayClaim | None":
        return None if step % DAY or abs(step) > 400 * DAY else replace(self, day=self.day + step)

    def is_spelled_in(self, words: str) -> bool:
        numbers = numbers_in(words)
        years = {number for number in numbers if number > 31}
        is_its_year = self.day.year in years if years else abs(self.day - self.call.today) < 365 * DAY
        return self.day.day in numbers and is_its_year

    def may_be_among(self, dropped: Dropped) -> bool:
        return covers(dropped.days, self.day.toordinal())


def days_of(entry: Entry, shape: Shape) -> tuple[date | None, date | None]:
    """Its first and last day. A bound keeps its day: "after 20:45 on Tuesday" is not next week."""
    first, last = shape.first_day, shape.last_day
    if "clock" in entry.facets and entry.form in ("after", "before", "by"):
        return first or last, last or first
    return first, last


def _is_one_night(entry: Entry, shape: Shape) -> bool:
    return entry.wording.is_loose and bool(shape.start and shape.end and shape.end - shape.start < DAY)


def is_a_story(entry: Entry, today: date) -> bool:
    """ "I was ill yesterday" says nothing against a booking."""
    is_told = entry.wording.is_past or entry.form in ("since", "rolling")
    is_told = is_told or (entry.wording.is_from_now and _is_over(entry, today))
    return is_told and any(shape.last_day and shape.last_day <= today for shape in entry.shapes)


def _is_over(entry: Entry, today: date) -> bool:
    return bool(entry.shapes) and all(shape.last_day and shape.last_day < today for shape in entry.shapes)


def recurs_on(shape: Shape, day: date) -> bool:
    value, zone = shape.value, shape.value.zone or "UTC"
    assert value.start and value.rrule
    eve = zones.day_start(day, zones.load_zone(zone)) - timedelta(seconds=1)
    return any(start.date() == day for start in rrules.occurrences(value.rrule, value.start, zone, 1, eve))
