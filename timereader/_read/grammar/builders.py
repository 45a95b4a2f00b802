"""The functions that a rule's expression may call. Each refuses the match rather than leave a field's range."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any, Literal, TypeGuard

from timereader import parts as p
from timereader._core import amending, tree
from timereader._core.zones import offset_name
from timereader.parts import Part

BUILDERS: dict[str, Callable[..., Any]] = {}
_MAX_AMOUNT = 10**9
_MAX_COUNT = 1000
_MAX_PIECES = 12
_NEAR_HOURS = 3
_LAST_EPOCH_SECOND = 10**11
# Units that languages have words for, as multiples of a unit of the tree.
_MULTIPLES: dict[str, tuple[int, p.Unit]] = {"fortnight": (2, "week"), "night": (1, "day")}
# The parts of a day that are one moment.
_INSTANTS = frozenset({"midnight", "start_of_day", "end_of_day"})
# Frozen parts are slow to make, and the same few leaves come up again and again.
_shared = lru_cache(maxsize=1024, typed=True)
_clock = _shared(p.Clock)


class Refused(Exception):
    """The words fit a rule's pattern but not its meaning."""


class Digits(int):
    """A number that remembers how many digits it was written with."""

    width: int


def builder(function: Callable[..., Any]) -> Callable[..., Any]:
    BUILDERS[function.__name__.rstrip("_")] = function
    return function


def _require(condition: object) -> None:
    if not condition:
        raise Refused


def _unit(amount: float, unit: Any) -> tuple[float, p.Unit]:
    times, base = _MULTIPLES.get(unit, (1, unit))
    return amount * times, base


def _count(number: float) -> int:
    _require(number == int(number) and 1 <= number <= _MAX_COUNT)
    return int(number)


def _plain(number: int | None) -> int | None:
    return None if number is None else int(number)


BUILDERS.update(
    now=p.Now, earlier=p.Earlier, weekend=p.Weekend, day_part=p.DayPart, named=p.Named,
    clock_of=p.ClockOf, portion=p.Portion, preceding=p.Preceding, size=tree.size,
)  # fmt: skip


@builder
@_shared
def weekday(number: int) -> Part:
    _require(1 <= number <= 7)
    return p.Weekday(int(number))


@builder
def decimal(whole: int, fraction: Digits) -> float:
    return float(whole + fraction / 10**fraction.width)


@builder
@_shared
def date(year: int | None = None, month: int | None = None, day: int | None = None) -> Part:
    if year is not None and not 0 <= year <= 9999:
        return p.Unclear("out_of_range")
    if not (1 <= (1 if month is None else month) <= 12 and 1 <= (1 if day is None else day) <= 31):
        return p.Unclear("no_such_date")
    return p.Date(_plain(year), _plain(month), _plain(day))


@builder
def in_calendar(calendar: Any, said: Part, in_leap_month: object = False) -> Part:
    """The month, day and any year of a date, as those of another calendar."""
    pieces = tree.factors(said)
    dated = next((piece for piece in pieces if isinstance(piece, p.Date) and piece.month and piece.day), None)
    if not isinstance(dated, p.Date) or not (dated.month and dated.day) or 0 <= (dated.year or -1) < 100:
        raise Refused
    if dated.day > tree.LONGEST_LUNAR_MONTH:
        return p.Unclear("no_such_date")
    converted = p.CalendarDate(calendar, dated.month, dated.day, dated.year, bool(in_leap_month))
    return tree.within(*(converted if piece is dated else piece for piece in pieces))


def _require_one_calendar(*times: Part) -> None:
    """In "from lunar 6/1 to 6/5" the second date is lunar too, and must not pass for a Gregorian one."""
    if any(tree.holds(time, p.CalendarDate) for time in times):
        plain = (node for time in times for node in tree.walk(time) if isinstance(node, p.Date | p.NumericDate))
        _require(all(tree.size(node) == 365 for node in plain))


