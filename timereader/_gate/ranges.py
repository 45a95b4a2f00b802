"""The judge of two bounds, apart or joined."""

from datetime import UTC, datetime, timedelta, tzinfo
from itertools import permutations, product
from typing import Any

from timereader._core.turn import Value
from timereader._gate import spelling
from timereader._gate.call import Call, Refuse, Wanted, unlent
from timereader._gate.facts import SLACK, check_length, check_reach
from timereader._gate.forms import Bounds, Duration, Joined
from timereader._gate.lengths import elapsed
from timereader._gate.spelling import MOMENT, Span
from timereader._gate.tool import limits_of
from timereader._gate.windows import ABOUT, Match, WindowJudge, is_edge
from timereader._gate.wording import is_moment

_LONGEST_UNSAID = timedelta(hours=12)
# An end this far from a start that the person named is in the wrong year.
YEAR = timedelta(days=365)
_MAX_PAIRED = 8


class RangeJudge(WindowJudge):
    form: Bounds | Joined

    def __init__(self, call: Call, form: Bounds | Joined) -> None:
        super().__init__(call, form)
        # A length that the person said, and that neither a window nor another argument carries.
        self.loose_length: Wanted | None = None
        lengths, whole = [each for each in call.wanted if each.value.duration], unlent(self.choices)
        if len(lengths) == len(whole) == 1 and not call.takes(Duration):
            time = whole[0]
            is_ahead = time.value.end is None or time.value.end > call.clock.now
            if joined := self._lasting(time, lengths[0]):
                # In "slower than 5 seconds at 3pm yesterday" the length is not the window's, so the model chooses.
                is_sure = is_ahead and (is_moment(time.value) or getattr(form, "stay", False))
                self.choices = [joined] if is_sure else [*self.choices, joined]
            elif is_ahead and time.source == "message" and call.tool.only != "past":
                self.loose_length = lengths[0]

    def _lasting(self, time: Wanted, said: Wanted) -> Wanted | None:
        """One window for "a 30 minute call at 3pm", or for "July 3, for three days"."""
        value, iso, zone = time.value, said.value.duration or "", self.zone(time) or UTC
        length = elapsed(iso)
        if not length or not value.start or value.kind != "point" or value.start.year + length.days // 365 > 9990:
            return None
        if is_moment(value):
            end = value.start + length
        elif value.grain == "day" and "T" not in iso and length.days:
            end = spelling.midnight(value.start.astimezone(zone).date() + length, zone)
        else:
            return None
        value = value.model_copy(update={"kind": "span", "end": end})
        return time._replace(value=value, words=f"{time.words or ''} … {said.words}", is_counted=True)

    def raw(self) -> list[Any]:
        form = self.form
        if isinstance(form, Bounds):
            return [self.call.given(name) for name in form.names]
        raw = self.call.given(form.name)
        halves = [] if raw is None else str(raw).split(form.separator)
        # Between short numbers, the separator is part of words such as "3/4 at 7".
        is_split = len(halves) == 2 and all(len(half.strip()) > 4 or half.strip().isalpha() for half in halves)
        return [half.strip() for half in halves] if is_split else [raw, raw]

    def readings(self, zone: tzinfo | None) -> list[Span]:
        form, raws = self.form, self.raw()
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

    def _end(self, given: Span, raw: object, zone: tzinfo | None) -> datetime | None:
        """The end as a half-open window has it. Words such as "Friday" always include their day."""
        form = self.form
        if given.end and given.is_moment:
            if not form.includes_end:
                return given.end
            return spelling.ceiling(given.end + MOMENT, form.spelling, zone or UTC)
        return given.start if spelling.is_date(raw) and not form.includes_end else given.end

    def agreeing(self) -> list[Match]:
        whole = unlent(self.choices)
        readings = self.readings(self.zone(whole[0]))
        if len(whole) > 1 and None in readings[0] and None in self.raw():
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
        stop = closing.start if is_moment(closing) else closing.end
        if is_moment(closing) and not self.is_days:
            is_closing = is_edge(closing, end) or is_edge(closing, end - MOMENT)
        else:
            named = end - MOMENT if self.form.includes_end else end
            latest = spelling.ceiling(closing.end, self.form.spelling, zone)
            is_closing = spelling.floor(closing.start, self.form.spelling, zone) <= named and end <= latest
        if not (is_edge(opening, start) and is_closing):
            return None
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
            return self.fill(wanted) if None in given else self._whole(wanted)
        if wanted.is_lent:
            return None  # else the day would vouch for any hour of it, and the person named the hour
        if is_moment(value) and not self.is_days:
            # "At 3pm" says when it starts; how long it lasts is the model's to say.
            if not (start and end and start < end < start + YEAR) or self._reaches_another(value, end):
                return None
            if not (is_edge(value, start) or self._looks_around(value, start, end)):
                return None
            is_covered = outer.start and outer.end and start <= outer.start and end >= outer.end
            return Match(Span(start, end), "widened" if is_covered else "inside", wanted)
        for edge in (start, end):
            if edge and ((outer.start and edge < outer.start) or (outer.end and edge > outer.end)):
                return None
        if start and end and end <= start:
            return None
        return Match(self._closed(Span(start, end), wanted), "inside", wanted)

    def _looks_around(self, value: Value, start: datetime, end: datetime) -> bool:
        """A search for what happened "at 3pm" may begin a little before, or take a part of that hour."""
        assert value.start and value.end
        is_around = value.start - ABOUT < start <= value.start < end
        return value.start < self.call.clock.now and (is_around or value.start <= start < end <= value.end)

    def _reaches_another(self, value: Value, end: datetime) -> bool:
        """Whether the end may be meant as a later time that the person named, and so must agree with that one."""
        start = value.start
        assert start
        later = [at for each in unlent(self.choices) if (at := each.value.start) and at - start >= SLACK]
        return any(at <= end or end - start > _LONGEST_UNSAID for at in later)

    def _rounded(self, span: Span, zone: tzinfo) -> Span:
        start, end, spelled = span.start, span.end, self.form.spelling
        return Span(start and spelling.floor(start, spelled, zone), end and spelling.ceiling(end, spelled, zone))

    def _closed(self, span: Span, wanted: Wanted | None) -> Span:
        """An open end, closed where the tool's facts say that nothing lies beyond."""
        call, (start, end) = self.call, span
        if self.form.required or isinstance(self.form, Joined):
            start = start or limits_of(call.tool, call.clock.now).earliest
            end = end or (call.present if call.tool.only == "past" else None)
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
        value, names = wanted.value, " and ".join(self.form.names)
        if self.loose_length:
            raise Refuse("several", f"Give {names} yourself. The person named {wanted} and {self.loose_length}.")
        is_ahead = value.start and value.start > self.call.clock.now
        if is_moment(value) and value.grain != "hour" and is_ahead and not self.is_days:
            # A meeting "at 3:30pm" is not one minute long.
            raise Refuse("missing", f"The person named a start, {wanted}, and no end. Give {names}, or ask them.")
        return self._whole(wanted)

    def _whole(self, wanted: Wanted) -> Match:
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
