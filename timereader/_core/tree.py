"""Questions about the shape of a parts tree, and rewrites that need no clock."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from timereader import parts as p
from timereader.parts import Part

# Rough lengths in days: enough to tell which of two things is the larger.
UNIT_DAYS: dict[str, float] = {
    "second": 1 / 86400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "business_day": 1, "weekend": 2,
    "week": 7, "month": 30, "quarter": 91, "fiscal_quarter": 91, "half_year": 182, "year": 365,
    "fiscal_year": 365, "decade": 3652, "century": 36524,
}  # fmt: skip
LONGEST_LUNAR_MONTH = 30
SEASONS = ("spring", "summer", "autumn", "winter")
_BRANCHES: dict[type, tuple[str, ...]] = {
    p.Step: ("part", "anchor"), p.Portion: ("of",), p.Enclosing: ("of",), p.ClockOf: ("of",),
    p.Duration: ("plus",), p.Shift: ("anchor", "by"), p.Stretch: ("anchor", "length"),
    p.Range: ("start", "end"), p.Bound: ("anchor",), p.Zoned: ("part",), p.Approx: ("part",),
    p.Unclear: ("part",), p.Preceding: ("of",),
}  # fmt: skip
_LISTS = (p.Within, p.Several, p.OneOf)
_TIMES_OF_DAY = frozenset({p.Clock, p.DayPart, p.ClockOf})
_COMPOUNDS = frozenset({*_LISTS, p.Range, p.Bound, p.Shift, p.Stretch, p.Portion, p.Zoned, p.Approx})
_WRAPPERS = (p.Zoned, p.Approx)
_FIXED_SIZES: dict[type, float] = {
    p.Clock: 1 / 24, p.DayPart: 1 / 24, p.NumericDate: 1, p.CalendarDate: 1, p.Weekday: 1, p.Earlier: 1,
    p.Weekend: 2,
}  # fmt: skip
_DAYLIGHT = tuple(map(p.DayPart, ("breakfast", "morning", "lunch", "afternoon")))
_FIELD_DAYS = {"day": 1, "month": 182, "year": 365}
_CLOCK, _PART, _WEEKDAY, _LONG = (frozenset({name}) for name in ("clock", "part", "weekday", "year"))


def walk(part: Part) -> list[Part]:
    nodes = [part]
    for node in nodes:  # grows as it is read
        if type(node) in _BRANCHES:
            for name in _BRANCHES[type(node)]:
                if child := getattr(node, name):
                    nodes.append(child)
        elif isinstance(node, _LISTS):
            nodes += node.parts
    return nodes


def holds(part: Part, kind: type | tuple[type, ...]) -> bool:
    return any(isinstance(node, kind) for node in walk(part))


def rewrite(part: Part, change: Callable[[Part], Part | None]) -> Part:
    """The tree with each node replaced for which `change` returns another."""
    if (changed := change(part)) is not None:
        return changed
    if isinstance(part, _LISTS):
        children = tuple(rewrite(child, change) for child in part.parts)
        return within(*children) if isinstance(part, p.Within) else replace(part, parts=children)
    names = [name for name in _BRANCHES.get(type(part), ()) if getattr(part, name)]
    return replace(part, **{name: rewrite(getattr(part, name), change) for name in names})  # type: ignore[arg-type]


def factors(part: Part) -> tuple[Part, ...]:
    return part.parts if isinstance(part, p.Within) else (part,)


def within(*pieces: Part | None) -> Part:
    """Pieces that hold at once, flat. A zone or an "about" on one piece is lifted to cover them all."""
    flat: list[Part] = []
    for index, piece in enumerate(pieces):
        if isinstance(piece, p.Within):
            flat += piece.parts
        elif isinstance(piece, _WRAPPERS):
            return replace(piece, part=within(*pieces[:index], piece.part, *pieces[index + 1 :]))
        elif piece is not None:
            flat.append(piece)
    return flat[0] if len(flat) == 1 else p.Within(tuple(flat))


def core(part: Part) -> Part:
    """The part without its zone and its "about"."""
    while isinstance(part, _WRAPPERS):
        part = part.part
    return part


def is_time_of_day(part: Part) -> bool:
    """Whether the part says when in a day, and nothing of which day."""
    if type(part) not in _COMPOUNDS:
        return type(part) in _TIMES_OF_DAY
    if isinstance(part, _LISTS):
        return all(map(is_time_of_day, part.parts))
    match part:
        case p.Range():
            return is_time_of_day(part.start) and is_time_of_day(part.end)
        case p.Bound():
            return is_time_of_day(part.anchor)
        case p.Shift(by=length) | p.Stretch(length=length):
            return UNIT_DAYS[length.unit] < 1 and is_time_of_day(part.anchor)
        case p.Portion():
            return is_time_of_day(part.of)
        case p.Zoned() | p.Approx():
            return is_time_of_day(part.part)
    return False


def shared_with(time: Part, day: Part) -> Part:
    """Of "Saturday morning", "dinner at 7" shares only Saturday. An evening stays, as it may run past midnight."""
    pieces = [piece for piece in factors(day) if piece not in _DAYLIGHT]
    return within(*pieces) if pieces and holds(time, p.DayPart) else day


def is_past_window(part: Part) -> bool:
    """As "the last 30 days", "last month" and "since January" are."""
    if isinstance(part, p.Bound):
        return part.side == "since"
    if isinstance(part, p.Stretch):
        return isinstance(part.anchor, p.Now) and part.sign < 0
    return isinstance(part, p.Rel) and part.offset < 0 and UNIT_DAYS[part.unit] > 1


def length_in_days(length: p.Duration) -> float:
    return length.amount * UNIT_DAYS[length.unit] + (length_in_days(length.plus) if length.plus else 0)


def size(part: Part) -> float:
    """Roughly how many days the part lasts."""
    if type(part) in _FIXED_SIZES:
        return _FIXED_SIZES[type(part)]
    if isinstance(part, _LISTS):
        return min(map(size, part.parts))
    match part:
        case p.Date():
            return 1 if part.day else 30 if part.month else 365
        case p.Named():
            return 91 if part.name in (*SEASONS, "season") else 1
        case p.Rel() | p.Numbered() | p.Enclosing():
            return UNIT_DAYS[part.unit]
        case p.Nth():
            return part.count * (UNIT_DAYS[part.what] if isinstance(part.what, str) else 1)
        case p.Step() | p.Zoned() | p.Approx():
            return size(part.part)
        case p.Preceding():
            return max(size(part.of), 7)
        case p.Portion():
            return size(part.of) / 2
        case p.Shift():
            return 1 if isinstance(part.anchor, p.Now) and UNIT_DAYS[part.by.unit] >= 1 else size(part.anchor)
        case p.Stretch():
            return length_in_days(part.length)
        case p.Range():
            return 1.5 * max(size(part.start), size(part.end))
        case p.Bound():
            return 1.5 * size(part.anchor)
    return 1 / 24


def cycle(part: Part) -> float | None:
    """Roughly how many days pass before the part comes round again; None if it names one time."""
    match part:
        case p.Clock() | p.DayPart() | p.ClockOf():
            return 1
        case p.Weekday() | p.Weekend():
            return 7
        case p.Date():
            return None if part.year is not None else 365 if part.month else 30
        case p.CalendarDate():
            return None if part.year is not None else 365
        case p.NumericDate():
            return 365 if len(part.numbers) == 2 else None
        case p.Named():
            return 365
        case p.Numbered():
            return 365 if UNIT_DAYS[part.unit] < 365 else None
        case p.Nth():
            return 30 if size(part) < 30 else 365
        case p.Portion() | p.Enclosing():
            return cycle(part.of)
        case p.Shift() | p.Stretch() | p.Bound():
            return cycle(part.anchor)
        case p.Step():
            return cycle(part.anchor) if part.anchor else None
        case p.Zoned() | p.Approx():
            return cycle(part.part)
        case p.Range():
            return _longest_cycle((part.start, part.end))
        case p.Within() | p.OneOf():
            return _longest_cycle(part.parts)
    return None


def _longest_cycle(pieces: tuple[Part, ...]) -> float | None:
    cycles = [cycle(piece) for piece in pieces]
    return None if None in cycles else max(filter(None, cycles))


def fields(part: Part) -> frozenset[str]:
    """Which of year, month, day, weekday, part and clock it fixes; none, if it is no piece of a time."""
    part = core(part)
    if isinstance(part, p.Within):
        of_pieces = list(map(fields, part.parts))
        return frozenset[str]().union(*of_pieces) if all(of_pieces) else frozenset()
    if is_time_of_day(part):
        return _CLOCK if holds(part, (p.Clock, p.ClockOf)) else _PART
    if isinstance(part, p.Weekday):
        return _WEEKDAY
    if isinstance(part, p.Unclear | p.Every | p.Duration | p.Several):
        return frozenset()
    least, most = size(part), cycle(part) or inf
    return frozenset(name for name, days in _FIELD_DAYS.items() if least <= days < most) or _LONG


def can_meet(one: Part, other: Part) -> bool:
    """Whether each says what the other leaves open, with no step missing: an hour needs a day."""
    ours, theirs = fields(one), fields(other)
    if not (ours and theirs and ours & theirs <= _PART):
        return False
    told = ours | theirs
    has_day, has_hour = not told.isdisjoint(("day", "weekday")), not told.isdisjoint(("part", "clock"))
    if has_hour and not has_day:
        return any(1 <= size(part) <= 7 for part in (one, other))
    return "month" in told or not ("year" in told and has_day)


def is_written_out(part: Part, needs_year: bool = True) -> bool:
    """Whether it is a date, with at most a weekday, a time of day and a zone."""
    kinds = (p.Within, p.OneOf, p.Date, p.NumericDate, p.Weekday, p.Clock, p.Zoned)
    return not (needs_year and cycle(part)) and all(isinstance(node, kinds) for node in walk(part))