@builder
def from_epoch(seconds: int) -> Part:
    _require(seconds < _LAST_EPOCH_SECOND)
    at = datetime.fromtimestamp(seconds, UTC)
    return p.Zoned(p.Within((p.Date(at.year, at.month, at.day), p.Clock(at.hour, at.minute, at.second, "24h"))), "UTC")


@builder
def has_year(part: Part) -> bool:
    return "year" in tree.fields(part)


@builder
def moved(old: Part, new: Part) -> Part:
    """The new time of a move. An hour with no half of the day stays near the old one: 3pm to 4."""
    clocks = [node for node in tree.walk(old) if isinstance(node, p.Clock) and node.meridiem is not None]
    if isinstance(new, p.Clock) and new.meridiem is None and len(clocks) == 1:
        hour, said = clocks[0].hour, clocks[0].meridiem
        hour = hour if said == "24h" else hour % 12 + 12 * (said == "pm")
        if near := [half for half, at in (("am", 0), ("pm", 12)) if abs(new.hour % 12 + at - hour) <= _NEAR_HOURS]:
            new = am_pm(new, near[0])
    return amend(old, new)  # type: ignore[no-any-return]


@builder
def numeric(first: int, second: int, third: int | None = None) -> Part:
    if third is not None and third > 9999:
        return p.Unclear("out_of_range")
    _require(max(first, second) <= 9999)
    return p.NumericDate((int(first), int(second)) if third is None else (int(first), int(second), int(third)))


@builder
def numbered(unit: Any, number: int) -> Part:
    if unit == "decade" and not 0 <= number <= 9999:
        return p.Unclear("out_of_range")
    most = {"week": 53, "quarter": 4, "fiscal_quarter": 4, "half_year": 2, "century": 99}.get(unit)
    _require(1 <= number <= most if most else unit in ("fiscal_year", "decade") and 0 <= number <= 9999)
    _require(unit != "decade" or number % 10 == 0)
    return p.Numbered(unit, int(number))


@builder
def clock(hour: int, minute: int | None = None, second: int | None = None, latest: int = 24) -> Part:
    """A leading zero or an hour past 12 is a 24-hour time. `latest` admits 25時 and its kind."""
    _require(min(hour, minute or 0, second or 0) >= 0)
    if hour > latest or (minute or 0) > 59 or (second or 0) > 59 or (hour == latest == 24 and minute):
        return p.Unclear("no_such_time")
    is_24h = not 1 <= hour <= 12 or (hour < 10 and getattr(hour, "width", 1) == 2)
    return _clock(int(hour), _plain(minute), _plain(second), "24h" if is_24h else None)


@builder
def military(number: Digits) -> Part:
    """930 or 1530. Four digits are a 24-hour time, but for 1000 to 1259, which are written either way."""
    hour, minute = divmod(number, 100)
    _require(hour <= 24 and minute < 60)
    return p.Clock(hour, minute, meridiem=None if 1 <= hour <= 12 and len(str(int(number))) == number.width else "24h")


@builder
def as_24h(time: Part) -> Part:
    return replace(time, meridiem="24h") if isinstance(time, p.Clock) and not time.meridiem else time


@builder
def am_pm(time: Part, meridiem: Any) -> Part:
    if not isinstance(time, p.Clock) or meridiem is None:
        return time
    _require(time.meridiem in (None, "24h"))
    if 1 <= time.hour <= 12:
        return _clock(time.hour, time.minute, time.second, meridiem)
    return time if time.hour < 24 and (time.hour > 12) == (meridiem == "pm") else p.Unclear("no_such_time")


@builder
def minutes_past(time: Part, minutes: int) -> Part:
    """Ten past four is (4, 10), and a quarter to four is (4, -15)."""
    if time == p.DayPart("midnight"):
        time = p.Clock(24, meridiem="24h")
    if not isinstance(time, p.Clock) or time.minute or not 0 < abs(minutes) < 60:
        raise Refused
    if time.meridiem is None:
        hour, minute = divmod(time.hour * 60 + minutes, 60)
        return p.Clock(hour or 12, minute)
    hour = time.hour if time.meridiem == "24h" else time.hour % 12 + 12 * (time.meridiem == "pm")
    hour, minute = divmod((hour or 24 * (minutes < 0)) * 60 + minutes, 60)
    return p.Clock(hour, minute, meridiem="24h")


