"""Hearing the assistant: what it offers, and what it asks."""

import re
from bisect import bisect_right
from dataclasses import replace

from timereader import parts as p
from timereader._core import tree
from timereader._ledger.context import Context
from timereader._ledger.cues import Cued
from timereader._ledger.ears import Ears, Moment, facets_of, is_relative, with_outcome
from timereader._ledger.entries import Asked, Entry, Facet, Ledger, Trait
from timereader._ledger.eviction import with_entries, with_places, with_unheard
from timereader._ledger.purposes import named_in, purposes_of
from timereader._read.port import Reading
from timereader._settle.outcome import Said

MAX_PROSE = 20_000
_MAX_ENTRIES = 40
_EMPHASIS = re.compile(r"[*`]+|(?<!\w)_+|_+(?!\w)|^[ \t]*#+", re.MULTILINE)
_NUMBERED = re.compile(r"^[ \t]{0,12}(?:[^\W\d]{2,12} )?(\d\d?)(?:[.):、] |[、）]|:?[ \t]*$)", re.MULTILINE)
_LETTERED = re.compile(r"^[ \t]{0,12}(?:[^\W\d]{2,12} )?\(?([A-Fa-f])[.):] ", re.MULTILINE)
_BULLETED = re.compile(r"^[-•+|][ \t]", re.MULTILINE)
_COUNTERING = ("counter", "unavailable", "failure", "correction", "suggestion")
_QUESTION_MARK = re.compile("[?？؟]")


def plain_prose(text: str) -> str:
    """Markdown without its emphasis, so that "**June 11** at **7pm**" is one time."""
    return _EMPHASIS.sub(lambda marks: " " * len(marks[0]), re.sub(r"(?m)^([ \t]*)\* ", r"\1- ", text))


def hear_assistant(ledger: Ledger, ears: Ears, moment: Moment, text: str) -> Ledger:
    prose = plain_prose(text[:MAX_PROSE])
    readings = ears.read(prose)
    cued = Cued(prose, ears.locales, [(each.start, each.end) for each in readings])
    is_proposal = "proposal" in cued.cues or bool(_QUESTION_MARK.search(prose))
    entries = _with_options(offered(ledger, ears, moment, readings, cued), prose)
    entries = [each.marked("proposal") if is_proposal else each for each in entries]
    if not cued.cues.isdisjoint(("addition_after", "extra")):
        is_extra = cued.cues.isdisjoint(("unavailable", "failure"))
        entries = [each.marked("added" if is_extra else "counter") for each in entries]
    elif not cued.cues.isdisjoint(_COUNTERING):
        entries = [each if each.purpose == "remind" else each.marked("counter") for each in entries]
    entries = [
        each.marked("put")
        if _QUESTION_MARK.match(prose, cued.sentence(each.id, each.id + len(each.quote))[1])
        else each
        for each in entries
    ]
    if len(text) > MAX_PROSE or any(each.parts == p.Unclear("too_many") for each in readings):
        ledger = with_unheard(ledger)
    ledger = with_places(replace(ledger, asked=_asked(cued) or ledger.asked), ears.places(prose))
    return with_entries(ledger, entries, _MAX_ENTRIES)


def offered(ledger: Ledger, ears: Ears, moment: Moment, readings: list[Reading], cued: Cued) -> list[Entry]:
    """The entries for prose that is not the person's. The id of each is its offset, until it enters the ledger."""
    clock, context = moment.clock, Context(ledger, moment.clock, ears.policy)
    purposes = purposes_of(readings, cued)
    said = [
        context.applied(Said(reading, 0), purpose == "end", True)
        for reading, purpose in zip(readings, purposes, strict=True)
    ]
    days = [each.reading for each in said if _is_one_day(each.reading.parts)]
    entries = []
    for each, purpose in zip(said, purposes, strict=True):
        reading, traits = each.reading, list[Trait]()
        part = reading.parts.part if isinstance(reading.parts, p.Unclear) else reading.parts
        if part is None or tree.holds(part, p.Earlier) or isinstance(tree.core(part), p.Now):
            continue
        if tree.is_time_of_day(part) and (day := _day_for(reading, days, cued)):
            part = tree.within(*(piece for piece in tree.factors(day.parts) if not tree.is_time_of_day(piece)), part)
            traits.append("lent_day")
        if not moment.is_dated and (is_relative(part) or tree.cycle(part) == 365):
            traits.append("undated")
        each = replace(each, reading=replace(reading, parts=part, confirm=False))
        entry = Entry(reading.start, ledger.turn, "assistant", "", clock.now, clock.zone, (), facets_of(part))
        entry = with_outcome(entry.marked(*traits, purpose=purpose), each, ears.outcome(each, clock))
        is_gone = cued.has("unavailable", cued.clause(reading.start, reading.end)) and _is_ruled_out(
            reading, readings, cued
        )
        if entry.values:
            entries.append(replace(entry, status="declined") if is_gone else entry)
    return entries


