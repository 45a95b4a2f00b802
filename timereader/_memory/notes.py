"""The note that follows a relative time, such as ` [2023-05-07]`: its precision, its spelling and its removal."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from timereader import parts as p
from timereader._core import tree
from timereader._core.turn import Assumption, Value
from timereader._resolve.candidate import DAY, Scene

Precision = Literal["clock", "day", "week", "month", "year"]
_FINEST_FIRST: tuple[Precision, ...] = ("clock", "day", "week", "month", "year")
_TICK = timedelta(microseconds=1)
_EDGE = r"\d{4}(?:-\d\d(?:-\d\d(?: \d\d:\d\d)?)?)?"
_NOTE = re.compile(rf" ?\[((?:about )?(?:from |until )?{_EDGE}(?: to {_EDGE})?)\]", re.ASCII)


class LabelledWindow(NamedTuple):
    """A window as wide as the words leave it, and its spelling."""

    start: datetime | None
    end: datetime | None
    label: str


def labelled_window(part: p.Part, assumed: Iterable[Assumption], value: Value, scene: Scene) -> LabelledWindow:
    start, end = value.start, value.end
    counted = _counted_precision(part)
    if start and end and counted and counted != "clock":
        wide = _floor(start, counted, scene), _ceiling(end, counted, scene)
        if not isinstance(tree.core(part), p.Stretch):
            # "Three years ago" is some time in that year. "The last three years" does end now.
            start = wide[0]
            end = end if end == scene.now else wide[1]
        return LabelledWindow(start, end, _label(*wide))
    is_guess = any(assumption.about == "meridiem" for assumption in assumed)
    if counted == "clock" or (tree.holds(part, (p.Clock, p.ClockOf)) and not is_guess):
        first, last = (f"{edge.date()} {edge:%H:%M}" if edge else None for edge in (start, end))
        return LabelledWindow(start, end, _joined(first, first if value.kind == "point" else last))
    if start and end and value.grain in ("hour", "minute", "second") and end - start < DAY and end != scene.now:
        # A night belongs to the day on which it starts.
        return LabelledWindow(start, end, start.date().isoformat())
    return LabelledWindow(
        start, end, _label(start and _floor(start, "day", scene), end and _ceiling(end, "day", scene))
    )


def _counted_precision(part: p.Part) -> Precision | None:
    """The unit in which the words count from now, where nothing else in them is more exact."""
    match tree.core(part):
        case p.Shift(anchor=p.Now(), by=length):
            return _precision_of(length)
        case p.Stretch(anchor=p.Now(), length=length):
            precision = _precision_of(length)
            return "day" if precision == "week" else precision
        case p.Bound(anchor=anchor):
            return _counted_precision(anchor)
        case p.Range(start=start, end=end):
            return _finest([side for side in (start, end) if not isinstance(side, p.Now)])
        case p.OneOf(parts=options):
            return _finest(list(options))
    return None


def _finest(pieces: list[p.Part]) -> Precision | None:
    found = [_counted_precision(piece) for piece in pieces]
    return None if None in found else next((precision for precision in _FINEST_FIRST if precision in found), None)


def _precision_of(length: p.Duration) -> Precision:
    while length.plus:
        length = length.plus
    days = tree.UNIT_DAYS[length.unit]
    rank = sum(days >= tree.UNIT_DAYS[unit] for unit in _FINEST_FIRST[1:])
    # "A year and a half ago" tells the month.
    is_finer = length.amount % 1 and length.unit in ("week", "year")
    return _FINEST_FIRST[rank - 1 if is_finer else rank]


def _first_day(day: date, precision: Precision, scene: Scene) -> date:
    if precision == "week":
        return day - (day.weekday() - scene.week.first_day) % 7 * DAY
    if precision == "month":
        return day.replace(day=1)
    return day.replace(month=1, day=1) if precision == "year" else day


def _floor(instant: datetime, precision: Precision, scene: Scene) -> datetime:
    return scene.midnight(_first_day(instant.date(), precision, scene))


def _ceiling(end: datetime, precision: Precision, scene: Scene) -> datetime:
    first = _first_day((end - _TICK).astimezone(scene.zone).date(), precision, scene)
    longest = {"day": 1, "week": 7, "month": 31, "year": 366}[precision]
    return scene.midnight(_first_day(first + longest * DAY, precision, scene))


def _label(start: datetime | None, end: datetime | None) -> str:
    """Whole days, spelled as years or months where they are such. The last one is included."""
    days = [edge.date() for edge in (start, end) if edge]
    is_months = all(day.day == 1 for day in days)
    if not is_months:
        width = len("2023-05-07")
    else:
        width = len("2023") if all(day.month == 1 for day in days) else len("2023-05")
    first = start.date().isoformat()[:width] if start else None
    return _joined(first, (end.date() - DAY).isoformat()[:width] if end else None)


def _joined(first: str | None, last: str | None) -> str:
    if first and last:
        return first if first == last else f"{first} to {last}"
    return f"from {first}" if first else f"until {last}"


class Unannotated:
    """A text without its notes. `notes` has each note by the place in `text` where it stood."""

    def __init__(self, original: str) -> None:
        self.text = _NOTE.sub("", original)
        self.notes: dict[int, str] = {}
        self._places: list[int] = []
        self._removed = [0]
        for match in _NOTE.finditer(original):
            place = match.start() - self._removed[-1]
            self.notes.setdefault(place, match[1])
            self._places.append(place)
            self._removed.append(self._removed[-1] + len(match[0]))

    def in_original(self, start: int, end: int) -> tuple[int, int]:
        before, through = bisect_right(self._places, start), bisect_left(self._places, end)
        return start + self._removed[before], end + self._removed[through]
