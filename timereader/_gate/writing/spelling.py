"""Spelling a time in a declared form. Where the form cannot hold it, that is a refusal."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from itertools import islice
from typing import Any, NamedTuple

from timereader._core import tolerances, zones
from timereader._core.lengths import LONGEST, elapsed, rfc3339_length
from timereader._core.rrules import wall_times
from timereader._core.turn import Value
from timereader._gate.call import Call
from timereader._gate.wording import is_moment, names_text, value_text
from timereader._gate.writing.stops import Refuse, Unsettled
from timereader._schema.codecs import instants, lengths
from timereader._schema.codecs.instants import MOMENT
from timereader._schema.forms import Bounds, Day, Duration, Form, Instant, Joined, LookBack, Recurrence, WindowForm
from timereader._schema.tool import forms_of, limits_of


class Spelled(NamedTuple):
    """The arguments by their paths. `is_wider` says that they cover more than the time, and `is_cut` less.

    `is_misfit` says that the form made them wider by more than a pause or a second.
    """

    values: dict[str, Any]
    is_wider: bool = False
    is_misfit: bool = False
    is_cut: bool = False


def takes(call: Call, *kinds: type) -> bool:
    return any(isinstance(form, kinds) for form in forms_of(call.tool))


def spelled(value: Value, form: Form, call: Call, named_zone: str | None) -> Spelled:
    """`named_zone` is the one that the model put in the form's zone argument."""
    match form:
        case Duration():
            return _duration(value, form, call)
        case LookBack():
            return _look_back(value, form, call)
        case Recurrence():
            return _recurrence(value, form, call)
    assert isinstance(form, WindowForm)
    is_rule_filled = call.tool.schema is None and takes(call, Recurrence)
    if value.rrule and not (call.takes_a_repeat or is_rule_filled):
        advice = "Send the rule too." if takes(call, Recurrence) else "This tool cannot repeat: call it for each time."
        raise _misfit(f"The person asked for {value_text(value)}. {advice}")
    return _Window(value, form, call, named_zone).spelled()


def _misfit(sentence: str) -> Refuse:
    return Refuse("misfit", sentence)


def _rounded_up(length: timedelta, step: timedelta) -> timedelta:
    return length + -length % step


def _duration(value: Value, form: Duration, call: Call) -> Spelled:
    length = value.end - value.start if value.start and value.end else elapsed(value.duration or "")
    if form.spelling == "iso" and value.duration and (length or not call.tool.longest):
        return Spelled({form.name: rfc3339_length(value.duration)}, is_wider=bool(length and length.microseconds))
    if not length:
        raise _misfit(f"{value_text(value)} has no fixed length. Ask the person for it in days or weeks.")
    sent = _rounded_up(length, lengths.step_of(form))
    return Spelled({form.name: lengths.write(sent, form)}, sent != length, sent != length)


def _look_back(value: Value, form: LookBack, call: Call) -> Spelled:
    """A model counts back from the message, and the tool from the call, so the pause between them is added."""
    now, tool, step, minute = call.clock.now, call.tool, lengths.step_of(form), tolerances.minutes("clock")
    start = value.start or (now - tool.retention if tool.retention else None)
    if start is None or start >= call.moment or value.rrule or now - start >= LONGEST:
        raise _misfit(f"This tool looks back from now, which cannot cover {value_text(value)}. Tell the person.")
    sent, unpaused = _rounded_up(call.moment - start, step), _rounded_up(now - start, step)
    if tool.longest and unpaused <= tool.longest < sent and call.moment - now <= minute:
        # The seconds that the model took must not put "the last 7 days" over a limit of 7 days.
        return Spelled({form.name: lengths.write(unpaused, form)}, is_cut=True)
    end = value.end or call.moment
    is_wider = sent != call.moment - start or end < call.moment
    return Spelled({form.name: lengths.write(sent, form)}, is_wider, end < now or unpaused - (now - start) >= minute)


def _recurrence(value: Value, form: Recurrence, call: Call) -> Spelled:
    assert value.rrule
    rule = value.rrule.rpartition("RRULE:")[2]
    has_start = form.spelling == "full" or takes(call, Instant, Day, Bounds, Joined)
    is_the_persons = "DTSTART" in value.rrule
    if is_the_persons and not has_start and (value.zone != call.clock.zone or _needs_its_start(value, call.clock.now)):
        raise _misfit(f"This tool takes a rule without its start or zone, and {value_text(value)} needs them.")
    return Spelled({form.name: {"full": value.rrule, "line": f"RRULE:{rule}", "bare": rule}[form.spelling]})


