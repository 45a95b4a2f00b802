"""Several languages in one message: each one's reader runs, and the widest reading wins."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal

from timereader import parts as p
from timereader._core import tree
from timereader._core.locale import Locale
from timereader._read.builtin import BuiltinReader
from timereader._read.grammar.loading import languages, load_language
from timereader._read.grammar.tokens import Tokens
from timereader._read.overlaps import has_words, implies, in_order, overlapping, partly_read
from timereader._read.parse.chart import TooTangled, every_reading
from timereader._read.parse.context import Context
from timereader._read.parse.cover import widest_cover
from timereader._read.port import Reader, Reading

_NOT_TIME = frozenset({"not_time"})
_PHRASE_REACH = 5
# Every language reads these, so they can stand in for a time said in another.
_ANY_DAY = ("2031-07-23", p.Date(2031, 7, 23))
_ANY_CLOCK = ("15:47", p.Clock(15, 47, meridiem="24h"))


@dataclass(frozen=True)
class Mixed:
    """`readers` are in the app's order, and an earlier one wins a tie."""

    readers: tuple[tuple[Reader, Locale], ...]
    names: tuple[str, ...] = ()
    locale: ClassVar[str] = "*"
    kind: ClassVar[Literal["rule"]] = "rule"

    @property
    def id(self) -> str:
        return ",".join(dict.fromkeys(reader.id for reader, _ in self.readers))

    @property
    def version(self) -> str:
        return ",".join(dict.fromkeys(reader.version for reader, _ in self.readers))

    def read(self, text: str, locale: str) -> list[Reading]:
        views = [_View(text, own, self.names, list(reader.read(text, own.tag))) for reader, own in self.readers]
        for view, readings in [(view, [_excused(each, view, views) for each in view.readings]) for view in views]:
            view.readings = readings
        offered = [(each, view) for view in views for each in view.readings if not _is_ruled_out(each, view, views)]
        winners = _widest(text, offered)
        doubts = []
        for view in views:
            for phrase in _split_phrases(view, winners):
                if isinstance(phrase.parts, p.Unclear):
                    doubts.append(phrase)
                else:
                    winners = {
                        each: by for each, by in winners.items() if not overlapping([each], phrase.start, phrase.end)
                    }
                    winners[phrase] = view
        return in_order(text, [*doubts, *winners])


@dataclass(eq=False)
class _View:
    """The text as one language sees it."""

    text: str
    locale: Locale
    names: tuple[str, ...]
    readings: list[Reading]

    @cached_property
    def context(self) -> Context | None:
        if self.locale.language not in languages():
            return None
        language = load_language(self.locale, self.names).written_as(self.text)
        tokens = language.tokens(self.text, always=True)
        return Context(language, language.masked(tokens)) if tokens else None

    def knows_around(self, reading: Reading, start: int, end: int) -> bool:
        """Whether the grammar has every word of a stretch that lies outside the reading."""
        if self.context is None:
            return False
        tokens, sides = self.context.tokens, ((start, reading.start), (reading.end, end))
        words = [word for side in sides for word in tokens.words[slice(*_token_range(tokens, *side))]]
        if not words:
            # A word that was skipped as a hesitation, as English skips the German "um", has not been judged.
            return not any(has_words(self.text[slice(*side)]) for side in sides)
        return all(self.context.grammar.word(word) is not None for word in words)

    def no_time_around(self, reading: Reading) -> int:
        """The width of a phrase that holds the reading and is known to be no time; 0 if there is none."""
        context = self.context
        if context is None:
            return 0
        tokens = context.tokens
        first, stop = _token_range(tokens, reading.start, reading.end)
        if stop - first > 2 * _PHRASE_REACH:
            return 0
        if stop - first == 1 and tokens.words[first].startswith("\0"):
            return len(reading.quote) + 1
        try:
            items = every_reading(context, max(first - _PHRASE_REACH, 0), stop + _PHRASE_REACH)
        except TooTangled:
            return 0
        spans = (tokens.span(tied[0].first, tied[0].stop) for tied in widest_cover(items, context, _NOT_TIME))
        return max((end - start for start, end in spans if start <= reading.start and reading.end <= end), default=0)


