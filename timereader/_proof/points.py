"""A mention taken apart into what it says of each day and time of day, so that those can be held against each other."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from timereader import parts as p
from timereader._core import tree


@dataclass(frozen=True, slots=True)
class TimePoint:
    """One day or moment: a whole mention, or one end of a range.

    `dates` are the readings of its date, `relative` what counts from today, and `times` its time of day. Unless it
    `is_plain`, the words around it make it an edge or a pattern: "by Friday", "every Friday", "around 5".
    """

    start: int
    end: int
    weekday: int | None = None
    dates: tuple[p.Date, ...] = ()
    relative: tuple[p.Part, ...] = ()
    times: tuple[p.Part, ...] = ()
    zone: str | None = None
    tense: str | None = None
    is_plain: bool = True
    in_range: bool = False
    is_end: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def names_a_day(self) -> bool:
        return bool(self.weekday or self.dates or self.relative)

    @property
    def clock(self) -> p.Clock | None:
        return next((part for part in self.times if isinstance(part, p.Clock)), None)

    @property
    def runs_past_midnight(self) -> bool:
        """ "Friday night at 1" has Saturday's date."""
        parts = {part.name for part in self.times if isinstance(part, p.DayPart)}
        is_small = self.clock and self.clock.meridiem != "pm" and self.clock.hour % 12 < 6 and self.clock.hour <= 12
        return "midnight" in parts or bool(is_small and any("night" in name for name in parts))

    def has_date(self, day: date) -> bool:
        return any(
            said.day == day.day and said.month in (None, day.month) and said.year in (None, day.year, day.year % 100)
            for said in self.dates
        )

    def has_day_of(self, other: "TimePoint") -> bool:
        return (self.weekday, self.dates, self.relative) == (other.weekday, other.dates, other.relative)

    def is_like(self, other: "TimePoint") -> bool:
        return self.has_day_of(other) and self.times == other.times

    def completes(self, other: "TimePoint") -> bool:
        """Whether the two could be names for one day, each saying what the other does not."""
        pairs = ((self.weekday, other.weekday), (self.dates, other.dates), (self.relative, other.relative))
        return self.names_a_day and other.names_a_day and not any(mine and theirs for mine, theirs in pairs)

    def joined(self, other: "TimePoint") -> "TimePoint":
        return replace(
            self, start=min(self.start, other.start), end=max(self.end, other.end),
            weekday=self.weekday or other.weekday, dates=self.dates or other.dates,
            relative=self.relative or other.relative, times=self.times + other.times,
        )  # fmt: skip


def points_in(part: p.Part, base: TimePoint, beside: tuple[p.Part, ...] = ()) -> Iterator[TimePoint]:
    """`beside` is what holds for both ends of a range: the July of "July 10–12"."""
    pieces = tree.factors(part)
    match part:
        case p.Zoned():
            yield from points_in(part.part, replace(base, zone=part.zone), beside)
        case p.Approx():
            yield from (
                replace(point, relative=()) for point in points_in(part.part, replace(base, is_plain=False), beside)
            )
        case p.OneOf():
            # Only what every reading says has surely been said.
            first, *others = sorted((list(points_in(option, base, beside)) for option in part.parts), key=len)
            yield from (point for point in first if all(any(map(point.is_like, other)) for other in others))
        case p.Portion(of=whole) | p.Enclosing(of=whole):
            yield from (replace(point, relative=()) for point in points_in(whole, replace(base, is_plain=False)))
        case p.Bound(anchor=anchor):
            yield from points_in(anchor, replace(base, is_plain=False), beside if tree.is_time_of_day(anchor) else ())
        case p.Stretch(anchor=anchor):
            yield from points_in(anchor, base, beside)
        case p.Shift(anchor=anchor) if not _counts_from_today(part):
            yield from points_in(anchor, replace(base, is_plain=False))
        case p.Range(start=start, end=end):
            yield from _ends(start, end, replace(base, in_range=True), beside)
        case _ if wide := next((piece for piece in pieces if isinstance(piece, p.Range | p.Bound | p.Stretch)), None):
            yield from points_in(wide, base, beside + tuple(piece for piece in pieces if piece is not wide))
        case _:
            yield _point((*pieces, *beside), base)


