"""What the gate is given of a conversation, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from timereader._core.turn import Clock, Value
from timereader._gate.decision import Dispute, SentTime
from timereader._gate.verdicts import Ground, Insistence
from timereader._ledger.ears import Ears
from timereader._ledger.entries import Entry, Ledger
from timereader._read.port import Reading
from timereader._settle.outcome import Limits, Said


def plain_words(words: str) -> str:
    return " ".join(words.casefold().split())


@dataclass(frozen=True)
class View:
    """`clock` is that of the person's latest message, and `answered` what its words were settled to mean."""

    ledger: Ledger
    ears: Ears
    clock: Clock
    answered: Mapping[str, Value]
    is_withdrawn: bool = False

    def reading(self, words: str) -> Reading | None:
        """An argument's words; None unless they are one time."""
        for in_english in dict.fromkeys((False, self.ears.locales[0].language != "en")):
            found = self.ears.read(words, in_english)
            if len(found) == 1 and not any(map(str.isdigit, words[: found[0].start] + words[found[0].end :])):
                return found[0]
        return None

    def meanings(self, words: str, limits: Limits | None = None) -> list[Value] | None:
        """The times that an argument's words allow: none while the zone is unknown, and None if they are no time."""
        reading = None if plain_words(words) in self.answered else self.reading(words)
        if value := self.answered.get(plain_words(reading.quote if reading else words)):
            return [value]
        if reading is None:
            return None
        said = Said(replace(reading, follows_up=None), 0)
        if self.ears.waits_for_zone(said, self.clock.zone):
            return []
        outcome = self.ears.outcome(said, self.clock, (), limits)
        return None if outcome.reason else [each.value(self.clock.zone) for each in outcome.candidates]


@dataclass
class Ruling:
    """At most one of `code`, `about`, `words` and `insisted` is set; with none, the call runs with `arguments`.

    They are a refusal's code, the entry to ask about, a model's words to ask about, and a time that it sent again.
    """

    arguments: dict[str, Any] | None = None
    code: str | None = None
    about: Entry | None = None
    words: list[Reading] = field(default_factory=list)
    insisted: Insistence | None = None
    message: str | None = None
    dispute: Dispute | None = None
    refused: list[str] = field(default_factory=list)
    times: list[SentTime] = field(default_factory=list)
    grounds: list[Ground] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    looked: str | None = None
