"""A text with its language's cue words found in it. The words are in locales/xx/cues.toml."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from timereader._core.data import table
from timereader._core.locale import Locale
from timereader._read.grammar.folding import fold
from timereader._read.grammar.loading import with_a_grammar
from timereader._read.grammar.tokens import split
from timereader._text.phrases import PhraseLists
from timereader._text.sentences import Sentences
from timereader._text.spans import Span


class Hit(NamedTuple):
    start: int
    end: int
    cues: frozenset[str]


class _CueLists(PhraseLists):
    def __init__(self, languages: tuple[str, ...]) -> None:
        super().__init__(languages)
        files = [table("locales", f"{language}/cues.toml") for language in languages]
        # Whether cues stand after the time that they are about, as Japanese particles do.
        self.follow = bool(files[0].get("follow"))
        sections = [value for file in files for value in file.values() if isinstance(value, dict)]
        for section in sections:
            for cue, listed in section.items():
                folded = self.folded(listed)
                for phrase in dict.fromkeys([*map(self.spelling.plain, folded), *map(self.spelling.bare, folded)]):
                    self.add(cue, phrase)


@lru_cache(maxsize=64)
def _cue_lists(locales: tuple[Locale, ...]) -> _CueLists:
    return _CueLists(tuple(dict.fromkeys(locale.language for locale in with_a_grammar(locales))) or ("en",))


class Cued(Sentences):
    """A text with its cues. Of phrases that overlap, the longest counts. None is sought inside the `skipped` spans."""

    def __init__(self, text: str, locales: tuple[Locale, ...], skipped: Collection[Span] = ()) -> None:
        super().__init__(text, skipped)
        lists = _cue_lists(locales)
        self.follow = lists.follow
        found = list(_hits(text, lists))
        self.hits = [hit for hit in found if not self._is_skipped(hit.start, hit.end)]
        self.skipped_hits = [hit for hit in found if self._is_skipped(hit.start, hit.end)]
        self._starts = [hit.start for hit in self.hits]
        self.cues = frozenset[str]().union(*(hit.cues for hit in self.hits))

    def between(self, start: int, end: int) -> list[Hit]:
        return self.hits[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def has(self, cue: str, span: Span) -> bool:
        return cue in self.cues and any(cue in hit.cues for hit in self.between(*span))

    def has_even_if_skipped(self, cue: str, span: Span) -> bool:
        """Whether the cue lies inside the span, also if that is one of the skipped ones."""
        start, end = span
        skipped = self.skipped_hits[bisect_left(self.skipped_hits, (start,)) : bisect_left(self.skipped_hits, (end,))]
        return any(cue in hit.cues and hit.end <= end for hit in (*self.between(start, end), *skipped))

    def _joining_commas(self) -> set[int]:
        # "7pm, unfortunately, is full" is one clause.
        edges = [(hit.start - 2, hit.end) for hit in self.hits if "parenthetical" in hit.cues]
        commas = [pair for pair in edges if all(self.text[offset : offset + 1] == "," for offset in pair)]
        return {offset for pair in commas for offset in pair}

    @cached_property
    def plain_words(self) -> float:
        """How many words are neither a cue nor skipped. Two characters of an unspaced script count as one."""
        rest, position = [], 0
        for start, end in sorted([*self._skipped, *(hit[:2] for hit in self.hits)]):
            rest.append(self.text[position:start])
            position = max(position, end)
        words = split(fold(" ".join([*rest, self.text[position:]]))[0])
        return sum(1 if len(word) > 1 or word.isdigit() else 0.5 for word in words if word[0].isalnum())


def _hits(text: str, lists: _CueLists) -> Iterator[Hit]:
    tokens = lists.tokens(text)
    words = tokens.words if tokens.folded.isascii() else list(map(lists.spelling.plain, tokens.words))
    reached = 0
    for index, phrases in lists.found_in(tokens, words):
        if index >= reached:
            length = max(len(phrase.words) for phrase in phrases)
            reached = index + length
            cues = frozenset(phrase.key for phrase in phrases if len(phrase.words) == length)
            yield Hit(*tokens.span(index, reached), cues)
