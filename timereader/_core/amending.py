"""A correction keeps what it leaves unsaid: "Tuesday at 3, no, Wednesday" is Wednesday at 3."""

from dataclasses import replace

from timereader import parts as p
from timereader._core.tree import LONGEST_LUNAR_MONTH, core, cycle, factors, holds, is_time_of_day, size, within
from timereader.parts import Part


def amend(old: Part, new: Part) -> Part:
    if isinstance(old, p.Zoned) and not isinstance(new, p.Zoned):
        return replace(old, part=amend(old.part, new))
    old = core(old)
    if isinstance(old, p.Unclear):
        return amend(old.part, new) if old.part else new
    is_whole = holds(new, (p.Stretch, p.Every, p.Unclear)) or any(
        isinstance(piece, p.Duration | p.Shift) and size(piece) < 1 for piece in factors(core(new))
    )
    if isinstance(old, p.Duration) or is_whole:
        return new
    if isinstance(old, p.Bound | p.Stretch) and not isinstance(old.anchor, p.Now):
        anchor = amend(old.anchor, new)
        return anchor if holds(new, (p.Bound, p.Range, p.Zoned)) else replace(old, anchor=anchor)
    days = [piece for piece in factors(old) if not is_time_of_day(piece)]
    if any(size(day) < 1 and not isinstance(day, p.Every) for day in days):
        return new
    times = _kept_times([piece for piece in factors(old) if is_time_of_day(piece)], new)
    if is_time_of_day(new):
        return within(*days, *times, new)
    if size(new) > 2 and days and (cycle(within(*days)) or 0) >= size(new):
        return within(*days, new, *times)
    if cycle(new) == 365 and (year := _year_said(days)):
        new = within(new, p.Date(year))
    if size(new) > 1:
        return new
    if isinstance(new, p.Date) and new.month is None:
        dated = next((day for day in days if isinstance(day, p.Date | p.CalendarDate) and day.month), None)
        new = _on_day(dated, new.day) if dated and new.day else new
    # "Tuesday next week, no, Wednesday" stays in next week.
    kept = [day for day in days if isinstance(day, p.Every) or 1 < size(day) == cycle(new)]
    return within(*kept, new, *times)


def _on_day(dated: p.Date | p.CalendarDate, day: int) -> Part:
    if isinstance(dated, p.CalendarDate) and day > LONGEST_LUNAR_MONTH:
        return p.Unclear("no_such_date")
    return replace(dated, day=day)


def _kept_times(times: list[Part], new: Part) -> list[Part]:
    """All, if the correction names no time of day; else those that it completes: 7 and the evening."""
    said = [piece for piece in factors(core(new)) if size(piece) < 1]
    if not said:
        return times
    if all(map(_is_open, said)):
        return [time for time in times if isinstance(time, p.DayPart)]
    is_vague = all(isinstance(piece, p.DayPart) and piece.name not in ("noon", "midnight") for piece in said)
    return list(filter(_is_open, times)) if is_vague else []


def _is_open(part: Part) -> bool:
    return isinstance(part, p.Clock) and part.meridiem is None


def _year_said(days: list[Part]) -> int | None:
    for day in days:
        if isinstance(day, p.Date) and day.year:
            return day.year
        if isinstance(day, p.NumericDate) and day.numbers[-1] > 99:
            return day.numbers[-1]
    return None
