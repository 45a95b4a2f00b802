"""Which days a date with no year may mean. Its weekday has no say: models keep the calendar of an earlier year."""

import re
from bisect import bisect_left
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property

from timereader import parts as p
from timereader._core import tree
from timereader._proof.context import ReplyContext
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._resolve.candidate import DAY
from timereader._resolve.conventions import defaults
from timereader._resolve.cycles import full_year
from timereader._text.spans import Span

_YEAR = re.compile(r"(?<![\d$€£#.,:+-])(?:1[5-9]|2[01])\d\d(?![\d:]|[.,]\d)")
# "Friday the 13th" is a name in many languages.
_UNLUCKY = 13
_MOST_IN_A_SENTENCE = 8


def on(year: int, month: int, day: int | None) -> list[date]:
    """That date, if there is one."""
    with suppress(ValueError):
        return [date(year, month, day or 1)] if 100 < year < 9900 else []
    return []


class Years:
    def __init__(self, reply: Reply, context: ReplyContext) -> None:
        self._reply, self._context, self._today = reply, context, context.today

    def days_for(self, point: TimePoint) -> list[date]:
        """Likeliest first. Empty if there is no such date, or no telling which is meant."""
        found = [day for said in point.dates for day in self._days(said, point)]
        return sorted(dict.fromkeys(found), key=self._unlikelihood)

    def _unlikelihood(self, day: date) -> timedelta:
        """A day gone by counts as twice as far."""
        return day - self._today if day >= self._today else 2 * (self._today - day)

    def near(self, point: TimePoint) -> set[int]:
        """The years that it may lie in, whatever its day."""
        return {self._today.year, self._today.year + 1, *self._named(point.span)}

    def _days(self, said: p.Date, point: TimePoint) -> list[date]:
        if said.year is not None and said.month:
            return on(full_year(self._context.parser.scene(self._context.clock), said.year), said.month, said.day)
        sentence = self._reply.sentence(point.span)
        if not self._context.is_dated or self._reply.says("timeless", sentence):
            return []
        is_plan = self._reply.says("done", sentence) and not self._reply.says("then", sentence)
        is_past = (self._reply.says("past", sentence) or self._reply.says("then", sentence)) and not is_plan
        if said.month is None:
            if said.day == _UNLUCKY and not point.clock:
                return []
            return self._in_some_month(said.day or 1, point, is_past)
        anniversaries = [day for away in (-1, 0, 1) for day in on(self._today.year + away, said.month, said.day)]
        spoken_of = [day for year in self._named(point.span) for day in on(year, said.month, said.day)]
        spoken_of += self._heard(said)
        if self._reply.says("yearly", sentence) or self._runs_into_a_new_year(said, point):
            spoken_of += on(self._today.year + 1, said.month, said.day)
        last = max((day for day in anniversaries if day <= self._today), default=None)
        coming = min((day for day in anniversaries if day >= self._today), default=None)
        if last is None or coming is None:
            return spoken_of + anniversaries
        back, ahead = (self._today - last).days, (coming - self._today).days
        just_gone, soon = defaults()["likely_date_days"]
        plain = defaults()["plain_days"]
        if is_past:
            # "It happened on Tuesday, September 11" may be of any year.
            is_any_year = last.year < self._today.year and back > plain and ahead > soon and not spoken_of
            if is_any_year:
                return []
            return [*spoken_of, last, coming] if ahead < back else [*spoken_of, last]
        looks_ahead = is_plan or point.tense == "future"
        may_look_back = point.tense == "past" or last.year == self._today.year
        may_be_last = back <= plain or (may_look_back and (back < ahead or (ahead > plain and not looks_ahead)))
        may_be_last = may_be_last and not (is_plan and last.year < self._today.year and back > plain)
        if may_be_last:
            spoken_of.append(last)
        if back > just_gone:
            spoken_of.append(coming)
        return spoken_of

    def _runs_into_a_new_year(self, said: p.Date, point: TimePoint) -> bool:
        starts = self._reply.within((point.start, point.end))[:1] if point.is_end else []
        return any((first.month or 0) > (said.month or 12) for start in starts for first in start.dates)

    def _heard(self, said: p.Date) -> list[date]:
        reach = defaults()["likely_date_days"][1] * DAY
        return [
            day
            for first, last in self._context.periods
            for year in {first.year, last.year}
            for day in on(year, said.month or 1, said.day)
            if first - day <= reach and day - last <= reach
        ]

    def _in_some_month(self, number: int, point: TimePoint, is_past: bool) -> list[date]:
        today = self._today
        months = {(edge.year, edge.month) for period in self._context.periods for edge in period}
        months |= {(year, month) for month in self._months for year in self.near(point)}
        last_month, next_month = today.replace(day=1) - DAY, today.replace(day=28) + 4 * DAY
        around = [today] if is_past else [today, next_month]
        if is_past or point.tense == "past":
            around.append(last_month)
        months |= {(day.year, day.month) for day in around}
        return [day for year, month in months for day in on(year, month, number)]

    @cached_property
    def _months(self) -> set[int]:
        nodes = (node for reading in self._reply.readings for node in tree.walk(reading.parts))
        said = {node.month for node in nodes if isinstance(node, p.Date)}
        return set(filter(None, said | {day.month for point in self._reply.points for day in point.dates}))

    def _named(self, span: Span) -> list[int]:
        """The years that its sentence names, else the last one that the reply named before it."""
        start, end = self._reply.sentence(span)
        first, stop = (bisect_left(self._years, edge, key=lambda named_year: named_year[0]) for edge in (start, end))
        named = self._years[first:stop][:_MOST_IN_A_SENTENCE] or self._years[max(first - 1, 0) : first]
        return [year for _, year in named]

    @cached_property
    def _years(self) -> list[tuple[int, int]]:
        found = [(match.start(), int(match[0])) for match in _YEAR.finditer(self._reply.prose)]
        for reading in self._reply.readings:
            for node in tree.walk(reading.parts):
                if isinstance(node, p.Rel) and node.unit == "year":
                    found.append((reading.start, self._today.year + node.offset))
                elif isinstance(node, p.Shift) and node.by.unit == "year":
                    found.append((reading.start, self._today.year + node.sign * int(node.by.amount)))
        return sorted(found)