@builder
@_shared
def rel(unit: Any, offset: int) -> Part:
    _require(abs(offset) <= _MAX_COUNT)
    if unit == "night":
        return p.Within((p.Rel("day", offset), p.DayPart("tonight")))
    if unit == "fortnight":
        return p.Stretch(p.Now(), p.Duration(2, "week"), -1 if offset < 0 else 1)
    return p.Rel(unit, int(offset))


@builder
def is_current(part: Part) -> bool:
    """For conditions: whether the part is this week, this month or the like."""
    return isinstance(part, p.Rel) and part.offset == 0


@builder
def is_ahead(part: Part) -> bool:
    """For conditions: whether the words themselves put it after today, as "tomorrow" and "next Friday" do."""
    return any(
        (isinstance(piece, p.Rel) and piece.offset > 0)
        or (isinstance(piece, p.Step) and piece.which in ("next", "coming") and piece.anchor is None)
        for piece in tree.factors(part)
    )


@builder
def is_a_bare_hour(time: Part) -> bool:
    """For conditions: whether it is a number alone, with no minutes and no half of the day."""
    return isinstance(time, p.Clock) and time.minute is None and time.meridiem is None


@builder
def this_time(relative: Part, anchor: Part | None = None) -> Part:
    """This time next week: the present moment, or `anchor`, moved by the units of a relative time."""
    if not isinstance(relative, p.Rel) or not relative.offset or relative.unit == "weekend":
        raise Refused
    moved = p.Shift(
        anchor or p.Now(), p.Duration(abs(relative.offset), relative.unit), 1 if relative.offset > 0 else -1
    )
    return moved if anchor or tree.UNIT_DAYS[relative.unit] > 7 else p.Within((moved, p.ClockOf(p.Now())))


@builder
def step(which: Any, part: Part, count: int = 1, anchor: Part | None = None) -> Part:
    return p.Step(which, part, _count(count), anchor)


@builder
def nth(n: int, what: Any, count: int = 1) -> Part:
    _require(0 < abs(n) <= 366)
    amount, what = _unit(count, what) if isinstance(what, str) else (count, what)
    return p.Nth(int(n), what, _count(amount))


@builder
def enclosing(unit: Any, of: Part) -> Part:
    _require(unit not in _MULTIPLES)
    return p.Enclosing(unit, of)


@builder
def duration(amount: float, unit: Any) -> Part:
    amount, unit = _unit(amount, unit)
    _require(0 <= amount <= _MAX_AMOUNT)
    return p.Duration(float(amount), unit)


@builder
def plus(larger: Part, smaller: Part) -> Part:
    """A compound length. Its units must fall: 2 hours 30 minutes."""
    if not isinstance(larger, p.Duration) or not isinstance(smaller, p.Duration):
        raise Refused
    if larger.plus:
        return replace(larger, plus=plus(larger.plus, smaller))
    _require(tree.UNIT_DAYS[larger.unit] > tree.UNIT_DAYS[smaller.unit])
    return replace(larger, plus=smaller)


@builder
def recounted(length: Part, amount: float) -> Part:
    """Another number of the same unit: "15 minutes, no, 12"."""
    if not isinstance(length, p.Duration) or length.plus:
        raise Refused
    return duration(amount, length.unit)  # type: ignore[no-any-return]


@builder
def and_fraction(length: Part, fraction: float) -> Part:
    """An hour and a half."""
    if not isinstance(length, p.Duration) or length.plus:
        raise Refused
    return duration(length.amount + fraction, length.unit)  # type: ignore[no-any-return]


