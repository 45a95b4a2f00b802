"""Splitting folded text into tokens that remember where they came from."""

import re
from functools import cache, cached_property

from timereader._read.grammar.folding import cluster_end

# Chinese and Japanese have no spaces, and Korean may omit them, so each character is a token and words may overlap.
_HANGUL = ("\uac00", "\ud7a3")
_UNSPACED = (("\u3005", "\u3007"), ("\u3040", "\u30ff"), ("\u3400", "\u9fff"), _HANGUL, ("\uf900", "\ufaff"))
# To Python the vowel signs of Indic scripts are no letters.
INDIC_LETTERS = "\u0900-\u0963\u0970-\u0dff"
CLAUSE_ENDS = frozenset('.!?;。,:()[]"、…')
SENTENCE_BREAK = re.compile(r"[!?;。！？；؟؛।\n.](?:(?<!\.)|(?!\w))")
_ASCII_TOKEN = re.compile(r" ?([a-z]+|[0-9]+|\0+|\S)")


@cache
def _any_token() -> re.Pattern[str]:
    # Slow to compile, and English seldom needs it.
    unspaced = "".join(f"{low}-{high}" for low, high in _UNSPACED)
    return re.compile(rf"[0-9]+|[{INDIC_LETTERS}]+|[^\W\d_{unspaced}{INDIC_LETTERS}]+|\0+|\S")


def is_hangul(word: str) -> bool:
    return _HANGUL[0] <= word[0] <= _HANGUL[1]


def is_unspaced(word: str) -> bool:
    return not word.isascii() and any(low <= word[0] <= high for low, high in _UNSPACED)


def split(folded: str) -> list[str]:
    return (_ASCII_TOKEN if folded.isascii() else _any_token()).findall(folded)


class Tokens:
    """The words of a text. Offsets are into the folded text; `span` maps them back."""

    def __init__(self, text: str, folded: str, origins: list[int] | None, words: list[str]) -> None:
        self.text, self.folded, self.origins, self.words = text, folded, origins, words
        self.has_lines = "\n" in folded

    @cached_property
    def starts(self) -> list[int]:
        """Found on first use, since most texts end without it."""
        folded, starts, position = self.folded, [], 0
        for word in self.words:
            position = folded.find(word, position)
            starts.append(position)
            position += len(word)
        return starts

    def end(self, index: int) -> int:
        return self.starts[index] + len(self.words[index])

    def is_glued(self, index: int) -> bool:
        """Whether the token follows the one before it with no space."""
        words, starts = self.words, self.starts
        return 0 < index < len(words) and starts[index] == starts[index - 1] + len(words[index - 1])

    def starts_line(self, index: int) -> bool:
        return (
            self.has_lines
            and 0 < index < len(self.words)
            and "\n" in self.folded[self.end(index - 1) : self.starts[index]]
        )

    def hiding(self, indexes: list[int]) -> "Tokens":
        """The same tokens, with some made into no word at all."""
        words, folded = list(self.words), list(self.folded)
        for index in indexes:
            words[index] = folded[self.starts[index] : self.end(index)] = "\0" * len(words[index])
        return Tokens(self.text, "".join(folded), self.origins, words)

    def span(self, first: int, stop: int) -> tuple[int, int]:
        start, end = self.starts[first], self.end(stop - 1)
        if self.origins is None:
            return start, end
        return self.origins[start], cluster_end(self.text, self.origins[end - 1])

    def quote(self, first: int, stop: int) -> str:
        start, end = self.span(first, stop)
        return self.text[start:end]