def _is_ruled_out(reading: Reading, readings: list[Reading], cued: Cued) -> bool:
    """In "7pm is full but 8pm is free", only the time nearest to "full" is."""
    start, end = cued.clause(reading.start, reading.end)
    mates = [each for each in readings if start <= each.start < end]
    hits = [hit for hit in cued.between(start, end) if "unavailable" in hit.cues]
    return any(
        min(mates, key=lambda each: max(each.start - hit.end, hit.start - each.end)).start == reading.start
        for hit in hits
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


def _with_options(entries: list[Entry], prose: str) -> list[Entry]:
    """Numbers the alternatives: a list's items, else the times of day, else the days."""
    standing = [each for each in entries if not each.has_ended and each.facets != ("length",)]
    numbered = [(match.start(), int(match[1])) for match in _NUMBERED.finditer(prose)]
    bulleted = [(match.start(), number) for number, match in enumerate(_BULLETED.finditer(prose), 1)]
    lettered = [(match.start(), ord(match[1].upper()) - ord("@")) for match in _LETTERED.finditer(prose)]
    for items in (numbered, lettered, bulleted):
        options = {each.id: _item_at(each.id, items, prose) for each in standing}
        held = [
            {facet for each in standing if options[each.id] == n for facet in each.facets}
            for n in set(options.values()) - {None}
        ]
        # "Date: …" over "Time: …" is one offer.
        if len(held) > 1 and set.intersection(*held):
            if items is bulleted:
                order = {number: place for place, number in enumerate(sorted(filter(None, set(options.values()))), 1)}
                options = {key: order.get(number or 0) for key, number in options.items()}
            return [replace(each, option=options.get(each.id)) for each in entries]
    facet: Facet
    for facet in ("clock", "day"):
        alike = [each.id for each in standing if facet in each.facets and each.purpose not in ("end", "arrive", "old")]
        if len(alike) > 1:
            return [replace(each, option=alike.index(each.id) + 1) if each.id in alike else each for each in entries]
    return entries


def _item_at(offset: int, items: list[tuple[int, int]], prose: str) -> int | None:
    """The number of the list item that an offset lies in. The last item ends where unindented prose resumes."""
    index = bisect_right(items, offset, key=lambda item: item[0])
    if not index or (index == len(items) and re.search(r"\n\s*\n[^\s-]", prose[items[-1][0] : offset + 1])):
        return None
    return items[index - 1][1]


def _asked(cued: Cued) -> Asked | None:
    marks = [match.start() for match in _QUESTION_MARK.finditer(cued.text)] or [len(cued.text.rstrip(" .。\n"))]
    hits = [hit for mark in marks[-3:] for hit in cued.between(*cued.sentence(mark, mark))]
    wanted: dict[Facet, str] = {"day": "asks_day", "clock": "asks_clock"}
    facets = tuple(facet for facet, cue in wanted.items() if any(cue in hit.cues for hit in hits))
    purposes = set(named_in(hits))
    if not facets and purposes != {"birth"}:
        return Asked() if cued.text.strip() else None
    asking = [cued.clause(hit.start, hit.end) for hit in hits if not hit.cues.isdisjoint(wanted.values())]
    is_about_several = len(purposes) != 1 or len(asking) > 2 or len(set(asking)) > 1
    return Asked(facets or ("day",), None if is_about_several or purposes == {"aside"} else purposes.pop())
