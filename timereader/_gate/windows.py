"""The judge of instants, days and ranges."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import permutations, product
from typing import Any, NamedTuple

from timereader._core import zones
from timereader._core.turn import Value
from timereader._gate import spelling
from timereader._gate.call import Call, Refuse, Unsettled, Wanted, sent_text, unreadable
from timereader._gate.decision import Change, Fit
from timereader._gate.facts import SLACK, check_length, check_reach
from timereader._gate.forms import Bounds, Day, Duration, Instant, Joined, Recurrence, WindowForm
from timereader._gate.lengths import elapsed
from timereader._gate.spelling import MOMENT, Given
from timereader._gate.wording import is_moment
from timereader._guard.clock import app_zone

_FURTHEST_OCCURRENCE = timedelta(days=3660)
_WIDEST_OFFSET = timedelta(hours=14)
_LONGEST_UNSAID = timedelta(hours=12)
_MAX_PAIRED = 8


class Span(NamedTuple):
    """Half-open. An instant has `start == end`."""

    start: datetime | None
    end: datetime | None


class Match(NamedTuple):
    span: Span
    fit: Fit
    wanted: Wanted


def judge_window(call: Call, form: WindowForm) -> None:
    (_Range(call, form) if isinstance(form, Bounds | Joined) else _Single(call, form)).judge()


class _Judge:
    """The steps that all these forms share. A subclass says how its form is read, matched and filled."""

    def __init__(self, call: Call, form: WindowForm) -> None:
        self.call, self.form = call, form
        self.choices = [each for each in call.wanted if each.value.kind != "duration"]
        self.named_zone = self._named_zone()

    def readings(self, zone: tzinfo | None) -> list[Span]:
        """The ways to read the model's arguments; none if they are missing."""
        raise NotImplementedError

    def match(self, given: Span, wanted: Wanted) -> Match | None:
        raise NotImplementedError

    def fill(self, wanted: Wanted) -> Match:
        raise NotImplementedError

    def written(self, span: Span, zone: tzinfo) -> dict[str, Any]:
        raise NotImplementedError

    def checked(self, span: Span, zone: tzinfo) -> Span:
        """A span that is about to be sent, as the form will hold it."""
        raise NotImplementedError

    def agreeing(self) -> list[Match]:
        found = (
            self.match(given, self._occurrence(wanted, given))
            for wanted in self.choices
            for given in self.readings(self.zone(wanted))
        )
        return list(filter(None, found))

    def judge(self) -> None:
        call, form, choices = self.call, self.form, self.choices
        first = next((each for each in choices if not each.is_lent), None)
        readings = self.readings(self.zone(first))
        if not readings:
            if wanted := call.to_fill(form, choices, is_needed=isinstance(form, Bounds | Joined)):
                self._send(*self._filled(wanted), "filled")
            return
        if first and (matches := self.agreeing()):
            best = [each for each in matches if each.fit != "inside"] or matches
            if len(readings) > 1 and len({each.span for each in best}) > 1:
                raise Unsettled(form.name)
            self._send(*best[0], "kept")
        elif first and call.replaces(form, choices, self._advice(first)):
            self._send(*self._filled(first), "replaced")
        elif len(readings) > 1:
            raise Unsettled(form.name)
        else:
            self._send(readings[0], None, first, "allowed" if first else "kept")

    def zone_name(self, wanted: Wanted | None) -> str | None:
        # A date is that of the place named ("11pm PT"); a time without an offset is the person's.
        is_local = self.form.spelling == "date" or self.form.zone_argument or isinstance(self.form, Day)
        said = wanted.value.zone if wanted and is_local else None
        return self.named_zone or said or self.call.clock.zone

    def zone(self, wanted: Wanted | None) -> tzinfo | None:
        if name := self.zone_name(wanted):
            return zones.load_zone(name)
        edge = wanted and wanted.source == "control" and (wanted.value.start or wanted.value.end)
        return edge.tzinfo if edge and self.form.spelling == "date" else None

    def _named_zone(self) -> str | None:
        name = self.form.zone_argument
        raw = self.call.given(name) if name else None
        try:
            named = app_zone(raw)
        except ValueError:
            raise unreadable(name or "", raw, "an IANA zone such as Europe/Berlin") from None
        # Days and repeats are the person's own, whichever zone the model names.
        is_own = self.form.spelling == "date" or any(each.value.kind == "repeat" for each in self.choices)
        return None if is_own and self.choices and self.call.clock.zone else named

    def _occurrence(self, wanted: Wanted, given: Span) -> Wanted:
        """A repeat as its one occurrence that the argument may mean: the first, for a tool that takes the rule."""
        value = wanted.value
        if value.kind != "repeat" or not value.start or not value.end:
            return wanted
        start, length = value.start, value.end - value.start
        if given.start and not self.call.takes(Recurrence) and given.start - start < _FURTHEST_OCCURRENCE:
            start = next(iter(value.occurrences(1, max(given.start, start) - length)), start)
        return wanted._replace(
            value=value.model_copy(update={"kind": "point", "start": start, "end": start + length, "rrule": None})
        )

    def _filled(self, wanted: Wanted) -> Match:
        if wanted.value.kind == "repeat" and not self.call.takes(Recurrence):
            raise Refuse(
                "misfit", f"This tool cannot repeat, and the person asked for {wanted}. Call it for each time."
            )
        return self.fill(self._occurrence(wanted, Span(None, None)))

    def _advice(self, wanted: Wanted) -> str:
        with suppress(Refuse, Unsettled):
            return sent_text(self._values(self._filled(wanted).span, wanted))
        return ""

    def _values(self, span: Span, wanted: Wanted | None) -> dict[str, Any]:
        form, name = self.form, self.zone_name(wanted)
        edges = [edge for edge in span if edge]
        if name is None and form.spelling == "wall" and not form.zone_argument:
            raise Unsettled(form.name)
        zone = self.zone(wanted) or (edges[0].tzinfo if edges else None) or UTC
        if form.spelling == "wall":
            near = [*edges, *(edge - MOMENT for edge in edges[1:] if getattr(form, "includes_end", False))]
            is_unclear = any(spelling.is_repeated(edge, zone) for edge in near)
            if form.zone_argument and (is_unclear or not _is_iana(name)):
                name, zone = "UTC", UTC
            elif is_unclear:
                raise Refuse(
                    "misfit", "That local time happens twice, and this tool cannot tell which. Tell the person."
                )
        values = self.written(span, zone)
        if form.zone_argument and _is_iana(name):
            values[form.zone_argument] = name
        return values

    def _send(self, span: Span, fit: Fit | None, wanted: Wanted | None, change: Change) -> None:
        zone = self.zone(wanted)
        span = self.checked(span, zone or UTC)
        is_days = self.form.spelling == "date" or isinstance(self.form, Day)
        if is_days and zone is None and wanted:
            raise Unsettled(self.form.name)
        slack = SLACK if not is_days else timedelta() if zone else _WIDEST_OFFSET
        reach = span
        if wanted and wanted.value.start and fit == "widened":
            reach = Span(wanted.value.start, span.end)  # what widening adds may lie beyond the retention
        check_reach(self.call, *reach, slack)
        values = self._values(span, wanted)
        if wanted and fit == "widened" and is_days:
            self.call.check_widening(values, wanted)
        self.call.send(self.form, values, wanted, change, fit)