@builder
def days_in(length: Part) -> float:
    """For conditions: roughly how many days a length lasts."""
    plain = tree.core(length)
    if not isinstance(plain, p.Duration):
        raise Refused
    return tree.length_in_days(plain)


def _measured(kind: type[p.Shift | p.Stretch], anchor: Part, length: Part, sign: Any) -> Part:
    if isinstance(length, p.Approx):
        return approx(_measured(kind, anchor, length.part, sign))  # type: ignore[no-any-return]
    if isinstance(length, p.OneOf | p.Several):
        return type(length)(tuple(_measured(kind, anchor, each, sign) for each in length.parts))
    if isinstance(anchor, p.Zoned | p.Approx):
        return replace(anchor, part=_measured(kind, anchor.part, length, sign))
    if not isinstance(length, p.Duration):
        raise Refused
    if kind is p.Shift and length.unit == "weekend":
        counted_from = None if isinstance(anchor, p.Now) else anchor
        return p.Step("coming" if sign > 0 else "past", p.Weekend(), _count(length.amount), counted_from)
    return kind(anchor, length, sign)


@builder
def shift(anchor: Part, by: Part, sign: int = 1) -> Part:
    return _measured(p.Shift, anchor, by, sign)


@builder
def stretch(anchor: Part, length: Part, sign: int = 1) -> Part:
    # Two hours "in the afternoon" need not be its first two.
    day_parts = {each.name for each in tree.walk(anchor) if isinstance(each, p.DayPart)} - _INSTANTS
    _require(not day_parts or tree.holds(anchor, (p.Clock, p.Bound)) or sign < 0 or days_in(length) >= 1)
    return _measured(p.Stretch, anchor, length, sign)


@builder
def beside(anchor: Part, unit: Any, sign: Literal[1, -1]) -> Part:
    """The day, week or hour just before (-1) or after (1) a time."""
    if unit == "night":
        return tree.within(beside(anchor, "day", sign), p.DayPart("tonight"))
    length = duration(1, unit)
    if unit in ("day", "business_day"):
        return _measured(p.Shift, p.Enclosing("day", anchor), length, sign)
    if unit == "weekend":
        return _measured(p.Shift, anchor, length, sign)
    if tree.length_in_days(length) < 1:
        return _measured(p.Stretch, p.Bound("after", anchor) if sign > 0 else anchor, length, sign)
    day = p.Enclosing("day", anchor)
    rolling = p.Stretch(p.Bound("after", day) if sign > 0 else day, length, sign)
    if isinstance(anchor, p.Earlier) and unit != "fortnight":
        return p.Shift(p.Enclosing(unit, anchor), length, sign)
    return rolling


@builder
def range_(start: Part, end: Part) -> Part:
    """A zone or an "about" said of one end covers both."""
    _require_one_calendar(start, end)
    if isinstance(end, p.Approx) or (isinstance(end, p.Zoned) and not isinstance(start, p.Zoned)):
        return replace(end, part=range_(start, end.part))
    if isinstance(start, p.Approx) or (isinstance(start, p.Zoned) and not isinstance(end, p.Zoned)):
        return replace(start, part=range_(start.part, end))
    if isinstance(start, p.Zoned) and isinstance(end, p.Zoned) and start.zone == end.zone:
        return replace(start, part=range_(start.part, end.part))
    return p.Range(start, end)


@builder
def bound(side: Any, anchor: Part) -> Part:
    if isinstance(anchor, p.Zoned | p.Approx):
        return replace(anchor, part=bound(side, anchor.part))
    hours = (piece for piece in tree.factors(anchor) if isinstance(piece, p.Range) and tree.is_time_of_day(piece))
    if side == "from" and any(hours):
        return anchor  # "starting tomorrow at 8 until noon" has both its ends
    if side == "until" and anchor == p.DayPart("morning"):
        # "Until the morning" is as often until it comes as until it is over.
        return p.OneOf((p.Bound("before", anchor), p.Bound(side, anchor)))
    return p.Bound(side, anchor)


