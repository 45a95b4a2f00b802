"""The judge of one instant or one day."""

from datetime import UTC, datetime, tzinfo
from typing import Any

from timereader._core.written import Written
from timereader._gate.declared import spelling
from timereader._gate.declared.lengths import planned_length
from timereader._gate.declared.spelling import MOMENT, Span
from timereader._gate.declared.wanted import Wanted
from timereader._gate.declared.windows import Match, WindowJudge
from timereader._gate.facts import SLACK
from timereader._gate.verdicts import Refuse, Verdict
from timereader._gate.wording import is_moment, sent_text
from timereader._schema.forms import Day, Duration, Instant
from timereader._schema.sent import Point, Sent, Window


class SingleJudge(WindowJudge):
    def readings(self, zone: tzinfo | None) -> list[Span]:
        raw = self.call.given(self.form.name)
        found = [] if raw is None else spelling.read(self.call, self.form.name, raw, self.spelling, zone)
        if isinstance(self.form, Day):
            found = [
                Span(*spelling.whole_day(each.start, zone or each.start.tzinfo or UTC))
                if each.start and each.is_moment
                else each
                for each in found
            ]
        return list(dict.fromkeys(found))

    def as_sent(self, span: Span, zone: tzinfo) -> Sent:
        start, end = span
        if start and span.is_moment:
            return Point(arguments={}, readings=(Written.of(start.astimezone(zone) if self.named_zone else start),))
        if start and end and start.astimezone(zone).date() == (end - MOMENT).astimezone(zone).date():
            return Point(arguments={}, readings=(Written(start.astimezone(zone).date()),))
        first, last = (
            Point(arguments={}, readings=(Written.of(edge),), purpose=side) if edge else None
            for edge, side in zip(span, ("start", "end"), strict=True)
        )
        return Window(arguments={}, start=first, end=last, includes_end=False)

    def fitted(self, given: Span, wanted: Wanted, verdict: Verdict) -> Match:
        value, (start, end) = wanted.value, given
        if start and start == end:
            if self._overruns(start, wanted):
                raise Refuse("conflict", f"With that start and length it would run past the end of {wanted}.")
            is_exact = value.start and abs(start - value.start) < SLACK and self._starts(wanted)
            return Match(given, "exact" if is_exact else "inside", wanted)
        is_around = start and end and value.start and value.end and start <= value.start and value.end <= end
        if is_around or given == (value.start, value.end):
            # A day given for an hour that is still open must wait for it.
            self.ask_if_open(self.entries if isinstance(self.form, Instant) else [])
            return self.fill(wanted)
        return Match(given, "inside", wanted)

    def _overruns(self, start: datetime, wanted: Wanted) -> bool:
        """For "2 to 4pm", a start at 3pm and a length of two hours each agree, but not together."""
        length, end = planned_length(self.call), wanted.value.end
        return bool(wanted.has_said_length and length and end and start != wanted.value.start and start + length > end)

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
            self.ask_if_open(self.entries)
            raise self._too_wide(f"{sent_text({self.form.name: self.call.given(self.form.name)})} is not one")
        return span

    def written(self, span: Span, zone: tzinfo) -> dict[str, Any]:
        assert span.start
        return {self.form.name: spelling.write(span.start, self.spelling, zone)}
