"""A language's words and rules, compiled for the chart parser."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from typing import Any, NamedTuple

from timereader._read.grammar import expressions, notation
from timereader._read.grammar.builders import Digits
from timereader._read.grammar.folding import fold, without_accents
from timereader._read.grammar.notation import Element, GrammarError, Line, Look, Variant
from timereader._read.grammar.rules import Entry, Kind, Rule, State
from timereader._read.grammar.slots import Side, Sides, Slots
from timereader._read.grammar.tokens import CLAUSE_ENDS, split

MESSAGE_RESULTS = ("mention", "not_time")
REPLY_RESULTS = ("reply_word", "reply_choice", "reply_time", "reply_zone", "reply_local_time")
_MAX_DIGITS = 12
_CACHED_DIGITS = 3
_CACHED_YEARS = range(1900, 2100)
_NOTHING: Kind = frozenset()


@dataclass(frozen=True, slots=True)
class Word:
    """What a token can be on its own: each meaning is a kind, a value and the slots that it can fill.

    `slots` are those of all its meanings.
    """

    meanings: tuple[tuple[Kind, Any, int], ...]
    sides: Sides
    slots: int = 0


class NumberClass(NamedTuple):
    """A category for numbers in a range, such as the days of a month."""

    name: str
    of: list[str]
    range: tuple[int, int] = (0, 10**_MAX_DIGITS)
    digits: tuple[int, int] = (0, _MAX_DIGITS)


@cache
def _literal(word: str) -> Element:
    return Element('"' + word)


def _nearest_word(symbol: str, is_ahead: bool) -> str:
    """Of a phrase that a rule looks for, the word that touches the match."""
    return '"' + symbol[1:].split()[0 if is_ahead else -1] if symbol[0] == '"' else symbol


class Grammar:
    def __init__(self, settings: dict[str, Any], words: Iterable[Line], rules: Iterable[Line]) -> None:
        self.code: str = settings["code"]
        self.capitalizes_nouns: bool = settings.get("capitalizes_nouns", False)
        self._quiet = frozenset(settings["quiet"])
        self._same_letters = str.maketrans(settings.get("same_letters", {}))
        self._shapes = {name: re.compile(shape) for name, shape in settings.get("shapes", {}).items()}
        self._number_classes = [NumberClass(name, **spec) for name, spec in settings["numbers"].items()]
        self._numeric = {source for number_class in self._number_classes for source in number_class.of}
        self.entries: list[Entry] = []
        self.phrases: dict[tuple[str, ...], list[Line]] = defaultdict(list)
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._anchors: set[str] = set()
        # Filled as words and numbers are met; each is bounded by the grammar.
        self._kinds: dict[object, Kind] = {}
        self._slots_of: dict[object, int] = {}
        self._sides_of: dict[Kind, Sides] = {}
        self._sides: dict[str, Sides] = {}
        self._settings: dict[tuple[Look, ...], tuple[Side, Side]] = {(): (None, None)}
        self._symbols: dict[str, Kind] = {}
        self._words: dict[str, Word | None] = {}
        for line in rules:
            self._add_rule(line)
        for line in words:
            self._add_words(line)
        self._used = {element.atom for _, row, _, _ in self.entries for element in row}
        self._used.update(MESSAGE_RESULTS, REPLY_RESULTS)
        looks = {look for _, _, looks, _ in self.entries for look in looks}
        self._looked_for = {tuple(name[1:].split()) for look in looks for name in look.symbols if name[0] == '"'}
        self.spellings = self._spellings(settings.get("respell", {}))
        self.triggers = {typed for typed, listed in self.spellings.items() if not self._anchors.isdisjoint(listed)}
        # The first two and the last two words of each phrase, so that few places are searched for one.
        self.pairs = {pair for phrase in self.phrases if len(phrase) > 1 for pair in (phrase[:2], phrase[-2:])}
        self.pairs |= {pair for phrase in self._looked_for for pair in (phrase[:2], phrase[-2:])}
        could_be = defaultdict(set, {name: set(above) for name, above in self._parents.items()})
        for number_class in self._number_classes:
            for source in set(number_class.of) - {"digits"}:
                could_be[source].add(number_class.name)
        # What a word that is not listed can be, so that no slot may count on it.
        self._unlisted = _NOTHING.union(["GLUED", "CAPITALIZED", "digits"], *map(self.kind, self._shapes))
        self.slots = Slots(map(self._slot_row, self.entries), could_be, MESSAGE_RESULTS)
        self.start = State(self.entries, 0, self.rule)

    def fold(self, text: str) -> tuple[str, list[int] | None]:
        folded, origins = fold(text)
        return folded.translate(self._same_letters) if self._same_letters else folded, origins

    def _split(self, phrase: str) -> tuple[str, ...]:
        plain = phrase.strip()
        if plain.isascii():
            return (plain.lower(),) if plain.isalpha() else tuple(split(plain.lower()))
        if plain.isalpha() and max(plain) < "\u0250":
            return (self.fold(plain)[0],)
        return tuple(split(self.fold(plain)[0]))

    def _add_rule(self, line: Line) -> None:
        slots, looks, flags = notation.pattern(line)
        looks = tuple(look._replace(symbols=frozenset(map(self._look_symbol, look.symbols))) for look in looks)
        labels = {element.label for slot in slots for element in slot if element}
        if unknown := set(expressions.captures(line.expression)) - labels:
            raise GrammarError(f"{line.where}: ${unknown.pop()} is not in the pattern")
        needs_value = line.category.islower() and line.category not in MESSAGE_RESULTS[1:]
        variants: list[Variant] = [()]
        for slot in slots:
            spelled = [self._spell_out(element) if element else () for element in slot]
            variants = [before + option for before in variants for option in spelled]
        for row in variants:
            if not row:
                raise GrammarError(f"{line.where}: a pattern needs one element that is not optional")
            if len(row) == 1 and not (line.expression or looks or flags) and row[0].atom[0] != '"':
                self._parents[row[0].atom].add(line.category)
                continue
            if needs_value and not line.expression:
                raise GrammarError(f"{line.where}: a rule of {line.category} needs `=> value`")
            for element in row:
                if element.atom[0] != '"' and not element.atom.isupper():
                    break
            else:
                self._anchor(
                    line.category, [element.atom[1:] for element in row if element.atom[0] == '"'] or [row[-1].atom]
                )
            self.entries.append((line, row, looks, flags))

    def _look_symbol(self, atom: str) -> str:
        return '"' + " ".join(self._split(atom[1:-1])) if atom[0] == '"' else atom

    def _spell_out(self, element: Element) -> Variant:
        if element.atom[0] != '"':
            return (element,)
        first, *rest = self._split(element.atom[1:-1])
        return (element._replace(atom='"' + first), *map(_literal, rest))

    def _anchor(self, category: str, words: Sequence[str]) -> None:
        """Notes a word without which a time made of these words cannot be there."""
        if not category.isupper() and category not in self._quiet:
            self._anchors.add(words[0] if len(words) == 1 else max(reversed(words), key=len))

    def _add_words(self, line: Line) -> None:
        body, _, flags = line.body.partition(" [")
        is_anchor = not self._anchors.isdisjoint(self.kind(line.category))
        for phrase in body.split("|"):
            words = self._split(phrase)
            if not words:
                raise GrammarError(f"{line.where}: an empty phrase")
            self._anchor("anchor" if is_anchor else line.category, words)
            if flags or len(words) > 1:
                # A listed phrase wins over whatever the rules make of the same words.
                row = tuple(map(_literal, words))
                self.entries.append((line, row, (), (*flags.rstrip("]").split(), "strong")))
            if not flags:
                self.phrases[words].append(line)

    def _spellings(self, respell: dict[str, str]) -> dict[str, list[str]]:
        """The listed words that each typed word can be: accents may be left off."""
        listed = {symbol[1:] for symbol in self._used if symbol[0] == '"'}
        listed.update(word for phrase in (*self.phrases, *self._looked_for) for word in phrase)
        respelled = str.maketrans(respell)
        spellings: dict[str, list[str]] = {}
        for word in sorted(listed):
            for typed in (word,) if word.isascii() else {word, without_accents(word), word.translate(respelled)}:
                spellings.setdefault(typed, []).append(word)
        return spellings

    def _slot_row(self, entry: Entry) -> tuple[str, Side, list[str], Side]:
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
        kind = None if line.category in self._numeric else self.kind(line.category)
        slots = self._filled_by(line.category, [line.category])
        return Rule(entry, kind, slots, self.slots.between(*self._setting(looks)))

    def _filled_by(self, key: object, symbols: Iterable[str]) -> int:
        if key not in self._slots_of:
            self._slots_of[key] = self.slots.filled_by(symbols)
        return self._slots_of[key]

    def kind(self, category: str) -> Kind:
        if (known := self._kinds.get(category)) is None:
            known = self._kinds[category] = self._closure([category])
        return known

    def _closure(self, symbols: list[str]) -> Kind:
        found = set(symbols)
        while symbols:
            fresh = self._parents.get(symbols.pop(), _NOTHING) - found
            found |= fresh
            symbols += fresh
        return self._kinds.setdefault(frozenset(found), frozenset(found))

    def kind_of(self, category: str, value: Any) -> Kind:
        if category not in self._numeric or not isinstance(value, int):
            return self.kind(category)
        width = getattr(value, "width", 0)
        if (known := self._kinds.get((category, value, width))) is None:
            classes = [
                name
                for name, of, (least, most), (narrowest, widest) in self._number_classes
                if category in of and least <= value <= most and narrowest <= width <= widest
            ]
            known = self._closure([category, *classes])
            if value < 100:
                self._kinds[category, value, width] = known
        return known

    def word(self, typed: str) -> Word | None:
        """None for a word that no rule uses."""
        if typed in self._words:
            return self._words[typed]
        is_number = typed.isascii() and typed.isdigit()
        if len(typed) > _MAX_DIGITS if is_number else typed not in self.spellings:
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
            sides = self._sides_for(typed, _NOTHING.union(*(kind for kind, _ in found)))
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
            symbols = _NOTHING.union(*(kind for kind, _ in self._listed_meanings(typed)))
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
        return _NOTHING.union(*(self.kind(name) for name, shape in self._shapes.items() if shape.fullmatch(typed)))

    def phrase_symbols(self, phrase: tuple[str, ...]) -> Kind:
        return _NOTHING.union(
            ['"' + " ".join(phrase)], *(self.kind(line.category) for line in self.phrases.get(phrase, ()))
        )
