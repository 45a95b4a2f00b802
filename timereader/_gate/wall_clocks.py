"""The wall clocks on which a time that was sent may be compared with what was said."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo
from typing import Literal

from timereader._core import zones
from timereader._core.written import Written
from timereader._gate.call import Call
from timereader._ledger.entries import Entry, Shape


@dataclass(frozen=True)
class WallClock:
    """Whose clock it is: that of a time with no offset, the person's, a named place's, or that of a zone that was said.

    "utc" takes a time with no offset to be in UTC, though the schema does not say so. `day` is for a lone time of day.
    """

    whose: Literal["written", "home", "place", "said", "utc"]
    zone: tzinfo | None = None
    day: date = date.min
    name: str | None = None
    has_places: bool = False

    def read(self, written: Written, home: tzinfo) -> Written:
        if written.clock is None or self.zone is None:
            return written
        own = written.zone or (UTC if self.whose == "utc" else home)
        local = zones.spell(datetime.combine(written.day or self.day, written.clock, own), self.zone)
        return Written(written.day and local.date(), local.time(), local.tzinfo)

    def shows(self, entry: Entry, shape: Shape) -> bool:
        """Whether a reading of an entry is on this clock too. A day with no hour is on any."""
        if self.whose == "written" or "clock" not in entry.facets:
            return True
        if self.whose == "place":
            return entry.shapes[0].zone is None and entry.speaker != "tool"
        if self.whose == "said":
            return shape.zone == self.name
        return shape.zone is None and not (self.has_places and entry.wording.is_local)


AS_WRITTEN = WallClock("written")


def wall_clocks(sample: Written, call: Call) -> Iterator[WallClock]:
    """The likeliest first."""
    if sample.clock is None:
        yield AS_WRITTEN
        return
    clocks = [entry for entry in call.entries if "clock" in entry.live_facets]
    days = (shape.first_day for entry in call.entries if "day" in entry.live_facets for shape in entry.shapes)
    day = sample.day or next(filter(None, days), call.today)
    # With the person's zone unknown, any offset may be theirs.
    if sample.zone is None or call.clock.zone is None:
        yield AS_WRITTEN
    if sample.zone is not None:
        yield from _for_an_instant(sample.zone, day, any(entry.wording.is_local for entry in clocks), call)
    said = {shape.zone for entry in clocks if "day" not in entry.live_facets for shape in entry.shapes if shape.zone}
    for name in sorted(said):
        yield WallClock("said", zones.load_zone(name), day, name)
    if sample.zone is None and call.clock.zone and call.present.astimezone(call.home).utcoffset():
        yield WallClock("utc", call.home, day)


def _for_an_instant(own: tzinfo, day: date, is_local: bool, call: Call) -> Iterator[WallClock]:
    """ "7pm" at a Tokyo restaurant may be sent in Tokyo's zone, or in any if the call names Tokyo."""
    noon = datetime.combine(day, time(12))
    places = {name: zones.load_zone(name) for name in (*call.ledger.places, *call.places)}
    abroad = {name: zone for name, zone in places.items() if zone.utcoffset(noon) != call.home.utcoffset(noon)}
    yield WallClock("home", call.home, day, has_places=bool(abroad))
    is_utc = own is UTC or str(own) == "UTC"
    for name, zone in abroad.items():
        if is_local or name in call.places or (not is_utc and zone.utcoffset(noon) == own.utcoffset(noon)):
            yield WallClock("place", zone, day)
    if is_local and not abroad and not is_utc:
        yield WallClock("place", own, day)
