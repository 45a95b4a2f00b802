"""A text with the phrases of locales/xx/prose.toml found in it. A language may lack the file, or any key of it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Literal

from timereader._core.data import data_folder, table
from timereader._core.locale import Locale
from timereader._text.phrases import PhraseLists
from timereader._text.spans import Span, blanked

Section = Literal["replies", "memories", "recall", "questions"]
# Without its accent, a shorter word is often another one: "é" is "is", and "e" is "and".
_SHORTEST_UNACCENTED = 5


@lru_cache(maxsize=192)
def _lists(section: Section, locales: tuple[Locale, ...]) -> PhraseLists:
    languages = dict.fromkeys(locale.language for locale in locales)
    with_a_file = tuple(code for code in languages if (data_folder("locales") / code / "prose.toml").is_file())
    lists = PhraseLists(with_a_file)
    for language in with_a_file:
        for key, listed in table("locales", f"{language}/prose.toml").get(section, {}).items():
            for phrase in lists.folded(listed):
                # People leave accents out. A model does not, and its "réservé" must not be found in "réserver".
                may_lose_accents = section != "replies" and len(phrase) >= _SHORTEST_UNACCENTED
                for form in lists.spelling.typed_as(phrase) if may_lose_accents else [phrase]:
                    lists.add(key, form)
    return lists


def first_phrase(section: Section, key: str, locale: Locale) -> str:
    """As it is spelled in a language that has the file; empty if the key is left out."""
    listed: str = table("locales", f"{locale.language}/prose.toml").get(section, {}).get(key, "")
    return listed.partition("|")[0].strip()


class Prose:
    """Unlike cues, each key is sought on its own, so one word may count under several."""

    def __init__(self, text: str, section: Section, locales: tuple[Locale, ...]) -> None:
        self.text, self._lists = text, _lists(section, locales)

    def has(self, key: str, span: Span | None = None) -> bool:
        return any(self._all_within(key, span))

    def spans(self, key: str, span: Span | None = None) -> Iterator[Span]:
        """In text order. Of phrases that overlap, the first and longest counts."""
        reached = 0
        for start, end in self._all_within(key, span):
            if start >= reached:
                yield start, end
                reached = end

    def has_only(self, *keys: str, span: Span | None = None) -> bool:
        """Whether all the words there, if any, are under those keys."""
        return not any(map(str.isalnum, self.without(*keys, span=span)))

    def without(self, *keys: str, span: Span | None = None) -> str:
        """The text of the span, with spaces in place of the phrases under those keys."""
        first, last = span or (0, len(self.text))
        found = ((start - first, end - first) for key in keys for start, end in self._all_within(key, span))
        return blanked(self.text[first:last], found)

    def _all_within(self, key: str, span: Span | None) -> Iterator[Span]:
        first, last = span or (0, len(self.text))
        spans = self._spans_by_key.get(key, [])
        for index in range(bisect_left(spans, first, key=lambda found: found[0]), len(spans)):
            if spans[index][0] >= last:
                break
            if spans[index][1] <= last:
                yield spans[index]

    @cached_property
    def _spans_by_key(self) -> dict[str, list[Span]]:
        tokens = self._lists.tokens(self.text)
        found: dict[str, list[Span]] = defaultdict(list)
        for index, phrases in self._lists.found_in(tokens, tokens.words):
            for phrase in sorted(phrases, key=lambda phrase: -len(phrase.words)):
                found[phrase.key].append(tokens.span(index, index + len(phrase.words)))
        return found
