"""The shape of a Markdown text: its lines, its tables' cells, and what in it is not the writer's own claim."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from timereader._core.stamps import blank_stamps
from timereader._text.markdown import plain_prose

_FENCED = re.compile(r"^[ \t]*(```|~~~)[^`\n]*\n.*?(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)
_NOT_PROSE = re.compile(
    r"\]\([^()\s]{1,2000}\)|\[(?=[^\[\]\n]{1,200}\]\()|https?://\S+|~~[^~\n]{1,200}~~|</?[a-z]{1,10} ?/?>|\ufeff"
)
_LINE = re.compile(r"[^\r\n]+")
_MARKER = re.compile(r"[ \t>]*(?:(?P<item>[-+•–]|\d\d?[.)])[ \t]+)?")
_RULE = re.compile(r"[ \t|:-]+")
_CELL = re.compile(r"[^|]*\||[^|]+")
_QUOTATION = re.compile(
    r'(?<![A-Za-z0-9])"(?:[^"\n]|\n(?!\s*\n)){1,2000}"|[“„](?:[^“”„\n]|\n(?!\s*\n)){1,2000}[”“]'
    r"|«[^«»\n]{1,2000}»|»[^«»\n]{1,2000}«|「[^「」]{1,2000}」|『[^『』]{1,2000}』"
    r"|(?<!\w)['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)"
)

Span = tuple[int, int]


class Line(NamedTuple):
    """`cells` are a table row's, or else the one text after the line's marker. `header` is its table's first row."""

    start: int
    end: int
    cells: tuple[Span, ...]
    is_item: bool = False
    is_row: bool = False
    header: tuple[Span, ...] = ()


def blank(match: re.Match[str]) -> str:
    """Spaces in place of a match, so that offsets and lines stay true."""
    return re.sub(r"[^\r\n]", " ", match[0])


def without_code(text: str) -> str:
    return _FENCED.sub(blank, text)


def prose_of(text: str) -> str:
    """Without code blocks, link targets, what is struck out, stamps and emphasis."""
    return plain_prose(_NOT_PROSE.sub(blank, without_code(blank_stamps(text))))


def quotations(text: str) -> list[Span]:
    """What stands in quotation marks, unless that is the whole text."""
    whole = len(text.strip())
    return [each.span() for each in _QUOTATION.finditer(text) if len(each[0]) < whole]


def lines_of(prose: str) -> Iterator[Line]:
    header: tuple[Span, ...] = ()
    above: Line | None = None
    for match in _LINE.finditer(prose):
        start, end = match.span()
        text = match[0].strip()
        if _RULE.fullmatch(text) and "|" in text and above:
            header = _cells(prose, above.start, above.end)
        elif "|" in text and (header or text[0] == "|"):
            yield (above := Line(start, end, _cells(prose, start, end), is_row=True, header=header))
        elif text and (marker := _MARKER.match(prose, start, end)):
            header = ()
            yield (above := Line(start, end, ((marker.end(), end),), bool(marker["item"])))


def _cells(prose: str, start: int, end: int) -> tuple[Span, ...]:
    cells = [(each.start(), each.end() - each[0].endswith("|")) for each in _CELL.finditer(prose, start, end)]
    return tuple(cells if prose[slice(*cells[0])].strip() else cells[1:])
