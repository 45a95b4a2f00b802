"""What surrounds a match: the neighbouring words, and the cues of its sentence."""

import re

from timereader._read.builtin.grammar import Grammar, Rule
from timereader._read.builtin.tokens import SENTENCE_ENDS, Tokens
from timereader._read.port import Tense

_LONGEST_NEIGHBOUR = 4
_CUE_REACH = 120
_SENTENCE_BREAK = re.compile(r"[!?;。\n]|\.(?:\s|$)")
_CLAUSE_ENDS = SENTENCE_ENDS | frozenset(',:()[]"、…')


class Context:
    __slots__ = ("_cues", "_neighbours", "grammar", "tokens")

    def __init__(self, grammar: Grammar, cues: dict[str, re.Pattern[str]], tokens: Tokens) -> None:
        self.grammar, self._cues, self.tokens = grammar, cues, tokens
        self._neighbours: dict[tuple[int, bool], set[str]] = {}

    def allows(self, rule: Rule, first: int, stop: int) -> bool:
        for is_ahead, is_wanted, symbols in rule.looks:
            if self.neighbours(stop if is_ahead else first, is_ahead).isdisjoint(symbols) == is_wanted:
                return False
        if rule.is_upper and not self.tokens.quote(first, stop).isupper():
            return False
        return all(self.has_cue(cue, first, stop) for cue in rule.cues)

    def neighbours(self, boundary: int, is_ahead: bool) -> set[str]:
        """The symbols of the words that start, or end, at a boundary between tokens."""
        known = self._neighbours.get((boundary, is_ahead))
        if known is None:
            known = self._neighbours[boundary, is_ahead] = self._find_neighbours(boundary, is_ahead)
        return known

    def _find_neighbours(self, boundary: int, is_ahead: bool) -> set[str]:
        tokens, words = self.tokens, self.tokens.words
        index = boundary if is_ahead else boundary - 1
        if not 0 <= index < len(words):
            return set(self.grammar.kind("EDGE"))
        symbols = self.grammar.symbols_of([words[index]])
        if words[index] in self.grammar.spellings:
            for length in range(2, _LONGEST_NEIGHBOUR + 1):
                run = words[index : index + length] if is_ahead else words[max(boundary - length, 0) : boundary]
                if len(run) < length or run[-1 if is_ahead else 0] not in self.grammar.spellings:
                    break
                symbols |= self.grammar.symbols_of(run)
        if self.is_clause_end(index) or tokens.starts_line(boundary):
            symbols |= self.grammar.kind("EDGE")
        if tokens.is_glued(boundary):
            symbols.add("GLUED")
        if tokens.quote(index, index + 1).istitle():
            symbols.add("CAPITALIZED")
        return symbols

    def is_clause_end(self, index: int) -> bool:
        words = self.tokens.words
        if words[index] not in _CLAUSE_ENDS:
            return False
        is_inside = self.tokens.is_glued(index) and self.tokens.is_glued(index + 1)
        return not (is_inside and words[index - 1].isdigit() and words[index + 1].isdigit())

    def _sentence(self, first: int, stop: int) -> tuple[str, str]:
        """The folded words of the sentence before and after some tokens."""
        folded, start, end = self.tokens.folded, self.tokens.starts[first], self.tokens.end(stop - 1)
        before = _SENTENCE_BREAK.split(folded[max(start - _CUE_REACH, 0) : start])[-1]
        return before, _SENTENCE_BREAK.split(folded[end : end + _CUE_REACH], maxsplit=1)[0]

    def has_cue(self, name: str, first: int, stop: int) -> bool:
        if name in ("past", "future"):
            return self.tense(first, stop) == name
        cue = self._cues.get(name)
        return bool(cue and cue.search(" \0 ".join(self._sentence(first, stop))))

    def tense(self, first: int, stop: int) -> Tense | None:
        """That of the nearest cue before the tokens, else of the first one after them."""
        cue = self._cues.get("tense")
        if cue is None:
            return None
        before, after = self._sentence(first, stop)
        matches = list(cue.finditer(before))
        match = matches[-1] if matches else cue.search(after)
        if match is None:
            return None
        return "past" if match["past"] is not None else "future"
