"""Where the sentences, clauses and quotations of a text begin and end."""

import re
from bisect import bisect_left
from collections.abc import Collection
from functools import cached_property
from itertools import pairwise

from timereader._read.grammar.tokens import SENTENCE_BREAK
from timereader._text.spans import Span, span_around

_CLAUSE_BREAK = re.compile(rf"{SENTENCE_BREAK.pattern}|[,，،、()（）|—]| - ")
_QUESTION_MARKS = ("?", "？", "؟")
_SEMICOLONS = ";；؛"
# After fewer letters, a full stop may be an abbreviation's.
_FINAL_STOP = re.compile(r"[^\W\d]{4}[.!?]$|[。！？]$")
_QUOTATION = re.compile(
    r'(?<![A-Za-z0-9])"(?:[^"\n]|\n(?!\s*\n)){1,2000}"|[“„](?:[^“”„\n]|\n(?!\s*\n)){1,2000}[”“]'
    r"|«[^«»\n]{1,2000}»|»[^«»\n]{1,2000}«|「[^「」]{1,2000}」|『[^『』]{1,2000}』"
    r"|(?<!\w)['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)"
)


class Sentences:
    """A text, cut at its punctuation. A mark inside a `skipped` span, such as the stop of "3 p.m.", cuts nothing."""

    def __init__(self, text: str, skipped: Collection[Span] = ()) -> None:
        self.text = text
        self._skipped = sorted(skipped)

    def sentence(self, start: int, end: int) -> Span:
        """The sentence around those offsets, without its closing mark. A semicolon or a line break ends one too."""
        return self._around(self._sentence_breaks, start, end)

    def clause(self, start: int, end: int) -> Span:
        return self._around(self._clause_breaks, start, end)

    def clauses(self) -> list[str]:
        """The words of each, without the marks between them."""
        edges = pairwise([-1, *self._clause_breaks, len(self.text)])
        return [words for before, after in edges if (words := self.text[before + 1 : after].strip())]

    def is_question(self, start: int, end: int) -> bool:
        """Whether the sentence around those offsets is one."""
        return self.text.startswith(_QUESTION_MARKS, self.sentence(start, end)[1])

    def breaks_between(self, start: int, end: int) -> list[int]:
        """The offsets of the marks there that end a sentence."""
        breaks = self._sentence_breaks
        return breaks[bisect_left(breaks, start) : bisect_left(breaks, end)]

    def stops_between(self, start: int, end: int) -> int:
        """How many whole sentences end there: a semicolon does not count, and "?!" counts once."""
        count, previous = 0, None
        for offset in self.breaks_between(start, end):
            if self.text[offset] not in _SEMICOLONS:
                count += previous is None or bool(self.text[previous + 1 : offset].strip())
                previous = offset
        return count

    def _around(self, breaks: list[int], start: int, end: int) -> Span:
        before, after = bisect_left(breaks, start), bisect_left(breaks, end)
        opening = breaks[before - 1] + 1 if before else 0
        closing = breaks[after] if after < len(breaks) else len(self.text)
        return opening, closing

    @cached_property
    def _sentence_breaks(self) -> list[int]:
        return self._breaks(SENTENCE_BREAK)

    @cached_property
    def _clause_breaks(self) -> list[int]:
        joining = self._joining_commas()
        return [offset for offset in self._breaks(_CLAUSE_BREAK) if offset not in joining]

    def _joining_commas(self) -> set[int]:
        """The offsets of commas that end no clause. Only the words of a language can tell."""
        return set()

    def _breaks(self, pattern: re.Pattern[str]) -> list[int]:
        return [match.start() for match in pattern.finditer(self.text) if not self._is_skipped(*match.span())]

    def _is_skipped(self, start: int, end: int) -> bool:
        return span_around(self._skipped, start, end) is not None


def ends_as_a_sentence(line: str) -> bool:
    return _FINAL_STOP.search(line) is not None


def quotations(text: str) -> list[Span]:
    """What stands in quotation marks, unless that is the whole text."""
    whole = len(text.strip())
    return [match.span() for match in _QUOTATION.finditer(text) if len(match[0]) < whole]
