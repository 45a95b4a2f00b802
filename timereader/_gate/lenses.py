"""The zones in which a time that was sent may be compared with what was said."""

from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, tzinfo
from typing import NamedTuple

from timereader._core import zones
from timereader._core.written import Written
from timereader._gate.grounds import Grounds
from timereader._ledger.entries import Entry, Shape


class Lens(NamedTuple):
    """Puts a sent time on one wall clock, and says which readings are on that clock too."""

    wall: Callable[[Written], Written]
    sees: Callable[[Entry, Shape], bool]


def lenses(grounds: Grounds, sample: Written, own_places: list[str]) -> Iterator[Lens]:
    """`own_places` are the zones of places that the call itself names."""
    home = zones.load_zone(grounds.zone or "UTC")
    clocks = grounds.having("clock") if sample.clock is not None else []
    day = sample.day or next((s.first_day for e in grounds.having("day") for s in e.shapes), None) or grounds.now.date()
    said_zones = {shape.zone for each in clocks if "day" not in each.live_facets for shape in each.shapes if shape.zone}
    if sample.zone is None:
        yield Lens(lambda written: written, lambda entry, shape: True)
    else:
        noon = datetime(day.year, day.month, day.day, 12)
        offset, home_offset = sample.zone.utcoffset(noon), home.utcoffset(noon)
        named = (zones.load_zone(name) for name in (*grounds.ledger.places, *own_places))
        abroad = {zone.utcoffset(noon): zone for zone in named if zone.utcoffset(noon) != home_offset}
        yield Lens(
            _into(home, home, day), lambda entry, shape: shape.zone is None and not (abroad and "local" in entry.traits)
        )
        is_local = any("local" in each.traits for each in clocks)
        is_utc = sample.zone is UTC or str(sample.zone) == "UTC"
        if offset != home_offset and not is_utc and (offset in abroad or (is_local and not abroad)):
            yield Lens(lambda written: written._replace(zone=None), _has_no_zone)
        for zone in abroad.values() if is_local else map(zones.load_zone, own_places):
            yield Lens(_into(zone, home, day), _has_no_zone)
    for name in sorted(said_zones):
        yield Lens(_into(zones.load_zone(name), home, day), _on_the_clock_of(name))


def _has_no_zone(entry: Entry, shape: Shape) -> bool:
    return entry.shapes[0].zone is None and entry.speaker != "tool"


def _on_the_clock_of(name: str) -> Callable[[Entry, Shape], bool]:
    return lambda entry, shape: shape.zone == name or "clock" not in entry.facets


def _into(zone: tzinfo, home: tzinfo, day: date) -> Callable[[Written], Written]:
    def wall(written: Written) -> Written:
        if written.clock is None:
            return written
        local = zones.spell(datetime.combine(written.day or day, written.clock, written.zone or home), zone)
        return Written(written.day and local.date(), local.time(), local.tzinfo)

    return wall