def _is_iana(name: str | None) -> bool:
    return name is not None and name.lower() in zones.zone_names()


def _holds(value: Value, instant: datetime) -> bool:
    start = value.start
    if start and value.grain != "second":
        start = start.replace(second=0, microsecond=0)  # "in 20 minutes", for a model that knows no seconds
    if start is None:
        return value.end is None or instant <= value.end  # "by 5pm" allows 5pm
    return start <= instant and (value.end is None or instant < value.end)


class _Single(_Judge):
    """An instant or a day."""

    def readings(self, zone: tzinfo | None) -> list[Span]:
        raw = self.call.given(self.form.name)
        found = [] if raw is None else spelling.read(self.call, self.form.name, raw, self.form.spelling, zone)
        if isinstance(self.form, Day):
            found = [
                Given(*spelling.whole_day(each.start, zone or each.start.tzinfo or UTC))
                if each.start and each.is_moment
                else each
                for each in found
            ]
        return list(dict.fromkeys(Span(*each) for each in found))

    def match(self, given: Span, wanted: Wanted) -> Match | None:
        value, (start, end) = wanted.value, given
        is_instant = isinstance(self.form, Instant)
        if is_instant and wanted.is_lent:
            return None
        if given == (value.start, value.end):
            return self.fill(wanted)
        if start is None or end is None:
            return None
        if start == end:
            if not _holds(value, start):
                return None
            is_exact = value.start and abs(start - value.start) < SLACK and self._starts(wanted)
            return Match(given, "exact" if is_exact else "inside", wanted)
        if value.start and value.end and start <= value.start and value.end <= end:
            return self.fill(wanted)
        overlaps = (value.end is None or start < value.end) and (value.start is None or value.start < end)
        return Match(given, "inside", wanted) if overlaps else None

    def _starts(self, wanted: Wanted) -> bool:
        """Whether the time's start stands for it: "3pm", or "3 to 5pm" for a tool that also takes the length."""
        return is_moment(wanted.value) or (self.call.takes(Duration) and wanted.has_said_length)

    def fill(self, wanted: Wanted) -> Match:
        start, end = wanted.value.start, wanted.value.end
        if isinstance(self.form, Instant):
            if start and self._starts(wanted):
                return Match(Span(start, start), "exact", wanted)
        elif start and end:
            day = spelling.whole_day(start, self.zone(wanted) or UTC)
            if end <= day[1]:
                return Match(Span(*day), "exact" if day == (start, end) else "widened", wanted)
        raise self._too_wide(f"the person asked for {wanted}")

    def _too_wide(self, what: str) -> Refuse:
        unit = "moment" if isinstance(self.form, Instant) else "day"
        return Refuse(
            "misfit", f"{self.form.name} takes one {unit}, and {what}. Give a {unit} inside it, or ask them which."
        )

    def checked(self, span: Span, zone: tzinfo) -> Span:
        start, end = span
        if start is None or (
            start != end if isinstance(self.form, Instant) else span != spelling.whole_day(start, zone)
        ):
            raise self._too_wide(f"{sent_text({self.form.name: self.call.given(self.form.name)})} is not one")
        return span

    def written(self, span: Span, zone: tzinfo) -> dict[str, Any]:
        assert span.start
        return {self.form.name: spelling.write(span.start, self.form.spelling, zone)}


