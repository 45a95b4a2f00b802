"""What a word that no mention took may be. It does not depend on the rules, whose gaps it has to cover."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from timereader._core.data import table
from timereader._read.grammar.folding import fold, without_accents
from timereader._read.grammar.grammar import Grammar
from timereader._read.grammar.rules import Kind
from timereader._read.grammar.tokens import split

CLASSES = frozenset({
    "DAY_WORD", "TIME_WORD", "TIME_WORD_BEFORE", "TIME_WORD_AFTER", "LENGTH_WORD_BEFORE", "LENGTH_WORD_AFTER",
    "RELATING", "RELATING_AFTER", "NEGATING", "SHIFTING", "OWNING", "ZONE_WORD", "CORRECTING",
    "NUMBER", "NUMBER_SUFFIX", "TIME_SUFFIX", "NUMBER_JOB", "COUNTED",
    "BRIDGE", "SMALL", "RANGING", "LISTING", "PADDING", "CLAUSE_BREAK", "HARMLESS",
})  # fmt: skip
_NOTHING: Kind = frozenset()
_DAY_WORD, _TIME_WORD = frozenset({"DAY_WORD"}), frozenset({"TIME_WORD"})
_MODIFYING = frozenset({"TIME_WORD", "TIME_WORD_BEFORE", "TIME_WORD_AFTER", "LENGTH_WORD_BEFORE", "LENGTH_WORD_AFTER"})
_SHORTEST_TYPO = 6
_LONGEST_TYPO = 20
_VOWELS = re.compile(r"(?<=.)[aeiou]|(.)(?=\1)")
_SHORTEST_SKELETON = 4
Phrase = tuple[str, ...]


@cache
def _day_words() -> dict[str, list[Phrase]]:
    """Each language's words for days."""
    return {
        code: [tuple(map(without_accents, split(fold(each)[0]))) for each in listed.split("|")]
        for code, listed in table("locales", "shared/day_words.toml").items()
    }


class Vocabulary:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._classes: dict[Phrase, Kind] = defaultdict(frozenset)
        misspellable = {phrase[0] for phrase in _day_words().get(grammar.code, ()) if len(phrase) == 1}
        self.feast_words: set[str] = set()
        for phrase, lines in grammar.phrases.items():
            kind = _NOTHING.union(*(grammar.kind(line.category) for line in lines))
            if found := kind & CLASSES:
                self._classes[tuple(map(without_accents, phrase))] |= found
            if len(phrase) == 1 and "misspellable" in kind:
                misspellable.add(without_accents(phrase[0]))
            if len(phrase) == 2 and "holiday" in kind and "weekday" in grammar.symbols_of(phrase[1]):
                self.feast_words.add(phrase[0])
        for code, phrases in _day_words().items():
            # What a language knows as a word of its own is not another's word for a day.
            is_own = code == grammar.code
            for phrase in phrases:
                if is_own or not (phrase in self._classes or (len(phrase) == 1 and phrase[0] in grammar.spellings)):
                    self._classes[phrase] |= _DAY_WORD
        self._classes = dict(self._classes)
        # For each word, the most words that a phrase which starts, or ends, with it has.
        self._longest: dict[tuple[str, int], int] = {}
        for phrase in self._classes:
            for key in ((phrase[0], 1), (phrase[-1], -1)):
                self._longest[key] = max(self._longest.get(key, 0), len(phrase))
        long = [word for word in misspellable if len(word) >= _SHORTEST_TYPO]
        self._near_misses = frozenset(slip for word in long for slip in _slips(word))
        self._skeletons = frozenset(_VOWELS.sub("", word) for word in long)

    def at(self, words: list[str], index: int, way: int, limit: int) -> tuple[Kind, int]:
        """The classes of the longest phrase that runs from a word toward `limit`, and its number of words."""
        word = words[index]
        plain = without_accents(word)
        for length in range(min(self._longest.get((plain, way), 0), abs(limit - index)), 1, -1):
            run = words[index : index + length] if way > 0 else words[index - length + 1 : index + 1]
            if found := self._classes.get(tuple(map(without_accents, run))):
                # "Older than" does all that "than" does, unless it is listed as harmless.
                inherited = _NOTHING if "HARMLESS" in found else self._classes.get((plain,), _NOTHING) & _MODIFYING
                return found | inherited, length
        found = self._classes.get((plain,))
        if found is None and word not in self._grammar.spellings:
            found = _TIME_WORD if self._is_a_slip(plain) else None
        return found or self._grammar.shapes_of(word) & CLASSES, 1

    def _is_a_slip(self, word: str) -> bool:
        """Whether it is one slip away from a calendar word, or is one with its vowels left out."""
        if _SHORTEST_TYPO <= len(word) <= _LONGEST_TYPO and not self._near_misses.isdisjoint(_slips(word)):
            return True
        return len(word) >= _SHORTEST_SKELETON and word in self._skeletons


def _slips(word: str) -> list[str]:
    """The word and each form with one letter but the first dropped. Words a slip apart share a form."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))]


@lru_cache(maxsize=48)
def vocabulary_of(grammar: Grammar) -> Vocabulary:
    return Vocabulary(grammar)
