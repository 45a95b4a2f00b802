"""What earlier turns say of a mention: the month of "the 19th", the week of "Thursday", the half of "4:30"."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta

from timereader import parts as p
from timereader._core import tolerances, tree
from timereader._core.turn import Clock
from timereader._ledger.entries import Entry, Facet, Ledger, Shape
from timereader._settle.outcome import Said
from timereader._settle.policy import Policy

_WEEK = timedelta(days=7)
_DAY = timedelta(days=1)
# How far a changed hour may move and still take its half of the day from the old one.
_NEAR_MINUTES = 180
_DAY_MINUTES = 1440
_LONGEST_FRAME = 400


class Context:
    """The standing times that a message may lean on, the latest first."""

    def __init__(self, ledger: Ledger, clock: Clock, policy: Policy, is_whole: bool = True) -> None:
        """Unless the ledger `is_whole`, a time with a day of its own does not take its half of the day from it."""
        self._is_whole, self._turn = is_whole, ledger.turn
        self._today, self._looks_ahead = clock.now.date(), policy.which_one == "next"
        self._entries = [
            entry
            for entry in reversed(ledger.entries)
            if entry.turn >= max(ledger.turn - tolerances.turns("context"), ledger.topic) and len(entry.values) == 1
            if not (entry.has_ended or entry.is_used) and entry.purpose not in ("birth", "aside", "record")
            if entry.clarity not in ("unread", "relative") and "repeat" not in entry.facets
        ]

    def _shapes(self, facet: Facet) -> Iterator[tuple[Entry, Shape]]:
        return ((entry, entry.shapes[0]) for entry in self._entries if facet in entry.live_facets)

    def applied(self, said: Said, is_end: bool = False, is_change: bool = False, places_days: bool = True) -> Said:
        """`is_end` marks a time that closes what an earlier one opened, and `is_change` one that replaces it."""
        part = said.reading.parts
        if not self._entries or tree.holds(part, (p.Unclear, p.Every, p.Zoned, p.OneOf)):
            return said
        source = None
        days = [node for node in tree.walk(part) if isinstance(node, p.Date | p.Weekday)]
        is_bare = not tree.holds(part, (p.Step, p.Rel, p.Nth, p.Named, p.Numbered, p.NumericDate, p.Now, p.Earlier))
        bare = (
            days[0]
            if places_days and days and is_bare and (len(days) == 1 or _is_range_of_bare_days(part, days))
            else None
        )
        if bare and (placed := self._day_of(bare, is_end or getattr(part, "side", None) == "until", is_change)):
            source, day = placed
            part = _with_first(part, bare, p.Date(day.year, day.month, day.day))
        clock = next((node for node in tree.walk(part) if isinstance(node, p.Clock)), None)
        is_open = clock and clock.meridiem is None and 1 <= clock.hour <= 12 and not tree.holds(part, p.DayPart)
        is_open = is_open and not any(isinstance(node, p.Clock) and node.meridiem for node in tree.walk(part))
        if (
            (self._is_whole or tree.is_time_of_day(part))
            and clock
            and is_open
            and (half := self._half_of(clock, is_change or is_end))
        ):
            source = source or half[0]
            part = _with_first(part, clock, replace(clock, meridiem="pm" if half[1] else "am"))
        return replace(said, reading=replace(said.reading, parts=part), context=source.quote) if source else said

    def _day_of(self, bare: p.Date | p.Weekday, is_end: bool, is_change: bool) -> tuple[Entry, date] | None:
        if isinstance(bare, p.Date) and (bare.year is not None or not bare.day):
            return None
        is_full = isinstance(bare, p.Date) and bare.month is not None
        known = [
            (entry, first, last)
            for entry, shape in self._shapes("day")
            if (first := shape.first_day or shape.last_day) and (last := shape.last_day or first)
            if is_full or not (self._looks_ahead and last < self._today)
        ]
        # Once it was offered or said in full, it is that day.
        spoken = [each for each in known if is_full or each[0].speaker != "tool"]
        same = {
            day: entry for entry, *edges in spoken[::-1] for day in edges if _is(bare, day) and _has_days(entry, edges)
        }
        if len(same) == 1 and not (is_end and isinstance(bare, p.Weekday)):
            return next((entry, day) for day, entry in same.items())
        frame = next((each for each in spoken if each[0].purpose != "old"), None)
        if frame is None or (frame[2] - frame[1]).days > _LONGEST_FRAME:
            return None
        entry, first, last = frame
        inside = [day for day in _days(first, last) if _is(bare, day)]
        if len(inside) == 1 and first < last and entry.form not in ("since", "rolling"):
            return entry, inside[0]
        if is_full or (last - first > _WEEK and not is_end):
            return None
        if is_end and entry.purpose != "end":
            return next(((entry, day) for day in _days(first + _DAY, first + 9 * _WEEK) if _is(bare, day)), None)
        if abs(first - self._today) <= _WEEK:
            return None
        if isinstance(bare, p.Weekday):
            is_under_discussion = is_change and entry.turn == self._turn
            return (entry, first + _DAY * (bare.day - first.isoweekday())) if is_under_discussion else None
        near = [day for day in _days(first - 5 * _WEEK, first + 5 * _WEEK) if _is(bare, day)]
        # After the 30th, "the 2nd" is three days on rather than four weeks back.
        return next(((entry, day) for day in near if abs(day - first) <= _WEEK), None) or next(
            (
                (entry, day)
                for day in near
                if day.month == first.month and not (self._looks_ahead and day < self._today)
            ),
            None,
        )

    def _half_of(self, clock: p.Clock, is_change: bool) -> tuple[Entry, bool] | None:
        """The entry that tells, and whether the time is after noon."""
        morning = clock.hour % 12 * 60 + (clock.minute or 0)
        halves = {False: morning, True: morning + _DAY_MINUTES // 2}
        known = [
            (entry, shape.start, shape) for entry, shape in self._shapes("clock") if shape.start and not shape.zone
        ]
        same = {
            is_pm: entry
            for entry, start, _ in known
            for is_pm, minute in halves.items()
            if minute == _minute(start) and not entry.wording.is_loose
        }
        if len(same) == 1:
            return next((entry, is_pm) for is_pm, entry in same.items())
        entry, start, shape = next((each for each in known if each[0].speaker != "tool"), (None, None, None))
        if not (entry and start and shape and shape.end):
            return None
        is_window = shape.value.kind == "span" or entry.wording.is_loose
        reach = _NEAR_MINUTES if is_change and not is_window else 60 * is_window
        length = (shape.end - start).total_seconds() // 60 if is_window else 0
        near = [
            is_pm for is_pm, at in halves.items() if (at - _minute(start) + reach) % _DAY_MINUTES <= length + 2 * reach
        ]
        return (entry, near[0]) if len(near) == 1 else None


def _is_range_of_bare_days(part: p.Part, days: list[p.Date | p.Weekday]) -> bool:
    return len(days) == 2 and tree.holds(part, p.Range) and tree.cycle(days[0]) == tree.cycle(days[1]) != 365


def _has_days(entry: Entry, edges: list[date]) -> bool:
    """Whether its first and last day were named, as those of "next week" are not."""
    return edges[0] == edges[1] or entry.form == "range"


def _with_first(part: p.Part, old: p.Part, new: p.Part) -> p.Part:
    return tree.rewrite(part, lambda node: new if node is old else None)


def _is(bare: p.Date | p.Weekday, day: date) -> bool:
    if isinstance(bare, p.Weekday):
        return day.isoweekday() == bare.day
    return day.day == bare.day and bare.month in (None, day.month)


def _days(first: date, last: date) -> Iterator[date]:
    return map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))


def _minute(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute
