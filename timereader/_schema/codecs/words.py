"""Words such as "tomorrow", "last_week" or "every Thursday at 7pm", and two times in one text."""

import re
from dataclasses import replace
from datetime import timedelta

from timereader._core import rrules, zones
from timereader._core.turn import CLOCK_GRAINS, Value
from timereader._core.written import Written
from timereader._schema.codecs import calendar, epoch, lengths
from timereader._schema.fields import Field
from timereader._schema.forms import Joined
from timereader._schema.sent import Certainty, Point, Repeat, Sent, Setting, Window, points_of

_JOINED = re.compile(r"(.{4,40}?)(?:\.\.|/|,|~| to | - |(?<=:\d\d)-(?=\d\d?:)) ?(\d.{3,40})")
# Between the words of last_week or lastWeek.
_JOINT = re.compile(r"_|(?<=[a-z]{3})(?=[A-Z][a-z]|\d)")
_MAX_WORDS = 80
_TICK = timedelta(microseconds=1)


def read(field: Field, setting: Setting) -> Sent | None:
    slot = field.slot
    if not isinstance(field.value, str) or len(field.text) > _MAX_WORDS:
        return None
    if window := _joined(field, setting):
        return window
    is_expected = slot.is_timely or slot.measure is not None
    # Under any other name, one word such as "May" or "Sunday" is as likely a name.
    if not (is_expected or (" " in field.text and any(map(str.isdigit, field.text))) or slot.may_repeat):
        return None
    words = _JOINT.sub(" ", field.text)
    values = setting.reader.meanings(words, not is_expected)
    if not values:
        return None
    is_on_any_day = slot.form is None and setting.reader.is_a_time_of_day(words)
    sent = _of_values(field, values, setting, is_on_any_day)
    if sent:
        sent.certainty, sent.is_in_words = _certainty(field, sent), True
    return sent


def _certainty(field: Field, sent: Sent) -> Certainty:
    slot = field.slot
    if slot.form:
        return "sure"
    # One of a few fixed choices may be the nearest that the tool has, and "daily" may be the step of a chart.
    if (slot.choices and not slot.may_repeat and not isinstance(sent, Window)) or sent.certainty == "guess":
        return "guess"
    if isinstance(sent, Repeat) and not slot.may_repeat and " " not in field.text:
        return "guess"
    if isinstance(sent, Window) and points_of(sent)[0].readings[0].day is None:
        return "likely"  # a tool's morning need not be ours
    return "sure" if slot.holds == "time" and not slot.choices else "likely"


def _joined(field: Field, setting: Setting) -> Window | None:
    form = field.slot.form
    if isinstance(form, Joined):
        halves = field.text.split(form.separator)
    else:
        halves = list(match.groups()) if (match := _JOINED.fullmatch(field.text)) else []
    if len(halves) != 2:
        return None
    start, end = (_half(replace(field, value=half.strip()), setting) for half in halves)
    if start is None or end is None:
        return None
    arguments = {field.path: field.value}
    start = replace(start, arguments=arguments, write=None, purpose="start")
    end = replace(end, arguments=arguments, write=None, purpose="end")
    return Window(
        arguments=arguments, start=start, end=end, includes_end=field.slot.is_included, certainty=start.certainty
    )


def _half(field: Field, setting: Setting) -> Point | None:
    return calendar.read(field, setting) or (epoch.read(field, setting) if field.slot.is_epoch else None)


def _of_values(field: Field, values: list[Value], setting: Setting, is_on_any_day: bool) -> Sent | None:
    arguments, first = {field.path: field.value}, values[0]
    values = [value for value in values if value.kind == first.kind]
    if first.duration:
        return lengths.measured(field, tuple(value.duration or "" for value in values), setting)
    if first.rrule:
        zone = zones.load_zone(first.zone) if first.zone else None
        readings = tuple(rrules.parts_of(value.rrule or "") for value in values)
        return Repeat(arguments=arguments, readings=readings, zones=(zone,), can_end=False)
    has_clock = first.grain in CLOCK_GRAINS
    starts = tuple(Written.of(v.start) if has_clock else Written(v.start.date()) for v in values if v.start)
    ends = tuple(Written.of(v.end) if has_clock else Written((v.end - _TICK).date()) for v in values if v.end)
    if is_on_any_day:
        # Its zone counts only if the words name another than the person's.
        zone = zones.load_zone(first.zone) if first.zone and first.zone != str(setting.zone) else None
        starts, ends = (tuple(Written(None, edge.clock, zone) for edge in edges) for edges in (starts, ends))
    start = Point(arguments=arguments, readings=starts, is_relative=True) if starts else None
    if start and first.kind == "point" and (has_clock or first.grain == "day"):
        return start
    end = Point(arguments=arguments, readings=ends, is_relative=True, purpose="end") if ends else None
    return Window(
        arguments=arguments, start=start and replace(start, purpose="start"), end=end, includes_end=not has_clock
    )