class _Range(_Judge):
    """Two bounds, apart or joined."""

    form: Bounds | Joined

    def __init__(self, call: Call, form: Bounds | Joined) -> None:
        super().__init__(call, form)
        lengths = [each for each in call.wanted if each.value.duration]
        whole = [each for each in self.choices if not each.is_lent]
        if len(lengths) == len(whole) == 1 and not call.takes(Duration):
            # "A 30 minute call at 3pm" is one window.
            (time,), length = whole, elapsed(lengths[0].value.duration or "")
            if length and time.value.start and is_moment(time.value):
                value = time.value.model_copy(update={"kind": "span", "end": time.value.start + length})
                self.choices = [time._replace(value=value, words=f"{time.words or ''} … {lengths[0].words}")]

    def _raw(self) -> list[Any]:
        form = self.form
        if isinstance(form, Bounds):
            return [self.call.given(name) for name in form.names]
        raw = self.call.given(form.name)
        halves = [] if raw is None else str(raw).split(form.separator)
        # Between short numbers, the separator is part of words such as "3/4 at 7".
        is_split = len(halves) == 2 and all(len(half.strip()) > 4 or half.strip().isalpha() for half in halves)
        return [half.strip() for half in halves] if is_split else [raw, raw]

    def readings(self, zone: tzinfo | None) -> list[Span]:
        form, raws = self.form, self._raw()
        if raws == [None, None]:
            return []
        starts, ends = (
            [None] if raw is None else spelling.read(self.call, name, raw, form.spelling, zone)
            for name, raw in zip((form.names[0], form.names[-1]), raws, strict=True)
        )
        pairs = zip(starts, ends, strict=True) if raws[0] == raws[1] else product(starts, ends)
        spans = [Span(start and start.start, end and self._end(end, raws[1], zone)) for start, end in pairs]
        forward = [span for span in spans if not (span.start and span.end and span.end <= span.start)]
        if not forward:
            included = "included" if form.includes_end else "not included"
            raise Refuse("unreadable", f"The range is empty or ends before it starts. Its end is {included}.")
        return list(dict.fromkeys(forward))

    def _end(self, given: Given, raw: object, zone: tzinfo | None) -> datetime | None:
        """The end as a half-open window has it. Words such as "Friday" always include their day."""
        form = self.form
        if given.end and given.is_moment:
            if not form.includes_end:
                return given.end
            return spelling.ceiling(given.end + MOMENT, form.spelling, zone or UTC)
        return given.start if spelling.is_date(raw) and not form.includes_end else given.end

    def agreeing(self) -> list[Match]:
        whole = [each for each in self.choices if not each.is_lent]
        readings = self.readings(self.zone(whole[0]))
        if len(whole) > 1 and None in readings[0] and None in self._raw():
            self.call.to_fill(self.form, whole, is_needed=True)
        # "Arrive on the 20th, leave on the 23rd": each bound has a mention of its own.
        pairs = permutations([each for each in whole if each.value.kind == "point"][:_MAX_PAIRED], 2)
        between = (self._between(given, *pair) for pair in pairs for given in readings)
        return super().agreeing() or list(filter(None, between))

    def _between(self, given: Span, first: Wanted, last: Wanted) -> Match | None:
        start, end, closing = given.start, given.end, last.value
        if not (start and end and closing.start and closing.end):
            return None
        zone = self.zone(first) or UTC
        opening = first.value
        if self.form.spelling == "date" and opening.start:
            opening = opening.model_copy(update={"start": spelling.floor(opening.start, "date", zone)})
        if not (
            _holds(opening, start) and closing.start <= end <= spelling.ceiling(closing.end, self.form.spelling, zone)
        ):
            return None
        stop = closing.start if is_moment(closing) else closing.end
        value = first.value.model_copy(update={"kind": "span", "end": stop})
        wanted = first._replace(value=value, words=first.words and f"{first.words} … {last.words}")
        is_covered = value.start is not None and start <= value.start and stop <= end
        return Match(given, "exact" if given == (value.start, stop) else "widened" if is_covered else "inside", wanted)

    def match(self, given: Span, wanted: Wanted) -> Match | None:
        value = wanted.value
        outer = self._rounded(Span(value.start, value.end), self.zone(wanted) or UTC)
        # A model writes 23:59:59 for midnight and drops seconds; such an edge means the person's.
        reach = timedelta(seconds=1) if value.grain == "second" else SLACK
        start, end = (
            own
            if edge is None or (own and abs(edge - own) <= reach and not _is_said_apart(edge, own, is_end))
            else edge
            for edge, own, is_end in zip(given, outer, (False, True), strict=True)
        )
        if (start, end) == outer:
            return self.fill(wanted)
        if is_moment(value) and self.form.spelling != "date":
            # "At 3pm" says when it starts; how long it lasts is the model's to say.
            if not (start and end and start < end and _holds(value, start)) or self._reaches_another(start, end):
                return None
            is_covered = start == outer.start and outer.end is not None and end > outer.end
            return Match(Span(start, end), "widened" if is_covered else "inside", wanted)
        for edge in (start, end):
            if edge and ((outer.start and edge < outer.start) or (outer.end and edge > outer.end)):
                return None
        if start and end and end <= start:
            return None
        return Match(self._closed(Span(start, end), wanted), "inside", wanted)

    def _reaches_another(self, start: datetime, end: datetime) -> bool:
        """Whether the end may be meant as a later time that the person named, and so must agree with that one."""
        later = [at for each in self.choices if not each.is_lent and (at := each.value.start) and at - start >= SLACK]
        return any(at <= end or end - start > _LONGEST_UNSAID for at in later)

    def _rounded(self, span: Span, zone: tzinfo) -> Span:
        start, end, spelled = span.start, span.end, self.form.spelling
        return Span(start and spelling.floor(start, spelled, zone), end and spelling.ceiling(end, spelled, zone))

    def _closed(self, span: Span, wanted: Wanted | None) -> Span:
        """An open end, closed where the tool's facts say that nothing lies beyond."""
        call, (start, end) = self.call, span
        if self.form.required or isinstance(self.form, Joined):
            tool, now = call.tool, call.clock.now
            start = start or (now if tool.only == "future" else now - tool.retention if tool.retention else None)
            end = end or (call.present if tool.only == "past" else None)
            if start is None or end is None:
                side = "start" if start is None else "end"
                if wanted is None:
                    raise Refuse("missing", f"The range has no {side}. Give one, or ask the person.")
                raise Refuse("misfit", f"This tool needs both ends, and {wanted} has no {side}. Give one, and say so.")
            if end <= start:
                check_reach(call, *span, timedelta())
                raise Refuse("misfit", "Nothing that this tool can take lies in that range. Tell the person.")
        return Span(start, end)

    def fill(self, wanted: Wanted) -> Match:
        span = self._closed(Span(wanted.value.start, wanted.value.end), wanted)
        rounded = self._rounded(span, self.zone(wanted) or UTC)
        return Match(rounded, "exact" if rounded == span else "widened", wanted)

    def checked(self, span: Span, zone: tzinfo) -> Span:
        start, end = span = self._rounded(self._closed(span, None), zone)
        if self.form.spelling == "date" and start and end:
            check_length(self.call, end.astimezone(zone).date() - start.astimezone(zone).date())
        else:
            stop = end or (self.call.present if self.call.tool.only == "past" else None)
            # Rounding both ends outwards must not make "the last 7 days" too long for a limit of 7 days.
            check_length(self.call, stop - start - spelling.tick(self.form.spelling) if start and stop else None)
        return span

    def written(self, span: Span, zone: tzinfo) -> dict[str, Any]:
        form, (start, end) = self.form, span
        last = end - MOMENT if end and form.includes_end else end
        edges = [edge and spelling.write(edge, form.spelling, zone) for edge in (start, last)]
        if isinstance(form, Joined):
            return {form.name: form.separator.join(map(str, edges))}
        return {name: edge for name, edge in zip(form.names, edges, strict=True) if edge is not None}


def _is_said_apart(edge: datetime, own: datetime, is_end: bool) -> bool:
    """A whole minute off is another time, but for an end at 23:59 that stands for midnight."""
    return abs(edge - own) == SLACK and not (is_end and edge < own)