def _ends(start: p.Part, end: p.Part, base: TimePoint, beside: tuple[p.Part, ...]) -> Iterator[TimePoint]:
    if not (tree.is_time_of_day(start) and tree.is_time_of_day(end)):
        beside = tuple(piece for piece in beside if isinstance(piece, p.Date) and not piece.day)
    elif any(isinstance(piece, p.Date) and not piece.day for piece in beside):
        return  # hours of a month: "July 10–12" was misread
    firsts, lasts = list(points_in(start, base, beside)), list(points_in(end, replace(base, is_end=True), beside))
    if len(firsts) == len(lasts) == 1:
        first, last = firsts[0], lasts[0]
        firsts, lasts = [_lent(first, last)], [_lent(last, first)]
        if first.weekday and not first.dates:
            lasts = [replace(last, weekday=None)] if last.dates else lasts  # "Monday to Friday, June 15 onwards"
    yield from firsts + lasts


def _lent(own: TimePoint, other: TimePoint) -> TimePoint:
    """One end of a range, with the month and the year that only the other says."""
    if len(own.dates) != 1 or len(other.dates) != 1:
        return replace(own, zone=own.zone or other.zone)
    (mine,), (theirs,) = own.dates, other.dates
    first, last = (theirs, mine) if own.is_end else (mine, theirs)
    month = mine.month or (theirs.month if (first.day or 0) <= (last.day or 0) else None)
    is_one_year = month and (first.month or month) <= (last.month or month)
    return replace(own, dates=(p.Date(mine.year or (theirs.year if is_one_year else None), month, mine.day),))


def _counts_from_today(part: p.Part) -> bool:
    if isinstance(part, p.Shift):
        is_days = part.by.unit in ("day", "week", "month")
        return is_days and (isinstance(part.anchor, p.Now) or _counts_from_today(part.anchor))
    if isinstance(part, p.Step):
        return part.anchor is None and part.count == 1 and isinstance(part.part, p.Weekday | p.Weekend)
    return isinstance(part, p.Rel) and part.unit in ("day", "week", "weekend", "month")


def _point(pieces: tuple[p.Part, ...], base: TimePoint) -> TimePoint:
    relative = tuple(piece for piece in pieces if _counts_from_today(piece))
    named = (piece.part if isinstance(piece, p.Step) and piece in relative else piece for piece in pieces)
    weekdays = {piece.day for piece in named if isinstance(piece, p.Weekday)}
    times = tuple(piece for piece in pieces if isinstance(piece, p.Clock | p.DayPart))
    if any(isinstance(piece, p.Every) for piece in pieces):
        return replace(base, times=times, is_plain=False)
    others = (piece for piece in pieces if piece not in relative and piece not in times)
    is_known = all(isinstance(piece, p.Weekday | p.Date | p.NumericDate) for piece in others)
    return replace(
        base, weekday=weekdays.pop() if len(weekdays) == 1 else None, dates=_dates(pieces), times=times,
        relative=relative if is_known else (), is_plain=base.is_plain and is_known,
    )  # fmt: skip


def _dates(pieces: tuple[p.Part, ...]) -> tuple[p.Date, ...]:
    said = [piece for piece in pieces if isinstance(piece, p.Date)]
    year, month = (
        next(filter(None, (getattr(date_part, name) for date_part in said)), None) for name in ("year", "month")
    )
    days = {date_part.day for date_part in said if date_part.day}
    numeric = [piece.numbers for piece in pieces if isinstance(piece, p.NumericDate)]
    if len(days) + len(numeric) != 1:
        return ()
    if days:
        return (p.Date(year, month, days.pop()),)
    # A reply need not keep to the order of its locale, so each order is a reading.
    numbers = numeric[0]
    first, second = numbers[:2]
    if len(numbers) == 2:
        orders = [(year, first, second), (year, second, first)]
    else:
        orders = [(numbers[2], first, second), (numbers[2], second, first), (first, second, numbers[2])]
    return tuple(dict.fromkeys(p.Date(*order) for order in orders if 1 <= order[1] <= 12 and 1 <= order[2] <= 31))
