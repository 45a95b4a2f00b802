"""Lengths, delays and look-backs: ISO 8601, "90m", and numbers whose unit the slot gives."""

import re
from datetime import UTC, datetime, timedelta

from dateutil.relativedelta import relativedelta

from timereader._core.lengths import AMOUNT, ISO_LENGTH, LONGEST, SHORT_LENGTH, UNITS, elapsed, months_in, total
from timereader._core.written import Written
from timereader._schema.fields import Field
from timereader._schema.forms import Duration, LookBack
from timereader._schema.sent import Length, Point, Sent, Setting, Window
from timereader._schema.slots import Slot

_NUMBER = re.compile(AMOUNT, re.ASCII)
_IN_MONTHS = re.compile(r"-?(\d{1,4})(M|mo|mon|y)")


def read(field: Field, setting: Setting) -> Sent | None:
    iso = iso_of(field.text, field.slot)
    return None if iso is None else measured(field, (iso,), setting)


def measured(field: Field, readings: tuple[str, ...], setting: Setting) -> Sent | None:
    """Lengths as what their slot measures."""
    slot, arguments = field.slot, {field.path: field.value}
    if slot.measure == "look_back":
        return look_back(arguments, readings, setting)
    is_a_delay = slot.measure == "delay" or (slot.measure is None and slot.may_repeat and slot.unit is None)
    if is_a_delay and (length := elapsed(readings[0])):
        moment = (setting.now + length).astimezone(setting.zone or UTC)
        return Point(arguments=arguments, readings=(Written.of(moment),), is_relative=True, certainty="likely")
    return Length(arguments=arguments, readings=readings, certainty="sure" if slot.measure else "guess")


def iso_of(text: str, slot: Slot) -> str | None:
    if ISO_LENGTH.fullmatch(text.upper() if slot.measure else text):
        return text.upper()
    if _NUMBER.fullmatch(text):
        if slot.unit == "M":
            return f"P{text}M"
        return (
            as_iso(min(float(text) * UNITS[slot.unit].total_seconds(), LONGEST.total_seconds())) if slot.unit else None
        )
    if not (slot.is_timely or slot.measure):
        return None
    if match := _IN_MONTHS.fullmatch(text):
        return f"P{match[1]}{'Y' if match[2] == 'y' else 'M'}"
    match = SHORT_LENGTH.fullmatch(text.lower().replace(" ", ""))
    return as_iso(total(match.groups()).total_seconds()) if match else None


def as_iso(seconds: float) -> str:
    return f"PT{seconds:.3f}S".replace(".000", "")


def added_up(pieces: list[Length]) -> Length:
    seconds = sum((elapsed(piece.readings[0]) or timedelta()).total_seconds() for piece in pieces)
    arguments = {path: value for piece in pieces for path, value in piece.arguments.items()}
    first = pieces[0]
    return Length(
        arguments=arguments,
        readings=(as_iso(seconds),),
        certainty=first.certainty,
        purpose=first.purpose,
        form=first.form,
    )


def look_back(arguments: dict[str, object], readings: tuple[str, ...], setting: Setting) -> Window | None:
    try:
        starts = tuple(Written.of(start_of(iso, setting)) for iso in readings)
    except (ValueError, OverflowError):
        return None
    start = Point(arguments=arguments, readings=starts, is_relative=True, purpose="start")
    return Window(arguments=arguments, start=start, end=None)


def start_of(iso: str, setting: Setting) -> datetime:
    """The moment that long before now."""
    zone, length = setting.zone or UTC, elapsed(iso)
    if length is None:
        return setting.now.astimezone(zone) - relativedelta(months=round(months_in(iso)))
    return (setting.now - length).astimezone(zone)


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
