"""The times that stand for a declared argument, each put together from its day and its hour."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from timereader._core import zones
from timereader._core.turn import Value
from timereader._gate.agreement import is_open
from timereader._gate.decision import Source
from timereader._gate.grounds import Grounds
from timereader._gate.records import source_of
from timereader._gate.verdicts import Claim
from timereader._gate.wording import quoted, value_text
from timereader._ledger.entries import Entry, Facet
from timereader._ledger.responses import edges


class Wanted(NamedTuple):
    """A time that the person said or accepted. `is_loose` marks one such as "morning", whose edges nobody said.

    `is_counted` marks a window said as a length ("3 nights from July 3"), and `is_range` one said by its two ends.
    `is_lent` marks a day that a time of day elsewhere already carries.
    """

    value: Value
    source: Source
    words: str | None = None
    is_lent: bool = False
    is_loose: bool = False
    is_counted: bool = False
    is_range: bool = False
    entries: tuple[Entry, ...] = ()

    @property
    def has_said_length(self) -> bool:
        """True of "3 to 5pm", and not of "tomorrow" or "the morning"."""
        value = self.value
        is_closed = value.kind == "span" and value.start is not None and value.end is not None
        return is_closed and value.grain in ("hour", "minute", "second") and not self.is_loose

    def __str__(self) -> str:
        origin = quoted(self.words) if self.words else "the window set" if self.source == "control" else "said earlier"
        return f"{value_text(self.value)} ({origin})"


def wanted_of(value: Value, grounds: Grounds, *entries: Entry, is_lent: bool = False) -> Wanted:
    traits = {trait for each in entries for trait in each.traits}
    latest = max(entries, key=lambda each: each.rank)
    source = source_of(latest, grounds.ledger.turn)
    words = " … ".join(filter(None, (each.quote for each in entries))) or None
    return Wanted(
        value, source, words, is_lent, "loose" in traits, "counted" in traits, "range" in traits, entries
    )  # fmt: skip


def latest(grounds: Grounds, purpose: str | None, *facets: Facet) -> list[Entry]:
    """The person's latest times of those kinds that suit a purpose. Used ones count only if no other is left."""
    claim = Claim("", facets[0], lambda entry, shape: True, purpose=purpose)
    found = [
        each
        for each in grounds.entries
        if each.vouched is not None and each.turn >= grounds.ledger.topic and each.purpose not in ("aside", "record")
        if not set(facets).isdisjoint(each.live_facets) and grounds.suits(each, claim)
    ]
    found = [each for each in found if each.status != "used"] or found
    found = [each for each in found if purpose and each.purpose == purpose] or found
    rank = max((each.rank for each in found), default=0)
    return [each for each in reversed(found) if each.rank == rank]


def is_settled(entry: Entry, *facets: Facet) -> bool:
    is_read = bool(entry.values) and "unreadable" not in entry.traits
    return is_read and not any(is_open(entry, facet) for facet in facets or entry.live_facets)


def needed(grounds: Grounds, purpose: str | None) -> list[Entry]:
    """The latest days and hours, with the earlier ones that complete them."""
    entries = latest(grounds, purpose, "day", "clock", "repeat")
    said = {facet for each in entries for facet in each.live_facets}
    if entries and said == {"clock"}:
        return [*_usable(latest(grounds, purpose, "day"), "day"), *entries]
    if entries and "clock" not in said and len(entries) == 1 and _is_one_day(entries[0]):
        clocks = _usable(latest(grounds, purpose, "clock"), "clock")
        is_changed = "overtakes" in entries[0].traits or "same_clock" in entries[0].traits
        return [*entries, *(each for each in clocks if is_changed or "day" not in each.live_facets)]
    return entries


def _usable(entries: list[Entry], facet: Facet) -> list[Entry]:
    """Each for that facet alone."""
    kept = [each for each in entries if "repeat" not in each.facets and (facet == "day" or each.status != "used")]
    others = tuple(each for each in ("day", "clock") if each != facet)
    return [each if each.facets == (facet,) else each.marked(replaced=others) for each in kept]


def _is_one_day(entry: Entry) -> bool:
    return bool(entry.shapes) and all(shape.first_day == shape.last_day for shape in entry.shapes)


def put_together(entries: list[Entry], grounds: Grounds) -> Iterator[Wanted]:
    entries = [each for each in entries if is_settled(each)]
    days = [each for each in entries if each.live_facets == ("day",) and _is_one_day(each)]
    clocks = [each for each in entries if each.live_facets == ("clock",)]
    timed = [each for each in entries if {"day", "clock"} <= set(each.live_facets)]
    day = days[0] if len({frozenset(edges(each, "day")) for each in days}) == 1 else None
    for entry in entries:
        value = entry.values[0]
        if entry in clocks and day:
            yield wanted_of(_on_day(value, day, grounds), grounds, day, entry)
        elif entry in days:
            is_lent = bool(day and clocks) or any(edges(each, "day") == edges(entry, "day") for each in timed)
            yield wanted_of(
                _whole_day(entry, grounds) if "clock" in entry.facets else value, grounds, entry, is_lent=is_lent
            )
        elif entry not in clocks or "day" not in entry.facets:
            yield wanted_of(value, grounds, entry)


def _on_day(clock: Value, day: Entry, grounds: Grounds) -> Value:
    zone, edge, first = (
        zones.load_zone(clock.zone or grounds.zone or "UTC"),
        clock.start or clock.end,
        day.shapes[0].first_day,
    )
    assert edge and first

    def moved(instant: datetime | None) -> datetime | None:
        wall = instant and instant.replace(tzinfo=None) + (first - edge.date())
        return wall and next(iter(zones.instants(wall, zone).values()))

    return clock.model_copy(update={"start": moved(clock.start), "end": moved(clock.end)})


def _whole_day(entry: Entry, grounds: Grounds) -> Value:
    value, day = entry.values[0], entry.shapes[0].first_day
    assert day
    zone = zones.load_zone(value.zone or grounds.zone or "UTC")
    start, end = (zones.day_start(day.fromordinal(day.toordinal() + step), zone) for step in (0, 1))
    return value.model_copy(update={"kind": "point", "grain": "day", "start": start, "end": end})
