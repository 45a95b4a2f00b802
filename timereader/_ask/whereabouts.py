"""The zone in a message such as "I'm in Chicago", which has answered the zone question before it is put."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from timereader import parts as p
from timereader._ask.zone_answers import zones_of_place
from timereader._ask.zone_words import hear_zone, is_an_adjective
from timereader._core import tree, zones
from timereader._core.data import table
from timereader._core.locale import Locale
from timereader._read.builtin import BuiltinReader
from timereader._read.grammar.folding import without_accents
from timereader._read.grammar.loading import with_a_grammar
from timereader._text.sentences import quotations

# The full stop of "St. Louis" ends no sentence.
_SENTENCE = re.compile(r"(?:[^.!?。؟।\n]|(?<=\b(?:St|Ft|Mt))\.|\.(?=\w))+[?؟]?")
_CLAUSE_BREAK = re.compile(r"[,;、،؛¿¡()]|\s[-–—]\s(?![A-Z]{3}\b)|—(?! )")
_VOWEL_MARKS = re.compile("[\u064b-\u0652]")
_LONGEST_CLAUSE = 300
_MOST_STATEMENTS = 8
_FEW_LETTERS = 8


class _Patterns(NamedTuple):
    statements: list[re.Pattern[str]]
    doubts: re.Pattern[str]
    not_places: re.Pattern[str]


class _Statement(NamedTuple):
    """`before` and `after` are the clauses beside it in its sentence."""

    locale: Locale
    place: str
    before: str
    after: str


@cache
def _patterns(language: str) -> _Patterns:
    listed = table("locales", f"{language}/whereabouts.toml")

    def pattern(source: str) -> re.Pattern[str]:
        return re.compile(_plain(source), re.IGNORECASE)

    space = " ?" if language in ("zh", "ja") else " "
    before = f"(?:(?:{listed['fillers']}){space}){{0,3}}"
    after = rf"(?:{space}(?:{listed['fillers']})){{0,2}}"
    after += rf"(?:\W*$|{space}(?P<follower>{listed.get('followers', '(?!)')}){'' if space != ' ' else '(?![a-z])'})"
    statements = [before + source.replace("{place}", "(?P<place>.{2,50}?)") + after for source in listed["statements"]]
    return _Patterns(
        list(map(pattern, statements)), pattern(listed["doubts"]), pattern(listed.get("not_places", "(?!)"))
    )


def _plain(text: str) -> str:
    return _VOWEL_MARKS.sub("", without_accents(unicodedata.normalize("NFKC", text))).replace("’", "'")


def stated_zones(text: str, locales: tuple[Locale, ...], now: datetime) -> list[str]:
    """The zones that the person may be in by their own statement. One settles the question and several narrow it."""
    found = [zone for listed in stated_places(text, locales, now).values() for zone in listed]
    return zones.distinct(list(dict.fromkeys(found)), now)


def stated_places(text: str, locales: tuple[Locale, ...], now: datetime) -> dict[str, list[str]]:
    """The words for each place where the person says they are, with its zones."""
    found = {}
    for locale, place, before, after in islice(_statements(text, locales), _MOST_STATEMENTS):
        if not (_only_names_days(before, locale) or _only_names_days(after, locale)):
            own = tuple(dict.fromkeys((locale, *locales)))
            for words in (f"{place}, {after}", place) if after else (place,):
                if listed := _zones_of(words, own, now):
                    found[words] = listed
                    break
    return found


def _statements(text: str, locales: tuple[Locale, ...]) -> Iterator[_Statement]:
    for sentence in _SENTENCE.findall(_plain(_without_quotations(text))):
        clauses = ["", *(" ".join(clause.split()) for clause in _CLAUSE_BREAK.split(sentence) if clause.strip()), ""]
        for before, clause, after in zip(clauses, clauses[1:], clauses[2:], strict=False):
            for locale in with_a_grammar(locales):
                yield from _in_clause(locale, before, clause, after)


def _without_quotations(text: str) -> str:
    edges = [0, *chain.from_iterable(quotations(text)), len(text)]
    return "\ufffd".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _in_clause(locale: Locale, before: str, clause: str, after: str) -> Iterator[_Statement]:
    statements, doubts, not_places = _patterns(locale.language)
    for statement in statements:
        match = statement.match(clause[:_LONGEST_CLAUSE])
        if match is None or not_places.fullmatch(match["place"]) or doubts.search(f"{before},{clause},{after}"):
            continue
        if match["follower"]:
            yield _Statement(locale, match["place"], before, "")
        elif not clause.endswith(("?", "؟")):
            yield _Statement(locale, match["place"], before, after)


def _only_names_days(clause: str, locale: Locale) -> bool:
    """As the first clause of "Next week, I'm in Tokyo" does."""
    readings = BuiltinReader().read(clause[:_LONGEST_CLAUSE], locale.tag)
    if not readings or any(tree.holds(reading.parts, p.Clock) for reading in readings):
        return False
    is_present = all(reading.parts in (p.Now(), p.Rel("day", 0)) for reading in readings)
    others = len(clause) - sum(len(reading.quote) for reading in readings)
    return not is_present and others <= (_FEW_LETTERS if " " in clause else _FEW_LETTERS // 4)


def _zones_of(place: str, locales: tuple[Locale, ...], now: datetime) -> list[str]:
    """Nothing, unless all the words are a place: "Dutch class" is none."""
    heard = hear_zone(place, locales, (), is_unasked=True)
    if heard.unheard or not all("reply_zone" in stretch for stretch in heard.stretches):
        return []
    return [] if is_an_adjective(place, locales) else zones_of_place(heard, now)
