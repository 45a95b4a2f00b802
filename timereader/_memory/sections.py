"""Cutting a long memory into sections that each count from their own anchor: a stamp, a heading, a header."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from timereader._core.stamps import STAMP
from timereader._ledger.parser import Parser
from timereader._memory.anchors import Anchor, anchor_of, order_shown, stamp_anchor
from timereader._memory.datelines import Dateline, dateline, is_attribution, label_of
from timereader._memory.notes import Unannotated
from timereader._text.blocks import lines_of, without_code

_BOLD = re.compile(r"(\*\*|__)[^*_]{1,100}\1:?\s*")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_LONGEST_NAME = 40
_BOLD_LEVEL = 7


class Section(NamedTuple):
    """`anchor` is None where nobody knows when the words were said. A title's weekday names no other day."""

    start: int
    end: int
    anchor: Anchor | None
    is_title: bool = False


@dataclass(slots=True)
class _Line:
    """`depth` counts its quotation marks (>), and `level` is that of a heading."""

    start: int
    end: int
    text: str
    depth: int
    level: int
    is_item: bool
    is_indented: bool
    dateline: Dateline | None = None


class _Scope(NamedTuple):
    """A heading's section, or the rest of it. Unless it `is_dated`, it only inherits its anchor."""

    level: int
    anchor: Anchor | None
    is_dated: bool = True


@dataclass
class _Outline:
    """What holds at one depth of quotation. An anchor in the running text holds to the end of its section."""

    outer: Anchor | None
    headings: list[_Scope] = field(default_factory=list)
    running: _Scope | None = None

    @property
    def anchor(self) -> Anchor | None:
        return self._innermost.anchor

    @property
    def _innermost(self) -> _Scope:
        return self.running or self._heading

    @property
    def _heading(self) -> _Scope:
        return self.headings[-1] if self.headings else _Scope(0, self.outer)

    def add_anchor(self, anchor: Anchor | None) -> None:
        self.running = _Scope(self._innermost.level, anchor)

    def add_heading(self, level: int, anchor: Anchor | None, is_dated: bool) -> None:
        """An undated heading after a dated one may be of that day or of any other."""
        ends_a_date = False
        while self.headings and self.headings[-1].level >= level:
            ends_a_date = self.headings.pop().is_dated or ends_a_date
        if self.running and (is_dated or level <= self.running.level):
            self.running, ends_a_date = None, True
        if is_dated:
            self.headings.append(_Scope(level, anchor))
        elif ends_a_date and not any(heading.is_dated for heading in self.headings):
            self.headings.append(_Scope(level, None))
        else:
            self.headings.append(_Scope(level, self._heading.anchor, is_dated=False))


def sections(memory: Unannotated, said_at: Anchor, parser: Parser) -> list[Section]:
    """They cover the text, in order."""
    lines = list(_lines(memory, parser))
    order = order_shown([line.dateline for line in lines if line.dateline], parser, said_at.clock)
    found: list[Section] = []
    for section in _SectionCutter(memory.text, lines, said_at, replace(parser, date_order=order)).sections():
        if found and (found[-1].anchor, found[-1].is_title) == (section.anchor, section.is_title):
            found[-1] = found[-1]._replace(end=section.end)
        else:
            found.append(section)
    return found


def _lines(memory: Unannotated, parser: Parser) -> Iterator[_Line]:
    text, note_places = without_code(memory.text), sorted(memory.notes)
    opens_a_paragraph = True
    for line, below in pairwise([*lines_of(text), None]):
        assert line
        is_row = text.startswith("|", line.text_start)
        start = line.text_start + 1 if is_row else line.text_start
        body = text[start : line.end].rstrip()
        # "[2023-05-08]" is a note of ours only after a time. At the head of a line it dates that line.
        index = bisect_left(note_places, line.start)
        if index < len(note_places) and (place := note_places[index]) <= line.end:
            lead = text[start:place]
            if len(lead) <= _LONGEST_NAME and not parser.read(lead):
                body = f"{lead} [{memory.notes[place]}]{text[max(place, start) : line.end]}".strip()
        level = line.level
        if not level and not (line.is_bulleted or is_row) and _BOLD.fullmatch(body):
            level = _BOLD_LEVEL
        underline = _UNDERLINE.fullmatch(text, below.start, below.end) if below else None
        if underline and not level and opens_a_paragraph and body and not label_of(body, parser):
            level = 1 if underline[0].startswith("=") else 2
        # Of a list's dash, the note took the space.
        is_item = not level and (line.is_bulleted or is_row or text.startswith(("-", "*"), start))
        dated = None if STAMP.search(body) else dateline(body, parser, bool(level), opens_a_paragraph)
        yield _Line(line.start, line.next_start, body, line.depth, level, is_item, line.is_indented, dated)
        opens_a_paragraph = not body


