"""Things that come round: dates without a year, weekdays, seasons, holidays."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta

from timereader import parts as p
from timereader._core.locale import date_order
from timereader._core.tree import SEASONS
from timereader._core.zones import spell
from timereader._resolve import holiday_dates, units
from timereader._resolve.candidate import DAY, Candidate, Scene, Unresolvable
from timereader._resolve.conventions import defaults, fiscal_lag, fiscal_start, named_times

Maker = Callable[[int], Candidate | None]
_LEAP_REACH = 8
_MAX_TURNS = 400


def turns(
    scene: Scene, about: str, subject: str, index_of: Callable[[date], int], make: Maker, lead: int = 0
) -> list[Candidate]:
    """The turn under way, else the last and the next; in a frame, each turn that touches it.

    `lead` is for turns that run on into the next period, as a winter does.
    """
    if scene.frame:
        low, high = scene.frame
        indexes = range(index_of(low.date()) - lead, index_of(scene.last_day(high)) + 1)
        if len(indexes) > _MAX_TURNS:
            raise Unresolvable("vague")
        inside = [turn for turn in filter(None, map(make, indexes)) if turn.window[0] < high and turn.window[1] > low]
        if len(inside) == 1:
            return inside
        about = "day" if inside and inside[0].grain == "day" else "which_one"
        return [turn.picked(about, subject, f"{turn.window[0]:%Y-%m-%d}") for turn in inside]
    current = index_of(scene.today)
    today = scene.midnight(scene.today)
    past = future = None
    for turn in filter(None, map(make, range(current - lead, current + 1))):
        start, end = turn.window
        if start <= today < end:
            return [turn]
        past, future = (turn, future) if end <= today else (past, future or turn)
    past = past or _first(make, range(current - lead - 1, current - _LEAP_REACH - 1, -1))
    future = future or _first(make, range(current + 1, current + _LEAP_REACH + 1))
    return [turn.picked(about, subject, label) for label, turn in (("future", future), ("past", past)) if turn]


def _first(make: Maker, indexes: Iterable[int]) -> Candidate | None:
    return next(filter(None, map(make, indexes)), None)


def yearly(scene: Scene, subject: str, make: Maker, lead: int = 0) -> list[Candidate]:
    return turns(scene, "year", subject, lambda day: day.year, make, lead)


def monthly(scene: Scene, subject: str, make: Callable[[int, int], Candidate | None]) -> list[Candidate]:
    def in_month(index: int) -> Candidate | None:
        return make(index // 12, index % 12 + 1)

    return turns(scene, "which_one", subject, lambda day: day.year * 12 + day.month - 1, in_month)


def _day(scene: Scene, year: int, month: int, day: int) -> Candidate | None:
    try:
        found = scene.day(date(year, month, day))
    except ValueError:
        return None
    return found if found.start != found.end else None  # Samoa had no 30 December 2011


def full_year(scene: Scene, year: int) -> int:
    if year >= 100:
        return year
    latest = scene.today.year + int(defaults()["two_digit_years_ahead"])
    return latest - (latest - year) % 100


def of_date(part: p.Date, scene: Scene) -> list[Candidate]:
    month, day = part.month, part.day

    def make(year: int) -> Candidate | None:
        if day:
            return _day(scene, year, month or 1, day)
        return units.months(scene, date(year, month or 1, 1), "month" if month else "year")

    if part.year is not None:
        year = full_year(scene, part.year)
        found = list(filter(None, [make(year)]))
        if year != part.year:
            found = [each.picked("century", "", str(year)) for each in found]
    elif month:
        found = yearly(scene, f"{month}-{day or ''}", make)
    else:
        found = monthly(scene, f"day {day}", lambda year, month: _day(scene, year, month, day or 1))
    if not found:
        raise Unresolvable("no_such_date")
    return found


def of_numbers(part: p.NumericDate, scene: Scene) -> list[Candidate]:
    first, second, *third = part.numbers
    year = third[0] if third else None
    readings = {"MDY": (year, first, second), "DMY": (year, second, first)}
    year_first = {"YMD": (first, second, third[0])} if third else {}
    if third and (scene.puts_year_first or "YMD" in (scene.date_order, date_order(scene.locale))):
        readings |= year_first
    found = _in_orders(scene, readings) or (_in_orders(scene, year_first) if first > 31 else [])
    if not found:
        raise Unresolvable("no_such_date")
    return found


def _in_orders(
    scene: Scene, readings: dict[str, tuple[int | None, int, int]] | dict[str, tuple[int, int, int]]
) -> list[Candidate]:
    found = []
    for order, (year, month, day) in readings.items():
        if 1 <= month <= 12 and 1 <= day <= 31:
            try:
                found += [each.picked("date_order", "", order) for each in of_date(p.Date(year, month, day), scene)]
            except Unresolvable:
                continue
    return found


def of_weekday(part: p.Weekday, scene: Scene) -> list[Candidate]:
    def make(week: int) -> Candidate:
        return scene.day(date.fromordinal(week * 7 + part.day))

    subject = f"weekday {part.day}"
    found = turns(scene, "which_one", subject, _week_index, make)
    if scene.frame or len(found) > 1:
        return found
    # Unlike a date, a weekday said on that very day may well mean another.
    week = _week_index(scene.today)
    around = (("today", 0), ("future", 1), ("past", -1))
    return [make(week + away).picked("which_one", subject, label) for label, away in around]


def _week_index(day: date) -> int:
    return (day.toordinal() - 1) // 7


def of_weekend(part: p.Weekend, scene: Scene) -> list[Candidate]:
    def make(week: int) -> Candidate:
        return units.weekend_from(scene, date.fromordinal(week * 7 + 1 + scene.week.weekend[0]))

    return turns(scene, "which_one", "weekend", _week_index, make, lead=1)


def of_numbered(part: p.Numbered, scene: Scene) -> list[Candidate]:
    unit, number, fiscal = part.unit, part.number, scene.conventions
    if unit == "fiscal_year":
        first = date(full_year(scene, number) - fiscal_lag(fiscal), fiscal_start(fiscal), 1)
        return [units.months(scene, first, unit)]
    if unit in ("decade", "century"):
        year = full_year(scene, number) if unit == "decade" else (number - 1) * 100
        if unit == "decade" and number < 100 and year > scene.today.year:
            year -= 100
        return [units.months(scene, date(year, 1, 1), unit)]
    if not 1 <= number <= (53 if unit == "week" else 12 // units.MONTHS[unit]):
        raise Unresolvable("no_such_date")
    phase = fiscal_start(fiscal) - 1 if unit == "fiscal_quarter" else 0
    if scene.frame and unit != "week" and 360 < (scene.frame[1] - scene.frame[0]).days < 367:
        first = scene.frame[0].date()
        if first.day == 1 and first.month == fiscal_start(fiscal) and first.month > 1:
            return [units.months(scene, units.add_months(first, (number - 1) * units.MONTHS[unit]), unit)]

    def make(year: int) -> Candidate | None:
        if unit != "week":
            return units.months(
                scene, units.add_months(date(year, 1, 1), phase + (number - 1) * units.MONTHS[unit]), unit
            )
        if number > date(year, 12, 28).isocalendar().week:
            return None
        monday = date.fromisocalendar(year, number, 1)
        return scene.days(monday, monday + 7 * DAY, "week")

    return yearly(scene, f"{unit} {number}", make, lead=int(phase > 0 or (unit == "week" and not scene.frame)))


def of_named(part: p.Named, scene: Scene) -> list[Candidate]:
    name = part.name
    if name in scene.conventions.names:
        return [_own_name(scene, scene.conventions.names[name])]
    if name in SEASONS:
        return _season(scene, name)
    if name == "season":
        return _any_season(scene)
    if name not in holiday_dates.rules():
        raise Unresolvable("unsupported")
    customs = holiday_dates.customs(name, scene.locale.region, scene.region, scene.today.year)
    found = [
        each.picked("region", name, region) if len(customs) > 1 else each
        for region, custom in customs.items()
        for each in _holiday(scene, custom)
    ]
    if not found:
        raise Unresolvable("out_of_range")
    return found


def _holiday(scene: Scene, custom: holiday_dates.Custom) -> list[Candidate]:
    """Counted in half years, since a lunar feast can fall in both January and December."""

    def half_of(day: date) -> int:
        return 2 * day.year + (day.month > 6)

    def make(half: int) -> Candidate | None:
        held = next((each for each in holiday_dates.dates(custom, half // 2) if half_of(each.day) == half), None)
        return scene.day(held.day)._replace(approximate=held.is_estimated) if held else None

    return turns(scene, "year", custom.name, half_of, make)


def _season(scene: Scene, name: str) -> list[Candidate]:
    month = (defaults()["seasons"][name] - 1 + 6 * scene.is_southern) % 12 + 1

    def make(year: int) -> Candidate:
        first = date(year, month, 1)
        season = scene.days(first, units.add_months(first, 3), "month", "span")
        return season.picked("hemisphere", "", "south" if scene.is_southern else "north")

    return yearly(scene, name, make, lead=1)


def _any_season(scene: Scene) -> list[Candidate]:
    phase = int(defaults()["seasons"]["spring"]) - 1

    def make(index: int) -> Candidate:
        first = units.add_months(date(1, 1, 1), index * 3 + phase - 12)
        return scene.days(first, units.add_months(first, 3), "month", "span")

    return turns(scene, "which_one", "season", lambda day: (day.year * 12 + day.month - 1 - phase) // 3, make)


def _own_name(scene: Scene, text: str) -> Candidate:
    ends = []
    for when in named_times(text):
        if isinstance(when, datetime):
            start = spell(when, scene.zone) if when.tzinfo else scene.at(when)
            ends.append(Candidate(start, scene.later(start, timedelta(minutes=1)), "minute", {}, edge=start))
        else:
            ends.append(scene.day(when))
    if len(ends) == 1:
        return ends[0]
    return Candidate(ends[0].start, ends[1].edge or ends[1].end, ends[0].grain, {}, "span")
