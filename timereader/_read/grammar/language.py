"""A language: its grammar, and how a text becomes its tokens."""

import re
from typing import Any

from timereader._read.grammar.compiler import Compiled
from timereader._read.grammar.folding import without_accents
from timereader._read.grammar.grammar import Grammar
from timereader._read.grammar.joins import Joins
from timereader._read.grammar.notation import Line
from timereader._read.grammar.spelling import Spelling
from timereader._read.grammar.tokens import Tokens, split
from timereader._read.grammar.vocabulary import Vocabulary
from timereader._read.grammar.zone_titles import Titles

_DIGIT = re.compile("[0-9]")
_SHORTEST_MISACCENTED = 5
_MASK_FLAGS = re.VERBOSE | re.MULTILINE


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
        self.vocabulary = Vocabulary(grammar, settings["code"], settings["shortest_typo"])
        self.capitalizes_nouns: bool = settings.get("capitalizes_nouns", False)
        self.is_verb_last: bool = settings.get("verb_last", False)
        cues = dict(settings.get("cues", {}))
        # These are no misspellings: "arrivé" tells a tense that "arrive" does not.
        self._verbs = frozenset(re.findall(r"[^\W\d_]+", cues.get("past", "")))
        if "past" in cues or "future" in cues:
            plan, future, past = (cues.pop(name, "(?!)") for name in ("plan", "future", "past"))
            start, sure_past = cues.pop("verb_start", ""), cues.pop("sure_past", past)
            cues["tense"] = f"{start}(?:(?P<future>{future})|(?P<past>{past}))"
            cues["direction"] = f"{start}(?:(?P<plan>{plan})|(?P<future>{future})|(?P<past>{sure_past}))"
        if follow_ups := [cues[name] for name in ("change", "suggestion") if name in cues]:
            cues["follow_up"] = _any_of(follow_ups)
        self.cues = Patterns(cues)
        self._masks = [(re.compile(mask["if"]), mask["hide"]) for mask in settings["masks"]]
        self._hesitations = _hesitations(settings["hesitations"])
        self.joins = Joins(grammar, settings)
        self.zone_titles = Titles(settings["zone_titles"], grammar.spelling, self.joins)
        self._bare = _without_accents(settings, words, rules) if grammar.spelling.keeps_accents else None

    def written_as(self, text: str) -> "Language":
        """The language as it reads a text. Where accents come all or none, a text with none has words of its own."""
        if self._bare is None:
            return self
        folded = self.grammar.spelling.fold(text)[0]
        return self._bare if self.grammar.spelling.bare(folded) == folded else self

    def tokens(self, text: str, always: bool = False) -> Tokens | None:
        """The text's tokens; None, unless `always`, where none of them can be part of a time."""
        folded, origins = self.grammar.spelling.fold(text)
        folded, words = self._words(folded)
        if not always and self.grammar.triggers.isdisjoint(words) and not _DIGIT.search(folded):
            return None
        alone, with_pauses = self._hesitations
        if alone.search(folded):
            # Each "um", with the commas that set it off, becomes spaces, so that a phrase runs on across it.
            folded, words = self._words(with_pauses.sub(_spaces, folded))
        return Tokens(text, folded, origins, words)

    def masked(self, tokens: Tokens) -> Tokens:
        """The tokens with URLs, prices and their like hidden; the same object if there are none."""
        masked = tokens.folded
        for sign, mask in self._masks:
            if sign.search(masked):
                masked = re.sub(mask, _blank, masked, flags=_MASK_FLAGS)
        if masked == tokens.folded:
            return tokens
        masked, words = self._words(masked)
        return Tokens(tokens.text, masked, tokens.origins, words)

    def _words(self, folded: str) -> tuple[str, list[str]]:
        words = split(folded)
        known = self.grammar.spellings
        if not (folded.isascii() or self.grammar.spelling.keeps_accents):
            for index, word in enumerate(words):
                is_odd = len(word) >= _SHORTEST_MISACCENTED and word not in known and word not in self._verbs
                if is_odd and (plain := without_accents(word)) in known and len(plain) == len(word):
                    words[index] = plain
            if fixed := {a: b for a, b in zip(split(folded), words, strict=True) if a != b}:
                folded = re.sub(r"[^\W\d_]+", lambda word: fixed.get(word[0], word[0]), folded)
                words = split(folded)
        return folded, self.joins.cut(words)


def _without_accents(settings: dict[str, Any], words: list[Line], rules: list[Line]) -> Language:
    bare = Spelling(settings).bare
    own = {key: {name: bare(each) for name, each in settings.get(key, {}).items()} for key in ("cues", "shapes")}
    masks = [{key: bare(each) for key, each in mask.items()} for mask in settings["masks"]]
    kept = ([line for line in lines if "[accented]" not in line.body] for lines in (words, rules))
    return Language({**settings, **own, "masks": masks, "accents": None}, *kept)


def _hesitations(words: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The second pattern is slower, and is tried only where the first is found."""
    pause = r"(?:\ ?(?:[,、]|\.{2,3}))?"
    return re.compile(words, re.VERBOSE), re.compile(rf"{pause}\ ?(?:{words}){pause}", re.VERBOSE)


def _any_of(patterns: list[str]) -> str:
    return "|".join(f"(?:{pattern}\n)" for pattern in patterns)


def _blank(match: re.Match[str]) -> str:
    return "\0" * len(match[0])


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])
