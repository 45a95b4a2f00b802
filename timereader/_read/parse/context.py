"""What surrounds a match: the neighbouring words, and the cues of its sentence."""

import re
from bisect import bisect_left
from itertools import product

from timereader._read.grammar.kinds import Kind
from timereader._read.grammar.language import Language
from timereader._read.grammar.rules import Rule
from timereader._read.grammar.tokens import CLAUSE_ENDS, SENTENCE_BREAK, Tokens
from timereader._read.port import Tense

_LONGEST_NEIGHBOUR = 4
_CUE_REACH = 120
_FULL_DATE = re.compile(r"(?<!\d)(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4})(?!\d)")
_FULL_DATE_TOKENS = 5
_YEAR = re.compile("[0-9][0-9]{3}")  # quicker to search for than [0-9]{4}


class Context:
    __slots__ = ("_neighbours", "_plain_words", "grammar", "inside_dates", "language", "tokens")

    def __init__(self, language: Language, tokens: Tokens) -> None:
        self.language, self.grammar, self.tokens = language, language.grammar, tokens
        self._neighbours: dict[int, Kind] = {}
        self._plain_words = tokens.words if tokens.folded.isascii() else None
        # The boundaries between the tokens of each date such as 2021-07-19, where no phrase starts or ends.
        self.inside_dates: set[int] = set()
        for date in _FULL_DATE.finditer(tokens.folded) if _YEAR.search(tokens.folded) else ():
            first = bisect_left(tokens.starts, date.start())
            self.inside_dates.update(range(first + 1, first + _FULL_DATE_TOKENS))

    @property
    def plain_words(self) -> list[str]:
        """The tokens as the vocabulary lists them."""
        if self._plain_words is None:
            self._plain_words = list(map(self.grammar.spelling.plain, self.tokens.words))
        return self._plain_words

    def allows(self, rule: Rule, first: int, stop: int) -> bool:
        if rule.is_upper and not self.tokens.quote(first, stop).isupper():
            return False
        return all(self.has_cue(cue.lstrip("!"), self.sentence(first, stop)) != (cue[0] == "!") for cue in rule.cues)

    def slots_from(self, boundary: int) -> int:
        """The slots that may start at a boundary between tokens, going by the token behind it."""
        if boundary == 0:
            return self.grammar.slots.edge.after
        slots = self.grammar.sides(self.tokens.words[boundary - 1]).after
        return slots | self.grammar.slots.edge.after if self.tokens.has_lines else slots

    def slots_to(self, boundary: int) -> int:
        """The slots that may end at a boundary, going by the token ahead of it."""
        if boundary == len(self.tokens.words):
            return self.grammar.slots.edge.before
        slots = self.grammar.sides(self.tokens.words[boundary]).before
        return slots | self.grammar.slots.edge.before if self.tokens.has_lines else slots

    def has_neighbour(self, symbols: Kind, boundary: int, is_ahead: bool) -> bool:
        """Whether the words that start, or end, at a boundary between tokens are any of the symbols."""
        index = boundary if is_ahead else boundary - 1
        key = 2 * boundary + is_ahead
        known = self._neighbours.get(key)
        if known is None:
            known = self._neighbours[key] = self._symbols_at(index, boundary, 1 if is_ahead else -1)
        if not known.isdisjoint(symbols):
            return True
        if "GLUED" in symbols and self.tokens.is_glued(boundary):
            return True
        if "SPACED" in symbols and not (self.tokens.is_glued(boundary) and self.tokens.words[index].isalpha()):
            return True
        is_inside = "CAPITALIZED" in symbols and 0 <= index < len(self.tokens.words)
        return is_inside and self.tokens.quote(index, index + 1).istitle()

    def _symbols_at(self, index: int, boundary: int, way: int) -> Kind:
        grammar, tokens, words = self.grammar, self.tokens, self.tokens.words
        if not 0 <= index < len(words):
            return grammar.kind("EDGE")
        word = words[index]
        symbols = grammar.symbols_of(word)
        left = index if way > 0 else index - 1
        if 0 <= left < len(words) - 1 and (words[left], words[left + 1]) in grammar.pairs:
            symbols = self._with_phrases(symbols, index, way)
        if (word in CLAUSE_ENDS and self.is_clause_end(index)) or (tokens.has_lines and tokens.starts_line(boundary)):
            symbols |= grammar.kind("EDGE")
        return symbols

    def _with_phrases(self, symbols: Kind, index: int, way: int) -> Kind:
        grammar, words = self.grammar, self.tokens.words
        spellings = grammar.spellings
        listed = []
        for at in range(index, index + way * _LONGEST_NEIGHBOUR, way):
            if not 0 <= at < len(words) or words[at] not in spellings:
                break
            listed.append(spellings[words[at]])
            if len(listed) > 1:
                symbols = symbols.union(*map(grammar.phrase_symbols, product(*listed[::way])))
        return symbols

    def is_clause_end(self, index: int) -> bool:
        return self.tokens.words[index] in CLAUSE_ENDS and not self.joins_digits(index)

    def joins_digits(self, index: int) -> bool:
        """Whether a mark stands inside one number, as in 1,500 and 10.12.20."""
        tokens, words = self.tokens, self.tokens.words
        is_between_digits = 0 < index < len(words) - 1 and words[index - 1].isdigit() and words[index + 1].isdigit()
        if not (is_between_digits and tokens.is_glued(index) and tokens.is_glued(index + 1)):
            return False
        if words[index] != ",":
            return True
        # Chinese puts no space after its own comma, and no number runs on from a date or from minutes.
        ends_a_clock = index > 2 and words[index - 2] == ":" and (index < 4 or words[index - 4] != ":")
        is_beside_a_date = not self.inside_dates.isdisjoint((index - 1, index + 2))
        return tokens.quote(index, index + 1) == "," and not (ends_a_clock or is_beside_a_date)

    def sentence(self, first: int, stop: int) -> tuple[str, str]:
        """The folded words of the sentence before and after some tokens."""
        folded, start, end = self.tokens.folded, self.tokens.starts[first], self.tokens.end(stop - 1)
        before = SENTENCE_BREAK.split(folded[max(start - _CUE_REACH, 0) : start])[-1]
        return before, SENTENCE_BREAK.split(folded[end : end + _CUE_REACH], 1)[0]

    def has_cue(self, name: str, sentence: tuple[str, str]) -> bool:
        if name in ("past", "future"):
            return self.tense(sentence) == name
        cue = self.language.cues[name]
        return cue is not None and cue.search(" \0 ".join(sentence)) is not None

    def tense(self, sentence: tuple[str, str]) -> Tense | None:
        """That of the nearest cue before the time, else of the first one after it. Verbs that come last go first."""
        cue = self.language.cues["tense"]
        if cue is None:
            return None
        match = cue.search(sentence[1]) if self.language.is_verb_last else None
        if match is None:
            matches = list(cue.finditer(sentence[0]))
            match = matches[-1] if matches else cue.search(sentence[1])
        if match is None:
            return None
        return "past" if match["past"] is not None else "future"
