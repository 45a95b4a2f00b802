"""Cron expressions in their dialects, and rates such as `@every 20m`, as the parts of an RFC 5545 rule."""

import re
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from timereader._core import zones
from timereader._core.lengths import SHORT_LENGTH, UNITS, total
from timereader._core.rrules import DAYS
from timereader._core.written import Written
from timereader._schema.codecs import calendar
from timereader._schema.fields import Field
from timereader._schema.sent import Misspelled, Repeat, Sent, Setting

_SHAPE = re.compile(r"[\d*][\d*/,-]*(?: [\w*/,#?-]+){4,6}")
_ZONE_PREFIX = re.compile(r"(?:CRON_)?TZ=(\S+) ")
_WRAPPED = re.compile(r"(cron|at|rate) ?\((.*)\)", re.IGNORECASE)
_RATE = re.compile(r"(\d{1,6}) ([smhdw])[a-z]+", re.IGNORECASE)
_EVERY = re.compile(r"@?every (\S+)", re.IGNORECASE)
_NICKNAMES = {
    "@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
}  # fmt: skip
_FREQUENCIES = {"w": "WEEKLY", "d": "DAILY", "h": "HOURLY", "m": "MINUTELY", "s": "SECONDLY"}
# What each dialect adds to a weekday's number to get that of plain cron, in which Sunday is 0.
_FROM_SUNDAY_ZERO, _FROM_SUNDAY_ONE, _FROM_MONDAY_ZERO = 0, -1, 1


def read(field: Field, setting: Setting) -> Sent | None:
    arguments, text = {field.path: field.value}, _NICKNAMES.get(field.text.lower(), field.text)
    wrapped = _WRAPPED.fullmatch(text)
    wrapper, text = (wrapped[1].lower(), wrapped[2].strip()) if wrapped else (None, text)
    if wrapper == "at":
        point = calendar.read(replace(field, value=text), setting)
        return point and replace(point, arguments=arguments, write=None)
    if interval := _interval(text, wrapper):
        return Repeat(arguments=arguments, readings=(interval,), can_end=False)
    prefix = _ZONE_PREFIX.match(text)
    text = text[prefix.end() :] if prefix else text
    is_cron = bool(field.slot.cron or wrapper or prefix)
    if not _SHAPE.fullmatch(text) or not (is_cron or "*" in text):
        return None
    try:
        readings = _readings(text, "quartz" if wrapper else field.slot.cron, has_year_last=bool(wrapper))
    except ValueError as error:
        # Other dialects have other fields, so only the plain five can be called wrong.
        if is_cron and re.fullmatch(r"[\d*/,-]+(?: [\d*/,-]+){4}", text):
            raise Misspelled(f"is not a valid cron expression: {error}") from None
        return None
    name = zones.zone_named(prefix[1]) if prefix else None
    if not readings or (prefix and not name):
        return None
    zone = zones.load_zone(name) if name else None
    once = _single_run(readings[0], text.split()[-1], setting)
    return Repeat(arguments=arguments, readings=readings, zones=(zone,), can_end=False, once=once)


def _interval(text: str, wrapper: str | None) -> dict[str, str] | None:
    if wrapper == "rate" and (rate := _RATE.fullmatch(text)):
        length = int(rate[1]) * UNITS[rate[2].lower()]
    elif (every := _EVERY.fullmatch(text)) and (short := SHORT_LENGTH.fullmatch(every[1].lower())):
        length = total(short.groups())
    else:
        return None
    letter = next((letter for letter, unit in UNITS.items() if length and not length % unit), None)
    return {"FREQ": _FREQUENCIES[letter], "INTERVAL": str(length // UNITS[letter])} if letter else None


def _readings(text: str, dialect: str | None, has_year_last: bool) -> tuple[dict[str, str], ...]:
    """Where a `?` shows a dialect that the schema does not name, Sunday may be 0 or 1."""
    fields = text.split()
    has_year_last = has_year_last or len(fields) == 7 or (len(fields) == 6 and "?" in (fields[2], fields[4]))
    if has_year_last and len(fields) > 5:
        fields, dialect = fields[:-1], "quartz"
    if dialect == "quartz":
        shifts = [_FROM_SUNDAY_ONE]
    elif dialect == "from_monday":
        shifts = [_FROM_MONDAY_ZERO]
    else:
        shifts = [_FROM_SUNDAY_ONE, _FROM_SUNDAY_ZERO] if "?" in fields else [_FROM_SUNDAY_ZERO]
    found = (_parts(" ".join([*fields[:-1], _renumbered(fields[-1], shift)]).replace("?", "*")) for shift in shifts)
    return tuple(filter(None, found))


def _renumbered(weekdays: str, shift: int) -> str:
    """The numbers after `#` and `/` are counts, not days."""
    return re.sub(r"(?<![#/\d])\d(?!\d)", lambda day: str(max(int(day[0]) + shift, 0)), weekdays)


def _parts(text: str) -> dict[str, str] | None:
    """None where no one rule says the same. Raises ValueError for a faulty expression."""
    from cronsim import CronSim, CronSimError

    try:
        cron = CronSim(text, datetime(2000, 1, 1))
    except CronSimError as error:
        raise ValueError(str(error).lower()) from None
    weekdays = {_weekday(weekday) for weekday in cron.weekdays}
    days = {-1 if day == CronSim.LAST else day for day in cron.days}
    has_days, has_weekdays = len(days) < 31, weekdays != set(DAYS)
    if CronSim.LAST_WEEKDAY in days or (has_days and has_weekdays and not cron.day_and):
        return None
    is_counted = any(len(weekday) > 2 for weekday in weekdays)
    parts = {
        "FREQ": "MONTHLY" if has_days or is_counted else "DAILY",
        "BYHOUR": _joined(cron.hours),
        "BYMINUTE": _joined(cron.minutes),
        "BYSECOND": _joined(cron.seconds),
    }
    limits = {"BYMONTHDAY": days if has_days else (), "BYDAY": weekdays if has_weekdays else ()}
    parts |= {name: _joined(values) for name, values in limits.items() if values}
    return parts | ({"BYMONTH": _joined(cron.months)} if len(cron.months) < 12 else {})


def _single_run(parts: dict[str, str], last_field: str, setting: Setting) -> Written | None:
    """With its day and month fixed, it serves for one run: in the year that it names, or else the next."""
    numbers = [parts.get(key, "") for key in ("BYMONTH", "BYMONTHDAY", "BYHOUR", "BYMINUTE")]
    if not all(map(str.isdigit, numbers)):
        return None
    month, day, hour, minute = map(int, numbers)
    yesterday = setting.now.astimezone(setting.zone or UTC).date() - timedelta(days=1)
    year = yesterday.year + ((month, day) < (yesterday.month, yesterday.day))
    try:
        return Written.of(
            datetime(int(last_field) if re.fullmatch(r"2\d{3}", last_field) else year, month, day, hour, minute)
        )
    except ValueError:
        return None


def _weekday(item: int | tuple[int, int]) -> str:
    day, nth = item if isinstance(item, tuple) else (item, 0)
    return f"{max(nth, -1) or ''}{DAYS[(day - 1) % 7]}"


def _joined(values: Collection[object]) -> str:
    return ",".join(sorted(map(str, values)))
