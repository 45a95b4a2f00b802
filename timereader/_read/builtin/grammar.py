"""A language's words and rules, compiled for the chart parser."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from timereader._read.builtin import expressions, notation
from timereader._read.builtin.builders import Digits
from timereader._read.builtin.folding import fold, without_accents
from timereader._read.builtin.notation import Element, GrammarError, Line, Look
from timereader._read.builtin.tokens import split

# Every symbol that an item answers to: its category and those that it is a kind of.
Kind = frozenset[str]
Meanings = tuple[tuple[Kind, Any], ...]
_MAX_DIGITS = 12
_CACHED_DIGITS = 4
_NOTHING: Kind = frozenset()


class Rule:
    """One variant of a line: a fixed row of symbols, and what they make."""

    __slots__ = (
        "_build",
        "category",
        "cost",
        "cues",
        "cuts",
        "glued",
        "is_guarded",
        "is_upper",
        "labels",
        "line",
        "looks",
    )

    def __init__(
        self,
        line: Line,
        elements: tuple[Element, ...],
        looks: tuple[Look, ...] = (),
        flags: tuple[str, ...] = (),
    ) -> None:
        self.line, self.category, self.looks = line, line.category, looks
        self.labels = tuple(element.label for element in elements)
        self.glued = tuple(n for n, element in enumerate(elements) if element.is_glued and n)
        self.cuts = tuple(n for n, element in enumerate(elements) if element.is_cut)
        self.cost = flags.count("weak") - flags.count("strong")
        self.is_upper = "upper" in flags
        self.cues = tuple(flag[4:] for flag in flags if flag.startswith("cue:"))
        self.is_guarded = bool(self.glued or looks or self.is_upper or self.cues)
        self._build: Callable[..., Any] | None = None

    @property
    def build(self) -> Callable[..., Any]:
        # Compiled on first use: most rules never fire in a short-lived process.
        if self._build is None:
            self._build = expressions.compiled(self.line.expression or "True", self.labels, self.line.where)
        return self._build


class Node:
    """A node of the trie of all rules."""

    __slots__ = ("edges", "rules")

    def __init__(self) -> None:
        self.edges: dict[str, Node] = {}
        self.rules: list[Rule] = []


class State(dict[Kind, "State | None"]):
    """The trie nodes that a row of items has reached. Indexing by a kind takes one step, found once."""

    __slots__ = ("_nodes", "is_open", "rules")

    def __init__(self, nodes: list[Node]) -> None:
        self._nodes = nodes
        self.rules = [rule for node in nodes for rule in node.rules]
        self.is_open = any(node.edges for node in nodes)

    def __missing__(self, kind: Kind) -> "State | None":
        reached = [node.edges[symbol] for node in self._nodes for symbol in sorted(kind) if symbol in node.edges]
        self[kind] = state = State(reached) if reached else None
        return state


class NumberClass(NamedTuple):
    """A category for numbers in a range, such as the days of a month."""

    name: str
    of: list[str]
    range: tuple[int, int] = (0, 10**_MAX_DIGITS)
    digits: tuple[int, int] = (0, _MAX_DIGITS)


class Grammar:
    def __init__(self, settings: dict[str, Any], words: Iterable[Line], rules: Iterable[Line]) -> None:
        self.settings = settings
        self.same_letters = str.maketrans(settings.get("same_letters", {}))
        self.shapes = {name: re.compile(shape) for name, shape in settings.get("shapes", {}).items()}
        self.number_classes = [NumberClass(name, **spec) for name, spec in settings["numbers"].items()]
        self.numeric = {source for number_class in self.number_classes for source in number_class.of}
        self.rules: list[Rule] = []
        self.phrases: dict[tuple[str, ...], list[Line]] = defaultdict(list)
        self._root = Node()
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._used: set[str] = {
            "mention",
            "time_word",
            "time_word_before",
            "not_time",
            "BRIDGE",
            "reply_word",
            "reply_choice",
            "reply_time",
            "reply_zone",
        }
        self._kinds: dict[tuple[str, int, int] | str, Kind] = {}
        self._meanings: dict[str, Meanings] = {}
        self._anchors: set[str] = set()
        for line in rules:
            self._add_rule(line)
        for line in words:
            self._add_words(line)
        self.spellings = self._spellings()
        self.triggers = {typed for typed, listed in self.spellings.items() if self._anchors.intersection(listed)}
        self.start = State([self._root])

    def fold(self, text: str) -> tuple[str, list[int] | None]:
        folded, origins = fold(text)
        return folded.translate(self.same_letters) if self.same_letters else folded, origins

    def split(self, phrase: str) -> tuple[str, ...]:
        return tuple(split(self.fold(phrase)[0]))

    def _add_rule(self, line: Line) -> None:
        variants, looks, flags = notation.pattern(line)
        looks = tuple(look._replace(symbols=tuple(map(self._look_symbol, look.symbols))) for look in looks)
        labels = {element.label for elements in variants for element in elements}
        if unknown := set(expressions.captures(line.expression)) - labels:
            raise GrammarError(f"{line.where}: ${unknown.pop()} is not in the pattern")
        for elements in variants:
            if not (line.expression or looks or flags) and len(elements) == 1 and elements[0].atom[0] != '"':
                self._parents[elements[0].atom].add(line.category)
                continue
            if not line.expression and line.category.islower() and line.category not in ("not_time", "time_word"):
                raise GrammarError(f"{line.where}: a rule of {line.category} needs `=> value`")
            spelled = tuple(piece for element in elements for piece in self._spell_out(element))
            if all(element.atom[0] == '"' or element.atom.isupper() for element in spelled):
                self._anchor(line.category, spelled)
            self._insert(spelled, Rule(line, spelled, looks, flags))

    def _look_symbol(self, atom: str) -> str:
        return '"' + " ".join(self.split(atom[1:-1])) if atom[0] == '"' else atom

    def _spell_out(self, element: Element) -> list[Element]:
        if element.atom[0] != '"':
            return [element]
        first, *rest = self.split(element.atom[1:-1])
        return [element._replace(atom='"' + first), *(Element('"' + word, "", False, False) for word in rest)]

    def _insert(self, elements: tuple[Element, ...], rule: Rule) -> None:
        node = self._root
        for element in elements:
            self._used.add(element.atom)
            node = node.edges.get(element.atom) or node.edges.setdefault(element.atom, Node())
        node.rules.append(rule)
        self.rules.append(rule)

    def _anchor(self, category: str, elements: tuple[Element, ...]) -> None:
        """Notes a word without which a time made of these elements cannot be there."""
        if category.isupper() or category in self.settings["quiet"]:
            return
        words = [element.atom[1:] for element in elements if element.atom[0] == '"']
        self._anchors.add(max(reversed(words), key=len) if words else elements[-1].atom)

    def _add_words(self, line: Line) -> None:
        body, _, flags = line.body.partition(" [")
        for phrase in body.split("|"):
            words = self.split(phrase)
            if not words:
                raise GrammarError(f"{line.where}: an empty phrase")
            elements = tuple(Element('"' + word, "", False, False) for word in words)
            self._anchor(line.category, elements)
            if self._anchors.intersection(self.kind(line.category)):
                self._anchor("anchor", elements)
            if flags or len(words) > 1:
                # A listed phrase wins over whatever the rules make of the same words.
                self._insert(elements, Rule(line, elements, flags=(*flags.rstrip("]").split(), "strong")))
            if not flags:
                self.phrases[words].append(line)

    def _spellings(self) -> dict[str, list[str]]:
        """The listed words that each typed word can be: accents may be left off."""
        listed = {symbol[1:] for symbol in self._used if symbol[0] == '"'}
        listed.update(word for phrase in self.phrases for word in phrase)
        respelled = str.maketrans(self.settings.get("respell", {}))
        spellings: dict[str, list[str]] = {}
        for word in sorted(listed):
            variants = {word} if word.isascii() else {word, without_accents(word), word.translate(respelled)}
            for typed in variants:
                spellings.setdefault(typed, []).append(word)
        return spellings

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
        return frozenset(found)

    def number_kind(self, category: str, number: int) -> Kind:
        width = getattr(number, "width", 0)
        if (known := self._kinds.get((category, number, width))) is None:
            known = self._closure([category] + [
                name for name, of, (least, most), (narrowest, widest) in self.number_classes
                if category in of and least <= number <= most and narrowest <= width <= widest
            ])  # fmt: skip
            if number < 100:
                self._kinds[category, number, width] = known
        return known

    def kind_of(self, category: str, value: Any) -> Kind:
        is_number = category in self.numeric and isinstance(value, int)
        return self.number_kind(category, value) if is_number else self.kind(category)

    def meanings(self, word: str) -> Meanings:
        """What a token can be on its own; empty for a word that no rule uses."""
        known = self._meanings.get(word)
        if known is not None:
            return known
        if word.isascii() and word.isdigit():
            if len(word) > _MAX_DIGITS:
                return ()
            number = Digits(word)
            number.width = len(word)
            kind = self.number_kind("digits", number)
            found: Meanings = ((kind | {'"' + word} if word in self.spellings else kind, number),)
            if len(word) > _CACHED_DIGITS:
                return found
        elif word in self.spellings:
            found = self._word_meanings(word)
        else:
            return ()
        self._meanings[word] = found
        return found

    def _word_meanings(self, typed: str) -> Meanings:
        plain: set[str] = set()
        valued = []
        for word in self.spellings[typed]:
            plain.add('"' + word)
            for line in self.phrases.get((word,), ()):
                if line.expression:
                    value = expressions.compiled(line.expression, (), line.where)()
                    valued.append((self.kind_of(line.category, value), value))
                else:
                    plain |= self.kind(line.category)
        found = dict.fromkeys([(frozenset(plain), True), *valued])
        return tuple(meaning for meaning in found if not meaning[0].isdisjoint(self._used))

    def symbols_of(self, words: list[str]) -> set[str]:
        """The categories of a run of typed words, for rules that look around their match."""
        listed = [self.spellings.get(word, [word]) for word in words]
        phrases = [(word,) for word in listed[0]] if len(words) == 1 else [tuple(each[-1] for each in listed)]
        symbols = {'"' + " ".join(phrase) for phrase in phrases}
        for phrase in phrases:
            for line in self.phrases.get(phrase, ()):
                symbols |= self.kind(line.category)
        if len(words) == 1:
            if words[0].isdigit():
                symbols.update(*(kind for kind, _ in self.meanings(words[0])), ["digits"])
            for name, shape in self.shapes.items():
                if shape.fullmatch(words[0]):
                    symbols |= self.kind(name)
        return symbols
