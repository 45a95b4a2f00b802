"""Finding the towns that an answer names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from timereader._core import zones
from timereader._core.data import table
from timereader._core.locale import Locale
from timereader._core.towns import Town, town_key, towns_named, zones_of_state
from timereader._read.grammar.loading import with_a_grammar
from timereader._read.grammar.tokens import INDIC_LETTERS, is_unspaced
from timereader._read.language.known_words import known_words

_UNSPACED = "\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[{INDIC_LETTERS}\u0300-\u036f\u064b-\u0670\u0e31-\u0e4e])+")
_INSIDE_A_NAME = re.compile(r"[ .'‘’・·–-]{0,3}")
_IANA_NAME = re.compile(r"\b[A-Za-z]+/[\w/-]+")
_CODE_AFTER = re.compile(r"(?:, ?| (?=[A-Z]{2}|[a-z]{2}\.?$))([A-Za-z]{2})\b\.?(?! ?[^\W\d_]{2})")
_MOST_WORDS, _LONGEST_NAME, _LONGEST_UNSPACED_NAME = 40, 7, 10
_SHORTEST_IN_LOWER_CASE, _SHORTEST_STEM = 4, 3
_WELL_KNOWN_THOUSANDS = 500


class TownName(NamedTuple):
    """A stretch of an answer, and the towns that it may mean. `is_a_word` marks such names as Reading and Nice."""

    start: int
    end: int
    towns: tuple[Town, ...]
    is_a_word: bool = False

    @property
    def zones(self) -> list[str]:
        return list(dict.fromkeys(town.zone for town in self.towns))


def towns_in(answer: str, locales: tuple[Locale, ...]) -> list[TownName]:
    """The longest names, from left to right."""
    answer = _IANA_NAME.sub(lambda name: "\0" * len(name[0]), answer)
    words, found = list(_WORD.finditer(answer))[:_MOST_WORDS], list[TownName]()
    for index, first in enumerate(words):
        if found and first.start() < found[-1].end:
            continue
        candidates = (_named(answer, first.start(), end, locales) for end in reversed(_ends(answer, words[index:])))
        if named := next(filter(None, candidates), None):
            found.append(named)
    return found


def _ends(answer: str, words: list[re.Match[str]]) -> list[int]:
    """Where a name that starts with the first of the words may end."""
    ends = [words[0].end()]
    for word in words[1 : _LONGEST_UNSPACED_NAME if is_unspaced(words[0][0]) else _LONGEST_NAME]:
        if not _INSIDE_A_NAME.fullmatch(answer, ends[-1], word.start()):
            break
        ends.append(word.end())
    return ends


def _named(answer: str, start: int, end: int, locales: tuple[Locale, ...]) -> TownName | None:
    name = answer[start:end]
    towns = next(filter(None, map(towns_named, _keys(name.lower(), locales))), ())
    if name.islower():
        # Among all the other names of all towns, any word of any language is found.
        is_usual = len(name) >= _SHORTEST_IN_LOWER_CASE
        towns = tuple(town for town in towns if is_usual and (town.is_main_name or _is_well_known(town, name)))
    if not towns:
        return None
    if (code := _CODE_AFTER.match(answer, end)) and (there := _in_state_or_country(towns, code[1])):
        return TownName(start, code.end(), there)
    lexicons = [known_words(locale.language) for locale in locales]
    is_a_word = all(any(lexicon.has(word) for lexicon in lexicons) for word in name.lower().split())
    return TownName(start, end, towns, is_a_word)


def _in_state_or_country(towns: tuple[Town, ...], typed: str) -> tuple[Town, ...]:
    code = typed.upper()
    there = tuple(town for town in towns if code in (town.state, town.country))
    if there or typed != code or zones.country_zones(code):
        return there
    # The Paris of "Paris, TX" is too small for the table.
    return tuple(Town(zone, "US", code) for zone in zones_of_state(code))


def _is_well_known(town: Town, name: str) -> bool:
    return not name.isascii() or (town.thousands >= _WELL_KNOWN_THOUSANDS and len(name) > _SHORTEST_IN_LOWER_CASE + 1)


def _keys(name: str, locales: tuple[Locale, ...]) -> Iterator[str]:
    """The name as it stands, and then without each case ending that it may have."""
    yield town_key(name)
    for locale in with_a_grammar(locales):
        endings = table("locales", f"{locale.language}/whereabouts.toml").get("endings", {})
        for ending, replacements in endings.items():
            if name.endswith(ending) and len(stem := name.removesuffix(ending)) >= _SHORTEST_STEM:
                yield from (town_key(stem + replacement) for replacement in replacements)
