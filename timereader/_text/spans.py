"""Stretches of a text, by their offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

Span = tuple[int, int]
_NOT_A_LINE_BREAK = re.compile(r"[^\r\n]")


def blanked(text: str, spans: Iterable[Span]) -> str:
    """The text with spaces in those spans, so that offsets and lines stay true."""
    pieces, reached = [], 0
    for start, end in sorted(spans):
        start = max(start, reached)
        pieces += [text[reached:start], _NOT_A_LINE_BREAK.sub(" ", text[start:end])]
        reached = max(reached, end)
    return "".join(pieces) + text[reached:]


def without(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces in place of each match."""
    return blanked(text, (match.span() for match in pattern.finditer(text)))


def span_around(spans: Sequence[Span], start: int, end: int) -> Span | None:
    """Of sorted spans, the last to open at or before `start`, if it reaches to `end`."""
    index = bisect_right(spans, start, key=lambda span: span[0])
    return spans[index - 1] if index and end <= spans[index - 1][1] else None
