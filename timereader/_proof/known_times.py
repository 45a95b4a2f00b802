"""The times that a chat has established, and how a time in a reply is compared with one of them."""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import Literal, NamedTuple

from timereader._core import zones
from timereader._ledger.entries import Entry, Ran, Shape
from timereader._ledger.eviction import covers
from timereader._proof.context import ReplyContext
from timereader._proof.findings import day_text
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._proof.respelling import with_clock, with_day, with_relative_day
from timereader._resolve.candidate import DAY

Facet = Literal["day", "clock"]
FACETS: tuple[Facet, ...] = ("day", "clock")
# Before this hour, a time may be told with the name of the evening before.
_NIGHT_ENDS = 5
_YEAR = 366 * DAY


class KnownTime(NamedTuple):
    """A day, a time of day or both. `offset` is in minutes from UTC, and None for a time on the person's clock."""

    day: date | None
    clock: time | None
    offset: int | None = None
    purpose: str | None = None

    @property
    def text(self) -> str:
        day = day_text(self.day) if self.day else ""
        clock = f"{self.clock:%H:%M}" if self.clock else ""
        return f"{day} {clock}".strip()


def sent_time(ran: Ran) -> KnownTime:
    return KnownTime(ran.day, ran.clock, ran.offset, ran.purpose)


def times_of(entry: Entry) -> Iterator[KnownTime]:
    """The start of each of its readings, and the end of those that are spans."""
    has_day, has_clock = "day" in entry.facets, "clock" in entry.facets
    for value in entry.values:
        end = value.end if value.kind == "span" else None
        for edge, purpose in ((value.start, entry.purpose), (end, "end")):
            if edge is None:
                continue
            offset = None
            if has_day and value.zone != entry.zone:
                offset = (edge.replace(tzinfo=UTC) - edge) // timedelta(minutes=1)
            day = edge.date() if has_day else None
            yield KnownTime(day, edge.time().replace(second=0) if has_clock else None, offset, purpose)


class Comparer:
    def __init__(self, reply: Reply, context: ReplyContext) -> None:
        self._reply, self._context = reply, context

    def gives(self, point: TimePoint, facet: Facet) -> bool:
        if facet == "clock":
            return point.clock is not None
        return bool(point.dates or point.weekday or (point.relative and self._context.is_dated))

    def agrees(self, point: TimePoint, known: KnownTime, facet: Facet) -> bool:
        walls = self.on_the_clock(known, point.zone)
        if facet == "clock":
            return not self._context.clocks_meant(point).isdisjoint(wall.clock for wall in walls)
        days = [wall.day for wall in walls if wall.day]
        for wall in walls:
            # An end may be the day after the last, and "Friday night" runs into Saturday.
            is_late = known.purpose == "end" or (wall.clock and wall.clock.hour < _NIGHT_ENDS)
            if is_late and wall.day and wall.day > date.min:
                days.append(wall.day - DAY)
        return self.names_any(point, days)

    def agrees_wholly(self, point: TimePoint, known: KnownTime) -> bool:
        """Whether the two have a facet in common, and agree in each such facet."""
        shared = [facet for facet in FACETS if self.gives(point, facet) and getattr(known, facet)]
        return bool(shared) and all(self.agrees(point, known, facet) for facet in shared)

    def names_any(self, point: TimePoint, days: Iterable[date]) -> bool:
        if point.dates:
            return any(map(point.has_date, days))
        if point.weekday:
            return any(day.isoweekday() == point.weekday for day in days)
        return not self._context.days_meant(point, self._context.todays()).isdisjoint(days)

    def is_covered(self, point: TimePoint, entry: Entry, facet: Facet) -> bool:
        """Whether that facet of the point is the entry's, or lies in a period that the entry gives."""
        if facet not in entry.facets:
            return False
        if any(self.agrees(point, known, facet) for known in times_of(entry)):
            return True
        periods = [shape for shape in entry.shapes if shape.zone != "UTC"]
        if facet == "day":
            return any(self._has_its_day(period.first_day, period.last_day, point) for period in periods)
        return any(self._has_its_clock(period, point) for period in periods if period.value.kind == "span")

    def may_be_dropped(self, point: TimePoint, facet: Facet) -> bool:
        """Whether that facet may be one of a time that the ledger has had to let go."""
        dropped = self._context.ledger.dropped
        if facet == "clock":
            clocks = self._context.clocks_meant(point)
            return any(covers(dropped.minutes, clock.hour * 60 + clock.minute) for clock in clocks)
        runs = ((date.fromordinal(first), date.fromordinal(last)) for first, last in dropped.days)
        return any(self._has_its_day(first, last, point) for first, last in runs)

    def _has_its_day(self, first: date | None, last: date | None, point: TimePoint) -> bool:
        if first is None or last is None or last - first > _YEAR:
            return True
        return self.names_any(point, (first + count * DAY for count in range((last - first).days + 1)))

    def _has_its_clock(self, period: Shape, point: TimePoint) -> bool:
        start, end = period.start, period.end
        if start is None or end is None:
            return True
        moments = (datetime.combine(start.date(), clock) for clock in self._context.clocks_meant(point))
        return any((moment - start) % DAY <= end - start for moment in moments)

    def on_the_clock(self, known: KnownTime, zone_said: str | None) -> list[KnownTime]:
        """How it reads in each zone that the words may be in, likeliest first. UTC is none of them, unless said."""
        if known.day is None or known.clock is None or not 100 < known.day.year < 9900:
            return [KnownTime(known.day, known.clock)]
        if known.offset is None:
            own_zone = zones.load_zone(self._context.clock.zone or "UTC")
        else:
            own_zone = zones.fixed(timedelta(minutes=known.offset))
        instant = datetime.combine(known.day, known.clock, own_zone)
        moments = [instant.astimezone(zones.load_zone(name)) for name in self.zones_for(zone_said)]
        if known.offset is None or (not zone_said and known.offset != 0):
            moments.append(instant)
        return [KnownTime(moment.date(), moment.time()) for moment in moments]

    def zones_for(self, zone_said: str | None) -> list[str]:
        """With none said: the person's, then those of the places that the chat is about."""
        if zone_said is None:
            return [*filter(None, [self._context.clock.zone]), *self.places]
        offsets = [offset for _, offset in zones.abbreviations().get(zone_said.upper(), ()) if offset]
        return [*zones.zones_meant(zone_said), *offsets]

    @cached_property
    def places(self) -> list[str]:
        return [*self._context.ledger.places, *self._reply.parser.places(self._reply.prose)]

    def respelled(self, point: TimePoint, right: KnownTime) -> str | None:
        """The point's words, changed to give the right time. None where that cannot be done surely."""
        context, locales = self._context, self._reply.locales
        fixed: str | None = self._reply.text[slice(*point.span)]
        if fixed and right.day:
            if point.relative and right.day not in context.days_meant(point, context.todays()):
                fixed = with_relative_day(fixed, point, (right.day - context.today).days, locales)
            is_other_date = point.dates and not point.has_date(right.day)
            if fixed and (is_other_date or point.weekday not in (None, right.day.isoweekday())):
                fixed = with_day(fixed, point, right.day, locales)
        meant = context.clocks_meant(point)
        if fixed and point.clock and right.clock and right.clock not in meant:
            fixed = with_clock(fixed, point.clock, meant, right.clock)
        return fixed
