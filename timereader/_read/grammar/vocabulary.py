"""What a word that no mention took may be. It does not depend on the rules, whose gaps it has to cover."""

import re
from collections import defaultdict
from collections.abc import Container

from timereader._core.data import table
from timereader._read.grammar.grammar import Grammar
from timereader._read.grammar.kinds import NOTHING, Kind
from timereader._read.grammar.spelling import Spelling
from timereader._read.grammar.tokens import is_hangul, split

CLASSES = frozenset({
    "DAY_WORD", "TIME_WORD", "TIME_WORD_BEFORE", "TIME_WORD_AFTER", "LENGTH_WORD_BEFORE", "LENGTH_WORD_AFTER",
    "RELATING", "RELATING_AFTER", "NEGATING", "SHIFTING", "OWNING", "ZONE_WORD", "CORRECTING", "PRONOUN",
    "NUMBER", "NUMBER_SUFFIX", "TIME_SUFFIX", "NUMBER_JOB", "COUNTED", "TIME_COUNTER",
    "BRIDGE", "SMALL", "RANGING", "LISTING", "PADDING", "CLAUSE_BREAK", "HARMLESS",
})  # fmt: skip
_DAY_WORD, _TIME_WORD = frozenset({"DAY_WORD"}), frozenset({"TIME_WORD"})
_MODIFYING = frozenset({"TIME_WORD", "TIME_WORD_BEFORE", "TIME_WORD_AFTER", "LENGTH_WORD_BEFORE", "LENGTH_WORD_AFTER"})
_FAR_REACHING = frozenset(
    {"DAY_WORD", "RELATING", "RELATING_AFTER", "NEGATING", "SHIFTING", "ZONE_WORD", "TIME_SUFFIX"}
)
_LONGEST_TYPO = 20
_VOWELS = re.compile(r"(?<=.)[aeiou]|(.)(?=\1)")
_SHORTEST_SKELETON = 4
Phrase = tuple[str, ...]


def _day_words(spelling: Spelling) -> dict[str, list[Phrase]]:
    """Each language's words for days."""
    return {
        code: [tuple(map(spelling.plain, split(spelling.fold(each)[0]))) for each in spelling.phrases(listed)]
        for code, listed in table("locales", "shared/day_words.toml").items()
    }


class Vocabulary:
    def __init__(self, grammar: Grammar, own_code: str, shortest_typo: int) -> None:
        self._grammar, self._shortest_typo = grammar, shortest_typo
        self._classes: dict[Phrase, Kind] = defaultdict(frozenset)
        plain, day_words = grammar.spelling.plain, _day_words(grammar.spelling)
        misspellable = {phrase[0] for phrase in day_words.get(own_code, ()) if len(phrase) == 1}
        self.zone_words = _zone_words(grammar)
        self.feast_words: set[str] = set()
        for phrase, lines in grammar.phrases.items():
            kind = NOTHING.union(*(grammar.kind(line.category) for line in lines))
            if found := kind & CLASSES:
                self._classes[tuple(map(plain, phrase))] |= found
                if len(phrase) > 1 and grammar.spelling.keeps_accents and "DAY_WORD" in found:
                    self._classes[tuple(map(grammar.spelling.bare, phrase))] |= _DAY_WORD
            if len(phrase) == 1 and "misspellable" in kind:
                misspellable.add(plain(phrase[0]))
            if len(phrase) == 2 and "holiday" in kind and "weekday" in grammar.symbols_of(phrase[1]):
                self.feast_words.add(phrase[0])
        for code, phrases in day_words.items():
            # What a language knows as a word of its own is not another's word for a day.
            is_own = code == own_code
            for phrase in phrases:
                if is_own or not (phrase in self._classes or (len(phrase) == 1 and phrase[0] in grammar.spellings)):
                    self._classes[phrase] |= _DAY_WORD
        self._classes = dict(self._classes)
        # For each way through a text, and each word, the most words that a phrase which it opens has.
        self._longest: dict[int, dict[str, int]] = {1: {}, -1: {}}
        for phrase in (each for each in self._classes if len(each) > 1):
            for longest, word in ((self._longest[1], phrase[0]), (self._longest[-1], phrase[-1])):
                longest[word] = max(longest.get(word, 0), len(phrase))
        self._of_words = {phrase[0]: classes for phrase, classes in self._classes.items() if len(phrase) == 1}
        self.clause_openers = frozenset(
            phrase[0] for phrase, classes in self._classes.items() if "CLAUSE_BREAK" in classes
        )
        self.has_counters = any("TIME_COUNTER" in classes for classes in self._of_words.values())
        far = {max(phrase, key=len) for phrase, classes in self._classes.items() if classes & _FAR_REACHING}
        # Without one of these near a mention, only the words beside it matter.
        self.far_reaching = frozenset(far) if _FAR_REACHING.isdisjoint(grammar.shape_classes) else None
        long = [word for word in misspellable if len(word) >= shortest_typo]
        self._near_misses = frozenset(slip for word in long for slip in _slips(word))
        self._initials = frozenset(word[0] for word in long)
        self._skeletons = frozenset(_VOWELS.sub("", word) for word in long)

    def at(self, words: list[str], index: int, way: int, taken: Container[int] = ()) -> tuple[Kind, int]:
        """The classes of the longest phrase that runs one way from a word, and its number of words.

        `words` are in their plain spelling.
        """
        word = words[index]
        for length in range(self._longest[way].get(word, 0), 1, -1):
            first = index if way > 0 else index - length + 1
            found = first >= 0 and self._classes.get(tuple(words[first : first + length]))
            if found and first + length <= len(words) and not any(at in taken for at in range(first, first + length)):
                # "Older than" does all that "than" does, unless it is listed as harmless. A syllable lends nothing.
                is_own = "HARMLESS" in found or is_hangul(word)
                inherited = NOTHING if is_own else self._of_words.get(word, NOTHING) & _MODIFYING
                return found | inherited, length
        return self.of_word(word), 1

    def of_word(self, word: str) -> Kind:
        if (found := self._of_words.get(word)) is not None:
            return found
        if word not in self._grammar.spellings and self._is_a_slip(word):
            return _TIME_WORD
        return self._grammar.shapes_of(word) & CLASSES

    def _is_a_slip(self, word: str) -> bool:
        """Whether it is one slip away from a calendar word, or is one with its vowels left out."""
        if len(word) >= _SHORTEST_SKELETON and word in self._skeletons:
            return True
        is_likely = self._shortest_typo <= len(word) <= _LONGEST_TYPO and word[0] in self._initials
        return is_likely and not self._near_misses.isdisjoint(_slips(word))


def _slips(word: str) -> list[str]:
    """The word and each form with one letter but the first dropped. Words a slip apart share a form."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))]


def _zone_words(grammar: Grammar) -> frozenset[str]:
    """The words that betray a zone: its letters, or a word such as "time"."""
    found = {
        phrase[0]
        for phrase, lines in grammar.phrases.items()
        if len(phrase) == 1 and any(line.category == "zone" for line in lines)
    }
    for line, row, _, _ in grammar.start.shelves.entries():
        if line.category == "zone" and "/" not in line.body:
            found.update([element.atom[1:] for element in row if element.atom[0] == '"'][-1:])
    return frozenset(word for word in found if word[0].isalpha())  # not the full stop of UTC+5.5
