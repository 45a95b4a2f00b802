"""A compiled language as the parser uses it: what each word can be, and the rules that take it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any

from timereader._read.grammar import expressions
from timereader._read.grammar.builders import Digits
from timereader._read.grammar.compiler import MESSAGE_RESULTS, Compiled
from timereader._read.grammar.kinds import MAX_DIGITS, NOTHING, Kind
from timereader._read.grammar.notation import Look
from timereader._read.grammar.rules import Entry, Rule, Start
from timereader._read.grammar.slots import Row, Side, Sides, Slots
from timereader._read.grammar.tokens import CLAUSE_ENDS

_CACHED_DIGITS = 3
_CACHED_YEARS = range(1900, 2100)


@dataclass(frozen=True, slots=True)
class Word:
    """What a token can be on its own: each meaning is a kind, a value and the slots that it can fill.

    `slots` are those of all its meanings.
    """

    meanings: tuple[tuple[Kind, Any, int], ...]
    sides: Sides
    slots: int = 0


def _nearest_word(symbol: str, is_ahead: bool) -> str:
    """Of a phrase that a rule looks for, the word that touches the match."""
    return '"' + symbol[1:].split()[0 if is_ahead else -1] if symbol[0] == '"' else symbol


class Grammar:
    def __init__(self, compiled: Compiled, shapes: dict[str, str]) -> None:
        self.phrases, self.spellings = compiled.phrases, compiled.spellings
        self.triggers, self.pairs, self._used = compiled.triggers, compiled.pairs, compiled.used
        self.spelling, self._shape_patterns, self._kinds = compiled.spelling, shapes, compiled.kinds
        self.kind, self.kind_of = self._kinds.of, self._kinds.of_value
        # Filled as words and numbers are met; each is bounded by the grammar.
        self._slots_of: dict[object, int] = {}
        self._sides_of: dict[Kind, Sides] = {}
        self._sides: dict[str, Sides] = {}
        self._settings: dict[tuple[Look, ...], tuple[Side, Side]] = {(): (None, None)}
        self._symbols: dict[str, Kind] = {}
        self._words: dict[str, Word | None] = {}
        could_be = defaultdict(set, {name: set(above) for name, above in self._kinds.parents.items()})
        for number_class in self._kinds.number_classes:
            for source in set(number_class.of) - {"digits"}:
                could_be[source].add(number_class.name)
        # What a word that is not listed can be, so that no slot may count on it.
        self.shape_classes = NOTHING.union(*map(self.kind, shapes))
        self._unlisted = self.shape_classes | {"GLUED", "SPACED", "CAPITALIZED", "digits"}
        self.slots = Slots(list(map(self._slot_row, compiled.entries)), could_be, MESSAGE_RESULTS)
        self.start = Start(compiled.entries, self.rule)

    @cached_property
    def _shapes(self) -> dict[str, re.Pattern[str]]:
        return {name: re.compile(shape) for name, shape in self._shape_patterns.items()}

    def _slot_row(self, entry: Entry) -> Row:
        line, row, looks, _ = entry
        behind, ahead = self._setting(looks)
        return line.category, behind, [element.atom for element in row], ahead

    def _setting(self, looks: tuple[Look, ...]) -> tuple[Side, Side]:
        """What the word behind a match must be, and the word ahead, for its looks to have a chance."""
        if looks not in self._settings:
            sides = {
                look.is_ahead: tuple(sorted(_nearest_word(symbol, look.is_ahead) for symbol in look.symbols))
                for look in looks
                if look.is_wanted and self._unlisted.isdisjoint(look.symbols)
            }
            self._settings[looks] = sides.get(False), sides.get(True)
        return self._settings[looks]

    def rule(self, entry: Entry) -> Rule:
        line, _, looks, _ = entry
        kind = None if line.category in self._kinds.numeric else self.kind(line.category)
        slots = self._filled_by(line.category, [line.category])
        return Rule(entry, kind, slots, self.slots.between(*self._setting(looks)))

    def _filled_by(self, key: object, symbols: Iterable[str]) -> int:
        if key not in self._slots_of:
            self._slots_of[key] = self.slots.filled_by(symbols)
        return self._slots_of[key]

    def word(self, typed: str) -> Word | None:
        """None for a word that no rule uses."""
        if typed in self._words:
            return self._words[typed]
        is_number = typed.isascii() and typed.isdigit()
        if len(typed) > MAX_DIGITS if is_number else typed not in self.spellings:
            return None
        found = self._listed_meanings(typed)
        if is_number:
            number = Digits(typed)
            number.width = len(typed)
            found.append((self.kind_of("digits", number), number))
        meanings = tuple(
            (kind, value, self._filled_by(kind, kind)) for kind, value in found if not kind.isdisjoint(self._used)
        )
        word = None
        if meanings:
            sides = self._sides_for(typed, NOTHING.union(*(kind for kind, _ in found)))
            slots = reduce(or_, [slots for _, _, slots in meanings])
            word = Word(meanings, sides, slots)
        if not is_number or len(typed) <= _CACHED_DIGITS or (typed[0] != "0" and int(typed) in _CACHED_YEARS):
            self._words[typed] = word
        return word

    def sides(self, typed: str) -> Sides:
        """The slots that may lie beside any token, whether or not a rule uses it."""
        if (known := self._sides.get(typed)) is not None:
            return known
        if typed in self.spellings or typed in CLAUSE_ENDS:
            symbols = NOTHING.union(*(kind for kind, _ in self._listed_meanings(typed)))
            word = self.word(typed)
            known = self._sides[typed] = word.sides if word else self._sides_for(typed, symbols)
            return known
        word = self.word(typed) if typed.isdigit() else None
        return word.sides if word else self.slots.unknown_word

    def _sides_for(self, typed: str, symbols: Kind) -> Sides:
        if typed in CLAUSE_ENDS:
            symbols |= self.kind("EDGE")
        if symbols not in self._sides_of:
            self._sides_of[symbols] = self.slots.around(symbols)
        return self._sides_of[symbols]

    def _listed_meanings(self, typed: str) -> list[tuple[Kind, Any]]:
        plain: set[str] = set()
        valued = []
        for word in self.spellings.get(typed, ()):
            plain.add('"' + word)
            for line in self.phrases.get((word,), ()):
                if line.expression:
                    value = expressions.compiled(line.expression, (), line.where)()
                    valued.append((self.kind_of(line.category, value), value))
                else:
                    plain |= self.kind(line.category)
        return list(dict.fromkeys([(frozenset(plain), True), *valued]))

    def symbols_of(self, typed: str) -> Kind:
        """The categories of a word, for rules that look around their match."""
        if (known := self._symbols.get(typed)) is not None:
            return known
        symbols = self.shapes_of(typed)
        if typed.isdigit():
            word = self.word(typed)
            symbols = symbols.union(["digits"], *(kind for kind, _, _ in (word.meanings if word else ())))
        if typed in self.spellings:
            symbols = self._symbols[typed] = symbols.union(
                *(self.phrase_symbols((word,)) for word in self.spellings[typed])
            )
        return symbols

    def shapes_of(self, typed: str) -> Kind:
        found = NOTHING
        for name, shape in self._shapes.items():
            if shape.fullmatch(typed):
                found |= self.kind(name)
        return found

    def phrase_symbols(self, phrase: tuple[str, ...]) -> Kind:
        return NOTHING.union(
            ['"' + " ".join(phrase)], *(self.kind(line.category) for line in self.phrases.get(phrase, ()))
        )
