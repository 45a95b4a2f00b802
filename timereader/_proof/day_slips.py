"""A date that does not exist, and a weekday or a relative word that contradicts its date."""

from calendar import isleap
from collections.abc import Iterator
from datetime import date

from timereader import parts as p
from timereader._proof.context import ReplyContext
from timereader._proof.findings import Code, Finding, day_text, finding, weekday_name
from timereader._proof.named_days import NamedDay, named_days
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._proof.respelling import with_day
from timereader._proof.years import Years, on
from timereader._resolve.candidate import DAY

_A_COMMON_YEAR, _A_LEAP_YEAR = 2001, 2004
_LOOK_BACK = 300


class DayChecks:
    def __init__(self, reply: Reply, context: ReplyContext, years: Years) -> None:
        self._reply, self._context, self._years = reply, context, years

    def findings(self) -> Iterator[Finding]:
        for named in named_days(self._reply):
            found = self._judged(named)
            if found and not self._reply.is_disowned(found.span):
                yield found

    def _judged(self, named: NamedDay) -> Finding | None:
        point, reply = named.point, self._reply
        if point.dates and not any(self._exists(said, point) for said in point.dates):
            return finding("no_such_date", reply.text, point.span, "is a date that does not exist")
        if not point.dates and not (point.weekday and point.relative):
            return None
        if not (point.relative and self._context.is_dated) or reply.is_borrowed(point.span):
            return self._of_weekday(named, self._years.days_for(point)) if point.weekday else None
        meant = self._days_meant(point, {self._context.today})
        if not point.dates:
            return self._of_relative_weekday(named, meant)
        fitting = [day for day in meant if point.has_date(day)]
        fitting = fitting or [day for day in self._days_meant(point, self._starts(point)) if point.has_date(day)]
        if fitting or not meant:
            is_sure = len(meant) == 1
            return self._of_weekday(named, fitting or self._years.days_for(point), is_sure) if point.weekday else None
        return self._of_relative(named, meant)

    def _exists(self, said: p.Date, point: TimePoint) -> bool:
        if said.month is None or on(_A_COMMON_YEAR, said.month, said.day):
            return True
        is_leap_day = bool(on(_A_LEAP_YEAR, said.month, said.day))
        if said.year is not None:
            return is_leap_day and isleap(said.year)
        if not any(map(str.isalpha, self._reply.prose[slice(*point.span)])):
            return True  # "6/31" on its own may be a score or a share
        if not is_leap_day:
            return False
        is_any_year = not self._context.is_dated or self._reply.says("timeless", self._reply.sentence(point.span))
        years = self._years.near(point) | {edge.year for period in self._context.periods for edge in period}
        return is_any_year or any(map(isleap, years))

    def _days_meant(self, point: TimePoint, todays: set[date]) -> set[date]:
        return self._context.days_meant(point, todays, self._reply.says("exact", point.span))

    def _starts(self, point: TimePoint) -> set[date]:
        """Other days that the words may count from: today somewhere else, or for "in 3 days" a day just named."""
        reply = self._reply
        starts = self._context.todays(reply.parser.places(reply.prose[slice(*reply.sentence(point.span))]))
        if isinstance(point.relative[-1], p.Shift):
            for earlier in reply.within((point.start - _LOOK_BACK, point.start))[-4:]:
                starts.update(self._years.days_for(earlier) or self._context.days_meant(earlier, {self._context.today}))
        return starts

    def _of_weekday(self, named: NamedDay, days: list[date], is_sure: bool = False) -> Finding | None:
        point = named.point
        evenings = [day - DAY for day in days if point.runs_past_midnight]
        if not days or any(day.isoweekday() == point.weekday for day in days + evenings):
            return None
        known = self._context.days
        day = next((option for option in days if option in known), days[0])
        that_week = (day + away * DAY for away in range(-3, 4))
        nearest = next(other for other in that_week if other.isoweekday() == point.weekday)
        # Either the weekday or the date is wrong, and only the chat can tell which.
        right = [option for option in (day, nearest) if option in known]
        if is_sure or (named.subject and named.subject.dates and len(days) == 1):
            right = [day]
        fault = (
            f"contradicts itself: {day} is a {weekday_name(day)}, and the nearest {weekday_name(nearest)} is {nearest}"
        )
        return self._finding("wrong_weekday", point, fault, right)

    def _of_relative_weekday(self, named: NamedDay, meant: set[date]) -> Finding | None:
        point = named.point
        if len(meant) != 1 or isinstance(point.relative[-1], p.Step):
            return None
        if any(day.isoweekday() == point.weekday for day in self._days_meant(point, self._starts(point))):
            return None
        is_sure = (named.subject and named.subject.relative) or meant <= self._context.days
        return self._finding("wrong_weekday", point, self._counting(meant), list(meant) if is_sure else [])

    def _of_relative(self, named: NamedDay, meant: set[date]) -> Finding:
        point, known = named.point, self._context.days
        day = min(meant)
        is_sure = (named.subject and named.subject.relative) or day.isoweekday() == point.weekday
        is_sure = (is_sure or day in known) and not any(map(point.has_date, known))
        return self._finding("wrong_relative", point, self._counting(meant), list(meant) if is_sure else [])

    def _counting(self, meant: set[date]) -> str:
        days = " to ".join(map(day_text, dict.fromkeys((min(meant), max(meant)))))
        return f"contradicts itself: today is {day_text(self._context.today)}, so its relative words mean {days}"

    def _finding(self, code: Code, point: TimePoint, fault: str, right: list[date]) -> Finding:
        reply = self._reply
        is_sure = len(right) == 1 and not point.in_range
        fix = with_day(reply.text[slice(*point.span)], point, right[0], reply.locales) if is_sure else None
        return finding(code, reply.text, point.span, fault, fix)
