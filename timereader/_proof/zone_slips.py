"""Two zones that disagree: "3pm ET (8pm UTC)" in summer."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import combinations

from timereader import parts as p
from timereader._core import tree, zones
from timereader._gate.wording import quoted
from timereader._proof.context import ReplyContext
from timereader._proof.findings import Finding, finding
from timereader._proof.known_times import Comparer
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._proof.respelling import with_clock
from timereader._proof.years import Years
from timereader._proof.zone_groups import Link, ZonedTime, zone_groups
from timereader._resolve.candidate import DAY
from timereader._text.spans import Span

_HOUR = timedelta(hours=1)
# Times that no words equate were meant as one moment only if they nearly are, and no flight could be that short.
_NEAR_MISS = {Link.BESIDE: _HOUR, Link.SLASHED: 3 * _HOUR}
_FAR_APART = 3 * _HOUR
_MOST_DAYS = 6
_LOOK_BACK = 2000


class ZoneChecks:
    def __init__(self, reply: Reply, context: ReplyContext, years: Years, comparer: Comparer) -> None:
        self._reply, self._context, self._years, self._comparer = reply, context, years, comparer
        self._known: dict[tuple[p.Part, str], list[datetime]] = {}

    def findings(self) -> Iterator[Finding]:
        for group in zone_groups(self._reply, self._context.clock.zone):
            group = [zoned if zoned.zone else zoned._replace(zone=self._home(group)) for zoned in group]
            found = self._judged(group) if all(zoned.zone for zoned in group) else None
            if found and not self._reply.is_disowned(found.span):
                yield found

    def _home(self, group: list[ZonedTime]) -> str | None:
        """A time with no zone is the person's, unless the chat is about some other place."""
        said = {name for zoned in group for name in zones.zones_meant(zoned.zone or "")}
        home = self._context.clock.zone
        return None if set(self._comparer.places) - said - {"UTC", home} else home

    def _judged(self, group: list[ZonedTime]) -> Finding | None:
        days = self._days(group)
        misses = {pair: self._miss(group[pair[0]], group[pair[1]], days) for pair in combinations(range(len(group)), 2)}
        agreeing = {index for pair, miss in misses.items() if miss and not miss[0] for index in pair}
        # Where no two agree, the first is held against the second.
        sound = min(agreeing, default=0)
        odd = next((index for index in range(len(group)) if index != sound and index not in agreeing), None)
        if odd is None:
            return None
        first, last = sorted((sound, odd))
        if (miss := misses[first, last]) is None:
            return None
        off, apart = miss
        link = min(zoned.link for zoned in group[first + 1 : last + 1])
        if off > _NEAR_MISS.get(link, off) or (link == Link.BESIDE and not agreeing and apart < _FAR_APART):
            return None
        is_sure = bool(agreeing)
        if not is_sure and self._was_heard(group[sound], days) != self._was_heard(group[odd], days):
            is_sure = True
            if self._was_heard(group[odd], days):
                sound, odd = odd, sound
        span = group[odd].span if agreeing else (group[first].span[0], group[last].span[1])
        return self._finding(group[sound], group[odd], days[0], span, is_sure)

    def _days(self, group: list[ZonedTime]) -> list[date]:
        """The days that it may be on, since zones change their clocks on different ones."""
        reply, context, span = self._reply, self._context, group[0].span
        if own := self._days_of(group[0].edges[0]):
            return own
        sentence = reply.sentence((span[0], group[-1].span[1]))
        for start, end in (sentence, (span[0] - _LOOK_BACK, span[1] + _LOOK_BACK // 4)):
            if named := self._named_in((start, end), span[0]):
                return named
        seasons = [context.today + months * 30 * DAY for months in (0, 4, 8)]
        if not context.is_dated or reply.says("seasonal", sentence):
            return seasons
        return list(dict.fromkeys([context.today, *(first for first, _ in context.periods[::-1])]))[:_MOST_DAYS]

    def _named_in(self, span: Span, near: int) -> list[date]:
        dated = [
            reading
            for reading in self._reply.dated_in(span)
            if self._context.is_dated or tree.cycle(reading.parts) is None
        ]
        nearest = sorted(dated, key=lambda reading: abs(reading.start - near))[: _MOST_DAYS // 2]
        days = [
            day
            for reading in nearest
            for point in self._reply.within((reading.start, reading.end))
            for day in self._days_of(point)
        ]
        periods = (
            found
            for reading in nearest
            if tree.size(reading.parts) > 1
            for found in self._context.resolved(reading.parts)
        )
        return list(
            dict.fromkeys(days + [edge.date() for period in periods for edge in (period.start, period.end) if edge])
        )

    def _days_of(self, point: TimePoint) -> list[date]:
        if point.dates:
            return self._years.days_for(point)
        today = self._context.today
        days = self._context.days_meant(point, {today}) if self._context.is_dated else set()
        return sorted({min(days), max(days)}) if days else []

    def _instants(self, point: TimePoint, zone: str | None, day: date) -> list[datetime]:
        key = tree.within(p.Date(day.year, day.month, day.day), *point.times), zone or "UTC"
        if key not in self._known:
            self._known[key] = [
                candidate.start for candidate in self._context.resolved(p.Zoned(*key)) if candidate.start
            ]
        return self._known[key]

    def _miss(self, one: ZonedTime, other: ZonedTime, days: list[date]) -> tuple[timedelta, timedelta] | None:
        """By how much they differ at the least, and how far apart their zones are; None if that cannot be told."""
        misses = []
        for mine, theirs in zip(one.edges, other.edges, strict=False):
            is_dated = mine.dates and theirs.dates and not mine.in_range
            theirs_on = self._days_of(theirs) if is_dated else []
            pairs = [
                (first, second)
                for day in days
                for first in self._instants(mine, one.zone, day)
                for there in theirs_on or (day - DAY, day, day + DAY)
                for second in self._instants(theirs, other.zone, there)
            ]
            if not pairs:
                return None
            first, second = min(pairs, key=lambda pair: abs(pair[0] - pair[1]))
            misses.append((abs(first - second), abs(first.replace(tzinfo=second.tzinfo) - first)))
        return max(misses)

    def _was_heard(self, zoned: ZonedTime, days: list[date]) -> bool:
        meant = {instant for day in days for instant in self._instants(zoned.edges[0], zoned.zone, day)}
        heard = (value.start for entry in self._context.heard if "clock" in entry.live_facets for value in entry.values)
        return any(start and (start - instant) % DAY == timedelta() for start in heard for instant in meant)

    def _finding(self, sound: ZonedTime, odd: ZonedTime, day: date, span: Span, is_sure: bool) -> Finding | None:
        text, point = self._reply.text, odd.edges[0]
        instants, there = self._instants(sound.edges[0], sound.zone, day), self._instants(point, odd.zone, day)
        if not (instants and there):
            return None
        right = instants[0].astimezone(there[0].tzinfo)
        fault = (
            f"gives different moments: on {day}, {quoted(text[slice(*sound.span)])} is {right:%H:%M} "
            f"in the zone of {quoted(text[slice(*odd.span)])}"
        )
        is_sure = is_sure and len(odd.edges) == len(instants) == 1 and not point.names_a_day and point.clock is not None
        meant = {instant.time() for instant in there}
        fixed = (
            with_clock(text[slice(*odd.span)], point.clock, meant, right.time()) if is_sure and point.clock else None
        )
        fix = fixed and text[span[0] : odd.span[0]] + fixed + text[odd.span[1] : span[1]]
        return finding("zones_disagree", text, span, fault, fix)
