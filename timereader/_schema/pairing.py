"""Joining what a call spreads over several arguments: a date with its time and zone, and a start with its end."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from functools import cache
from itertools import pairwise, product
from typing import Any

from timereader._core.names import is_described, listed, purpose_of
from timereader._schema.fields import Field
from timereader._schema.sent import Point, Rule, Sent, Window, Writer
from timereader._schema.zone_fields import ZoneFields


@dataclass
class Placed:
    """A time and the field that it came from. `named` replaces the field's own stem."""

    field: Field
    sent: Sent
    named: tuple[str, ...] | None = None

    @property
    def stem(self) -> tuple[str, ...]:
        return self.field.stem if self.named is None else self.named

    @property
    def place(self) -> tuple[int, tuple[str, ...]]:
        """The object that it belongs to, and its name there: `start.dateTime` is the start of the object above."""
        holder = self.field.holder
        if not self.stem and holder and holder.holder and holder.parent is holder.holder:
            return id(holder.holder), holder.stem
        return id(self.field.parent), self.stem


@cache
def partners(kind: str) -> dict[str, list[str]]:
    """For each word that opens a pair of that kind, the words that close it."""
    found = defaultdict(list)
    for pair in sorted(listed("bounds", kind)):
        opening, closing = pair.split("/")
        found[opening].append(closing)
    return dict(found)


def paired(placed: list[Placed], zones: ZoneFields) -> list[Sent]:
    placed = [_with_zone(each, zones) for each in _with_days(placed)]
    points = {each.place: each for each in placed if isinstance(each.sent, Point | Window) and _is_edge(each)}
    windows: dict[int, Sent | None] = {}
    for (holder, stem), start in points.items():
        for kind, index in product(("pairs", "stays"), range(len(stem))):
            for closing in partners(kind).get(stem[index], ()):
                end = points.get((holder, (*stem[:index], closing, *stem[index + 1 :])))
                if end and windows.keys().isdisjoint((id(start), id(end))) and not _is_a_journey(start, end):
                    windows[id(start)], windows[id(end)] = _window(start, end, kind == "stays"), None
    found = (windows[id(each)] if id(each) in windows else _alone(each) for each in placed)
    return list(filter(None, found))


def _is_a_journey(start: Placed, end: Placed) -> bool:
    """A guest arrives and then departs, but a train departs and then arrives."""
    if start.sent.purpose != "arrive" or not isinstance(start.sent, Point) or not isinstance(end.sent, Point):
        return False
    first, last = start.sent.readings[0], end.sent.readings[0]
    return not (first.day and last.day and first.day < last.day)


def _is_edge(placed: Placed) -> bool:
    """Words such as "last week" may stand for a bound, while a look-back or a joined text is a window already."""
    sent = placed.sent
    return isinstance(sent, Point) or (isinstance(sent, Window) and bool(sent.start and sent.start.is_relative))


def _has(placed: Placed, day: bool, clock: bool) -> bool:
    sent = placed.sent
    if not isinstance(sent, Point) or sent.last_day:
        return False
    return (sent.readings[0].day is not None, sent.readings[0].clock is not None) == (day, clock)


def _with_days(placed: list[Placed]) -> list[Placed]:
    """Each time of day with its date: the one of the same name, else the only one beside it."""
    days: dict[int, list[Placed]] = defaultdict(list)
    for each in placed:
        if _has(each, True, False):
            days[id(each.field.parent)].append(each)
    joined, lent = [], set()
    for each in placed:
        day = _day_for(each, days) if _has(each, False, True) else None
        if day and isinstance(day.sent, Point) and isinstance(each.sent, Point):
            lent.add(id(day))
            each = Placed(each.field, _on_day(each.sent, day.sent), each.stem or day.stem)
        joined.append(each)
    for start, end in pairwise(joined):
        _roll_past_midnight(start.sent, end.sent)
    return [each for each in joined if id(each) not in lent]


def _day_for(clock: Placed, days: dict[int, list[Placed]]) -> Placed | None:
    beside = days.get(id(clock.field.parent), [])
    if named := next((day for day in beside if day.stem == clock.stem), None):
        return named
    if len(beside) != 1:
        return None
    day = beside[0]
    purposes = purpose_of(clock.stem), purpose_of(day.stem)
    is_shared = purposes[1] is None and purposes[0] in (None, "start", "end")
    return day if is_shared or not clock.stem or purposes[0] == purposes[1] else None


def _on_day(clock: Point, day: Point) -> Point:
    def write(instant: datetime) -> dict[str, Any]:
        assert day.write and clock.write
        return day.write(instant) | clock.write(instant)

    return replace(
        clock,
        arguments=day.arguments | clock.arguments,
        readings=tuple(time._replace(day=each.day) for each in day.readings for time in clock.readings),
        purpose=clock.purpose or day.purpose,
        is_guess=False,
        write=write if day.write and clock.write else None,
    )


def _roll_past_midnight(start: Sent, end: Sent) -> None:
    """With one date for both, 22:00 to 01:00 ends on the next day."""
    if isinstance(start, Point) and isinstance(end, Point) and start.arguments.keys() & end.arguments.keys():
        first, last = start.readings[0], end.readings[0]
        if end.purpose == "end" and first.clock and last.clock and last.day and last.clock < first.clock:
            end.readings = (last._replace(day=last.day + timedelta(days=1)),)


def _with_zone(placed: Placed, zones: ZoneFields) -> Placed:
    sent, zone, named = placed.sent, zones.zone_for(placed.field), zones.field_for(placed.field)
    if isinstance(sent, Rule):
        sent.zone = sent.zone or zone
    edges = [sent.start, sent.end] if isinstance(sent, Window) else [sent]
    for point in (each for each in edges if isinstance(each, Point) and each.readings[0].clock is not None):
        if point.readings[0].zone is None and (zone or named):
            point.readings = tuple(each._replace(zone=zone) for each in point.readings)
            point.arguments = point.arguments | ({named.path: named.value} if named else {})
            point.is_guess = point.is_guess or zone is None
            point.write = _in_zone(point.write, zone) if zone and point.write else point.write
    return placed


def _in_zone(write: Writer, zone: tzinfo) -> Writer:
    return lambda instant: write(instant.astimezone(zone))


def _window(start: Placed | None, end: Placed | None, is_stay: bool = False) -> Window:
    first, last = _edge(start, "start"), _edge(end, "end")
    edges = [edge for edge in (first, last) if edge]
    purposes = {each.sent.purpose for each in (start, end) if each} - {"start", "end", None}
    return Window(
        arguments={path: value for edge in edges for path, value in edge.arguments.items()},
        start=first,
        end=last,
        includes_end=_includes_end(end) if end else None,
        is_stay=is_stay,
        is_guess=any(each.sent.is_guess for each in (start, end) if each) and not all(e.is_relative for e in edges),
        purpose=None if is_stay else next(iter(purposes), None) or _outer_purpose(start or end),
    )


def _outer_purpose(placed: Placed | None) -> str | None:
    """What the object around two bounds is for: `arrival_time.from`."""
    holder = placed.field.holder if placed and placed.field.stem else None
    purpose = purpose_of(holder.words) if holder else None
    return None if purpose == "record" else purpose


def _edge(placed: Placed | None, side: str) -> Point | None:
    sent = placed and placed.sent
    point = (getattr(sent, side) or sent.start) if isinstance(sent, Window) else sent
    return replace(point, purpose=side) if isinstance(point, Point) else None


def _includes_end(end: Placed) -> bool | None:
    holder = end.field.holder
    description = end.field.description + (f" {holder.description}" if holder and not end.field.stem else "")
    for kind in ("excluding", "including"):
        if listed("bounds", kind).intersection(end.stem) or is_described(kind, description):
            return kind == "including"
    return None


def _alone(placed: Placed) -> Sent:
    sent, stem = placed.sent, set(placed.place[1])
    if isinstance(sent, Point):
        if stem & listed("bounds", "lower"):
            return _window(placed, None)
        if stem & listed("bounds", "upper"):
            return _window(None, placed)
        if sent.last_day and sent.purpose not in ("start", "end"):
            return replace(_window(placed, placed), includes_end=True)
        holder = placed.field.holder
        if holder and holder.parent and isinstance(holder.parent.value, list):
            sent.series = f"{holder.parent.path}[].{placed.field.name}"
    return sent
