"""From the lines of a language's files to rows of symbols, and the words that those use."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import Any

from timereader._read.grammar import expressions, notation
from timereader._read.grammar.kinds import Kinds
from timereader._read.grammar.notation import Element, GrammarError, Line, Variant
from timereader._read.grammar.rules import Entry
from timereader._read.grammar.spelling import Spelling
from timereader._read.grammar.tokens import Tokens, is_hangul, split

MESSAGE_RESULTS = ("mention", "not_time")
REPLY_RESULTS = ("reply_word", "reply_choice", "reply_time", "reply_zone", "reply_local_time")


@cache
def _literal(word: str, is_glued: bool = False) -> Element:
    return Element('"' + word, is_glued=is_glued)


class Compiled:
    """`spellings` are the listed words that each typed word can be, and `triggers` those that may make a time.

    `used` are the symbols that some rule takes, and `pairs` the first two and the last two words of each phrase,
    as they may be typed.
    """

    def __init__(self, settings: dict[str, Any], words: Iterable[Line], rules: Iterable[Line]) -> None:
        self._quiet = frozenset(settings["quiet"])
        self._anchors: set[str] = set()
        self.spelling = Spelling(settings)
        self.kinds = Kinds(settings["numbers"])
        self.entries: list[Entry] = []
        self.phrases: dict[tuple[str, ...], list[Line]] = defaultdict(list)
        for line in rules:
            self._add_rule(line)
        for line in words:
            self._add_words(line)
        self.used = {element.atom for _, row, _, _ in self.entries for element in row}
        self.used.update(MESSAGE_RESULTS, REPLY_RESULTS)
        looks = {look for _, _, looks, _ in self.entries for look in looks}
        self._looked_for = {tuple(name[1:].split()) for look in looks for name in look.symbols if name[0] == '"'}
        self.spellings = self._spellings()
        self.triggers = {typed for typed, listed in self.spellings.items() if not self._anchors.isdisjoint(listed)}
        phrases = [phrase for phrase in (*self.phrases, *self._looked_for) if len(phrase) > 1]
        pairs = {pair for phrase in phrases for pair in (phrase[:2], phrase[-2:])}
        self.pairs = {typed for pair in pairs for typed in product(*map(self.spelling.typed_as, pair))}

    def _split(self, phrase: str) -> tuple[str, ...]:
        return tuple(split(self.spelling.fold(phrase.strip())[0]))

    def _row(self, phrase: str) -> Variant:
        """Syllables of Hangul that are listed together have to be typed together."""
        words = self._split(phrase)
        if not any(map(is_hangul, words)):
            return tuple(map(_literal, words))
        tokens = Tokens(phrase, self.spelling.fold(phrase)[0], None, list(words))
        return tuple(
            _literal(word, tokens.is_glued(at) and is_hangul(word) and is_hangul(words[at - 1]))
            for at, word in enumerate(words)
        )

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
                self.kinds.parents[row[0].atom].add(line.category)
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
        first, *rest = self._row(element.atom[1:-1])
        return (element._replace(atom=first.atom), *rest)

    def _anchor(self, category: str, words: Sequence[str]) -> None:
        """Notes a word without which a time made of these words cannot be there."""
        if not category.isupper() and category not in self._quiet:
            longest = max(reversed(words), key=len)
            # The last mark of "e.o.d." would have every sentence parsed.
            self._anchors.add(longest if longest[0].isalnum() else max(words, key=str.isalnum))

    def _add_words(self, line: Line) -> None:
        body, _, flags = line.body.replace(" [accented]", "").partition(" [")
        is_anchor = not self._anchors.isdisjoint(self.kinds.of(line.category))
        for phrase in self.spelling.phrases(body):
            words = self._split(phrase)
            if not words:
                raise GrammarError(f"{line.where}: an empty phrase")
            self._anchor("anchor" if is_anchor else line.category, words)
            if flags or len(words) > 1:
                # A listed phrase wins over whatever the rules make of the same words.
                self.entries.append((line, self._row(phrase), (), (*flags.rstrip("]").split(), "strong")))
            if not flags:
                self.phrases[words].append(line)

    def _spellings(self) -> dict[str, list[str]]:
        """Accents may be left off."""
        listed = {symbol[1:] for symbol in self.used if symbol[0] == '"'}
        listed.update(word for phrase in (*self.phrases, *self._looked_for) for word in phrase)
        spellings: dict[str, list[str]] = {}
        for word in sorted(listed):
            for typed in self.spelling.typed_as(word):
                spellings.setdefault(typed, []).append(word)
        return spellings
