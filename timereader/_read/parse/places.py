"""The places that a text names, as their zones."""

from functools import lru_cache

from timereader._core import zones
from timereader._core.locale import Locale
from timereader._read.grammar import expressions
from timereader._read.grammar.folding import without_accents
from timereader._read.grammar.grammar import Grammar
from timereader._read.grammar.loading import languages, load_language
from timereader._read.grammar.notation import Line
from timereader._read.grammar.tokens import split

_MAX_TEXT = 2000
_LONGEST_NAME = 7
_ZONES_PER_COUNTRY = 6


@lru_cache(maxsize=48)
def _places(grammar: Grammar) -> tuple[dict[tuple[str, ...], Line], frozenset[str]]:
    found = {
        tuple(map(without_accents, phrase)): line
        for phrase, lines in grammar.phrases.items()
        for line in lines
        if line.category in ("place", "zone") and line.expression
    }
    return found, frozenset(phrase[0] for phrase in found)


def zones_named(text: str, locale: Locale, own_names: tuple[str, ...]) -> list[str]:
    grammar = load_language(locale if locale.language in languages() else Locale("en"), own_names).grammar
    places, first_words = _places(grammar)
    words = split(without_accents(grammar.spelling.fold(text[:_MAX_TEXT])[0]))
    found = []
    for index, word in enumerate(words):
        for length in range(_LONGEST_NAME, 0, -1) if word in first_words else ():
            if line := places.get(tuple(words[index : index + length])):
                found += zones.zones_meant(expressions.compiled(line.expression, (), line.where)())[:_ZONES_PER_COUNTRY]
                break
    return list(dict.fromkeys(found))
