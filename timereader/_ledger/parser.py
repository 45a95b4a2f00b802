"""Reads and settles the times in a text, with a conversation's languages and policy."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from timereader._clock.zone_guard import needs_zone
from timereader._core.locale import Locale
from timereader._core.turn import CLOCK_GRAINS, Clock, Value
from timereader._core.zones import load_zone
from timereader._ledger.entries import Entry
from timereader._read.grammar.loading import languages
from timereader._read.language.choice import Languages, language_of, languages_for_rules
from timereader._read.parse.places import zones_named
from timereader._read.port import Reading, run_reader
from timereader._read.selection import choose_reader
from timereader._resolve.candidate import Candidate, Scene
from timereader._resolve.resolver import resolve
from timereader._settle.outcome import Limits, Outcome, Said, outcome_of
from timereader._settle.policy import Policy

_ENGLISH = Languages((Locale("en"),))


class Moment(NamedTuple):
    """The clock of one message. Without `is_dated`, nobody knows when it was sent."""

    clock: Clock
    is_dated: bool = True


@dataclass(frozen=True, slots=True)
class Parser:
    """The reader, the resolver and the policy in one, for all who hear a text and ask no question."""

    languages: Languages
    policy: Policy
    date_order: str | None = None

    @property
    def locales(self) -> tuple[Locale, ...]:
        return self.languages.locales

    def for_text(self, text: str) -> "Parser":
        """For what a model or a tool wrote, which may be in another language than the person's."""
        own = self.languages
        found = language_of(text, own.given, own.found)
        if found == own.found:
            return self
        # Names and codes can look like any language, so only one with a grammar takes over.
        tags = [tag for tag in (found or "").split("+") if tag.partition("-")[0] in languages()]
        is_new = found and tags and found.startswith(tags[0])
        return replace(self, languages=languages_for_rules("+".join(tags), own.given)) if is_new else self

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
        hosts, company, *_ = _ENGLISH if in_english else self.languages
        return run_reader(choose_reader(None, hosts, tuple(self.policy.names), company), text, hosts[0].tag)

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
