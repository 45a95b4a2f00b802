"""A date that does not exist, and a weekday or a relative word that contradicts its date."""

from calendar import isleap
from collections.abc import Iterator
from datetime import date

from timereader import parts as p
from timereader._proof.findings import Code, Finding, day_text, finding, weekday_name
from timereader._proof.namings import Naming
from timereader._proof.occasion import Occasion
from timereader._proof.pairing import Pairing, pairings
from timereader._proof.reply import Reply
from timereader._proof.respelling import with_day
from timereader._proof.years import Years, on
from timereader._resolve.candidate import DAY

_A_COMMON_YEAR, _A_LEAP_YEAR = 2001, 2004
_LOOK_BACK = 300


class DayChecks:
    def __init__(self, reply: Reply, occasion: Occasion, years: Years) -> None:
        self._reply, self._occasion, self._years = reply, occasion, years

    def findings(self) -> Iterator[Finding]:
        for pairing in pairings(self._reply):
            found = self._judged(pairing)
            if found and not self._reply.is_disowned(found.span):
                yield found

    def _judged(self, pairing: Pairing) -> Finding | None:
        naming, reply = pairing.naming, self._reply
        if naming.dates and not any(self._exists(each, naming) for each in naming.dates):
            return finding("no_such_date", reply.text, naming.span, "is a date that does not exist")
        if not naming.dates and not (naming.weekday and naming.relative):
            return None
        if not (naming.relative and self._occasion.is_dated) or reply.is_borrowed(naming.span):
            return self._of_weekday(pairing, self._years.days_for(naming)) if naming.weekday else None
        meant = self._days_meant(naming, {self._occasion.today})
        if not naming.dates:
            return self._of_relative_weekday(pairing, meant)
        fitting = [day for day in meant if naming.has_date(day)]
        fitting = fitting or [day for day in self._days_meant(naming, self._starts(naming)) if naming.has_date(day)]
        if fitting or not meant:
            is_sure = len(meant) == 1
            return (
                self._of_weekday(pairing, fitting or self._years.days_for(naming), is_sure) if naming.weekday else None
            )
        return self._of_relative(pairing, meant)

    def _exists(self, said: p.Date, naming: Naming) -> bool:
        if said.month is None or on(_A_COMMON_YEAR, said.month, said.day):
            return True
        is_leap_day = bool(on(_A_LEAP_YEAR, said.month, said.day))
        if said.year is not None:
            return is_leap_day and isleap(said.year)
        if not any(map(str.isalpha, self._reply.prose[slice(*naming.span)])):
            return True  # "6/31" on its own may be a score or a share
        if not is_leap_day:
            return False
        is_any_year = not self._occasion.is_dated or self._reply.says("timeless", self._reply.sentence(naming.span))
        years = self._years.near(naming) | {edge.year for period in self._occasion.periods for edge in period}
        return is_any_year or any(map(isleap, years))

    def _days_meant(self, naming: Naming, todays: set[date]) -> set[date]:
        return self._occasion.days_meant(naming, todays, self._reply.says("exact", naming.span))

    def _starts(self, naming: Naming) -> set[date]:
        """Other days that the words may count from: today somewhere else, or for "in 3 days" a day just named."""
        reply = self._reply
        starts = self._occasion.todays(reply.ears.places(reply.prose[slice(*reply.sentence(naming.span))]))
        if isinstance(naming.relative[-1], p.Shift):
            for each in reply.within((naming.start - _LOOK_BACK, naming.start))[-4:]:
                starts.update(self._years.days_for(each) or self._occasion.days_meant(each, {self._occasion.today}))
        return starts

    def _of_weekday(self, pairing: Pairing, days: list[date], is_sure: bool = False) -> Finding | None:
        naming = pairing.naming
        evenings = [day - DAY for day in days if naming.runs_past_midnight]
        if not days or any(day.isoweekday() == naming.weekday for day in days + evenings):
            return None
        known = self._occasion.days
        day = next((each for each in days if each in known), days[0])
        nearest = day + (((naming.weekday or 0) - day.isoweekday() + 3) % 7 - 3) * DAY
        # Either the weekday or the date is wrong, and only the chat can tell which.
        right = [each for each in (day, nearest) if each in known]
        if is_sure or (pairing.subject and pairing.subject.dates and len(days) == 1):
            right = [day]
        fault = (
            f"contradicts itself: {day} is a {weekday_name(day)}, and the nearest {weekday_name(nearest)} is {nearest}"
        )
        return self._finding("wrong_weekday", naming, fault, right)

    def _of_relative_weekday(self, pairing: Pairing, meant: set[date]) -> Finding | None:
        naming = pairing.naming
        if len(meant) != 1 or isinstance(naming.relative[-1], p.Step):
            return None
        if any(day.isoweekday() == naming.weekday for day in self._days_meant(naming, self._starts(naming))):
            return None
        is_sure = (pairing.subject and pairing.subject.relative) or meant <= self._occasion.days
        return self._finding("wrong_weekday", naming, self._counting(meant), list(meant) if is_sure else [])

    def _of_relative(self, pairing: Pairing, meant: set[date]) -> Finding:
        naming, known = pairing.naming, self._occasion.days
        day = min(meant)
        is_sure = (pairing.subject and pairing.subject.relative) or day.isoweekday() == naming.weekday
        is_sure = (is_sure or day in known) and not any(map(naming.has_date, known))
        return self._finding("wrong_relative", naming, self._counting(meant), list(meant) if is_sure else [])

    def _counting(self, meant: set[date]) -> str:
        days = " to ".join(map(day_text, dict.fromkeys((min(meant), max(meant)))))
        return f"contradicts itself: today is {day_text(self._occasion.today)}, so its relative words mean {days}"

    def _finding(self, code: Code, naming: Naming, fault: str, right: list[date]) -> Finding:
        reply = self._reply
        is_sure = len(right) == 1 and not naming.in_range
        fix = with_day(reply.text[slice(*naming.span)], naming, right[0], reply.locales) if is_sure else None
        return finding(code, reply.text, naming.span, fault, fix)
