"""The judge of a stay, whose end is the day of leaving."""

from datetime import UTC, datetime, timedelta, tzinfo

from timereader._gate.declared import spelling
from timereader._gate.declared.call import Call
from timereader._gate.declared.ranges import RangeJudge
from timereader._gate.declared.spelling import MOMENT, Span
from timereader._gate.declared.wanted import Wanted
from timereader._gate.declared.windows import Match
from timereader._gate.verdicts import Refuse
from timereader._schema.forms import Bounds
from timereader._schema.sent import Sent


class StayJudge(RangeJudge):
    """Spans here include the day of leaving. "July 3 to 6" already does, and "3 nights from July 3" does not."""

    def __init__(self, call: Call, form: Bounds) -> None:
        super().__init__(call, form)
        self.choices = [self._with_leaving(each) if each.is_counted else each for each in self.choices]

    def _with_leaving(self, wanted: Wanted) -> Wanted:
        end = wanted.value.end and spelling.whole_day(wanted.value.end, self.zone(wanted) or UTC)[1]
        return wanted._replace(value=wanted.value.model_copy(update={"end": end}))

    def _days(self, wanted: Wanted) -> Span:
        return self._rounded(Span(wanted.value.start, wanted.value.end), self.zone(wanted) or UTC)

    def _nights(self, start: datetime, end: datetime, zone: tzinfo) -> timedelta:
        return (end - MOMENT).astimezone(zone).date() - start.astimezone(zone).date()

    def as_sent(self, span: Span, zone: tzinfo) -> Sent:
        if span.start and span.end and not self._nights(span.start, span.end, zone):
            raise Refuse("unreadable", f"The stay has no night: {self.form.names[-1]} is the day of leaving.")
        return super().as_sent(span, zone)

    def fill(self, wanted: Wanted) -> Match:
        start, end = self._days(wanted)
        is_overnight = wanted.value.grain in ("hour", "minute") and wanted.source == "message"
        has_night = start and end and self._nights(start, end, self.zone(wanted) or UTC)
        if not (has_night and (_names_both_days(wanted) or is_overnight)):
            names = " and ".join(self.form.names)
            raise Refuse("missing", f"{wanted} does not give the day of leaving. Give {names}, or ask the person.")
        return super().fill(wanted)

    def checked(self, span: Span, zone: tzinfo) -> Span:
        start, end = span = self._rounded(self._closed(span, None), zone)
        self.call.facts.check_length(self._nights(start, end, zone) if start and end else None)
        return span


def _names_both_days(wanted: Wanted) -> bool:
    return wanted.is_counted or wanted.is_range