class _SectionCutter:
    def __init__(self, text: str, lines: list[_Line], said_at: Anchor, parser: Parser) -> None:
        self._text, self._lines, self._said_at, self._parser = text, lines, said_at, parser
        self._outlines = {0: _Outline(said_at)}
        self._previous: date | None = None
        # The anchor of the list item above, if it had one of its own.
        self._item: list[Anchor | None] = []

    def sections(self) -> Iterator[Section]:
        held: list[Section] = []
        for index, line in enumerate(self._lines):
            if line.text and line.depth < max(self._outlines):
                self._outlines = {depth: outline for depth, outline in self._outlines.items() if depth <= line.depth}
            own = list(self._of_line(index, line, self._outlines.setdefault(line.depth, _Outline(None))))
            label = label_of(line.text, self._parser) if len(self._lines) > 1 else None
            if label == "headers":
                held += own  # a subject above its mail's date is of that date
                continue
            yield from (section._replace(anchor=own[0].anchor) if label else section for section in held)
            yield from own
            held = []
        yield from held

    def _of_line(self, index: int, line: _Line, outline: _Outline) -> Iterator[Section]:
        kind, anchor = self._dated(index, line)
        if line.level:
            outline.add_heading(line.level, anchor, kind is not None)
        elif line.is_item and kind:
            self._item = [anchor]
            yield Section(line.start, line.end, anchor)
            return
        elif self._item and (line.is_item or line.is_indented or not line.text):
            # Beside dated items, an undated one is of no known day.
            self._item = [None] if line.is_item and not line.is_indented else self._item
            yield Section(line.start, line.end, self._item[0])
            return
        elif kind == "attribution" and (depth := self._depth_below(index)) > line.depth:
            self._outlines[depth] = _Outline(anchor)
        elif kind:
            outline.add_anchor(anchor)
        self._item, reached = [], line.start
        for stamp in STAMP.finditer(self._text, line.start, line.end):
            yield Section(reached, stamp.start(), outline.anchor)
            outline.add_anchor(stamp_anchor(stamp[0], self._said_at.clock.zone or "UTC"))
            reached = stamp.start()
        is_title = kind in ("title", "header", "attribution")
        yield Section(reached, line.end, anchor if kind == "attribution" else outline.anchor, is_title)

    def _depth_below(self, index: int) -> int:
        return next((below.depth for below in self._lines[index + 1 : index + 4] if below.text), 0)

    def _dated(self, index: int, line: _Line) -> tuple[str | None, Anchor | None]:
        """How the line dates what follows, if it does. A day still to come is a plan's, not the day of writing."""
        found = line.dateline
        if found is None:
            is_cut = line.text.startswith("---") and is_attribution(line.text, self._parser)
            return "attribution" if is_cut else None, None
        anchor = anchor_of(found, self._parser, self._said_at, self._previous)
        if anchor is None:
            if found.kind == "title" and (year := _YEAR.search(line.text)):
                self._previous = date(int(year[0]), 7, 1)
            is_set_off = line.level or found.kind != "title" or found.part or _YEAR.search(line.text)
            return found.kind if is_set_off else None, None
        around = (label_of(neighbour.text, self._parser) for neighbour in self._lines[max(index - 1, 0) : index + 2])
        is_sure = found.kind == "attribution" or found.exact or (found.kind == "title" and line.level)
        is_sure = is_sure or (found.kind == "header" and "headers" in around)
        # An export's clock may be in a zone where it is already tomorrow.
        latest = self._said_at.day + timedelta(days=1) if found.kind == "message" else self._said_at.day
        if anchor.day > latest and not is_sure:
            return None, None
        self._previous = anchor.day
        return found.kind, anchor if found.is_written else None
