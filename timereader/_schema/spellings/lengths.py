"""Lengths and look-backs: ISO 8601, "90m", and numbers whose unit is in a name or a description."""

import re
from datetime import UTC, timedelta

from dateutil.relativedelta import relativedelta

from timereader._core.lengths import AMOUNT, ISO_LENGTH, LONGEST, SHORT_LENGTH, UNITS, elapsed, months_in, total
from timereader._core.names import is_described, is_named, words_of
from timereader._core.written import Written
from timereader._schema.fields import Field
from timereader._schema.sent import Length, Point, Sent, Setting, Window

_NUMBER = re.compile(AMOUNT, re.ASCII)
_IN_MONTHS = re.compile(r"-?(\d{1,4})(M|mo|mon|y)")
_UNIT_WORDS = {
    word: unit
    for unit, words in {
        "s": "seconds secs sec", "m": "minutes mins", "h": "hours hrs", "d": "days nights", "w": "weeks", "M": "months",
    }.items()
    for word in words.split()
}  # fmt: skip
_DESCRIBED_UNIT = re.compile(rf"\b(?:in|of) ({'|'.join(_UNIT_WORDS)})\b|\(({'|'.join(_UNIT_WORDS)})\)", re.IGNORECASE)
_COUNTING_WORDS = {"number", "num", "of", "n", "in", "total"}


def read(field: Field, setting: Setting) -> Sent | None:
    iso = _written(field)
    if iso is None:
        return None
    is_text = not _NUMBER.fullmatch(field.text)
    is_back = is_described("look_back", field.description) or (
        is_named("look_back", field.words) and (is_text or "period" not in field.words)
    )
    if is_back and not is_named("length", field.words):
        return look_back({field.path: field.value}, iso, setting)
    rest = [word for word in field.words if word not in _UNIT_WORDS and word not in _COUNTING_WORDS]
    is_the_length = is_named("length", field.words) or not rest or field.schema.get("format") == "duration"
    return Length(arguments={field.path: field.value}, readings=(iso,), is_guess=not is_the_length)


def _written(field: Field) -> str | None:
    text = field.text
    if ISO_LENGTH.fullmatch(text):
        return text
    if _NUMBER.fullmatch(text):
        unit = unit_of(field)
        if unit == "M":
            return f"P{text}M"
        return as_iso(min(float(text) * UNITS[unit].total_seconds(), LONGEST.total_seconds())) if unit else None
    if not (field.is_timely or is_named("length", field.words) or is_named("look_back", field.words)):
        return None
    if match := _IN_MONTHS.fullmatch(text):
        return f"P{match[1]}{'Y' if match[2] == 'y' else 'M'}"
    match = SHORT_LENGTH.fullmatch(text.lower().replace(" ", ""))
    return as_iso(total(match.groups()).total_seconds()) if match else None


def as_iso(seconds: float) -> str:
    return f"PT{seconds:.3f}S"


def unit_of(field: Field) -> str | None:
    if named := next((_UNIT_WORDS[word] for word in field.words if word in _UNIT_WORDS), None):
        return named
    is_length = is_named("length", field.words) or is_named("look_back", field.words)
    if not is_length:
        return None
    if match := _DESCRIBED_UNIT.search(field.description):
        return _UNIT_WORDS[(match[1] or match[2]).lower()]
    mentioned = {_UNIT_WORDS[word] for word in words_of(field.description) if word in _UNIT_WORDS}
    return mentioned.pop() if len(mentioned) == 1 and not any(map(str.isdigit, field.description)) else None


def is_piece(field: Field) -> bool:
    """Whether it is one of hours, minutes and seconds, which add up."""
    return sum(word in _UNIT_WORDS for word in field.words) == 1 and bool(_NUMBER.fullmatch(field.text))


def group_of(field: Field) -> tuple[str, ...]:
    return tuple(word for word in field.words if word not in _UNIT_WORDS)


def added_up(pieces: list[Length]) -> Length:
    seconds = sum((elapsed(each.readings[0]) or timedelta()).total_seconds() for each in pieces)
    arguments = {path: value for each in pieces for path, value in each.arguments.items()}
    return Length(
        arguments=arguments, readings=(as_iso(seconds),), is_guess=pieces[0].is_guess, purpose=pieces[0].purpose
    )


def look_back(arguments: dict[str, object], iso: str, setting: Setting) -> Window | None:
    now = setting.now.astimezone(setting.zone or UTC)
    try:
        start = now - (elapsed(iso) or relativedelta(months=round(months_in(iso))))
    except (ValueError, OverflowError):
        return None
    edge = Point(arguments=arguments, readings=(Written.of(start),), is_relative=True, purpose="start")
    return Window(arguments=arguments, start=edge, end=None)
