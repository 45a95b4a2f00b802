"""Lengths, delays and look-backs: ISO 8601, "90m", "01:30:00", and numbers whose unit the slot gives."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta

from timereader._core.lengths import AMOUNT, ISO_LENGTH, LONGEST, SHORT_LENGTH, UNITS, elapsed, months_in, total
from timereader._core.written import YEARS, Written
from timereader._schema.fields import Field
from timereader._schema.forms import Duration, LookBack
from timereader._schema.inferred import unit_named
from timereader._schema.sent import Length, Point, Sent, Setting, Window

_NUMBER = re.compile(AMOUNT, re.ASCII)
_IN_MONTHS = re.compile(r"-?(\d{1,4})(M|mo|mon|y)")
_ON_A_STOPWATCH = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?", re.ASCII)
_SECONDS_IN = {letter: unit.total_seconds() for letter, unit in UNITS.items()} | {"ms": 0.001}
_LIKELIEST_UNITS = ("m", "s", "h", "d", "ms", "w", "M", "y")


def read(field: Field, setting: Setting) -> Sent | None:
    readings = _readings(field)
    sent = measured(field, readings, setting) if readings else None
    if sent and len(readings) > 1:
        sent.certainty = "likely"
    if isinstance(sent, Window) and field.slot.unit and field.text.isdecimal() and not field.slot.form:
        sent.next_preset = _from_now(_of_a_count(str(max(int(field.text) - 1, 0)), field.slot.unit), -1, setting)
    return sent


def _readings(field: Field) -> tuple[str, ...]:
    """As ISO 8601 durations. There are several where the schema does not give the unit."""
    text, slot = field.text, field.slot
    if ISO_LENGTH.fullmatch(text.upper() if slot.measure else text):
        return (text.upper(),)
    if _NUMBER.fullmatch(text):
        is_any_unit = field.words[-1:] == ("duration",) and not slot.form
        units = (slot.unit,) if slot.unit else _LIKELIEST_UNITS if is_any_unit else ()
        return tuple(_of_a_count(text, unit) for unit in units)
    if not (slot.is_timely or slot.measure):
        return ()
    is_a_preset = slot.measure in ("look_back", "reach") and slot.choices and "period" not in field.words
    if is_a_preset and (unit := unit_named(text)):
        return (_of_a_count("1", unit),)  # "week", out of day, week and month
    if slot.measure == "length" and (match := _ON_A_STOPWATCH.fullmatch(text)):
        first, second, third = match.groups()
        return (f"PT{first}H{second}M{third}S",) if third else (f"PT{first}H{second}M", f"PT{first}M{second}S")
    if match := _IN_MONTHS.fullmatch(text):
        return (_of_a_count(match[1], "y" if match[2] == "y" else "M"),)
    match = SHORT_LENGTH.fullmatch(text.lower().replace(" ", ""))
    return (_of_seconds(total(match.groups()).total_seconds()),) if match else ()


def _of_a_count(count: str, unit: str) -> str:
    if unit in ("M", "y"):
        return f"P{count}{unit.upper()}"
    return _of_seconds(min(float(count) * _SECONDS_IN[unit], LONGEST.total_seconds()))


def _of_seconds(seconds: float) -> str:
    return f"PT{seconds:.3f}S".replace(".000", "")


def measured(field: Field, readings: tuple[str, ...], setting: Setting) -> Sent | None:
    """Lengths as what their slot measures."""
    slot, arguments = field.slot, {field.path: field.value}
    if slot.measure in ("look_back", "reach"):
        may_look_ahead = slot.measure == "reach" and not re.match("-|now", field.text)
        return _window(arguments, readings, may_look_ahead, setting)
    is_a_delay = slot.measure == "delay" or (slot.measure is None and slot.may_repeat and slot.unit is None)
    if is_a_delay and elapsed(readings[0]) and (moment := _from_now(readings[0], 1, setting)):
        return Point(arguments=arguments, readings=(Written.of(moment),), is_relative=True, certainty="likely")
    return Length(arguments=arguments, readings=readings, certainty="sure" if slot.measure else "guess")


def _window(
    arguments: dict[str, Any], readings: tuple[str, ...], may_look_ahead: bool, setting: Setting
) -> Window | None:
    def edge(direction: int, *lengths: str) -> Point | None:
        moments = [moment for iso in lengths if (moment := _from_now(iso, direction, setting))]
        return (
            Point(arguments=arguments, readings=tuple(map(Written.of, moments)), is_relative=True) if moments else None
        )

    start, end = edge(-1, *readings), edge(1, *readings)
    if start is None:
        return None
    ahead = Window(arguments=arguments, start=edge(1, "PT0S"), end=end) if may_look_ahead and end else None
    return Window(arguments=arguments, start=replace(start, purpose="start"), end=None, alternative=ahead)


def _from_now(iso: str, direction: int, setting: Setting) -> datetime | None:
    """None if that leaves the calendar."""
    zone, length = setting.zone or UTC, elapsed(iso)
    try:
        if length is None:
            moment = setting.now.astimezone(zone) + relativedelta(months=direction * round(months_in(iso)))
        else:
            moment = (setting.now + direction * length).astimezone(zone)
    except (ValueError, OverflowError):
        return None
    return moment if moment.year in YEARS else None


def added_up(pieces: list[Length]) -> Length:
    seconds = sum((elapsed(piece.readings[0]) or timedelta()).total_seconds() for piece in pieces)
    arguments = {path: value for piece in pieces for path, value in piece.arguments.items()}
    return replace(pieces[0], arguments=arguments, readings=(_of_seconds(seconds),))


def step_of(form: Duration | LookBack) -> timedelta:
    """The smallest length that the form can spell."""
    letters = {"short": form.units, "iso": "s"}.get(form.spelling, form.spelling[0])
    return min(UNITS[letter] for letter in letters)


def write(length: timedelta, form: Duration | LookBack) -> str | int:
    """A length that is a whole number of the form's steps."""
    if form.spelling not in ("short", "iso"):
        return length // step_of(form)
    letters = form.units if form.spelling == "short" else "hms"
    letter = next(letter for letter, unit in UNITS.items() if letter in letters and not length % unit)
    text = f"{length // UNITS[letter]}{letter}"
    return text if form.spelling == "short" else f"PT{text.upper()}"
