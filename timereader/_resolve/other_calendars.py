"""Dates of the lunar and Hijri calendars. Each calendar's library is imported only when one of its dates is said."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import lru_cache

from timereader import parts as p
from timereader._resolve.candidate import Candidate, Scene, Unresolvable
from timereader._resolve.cycles import full_year, turns

# The years that each calendar's library covers, in the calendar's own count.
_YEARS = {
    "chinese": range(1900, 2101),
    "korean": range(1900, 2050),
    "vietnamese": range(1900, 2100),
    "hijri": range(1343, 1501),
}
_LONGEST_YEAR_DAYS = 385


def of_calendar_date(part: p.CalendarDate, scene: Scene) -> list[Candidate]:
    def make(year: int) -> Candidate | None:
        day = _gregorian(replace(part, year=year))
        # A Hijri month begins when the moon is sighted, which may be a day off the tables.
        return scene.day(day)._replace(approximate=part.calendar == "hijri") if day else None

    if part.year is not None:
        if part.year not in _YEARS[part.calendar]:
            raise Unresolvable("out_of_range")
        found = list(filter(None, [make(part.year)]))
    else:
        subject = f"{part.calendar} {part.month}-{part.day}"
        found = turns(scene, "year", subject, lambda day: _year_of(day, part.calendar), make, lead=1)
        found = found if scene.frame else _within_a_year(found, scene)
    if not found:
        raise Unresolvable("no_such_date")
    return found


def in_its_year(pieces: list[p.Part], scene: Scene) -> list[p.Part]:
    """A year beside a lunar date is the lunar one: the twelfth month of "this year" ends in the next."""
    lunar = next((piece for piece in pieces if isinstance(piece, p.CalendarDate) and piece.year is None), None)
    if lunar is None:
        return pieces
    for piece in pieces:
        if year := _year_meant(piece, lunar.calendar, scene):
            return [replace(lunar, year=year), *(other for other in pieces if other not in (piece, lunar))]
    return pieces


def _year_meant(piece: p.Part, calendar: p.Calendar, scene: Scene) -> int | None:
    match piece:
        case p.Rel("year", offset):
            return _year_of(scene.today, calendar) + offset
        case p.Date(int(year), None, None) if calendar != "hijri":
            return full_year(scene, year)
    return None


def _within_a_year(found: list[Candidate], scene: Scene) -> list[Candidate]:
    """Many years lack a month's 30th or a leap month. The date is then asked for, and not sought years away."""
    near = [turn for turn in found if abs((turn.window[0].date() - scene.today).days) <= _LONGEST_YEAR_DAYS]
    wanted = "past" if scene.tense == "past" or scene.looks_back else "future"
    if not any(wanted in turn.picks.values() or turn.window[0].date() == scene.today for turn in near):
        raise Unresolvable("vague")
    return near


def _year_of(day: date, calendar: p.Calendar) -> int:
    """The calendar's own year that is under way on a day."""
    # A lunar year has the number of the Gregorian one in which it begins. 33 Hijri years pass in 32 Gregorian ones.
    latest = (day.year - 621) * 33 // 32 + 1 if calendar == "hijri" else day.year
    for year in range(latest, latest - 4, -1):
        new_year = _gregorian(p.CalendarDate(calendar, 1, 1, year))
        if new_year and new_year <= day:
            return year
    return latest


@lru_cache(maxsize=1024)
def _gregorian(part: p.CalendarDate) -> date | None:
    """None for a day that the year lacks."""
    if part.year is None or part.year not in _YEARS[part.calendar]:
        return None
    return _CONVERTERS[part.calendar](part.year, part.month, part.day, part.in_leap_month)


def _from_chinese(year: int, month: int, day: int, in_leap_month: bool) -> date | None:
    from lunar_python import LunarMonth, Solar  # type: ignore[import-untyped]

    found = LunarMonth.fromYm(year, -month if in_leap_month else month)
    if found is None or day > found.getDayCount():
        return None
    solar = Solar.fromJulianDay(found.getFirstJulianDay() + day - 1)
    return date(solar.getYear(), solar.getMonth(), solar.getDay())


def _from_korean(year: int, month: int, day: int, in_leap_month: bool) -> date | None:
    from korean_lunar_calendar import KoreanLunarCalendar  # type: ignore[import-untyped]

    calendar = KoreanLunarCalendar()
    exists = calendar.setLunarDate(year, month, day, in_leap_month)
    return date.fromisoformat(calendar.SolarIsoFormat()) if exists else None


def _from_vietnamese(year: int, month: int, day: int, in_leap_month: bool) -> date | None:
    from lunar_vn import LunarDate, lunar_to_solar, solar_to_lunar

    try:
        lunar = LunarDate(day, month, year, in_leap_month)
        solar = lunar_to_solar(lunar)
    except ValueError:
        return None
    # The way back shows a 30th that ran into the next month.
    return solar if solar_to_lunar(solar) == lunar else None


def _from_hijri(year: int, month: int, day: int, in_leap_month: bool) -> date | None:
    from hijridate import Hijri

    if in_leap_month or day > Hijri(year, month, 1).month_length():
        return None
    return date(*Hijri(year, month, day).to_gregorian().datetuple())


_CONVERTERS: dict[str, Callable[[int, int, int, bool], date | None]] = {
    "chinese": _from_chinese,
    "korean": _from_korean,
    "vietnamese": _from_vietnamese,
    "hijri": _from_hijri,
}
