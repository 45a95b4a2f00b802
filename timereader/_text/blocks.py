"""The blocks of a Markdown text, line by line: code, quotes, headings, list items and table rows.

A CommonMark parser would not serve: it gives no offsets within a line, and people and models write bullets and tables
that it does not take for such.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from timereader._text.spans import Span, blanked

_LINE = re.compile(r"(?P<text>[^\n\r]*)(?:\r\n|[\n\r]|(?<=[^\n\r])\Z)")
_FENCE = re.compile(r"[ \t]*(```|~~~)")
_MARKS = re.compile(
    r"\ufeff?(?P<quote>(?:[ \t]*+> ?)*)(?P<indent>[ \t]*)"
    r"(?:(?P<hashes>#{1,6})[ \t]+|(?P<bullet>[-*+•–][ \t]+)|(?P<number>\d\d?[.)][ \t]+))?"
)
_TABLE_RULE = re.compile(r"[ \t|:-]+")
_CELL = re.compile(r"[^|]*\||[^|]+")


class Line(NamedTuple):
    """`end` is before the line break, and `next_start` after it. `level` is a heading's, and `depth` counts > marks.

    The words begin at `text_start`. A list's number counts among them, since "8. Mai" begins alike.
    `cells` are a table row's, or else the one text after all marks; a blank line or a table's rule has none.
    `header` is the first row of the table.
    """

    start: int
    end: int
    next_start: int
    text_start: int
    depth: int
    level: int
    is_indented: bool
    is_bulleted: bool
    is_numbered: bool
    cells: tuple[Span, ...] = ()
    is_row: bool = False
    header: tuple[Span, ...] = ()

    @property
    def is_item(self) -> bool:
        return self.is_bulleted or self.is_numbered


def lines_of(text: str) -> Iterator[Line]:
    header: tuple[Span, ...] = ()
    above: Line | None = None
    for match in _LINE.finditer(text):
        marks = _MARKS.match(text, *match.span("text"))
        assert marks
        line = Line(
            start=match.start(), end=match.end("text"), next_start=match.end(),
            text_start=marks.start("number") if marks["number"] else marks.end(),
            depth=marks["quote"].count(">"), level=len(marks["hashes"] or ""), is_indented=bool(marks["indent"]),
            is_bulleted=bool(marks["bullet"]), is_numbered=bool(marks["number"]),
        )  # fmt: skip
        words = match["text"].strip()
        if "|" in words and above and _TABLE_RULE.fullmatch(words):
            header = _cells(text, above)
        elif "|" in words and (header or words[0] == "|"):
            above = line = line._replace(cells=_cells(text, line), is_row=True, header=header)
        elif words:
            header = ()
            above = line = line._replace(cells=((marks.end(), line.end),))
        yield line


def _cells(text: str, line: Line) -> tuple[Span, ...]:
    matches = _CELL.finditer(text, line.start, line.end)
    cells = [(match.start(), match.start() + len(match[0].removesuffix("|"))) for match in matches]
    has_a_leading_bar = not text[slice(*cells[0])].strip()
    return tuple(cells[1:] if has_a_leading_bar else cells)


def are_code(lines: Iterable[str]) -> Iterator[bool]:
    """For each line, whether it is part of a fenced block, its fences included."""
    open_fence = None
    for line in lines:
        match = _FENCE.match(line) if line.count("```") < 2 else None
        fence = match[1] if match else None
        yield bool(open_fence or fence)
        if open_fence is None:
            open_fence = fence
        elif fence == open_fence:
            open_fence = None


def without_code(text: str) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    lines = list(_LINE.finditer(text))
    flags = are_code(line["text"] for line in lines)
    return blanked(text, (line.span() for line, is_code in zip(lines, flags, strict=True) if is_code))
