"""A language: its grammar, and how a text becomes its tokens."""

import re
from collections.abc import Iterator
from typing import Any

from timereader._read.grammar.compiler import Compiled
from timereader._read.grammar.folding import without_accents
from timereader._read.grammar.grammar import Grammar
from timereader._read.grammar.notation import Line
from timereader._read.grammar.tokens import Tokens, split
from timereader._read.grammar.vocabulary import Vocabulary

_DIGIT = re.compile("[0-9]")
_LONGEST_COMPOUND = 48
_SHORTEST_MISACCENTED = 5


class Patterns(dict[str, re.Pattern[str] | None]):
    """Regular expressions by name, each compiled when it is first needed. None for one that a language lacks."""

    def __init__(self, sources: dict[str, str]) -> None:
        self._sources = sources

    def __missing__(self, name: str) -> re.Pattern[str] | None:
        self[name] = pattern = re.compile(self._sources[name], re.VERBOSE) if name in self._sources else None
        return pattern


class Language:
    """A grammar, and the settings that turn a text into its tokens."""

    def __init__(self, settings: dict[str, Any], words: list[Line], rules: list[Line]) -> None:
        self.grammar = grammar = Grammar(Compiled(settings, words, rules), settings.get("shapes", {}))
        self.vocabulary = Vocabulary(grammar, settings["code"])
        self.capitalizes_nouns: bool = settings.get("capitalizes_nouns", False)
        cues = dict(settings.get("cues", {}))
        if "past" in cues or "future" in cues:
            cues["tense"] = f"(?P<future>{cues.pop('future', '(?!)')})|(?P<past>{cues.pop('past', '(?!)')})"
        if follow_ups := [cues[name] for name in ("change", "suggestion") if name in cues]:
            cues["follow_up"] = _any_of(follow_ups)
        self.cues = Patterns(cues)
        self._masks = [(re.compile(mask["if"]), mask["hide"]) for mask in settings["masks"]]
        joining = set(settings.get("compounds", ()))
        self._pieces = frozenset(
            typed
            for typed, listed in grammar.spellings.items()
            if joining and typed.isalpha()
            for word in listed
            for line in grammar.phrases.get((word,), ())
            if joining & grammar.kind(line.category)
        )
        self._piece_starts = frozenset(piece[:3] for piece in self._pieces)

    def tokens(self, text: str, always: bool = False) -> Tokens | None:
        """The text's tokens; None, unless `always`, where none of them can be part of a time."""
        folded, origins = self.grammar.fold(text)
        folded, words = self._words(folded)
        if not always and self.grammar.triggers.isdisjoint(words) and not _DIGIT.search(folded):
            return None
        return Tokens(text, folded, origins, words)

    def masked(self, tokens: Tokens) -> Tokens:
        """The tokens with URLs, prices and their like hidden; the same object if there are none."""
        masked = tokens.folded
        for sign, mask in self._masks:
            if sign.search(masked):
                masked = re.sub(mask, _blank, masked, flags=re.VERBOSE | re.MULTILINE)
        if masked == tokens.folded:
            return tokens
        masked, words = self._words(masked)
        return Tokens(tokens.text, masked, tokens.origins, words)

    def _words(self, folded: str) -> tuple[str, list[str]]:
        words = split(folded)
        known = self.grammar.spellings
        if not folded.isascii():
            for index, word in enumerate(words):
                is_odd = len(word) >= _SHORTEST_MISACCENTED and word not in known
                if is_odd and (plain := without_accents(word)) in known and len(plain) == len(word):
                    words[index] = plain
            if fixed := {a: b for a, b in zip(split(folded), words, strict=True) if a != b}:
                folded = re.sub(r"[^\W\d_]+", lambda word: fixed.get(word[0], word[0]), folded)
                words = split(folded)
        if self._pieces:
            words = [
                piece
                for word in words
                for piece in (self._compound(word) if word not in known and word[:3] in self._piece_starts else (word,))
            ]
        return folded, words

    def _compound(self, word: str) -> tuple[str, ...]:
        """Montagmorgen as its two words; a word that is not wholly made of known ones stays whole."""
        if len(word) > _LONGEST_COMPOUND:
            return (word,)
        rows: dict[int, tuple[str, ...]] = {0: ()}
        for start, end in self._cuts(word, rows):
            if end not in rows or len(rows[start]) + 1 < len(rows[end]):
                rows[end] = (*rows[start], word[start:end])
        return rows.get(len(word), (word,))

    def _cuts(self, word: str, reached: dict[int, tuple[str, ...]]) -> Iterator[tuple[int, int]]:
        for start in range(len(word)):
            if start in reached:
                yield from ((start, end) for end in range(start + 1, len(word) + 1) if word[start:end] in self._pieces)


def _any_of(patterns: list[str]) -> str:
    return "|".join(f"(?:{pattern}\n)" for pattern in patterns)


def _blank(match: re.Match[str]) -> str:
    return "\0" * len(match[0])
