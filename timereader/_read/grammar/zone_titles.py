"""Finding zones by their full titles, which are too many to be words of the grammar."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from timereader._read.grammar.joins import Joins
from timereader._read.grammar.spelling import Spelling
from timereader._read.grammar.tokens import Tokens, split

_LONGEST_TITLE = 24
_LONGEST_ZONES = 100


class Title(NamedTuple):
    """`zones` are the IANA names that it can mean, with spaces between."""

    first: int
    stop: int
    zones: str


class Titles:
    def __init__(self, listed: Iterable[tuple[str, list[str]]], spelling: Spelling, joins: Joins) -> None:
        self._zones: dict[str, str] = {}
        self._first_words: set[str] = set()
        for title, zones in listed:
            words = [word for word in split(spelling.fold(title)[0]) if word[0].isalnum()]
            for typed in (words, list(map(spelling.bare, words))):
                key = "".join(typed)
                self._zones[key] = _fitted([*self._zones.get(key, "").split(), *zones])
                self._first_words.add(joins.cut(typed[:1])[0])

    def find(self, tokens: Tokens) -> Iterator[Title]:
        """The longest at each place. Case, spacing and punctuation do not matter."""
        words, reached = tokens.words, 0
        for first, word in enumerate(() if self._first_words.isdisjoint(words) else words):
            if first < reached or word not in self._first_words:
                continue
            letters, found = "", None
            for stop, each in enumerate(words[first : first + _LONGEST_TITLE], first + 1):
                if each[0].isalnum():
                    letters += each
                    found = Title(first, stop, self._zones[letters]) if letters in self._zones else found
            if found:
                reached = found.stop
                yield found


def _fitted(zones: list[str]) -> str:
    """As many names as one part holds."""
    return (" ".join(dict.fromkeys(zones)) + " ")[: _LONGEST_ZONES + 1].rpartition(" ")[0]