def _token_range(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    indexes = range(len(tokens.words))
    first = bisect_left(indexes, start + 1, key=lambda index: tokens.span(index, index + 1)[1])
    return first, bisect_left(indexes, end, key=lambda index: tokens.span(index, index + 1)[0])


def _excused(reading: Reading, own: _View, views: list[_View]) -> Reading:
    """A reading without the words that were left over beside it, if those are times in another of the languages."""
    part, context = reading.parts, own.context
    if not (isinstance(part, p.Unclear) and part.reason == "partial" and part.part and part.read and context):
        return reading
    inner = replace(reading, quote=part.read, start=reading.start + reading.quote.find(part.read), parts=part.part)
    tokens, is_excused = context.tokens, False
    for side in ((reading.start, inner.start), (inner.end, reading.end)):
        for index in range(*_token_range(tokens, *side)):
            word = tokens.words[index]
            if context.language.vocabulary.of_word(word).isdisjoint(("BRIDGE", "SMALL")):
                found = (each for view in views for each in overlapping(view.readings, *tokens.span(index, index + 1)))
                if context.grammar.word(word) or all(tree.holds(each.parts, p.Unclear) for each in found):
                    return reading
                is_excused = True
    return inner if is_excused else reading


def _is_ruled_out(reading: Reading, own: _View, views: list[_View]) -> bool:
    """A phrase that is no time competes as a reading does: by width, then by the order of the locales."""
    return any(
        view.no_time_around(reading) >= len(reading.quote) + (index > views.index(own))
        for index, view in enumerate(views)
        if view is not own and not overlapping(view.readings, reading.start, reading.end)
    )


def _widest(text: str, offered: list[tuple[Reading, _View]]) -> dict[Reading, _View]:
    winners: dict[Reading, _View] = {}
    # One language finds left over what another reads.
    ranked = sorted(
        offered, key=lambda entry: (-len(entry[0].quote), getattr(entry[0].parts, "reason", "") == "partial")
    )
    for reading, view in ranked:
        rivals = overlapping(winners, reading.start, reading.end)
        if not rivals:
            winners[reading] = view
        elif len(rivals) == 1:
            kept, owner = _better(text, rivals[0], winners.pop(rivals[0]), reading, view)
            winners[kept] = owner
        elif not any(implies(each.parts, reading.parts) for each in rivals):
            start, end = min(each.start for each in rivals), max(each.end for each in rivals)
            winners[partly_read(text, rivals[0], start, end)] = winners.pop(rivals[0])
    return winners


def _better(text: str, winner: Reading, owner: _View, other: Reading, view: _View) -> tuple[Reading, _View]:
    """What is left of two readings that overlap. A language that knows a word and left it out has judged it."""
    start, end = min(winner.start, other.start), max(winner.end, other.end)
    if not has_words(text[start : winner.start] + text[winner.end : end]):
        if implies(winner.parts, other.parts):
            is_vouched_for = not other.confirm and implies(other.parts, winner.parts)
            return replace(winner, confirm=winner.confirm and not is_vouched_for), owner
        # The "a" of "a 14h flight" makes a French clock time of an English length.
        is_length = isinstance(other.parts, p.Duration) and not tree.holds(winner.parts, p.Duration)
        is_doubtful = is_length and other.quote != winner.quote and view.knows_around(other, start, end)
        return replace(winner, confirm=winner.confirm or is_doubtful), owner
    # "Um 7 am Bahnhof" holds no English "7 am".
    if owner.knows_around(winner, start, end):
        return winner, owner
    if view.knows_around(other, start, end):
        return other, view
    for reading, less, by in ((winner, other, owner), (other, winner, view)):
        if implies(reading.parts, less.parts):
            return replace(reading, quote=text[start:end], start=start), by
    return partly_read(text, winner, start, end), owner


def _split_phrases(view: _View, winners: dict[Reading, _View]) -> list[Reading]:
    """Phrases that run across languages, found by reading the text again with digits for other languages' times.

    "Freitag at 4pm" comes back as one time, and "until Freitag" as unclear.
    """
    foreign = [each for each, owner in winners.items() if owner is not view and not isinstance(each.parts, p.Unclear)]
    if not foreign or view.context is None:
        return []
    text, probe, position = view.text, "", 0
    starts: list[int] = []
    ends: list[int] = []
    for reading in in_order(text, foreign):
        digits = f" {(_ANY_CLOCK if tree.is_time_of_day(reading.parts) else _ANY_DAY)[0]} "
        probe += text[position : reading.start] + digits
        starts += [*range(position, reading.start), *[reading.start] * len(digits)]
        ends += [*range(position + 1, reading.start + 1), *[reading.end] * len(digits)]
        position = reading.end
    probe += text[position:]
    starts += range(position, len(text))
    ends += range(position + 1, len(text) + 1)
    phrases = []
    for again in BuiltinReader(view.names).read(probe, view.locale.tag):
        start, end = starts[again.start], ends[again.end - 1]
        touched = overlapping(foreign, start, end)
        if not touched:
            continue
        halves = in_order(text, overlapping(winners, start, end))
        pieces = [piece for each in halves for piece in tree.factors(tree.core(each.parts))]
        said = tree.core(again.parts) if len(halves) > 1 else again.parts
        if all(piece in (*pieces, _ANY_DAY[1], _ANY_CLOCK[1]) for piece in tree.factors(said)):
            phrases += _joined(text, halves, again)
        elif not winners[touched[0]].knows_around(touched[0], start, end):
            phrases.append(partly_read(text, touched[0], start, end))
    return phrases


def _joined(text: str, halves: list[Reading], again: Reading) -> list[Reading]:
    """The one time that readings make together, if there are several; `again` is how one language read them all."""
    if len(halves) < 2:
        return []
    start, end, whole = halves[0].start, halves[-1].end, halves[0].parts
    for half in halves[1:]:
        if not tree.can_meet(whole, half.parts):
            return [partly_read(text, halves[0], start, end)]
        whole = tree.within(whole, half.parts)
    if type(whole) is not type(again.parts):  # an "about" or a zone that no half holds
        return [partly_read(text, halves[0], start, end)]
    tense = again.tense or next((half.tense for half in halves if half.tense), None)
    confirm = any(half.confirm for half in halves)
    return [Reading(text[start:end], start, whole, tense, again.follows_up, confirm=confirm)]
