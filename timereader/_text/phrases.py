"""Finding listed phrases in a text. The lists of cues.toml and of prose.toml are written and matched alike.

Phrases stand between bars, and braces give several forms. A word that ends in * is a stem, and * alone is any word.
A phrase that starts with ^ must open a clause, and one that ends in $ must close it.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from timereader._core.data import table
from timereader._read.grammar.spelling import Spelling
from timereader._read.grammar.tokens import Tokens, split

_EDGE_MARKS = frozenset('.,!?;:。、()-*"¿¡…')
# Phrases are filed under this many letters of their first word.
_INDEXED_LETTERS = 3


class Phrase(NamedTuple):
    words: tuple[str, ...]
    opens_clause: bool
    closes_clause: bool
    key: str


class PhraseLists:
    """Lists of phrases in one or more languages, each under its key."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        self.spelling = Spelling(*(table("locales", f"{language}/language.toml") for language in languages))
        self._by_start: dict[str, list[Phrase]] = defaultdict(list)
        self._short_stem_lengths: set[int] = set()

    def folded(self, listed: str) -> list[str]:
        """The phrases of one list, in the form in which a text's words are compared."""
        return [self.spelling.fold(text)[0] for text in self.spelling.phrases(listed) if text]

    def add(self, key: str, folded: str) -> None:
        words = _words(folded.lstrip("^").rstrip("$"))
        start = words[0].rstrip("*")[:_INDEXED_LETTERS]
        self._by_start[start].append(Phrase(words, folded[0] == "^", folded[-1] == "$", key))
        if words[0].endswith("*") and len(start) < _INDEXED_LETTERS:
            self._short_stem_lengths.add(len(start))

    def tokens(self, text: str) -> Tokens:
        folded, origins = self.spelling.fold(text)
        return Tokens(text, folded, origins, split(folded))

    def found_in(self, tokens: Tokens, words: list[str]) -> Iterator[tuple[int, list[Phrase]]]:
        """The index of each word at which phrases begin, with all of them. `words` are the tokens as compared."""
        for index, word in enumerate(words):
            phrases = self._by_start.get(word[:_INDEXED_LETTERS])
            for length in self._short_stem_lengths:
                phrases = [*(phrases or ()), *self._by_start.get(word[:length], ())]
            if phrases and (found := [phrase for phrase in phrases if _is_at(phrase, tokens, words, index)]):
                yield index, found


def _words(phrase: str) -> tuple[str, ...]:
    words: list[str] = []
    for piece in phrase.split():
        for index, token in enumerate(split(piece)):
            if token == "*" and index:
                words[-1] += "*"
            else:
                words.append(token)
    return tuple(words)


def _is_at(phrase: Phrase, tokens: Tokens, words: list[str], index: int) -> bool:
    stop = index + len(phrase.words)
    if stop > len(words):
        return False
    for place, wanted in enumerate(phrase.words, index):
        if words[place] != wanted and not (wanted[-1] == "*" and words[place].startswith(wanted[:-1])):
            return False
    if phrase.opens_clause and not (index == 0 or words[index - 1] in _EDGE_MARKS or tokens.starts_line(index)):
        return False
    return not phrase.closes_clause or stop == len(words) or words[stop] in _EDGE_MARKS or tokens.starts_line(stop)
