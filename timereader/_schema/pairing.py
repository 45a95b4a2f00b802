"""Joining what a call spreads over several arguments: a date with its time and zone, and a start with its end."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from functools import cache
from itertools import pairwise, product
from typing import Any

from timereader._core.names import is_described, listed, purpose_of
from timereader._schema.fields import Field, general
from timereader._schema.forms import Bounds, TimeOfDay
from timereader._schema.sent import CERTAINTIES, Point, Repeat, Sent, Window, Writer, points_of
from timereader._schema.slots import Side
from timereader._schema.zone_fields import ZoneFields

Place = tuple[int, tuple[str, ...]]


@dataclass
class Placed:
    """A time and the field that it came from. `named` replaces the field's own stem."""

    field: Field
    sent: Sent
    named: tuple[str, ...] | None = None

    @property
    def stem(self) -> tuple[str, ...]:
        return self.field.slot.stem if self.named is None else self.named

    @property
    def place(self) -> Place:
        """The object that it belongs to, and its name there: `start.dateTime` is the start of the object above."""
        holder = self.field.holder
        if not self.stem and holder and holder.holder and holder.parent is holder.holder:
            return id(holder.holder), holder.slot.stem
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
    placed = [_with_zone(one, zones) for one in _with_days(placed)]
    edges = [one for one in placed if _is_edge(one)]
    windows: dict[int, Sent | None] = {}
    for start, end, is_stay in (*_declared_pairs(edges), *_named_pairs(edges)):
        if windows.keys().isdisjoint((id(start), id(end))):
            windows[id(start)], windows[id(end)] = _window(start, end, is_stay), None
    return list(filter(None, (windows[id(one)] if id(one) in windows else _alone(one) for one in placed)))


def _declared_pairs(edges: list[Placed]) -> Iterator[tuple[Placed, Placed, bool]]:
    """In an array, the ends of one item."""
    ends: dict[Bounds, list[Placed]] = defaultdict(list)
    for edge in edges:
        if isinstance(form := edge.field.slot.form, Bounds) and general(edge.field.path) == form.end:
            ends[form].append(edge)
    for edge in edges:
        if isinstance(form := edge.field.slot.form, Bounds) and general(edge.field.path) == form.name:
            mates = (end for end in ends[form] if "[]" not in form.name or end.field.parent is edge.field.parent)
            yield from ((edge, end, form.stay) for end in mates)


def _named_pairs(edges: list[Placed]) -> Iterator[tuple[Placed, Placed, bool]]:
    by_place = {edge.place: edge for edge in edges}
    for (holder, stem), start in by_place.items():
        for kind, index in product(("pairs", "stays"), range(len(stem))):
            for closing in partners(kind).get(stem[index], ()):
                end = by_place.get((holder, (*stem[:index], closing, *stem[index + 1 :])))
                if end and not _is_a_journey(start, end):
                    yield start, end, kind == "stays"


def _is_a_journey(start: Placed, end: Placed) -> bool:
    """A guest arrives and then departs, but a train departs and then arrives."""
    if start.sent.purpose != "arrive" or not isinstance(start.sent, Point) or not isinstance(end.sent, Point):
        return False
    first, last = start.sent.readings[0], end.sent.readings[0]
    return not (first.day and last.day and first.day < last.day)


def _is_edge(placed: Placed) -> bool:
    """Words such as "last week" may stand for a bound, while a joined text is a window already."""
    sent = placed.sent
    return isinstance(sent, Point) or (isinstance(sent, Window) and bool(sent.start and sent.start.is_relative))


def _has(placed: Placed, day: bool, clock: bool) -> bool:
    sent = placed.sent
    if not isinstance(sent, Point) or sent.last_day:
        return False
    return (sent.readings[0].day is not None, sent.readings[0].clock is not None) == (day, clock)


def _with_days(placed: list[Placed]) -> list[Placed]:
    """Each time of day with its date: the one declared, else the one of the same name, else the only one beside it."""
    days = [one for one in placed if _has(one, day=True, clock=False)]
    joined, lent = [], set()
    for one in placed:
        day = _day_for(one, days) if _has(one, day=False, clock=True) else None
        if day and isinstance(day.sent, Point) and isinstance(one.sent, Point):
            lent.add(id(day))
            one = Placed(one.field, _on_day(one.sent, day.sent), one.stem or day.stem)
        joined.append(one)
    for start, end in pairwise(joined):
        _roll_past_midnight(start.sent, end.sent)
    return [one for one in joined if id(one) not in lent]


def _day_for(clock: Placed, days: list[Placed]) -> Placed | None:
    form = clock.field.slot.form
    beside = [day for day in days if day.field.parent is clock.field.parent]
    if isinstance(form, TimeOfDay) and form.day_argument:
        candidates = beside if "[]" in form.day_argument else days
        return next((day for day in candidates if general(day.field.path) == form.day_argument), None)
    named = [day for day in beside if (day.stem, day.sent.purpose) == (clock.stem, clock.sent.purpose)]
    if named or len(beside) != 1:
        return next(iter(named), None)
    own, theirs = purpose_of(clock.stem), purpose_of(beside[0].stem)
    is_shared = theirs is None or not clock.stem or own == theirs
    return beside[0] if (is_shared and own not in ("remind", "birth", "old")) or own == theirs else None


def _on_day(clock: Point, day: Point) -> Point:
    def write(instant: datetime) -> dict[str, Any]:
        assert day.write and clock.write
        return day.write(instant) | clock.write(instant)

    return replace(
        clock,
        arguments=day.arguments | clock.arguments,
        readings=tuple(time._replace(day=date.day) for date in day.readings for time in clock.readings),
        purpose=clock.purpose or day.purpose,
        certainty=day.certainty,
        form=clock.form or day.form,
        is_in_words=day.is_in_words,
        write=write if day.write and clock.write else None,
    )


def _roll_past_midnight(start: Sent, end: Sent) -> None:
    """With one date for both, 22:00 to 01:00 ends on the next day."""
    if isinstance(start, Point) and isinstance(end, Point) and start.arguments.keys() & end.arguments.keys():
        first, last = start.readings[0], end.readings[0]
        if end.purpose == "end" and first.clock and last.clock and last.day and last.clock < first.clock:
            end.readings = (last._replace(day=last.day + timedelta(days=1)),)


def _with_zone(placed: Placed, zones: ZoneFields) -> Placed:
    sent, possible, named = placed.sent, zones.zones_for(placed.field), zones.field_for(placed.field)
    if isinstance(sent, Repeat) and sent.zones == (None,):
        sent.zones = possible
    for point in points_of(sent):
        if point.readings[0].clock is None or point.readings[0].zone or (possible == (None,) and not named):
            continue
        point.readings = tuple(written._replace(zone=zone) for written in point.readings for zone in possible)
        point.write = _in_zone(point.write, possible[0]) if point.write and possible[0] and not possible[1:] else None
        if named:
            point.arguments = point.arguments | {named.path: named.value}
        if named and possible == (None,):
            point.certainty = sent.certainty = "guess"  # it names a zone that we do not know
    return placed


def _in_zone(write: Writer, zone: tzinfo) -> Writer:
    return lambda instant: write(instant.astimezone(zone))


def _window(start: Placed | None, end: Placed | None, is_stay: bool = False) -> Window:
    first, last = _edge(start, "start"), _edge(end, "end")
    ends = [one.sent for one in (start, end) if one]
    purposes = {sent.purpose for sent in ends} - {"start", "end", None}
    return Window(
        arguments={path: value for edge in (first, last) if edge for path, value in edge.arguments.items()},
        start=first,
        end=last,
        includes_start=_includes_start(start) if start else True,
        includes_end=_includes_end(end) if end else None,
        is_stay=is_stay,
        certainty=min((sent.certainty for sent in ends), key=CERTAINTIES.index),
        purpose=None if is_stay else next(iter(purposes), None) or _outer_purpose(start or end),
        form=ends[0].form,
        is_in_words=any(sent.is_in_words for sent in ends),
    )


def _outer_purpose(placed: Placed | None) -> str | None:
    """What the object around two bounds is for: `arrival_time.from`."""
    holder = placed.field.holder if placed and placed.field.slot.stem else None
    purpose = purpose_of(holder.words) if holder else None
    return None if purpose == "record" else purpose


def _edge(placed: Placed | None, side: Side) -> Point | None:
    sent = placed and placed.sent
    point = (getattr(sent, side) or sent.start) if isinstance(sent, Window) else sent
    return replace(point, purpose=side) if isinstance(point, Point) else None


def _includes_start(start: Placed) -> bool | None:
    """Tools differ on whether `after` takes in its own day."""
    slot = start.field.slot
    is_open = "after" in start.stem or (start.field.parent and isinstance(start.field.parent.value, str))
    if slot.is_included is False and "gt" not in start.stem:
        return None
    return True if slot.is_included is None and not is_open else slot.is_included


def _includes_end(end: Placed) -> bool | None:
    if end.sent.is_in_words:
        return True  # "Friday" as an end always takes in that day
    slot, holder = end.field.slot, end.field.holder
    if slot.is_included is None and holder and not slot.stem:
        return next(
            (kind == "including" for kind in ("excluding", "including") if is_described(kind, holder.description)), None
        )
    return slot.is_included


def _alone(placed: Placed) -> Sent:
    sent, field = placed.sent, placed.field
    if not isinstance(sent, Point):
        return sent
    form = field.slot.form
    bound = field.slot.bound or (field.holder.slot.bound if field.holder and not placed.stem else None)
    if isinstance(form, Bounds):
        bound = "start" if general(field.path) == form.name else "end"
    if bound:
        is_stay = isinstance(form, Bounds) and form.stay
        return _window(placed, None, is_stay) if bound == "start" else _window(None, placed, is_stay)
    if sent.last_day and sent.purpose not in ("start", "end"):
        return replace(_window(placed, placed), includes_start=True, includes_end=True)
    sent.is_in_a_series = bool(field.holder and field.holder.parent and isinstance(field.holder.parent.value, list))
    return sent
