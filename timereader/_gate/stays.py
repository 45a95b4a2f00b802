"""The judge of a stay, whose end is the day of leaving."""

from datetime import UTC, datetime, timedelta, tzinfo

from timereader._gate import spelling
from timereader._gate.call import Call, Refuse, Wanted, unlent
from timereader._gate.facts import check_length
from timereader._gate.forms import Bounds
from timereader._gate.ranges import YEAR, RangeJudge
from timereader._gate.spelling import MOMENT, Span
from timereader._gate.windows import Match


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

    def match(self, given: Span, wanted: Wanted) -> Match | None:
        days, zone = self._days(wanted), self.zone(wanted) or UTC
        if not (given.start and given.end and days.start and days.end):
            return super().match(given, wanted)
        if given == days:
            return self._whole(wanted)
        if not self._nights(days.start, days.end, zone):
            # Only the arrival was named, unless another mention is the day of leaving.
            is_arrival = given.start == days.start and len(unlent(self.choices)) == 1 and given.end - given.start < YEAR
            return Match(given, "widened", wanted) if is_arrival else None
        if _names_both_days(wanted):
            return None
        # In "next week" the last night may be the week's last.
        if days.start <= given.start and given.end <= spelling.whole_day(days.end, zone)[1]:
            return Match(given, "widened" if given.start == days.start and given.end > days.end else "inside", wanted)
        return None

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
        nights = self._nights(start, end, zone) if start and end else None
        if nights == timedelta():
            raise Refuse("unreadable", f"The stay has no night: {self.form.names[-1]} is the day of leaving.")
        check_length(self.call, nights)
        return span


def _names_both_days(wanted: Wanted) -> bool:
    """A time from an earlier turn no longer shows whether it counted nights or named its last day."""
    return wanted.is_counted or wanted.is_range