def _needs_its_start(value: Value, now: datetime) -> bool:
    """Whether the rule falls on other days when the tool counts it from now."""
    assert value.rrule and value.start
    rule = value.rrule.rpartition("RRULE:")[2]
    if re.match("FREQ=(HOUR|MINUTE|SECOND)LY", rule):
        return value.start - now > timedelta(days=1)
    counted = islice(wall_times(re.sub(r";UNTIL=\w+", "", rule), now.replace(tzinfo=None)), 2)
    return any(own.date() != other.date() for own, other in zip(value.occurrences(2), counted, strict=False))


@dataclass(frozen=True)
class _Window:
    """An instant, a day or a range."""

    value: Value
    form: WindowForm
    call: Call
    named_zone: str | None

    @property
    def _is_days(self) -> bool:
        return self.form.spelling == "date" or isinstance(self.form, Day)

    @property
    def _zone_name(self) -> str | None:
        """A date is that of the place named ("11pm PT"), whichever zone the model names."""
        said = self.value.zone if self._is_days or self.form.zone_argument else None
        named = None if self.form.spelling == "date" and self.call.clock.zone else self.named_zone
        return named or said or self.call.clock.zone

    @property
    def _zone(self) -> tzinfo:
        edge = self.value.start or self.value.end
        return zones.load_zone(self._zone_name) if self._zone_name else (edge and edge.tzinfo) or self.call.home

    def spelled(self) -> Spelled:
        start, end = said = self.value.start, self.value.end
        form, zone = self.form, self._zone
        if isinstance(form, Instant):
            has_length = self.value.kind == "span" and takes(self.call, Duration)
            is_timed = self.value.grain in ("hour", "minute", "second") and (self.value.kind != "span" or has_length)
            if start is None or not is_timed:
                raise self._too_wide("moment")
            return Spelled(self._arguments(start, None))
        if isinstance(form, Day):
            if start is None or end is None or end > instants.whole_day(start, zone)[1]:
                raise self._too_wide("day")
            day = instants.whole_day(start, zone)
            return Spelled(self._arguments(day[0], None), day != said, day != said)
        closed = start, end = self._closed(start, end)
        start = start and instants.floor(start, form.spelling, zone)
        end = end and instants.ceiling(end, form.spelling, zone)
        is_wider = (start, end) != closed
        return Spelled(self._arguments(start, end), is_wider, is_wider and self._is_days)

    def _too_wide(self, unit: str) -> Refuse:
        asked = f"{names_text(self.form.names)} takes one {unit}, and {value_text(self.value)} is not one."
        return _misfit(f"{asked} Give a {unit} inside it, or ask the person which.")

    def _closed(self, start: datetime | None, end: datetime | None) -> tuple[datetime | None, datetime | None]:
        """An open end, closed where the tool's facts say that nothing lies beyond."""
        call = self.call
        if not (self.form.required or isinstance(self.form, Joined)):
            return start, end
        start = start or limits_of(call.tool, call.clock.now).earliest
        end = end or (call.present if call.tool.only == "past" else None)
        if start is None or end is None:
            side = "start" if start is None else "end"
            raise _misfit(
                f"This tool needs both ends, and {value_text(self.value)} has no {side}. Give one, and say so."
            )
        if end <= start:
            raise _misfit("Nothing that this tool can take lies in that range. Tell the person.")
        return start, end

    def _arguments(self, start: datetime | None, end: datetime | None) -> dict[str, Any]:
        form, name, zone = self.form, self._zone_name, self._zone
        names_its_zone = form.zone_argument is not None and not self.named_zone
        last = end - MOMENT if end and isinstance(form, Bounds | Joined) and form.includes_end else end
        if form.spelling == "wall":
            if name is None and not names_its_zone:
                raise Unsettled(form)
            is_unclear = any(instants.is_repeated(edge, zone) for edge in (start, end, last) if edge)
            if names_its_zone and (is_unclear or not _is_iana(name)):
                name, zone = "UTC", zones.load_zone("UTC")
            elif is_unclear:
                raise _misfit("That local time happens twice, and this tool cannot tell which. Tell the person.")
        edges = [edge and instants.write(edge, form.spelling, zone) for edge in (start, last)]
        if isinstance(form, Joined):
            values: dict[str, Any] = {form.name: form.separator.join(map(str, edges))}
        else:
            values = {path: edge for path, edge in zip(form.names, edges, strict=False) if edge is not None}
        if form.zone_argument and names_its_zone and _is_iana(name):
            values[form.zone_argument] = name
        return values


def _is_iana(name: str | None) -> bool:
    return name is not None and name.lower() in zones.zone_names()


def is_a_start_alone(value: Value, now: datetime) -> bool:
    """A meeting "at 3:30pm" is not one minute long."""
    return is_moment(value) and value.grain != "hour" and value.start is not None and value.start > now
