"""dateparser's translation step, which comes before it fills anything in from a clock."""

import re
from collections.abc import Iterator
from typing import Any

from dateparser.conf import settings
from dateparser.data.languages_info import language_order
from dateparser.languages.loader import default_loader

from timereader import parts as p
from timereader._core.locale import Locale, cldr
from timereader._read.adapters.library import UNITS, WEEKDAYS, Library

_ALIASES = {"no": "nb"}
_UNSPACED = ("zh", "yue", "ja", "th", "lo", "km", "my")
_RELATIVE = re.compile(r"(in )?(\d+) (\w+)(?: ago)?")
_PATTERN_SYNTAX = re.compile(r"\\[a-zA-Z]|\(\?P?<?\w*|[\x00-@\[-`{-\x7f]")
_NOT_WORDS = ("name", "date_order", "no_word_spacing", "sentence_splitter_group")


def load(locale: Locale) -> Library:
    names = (f"{locale.language}-{cldr(locale).script}", _ALIASES.get(locale.language, locale.language))
    name = next((name for name in names if name in language_order), None)
    if name is None:
        raise ValueError(f"dateparser cannot read locale {locale.tag!r}; pass a reader of your own or a ModelReader")
    language = default_loader.get_locale(name)

    def gloss(phrase: str) -> str | None:
        try:
            is_known = language.is_applicable(phrase, settings=settings)
            return " ".join(language.translate(phrase, settings=settings).split()) if is_known else None
        except (ValueError, OverflowError, IndexError):
            return None

    phrases: dict[str, tuple[p.Part, ...]] = {}
    for meaning, spellings in language.info.get("relative-type", {}).items():
        if part := _relative(meaning):
            for spelling in spellings:
                phrases[spelling] = (*phrases.get(spelling, ()), part)
    words = frozenset(_words({key: value for key, value in language.info.items() if key not in _NOT_WORDS}))
    return Library(gloss, phrases, words, lambda phrase: True, locale.language in _UNSPACED)


def _relative(meaning: str) -> p.Part | None:
    """dateparser files "tomorrow" under "in 1 day", and "last month" under "1 month ago"."""
    which, _, weekday = meaning.partition(" ")
    if weekday in WEEKDAYS and which in ("this", "next", "last"):
        return p.Step(which, p.Weekday(WEEKDAYS.index(weekday) + 1))  # type: ignore[arg-type]
    match = _RELATIVE.fullmatch(meaning)
    if match is None or match[3] not in UNITS:
        return None
    unit = UNITS[UNITS.index(match[3])]
    return p.Now() if meaning == "0 second ago" else p.Rel(unit, int(match[2]) * (1 if match[1] else -1))


def _words(entry: Any) -> Iterator[str]:
    """The plain words in a language's lists and patterns."""
    if isinstance(entry, str):
        yield from _PATTERN_SYNTAX.sub(" ", entry).lower().split()
    elif isinstance(entry, dict):
        for value in entry.values():
            yield from _words(value)
    elif isinstance(entry, list):
        for value in entry:
            yield from _words(list(value) if isinstance(value, dict) else value)
