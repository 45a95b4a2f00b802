"""Hearing the person: their times, what each is for, and what becomes of the earlier ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import time, timedelta
from itertools import product

from timereader import parts as p
from timereader._core import tree
from timereader._core.turn import Value
from timereader._ledger import responses
from timereader._ledger.context import Context
from timereader._ledger.cues import Cued
from timereader._ledger.ears import Ears, Moment, as_a_length, facets_of, is_relative, with_outcome
from timereader._ledger.entries import MAX_QUOTE, Entry, Facet, Ledger, Purpose, Trait
from timereader._ledger.eviction import with_entries, with_places
from timereader._ledger.linking import linked
from timereader._ledger.purposes import purposes_of
from timereader._read.port import Reading
from timereader._settle.outcome import Outcome, Said

# A message with no more other words than this is about its time alone.
_BARE = 3
_MAX_ENTRIES = 40
_DIGITS = re.compile(r"\W*\d\d?\W*")


@dataclass
class Hearing:
    """One message. `readings` are as the reader gave them. Unless it `is_observed`, other turns may be unheard."""

    ledger: Ledger
    ears: Ears
    moment: Moment
    text: str
    readings: list[Reading]
    is_observed: bool = False

    def __post_init__(self) -> None:
        self.cued = Cued(self.text, self.ears.locales, [(each.start, each.end) for each in self.readings])
        self._in_context = self.readings
        self.offers = responses.offers_of(self.ledger)
        asked, cues = self.ledger.asked, self.cued.cues
        self.purposes = purposes_of(self.readings, self.cued)
        if asked and asked.purpose and sum("day" in facets_of(each.parts) for each in self.readings) <= 1:
            self.purposes = [
                purpose or (None if tree.holds(each.parts, (p.Range, p.Duration)) else asked.purpose)
                for each, purpose in zip(self.readings, self.purposes, strict=True)
            ]
        is_open = any(each.forks or "doubted" in each.traits for each in self.ledger.entries[-8:] if each.vouched)
        is_choosing = bool(asked and asked.facets) or is_open or len(self.offers) > 1
        self.is_free = "free" in cues or ("your_choice" in cues and is_choosing and self.cued.plain_words <= 2 * _BARE)
        is_inside = any("instead" in Cued(each.quote, self.ears.locales).cues for each in self.readings[:2])
        self.is_correction = is_inside or not cues.isdisjoint(("correction", "no", "refusal"))
        # "And", "also" and "another" come before the first time, and "too" at the end.
        first, last = (self.readings[0].start, self.readings[-1].end) if self.readings else (0, 0)
        is_added = self.cued.has("addition", (0, first)) or self.cued.has("addition_after", (last, len(self.text)))
        self.is_addition = is_added and not self.is_correction
        self.is_change = self.is_correction or "suggestion" in cues or self.cued.plain_words <= _BARE
        self.is_change = self.is_change and not self.is_addition

    def linked(self, earlier: tuple[Value, ...]) -> tuple[Said, ...]:
        """The mentions, tied to each other, to the `earlier` times that they may refer to, and to the ledger."""
        said, clock = [Said(each, 0) for each in self.readings], self.moment.clock
        if said and "new_topic" not in self.cued.cues:
            context = Context(self.ledger, clock, self.ears.policy, self.is_observed)
            is_reply = self.is_change or (
                any("proposal" in each.traits for each in self.offers) and not self.is_addition
            )
            # A day that follows a fuller one in the same message takes its month from that.
            first = next(
                (index for index, each in enumerate(self.readings) if tree.cycle(each.parts) in (365, None)), len(said)
            )
            said = [
                each
                if purpose in ("birth", "aside")
                else context.applied(each, purpose == "end", is_reply, index <= first)
                for index, (each, purpose) in enumerate(zip(said, self.purposes, strict=True))
            ]
        self._in_context = [each.reading for each in said]
        tied = linked(self.text, self._in_context, earlier, clock.zone)
        return tuple(
            replace(each, context=own.context) if own.context else each for each, own in zip(tied, said, strict=True)
        )

    def heard(
        self, said: tuple[Said, ...], outcomes: list[Outcome], window: Value | None = None
    ) -> tuple[Ledger, tuple[int, ...]]:
        """The ledger after the message, and for each mention its entry's id. `window` is one set in a UI."""
        cues, turn = self.cued.cues, self.ledger.turn + 1
        used = {
            each.id: replace(each, status="used", said=None)
            for each in self.ledger.entries
            if each.use and each.use.has_acted and each.status in ("said", "accepted", "offered")
        }
        ledger = replace(
            self.ledger.changed(used), turn=turn, asked=None, looking=None, looked=None,
            topic=turn if "new_topic" in cues else self.ledger.topic, free=turn if self.is_free else self.ledger.free,
            refused=() if said else self.ledger.refused, denied=(), approved=() if said else self.ledger.approved,
        )  # fmt: skip
        entries = [
            entry
            for index, each in enumerate(said)
            for entry in self._entries(index, each, outcomes[index] if outcomes else None)
        ]
        entries = [*self._in_other_years(said), *map(self._as_a_reply, _without_bare_repeats(entries))]
        if not said and self._is_an_unread_change():
            entries.append(self._entry(-1, self.text, ("day", "clock"), None).marked("unreadable", "overtakes"))
        ids = tuple(range(ledger.next_id, ledger.next_id + len(said)))
        if window and all(each.facets == ("length",) for each in entries):
            facets: tuple[Facet, ...] = ("day",) if window.grain == "day" else ("day", "clock")
            entries.append(self._entry(-1, "", facets, None).marked("control", "overtakes", "loose", values=(window,)))
        extra = iter(range(ledger.next_id + len(said), ledger.next_id + len(said) + len(entries)))
        entries = [each if each.id >= 0 else replace(each, id=next(extra)) for each in entries]
        offers = [each for each in self.offers if each.id not in used]
        ledger = responses.responded(ledger, offers, entries, self.cued)
        ledger = ledger.changed(dict(self._ended(ledger, entries)))
        ledger = replace(ledger, next_id=ledger.next_id + len(said))
        return with_entries(with_places(ledger, self.ears.places(self.text)), entries, _MAX_ENTRIES), ids

    def _as_a_reply(self, entry: Entry) -> Entry:
        """An offer that is named only to be refused is turned down, and a pick that fits no offer was misread."""
        reading = next((each for each in self.readings if each.quote[:MAX_QUOTE] == entry.quote), None)
        if reading is None or entry.has_ended or not self.offers:
            return entry
        if responses.is_echo(entry, self.offers):
            clause = self.cued.clause(reading.start, reading.end)
            is_alone = sum(clause[0] <= each.start < clause[1] for each in self.readings) == 1
            is_refused = is_alone and self.cued.has("refusal", (reading.end, clause[1]))
            return replace(entry, status="declined", said=None) if is_refused else entry
        own = Cued(self.text[reading.start :][: len(reading.quote) + 12], self.ears.locales)
        is_pick = len(self.offers) > 1 and (
            own.has("pick", (0, len(reading.quote))) or responses.picked(self.offers, own)
        )
        is_misread = is_pick and not responses.is_echo(entry, [e for e in self.ledger.entries if e.speaker != "user"])
        return entry.marked("unreadable") if is_misread else entry

    def _is_an_unread_change(self) -> bool:
        """As in "no, the one after": the time has changed, though to what is not known."""
        is_shift = not self.cued.cues.isdisjoint(("earlier", "later")) and self.cued.plain_words <= 2 * _BARE
        return self.is_correction and is_shift and "refusal" not in self.cued.cues

    def _in_other_years(self, said: tuple[Said, ...]) -> Iterator[Entry]:
        """ "Black Friday, this year against last year" names two days."""
        parts = [each.parts for each in self.readings]
        years = [each for each in parts if tree.size(each) == 365 and isinstance(each, p.Rel | p.Date)][:3]
        yearly = [
            index for index, each in enumerate(parts) if tree.cycle(each) == 365 and not tree.holds(each, p.Unclear)
        ]
        for index, year in product(yearly if len(yearly) == 1 else (), years):
            yield self._made(-1, _reworded(said[index], tree.within(parts[index], year)), None, self.readings[index])

    def _entry(self, number: int, quote: str, facets: tuple[Facet, ...], purpose: Purpose | None) -> Entry:
        clock, turn = self.moment.clock, self.ledger.turn + 1
        return Entry(number, turn, "user", quote[:MAX_QUOTE], clock.now, clock.zone, (), facets, "said", turn, purpose)

    def _entries(self, index: int, said: Said, outcome: Outcome | None) -> Iterator[Entry]:
        """A mention's entry, and any that its words imply, such as the old time of a move. Those have no id yet."""
        reading, purpose, number = self._in_context[index], self.purposes[index], self.ledger.next_id + index
        part, sentence = reading.parts, self.cued.sentence(reading.start, reading.end)
        if isinstance(tree.core(part), p.Now) and not self._wants_now(sentence):
            return
        if isinstance(part, p.Unclear) and part.reason == "negated":
            for each in self.ears.read(part.read):
                yield replace(self._made(-1, Said(each, index), None, reading), status="declined")
            return
        if move := _move_in(part) if self.cued.has("move", sentence) else None:
            yield self._made(-1, _reworded(said, move.start), "old", reading)
            yield self._made(number, _reworded(said, move.end), "new", reading)
        elif isinstance(part, p.Range) and tree.is_time_of_day(part.start) and tree.size(part.end) >= 1:
            # "At 9:30 until the 14th" leaves the first day to be said.
            yield self._made(-1, _reworded(said, part.start), "start", reading)
            yield self._made(number, _reworded(said, p.Bound("until", part.end)), "end", reading)
        elif local := self._local_time_in(reading):
            entry = self._made(number, _reworded(said, local), purpose, reading)
            # Until the place is known, any hour in the person's own zone may be meant.
            is_placed = self.ledger.places or self.ears.places(self.text)
            yield replace(entry if is_placed else entry.marked("unreadable"), said=said)
        elif (
            purpose in ("start", "end")
            and tree.holds(said.reading.parts, p.ClockOf)
            and not tree.holds(part, p.Earlier)
        ):
            yield self._made(number, _reworded(said, part), purpose, reading)  # it moves one end, not the whole
        elif old := self._moved_from(reading, sentence):
            yield self._made(-1, _reworded(said, old), "old", reading)
            yield self._made(number, said, "new", reading, outcome)
        elif look_back := self._look_back_in(as_a_length(part)):
            yield self._made(number, _reworded(said, look_back), purpose, reading).marked("overtakes")
        elif shift := self._shift_in(reading, purpose):
            yield self._made(number, _reworded(said, shift), purpose, reading)
            if isinstance(tree.core(part), p.Duration):  # "change it to two hours" is a new length, not a shift
                yield self._made(-1, said, None, reading, outcome)
        elif tree.holds(part, p.Earlier) and tree.holds(said.reading.parts, p.Earlier):
            yield self._made(number, replace(said, reading=reading), purpose, reading)
        else:
            yield self._made(number, said, purpose, reading, outcome, None if tree.holds(part, p.Earlier) else part)

    def _moved_from(self, reading: Reading, sentence: tuple[int, int]) -> p.Part | None:
        """The old time in "move my 3pm to 4", which is read as the new one alone."""
        if not self.cued.has("move", sentence) or tree.holds(reading.parts, (p.Range, p.Unclear, p.Earlier)):
            return None
        hit = next((each for each in Cued(reading.quote, self.ears.locales).hits if "new" in each.cues), None)
        before = self.ears.read(reading.quote[: hit.start]) if hit and hit.start else []
        is_a_time = len(before) == 1 and facets_of(before[0].parts) != ("length",)
        return before[0].parts if is_a_time and not tree.holds(reading.parts, (p.Stretch, p.Shift)) else None

    def _local_time_in(self, reading: Reading) -> p.Part | None:
        """What "3pm their time" says without "their time"."""
        if not isinstance(reading.parts, p.Unclear):
            return None
        hit = next((each for each in Cued(reading.quote, self.ears.locales).hits if "local" in each.cues), None)
        rest = self.ears.read(reading.quote[: hit.start] + reading.quote[hit.end :]) if hit else []
        is_clear = len(rest) == 1 and not tree.holds(rest[0].parts, (p.Unclear, p.Earlier))
        return rest[0].parts if is_clear else None

    def _look_back_in(self, part: p.Part) -> p.Part | None:
        """After a window that looks back, a length alone is another such window, or how much further to go."""
        own = (each for each in reversed(self.ledger.entries) if each.speaker == "user" and "day" in each.live_facets)
        last = next(own, None)
        if not isinstance(part, p.Duration) or len(self.readings) > 1 or last is None or last.turn < self.ledger.turn:
            return None
        start = last.values[0].start if last.values else None
        if not start or start >= last.now or {"rolling", "since"}.isdisjoint(last.traits):
            return None
        if "further" not in Cued(self.text, self.ears.locales).cues:
            return p.Stretch(p.Now(), part, -1) if self.is_change else None
        day = p.Date(start.year, start.month, start.day)
        if "since" in last.traits:
            return p.Bound(
                "since",
                p.Shift(
                    day if start.time() == time() else tree.within(day, p.Clock(start.hour, start.minute, None, "24h")),
                    part,
                    -1,
                ),
            )
        hours = ((last.now - start) / timedelta(hours=1)) + tree.length_in_days(part) * 24
        return p.Stretch(p.Now(), p.Duration(round(hours, 4), "hour"), -1)

    def _wants_now(self, sentence: tuple[int, int]) -> bool:
        """ "Now" is filler unless it is all that was said, or something is asked for."""
        asked = self.ledger.asked
        return bool(asked and asked.facets) and self.cued.plain_words <= _BARE

    def _shift_in(self, reading: Reading, purpose: Purpose | None) -> p.Part | None:
        """A length that counts from some other time, as in "push it a week" and "30 minutes before the flight"."""
        part, span = tree.core(as_a_length(reading.parts)), self.cued.clause(reading.start, reading.end)
        if isinstance(part, p.Unclear) and part.reason == "event":
            inner = [tree.core(each.parts) for each in self.ears.read(part.read)]
            part, cues = next(iter(inner), part), Cued(reading.quote, self.ears.locales).cues
        elif purpose in ("new", "remind") or part is not tree.core(reading.parts):
            cues = Cued(self.text[slice(*span)], self.ears.locales).cues
        else:
            return None
        signs = [sign for cue, sign in (("later", 1), ("earlier", -1)) if cue in cues]
        if not isinstance(part, p.Duration) or (purpose != "new" and not signs):
            return None
        shifts = tuple(p.Shift(p.Earlier(), part, 1 if sign > 0 else -1) for sign in signs or (1, -1))
        return shifts[0] if len(shifts) == 1 else p.OneOf(shifts)

    def _made(
        self,
        number: int,
        said: Said,
        purpose: Purpose | None,
        reading: Reading,
        outcome: Outcome | None = None,
        as_read: p.Part | None = None,
    ) -> Entry:
        """`as_read` are the mention's parts before other mentions lent it anything."""
        part, clock = as_read or said.reading.parts, self.moment.clock
        facets, traits = facets_of(part), self._traits(reading, part)
        if as_read is None and tree.holds(part, p.Earlier) and not isinstance(part, p.Unclear):
            if _is_same_clock(part):
                rest = [piece for piece in tree.factors(part) if not isinstance(piece, p.ClockOf)]
                if not rest:
                    return self._entry(number, reading.quote, (), purpose).marked("same_clock")
                said, facets = _reworded(said, tree.within(*rest)), ("day",)
                return self._made(number, said, purpose, reading).marked("same_clock")
            entry = self._entry(number, reading.quote, facets, purpose).marked("derived", *traits)
            return replace(entry, said=said)
        if outcome is None and not self.ears.waits_for_zone(said, clock.zone):
            outcome = self.ears.outcome(said, clock)
        if facets == ("clock",) and outcome and not outcome.candidates and not isinstance(part, p.Unclear):
            said = _reworded(said, part)
            outcome = self.ears.outcome(said, clock)
        elif facets == ("clock",) and said.day_from and self._lends_its_day(said.day_from, purpose):
            facets, traits = ("day", "clock"), [*traits, "lent_day"]
        if not self.moment.is_dated and is_relative(said.reading.parts):
            traits.append("undated")
        entry = with_outcome(self._entry(number, reading.quote, facets, purpose).marked(*traits), said, outcome)
        return entry if self.moment.is_dated or "yearless" not in entry.traits else entry.marked("undated")

    def _lends_its_day(self, quote: str, purpose: Purpose | None) -> bool:
        lenders = [each for each in zip(self.readings, self.purposes, strict=True) if each[0].quote == quote]
        return any(tree.size(each.parts) <= 1 and theirs in (None, purpose) for each, theirs in lenders)

    def _traits(self, reading: Reading, part: p.Part) -> list[Trait]:
        cued, asked, facets = self.cued, self.ledger.asked, set(facets_of(part))
        is_reply = bool(asked and facets.intersection(asked.facets)) or any(
            "proposal" in each.traits and facets.intersection(each.facets) for each in self.offers
        )
        near = max(reading.start - 12, 0), reading.end + 12
        tests: dict[Trait, object] = {
            "overtakes": self.is_change or (is_reply and not self.is_addition) or _is_the_same_but_later(reading.parts),
            "added": self.is_addition,
            "requested": cued.has("request", cued.sentence(reading.start, reading.end)),
            "local": "clock" in facets and (cued.has("local", near) or self._says_local(reading)),
            "number": _DIGITS.fullmatch(reading.quote) and not (asked and "clock" in asked.facets),
        }
        return [trait for trait, holds in tests.items() if holds]

    def _says_local(self, reading: Reading) -> bool:
        return "local" in Cued(reading.quote, self.ears.locales).cues

    def _ended(self, ledger: Ledger, entries: list[Entry]) -> Iterator[tuple[int, Entry]]:
        """The earlier entries that this message turns down, replaces, or leaves to the model."""
        earlier = [each for each in ledger.entries if not each.has_ended]
        wanted = [each for each in entries if not each.has_ended and each.purpose not in ("aside", "birth", "old")]
        refused = [each for each in entries if each.has_ended]
        is_withdrawal = "withdrawal" in self.cued.cues and not wanted
        latest = max((each.rank // 2 for each in earlier if each.status != "used"), default=-1)
        for old in earlier:
            if any(responses.agrees(each, old) for each in refused):
                facets = tuple(facet for each in refused if responses.agrees(each, old) for facet in each.facets)
                yield old.id, replace(old, status="declined") if old.vouched is None else old.without(facets)
            elif is_withdrawal and old.vouched == latest and old.status != "used":
                yield old.id, replace(old, status="declined", said=None)
            elif self.is_free and not wanted and (old.forks or "doubted" in old.traits):
                yield old.id, old.marked("free")
            elif old.vouched is not None and (facets := self._replaced_in(old, wanted, earlier)):
                yield old.id, old.without(facets)

    def _replaced_in(self, old: Entry, wanted: list[Entry], earlier: list[Entry]) -> tuple[Facet, ...]:
        """A correction replaces the one time that it can be about. Where there are several, the call will show."""
        if not self.is_correction or old.status == "used" or old.purpose in ("aside", "birth"):
            return ()
        found = []
        for facet in old.live_facets:
            news = [
                each
                for each in wanted
                if facet in each.facets and each.values and each.purpose in (old.purpose, None, "new")
                if not {"number", "unreadable"}.intersection(each.traits)
                if facet != "day" or "lent_day" not in each.traits
            ]
            own = responses.edges(old, facet)
            if not news or any(own & responses.edges(each, facet) for each in news) or _is_a_period(old, facet):
                continue
            rivals = (each for each in earlier if each.vouched is not None and facet in each.live_facets)
            is_told = news[0].purpose == old.purpose and old.purpose is not None
            if is_told or all(own & responses.edges(each, facet) for each in rivals if each.status != "used"):
                found.append(facet)
        return tuple(found)


def _without_bare_repeats(entries: list[Entry]) -> list[Entry]:
    """In "a weekly review, Wednesdays at 1pm" the first adds nothing to the second."""
    has_fuller = any("repeat" in each.facets and len(each.facets) > 1 for each in entries)
    return [each for each in entries if not (has_fuller and each.facets == ("repeat",))]


def _is_a_period(entry: Entry, facet: Facet) -> bool:
    """A correction may be of one end of it, or a time inside it."""
    if facet == "clock":
        return not {"range", "loose", "counted"}.isdisjoint(entry.traits)
    return facet == "day" and any(shape.first_day != shape.last_day for shape in entry.shapes)


def _is_the_same_but_later(part: p.Part) -> bool:
    """ "Same time a week later" moves what was spoken of."""
    return any(isinstance(node, p.Shift) and node.anchor == p.Earlier() for node in tree.walk(part)) and tree.holds(
        part, p.ClockOf
    )


def _is_same_clock(part: p.Part) -> bool:
    others = [piece for piece in tree.factors(part) if not isinstance(piece, p.ClockOf)]
    return len(others) < len(tree.factors(part)) and not any(tree.holds(piece, p.Earlier) for piece in others)


def _reworded(said: Said, part: p.Part) -> Said:
    return replace(said, reading=replace(said.reading, parts=part), day_from=None)


def _move_in(part: p.Part) -> p.Range | None:
    """ "Wednesday 3pm to Thursday 11am" may be read as a range. Beside a verb of moving, it is the old and the new."""
    options = part.parts if isinstance(part, p.OneOf) else ()
    return next((each for each in options if isinstance(each, p.Range)), None)