@builder
def within(*pieces: Part | None) -> Part:
    whole = tree.within(*pieces)
    kinds = list(map(type, tree.factors(tree.core(whole))))
    _require(len(kinds) <= _MAX_PIECES and kinds.count(p.Clock) < 2 and kinds.count(p.Weekday) < 2)
    if kinds.count(p.Every) == 1 == len(kinds) - 1:
        # In "sessions each day for the last 30 days" nothing is yet to recur: the days only group the window.
        whole = next(filter(tree.is_past_window, tree.factors(whole)), whole)
    if p.Step in kinds and p.Date in kinds:
        whole = _without_idle_step(whole)
    if p.Range in kinds:
        # Opening hours of several days are no one time.
        timed = (each for each in tree.factors(tree.core(whole)) if type(each) in (p.Range, p.Clock))
        _require(sum(tree.holds(each, p.Clock) for each in timed) < 2)
    return whole


def _without_idle_step(whole: Part) -> Part:
    """A date in full tells which Thursday "this coming Thursday" is. Only the weekday is left to check."""
    pieces = tree.factors(whole)
    if not any(isinstance(each, p.Date) and each.year and each.month and each.day for each in pieces):
        return whole
    return tree.within(*(each.part if _is_a_stepped_weekday(each) else each for each in pieces))


def _is_a_stepped_weekday(part: Part) -> TypeGuard[p.Step]:
    return isinstance(part, p.Step) and isinstance(part.part, p.Weekday) and part.anchor is None and part.count == 1


@builder
def amend(old: Part, new: Part) -> Part:
    _require_one_calendar(old, new)
    whole = amending.amend(old, new)
    _require(all(len(node.parts) <= _MAX_PIECES for node in tree.walk(whole) if isinstance(node, p.Within)))
    return whole


@builder
def meet(one: Part, other: Part) -> Part:
    _require(tree.can_meet(one, other))
    return within(one, other)  # type: ignore[no-any-return]


@builder
def every(unit: Any, interval: float = 1) -> Part:
    if unit == "night":
        return p.Within((p.Every("day", _count(interval)), p.DayPart("night")))
    amount, unit = _unit(interval, unit)
    return p.Every(unit, _count(amount))


@builder
def every_length(length: Part) -> Part:
    """Every 90 minutes; every half hour."""
    if not isinstance(length, p.Duration):
        return p.Unclear("vague")
    if length.plus is None and length.amount == int(length.amount):
        return every(length.unit, length.amount)  # type: ignore[no-any-return]
    days = tree.length_in_days(length)
    if length.unit == "year":
        return p.Every("month", _count(round(days / 365 * 12, 3)))
    return p.Every("minute", _count(round(days * 1440, 3))) if days < 1 else p.Unclear("unsupported")


@builder
def times(repeat: Part, count: int) -> Part:
    """A recurrence that stops after `count` occurrences."""
    return tree.rewrite(repeat, lambda at: replace(at, count=_count(count)) if isinstance(at, p.Every) else None)


@builder
def lasting(repeat: Part, length: Part) -> Part:
    """A recurrence at one time of day, with the length of each occurrence."""
    clocks = [piece for piece in tree.factors(tree.core(repeat)) if isinstance(piece, p.Clock)]
    if len(clocks) != 1 or not isinstance(length, p.Duration) or tree.length_in_days(length) >= 1:
        raise Refused
    times_of_day = list(filter(tree.is_time_of_day, tree.factors(tree.core(repeat))))
    days = [piece for piece in tree.factors(tree.core(repeat)) if piece not in times_of_day]
    timed = tree.within(*days, p.Stretch(tree.within(*times_of_day), length))
    return tree.rewrite(repeat, lambda node: timed if node == tree.core(repeat) else None)


@builder
def recurs_within(frequency: Part, length: Part) -> bool:
    """For conditions: "every 5 minutes for 2 hours" does, and "every day for 2 hours" does not."""
    if not isinstance(frequency, p.Every):
        return False
    return bool(frequency.interval * tree.UNIT_DAYS[frequency.unit] < days_in(length))


