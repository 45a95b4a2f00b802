"""Recurrences as RFC 5545 rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import islice, pairwise, product

from timereader import parts as p
from timereader._core import rrules, tree, zones
from timereader._core.rrules import DAYS, wall_times
from timereader._resolve import holiday_dates, units
from timereader._resolve.candidate import DAY, Candidate, Picks, Scene, Unresolvable, joined, without
from timereader._resolve.conventions import DAY_SECONDS
from timereader._resolve.times_of_day import Slot, place, slots

_FREQUENCIES = {
    "second": "SECONDLY",
    "minute": "MINUTELY",
    "hour": "HOURLY",
    "day": "DAILY",
    "week": "WEEKLY",
}
_BY_DAY = ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")
_MAX_LISTED_TIMES = 4
_SECOND = timedelta(seconds=1)


@dataclass
class _Days:
    """The days that a rule falls on."""

    frequency: str
    interval: int
    by: dict[str, list[str]] = field(default_factory=dict)

    def add(self, key: str, *values: object) -> None:
        self.by[key] = list(dict.fromkeys([*self.by.get(key, []), *map(str, values)]))

    def text(self, interval: int) -> str:
        rules = [f"FREQ={self.frequency}", *[f"INTERVAL={interval}"] * (interval > 1)]
        return ";".join(rules + [f"{key}={','.join(values)}" for key, values in self.by.items()])


def of_recurrence(pieces: Sequence[p.Part], scene: Scene) -> list[Candidate]:
    everies = sorted(
        (piece for piece in pieces if isinstance(piece, p.Every)),
        key=lambda every: tree.UNIT_DAYS[every.unit],
    )
    days = _frequency(everies, scene)
    rest: list[p.Part] = [piece for piece in pieces if not isinstance(piece, p.Every)]
    if days.frequency in _BY_DAY and not any(map(tree.is_time_of_day, rest)):
        rest = [each for piece in rest for each in _without_its_clock(piece)]
    times = [piece for piece in rest if tree.is_time_of_day(piece)]
    limits = [piece for piece in rest if piece not in times and not _add_days(days, piece, scene)]
    count = next((every.count for every in everies if every.count), None)
    found = [
        made
        for low, high, picks in _limits(
            limits, scene.now if times or days.frequency not in _BY_DAY else scene.midnight(scene.today), scene
        )
        for row in _time_rows(times, days.frequency == "WEEKLY", scene)
        if (made := _candidate(days, row, (low, high), count, picks, scene))
    ]
    if not found:
        raise Unresolvable("end_before_start")
    return found


def _without_its_clock(piece: p.Part) -> list[p.Part]:
    """In "daily until Friday at 9am" the 9am is each day's, not the limit's."""
    said = tree.factors(piece.anchor) if isinstance(piece, p.Bound) else ()
    clocks = [each for each in said if isinstance(each, p.Clock)]
    if not isinstance(piece, p.Bound) or not clocks or len(said) != 2:
        return [piece]
    return [p.Bound(piece.side, next(each for each in said if each is not clocks[0])), clocks[0]]


def _frequency(everies: list[p.Every], scene: Scene) -> _Days:
    first = everies[0]
    if first.unit in ("business_day", "weekend"):
        if first.unit == "business_day" and first.interval > 1:
            raise Unresolvable("unsupported")
        days = _Days("WEEKLY", everies[-1].interval)
    elif first.unit in units.MONTHS:
        months = units.MONTHS[first.unit] * first.interval
        is_yearly = units.MONTHS[first.unit] >= 12
        days = _Days("YEARLY", months // 12) if is_yearly else _Days("MONTHLY", months)
    else:
        days = _Days(_FREQUENCIES[first.unit], first.interval)
    for every in everies:
        if every.unit in ("business_day", "weekend"):
            weekend = scene.week.weekend
            days.add(
                "BYDAY",
                *(DAYS[day] for day in range(7) if (day in weekend) == (every.unit == "weekend")),
            )
        elif every is not first and every.unit == "week" and days.frequency == "WEEKLY":
            days.interval = max(days.interval, every.interval)
        elif every is not first and (every.interval > 1 or tree.UNIT_DAYS[every.unit] > 7):
            raise Unresolvable("unsupported")
    return days


def _add_days(days: _Days, piece: p.Part, scene: Scene) -> bool:
    """Adds a piece that says which days; False for one that says from when or until when."""
    is_long = days.frequency in ("MONTHLY", "YEARLY")
    match piece:
        case p.Several():
            if not all(_add_days(days, each, scene) for item in piece.parts for each in tree.factors(item)):
                raise Unresolvable("unsupported")
            if len(days.by.get("BYMONTH", ())) > 1 and len(days.by.get("BYMONTHDAY", ())) > 1:
                raise Unresolvable("unsupported")
        case p.Weekday():
            days.add("BYDAY", DAYS[piece.day - 1])
        case p.Weekend():
            days.add("BYDAY", *(DAYS[day] for day in scene.week.weekend))
        case p.Range(start=p.Weekday(day=first), end=p.Weekday(day=last)):
            days.add("BYDAY", *(DAYS[(first - 1 + n) % 7] for n in range((last - first) % 7 + 1)))
        case p.Date(year=None, month=None, day=int(day)) if is_long:
            days.add("BYMONTHDAY", day)
        case p.Date(year=None, month=int(month)) if days.frequency == "YEARLY":
            days.add("BYMONTH", month)
            if piece.day:
                days.add("BYMONTHDAY", piece.day)
        case p.Named() if days.frequency == "YEARLY":
            name, year, is_known = piece.name, scene.today.year, piece.name in holiday_dates.rules()
            customs = holiday_dates.customs(name, scene.locale.region, scene.region, year) if is_known else {}
            fixed = holiday_dates.fixed_date(next(iter(customs.values())), year) if len(customs) == 1 else None
            if fixed is None:
                raise Unresolvable("unsupported")
            _add_days(days, p.Date(None, *fixed), scene)
        case p.CalendarDate(year=None) if is_long:
            raise Unresolvable("unsupported")  # RFC 5545 knows only the Gregorian calendar
        case p.Nth(count=1) if is_long:
            _add_nth(days, piece, scene)
        case p.Nth() | p.Portion() | p.NumericDate(numbers=(_, _)) if is_long:
            raise Unresolvable("unsupported")
        case _:
            return False
    return True


def _add_nth(days: _Days, piece: p.Nth, scene: Scene) -> None:
    if abs(piece.n) > (5 if isinstance(piece.what, p.Weekday) else 31 if piece.what == "day" else 20):
        raise Unresolvable("no_such_date")
    if isinstance(piece.what, p.Weekday):
        days.add("BYDAY", f"{piece.n}{DAYS[piece.what.day - 1]}")
    elif piece.what == "day":
        days.add("BYMONTHDAY" if days.frequency == "MONTHLY" else "BYYEARDAY", piece.n)
    elif piece.what == "business_day":
        days.add("BYDAY", *(code for day, code in enumerate(DAYS) if day not in scene.week.weekend))
        days.add("BYSETPOS", piece.n)
    else:
        raise Unresolvable("unsupported")


def _limits(pieces: Sequence[p.Part], now: datetime, scene: Scene) -> list[tuple[datetime, datetime | None, Picks]]:
    """From when and until when. A recurrence looks ahead, so a limit that is over is not meant."""
    lengths = [piece for piece in pieces if isinstance(piece, p.Duration)]
    found: list[tuple[datetime | None, datetime | None, Picks]] = [(None, None, {})]
    for piece in pieces:
        if piece in lengths:
            continue
        options = scene.resolve(piece, scene)
        today = scene.midnight(scene.today)
        options = [each for each in options if (each.end or each.start or today) >= today] or options
        is_start = tree.size(piece) <= 1 and not isinstance(piece, p.Bound | p.Range | p.Stretch)
        found = [
            (each.start or low, high if is_start else each.end or high, both)
            for low, high, picks in found
            for each in options
            if (both := joined(picks, without(each.picks, ("deadline", "open_start")))) is not None
        ]
    limits = []
    for low, high, picks in found:
        if low is None or (low < now and (high is None or high > now) and now - low < 31 * DAY):
            low = now
        limits.append((low, units.step(scene, low, lengths[0], 1) if lengths else high, picks))
    return limits


def _time_rows(times: Sequence[p.Part], is_weekly: bool, scene: Scene) -> list[tuple[Slot, ...]]:
    """Each way to read the times of day: a row of one slot, or of several for "at 9 and 5"."""
    if not times:
        return [()]
    listed = next((piece for piece in times if isinstance(piece, p.Several)), None)
    others = [piece for piece in times if piece is not listed]
    items = [[*tree.factors(item), *others] for item in listed.parts] if listed else [others]
    if len(items) > _MAX_LISTED_TIMES and any(len(slots(item, scene)) > 1 for item in items):
        raise Unresolvable("vague")
    options = [slots(item, scene) for item in items]
    if not is_weekly:
        # Only weekdays can be moved on by a day, so elsewhere midnight is the one that opens the day.
        options = [[slot for slot in row if slot.start != DAY_SECONDS] or row for row in options]
    # "Until midnight" never means the midnight that opens the day.
    options = [[slot for slot in row if (slot.start, slot.end) != (None, 0)] or row for row in options]
    return list(product(*options))


def _candidate(
    days: _Days,
    row: tuple[Slot, ...],
    limit: tuple[datetime, datetime | None],
    count: int | None,
    picks: Picks,
    scene: Scene,
) -> Candidate | None:
    low, high = limit
    days = _Days(days.frequency, days.interval, dict(days.by))
    is_short = days.frequency not in _BY_DAY
    for slot in row:
        picks = picks | slot.picks
    begin = low.replace(tzinfo=None, microsecond=0)
    weekdays = days.by.get("BYDAY", [])
    if row:
        _add_times(days, row, is_short)
        begin = begin.replace(second=0) if is_short else begin
    elif not is_short:
        begin = datetime.combine(begin.date(), datetime.min.time())
    if days.frequency == "MONTHLY" and days.interval in (3, 6) and days.by.keys() & {"BYDAY", "BYMONTHDAY"}:
        # "The last day of each quarter" counts in the quarter, not from this month.
        from_end = (days.by.get("BYSETPOS") or days.by.get("BYMONTHDAY") or days.by["BYDAY"])[0].startswith("-")
        days.add("BYMONTH", *range(days.interval if from_end else 1, 13, days.interval))
        days.interval = 1
    if not _can_occur(days):
        raise Unresolvable("no_such_date")
    walls = islice(wall_times(days.text(1), begin), 100)
    first = next((wall for wall in walls if not row or scene.at(wall) >= low.replace(microsecond=0)), None)
    if first is None:
        return None
    rule = days.text(days.interval)
    if days.frequency == "WEEKLY" and days.interval > 1 and len(weekdays) > 1:
        # Where midnight moved each day on, the week moves with them.
        rule += f";WKST={DAYS[(_week_start(weekdays, scene) + (days.by['BYDAY'] != weekdays)) % 7]}"
        picks = picks | scene.region_note
    start = low.replace(microsecond=0) if rrules.is_elapsed(rule) else scene.at(first)
    if high and start >= high:
        return None
    occurrence = _first_occurrence(first, start, row, is_short, scene)
    text = _ended(f"{_dtstart(rule, first, start, scene)}\nRRULE:{rule}", start, count, high, scene)
    return occurrence._replace(picks=picks, kind="repeat", edge=None, rrule=text)


def _week_start(weekdays: list[str], scene: Scene) -> int:
    """The region's, unless that would cut a run of days in two, as Sunday would a weekend."""
    numbers, usual = [DAYS.index(code) for code in weekdays], scene.week.first_day
    is_run = all((after - before) % 7 == 1 for before, after in pairwise(numbers))
    if set(numbers) == set(scene.week.weekend):
        return scene.week.weekend[0]
    return numbers[0] if is_run and usual in numbers else usual


