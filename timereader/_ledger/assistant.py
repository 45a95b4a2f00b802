"""Hearing the assistant: what it offers, and what it asks."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from timereader import parts as p
from timereader._core import tree
from timereader._ledger.acts import Act, Ask, Say, Skip
from timereader._ledger.context import Context
from timereader._ledger.entries import Asked, Entry, Facet, Ledger, Speaker, Wording
from timereader._ledger.meaning import facets_of, with_outcome
from timereader._ledger.parser import Moment, Parser
from timereader._ledger.purposes import named_in, purposes_of
from timereader._ledger.rewording import without_the_same_day
from timereader._ledger.states import Declined, Offered, Relation
from timereader._read.parse.direction import direction_of
from timereader._read.port import Reading
from timereader._settle.outcome import Said
from timereader._text.cues import Cued
from timereader._text.markdown import ListItems, plain_prose

MAX_PROSE = 20_000
_COUNTERING = ("counter", "unavailable", "failure", "correction", "suggestion")
_QUESTION_MARK = re.compile("[?？؟]")
_ASKING: dict[Facet, str] = {"day": "asks_day", "clock": "asks_clock"}
_LAST_QUESTIONS = 3


def assistant_acts(ledger: Ledger, parser: Parser, moment: Moment, text: str) -> Iterator[Act]:
    prose = plain_prose(text[:MAX_PROSE])
    parser = parser.for_text(prose)
    readings = parser.read(prose)
    cued = Cued(prose, parser.locales, [(reading.start, reading.end) for reading in readings])
    offers = dict(times_in_prose(ledger, parser, moment, "assistant", readings, cued))
    options, relation = _options(offers, prose), _relation(cued)
    entries = [
        replace(entry, state=Offered(relation, options.get(reading), _manner(reading, cued))) if entry.offer else entry
        for reading, entry in offers.items()
    ]
    if len(text) > MAX_PROSE or any(reading.parts == p.Unclear("too_many") for reading in readings):
        yield Skip()
    yield Say(entries, parser.places(prose))
    yield Ask(_asked(cued, parser))


def times_in_prose(
    ledger: Ledger, parser: Parser, moment: Moment, speaker: Speaker, readings: list[Reading], cued: Cued
) -> Iterator[tuple[Reading, Entry]]:
    """The entries for words that are not the person's. A time that is said to be taken is declined."""
    clock, context = moment.clock, Context(ledger, moment.clock, parser.policy)
    purposes = purposes_of(readings, cued)
    mentions = [
        context.applied(Said(reading, 0), purpose == "end", True)
        for reading, purpose in zip(readings, purposes, strict=True)
    ]
    days = [said.reading for said in mentions if _is_one_day(said.reading.parts)]
    for said, purpose in zip(mentions, purposes, strict=True):
        reading = said.reading
        part = reading.parts.part if isinstance(reading.parts, p.Unclear) else reading.parts
        part = part and (without_the_same_day(part) or part)
        if part is None or tree.holds(part, p.Earlier) or isinstance(tree.core(part), p.Now):
            continue
        day = _day_for(reading, days, cued) if tree.is_time_of_day(part) else None
        if day:
            part = tree.within(*(piece for piece in tree.factors(day.parts) if not tree.is_time_of_day(piece)), part)
        said = replace(said, reading=replace(reading, parts=part, confirm=False))
        state = Declined() if _is_ruled_out(reading, readings, cued) else Offered()
        entry = Entry(
            0, ledger.turn, speaker, "", clock.now, state, clock.zone, facets_of(part),
            wording=Wording(is_day_lent=bool(day)), purpose=purpose,
        )  # fmt: skip
        entry = with_outcome(entry, said, parser.outcome(said, clock), moment.is_dated)
        if entry.values:
            yield reading, entry


def _relation(cued: Cued) -> Relation | None:
    """An offer is one more thing ("shall I also…"), or stands in for the person's time ("sorry, only 8pm")."""
    is_extra = not cued.cues.isdisjoint(("addition_after", "extra"))
    if is_extra and cued.cues.isdisjoint(("unavailable", "failure")):
        return "addition"
    return None if cued.cues.isdisjoint(_COUNTERING) else "change"


