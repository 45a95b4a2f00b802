"""Finding a memory's times, and resolving each against the moment that it counts from."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from timereader import parts as p
from timereader._chat.evaluation import parser_of
from timereader._chat.settings import Settings
from timereader._chat.state import State
from timereader._core import tree
from timereader._core.stamps import blank_stamps
from timereader._core.written import Written
from timereader._ledger.linking import linked
from timereader._memory.anchors import Anchor, anchor_at
from timereader._memory.notes import LabelledWindow, Unannotated, labelled_window
from timereader._memory.sections import Section, sections
from timereader._read.port import Reading, run_reader
from timereader._resolve.conventions import defaults
from timereader._settle.outcome import Said
from timereader._text.prose import Prose
from timereader._text.sentences import Sentences, quotations
from timereader._text.spans import Span, span_around

_CONTEXT = 400
_SHORTEST_PIECE = 50
# Characters in which Japanese puts its verb after a quotation.
_VERB_AFTER = 4
_IS_ONE_DAY = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d)?")
_PARAGRAPH_END = re.compile(r"\n\s*\n")
# A note inside a link, a path or a name in code would break it.
_CODE_BEFORE = re.compile(r"(?:[/\\_=@#`]|[A-Za-z0-9]\.|/\S*-)\Z")
_CODE_AFTER = re.compile(r"[_=@`]|\.[a-z]|[/\\][A-Za-z0-9]|\(\)")


class DatedTime(NamedTuple):
    start: int
    end: int
    window: LabelledWindow
    is_relative: bool
    is_approximate: bool
    anchor: Anchor


class TimeFinder:
    def __init__(self, memory: Unannotated, said_at: Anchor, settings: Settings) -> None:
        self._text, self._said_at, self._settings = blank_stamps(memory.text), said_at, settings
        self._parser = parser_of(settings, State(language=settings.language))
        self._sections = sections(memory, said_at, self._parser)
        self._sentences = Sentences(self._text)
        self._phrases = Prose(self._text, "memories", self._parser.locales)
        self._quotations = quotations(self._text)
        self._spoken_on: dict[tuple[int, int], Anchor | None] = {}

    def times(self) -> list[DatedTime]:
        found: list[DatedTime] = []
        for section in self._sections:
            text = self._text[section.start : section.end]
            for own, offset, piece, readings in _pieces(text, range(len(text)), self._settings):
                # The time just before, if it was dated.
                before: DatedTime | None = None
                tied = linked(piece, readings, (), self._said_at.clock.zone, doubts_changes=False)
                for reading, said in zip(readings, tied, strict=True):
                    if isinstance(tree.core(reading.parts), p.Duration) or tree.is_time_of_day(reading.parts):
                        continue
                    placed = replace(reading, start=section.start + offset + reading.start)
                    before = self._dated(placed, said, section, before)
                    if before and offset + reading.start in own and (not found or found[-1].end <= before.start):
                        found.append(before)
        return found

    def _dated(self, reading: Reading, said: Said, section: Section, before: DatedTime | None) -> DatedTime | None:
        part, anchor = reading.parts, section.anchor
        if isinstance(tree.core(part), p.Now) or _is_in_code(self._text, reading.start, reading.end):
            return None
        is_relative, quotation = _is_relative(part), span_around(self._quotations, reading.start, reading.start + 1)
        if quotation and quotation not in self._spoken_on:
            self._spoken_on[quotation] = self._day_of_speaking(*quotation, before)
        if tree.holds(part, p.Earlier):
            # "The next day" is the "tomorrow" of the day before it in the story.
            is_step = any(isinstance(node, p.Shift) for node in tree.walk(part)) and not tree.holds(part, p.ClockOf)
            anchor, is_relative = self._day_before(reading.start, before, 1) if is_step else None, True
            part = tree.rewrite(part, _from_that_day)
            said = Said(replace(reading, parts=part), 0)
        elif not (is_relative or tree.cycle(part)):
            anchor = anchor or self._said_at
        elif reading.tense == "past" and self._phrases.has("narrative", (reading.start, reading.end)):
            return None
        elif quotation:
            anchor = self._spoken_on[quotation]
        if anchor is None or (_counts_hours(part) and not anchor.has_time_of_day):
            return None
        if tree.cycle(part) and reading.tense is None and not tree.holds(part, p.Bound):
            if (section.is_title and is_relative) or self._phrases.has(
                "habit", self._sentence(reading.start, reading.end)
            ):
                return None
            # Where no tense tells, the direction is a guess. That will do for a filter, but is not written in the text.
            said, is_relative = self._with_a_direction(reading, anchor), False
        outcome = self._parser.outcome(said, anchor.clock)
        value = outcome.candidates[0].value(anchor.clock.zone) if outcome.is_settled else None
        if value is None or value.kind not in ("point", "span"):
            return None
        scene = self._parser.scene(anchor.clock)
        window = labelled_window(part, outcome.assumed, value, scene.in_zone(value.zone or scene.zone_name))
        return DatedTime(
            reading.start, reading.end, window, is_relative, value.approximate or _counts_ages(part), anchor
        )

    def _with_a_direction(self, reading: Reading, anchor: Anchor) -> Said:
        """ "Dentist on Friday" lies ahead. "Invoice of May 3", a few days after it, does not."""
        back, ahead = (Said(replace(reading, tense=tense), 0) for tense in ("past", "future"))
        sentence = self._text[slice(*self._sentence(reading.start, reading.end))]
        if Prose(sentence, "replies", self._parser.locales).has("past"):
            return back
        ends = (candidate.end for candidate in self._parser.outcome(back, anchor.clock).candidates if candidate.end)
        is_just_gone = any((anchor.clock.now - end).days <= defaults()["likely_date_days"][0] for end in ends)
        return back if is_just_gone and tree.cycle(reading.parts) == 365 and tree.size(reading.parts) <= 1 else ahead

    def _day_of_speaking(self, opening: int, closing: int, before: DatedTime | None) -> Anchor | None:
        """In 'On May 3 she wrote "see you tomorrow"'. With no such verb the quotation may be a title."""
        start, _ = self._sentence(opening, opening)
        is_speech = any(
            self._phrases.has("said", side) for side in ((start, opening), (closing, closing + _VERB_AFTER))
        )
        return self._day_before(opening, before, 0) if is_speech and before and before.end <= opening else None

    def _day_before(self, offset: int, before: DatedTime | None, sentences_back: int) -> Anchor | None:
        """The day just named, if it is so near that the words at the offset can only count from it."""
        if before is None or before.is_approximate or not _IS_ONE_DAY.fullmatch(before.window.label):
            return None
        between = self._text[before.end : min(offset, before.end + _CONTEXT)]
        is_near = len(between) < _CONTEXT and self._sentences.stops_between(before.end, offset) <= sentences_back
        if not is_near or _PARAGRAPH_END.search(between) or before.window.start is None:
            return None
        return anchor_at(Written(before.window.start.date()), before.anchor.clock.zone or "UTC")

    def _sentence(self, start: int, end: int) -> Span:
        opening, closing = self._sentences.sentence(start, end)
        return max(opening, start - _CONTEXT), min(closing, end + _CONTEXT)


def _from_that_day(node: p.Part) -> p.Part | None:
    is_that = isinstance(node, p.Earlier) or (isinstance(node, p.Enclosing) and isinstance(node.of, p.Earlier))
    return p.Now() if is_that else None


def _pieces(text: str, own: range, settings: Settings) -> Iterator[tuple[range, int, str, list[Reading]]]:
    """A text with more times than one turn holds is read in halves, with context so that no phrase is cut."""
    margin = min(_CONTEXT, len(own))
    offset = max(own.start - margin, 0)
    piece = text[offset : own.stop + margin]
    readings = run_reader(settings.reader, piece, settings.reader_info.locale)
    is_too_many = any(
        isinstance(reading.parts, p.Unclear) and reading.parts.reason == "too_many" for reading in readings
    )
    if is_too_many and len(own) > _SHORTEST_PIECE:
        yield from _pieces(text, own[: len(own) // 2], settings)
        yield from _pieces(text, own[len(own) // 2 :], settings)
    elif readings:
        yield own, offset, piece, readings


def _is_relative(part: p.Part) -> bool:
    """Whether the words count from when they were said. A date that only lacks its year does not."""
    nodes = list(tree.walk(part))
    if any(isinstance(node, p.Rel | p.Now) or (isinstance(node, p.Step) and not node.anchor) for node in nodes):
        return True
    return tree.cycle(part) in (7, 30)


def _lengths_from_now(part: p.Part) -> Iterator[p.Duration]:
    for node in tree.walk(part):
        if isinstance(node, p.Shift | p.Stretch) and isinstance(node.anchor, p.Now):
            yield node.by if isinstance(node, p.Shift) else node.length


def _counts_hours(part: p.Part) -> bool:
    return any(tree.UNIT_DAYS[length.unit] < 1 for length in _lengths_from_now(part))


def _counts_ages(part: p.Part) -> bool:
    return any(length.unit in ("decade", "century") for length in _lengths_from_now(part))


def _is_in_code(text: str, start: int, end: int) -> bool:
    return bool(_CODE_BEFORE.search(text, max(start - 80, 0), start) or _CODE_AFTER.match(text, end))
