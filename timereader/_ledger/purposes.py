"""What a time is for, from the words beside it."""

from typing import cast, get_args

from timereader import parts as p
from timereader._core import tree
from timereader._ledger.entries import Facet, Purpose
from timereader._ledger.meaning import as_a_length, facets_of
from timereader._read.port import Reading
from timereader._text.cues import Cued, Hit
from timereader._text.sentences import quotations

_BESIDE = frozenset(get_args(Purpose)) - {"old", "new", "aside", "record"}
_OF_BOUNDS: dict[str, Purpose] = {"from": "start", "until": "end"}
_MAX_QUOTES = 50
# A quote with this many characters beside a time is more than that time.
_QUOTED_WORDS = 8
_MAX_GAP = 60
_TOUCHING = 4


def purposes_of(readings: list[Reading], cued: Cued) -> list[Purpose | None]:
    found: list[Purpose | None] = []
    # The words of a title or of a message to send, unless the whole message is in quotes.
    quotes = quotations(cued.text)[:_MAX_QUOTES] if readings else []
    quoted = [(start, end) for start, end in quotes if end - start < len(cued.text.strip()) - _QUOTED_WORDS]
    for index, reading in enumerate(readings):
        low = readings[index - 1].end if index else 0
        high = readings[index + 1].start if index + 1 < len(readings) else None
        purpose = _beside(reading, cued, low, high)
        is_continued = index and (reading.listed or _is_its_other_half(readings[index - 1], reading, cued))
        if any(
            start < reading.start and reading.end <= end and end - start > len(reading.quote) + _QUOTED_WORDS
            for start, end in quoted
        ):
            purpose = "aside"
        found.append(purpose or (found[-1] if is_continued else None))
    return _with_moves(readings, found, cued) if not cued.cues.isdisjoint(("move", "instead", "than")) else found


def _is_its_other_half(before: Reading, reading: Reading, cued: Cued) -> bool:
    """In "back on the 6th, in time for 9am", the hour is the return's too."""
    is_apart = set(facets_of(before.parts)).isdisjoint(facets_of(reading.parts))
    return is_apart and cued.sentence(reading.start, reading.end)[0] <= before.start


def named_in(hits: list[Hit]) -> list[Purpose]:
    return [cast(Purpose, cue) for hit in hits for cue in sorted(hit.cues & _BESIDE)]


def _beside(reading: Reading, cued: Cued, low: int, high: int | None) -> Purpose | None:
    part = tree.core(reading.parts)
    start, end = cued.clause(reading.start, reading.end)
    before = named_in(cued.between(max(start, low, reading.start - _MAX_GAP), reading.start)[::-1])
    # What stands between two times of one clause belongs to the second, unless the language puts cues after.
    is_last = high is None or high > end
    reach = min(end, reading.end + _MAX_GAP, len(cued.text) if high is None else high)
    after = named_in(cued.between(reading.end, reach)) if is_last or cued.follow else []
    if cued.follow and low > start:
        before = []
    purpose = next(iter((after + before) if cued.follow else (before + after)), None)
    if _is_a_shift(part) and cued.has("move", (start, end)):
        return None  # the "back" of "push it back an hour" is no return
    if isinstance(part, p.Duration | p.Range | p.Stretch):
        return purpose if purpose == "remind" or (purpose == "arrive" and tree.is_time_of_day(part)) else None
    if isinstance(part, p.Bound) and part.side in _OF_BOUNDS and purpose != "birth":
        return _OF_BOUNDS[part.side]
    return purpose


def _is_a_shift(part: p.Part) -> bool:
    """Of an earlier time, perhaps in either direction."""
    options = part.parts if isinstance(part, p.OneOf) else (part,)
    return all(isinstance(option, p.Shift) and tree.holds(option, p.Earlier) for option in options)


def _touches(cue: str, reading: Reading, cued: Cued) -> bool:
    if cued.follow:
        return any(cue in hit.cues for hit in cued.between(reading.end - 1, reading.end + 2))
    hits = cued.between(max(reading.start - 20, 0), reading.start + 1)
    return any(cue in hit.cues and not cued.text[hit.end : reading.start].strip()[_TOUCHING:] for hit in hits)


def _with_moves(readings: list[Reading], found: list[Purpose | None], cued: Cued) -> list[Purpose | None]:
    """In a move or a comparison of two times, the old one is told from the new."""
    moved = list(found)
    sentences: dict[tuple[int, int], list[int]] = {}
    for index, reading in enumerate(readings):
        sentences.setdefault(cued.sentence(reading.start, reading.end), []).append(index)
    for sentence, members in sentences.items():
        verb = next((hit.start for hit in cued.between(*sentence) if "move" in hit.cues), None)
        last = readings[members[-1]]
        news = [index for index in members if verb is not None and _is_new(readings[index], cued, verb, last)]
        for index in members:
            reading = readings[index]
            facets = set(facets_of(reading.parts))
            has_a_rival = any(other != index and _may_replace(readings[other], facets) for other in news or members)
            is_before_the_new = bool(news) and (index < news[0] or _touches("old", reading, cued))
            if index in news:
                moved[index] = found[index] or "new"
            elif has_a_rival and "length" not in facets and (is_before_the_new or _gives_way(reading, cued, sentence)):
                moved[index] = "old"
    return moved


def _gives_way(reading: Reading, cued: Cued, sentence: tuple[int, int]) -> bool:
    """As the 6pm of "instead of 6pm", and of "I'd rather do 5pm than 6pm"."""
    is_a_preference = cued.has("correction", sentence) or cued.has("suggestion", sentence)
    return _touches("instead", reading, cued) or (is_a_preference and _touches("than", reading, cued))


def _is_new(reading: Reading, cued: Cued, verb: int, last: Reading) -> bool:
    """The verb of moving stands before the new time, or after the `last` of its sentence."""
    part = tree.core(as_a_length(reading.parts))
    if isinstance(part, p.Duration) or _is_a_shift(part):
        return True
    is_in_place = cued.follow or reading.start > verb or verb > last.start == reading.start
    # The reader takes the "to" of "move it up to 1" for part of the time.
    opening = (hit for hit in cued.skipped_hits if 0 <= hit.start - reading.start <= _TOUCHING)
    opens_with_it = not tree.holds(part, p.Range) and any("new" in hit.cues for hit in opening)
    return is_in_place and (opens_with_it or _touches("new", reading, cued))


def _may_replace(reading: Reading, facets: set[Facet]) -> bool:
    return bool(facets.intersection(facets_of(reading.parts))) or facets_of(reading.parts) == ("length",)
