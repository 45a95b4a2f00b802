"""The judge of two bounds, apart or joined."""

from datetime import UTC, datetime, timedelta, tzinfo
from itertools import product
from typing import Any

from timereader._core.lengths import elapsed
from timereader._core.written import Written
from timereader._gate.declared import spelling
from timereader._gate.declared.call import Call, unlent
from timereader._gate.declared.spelling import MOMENT, Span
from timereader._gate.declared.wanted import Wanted
from timereader._gate.declared.windows import Match, WindowJudge
from timereader._gate.facts import SLACK
from timereader._gate.verdicts import Refuse, Verdict
from timereader._gate.wording import is_moment
from timereader._schema.forms import Bounds, Duration, Joined
from timereader._schema.sent import Point, Sent, Window
from timereader._schema.tool import limits_of


class RangeJudge(WindowJudge):
    form: Bounds | Joined

    def __init__(self, call: Call, form: Bounds | Joined) -> None:
        super().__init__(call, form)
        # A length that the person said, and that neither a window nor another argument carries.
        self.loose_length: Wanted | None = None
        lengths, whole = self.lengths, unlent(self.choices)
        if len(lengths) == len(whole) == 1 and not call.takes(Duration):
            time = whole[0]
            is_ahead = time.value.end is None or time.value.end > call.clock.now
            if joined := self._lasting(time, lengths[0]):
                # In "slower than 5 seconds at 3pm yesterday" the length is not the window's, so the model chooses.
                is_sure = is_ahead and (is_moment(time.value) or getattr(form, "stay", False))
                self.choices = [joined] if is_sure else [*self.choices, joined]
            elif is_ahead and time.source == lengths[0].source == "message" and call.tool.only != "past":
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
        words = f"{time.words or ''} … {said.words}"
        return time._replace(value=value, words=words, is_counted=True, entries=time.entries + said.entries)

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
            [None] if raw is None else spelling.read(self.call, name, raw, self.spelling, zone)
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
            return spelling.ceiling(given.end + MOMENT, self.spelling, zone or UTC)
        return given.start if spelling.is_date(raw) and not form.includes_end else given.end

    def as_sent(self, span: Span, zone: tzinfo) -> Sent:
        def edge(instant: datetime | None, side: str) -> Point | None:
            if instant is None:
                return None
            written = Written.of(instant.astimezone(zone) if self.named_zone else instant)
            if self.spelling == "date":
                written = Written((instant - MOMENT * (side == "end")).astimezone(zone).date())
            return Point(arguments={}, readings=(written,), purpose=side)

        return Window(
            arguments={}, start=edge(span.start, "start"), end=edge(span.end, "end"),
            includes_end=self.spelling == "date", is_stay=getattr(self.form, "stay", False),
        )  # fmt: skip

    def fitted(self, given: Span, wanted: Wanted, verdict: Verdict) -> Match:
        value, whole = wanted.value, unlent(self.choices)
        is_half = None in given and None in self.raw()
        if is_half and len(whole) > 1 and (self.form.required or self.call.is_by_hand):
            self.to_fill(self.choices, self.entries, is_needed=True)
        outer = self._rounded(Span(value.start, value.end), self.zone(wanted) or UTC)
        # A model writes 23:59:59 for midnight and drops seconds; such an edge means the person's.
        reach = timedelta(seconds=1) if value.grain == "second" else SLACK
        start, end = (
            own
            if edge is None or (own and abs(edge - own) <= reach and not _is_said_apart(edge, own, is_end))
            else edge
            for edge, own, is_end in zip(given, outer, (False, True), strict=True)
        )
        is_open_enough = not self.form.required and (
            is_moment(value) or outer.end is None or outer.end >= self.call.clock.now
        )
        if not self.call.is_by_hand and (not is_half or is_open_enough):
            return Match(given, "exact" if (start, end) == outer else None, wanted)
        if (start, end) == outer:
            return self.fill(wanted) if None in given else self._whole(wanted)
        if len({each.entry.id for each in verdict.grounds if each.claim.side}) > 1 and self._ends_as_said(verdict):
            return Match(
                given, "exact", wanted._replace(value=value.model_copy(update={"kind": "span", "end": given.end}))
            )
        is_covered = start and end and outer.start and outer.end and start <= outer.start and end >= outer.end
        return Match(self._closed(Span(start, end), wanted), "widened" if is_covered else "inside", wanted)

    def _ends_as_said(self, verdict: Verdict) -> bool:
        """ "Arrive on the 20th, leave on the 23rd": each bound has a mention of its own."""
        starts, ends = (
            {each.entry.id for each in verdict.grounds if each.claim.side == side} for side in ("start", "end")
        )
        return bool(starts and ends - starts)

    def _rounded(self, span: Span, zone: tzinfo) -> Span:
        start, end, spelled = span.start, span.end, self.spelling
        return Span(start and spelling.floor(start, spelled, zone), end and spelling.ceiling(end, spelled, zone))

    def _closed(self, span: Span, wanted: Wanted | None) -> Span:
        """An open end, closed where the tool's facts say that nothing lies beyond."""
        call, (start, end) = self.call, span
        if self.form.required or isinstance(self.form, Joined):
            start = start or limits_of(call.tool, call.clock.now).earliest
            end = end or (call.facts.present if call.tool.only == "past" else None)
            if start is None or end is None:
                side = "start" if start is None else "end"
                if wanted is None:
                    raise Refuse("missing", f"The range has no {side}. Give one, or ask the person.")
                raise Refuse("misfit", f"This tool needs both ends, and {wanted} has no {side}. Give one, and say so.")
            if end <= start:
                call.facts.check_reach(*span, timedelta())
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
        if self.spelling == "date" and start and end:
            self.call.facts.check_length(end.astimezone(zone).date() - start.astimezone(zone).date())
        else:
            stop = end or (self.call.facts.present if self.call.tool.only == "past" else None)
            # Rounding both ends outwards must not make "the last 7 days" too long for a limit of 7 days.
            self.call.facts.check_length(stop - start - spelling.tick(self.spelling) if start and stop else None)
        return span

    def written(self, span: Span, zone: tzinfo) -> dict[str, Any]:
        form, (start, end) = self.form, span
        last = end - MOMENT if end and form.includes_end else end
        edges = [edge and spelling.write(edge, self.spelling, zone) for edge in (start, last)]
        if isinstance(form, Joined):
            return {form.name: form.separator.join(map(str, edges))}
        return {name: edge for name, edge in zip(form.names, edges, strict=True) if edge is not None}


def _is_said_apart(edge: datetime, own: datetime, is_end: bool) -> bool:
    """A whole minute off is another time, but for an end at 23:59 that stands for midnight."""
    return abs(edge - own) == SLACK and not (is_end and edge < own)
