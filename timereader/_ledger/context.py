"""What earlier turns say of a mention: the month of "the 19th", the week of "Thursday", the half of "4:30"."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from timereader import parts as p
from timereader._core import tolerances, tree
from timereader._core.turn import Clock
from timereader._ledger.entries import Entry, Facet, Ledger, Shape
from timereader._settle.outcome import Said
from timereader._settle.policy import Policy

BareDay = p.Date | p.Weekday
Meridiem = Literal["am", "pm"]

_WEEK = timedelta(days=7)
_DAY = timedelta(days=1)
_LONGEST_PERIOD = 400 * _DAY
_DAY_MINUTES = 1440
# How far from an earlier hour, or outside an earlier window, a time may lie and still share its half of the day.
_NEAR_AN_HOUR, _NEAR_A_WINDOW = 180, 60
# Words with one of these place their own day.
_PLACING = (p.Step, p.Rel, p.Nth, p.Named, p.Numbered, p.NumericDate, p.Now, p.Earlier)


class _Period(NamedTuple):
    """The days of an earlier time."""

    entry: Entry
    first: date
    last: date

    @property
    def named_days(self) -> tuple[date, ...]:
        """Nobody has named the first and the last day of "next week"."""
        return (self.first, self.last) if self.first == self.last or self.entry.form == "range" else ()


class Context:
    """The standing times that a message may lean on, the latest first."""

    def __init__(self, ledger: Ledger, clock: Clock, policy: Policy, is_whole: bool = True) -> None:
        """Unless the ledger `is_whole`, a time with a day of its own does not take its half of the day from it."""
        self._is_whole, self._turn = is_whole, ledger.turn
        self._today, self._looks_ahead = clock.now.date(), policy.which_one == "next"
        earliest = max(ledger.turn - tolerances.turns("context"), ledger.topic)
        self._entries = [entry for entry in reversed(ledger.entries) if entry.turn >= earliest and _may_lend(entry)]

    def applied(self, said: Said, is_end: bool = False, is_change: bool = False, places_days: bool = True) -> Said:
        """`is_end` marks a time that closes what an earlier one opened, and `is_change` one that replaces it."""
        part = said.reading.parts
        if not self._entries or tree.holds(part, (p.Unclear, p.Every, p.Zoned, p.OneOf)):
            return said
        source = None
        bare = _bare_day(part) if places_days else None
        is_until = isinstance(part, p.Bound) and part.side == "until"
        placed = self._day_of(bare, is_end or is_until, is_change) if bare else None
        if bare and placed:
            source, day = placed
            part = _on_that_day(part, bare, day, is_year_open="year" in source.forks)
        clock = _open_clock(part) if self._is_whole or tree.is_time_of_day(part) else None
        if clock and (half := self._half_of(clock, is_change or is_end)):
            entry, meridiem = half
            source = source or entry
            part = _with_node(part, clock, replace(clock, meridiem=meridiem))
        if isinstance(bare, p.Weekday) and not placed and (week := self._other_week(bare, is_change)):
            source, day = week
            part = p.OneOf((_with_node(part, bare, p.Date(day.year, day.month, day.day)), part))
        if source is None or part == said.reading.parts:
            return said
        return replace(said, reading=replace(said.reading, parts=part), context=source.quote)

    def _other_week(self, bare: p.Weekday, is_change: bool) -> tuple[Entry, date] | None:
        """After "next Wednesday", "how about Friday?" may be in that week, or the Friday to come."""
        for entry, first, last in self._periods(has_its_month=False):
            is_under_discussion = entry.turn == self._turn and (is_change or (entry.use and not entry.use.has_acted))
            if is_under_discussion and entry.said and first == last and tree.cycle(entry.said.reading.parts) != 7:
                day = first + _DAY * (bare.day - first.isoweekday())
                return (entry, day) if day > self._today + _WEEK else None
        return None

    def _shapes(self, facet: Facet) -> Iterator[tuple[Entry, Shape]]:
        return ((entry, entry.shapes[0]) for entry in self._entries if facet in entry.live_facets)

    def _periods(self, has_its_month: bool) -> Iterator[_Period]:
        """A date with its month may take its year from any of them. A barer day leans only on what was spoken of."""
        for entry, shape in self._shapes("day"):
            final = entry.shapes[-1] if entry.leaves_the_day_open else shape
            first, last = shape.first_day or shape.last_day, final.last_day or final.first_day
            if first and last and (has_its_month or not (entry.speaker == "tool" or self._is_ruled_out(last))):
                yield _Period(entry, first, last)

    def _is_ruled_out(self, day: date) -> bool:
        return self._looks_ahead and day < self._today

    def _day_of(self, bare: BareDay, is_end: bool, is_change: bool) -> tuple[Entry, date] | None:
        """The day, and the entry that tells."""
        if isinstance(bare, p.Date) and (bare.year is not None or not bare.day):
            return None
        has_its_month = isinstance(bare, p.Date) and bare.month is not None
        periods = list(self._periods(has_its_month))
        # Once it was offered or said in full, it is that day.
        named = {day: period.entry for period in periods[::-1] for day in period.named_days if _is(bare, day)}
        if len(named) == 1 and not (is_end and isinstance(bare, p.Weekday)):
            day, entry = named.popitem()
            return entry, day
        period = next((period for period in periods if period.entry.purpose != "old"), None)
        if period is None or period.last - period.first > _LONGEST_PERIOD:
            return None
        found = _inside(period, bare) or (None if has_its_month else self._beside(period, bare, is_end, is_change))
        return (period.entry, found) if found else None

    def _beside(self, period: _Period, bare: BareDay, is_end: bool, is_change: bool) -> date | None:
        entry, first, last = period
        if last - first > _WEEK and not is_end:
            return None
        if is_end and entry.purpose != "end":
            return next(_matching(bare, first + _DAY, first + 9 * _WEEK), None)
        if abs(first - self._today) <= _WEEK:
            return None  # it adds nothing to what today says
        if isinstance(bare, p.Weekday):
            is_under_discussion = is_change and entry.turn == self._turn
            return first + _DAY * (bare.day - first.isoweekday()) if is_under_discussion else None
        # After the 30th, "the 2nd" is three days on rather than four weeks back.
        if near := next(_matching(bare, first - _WEEK, first + _WEEK), None):
            return near
        around = _matching(bare, first - 5 * _WEEK, first + 5 * _WEEK)
        return next((day for day in around if day.month == first.month and not self._is_ruled_out(day)), None)

    def _half_of(self, clock: p.Clock, is_change: bool) -> tuple[Entry, Meridiem] | None:
        """The half of the day, and the entry that tells."""
        morning = clock.hour % 12 * 60 + (clock.minute or 0)
        halves: dict[Meridiem, int] = {"am": morning, "pm": morning + _DAY_MINUTES // 2}
        known = [(entry, shape) for entry, shape in self._shapes("clock") if shape.start and not shape.zone]
        known = [(entry, shape) for entry, shape in known if not (self._looks_ahead and entry.wording.is_past)]
        named = {
            half: entry
            for entry, shape in known
            for half, minute in halves.items()
            if shape.start and minute == _minute(shape.start) and not entry.wording.is_loose
        }
        if len(named) == 1:
            half, entry = named.popitem()
            return entry, half
        for entry, shape in known:
            if entry.speaker != "tool":
                near = [half for half, minute in halves.items() if _is_near(minute, entry, shape, is_change)]
                return (entry, near[0]) if len(near) == 1 else None
        return None


def _on_that_day(part: p.Part, bare: BareDay, day: date, is_year_open: bool) -> p.Part:
    """What leans on a date whose year is open stays open too."""
    if is_year_open and isinstance(bare, p.Date):
        return _with_node(part, bare, replace(bare, month=day.month))
    placed = _with_node(part, bare, p.Date(day.year, day.month, day.day))
    return p.OneOf((placed, part)) if is_year_open else placed


def _may_lend(entry: Entry) -> bool:
    has_one_meaning = len(entry.values) == 1 or entry.leaves_the_day_open or entry.forks == ("year",)
    is_settled = has_one_meaning and entry.clarity not in ("unread", "relative")
    is_current = not (entry.has_ended or entry.is_used) and entry.purpose not in ("birth", "aside", "record")
    return is_settled and is_current and "repeat" not in entry.facets


def _bare_day(part: p.Part) -> BareDay | None:
    """The one day that the words leave unplaced, or the first of a range of such days."""
    days = [node for node in tree.walk(part) if isinstance(node, p.Date | p.Weekday)]
    if not days or tree.holds(part, _PLACING):
        return None
    is_a_range = len(days) == 2 and tree.holds(part, p.Range) and tree.cycle(days[0]) == tree.cycle(days[1]) != 365
    return days[0] if len(days) == 1 or is_a_range else None


def _open_clock(part: p.Part) -> p.Clock | None:
    """Its first time of day, if nothing in the words says which half of the day that is in."""
    clocks = [node for node in tree.walk(part) if isinstance(node, p.Clock)]
    if not clocks or any(clock.meridiem for clock in clocks) or tree.holds(part, p.DayPart):
        return None
    return clocks[0] if 1 <= clocks[0].hour <= 12 else None


def _inside(period: _Period, bare: BareDay) -> date | None:
    """The Thursday of "the week of October 26"."""
    if period.first == period.last or period.entry.form in ("since", "rolling"):
        return None
    days = list(_matching(bare, period.first, period.last))
    return days[0] if len(days) == 1 else None


def _is_near(minute: int, entry: Entry, shape: Shape, is_change: bool) -> bool:
    if not (shape.start and shape.end):
        return False
    if shape.value.kind == "span" or entry.wording.is_loose:
        reach, length = _NEAR_A_WINDOW, (shape.end - shape.start) // timedelta(minutes=1)
    else:
        reach, length = _NEAR_AN_HOUR if is_change else 0, 0
    return (minute - _minute(shape.start) + reach) % _DAY_MINUTES <= length + 2 * reach


def _with_node(part: p.Part, old: p.Part, new: p.Part) -> p.Part:
    return tree.rewrite(part, lambda node: new if node is old else None)


def _is(bare: BareDay, day: date) -> bool:
    if isinstance(bare, p.Weekday):
        return day.isoweekday() == bare.day
    return day.day == bare.day and bare.month in (None, day.month)


def _matching(bare: BareDay, first: date, last: date) -> Iterator[date]:
    days = map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))
    return (day for day in days if _is(bare, day))


def _minute(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute
