"""Times of day: clock times, day parts and ranges of them, as seconds from the start of a day."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from timereader import parts as p
from timereader._core import tree
from timereader._core.turn import Grain
from timereader._core.zones import instants
from timereader._resolve import units
from timereader._resolve.candidate import Candidate, Picks, Scene, Unresolvable, joined, without
from timereader._resolve.conventions import DAY_SECONDS, day_part_hours, defaults, parse_hours

_EARLIEST_START = 6
_HALF_DAY = DAY_SECONDS // 2


class Slot(NamedTuple):
    """A point (`end` is `start`) or a window. None is an open end. `elapsed` is a length said after it."""

    start: int | None
    end: int | None
    grain: Grain
    picks: Picks
    is_vague: bool = False
    approximate: bool = False
    elapsed: int = 0

    @property
    def is_point(self) -> bool:
        return self.start == self.end and not self.elapsed

    @property
    def bounds(self) -> tuple[int, int]:
        if self.start is None or self.end is None:
            raise Unresolvable("unsupported")
        return self.start, self.end

    def moved(self, seconds: int) -> "Slot":
        start, end = (None if edge is None else edge + seconds for edge in (self.start, self.end))
        return self._replace(start=start, end=end)


def slots(pieces: Sequence[p.Part], scene: Scene) -> list[Slot]:
    """What pieces such as "at 7" and "in the evening" allow together."""
    if len(pieces) == 1:
        return _slots(pieces[0], scene)
    vague = [piece for piece in pieces if _day_part_name(piece)]
    exact = [piece for piece in pieces if piece not in vague]
    if not exact:
        # "Tonight at midnight", "this evening around dinner": the narrower one says it all.
        return min(
            (_slots(piece, scene) for piece in vague),
            key=lambda found: found[0].bounds[1] - found[0].bounds[0],
        )
    found = _slots(exact[0], scene)
    for piece in exact[1:]:
        found = [both for one in found for other in _slots(piece, scene) if (both := _overlap(one, other))]
    for piece in vague:
        found = _in_day_part(found, piece, scene, is_written=_is_24h(exact[0]))
    if not found:
        raise Unresolvable("conflict")
    return found


def _day_part_name(part: p.Part) -> str | None:
    if isinstance(part, p.Portion):
        return _day_part_name(part.of)
    return part.name if isinstance(part, p.DayPart) else None


def _is_24h(part: p.Part) -> bool:
    return any(isinstance(node, p.Clock) and node.meridiem == "24h" for node in tree.walk(part))


def _overlap(one: Slot, other: Slot) -> Slot | None:
    """For "after 2 and before 5"."""
    starts = [edge for edge in (one.start, other.start) if edge is not None]
    ends = [edge for edge in (one.end, other.end) if edge is not None]
    start, end, picks = max(starts, default=None), min(ends, default=None), joined(one.picks, other.picks)
    if picks is None or (start is not None and end is not None and start > end):
        return None
    return Slot(start, end, units.finer(one.grain, other.grain), picks)


def clock_hours(name: str, scene: Scene) -> tuple[int, int]:
    """The twelve hours in which a clock time beside a day part may lie."""
    if listed := defaults()["clock_hours"].get(name):
        start = parse_hours(listed).start
    else:
        start = (sum(_slots(p.DayPart(name), scene)[0].bounds) - _HALF_DAY) // 2
    return start, start + _HALF_DAY


def _in_day_part(found: list[Slot], part: p.Part, scene: Scene, is_written: bool) -> list[Slot]:
    name = _day_part_name(part) or ""
    low, high = clock_hours(name, scene)
    # "20:00 in the evening" stays; "8:15 in the evening" moves even where 8:15 alone is a 24-hour time.
    for moves in ((0, DAY_SECONDS), (_HALF_DAY,) * is_written):
        fitting = [
            slot.moved(move)
            for slot in found
            for move in moves
            if low <= (slot.start if slot.start is not None else (slot.end or 0) - 1) + move < high
        ]
        if fitting:
            break
    else:
        fitting = [slot for slot in found if slot.end is not None and low < slot.end <= high and not slot.is_point]
    if len(fitting) == 1:
        fitting = [fitting[0]._replace(picks=without(fitting[0].picks, ("meridiem", "midnight")))]
    return [each for slot in fitting for each in _night_of(slot, name)]


def _night_of(slot: Slot, name: str) -> list[Slot]:
    """Friday at 2 at night may be early on Friday or in the night after it. "Tonight at 2" is the latter."""
    if name == "tonight" or (slot.start or 0) < DAY_SECONDS:
        return [slot]
    early = slot.moved(-DAY_SECONDS)
    return [
        each._replace(picks=each.picks | {("midnight", ""): label}) for label, each in (("end", slot), ("start", early))
    ]


def _slots(part: p.Part, scene: Scene) -> list[Slot]:
    match part:
        case p.Clock():
            return _of_clock(part)
        case p.DayPart():
            return _of_day_part(part.name, scene)
        case p.ClockOf():
            return [_clock_of(other) for other in scene.resolve(part.of, scene.framed(None))]
        case p.Within():
            return slots(part.parts, scene)
        case p.Range():
            return _of_range(part, scene)
        case p.Bound():
            return [_open(part.side, slot) for slot in _slots(part.anchor, scene)]
        case p.Portion():
            return [_share(part.which, slot) for slot in _slots(part.of, scene)]
        case p.Shift():
            seconds = part.sign * round(units.measure(part.by)[3])
            return [
                _point(slot.bounds[part.sign > 0] + seconds, "minute", slot.picks)
                for slot in _slots(part.anchor, scene)
            ]
        case p.Stretch():
            seconds = part.sign * round(units.measure(part.length)[3])
            edges = [(slot.end if slot.start is None else slot.start, slot) for slot in _slots(part.anchor, scene)]
            grain = units.GRAINS[units.finest_unit(part.length)]
            return [Slot(at, at, units.finer(slot.grain, grain), slot.picks, elapsed=seconds) for at, slot in edges]
        case p.Approx():
            return [slot._replace(approximate=True) for slot in _slots(part.part, scene)]
        case p.OneOf():
            return [
                slot._replace(picks=slot.picks | {("meaning", "time of day"): str(index)})
                for index, option in enumerate(part.parts)
                for slot in _slots(option, scene)
            ]
    raise Unresolvable("unsupported")


def _point(seconds: int, grain: Grain, picks: Picks) -> Slot:
    return Slot(seconds, seconds, grain, picks)


def _of_clock(part: p.Clock) -> list[Slot]:
    grain: Grain = "second" if part.second is not None else "minute" if part.minute is not None else "hour"
    rest = (part.minute or 0) * 60 + (part.second or 0)
    if part.meridiem == "24h" or not 1 <= part.hour <= 12:
        if (part.meridiem == "am" and part.hour > 12) or (part.meridiem == "pm" and part.hour == 0):
            raise Unresolvable("no_such_time")
        return [_point(part.hour * 3600 + rest, grain, {})]
    seconds = part.hour % 12 * 3600 + rest
    if part.meridiem:
        return [_point(seconds + _HALF_DAY * (part.meridiem == "pm"), grain, {})]
    fork = ("meridiem", f"{part.hour}:{part.minute or 0:02}")
    return [_point(seconds, grain, {fork: "am"}), _point(seconds + _HALF_DAY, grain, {fork: "pm"})]


def _of_day_part(name: str, scene: Scene) -> list[Slot]:
    if name == "midnight":
        return [_point(at, "hour", {("midnight", ""): label}) for label, at in (("end", DAY_SECONDS), ("start", 0))]
    hours = day_part_hours(scene.conventions, name)
    if hours is None:
        raise Unresolvable("unsupported")
    grain: Grain = "minute" if hours.start % 3600 or (hours.end or 0) % 3600 else "hour"
    end = hours.start if hours.end is None else hours.end
    return [Slot(hours.start, end, grain, {("day_part", name): name}, is_vague=hours.end is not None)]


def _clock_of(other: Candidate) -> Slot:
    start, end = other.window
    seconds = start.hour * 3600 + start.minute * 60 + start.second
    if other.kind == "point" and other.edge:
        return _point(seconds, other.grain, other.picks)
    length = end.replace(tzinfo=None) - start.replace(tzinfo=None)
    return Slot(seconds, seconds + int(length.total_seconds()), other.grain, other.picks)


def _open(side: str, slot: Slot) -> Slot:
    start, end = slot.bounds
    if side in ("since", "from", "after"):
        return slot._replace(start=end if side == "after" else start, end=None, is_vague=False)
    return slot._replace(start=None, end=start if side == "before" else end, is_vague=False)


def _share(which: str, slot: Slot) -> Slot:
    start, end = slot.bounds
    low, high = defaults()["portions"]["hours"].get(which, (0, 1))
    start, end = (start + round((end - start) * share / 1800) * 1800 for share in (low, high))
    return slot._replace(start=start, end=end, grain="minute" if (start | end) % 3600 else slot.grain, approximate=True)


def _of_range(part: p.Range, scene: Scene) -> list[Slot]:
    """The shortest forward reading. An end with am or pm settles the other."""
    first, last = part.start, part.end
    if isinstance(first, p.Clock) and isinstance(last, p.Within) and last.parts[1:] == (p.DayPart("night"),):
        # "From 2 to 4 at night" is as unsure of its night as "2 at night" is.
        return slots([p.Range(first, last.parts[0]), last.parts[1]], scene)
    if isinstance(first, p.Clock) and isinstance(last, p.Clock) and "24h" in (first.meridiem, last.meridiem):
        # Beside a 24-hour time, a start or a time with minutes is written in the same style,
        # but "3 to 18:00" starts in the afternoon.
        if first.meridiem is None and _EARLIEST_START <= first.hour < last.hour:
            first = p.Clock(first.hour, first.minute, first.second, "24h")
        elif last.meridiem is None and last.minute is not None and first.hour >= 18:
            last = p.Clock(last.hour, last.minute, last.second, "24h")
    starts, ends = _slots(first, scene), _slots(last, scene)
    if first == last == p.DayPart("midnight"):
        return [Slot(0, DAY_SECONDS, "hour", {})]
    if len(ends) == 1 and any(fork[0] == "meridiem" for fork in starts[0].picks):
        return [min((_between(start, ends[0], keep=False) for start in starts), key=_length)]
    return [min((_between(start, end, keep=True) for end in ends), key=_length) for start in starts]


def _length(slot: Slot) -> int:
    return slot.bounds[1] - slot.bounds[0]


def _between(start: Slot, end: Slot, keep: bool) -> Slot:
    low = start.bounds[0]
    high = low + ((end.bounds[1] - low) % DAY_SECONDS or DAY_SECONDS)
    picks = without(end.picks, ("meridiem", "midnight")) | (
        start.picks if keep else without(start.picks, ("meridiem",))
    )
    return Slot(
        low,
        high,
        units.finer(start.grain, end.grain),
        picks,
        approximate=start.approximate or end.approximate,
    )


def place(slot: Slot, day: date, scene: Scene, within_day: bool) -> list[Candidate]:
    """The slot on a day: once, or twice where a clock change makes an end doubtful."""
    midnight = datetime(day.year, day.month, day.day)

    def meanings(seconds: int | None, otherwise: int) -> list[tuple[datetime | None, Picks]]:
        if seconds is None:
            return [(scene.at(midnight + timedelta(otherwise)) if within_day else None, {})]
        wall = midnight + timedelta(seconds=seconds)
        found = instants(wall, scene.zone)
        if len(found) == 1 or slot.is_vague:
            return [(next(iter(found.values())), {})]
        return [(instant, {("clock_change", wall.isoformat()): label}) for label, instant in found.items()]

    placed = []
    for start, picks in meanings(slot.start, 0):
        picks = slot.picks | picks
        if start and slot.elapsed:
            low, high = sorted((start, scene.later(start, timedelta(seconds=slot.elapsed))))
            placed.append(Candidate(low, high, slot.grain, picks, "span", None, slot.approximate))
        elif start and slot.start == slot.end:
            end: datetime | None = scene.later(start, timedelta(seconds=units.SECONDS.get(slot.grain, 3600)))
            placed.append(Candidate(start, end, slot.grain, picks, "point", start, slot.approximate))
        else:
            placed += [
                Candidate(start, end, slot.grain, picks | more, "span", None, slot.approximate)
                for end, more in meanings(slot.end, 1 + ((slot.start or 0) >= DAY_SECONDS))
                if not (start and end and end <= start)
            ]
    return placed