def _dtstart(rule: str, first: datetime, start: datetime, scene: Scene) -> str:
    """Other software counts in the wall time of DTSTART's zone, so elapsed time is given in UTC."""
    if rrules.is_elapsed(rule) or scene.zone_name == "UTC":
        return f"DTSTART:{rrules.compact_time(start)}"
    if (name := zones.iana_name(scene.zone_name, start, scene.now)) is None:
        raise Unresolvable("unsupported")  # RFC 5545 has no way to write an offset here
    return f"DTSTART;TZID={name}:{rrules.compact_time(first)}"


def _ended(text: str, start: datetime, count: int | None, high: datetime | None, scene: Scene) -> str:
    """A rule cannot have both COUNT and UNTIL, so it gets the one that comes first."""
    counted = f"{text};COUNT={count}" if count else text
    if high is None:
        return counted
    until = high - _SECOND
    if count and rrules.occurrences(counted, start, scene.zone_name, count, None)[-1] <= until:
        return counted
    return f"{text};UNTIL={rrules.compact_time(until)}"


def _can_occur(days: _Days) -> bool:
    """dateutil would search to the year 9999 for 30 February, or for a first Monday that is a Thursday."""
    months, dates = days.by.get("BYMONTH"), days.by.get("BYMONTHDAY")
    is_counted = [code not in DAYS for code in days.by.get("BYDAY", ())]
    if any(is_counted) and (dates or not all(is_counted)):
        return False
    return not (months and dates) or any(
        units.add_months(date(2000, 1, 31), int(month) - 1).day >= int(day) for month in months for day in dates
    )


