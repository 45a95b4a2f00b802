"""Finding a language's cue words in a text. The words are in locales/xx/cues.toml."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from timereader._core.data import table
from timereader._core.locale import Locale
from timereader._read.grammar.folding import fold
from timereader._read.grammar.loading import with_a_grammar
from timereader._read.grammar.spelling import Spelling
from timereader._read.grammar.tokens import SENTENCE_BREAK, Tokens, split

_CLAUSE_BREAK = re.compile(rf"{SENTENCE_BREAK.pattern}|[,，،、()（）|—]| - ")
_EDGE_MARKS = frozenset('.,!?;:。、()-*"¿¡…')
_STEM_KEY = 3


class Phrase(NamedTuple):
    """A word that ends in * is a stem."""

    words: tuple[str, ...]
    opens_clause: bool
    closes_clause: bool
    cue: str


class Hit(NamedTuple):
    start: int
    end: int
    cues: frozenset[str]


class Lexicon:
    def __init__(self, codes: tuple[str, ...]) -> None:
        settings = [table("locales", f"{code}/language.toml") for code in codes]
        self.spelling = spelling = Spelling(*settings)
        self.by_start: dict[str, list[Phrase]] = defaultdict(list)
        files = [table("locales", f"{code}/cues.toml") for code in codes]
        # Whether cues stand after the time that they are about, as Japanese particles do.
        self.follow = bool(files[0].get("follow"))
        for section in (each for file in files for each in file.values() if isinstance(each, dict)):
            for cue, listed in section.items():
                folded = [spelling.fold(text)[0] for text in spelling.phrases(listed) if text]
                for text in dict.fromkeys([*map(spelling.plain, folded), *map(spelling.bare, folded)]):
                    words = _words(text.lstrip("^").rstrip("$"))
                    self.by_start[words[0].rstrip("*")[:_STEM_KEY]].append(
                        Phrase(words, text[0] == "^", text[-1] == "$", cue)
                    )
        # Stems that are shorter than a key are looked up apart.
        self.short_stems = {len(key) for key, phrases in self.by_start.items() if _opens_with_a_short_stem(phrases)}


def _opens_with_a_short_stem(phrases: list[Phrase]) -> bool:
    return any(each.words[0].endswith("*") and len(each.words[0]) <= _STEM_KEY for each in phrases)


def _words(text: str) -> tuple[str, ...]:
    words: list[str] = []
    for word in split(text):
        words[-1:] = [words[-1] + "*"] if word == "*" else [*words[-1:], word]
    return tuple(words)


@lru_cache(maxsize=64)
def _lexicon(locales: tuple[Locale, ...]) -> Lexicon:
    return Lexicon(tuple(dict.fromkeys(each.language for each in with_a_grammar(locales))) or ("en",))


class Cued:
    """A text with its cues. Of phrases that overlap, the longest counts. None is sought inside the `skipped` spans."""

    def __init__(self, text: str, locales: tuple[Locale, ...], skipped: Collection[tuple[int, int]] = ()) -> None:
        self.text, self._lexicon = text, _lexicon(locales)
        self.follow = self._lexicon.follow
        self._skipped = sorted(skipped)
        folded, origins = self._lexicon.spelling.fold(text)
        self._tokens = Tokens(text, folded, origins, split(folded))
        self.hits = [hit for hit in self._hits() if not self._is_skipped(hit.start, hit.end)]
        self._starts = [hit.start for hit in self.hits]
        self.cues = frozenset[str]().union(*(hit.cues for hit in self.hits))

    def _is_skipped(self, start: int, end: int) -> bool:
        index = bisect_right(self._skipped, (start, len(self.text)))
        return index > 0 and end <= self._skipped[index - 1][1]

    def _hits(self) -> Iterator[Hit]:
        tokens, by_start = self._tokens, self._lexicon.by_start
        words = tokens.words if tokens.folded.isascii() else list(map(self._lexicon.spelling.plain, tokens.words))
        reached = 0
        for index, word in enumerate(words):
            phrases = by_start.get(word[:_STEM_KEY]) if index >= reached else None
            for length in self._lexicon.short_stems if index >= reached else ():
                phrases = [*(phrases or ()), *by_start.get(word[:length], ())]
            if phrases and (found := [each for each in phrases if self._is_at(each, words, index)]):
                reached = index + max(len(each.words) for each in found)
                cues = frozenset(each.cue for each in found if index + len(each.words) == reached)
                yield Hit(*tokens.span(index, reached), cues)

    def _is_at(self, phrase: Phrase, words: list[str], index: int) -> bool:
        stop = index + len(phrase.words)
        if stop > len(words):
            return False
        for at, wanted in enumerate(phrase.words, index):
            if words[at] != wanted and not (wanted[-1] == "*" and words[at].startswith(wanted[:-1])):
                return False
        if (
            phrase.opens_clause
            and index
            and words[index - 1] not in _EDGE_MARKS
            and not self._tokens.starts_line(index)
        ):
            return False
        return (
            not phrase.closes_clause
            or stop == len(words)
            or words[stop] in _EDGE_MARKS
            or self._tokens.starts_line(stop)
        )

    def between(self, start: int, end: int) -> list[Hit]:
        return self.hits[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def has(self, cue: str, span: tuple[int, int]) -> bool:
        return cue in self.cues and any(cue in hit.cues for hit in self.between(*span))

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        return self._around(self._sentence_breaks, start, end)

    def clause(self, start: int, end: int) -> tuple[int, int]:
        return self._around(self._clause_breaks, start, end)

    def _around(self, breaks: list[int], start: int, end: int) -> tuple[int, int]:
        before, after = bisect_left(breaks, start), bisect_left(breaks, end)
        return breaks[before - 1] + 1 if before else 0, breaks[after] if after < len(breaks) else len(self.text)

    @cached_property
    def _sentence_breaks(self) -> list[int]:
        return self._breaks(SENTENCE_BREAK)

    @cached_property
    def _clause_breaks(self) -> list[int]:
        # "7pm, unfortunately, is full" is one clause.
        asides = [(hit.start - 2, hit.end) for hit in self.hits if "parenthetical" in hit.cues]
        joined = {at for pair in asides if all(self.text[at : at + 1] == "," for at in pair) for at in pair}
        return [at for at in self._breaks(_CLAUSE_BREAK) if at not in joined]

    def _breaks(self, pattern: re.Pattern[str]) -> list[int]:
        return [match.start() for match in pattern.finditer(self.text) if not self._is_skipped(*match.span())]

    @cached_property
    def plain_words(self) -> float:
        """How many words are neither a cue nor skipped. Two characters of an unspaced script count as one."""
        rest, position = [], 0
        for start, end in sorted([*self._skipped, *(hit[:2] for hit in self.hits)]):
            rest.append(self.text[position:start])
            position = max(position, end)
        words = split(fold(" ".join([*rest, self.text[position:]]))[0])
        return sum(1 if len(word) > 1 or word.isdigit() else 0.5 for word in words if word[0].isalnum())
