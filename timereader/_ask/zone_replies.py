"""Hearing a reply to the zone question, in which a zone may go by its full title."""

import re
from functools import lru_cache

from timereader._core.locale import Locale
from timereader._core.zone_titles import titles
from timereader._read.grammar.folding import fold, without_accents
from timereader._read.grammar.tokens import is_unspaced
from timereader._read.parse.replies import ZONE_REPLIES, Heard, hear

_WORD_BEFORE_WORD = re.compile(r"\b(?=(\w+)[ -]+(\w+))")
_ADJECTIVES = frozenset({"zone_word"})
_LONGEST_REPLY = 500


def hear_zone(reply: str, locales: tuple[Locale, ...], names: tuple[str, ...]) -> Heard:
    if len(reply) > _LONGEST_REPLY:
        return Heard([], [reply], [])
    reply, meant = _with_iana_names(reply, locales)
    heard = hear(reply, locales, names, ZONE_REPLIES)
    # In "Eastern Cape" and "South Pacific" the adjective belongs to a place that we do not know.
    beside = _words_beside(reply, heard.unheard)
    if adjectives := [word for word in beside if hear(word, locales, names, _ADJECTIVES).stretches]:
        rest = re.sub(rf"\b(?:{'|'.join(adjectives)})\b", " ", reply)
        heard = hear(rest, locales, names, ZONE_REPLIES)
    stretches = [
        each | {"reply_zone": [meant.get(zone, zone) for zone in each["reply_zone"]]} if "reply_zone" in each else each
        for each in heard.stretches
    ]
    return heard._replace(stretches=stretches)


def _words_beside(reply: str, unheard: list[str]) -> set[str]:
    pairs = _WORD_BEFORE_WORD.findall(reply) if unheard else []
    return {word for pair in pairs for word, other in (pair, pair[::-1]) if fold(other)[0] in unheard}


def _with_iana_names(reply: str, locales: tuple[Locale, ...]) -> tuple[str, dict[str, str]]:
    """The reply with one IANA name in each title's place, which every grammar reads, and all that the name means."""
    meant: dict[str, str] = {}
    letters, places = _letters(reply)
    found: list[tuple[int, int, str]] = []
    for title, zones in _titles(locales):
        start = letters.find(title)
        if start < 0:
            continue
        first, stop = places[start], places[start + len(title) - 1] + 1
        is_free = all(stop <= low or high <= first for low, high, _ in found)
        if is_free and _is_edge(reply, first) and _is_edge(reply, stop):
            found.append((first, stop, zones[0]))
            meant[zones[0]] = " ".join(zones)
    for first, stop, zone in sorted(found, reverse=True):
        reply = f"{reply[:first]} {zone} {reply[stop:]}"
    return reply, meant


def _is_edge(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return not (len(pair) == 2 and pair.isalnum()) or any(map(is_unspaced, pair))


def _letters(text: str) -> tuple[str, list[int]]:
    """A text without case, accents, spaces and punctuation, and where each letter of that stood."""
    kept = [(each, at) for at, char in enumerate(text) for each in _plain(char)]
    return "".join(each for each, _ in kept), [at for _, at in kept]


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
    return sorted((each for each in found.items() if each[0]), key=lambda each: -len(each[0]))
