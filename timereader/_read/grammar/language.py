"""Loading a language from its folder in locales/."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from timereader._core.data import data_folder, table
from timereader._core.locale import Locale
from timereader._read.grammar import names, notation
from timereader._read.grammar.folding import without_accents
from timereader._read.grammar.grammar import Grammar
from timereader._read.grammar.notation import GrammarError, Line
from timereader._read.grammar.tokens import Tokens, split

_DIGIT = re.compile("[0-9]")
_LONGEST_COMPOUND = 48
_SHORTEST_MISACCENTED = 5


@cache
def languages() -> frozenset[str]:
    return frozenset(path.parent.name for path in data_folder("locales").glob("*/language.toml"))


@lru_cache(maxsize=512)
def _region_folder(locale: Locale) -> str | None:
    is_there = locale.region and (data_folder("locales") / locale.language / locale.region).is_dir()
    return locale.region if is_there else None


def load_language(locale: Locale, own_names: tuple[str, ...] = ()) -> "Language":
    return _load(locale.language, _region_folder(locale), own_names)


@lru_cache(maxsize=48)
def _load(code: str, region: str | None, own_names: tuple[str, ...]) -> "Language":
    settings, words, rules = sources(code, region, own_names)
    return Language(Grammar(settings, words, rules), settings)


def sources(code: str, region: str | None, own_names: tuple[str, ...]) -> tuple[dict[str, Any], list[Line], list[Line]]:
    """A language's settings, its word entries and its rules."""
    shared, own = table("locales", "shared/settings.toml"), table("locales", f"{code}/language.toml")
    settings = {**shared, **own, "code": code, "numbers": shared["numbers"] | own.get("numbers", {})}
    settings["masks"] = shared["masks"] + own.get("masks", [])
    root = data_folder("locales")
    files = [root / "shared" / name for name in settings["shared"]]
    for folder in [root / code, root / code / region] if region else [root / code]:
        files += sorted(folder.glob("*.words")) + sorted(folder.glob("*.rules"))
    words = chain(
        _lines(files, ".words"),
        names.calendar_names(settings),
        names.zone_abbreviations(),
        names.place_names(settings),
        names.own_names(own_names),
    )
    return settings, list(words), _lines(files, ".rules")


def _lines(files: list[Path], suffix: str) -> list[Line]:
    """The files' entries, less those that a later `[drop] entry` takes back."""
    kept: list[Line] = []
    for line in chain.from_iterable(notation.lines(path) for path in files if path.suffix == suffix):
        if not line.body.startswith("[drop] "):
            kept.append(line)
            continue
        unwanted = (line.category, line.body.split()[1:])
        remaining = [other for other in kept if (other.category, other.body.split()) != unwanted]
        if len(remaining) == len(kept):
            raise GrammarError(f"{line.where}: there is no such entry to take back")
        kept = remaining
    return kept


class Language:
    """A grammar, and the settings that turn a text into its tokens."""

    def __init__(self, grammar: Grammar, settings: dict[str, Any]) -> None:
        self.grammar = grammar
        cues = dict(settings.get("cues", {}))
        if "past" in cues or "future" in cues:
            cues["tense"] = f"(?P<future>{cues.pop('future', '(?!)')})|(?P<past>{cues.pop('past', '(?!)')})"
        if follow_ups := [cues[name] for name in ("change", "suggestion") if name in cues]:
            cues["follow_up"] = _any_of(follow_ups)
        self.cues = {name: re.compile(cue, re.VERBOSE) for name, cue in cues.items()}
        self._masks = [
            (re.compile(mask["if"]), re.compile(mask["hide"], re.VERBOSE | re.MULTILINE)) for mask in settings["masks"]
        ]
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
                masked = mask.sub(_blank, masked)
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
