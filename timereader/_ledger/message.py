"""One message of the person's, and what its cue words say of it as a whole."""

from dataclasses import dataclass
from functools import cached_property

from timereader import parts as p
from timereader._core import tree
from timereader._ledger.entries import MAX_QUOTE, Entry, Facet, Ledger, Purpose
from timereader._ledger.meaning import facets_of
from timereader._ledger.parser import Moment, Parser
from timereader._ledger.purposes import purposes_of
from timereader._ledger.states import Relation, Stated
from timereader._read.port import Reading
from timereader._text.cues import Cued

# A message with no more other words than this is about its time alone.
_BRIEF = 3
# How many characters before a time may say that it is fixed.
_FIXED_REACH = 30


@dataclass(frozen=True)
class PersonMessage:
    """`readings` are as the reader gave them, and the ledger is as it was before the message."""

    ledger: Ledger
    parser: Parser
    moment: Moment
    text: str
    readings: list[Reading]

    @cached_property
    def cued(self) -> Cued:
        return Cued(self.text, self.parser.locales, [(reading.start, reading.end) for reading in self.readings])

    def has_cue(self, cue: str, reading: Reading, reach: int = 0) -> bool:
        """Whether it stands in a time's own words, or within `reach` characters of them."""
        return self.cued.has_even_if_skipped(cue, (reading.start - reach, reading.end + reach))

    @cached_property
    def places(self) -> list[str]:
        return self.parser.places(self.text)

    @cached_property
    def offers(self) -> list[Entry]:
        return [entry for entry in self.ledger.offers if not (entry.use and entry.use.has_acted)]

    @cached_property
    def purposes(self) -> list[Purpose | None]:
        """From the words beside each time, else from the question that it answers."""
        own, asked = purposes_of(self.readings, self.cued), self.ledger.asked
        if not (asked and asked.purpose) or sum("day" in facets_of(reading.parts) for reading in self.readings) > 1:
            return own
        return [
            purpose or (None if tree.holds(reading.parts, (p.Range, p.Duration)) else asked.purpose)
            for reading, purpose in zip(self.readings, own, strict=True)
        ]

    @property
    def is_brief(self) -> bool:
        return self.cued.plain_words <= _BRIEF

    @property
    def is_short(self) -> bool:
        return self.cued.plain_words <= 2 * _BRIEF

    @cached_property
    def is_correction(self) -> bool:
        if not self.cued.cues.isdisjoint(("correction", "no", "refusal")):
            return True
        return any(self.has_cue("instead", reading) for reading in self.readings[:2])

    @cached_property
    def is_addition(self) -> bool:
        """ "And", "also" and "another" come before the first time, and "too" at the end."""
        if not self.readings or self.is_correction:
            return False
        before, behind = (0, self.readings[0].start), (self.readings[-1].end, len(self.text))
        return self.cued.has("addition", before) or self.cued.has("addition_after", behind)

    @cached_property
    def is_change(self) -> bool:
        return not self.is_addition and (self.is_correction or "suggestion" in self.cued.cues or self.is_brief)

    @cached_property
    def leaves_it_free(self) -> bool:
        """ "Whenever" always does, and "you pick" where a time was being chosen."""
        if "free" in self.cued.cues:
            return True
        if "your_choice" not in self.cued.cues or not self.is_short:
            return False
        asked = self.ledger.asked
        is_open = any(entry.forks or entry.clarity == "unconfirmed" for entry in self.ledger.entries if entry.vouched)
        return bool(asked and asked.facets) or is_open or len(self.offers) > 1

    @cached_property
    def proposed_facets(self) -> set[Facet]:
        return {
            facet for entry in self.offers if entry.offer and entry.offer.manner != "told" for facet in entry.facets
        }

    def is_an_answer(self, reading: Reading) -> bool:
        """Whether it gives what the assistant asked for, or the like of what it proposed."""
        asked = self.ledger.asked.facets if self.ledger.asked else ()
        return not {*asked, *self.proposed_facets}.isdisjoint(facets_of(reading.parts))

    def is_a_landmark(self, reading: Reading) -> bool:
        """Whether the time may only be one to go by: "my flight is at 7", "a table beforehand"."""
        cued = self.cued
        if not cued.cues.isdisjoint(("earlier", "later")):
            return True
        start, end = cued.clause(reading.start, reading.end)
        if not cued.has("fixed", (max(start, reading.start - _FIXED_REACH), reading.start)):
            return False
        has_a_sequel = any(character.isalpha() for character in self.text[end:])
        return has_a_sequel and not cued.is_question(reading.start, reading.end)

    def relation_of(self, reading: Reading) -> Relation | None:
        after_another = max((other.end for other in self.readings if other.end <= reading.start), default=None)
        is_one_more = after_another is not None and self.cued.has("addition", (after_another, reading.start))
        if self.is_addition or (is_one_more and not self.is_correction):
            return "addition"
        # Of "I work till 6, so 7", the model knows better which is the answer.
        is_the_answer = self.is_an_answer(reading) and not self._has_its_like(reading)
        return "change" if self.is_change or is_the_answer else None

    def _has_its_like(self, reading: Reading) -> bool:
        """Whether another sentence of the message has a time of the same kind."""
        start, end = self.cued.sentence(reading.start, reading.end)
        facets = set(facets_of(reading.parts))
        return any(facets & set(facets_of(other.parts)) for other in self.readings if not start <= other.start < end)

    def entry(self, quote: str, facets: tuple[Facet, ...], relation: Relation | None) -> Entry:
        clock = self.moment.clock
        return Entry(
            0, self.ledger.turn + 1, "user", quote[:MAX_QUOTE], clock.now, Stated(relation), clock.zone, facets
        )
