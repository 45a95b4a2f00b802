"""Times counted from now: Grafana's and Elasticsearch's now-1M/M, Splunk's -24h@h and GA4's 30daysAgo."""

import re
from datetime import UTC, datetime, timedelta

from dateutil.relativedelta import relativedelta

from timereader._core.lengths import UNITS
from timereader._core.written import ISO_TIME, YEARS, Written, iso_time
from timereader._schema.fields import Field
from timereader._schema.sent import Point, Setting
from timereader._schema.slots import Slot

_STEPS = {
    "d": relativedelta(days=1), "w": relativedelta(weeks=1), "M": relativedelta(months=1),
    "Q": relativedelta(months=3), "y": relativedelta(years=1),
}  # fmt: skip
# After one sign there may be several amounts, as in now-2h30m.
_GRAFANA_STEP = re.compile(r"([+-]?)(\d{1,6}(?:\.\d{1,6})?|(?<=[+-]))([smhHdwMQyY])|/([smhHdwMQyY])")
_GRAFANA = re.compile(rf"(?:now|(?P<anchor>[^|]+)\|\|)(?P<steps>(?:{_GRAFANA_STEP.pattern}){{0,8}})")
_SPLUNK_UNITS = {
    name: unit
    for unit, names in {
        "s": "s sec secs second seconds", "m": "m min mins minute minutes", "h": "h hr hrs hour hours",
        "d": "d day days", "w": "w week weeks", "M": "mon month months", "Q": "q qtr qtrs quarter quarters",
        "y": "y yr yrs year years",
    }.items()
    for name in names.split()
}  # fmt: skip
_SPLUNK_STEP = re.compile(r"([+-])(\d{0,6})([a-z]+)|@([a-z]+)([0-7])?")
_SPLUNK = re.compile(rf"(?:{_SPLUNK_STEP.pattern}){{1,8}}")
_DAYS_AGO = re.compile(r"(\d{1,5})daysAgo", re.IGNORECASE)
_MONDAY, _SUNDAY = 0, 6


def read(field: Field, setting: Setting) -> Point | None:
    now, slot = setting.now.astimezone(setting.zone or UTC), field.slot
    try:
        found = instants(field.text, now, _rounds_up(slot))
    except (ValueError, OverflowError):
        return None
    if slot.bound == "start" and slot.is_included is False and "/" in field.text:
        found = tuple(Written.of(written.moment + timedelta(milliseconds=1)) for written in found)
    if not found or not (slot.is_timely or field.text.startswith("now-")):
        return None
    return Point(arguments={field.path: field.value}, readings=found, is_relative=True)


def _rounds_up(slot: Slot) -> bool:
    """The same text is the start of its unit as a lower bound and the end as an upper, unless it is left out."""
    is_upper = slot.bound == "end" or (slot.bound is None and slot.purpose == "end")
    return is_upper != (slot.is_included is False)


def instants(text: str, now: datetime, rounds_up: bool) -> tuple[Written, ...]:
    """Empty for text that is no date math. A week is rounded both ways, since its first day is the tool's setting."""
    if match := _DAYS_AGO.fullmatch(text):
        return (Written(now.date() - timedelta(days=int(match[1]))),)
    if match := _GRAFANA.fullmatch(text.replace(" ", "")):
        if match["anchor"]:
            if not (anchor := ISO_TIME.fullmatch(match["anchor"])):
                return ()
            moment = iso_time(anchor).moment
            now = moment.replace(tzinfo=moment.tzinfo or now.tzinfo)
        found = [_grafana(match["steps"], now, rounds_up, first_day) for first_day in (_MONDAY, _SUNDAY)]
    elif _SPLUNK.fullmatch(text):
        found = list(filter(None, [_splunk(text, now)]))
    else:
        return ()
    return tuple(dict.fromkeys(Written.of(each) for each in found if each.year in YEARS))


def _grafana(steps: str, moment: datetime, rounds_up: bool, first_day: int) -> datetime:
    direction = "+"
    for sign, count, unit, rounding in _GRAFANA_STEP.findall(steps.replace("H", "h").replace("Y", "y")):
        direction = sign or direction
        if rounding:
            moment = _floor(moment, rounding, first_day)
            moment = _moved(moment, 1, rounding) - timedelta(milliseconds=1) if rounds_up else moment
        else:
            moment = _moved(moment, float(direction + (count or "1")), unit)
    return moment


def _splunk(text: str, moment: datetime) -> datetime | None:
    for sign, count, name, snap, weekday in _SPLUNK_STEP.findall(text):
        if (unit := _SPLUNK_UNITS.get(name or snap)) is None:
            return None
        first_day = (int(weekday or 0) - 1) % 7  # @w0 is Sunday
        moment = _floor(moment, unit, first_day) if snap else _moved(moment, int(sign + (count or "1")), unit)
    return moment


def _moved(moment: datetime, count: float, unit: str) -> datetime:
    if unit in "smh" or (unit in UNITS and count % 1):
        return (moment.astimezone(UTC) + UNITS[unit] * count).astimezone(moment.tzinfo)
    return moment + _STEPS[unit] * count


def _floor(moment: datetime, unit: str, first_day: int) -> datetime:
    if unit in "smh":
        second, minute = moment.second * (unit == "s"), moment.minute * (unit != "h")
        return moment.replace(minute=minute, second=second, microsecond=0)
    day = moment.replace(hour=0, minute=0, second=0, microsecond=0)
    if unit in "dw":
        return day - timedelta(days=(day.weekday() - first_day) % 7 * (unit == "w"))
    months = {"M": 1, "Q": 3, "y": 12}[unit]
    return day.replace(month=(day.month - 1) // months * months + 1, day=1)
