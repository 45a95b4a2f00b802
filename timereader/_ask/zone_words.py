"""Hearing an answer to the zone question, in which a zone may go by its full title or by a town."""

import re
from functools import lru_cache

from timereader._ask.town_names import TownName, towns_in
from timereader._core.locale import Locale, likely_region
from timereader._core.towns import Town
from timereader._core.zone_titles import titles
from timereader._core.zones import COUNTRY, country_zones, zones_meant
from timereader._read.grammar.folding import fold, without_accents
from timereader._read.grammar.tokens import is_unspaced
from timereader._read.overlaps import has_words
from timereader._read.parse.replies import ZONE_REPLIES, Heard, Stretch, hear

_WORD_BEFORE_WORD = re.compile(r"\b(?=(\w+)[ -]+(\w+))")
_ADJECTIVES = frozenset({"zone_word"})
_PLACES = frozenset({"place", "zone"})
_LONGEST_ANSWER = 500
_DWARFING = 10
_THOUSANDS_BESIDE_A_REGION = 200
_STAND_INS = ("Antarctica/Troll", "Antarctica/Vostok", "Antarctica/Syowa", "Antarctica/Mawson")


def hear_zone(answer: str, locales: tuple[Locale, ...], names: tuple[str, ...], is_unasked: bool = False) -> Heard:
    """Where the words are `is_unasked`, nobody has asked for a place, so a town's name is less likely to be one."""
    if len(answer) > _LONGEST_ANSWER:
        return Heard([], [answer], [])
    answer, meant = _with_iana_names(answer, locales)
    heard = hear(answer, locales, names, ZONE_REPLIES)
    if towns := _towns(answer, locales, names, is_unasked):
        with_towns, towns_meant = _with_towns(answer, towns)
        again = hear(with_towns, locales, names, ZONE_REPLIES)
        # "Nice weather" and "Jackson told me" name no place.
        if not again.unheard or all(_is_set_apart(answer, town) for town in towns):
            answer, heard, meant = with_towns, again, meant | towns_meant
    # In "Eastern Cape" and "South Pacific" the adjective belongs to a place that we do not know.
    beside = _words_beside(answer, heard.unheard)
    if adjectives := [word for word in beside if hear(word, locales, names, _ADJECTIVES).stretches]:
        rest = re.sub(rf"\b(?:{'|'.join(adjectives)})\b", " ", answer)
        heard = hear(rest, locales, names, ZONE_REPLIES)
    return heard._replace(stretches=[_with_zones_meant(stretch, meant) for stretch in heard.stretches])


def _with_zones_meant(stretch: Stretch, meant: dict[str, str]) -> Stretch:
    """`meant` has the zones for each name that was put in the place of a title or a town."""
    if "reply_zone" not in stretch:
        return stretch
    return stretch | {"reply_zone": [meant.get(zone, zone) for zone in stretch["reply_zone"]]}


def is_an_adjective(words: str, locales: tuple[Locale, ...]) -> bool:
    """As "Dutch" is, which makes a zone only with such a word as "time"."""
    heard = hear(words, locales, (), _ADJECTIVES)
    return (
        bool(heard.stretches)
        and not heard.unheard
        and not heard.idle
        and not hear(words, locales, (), _PLACES).stretches
    )


def _towns(answer: str, locales: tuple[Locale, ...], names: tuple[str, ...], is_unasked: bool) -> list[TownName]:
    """The towns that the grammar lacks, and those that have namesakes in other zones than the one that it knows."""
    found = []
    for named in towns_in(answer, locales):
        name = answer[named.start : named.end]
        alone, is_all = hear(name, locales, names, ZONE_REPLIES), not has_words(answer.replace(name, ""))
        if alone.unheard or len(alone.stretches) > 1:
            if not named.is_a_word or name != name.lower() or (is_all and not is_unasked):
                found.append(named)
        elif said := alone.meanings("reply_zone"):
            if len(said) == 1 and (namesakes := _namesakes(named.towns, said[0], locales[0])):
                found.append(named._replace(towns=namesakes))
        elif name[0].isupper() and named.towns[0].is_main_name and (" " in name or (is_all and not alone.stretches)):
            found.append(named)  # Corpus Christi is also a feast, and Nice a word that adds nothing
    return found


