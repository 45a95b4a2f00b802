"""From one mention of the person's to its entries. Its words may imply more than one, as those of a move do."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from timereader import parts as p
from timereader._core import tree
from timereader._ledger import rewording
from timereader._ledger.entries import Entry, Purpose, Wording
from timereader._ledger.meaning import as_a_length, facets_of, with_outcome
from timereader._ledger.message import PersonMessage
from timereader._ledger.states import Declined, Stated
from timereader._read.port import Reading
from timereader._settle.outcome import Outcome, Said

# How many characters beside a time may say that it is another place's.
_BESIDE = 12


@dataclass(frozen=True)
class Mention:
    """`reading` is as it was before other mentions lent it anything, and `said` as the turn has it."""

    message: PersonMessage
    reading: Reading
    purpose: Purpose | None
    said: Said
    outcome: Outcome | None

    def entries(self) -> Iterator[Entry]:
        """The last one is the mention's own, which an answer would be about."""
        message, reading, purpose, part = self.message, self.reading, self.purpose, self.reading.parts
        cued, parser = message.cued, message.parser
        is_move = cued.has("move", cued.sentence(reading.start, reading.end))
        clause = message.text[slice(*cued.clause(reading.start, reading.end))]
        if isinstance(tree.core(part), p.Now):
            # "Now" is mostly filler, unless it is what was asked for.
            yield self._as_said(purpose if message.is_an_answer(reading) and message.is_brief else "aside")
        elif isinstance(part, p.Unclear) and part.reason == "negated":
            for inner in parser.read(part.read):
                yield replace(self._meaning(inner.parts, None), state=Declined(), said=None)
        elif is_move and (move := rewording.old_and_new(reading, parser)):
            yield self._meaning(move[0], "old")
            yield self._as_said("new") if move[1] is part else self._meaning(move[1], "new")
        elif isinstance(part, p.Range) and tree.is_time_of_day(part.start) and tree.size(part.end) >= 1:
            # "At 9:30 until the 14th" leaves the first day to be said.
            yield self._meaning(part.start, "start")
            yield self._meaning(p.Bound("until", part.end), "end")
        elif local := rewording.without_their_time(reading, parser):
            entry = replace(self._meaning(local, purpose), said=self.said)
            # Until the place is known, any hour in the person's own zone may be meant.
            yield entry if message.ledger.places or message.places else replace(entry, clarity="unread")
        elif window := self._look_back():
            yield self._meaning(window, purpose)
        elif not self._counts_nights and (shift := rewording.shift(reading, purpose, clause, parser)):
            if isinstance(tree.core(part), p.Duration):  # "change it to two hours" may as well be a new length
                yield replace(self._as_said(None), clarity="unsure")
            yield self._meaning(shift, purpose)
        elif day := rewording.without_the_same_time(part):
            yield self._meaning(p.ClockOf(p.Earlier()), purpose)
            yield self._meaning(day, purpose)
        elif (hour := rewording.without_the_same_day(part)) and tree.holds(self.said.reading.parts, p.Earlier):
            yield self._meaning(p.Enclosing("day", p.Earlier()), purpose)
            yield self._meaning(hour, purpose)
        elif tree.holds(part, p.Earlier) and tree.holds(self.said.reading.parts, p.Earlier):
            yield self._meaning(part, purpose)
        else:
            has_another = (
                len(message.readings) > 1 or purpose == "end" or (message.is_change and message.ledger.entries)
            )
            if has_another and (other := rewording.counted_from_another(part)):
                yield self._meaning(other, "aside")
            yield self._as_said(purpose)

    @property
    def _counts_nights(self) -> bool:
        return self.message.has_cue("nights", self.reading)

    def _look_back(self) -> p.Part | None:
        message, length = self.message, as_a_length(self.reading.parts)
        reaches_further = "further" in message.cued.cues or message.has_cue("further", self.reading)
        if reaches_further and isinstance(length, p.Stretch) and length.anchor == p.Now():
            length = length.length  # the reader counts "back another week" from now
        if not isinstance(length, p.Duration) or len(message.readings) > 1:
            return None
        ledger = message.ledger
        windows = [entry for entry in ledger.entries if entry.vouched == ledger.turn and "day" in entry.live_facets]
        if not windows or not (reaches_further or message.is_change):
            return None
        return rewording.look_back(length, windows[-1], reaches_further)

    def _as_said(self, purpose: Purpose | None) -> Entry:
        """With the turn's own outcome, but without a day or an hour that the mention only borrowed."""
        said, own = self.said, self.reading.parts
        part = said.reading.parts if tree.holds(own, p.Earlier) else own
        entry = self._blank(part, purpose)
        if entry.facets == ("clock",) and self.outcome and not self.outcome.candidates:
            return self._meaning(part, purpose)
        if entry.facets == ("clock",) and said.day_from and self._may_borrow(said.day_from, purpose):
            entry = replace(entry, facets=("day", "clock"), wording=replace(entry.wording, is_day_lent=True))
        entry = with_outcome(entry, said, self.outcome, self.message.moment.is_dated)
        is_a_landmark = entry.clarity == "clear" and self.message.is_a_landmark(self.reading)
        return replace(entry, clarity="unsure") if is_a_landmark else entry

    def _meaning(self, part: p.Part, purpose: Purpose | None) -> Entry:
        message, clock = self.message, self.message.moment.clock
        said = replace(self.said, reading=replace(self.said.reading, parts=part), day_from=None)
        entry = self._blank(part, purpose)
        if tree.holds(part, p.Earlier) and not isinstance(part, p.Unclear):
            is_a_move = entry.relation is None and p.ClockOf(p.Earlier()) in tree.walk(part)  # "same time a week later"
            return replace(entry, clarity="relative", said=said, state=Stated("change") if is_a_move else entry.state)
        outcome = None if message.parser.waits_for_zone(said, clock.zone) else message.parser.outcome(said, clock)
        return with_outcome(entry, said, outcome, message.moment.is_dated)

    def _blank(self, part: p.Part, purpose: Purpose | None) -> Entry:
        message, reading, facets = self.message, self.reading, facets_of(part)
        is_local = "clock" in facets and message.has_cue("local", reading, _BESIDE)
        counts_nights = tree.holds(part, p.Duration) and self._counts_nights
        entry = message.entry(reading.quote, facets, message.relation_of(reading))
        return replace(entry, purpose=purpose, wording=Wording(is_local=is_local, counts_nights=counts_nights))

    def _may_borrow(self, quote: str, purpose: Purpose | None) -> bool:
        """Whether the words that lent it a day name just one, and for the same thing."""
        mates = zip(self.message.readings, self.message.purposes, strict=True)
        lenders = [(reading, theirs) for reading, theirs in mates if reading.quote == quote]
        if not lenders:
            return True  # an earlier message lent it
        return any(tree.size(reading.parts) <= 1 and theirs in (None, purpose) for reading, theirs in lenders)
