"""The person's latest times for a declared argument, each put together from its day and its hour."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from timereader._core import zones
from timereader._core.turn import Value
from timereader._gate.call import Call
from timereader._gate.claims.claim import DAY, Claim
from timereader._gate.evidence import suits
from timereader._gate.rules.questions import is_open
from timereader._gate.wording import quoted, readable
from timereader._ledger.entries import Entry, Facet
from timereader._schema.sent import Sent


class Wanted(NamedTuple):
    value: Value
    entries: tuple[Entry, ...]

    @property
    def words(self) -> str | None:
        return " … ".join(dict.fromkeys(entry.quote for entry in self.entries if entry.quote)) or None

    @property
    def has_said_length(self) -> bool:
        """True of "3 to 5pm", and not of "tomorrow" or "the morning"."""
        value = self.value
        is_closed = value.kind == "span" and value.start is not None and value.end is not None
        is_loose = any(entry.wording.is_loose for entry in self.entries)
        return is_closed and value.grain in ("hour", "minute", "second") and not is_loose

    def __str__(self) -> str:
        facets = {"day", *(facet for entry in self.entries for facet in entry.facets)}
        words = quoted(self.words) if self.words else "the window set"
        return f"{words} ({readable(self.value, facets, self.value.zone)})"


def latest(call: Call, purpose: str | None, *facets: Facet) -> list[Entry]:
    """The person's latest times of those kinds that suit a purpose. Used ones count only if no other is left."""
    claim = Claim(call=call, sent=Sent(arguments={}), purpose=purpose)
    found = [
        entry
        for entry in call.entries
        if entry.is_the_persons and entry.turn >= call.ledger.topic and entry.purpose not in ("aside", "record")
        if not set(facets).isdisjoint(entry.live_facets) and suits(entry, claim)
    ]
    found = [entry for entry in found if not entry.is_used] or found
    found = [entry for entry in found if purpose and entry.purpose == purpose] or found
    rank = max((entry.rank for entry in found), default=0)
    return [entry for entry in reversed(found) if entry.rank == rank]


def latest_times(call: Call, purpose: str | None) -> list[Entry]:
    """The latest days and hours, with the earlier ones that complete them."""
    entries = latest(call, purpose, "day", "clock", "repeat")
    said = {facet for entry in entries for facet in entry.live_facets}
    if said == {"clock"}:
        return [*_only("day", latest(call, purpose, "day")), *entries]
    if said == {"day"} and len(entries) == 1 and _is_one_day(entries[0]):
        clocks = [entry for entry in latest(call, purpose, "clock") if not entry.is_used]
        carried = [entry for entry in clocks if entries[0].relation == "change" or "day" not in entry.live_facets]
        return [*entries, *_only("clock", carried)]
    return entries


def _only(facet: Facet, entries: list[Entry]) -> list[Entry]:
    """Each for that facet alone."""
    others: tuple[Facet, ...] = ("clock",) if facet == "day" else ("day",)
    return [replace(entry, replaced=others) for entry in entries if "repeat" not in entry.facets]


def is_settled(entry: Entry) -> bool:
    is_read = bool(entry.values) and entry.clarity not in ("unread", "undated", "yearless", "zoneless")
    return is_read and not any(is_open(entry, facet) for facet in entry.live_facets)


def _is_one_day(entry: Entry) -> bool:
    return bool(entry.shapes) and all(shape.is_one_day for shape in entry.shapes)


def put_together(entries: list[Entry], call: Call) -> Iterator[Wanted]:
    """A day that a time of day carries is not given again on its own."""
    entries = list(filter(is_settled, entries))
    days = [entry for entry in entries if entry.live_facets == ("day",) and _is_one_day(entry)]
    clocks = [entry for entry in entries if entry.live_facets == ("clock",)]
    timed = [entry for entry in entries if {"day", "clock"} <= set(entry.live_facets)]
    day = days[0] if len({frozenset(entry.edges("day")) for entry in days}) == 1 else None
    for entry in entries:
        if entry in clocks and day:
            yield Wanted(_on_day(entry.values[0], day, call), (day, entry))
        elif entry in days:
            if not ((day and clocks) or any(other.edges("day") == entry.edges("day") for other in timed)):
                yield Wanted(_whole_day(entry, call), (entry,))
        elif entry not in clocks or "day" not in entry.facets:
            yield Wanted(entry.values[0], (entry,))


def _on_day(clock: Value, day: Entry, call: Call) -> Value:
    zone = zones.load_zone(clock.zone) if clock.zone else call.home
    edge, first = clock.start or clock.end, day.shapes[0].first_day
    assert edge and first

    def moved(instant: datetime | None) -> datetime | None:
        wall = instant and instant.replace(tzinfo=None) + (first - edge.date())
        return wall and next(iter(zones.instants(wall, zone).values()))

    return clock.model_copy(update={"start": moved(clock.start), "end": moved(clock.end)})


def _whole_day(entry: Entry, call: Call) -> Value:
    value, day = entry.values[0], entry.shapes[0].first_day
    if "clock" not in entry.facets or day is None:
        return value
    zone = zones.load_zone(value.zone) if value.zone else call.home
    start, end = zones.day_start(day, zone), zones.day_start(day + DAY, zone)
    return value.model_copy(update={"kind": "point", "grain": "day", "start": start, "end": end})
