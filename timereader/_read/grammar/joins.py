"""Cutting a typed word into the listed words that it is made of: compounds, and stems with their affixes."""

from collections.abc import Iterator
from typing import Any

from timereader._read.grammar.grammar import Grammar

_LONGEST_WORD = 48
_LONGEST_AFFIX = 10
_MOST_AFFIXES = 3
_SHORTEST_STEM = 2
Pieces = tuple[str, ...]


class Joins:
    def __init__(self, grammar: Grammar, settings: dict[str, Any]) -> None:
        self._known = grammar.spellings
        self._pieces, self._prefixes, self._suffixes = (
            _words_of(grammar, set(settings.get(name, ()))) for name in ("compounds", "prefixes", "suffixes")
        )
        self._piece_starts = frozenset(piece[:3] for piece in self._pieces)
        self._short_pieces = frozenset(piece for piece in self._pieces if len(piece) < 3)
        self._has_affixes = bool(self._prefixes or self._suffixes)
        affixes = {*settings.get("prefixes", ()), *settings.get("suffixes", ())}
        # A stem has a meaning. A word that is only an affix, or is listed only to be left alone, has none.
        self._not_stems = frozenset(
            typed
            for typed in self._prefixes | self._suffixes
            if all(
                not (line.expression or affixes.isdisjoint(grammar.kind(line.category)))
                for word in self._known[typed]
                for line in grammar.phrases.get((word,), ())
            )
        )

    def cut(self, words: list[str]) -> list[str]:
        """A word that is listed, or is not wholly made of listed ones, stays whole."""
        known, starts = self._known, self._piece_starts
        if self._has_affixes:
            return [
                piece
                for at, word in enumerate(words)
                for piece in (self._affixed(word, at > 0 and words[at - 1].isdigit()) if word not in known else (word,))
            ]
        if not starts:
            return words
        return [
            piece
            for word in words
            for piece in ((word not in known and word[:3] in starts and self._compound(word)) or (word,))
        ]

    def is_at_an_affix(self, left: str, right: str) -> bool:
        """Whether a mention may start or end between two tokens that touch."""
        return left in self._prefixes or right in self._suffixes

    def _affixed(self, word: str, follows_digits: bool) -> Pieces:
        """The cut with the fewest pieces, and of those the one with the longest stem."""
        if len(word) > _LONGEST_WORD or not word[0].isalpha():
            return (word,)
        cuts = []
        for before in _affix_rows(word, self._prefixes, at_end=False):
            rest = word[sum(map(len, before)) :]
            for after in _affix_rows(rest, self._suffixes, at_end=True):
                stem = rest[: len(rest) - sum(map(len, after))]
                # Affixes alone belong to the digits beside them.
                is_for_digits = not stem and ((follows_digits and not before) or not after)
                pieces = () if is_for_digits else self._stem(stem)
                if pieces is not None:
                    cuts.append((len(before) + len(pieces) + len(after), -len(stem), (*before, *pieces, *after)))
        return min(cuts)[2] if cuts else (word,)

    def _stem(self, stem: str) -> Pieces | None:
        if stem in self._known:
            return (stem,) if len(stem) >= _SHORTEST_STEM and stem not in self._not_stems else None
        return self._compound(stem) if stem[:3] in self._piece_starts or stem[:2] in self._short_pieces else None

    def _compound(self, word: str) -> Pieces | None:
        """Montagmorgen as its two words."""
        if len(word) > _LONGEST_WORD:
            return None
        rows: dict[int, Pieces] = {0: ()}
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1) if start in rows else ():
                if word[start:end] in self._pieces and (end not in rows or len(rows[start]) + 1 < len(rows[end])):
                    rows[end] = (*rows[start], word[start:end])
        return rows.get(len(word))


def _words_of(grammar: Grammar, categories: set[str]) -> frozenset[str]:
    return frozenset(
        typed
        for typed, listed in (grammar.spellings.items() if categories else ())
        if typed[0].isalpha()
        for word in listed
        for line in grammar.phrases.get((word,), ())
        if categories & grammar.kind(line.category)
    )


def _affix_rows(word: str, affixes: frozenset[str], at_end: bool, most: int = _MOST_AFFIXES) -> Iterator[Pieces]:
    """Each row of affixes that a word opens, or ends, with. The empty row is one."""
    yield ()
    for length in range(1, min(len(word), _LONGEST_AFFIX) + 1) if affixes and most else ():
        affix, rest = (word[-length:], word[:-length]) if at_end else (word[:length], word[length:])
        if affix in affixes:
            for row in _affix_rows(rest, affixes, at_end, most - 1):
                yield (*row, affix) if at_end else (affix, *row)
