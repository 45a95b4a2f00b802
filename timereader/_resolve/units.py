"""Calendar units, and steps through them."""

from calendar import monthrange
from datetime import date, datetime, timedelta
from math import floor

from timereader._core.tree import UNIT_DAYS
from timereader._core.turn import Grain
from timereader._resolve.candidate import DAY, Candidate, Scene, Unresolvable
from timereader._resolve.conventions import fiscal_start
from timereader._resolve.public_calendars import working_year
from timereader.parts import Duration

SECONDS = {"second": 1, "minute": 60, "hour": 3600}
MONTHS = {
    "month": 1, "quarter": 3, "fiscal_quarter": 3, "half_year": 6, "year": 12, "fiscal_year": 12,
    "decade": 120, "century": 1200,
}  # fmt: skip
GRAINS: dict[str, Grain] = {
    "second": "second", "minute": "minute", "hour": "hour", "day": "day", "business_day": "day",
    "weekend": "day", "week": "week", "month": "month", "quarter": "quarter", "fiscal_quarter": "quarter",
    "half_year": "quarter", "year": "year", "fiscal_year": "year", "decade": "year", "century": "year",
}  # fmt: skip
_CARRIES = (("Y", "M", 12), ("M", "D", 30), ("W", "D", 7), ("D", "TH", 24), ("TH", "TM", 60), ("TM", "TS", 60))
_MAX_BUSINESS_DAYS = 2000


def finer(one: Grain, other: Grain) -> Grain:
    return min(one, other, key=UNIT_DAYS.__getitem__)


def add_months(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    first = date(year, month + 1, 1)
    return first.replace(day=min(day.day, monthrange(year, month + 1)[1]))


def months(scene: Scene, first: date, unit: str) -> Candidate:
    is_whole = unit not in ("half_year", "decade", "century")
    return scene.days(first, add_months(first, MONTHS[unit]), GRAINS[unit], "point" if is_whole else "span")


def week_start(day: date, first_day: int) -> date:
    return day - (day.weekday() - first_day) % 7 * DAY


def unit_around(scene: Scene, unit: str, instant: datetime, offset: int = 0, day: date | None = None) -> Candidate:
    """The calendar unit that holds an instant, or the one `offset` units from it."""
    day = day or instant.date()
    if unit == "day":
        return scene.day(day + offset * DAY)
    if unit in SECONDS:
        length = timedelta(seconds=SECONDS[unit])
        into = timedelta(
            seconds=(instant.minute * 60 + instant.second) % SECONDS[unit], microseconds=instant.microsecond
        )
        start = scene.later(instant, offset * length - into)
        return Candidate(start, scene.later(start, length), GRAINS[unit], {}, "span")
    if unit == "business_day":
        return scene.day(add_business_days(scene, day, offset)).with_picks(scene.region_note)
    if unit == "weekend":
        return weekend_from(scene, day + offset * 7 * DAY)
    if unit == "week":
        first = week_start(day, scene.week.first_day) + offset * 7 * DAY
        return scene.days(first, first + 7 * DAY, "week").with_picks(scene.region_note)
    phase = fiscal_start(scene.conventions) - 1 if unit.startswith("fiscal") else 0
    into_unit = (day.year * 12 + day.month - 1 - phase) % MONTHS[unit]
    return months(scene, add_months(day.replace(day=1), offset * MONTHS[unit] - into_unit), unit)


def weekend_from(scene: Scene, day: date) -> Candidate:
    """The weekend that holds the day, else the next one."""
    weekend = scene.week.weekend
    first = week_start(day, weekend[0])
    length = ((weekend[-1] - weekend[0]) % 7 + 1) * DAY
    if first + length <= day:
        first += 7 * DAY
    return scene.days(first, first + length, "day", "span").with_picks(scene.region_note)


def is_business_day(scene: Scene, day: date) -> bool:
    days_off, weekend_workdays = working_year(scene.region, day.year)
    if day in weekend_workdays and not scene.conventions.weekend:
        return True
    return day.weekday() not in scene.week.weekend and day not in days_off


def add_business_days(scene: Scene, day: date, count: int) -> date:
    if abs(count) > _MAX_BUSINESS_DAYS:
        raise Unresolvable("out_of_range")
    for _ in range(abs(count)):
        day += DAY if count > 0 else -DAY
        while not is_business_day(scene, day):
            day += DAY if count > 0 else -DAY
    return day


def measure(length: Duration | None) -> tuple[int, int, int, float]:
    """A length as months, days, business days and seconds. A fraction passes to the next unit down."""
    month_count = day_count = seconds = 0.0
    business_days = 0
    while length:
        if length.unit in SECONDS:
            seconds += length.amount * SECONDS[length.unit]
        elif length.unit in MONTHS:
            month_count += length.amount * MONTHS[length.unit]
        elif length.unit == "business_day":
            business_days += -floor(-length.amount)
        else:
            day_count += length.amount * UNIT_DAYS[length.unit]
        length = length.plus
    day_count += round(month_count % 1 * 30)
    return int(month_count), int(day_count), business_days, seconds + round(day_count % 1 * 86400)


def finest_unit(length: Duration) -> str:
    return finest_unit(length.plus) if length.plus else length.unit


def step_day(scene: Scene, day: date, length: Duration, sign: int) -> date:
    month_count, day_count, business_days, _ = measure(length)
    day = add_months(day, sign * month_count) + sign * day_count * DAY
    return add_business_days(scene, day, sign * business_days) if business_days else day


def step(scene: Scene, instant: datetime, length: Duration, sign: int) -> datetime:
    """Days and months are calendar steps that keep the wall time; hours are elapsed time."""
    day = step_day(scene, instant.date(), length, sign)
    if day != instant.date():
        instant = scene.at(datetime.combine(day, instant.time()))
    return scene.later(instant, timedelta(seconds=sign * measure(length)[3]))


def iso_duration(length: Duration | None) -> str:
    """ISO 8601 in the units said. A fraction of an hour or a minute moves down: PT1H30M."""
    amounts = dict.fromkeys(("Y", "M", "W", "D", "TH", "TM", "TS"), 0.0)
    letters = {"week": "W", "hour": "TH", "minute": "TM", "second": "TS"}
    while length:
        if (count := MONTHS.get(length.unit)) is None:
            amounts[letters.get(length.unit, "D")] += length.amount * (2 if length.unit == "weekend" else 1)
        else:
            amounts["M" if count % 12 else "Y"] += length.amount * (count if count % 12 else count // 12)
        length = length.plus
    for larger, smaller, ratio in _CARRIES:
        amounts[larger], fraction = divmod(round(amounts[larger], 6), 1)
        amounts[smaller] += round(fraction * ratio, 3)
    if amounts["W"] and sum(map(bool, amounts.values())) > 1:
        amounts["D"] += 7 * amounts.pop("W")  # ISO 8601 lets weeks stand only alone
    spelled = {key: f"{n:.3f}".rstrip("0").rstrip(".") + key[-1] for key, n in amounts.items() if n}
    days = "".join(text for key, text in spelled.items() if key[0] != "T")
    time = "".join(text for key, text in spelled.items() if key[0] == "T")
    return f"P{days}{'T' * bool(time)}{time}" if spelled else "PT0S"