def _manner(reading: Reading, cued: Cued) -> Literal["told", "proposed", "asked"]:
    if cued.is_question(reading.start, reading.end):
        return "asked"
    return "proposed" if "proposal" in cued.cues or _QUESTION_MARK.search(cued.text) else "told"


def _is_ruled_out(reading: Reading, readings: list[Reading], cued: Cued) -> bool:
    """In "7pm is full but 8pm is free", only the time nearest to "full" is."""
    if "unavailable" not in cued.cues:
        return False
    start, end = cued.clause(reading.start, reading.end)
    mates = [mate for mate in readings if start <= mate.start < end]
    return any(
        min(mates, key=lambda mate: max(mate.start - hit.end, hit.start - mate.end)).start == reading.start
        for hit in cued.between(start, end)
        if "unavailable" in hit.cues
    )


def _is_one_day(part: p.Part) -> bool:
    is_plain = not tree.holds(
        part, (p.Unclear, p.Every, p.Range, p.Bound, p.Stretch, p.Earlier, p.Duration, p.Now, p.OneOf)
    )
    days = [piece for piece in tree.factors(part) if not tree.is_time_of_day(piece)]
    return is_plain and not isinstance(part, p.Zoned | p.Approx) and bool(days) and tree.size(tree.within(*days)) == 1


def _day_for(reading: Reading, days: list[Reading], cued: Cued) -> Reading | None:
    """The day before it in its sentence, else the one after it there, else the heading or the line above."""
    start, end = cued.sentence(reading.start, reading.end)
    index = bisect_right(days, reading.start, key=lambda day: day.start)
    before, after = days[index - 1] if index else None, days[index] if index < len(days) else None
    if before and before.start >= start:
        return before
    return after if after and after.start < end else before


def _options(offers: dict[Reading, Entry], prose: str) -> dict[Reading, int]:
    """Numbers the alternatives: a list's items, else the times of day, else the days."""
    standing = {reading: entry for reading, entry in offers.items() if entry.offer and entry.facets != ("length",)}
    if len(standing) < 2:
        return {}
    for items in ListItems.each_kind(prose):
        numbers = items.numbers_at([reading.start for reading in standing])
        facets: dict[int, set[Facet]] = {}
        for number, entry in zip(numbers, standing.values(), strict=True):
            if number is not None:
                facets.setdefault(number, set()).update(entry.facets)
        # "Date: …" over "Time: …" is one offer.
        if len(facets) > 1 and set.intersection(*facets.values()):
            return {reading: number for reading, number in zip(standing, numbers, strict=True) if number}
    for facet in ("clock", "day"):
        alike = [
            reading
            for reading, entry in standing.items()
            if facet in entry.facets and entry.purpose not in ("end", "arrive", "old")
        ]
        if len(alike) > 1:
            return {reading: number for number, reading in enumerate(alike, 1)}
    return {}


def _asked(cued: Cued, parser: Parser) -> Asked:
    """From its last questions, or else its last sentence."""
    marks = [match.start() for match in _QUESTION_MARK.finditer(cued.text)] or [len(cued.text.rstrip(" .。\n"))]
    hits = [hit for mark in marks[-_LAST_QUESTIONS:] for hit in cued.between(*cued.sentence(mark, mark))]
    facets = tuple(facet for facet, cue in _ASKING.items() if any(cue in hit.cues for hit in hits))
    purposes = set(named_in(hits))
    if not facets and purposes != {"birth"}:
        return Asked(is_count=any("asks_count" in hit.cues for hit in hits))
    clauses = [cued.clause(hit.start, hit.end) for hit in hits if not hit.cues.isdisjoint(_ASKING.values())]
    is_about_one_thing = len(purposes) == 1 and len(clauses) <= len(_ASKING) and len(set(clauses)) <= 1
    tense = direction_of(cued.text[slice(*cued.sentence(marks[-1], marks[-1]))], parser.locales[0])
    return Asked(facets or ("day",), purposes.pop() if is_about_one_thing else None, tense)
