"""Words such as "tomorrow" or "last_week", and two times in one text."""

import re
from dataclasses import replace
from datetime import timedelta

from timereader._core.names import is_named
from timereader._core.turn import CLOCK_GRAINS, Value
from timereader._core.written import Written
from timereader._schema.fields import Field
from timereader._schema.sent import Length, Point, Sent, Setting, Window
from timereader._schema.spellings import calendar

_JOINED = re.compile(r"(.{4,40}?)(?:\.\.|/|,|~| to | - |(?<=:\d\d)-(?=\d\d?:)) ?(\d.{3,40})")
_MAX_WORDS = 80
_TICK = timedelta(microseconds=1)


def read(field: Field, setting: Setting) -> Sent | None:
    if not isinstance(field.value, str) or len(field.text) > _MAX_WORDS:
        return None
    if window := _joined(field, setting):
        return window
    if not (field.is_timely or is_named("length", field.words)):
        return None
    values = setting.read_words(field.text.replace("_", " "))
    sent = of_values({field.path: field.value}, values, field.text) if values else None
    if sent:
        # One of a few fixed choices may be the nearest that the tool has.
        sent.is_guess = "enum" in field.schema or not (field.is_named_time or field.has_time_format)
    return sent


def _joined(field: Field, setting: Setting) -> Window | None:
    match = _JOINED.fullmatch(field.text)
    start, end = (
        (calendar.read(replace(field, value=half), setting) for half in match.groups()) if match else (None,) * 2
    )
    if start is None or end is None:
        return None
    arguments = {field.path: field.value}
    start, end = (replace(edge, arguments=arguments, write=None) for edge in (start, end))
    start.purpose, end.purpose = "start", "end"
    return Window(arguments=arguments, start=start, end=end, is_guess=start.is_guess)


def of_values(arguments: dict[str, object], values: list[Value], text: str) -> Sent | None:
    first = values[0]
    if first.duration:
        return Length(arguments=arguments, readings=tuple(filter(None, (each.duration for each in values))))
    if first.kind == "repeat" or not all(each.start and each.end for each in values):
        return None
    has_clock = first.grain in CLOCK_GRAINS
    starts = tuple(Written.of(each.start) if has_clock else Written(each.start.date()) for each in values if each.start)
    start = Point(arguments=arguments, readings=starts, is_relative=True)
    if first.kind == "point" and (has_clock or first.grain == "day"):
        return start
    ends = tuple(
        Written.of(each.end) if has_clock else Written((each.end - _TICK).date()) for each in values if each.end
    )
    end = Point(arguments=arguments, readings=ends, is_relative=True, purpose="end")
    return Window(arguments=arguments, start=replace(start, purpose="start"), end=end, includes_end=not has_clock)
