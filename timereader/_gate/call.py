"""What the gate is given: a conversation as it stands, and one call."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, tzinfo
from functools import cached_property
from typing import Any

from timereader._core import tree, zones
from timereader._core.names import Verb, listed
from timereader._core.turn import Clock, Value
from timereader._gate.standing import standing, without_a_zone
from timereader._ledger.entries import Entry, Ledger
from timereader._ledger.parser import Parser
from timereader._read.port import Reading
from timereader._schema.finding import find_times
from timereader._schema.sent import Found, Repeat, Setting, points_of
from timereader._schema.tool import Tool, limits_of, verb_for
from timereader._settle.outcome import Said

_MAX_NAMED = 400


def plain_words(words: str) -> str:
    return " ".join(word for word in words.casefold().split() if word not in listed("values", "articles"))


@dataclass(frozen=True)
class Call:
    """`clock` is that of the person's latest message, and `answered` what its words were settled to mean.

    `moment` is when the call is made. `present` is what "future" is after: the same, unless the app is replaying.
    """

    tool: Tool
    arguments: dict[str, Any]
    ledger: Ledger
    parser: Parser
    clock: Clock
    answered: Mapping[str, Value]
    moment: datetime
    present: datetime

    @cached_property
    def verb(self) -> Verb:
        return verb_for(self.tool)

    @property
    def only_reads(self) -> bool:
        return self.verb == "reads"

    @cached_property
    def home(self) -> tzinfo:
        """The person's zone. While that is unknown, UTC only spells instants."""
        return zones.load_zone(self.clock.zone or "UTC")

    @cached_property
    def now(self) -> datetime:
        """The present on the person's wall clock."""
        return self.present.astimezone(self.home).replace(tzinfo=None)

    @property
    def today(self) -> date:
        return self.now.date()

    @cached_property
    def found(self) -> Found:
        ids = frozenset(name for entry in self.ledger.entries for name in entry.ids)
        setting = Setting(self.present, self.home if self.clock.zone else None, self, ids)
        return find_times(self.arguments, self.tool, setting)

    @cached_property
    def other_values(self) -> frozenset[str]:
        return frozenset(self.found.others)

    @cached_property
    def entries(self) -> list[Entry]:
        """The ledger as this tool sees it, the latest first."""
        entries = standing(self.ledger, self.parser, limits_of(self.tool, self.clock.now), self.other_values)
        if self.clock.zone:
            return entries
        readings = (written for sent in self.found.sent for point in points_of(sent) for written in point.readings)
        is_in_utc = any(written.zone and written.day and not written.moment.utcoffset() for written in readings)
        return without_a_zone(entries, self.parser, is_in_utc)

    @cached_property
    def places(self) -> list[str]:
        """The zones of places that the call itself names."""
        return self.parser.places(" , ".join(self.found.others)[:_MAX_NAMED])

    @cached_property
    def takes_a_repeat(self) -> bool:
        return any(isinstance(sent, Repeat) and sent.certainty != "guess" for sent in self.found.sent)

    def names(self, entry: Entry) -> bool:
        """Whether it names the record that a time was returned in."""
        return not self.other_values.isdisjoint(entry.ids)

    def reading(self, words: str, must_be_whole: bool = False) -> Reading | None:
        """An argument's words; None unless they are one time."""
        for in_english in dict.fromkeys((False, self.parser.locales[0].language != "en")):
            found = self.parser.read(words, in_english)
            rest = words[: found[0].start] + words[found[0].end :] if len(found) == 1 else "0"
            if not any(map(str.isalnum if must_be_whole else str.isdigit, rest)):
                return found[0]
        return None

    def is_a_time_of_day(self, words: str) -> bool:
        reading = self.reading(words)
        return reading is not None and tree.is_time_of_day(tree.core(reading.parts))

    def quotes_in(self, text: str) -> list[str]:
        return [reading.quote for reading in self.parser.read_either(text)]

    def _echoed(self, words: str) -> Entry | None:
        """The person's own words mean what they meant, for as long as it is the same day."""
        own = (
            entry for entry in reversed(self.ledger.entries) if entry.is_the_persons and entry.now.date() == self.today
        )
        same = (entry for entry in own if plain_words(entry.quote) == plain_words(words))
        return next((entry for entry in same if entry.clarity == "clear" and len(entry.values) == 1), None)

    def meanings(self, words: str, must_be_whole: bool = False) -> list[Value] | None:
        """The times that an argument's words allow: none while the zone is unknown, and None if they are no time."""
        reading = None if plain_words(words) in self.answered else self.reading(words, must_be_whole)
        if value := self.answered.get(plain_words(reading.quote if reading else words)):
            return [value]
        if reading is None:
            return None
        if echoed := self._echoed(reading.quote):
            return list(echoed.values)
        said = Said(replace(reading, follows_up=None), 0)
        if self.parser.waits_for_zone(said, self.clock.zone):
            return []
        outcome = self.parser.outcome(said, self.clock, (), limits_of(self.tool, self.clock.now))
        return None if outcome.reason else [candidate.value(self.clock.zone) for candidate in outcome.candidates]
