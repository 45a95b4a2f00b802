"""Turning a mention into an entry: its readings, its facets and its traits."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from timereader import parts as p
from timereader._core import tree
from timereader._core.locale import Locale, parse_locales
from timereader._core.turn import CLOCK_GRAINS, Clock, Value
from timereader._core.zones import load_zone
from timereader._guard.zone_guard import needs_zone
from timereader._ledger.entries import MAX_QUOTE, Entry, Facet, Trait
from timereader._read.parse.places import zones_named
from timereader._read.port import Reading, run_reader
from timereader._read.selection import choose_reader
from timereader._resolve.candidate import Candidate, Scene
from timereader._resolve.resolver import resolve
from timereader._settle.outcome import Limits, Outcome, Said, outcome_of, readable_part
from timereader._settle.policy import Policy
from timereader._settle.removal import branches

_MAX_VALUES = 8
_MAX_KEPT_PARTS = 40
_OF_READING: frozenset[Trait] = frozenset({
    "range", "counted", "loose", "rolling", "since", "from", "until", "by", "after", "before", "yearless", "past",
    "same_clock", "unreadable", "doubted",
})  # fmt: skip


class Moment(NamedTuple):
    """The clock of one message. Without `is_dated`, nobody knows when it was sent."""

    clock: Clock
    is_dated: bool = True


@dataclass(frozen=True, slots=True)
class Ears:
    """What hearing needs of a conversation's settings."""

    locales: tuple[Locale, ...]
    policy: Policy
    date_order: str | None = None

    def scene(self, at: Clock | Entry, tense: str | None = None, earlier: tuple[Value, ...] = ()) -> Scene:
        now, home = at.now, at.zone
        return Scene(
            now, now.date(), home or "UTC", load_zone(home or "UTC"), home, self.locales[0], self.policy, resolve,
            tense, tuple(map(as_candidate, earlier)), self.date_order, self.policy.date_order == "YMD",
        )  # fmt: skip

    def outcome(
        self, said: Said, at: Clock | Entry, earlier: tuple[Value, ...] = (), limits: Limits | None = None
    ) -> Outcome:
        return outcome_of(said, self.policy, self.scene(at, said.reading.tense, earlier), limits)

    def read(self, text: str, in_english: bool = False) -> list[Reading]:
        """By the rules alone: what a model or a tool wrote is never worth a call to another model."""
        locales = parse_locales("en") if in_english else self.locales
        return run_reader(choose_reader(None, locales, tuple(self.policy.names)), text, locales[0].tag)

    def read_either(self, text: str) -> list[Reading]:
        """Models and tools write in the person's language or in English."""
        return self.read(text) or (self.read(text, True) if self.locales[0].language != "en" else [])

    def places(self, text: str) -> list[str]:
        return zones_named(text, self.locales[0], tuple(self.policy.names))

    def waits_for_zone(self, said: Said, zone: str | None) -> bool:
        return zone is None and (self.policy.zone == "first" or needs_zone(said.reading.parts))


def as_candidate(value: Value) -> Candidate:
    is_clock = value.kind == "point" and value.grain in CLOCK_GRAINS
    edge = value.start if is_clock else None
    return Candidate(value.start, value.end, value.grain, {}, value.kind, edge, duration=value.duration)


def as_a_length(part: p.Part) -> p.Part:
    """A length that the reader left unclear beside "back" or "delayed by", which the ledger may make sense of."""
    inner = part.part if isinstance(part, p.Unclear) and part.reason == "partial" else None
    return inner if inner and isinstance(tree.core(inner), p.Duration) else part


def facets_of(part: p.Part) -> tuple[Facet, ...]:
    if isinstance(part, p.Unclear):
        return facets_of(part.part) if part.part else ("day", "clock")
    part = tree.core(part)
    if isinstance(part, p.Duration):
        return ("length",)
    if tree.is_time_of_day(part):
        return ("clock",)
    nodes = tree.walk(part)
    has_clock = any(isinstance(node, p.Clock | p.DayPart) or node == p.ClockOf(p.Now()) for node in nodes)
    if any(isinstance(node, p.Every) for node in nodes):
        # "Weekly" says nothing of any day.
        has_day = any(
            not isinstance(each, p.Every | p.Duration) and not tree.is_time_of_day(each) for each in tree.factors(part)
        )
        return (*(("day",) if has_day else ()), *(("clock",) if has_clock else ()), "repeat")
    return ("day", "clock") if has_clock or tree.size(part) < 1 else ("day",)


def with_outcome(entry: Entry, said: Said, outcome: Outcome | None) -> Entry:
    """The entry with what its words now mean. There is no `outcome` while the zone is unknown."""
    part, found = readable_part(said), outcome.candidates if outcome else []
    values = [each.value(entry.zone) for each in found]
    forks = tuple(dict.fromkeys(about for about, _ in branches(found))) if len(found) > 1 else ()
    if entry.facets == ("clock",):
        # Its day is not the person's, so readings that differ only in that are one.
        values = list({(v.start and v.start.time(), v.end and v.end.time(), v.zone): v for v in values[::-1]}.values())
        values.sort(key=[each.value(entry.zone) for each in found].index)
    traits = [trait for trait in entry.traits if trait not in _OF_READING] + _traits(said, part, entry, outcome)
    is_kept = len(tree.walk(said.reading.parts)) <= _MAX_KEPT_PARTS
    if len(values) > _MAX_VALUES or not (is_kept or outcome):
        traits.append("unreadable")
    quote = said.reading.quote[:MAX_QUOTE]
    is_needed = is_kept and (entry.vouched is not None or entry.zone is None or "derived" in traits)
    return replace(
        entry, values=tuple(values[:_MAX_VALUES]), forks=forks if outcome else ("zone",),
        traits=tuple(dict.fromkeys(traits)), quote=(said.words or quote)[:MAX_QUOTE],
        said=replace(said, reading=replace(said.reading, quote=quote)) if is_needed else None,
    )  # fmt: skip


def _traits(said: Said, part: p.Part, entry: Entry, outcome: Outcome | None) -> list[Trait]:
    nodes = tree.walk(part)
    stretches = [node for node in nodes if isinstance(node, p.Stretch)]
    bound = next((node for node in tree.factors(tree.core(part)) if isinstance(node, p.Bound)), None)
    is_rolling = any(isinstance(each.anchor, p.Now) for each in stretches)
    dates = [node for node in nodes if isinstance(node, p.Date) and node.month]
    tests: dict[Trait, object] = {
        "range": any(isinstance(node, p.Range) for node in nodes),
        "counted": stretches and not is_rolling,
        "rolling": is_rolling or (p.Now() in nodes and tree.size(part) < 1 and not tree.holds(part, p.Range)),
        "loose": outcome and any(each.about in ("day_part", "portion") for each in outcome.assumed),
        "yearless": dates and not any(each.year for each in dates) and tree.cycle(part) == 365,
        "past": said.reading.tense == "past",
        "same_clock": p.ClockOf(p.Earlier()) in nodes and "clock" not in entry.facets,
        "unreadable": outcome and outcome.reason,
        "doubted": outcome and outcome.doubt == "confirm",
    }
    return [trait for trait, holds in tests.items() if holds] + ([bound.side] if bound else [])


def is_relative(part: p.Part) -> bool:
    """Whether its meaning depends on the day on which it was said, by more than its year."""
    if tree.is_time_of_day(part) or isinstance(tree.core(part), p.Duration):
        return False
    return tree.holds(part, (p.Now, p.Rel, p.Step, p.Earlier, p.Every)) or tree.cycle(part) not in (None, 365)
