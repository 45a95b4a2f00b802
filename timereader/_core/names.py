"""What the names of tools, arguments and keys say, by the table in policy/arguments.toml."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal, cast, get_args

from timereader._core.data import table

Verb = Literal["reads", "acts", "removes"]
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_a-zA-Z]+")
_LONGEST_NAME = 200


@cache
def listed(section: str, key: str) -> frozenset[str]:
    return frozenset(table("policy", "arguments.toml")[section][key].split())


@cache
def _known() -> frozenset[str]:
    rows = table("policy", "arguments.toml")
    return frozenset(
        word for section in ("names", "purposes") for key in rows[section] for word in listed(section, key)
    )


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """In lower case, with neighbours joined where the table knows them as one: checkInDate is checkin and date."""
    words = [word.lower() for word in _WORD.findall(name[:_LONGEST_NAME])]
    for index, (first, second) in enumerate(pairwise(list(words))):
        if words[index] and first + second in _known():
            words[index : index + 2] = first + second, ""
    return tuple(filter(None, words))


def is_named(kind: str, words: tuple[str, ...]) -> bool:
    return not listed("names", kind).isdisjoint(words)


@lru_cache(maxsize=1024)
def is_a_zone_key(key: str) -> bool:
    return is_named("zone", words_of(key)[-1:])


@lru_cache(maxsize=4096)
def purpose_of(words: tuple[str, ...]) -> str | None:
    rows = table("policy", "arguments.toml")["purposes"]
    return next((purpose for purpose in rows if not listed("purposes", purpose).isdisjoint(words)), None)


@cache
def _phrases(kind: str) -> re.Pattern[str]:
    return re.compile(table("policy", "arguments.toml")["descriptions"][kind], re.IGNORECASE)


def is_described(kind: str, description: str) -> bool:
    return bool(description and _phrases(kind).search(description))


def verb_of(tool: str) -> Verb | None:
    """What a tool does, if its name says."""
    words = words_of(tool)
    for word in words:
        for verb in get_args(Verb):
            if word in listed("tools", verb):
                return cast(Verb, verb)
    return None if listed("tools", "reading_nouns").isdisjoint(words) else "reads"