def _add_times(days: _Days, row: tuple[Slot, ...], is_short: bool) -> None:
    if is_short:
        start, end = row[0].start or 0, row[0].end or DAY_SECONDS
        if len(row) > 1 or start % 3600 or end % 3600 or start == end:
            raise Unresolvable("unsupported")
        step = days.interval if days.frequency == "HOURLY" else 1
        days.add("BYHOUR", *(hour % 24 for hour in range(start // 3600, end // 3600, step)))
        if days.frequency == "HOURLY":
            days.interval = 1
            days.add("BYMINUTE", 0)
        elif days.frequency == "MINUTELY" and 60 % days.interval == 0:
            days.add("BYMINUTE", *range(0, 60, days.interval))
            days.frequency, days.interval = "HOURLY", 1
        return
    starts = sorted({slot.start or 0 for slot in row})
    if starts[-1] >= DAY_SECONDS and days.by:
        # Midnight after each Friday is on each Saturday.
        if starts[0] < DAY_SECONDS or days.by.keys() != {"BYDAY"} or not set(days.by["BYDAY"]) <= set(DAYS):
            raise Unresolvable("unsupported")
        days.by["BYDAY"] = [DAYS[(DAYS.index(code) + 1) % 7] for code in days.by["BYDAY"]]
    hours, minutes, seconds = (
        {start // 3600 % 24 for start in starts},
        {start // 60 % 60 for start in starts},
        {start % 60 for start in starts},
    )
    if len(hours) * len(minutes) * len(seconds) != len(starts) or (len(starts) > 1 and "BYSETPOS" in days.by):
        raise Unresolvable("unsupported")  # a rule crosses its hours with its minutes
    for key, values in (("BYHOUR", hours), ("BYMINUTE", minutes), ("BYSECOND", seconds)):
        days.add(key, *sorted(values))


def _first_occurrence(
    first: datetime, start: datetime, row: tuple[Slot, ...], is_short: bool, scene: Scene
) -> Candidate:
    if is_short:
        return Candidate(start, scene.later(start, timedelta(minutes=1)), "minute", {})
    if not row:
        return scene.day(first.date())
    seconds = first.hour * 3600 + first.minute * 60 + first.second
    slot = next(slot for slot in row if (slot.start or 0) % DAY_SECONDS == seconds)
    placed = place(slot.moved(seconds - (slot.start or 0)), first.date(), scene, within_day=True)
    if not placed:
        raise Unresolvable("end_before_start")
    return placed[0]