@builder
def groups(frequency: Part, window: Part) -> bool:
    """For conditions: whether the window is over and holds several turns, as "last month" does of "weekly"."""
    if not (isinstance(frequency, p.Every) and tree.is_past_window(window)):
        return False
    return tree.UNIT_DAYS[frequency.unit] < tree.size(window)


@builder
def stay(start: Part, length: Part) -> Part:
    """A first day and a number of days: "from Saturday, 2 nights"."""
    if not (isinstance(start, p.Bound) and start.side == "from" and tree.size(start.anchor) == 1):
        raise Refused
    _require(1 <= days_in(length) < 365)
    return _measured(p.Stretch, start.anchor, length, 1)


@builder
def days_through(first: Part, last: Part) -> int:
    """For conditions: Monday through Friday is 5."""
    if not (isinstance(first, p.Weekday) and isinstance(last, p.Weekday)):
        raise Refused
    return (last.day - first.day) % 7 + 1


@builder
def other_day(known: Part, day: int, way: int) -> Part:
    """A day of a date's month that is before it (-1) or after it (1): the 29 of "29 / 30 August"."""
    if not (isinstance(known, p.Date) and known.month and known.day and (day - known.day) * way > 0):
        raise Refused
    return replace(known, day=int(day))


@builder
def several(*items: Part) -> Part:
    flat = tuple(each for item in items for each in (item.parts if isinstance(item, p.Several) else (item,)))
    _require(len(flat) <= 31)
    _require_one_calendar(*flat)
    return p.Several(flat)


@builder
def one_of(*options: Part) -> Part:
    return p.OneOf(options)


@builder
def zoned(part: Part, zone: str, stated: bool = True) -> Part:
    if isinstance(part, p.Approx):
        return p.Approx(zoned(part.part, zone, stated))
    _require(not isinstance(part, p.Zoned))
    return p.Zoned(part, zone, stated)


@builder
def offset(sign: int, hours: int, minutes: int | None = None) -> str:
    _require(hours <= 14 and (minutes or 0) in (0, 15, 30, 45))
    return offset_name(sign * timedelta(hours=hours, minutes=minutes or 0))


@builder
def approx(part: Part) -> Part:
    return part if isinstance(part, p.Approx) else p.Approx(part)


@builder
def unclear(reason: Any, part: Part | None = None) -> Part:
    return p.Unclear(reason, part)


@builder
def night_between(first: Part, second: Part) -> Part:
    """The night from one day to the next. The second may give the month of both: "du 13 au 14 juillet"."""
    one, other = (tree.factors(each)[-1] for each in (first, second))
    if isinstance(one, p.Date) and isinstance(other, p.Date) and one.day and other.day:
        _require(other.day == one.day + 1 or (other.day == 1 and one.day >= 28 and one.month))
        if other.day > one.day:
            filled = replace(one, year=one.year or other.year, month=one.month or other.month)
            first = tree.within(*tree.factors(first)[:-1], filled)
    elif isinstance(one, p.Weekday) and isinstance(other, p.Weekday):
        _require(other.day == one.day % 7 + 1)
    return tree.within(first, p.DayPart("tonight"))


@builder
def in_the_small_hours(night: Part, time: Part) -> Part:
    """Two in the morning of a night that began the day before: "anoche a las dos de la madrugada"."""
    *day, last = tree.factors(night)
    hour, *half = tree.factors(time)
    _require(isinstance(last, p.DayPart) and last.name in ("evening", "late_evening", "night", "tonight"))
    if not isinstance(hour, p.Clock) or hour.hour > 6 or hour.meridiem == "pm":
        raise Refused
    _require(half in ([p.DayPart("morning")], [p.DayPart("small_hours")], [p.DayPart("night")]))
    return tree.within(*day, p.DayPart("tonight"), hour)
