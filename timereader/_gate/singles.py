"""The judge of one instant or one day."""

from datetime import UTC, datetime, tzinfo
from typing import Any

from timereader._gate import spelling
from timereader._gate.call import Refuse, Wanted, sent_text
from timereader._gate.facts import SLACK
from timereader._gate.forms import Day, Duration, Instant
from timereader._gate.lengths import planned_length
from timereader._gate.spelling import Span
from timereader._gate.windows import Match, WindowJudge, holds
from timereader._gate.wording import is_moment


class SingleJudge(WindowJudge):
    def readings(self, zone: tzinfo | None) -> list[Span]:
        raw = self.call.given(self.form.name)
        found = [] if raw is None else spelling.read(self.call, self.form.name, raw, self.form.spelling, zone)
        if isinstance(self.form, Day):
            found = [
                Span(*spelling.whole_day(each.start, zone or each.start.tzinfo or UTC))
                if each.start and each.is_moment
                else each
                for each in found
            ]
        return list(dict.fromkeys(found))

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
            if not holds(value, start) or self._overruns(start, wanted):
                return None
            is_exact = value.start and abs(start - value.start) < SLACK and self._starts(wanted)
            return Match(given, "exact" if is_exact else "inside", wanted)
        if value.start and value.end and start <= value.start and value.end <= end:
            return self.fill(wanted)
        overlaps = (value.end is None or start < value.end) and (value.start is None or value.start < end)
        return Match(given, "inside", wanted) if overlaps else None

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
            raise self._too_wide(f"{sent_text({self.form.name: self.call.given(self.form.name)})} is not one")
        return span

    def written(self, span: Span, zone: tzinfo) -> dict[str, Any]:
        assert span.start
        return {self.form.name: spelling.write(span.start, self.form.spelling, zone)}