def _namesakes(towns: tuple[Town, ...], said: str, locale: Locale) -> tuple[Town, ...]:
    """All meanings of a name that the grammar takes for one zone; none if that dwarfs the rest, as London does."""
    known = zones_meant(said)
    if len(known) != 1 or said.startswith(COUNTRY):
        return ()
    if known[0] in country_zones(locale.region or likely_region(locale.language)):
        return ()  # to an Indonesian, Bali is not the town in India
    own = next((town for town in towns if town.zone == known[0]), Town(known[0]))
    least = own.thousands / _DWARFING if own.thousands else _THOUSANDS_BESIDE_A_REGION
    rivals = [town for town in towns if town.zone != own.zone and town.is_main_name and town.thousands > least]
    return (own, *rivals) if rivals else ()


def _is_set_apart(answer: str, town: TownName) -> bool:
    """Whether a name is no everyday word and ends its clause, and either starts it or alone has a capital."""
    name, before, after = answer[town.start : town.end], answer[: town.start].split(), answer[town.end :].lstrip()
    is_first = not before or not before[-1][-1].isalnum()
    stands_out = is_first or (name != name.lower() and before[-1].islower())
    return not town.is_a_word and not after[:1].isalnum() and stands_out


def _with_towns(answer: str, towns: list[TownName]) -> tuple[str, dict[str, str]]:
    """As `_with_iana_names`. A stand-in that nobody would type keeps a town apart from a zone that is named too."""
    stand_ins = [zone for zone in _STAND_INS if zone.lower() not in answer.lower()]
    meant = {}
    for town, stand_in in reversed(list(zip(towns, stand_ins, strict=False))):
        answer = f"{answer[: town.start]} {stand_in} {answer[town.end :]}"
        meant[stand_in] = " ".join(town.zones)
    return answer, meant


def _words_beside(answer: str, unheard: list[str]) -> set[str]:
    pairs = _WORD_BEFORE_WORD.findall(answer) if unheard else []
    return {word for pair in pairs for word, other in (pair, pair[::-1]) if fold(other)[0] in unheard}


def _with_iana_names(answer: str, locales: tuple[Locale, ...]) -> tuple[str, dict[str, str]]:
    """The answer with one IANA name in each title's place, which every grammar reads, and all that the name means."""
    meant: dict[str, str] = {}
    letters, places = _letters(answer)
    found: list[tuple[int, int, str]] = []
    for title, zones in _titles(locales):
        start = letters.find(title)
        if start < 0:
            continue
        first, stop = places[start], places[start + len(title) - 1] + 1
        is_free = all(stop <= low or high <= first for low, high, _ in found)
        if is_free and _is_edge(answer, first) and _is_edge(answer, stop):
            found.append((first, stop, zones[0]))
            meant[zones[0]] = " ".join(zones)
    for first, stop, zone in sorted(found, reverse=True):
        answer = f"{answer[:first]} {zone} {answer[stop:]}"
    return answer, meant


def _is_edge(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return not (len(pair) == 2 and pair.isalnum()) or any(map(is_unspaced, pair))


def _letters(text: str) -> tuple[str, list[int]]:
    """A text without case, accents, spaces and punctuation, and where each letter of that stood."""
    kept = [(letter, offset) for offset, char in enumerate(text) for letter in _plain(char)]
    return "".join(letter for letter, _ in kept), [offset for _, offset in kept]


@lru_cache(maxsize=4096)
def _plain(char: str) -> str:
    return "".join(filter(str.isalnum, without_accents(fold(char)[0])))


@lru_cache(maxsize=32)
def _titles(locales: tuple[Locale, ...]) -> list[tuple[str, list[str]]]:
    """The longest first, so that "Mountain Standard Time" is not taken out of "US Mountain Standard Time"."""
    found: dict[str, list[str]] = {}
    for locale in locales:
        for title, zones in titles(locale):
            key = "".join(map(_plain, title))
            found[key] = list(dict.fromkeys([*found.get(key, ()), *zones]))
    return [(key, found[key]) for key in sorted(found, key=len, reverse=True) if key]
