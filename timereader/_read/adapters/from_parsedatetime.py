"""parsedatetime's word tables, and its verdict on whether a phrase is a time."""

import re
from datetime import datetime

import parsedatetime

from timereader import parts as p
from timereader._core.locale import Locale
from timereader._read.adapters.library import MONTHS, WEEKDAYS, Library

_LOCALES = {"en": "en_US", "de": "de_DE", "es": "es", "fr": "fr_FR", "nl": "nl_NL", "pt": "pt_BR", "ru": "ru_RU"}
_PIECE = re.compile(r"\d+(?::\d\d)+|\d+(?:[.,]\d+)?|[ap]\.m\b\.?|[^\W\d_]+|[^\s,.]")
# Its tables give these as bare signs or hours, which says too little.
_ENGLISH = {
    "in": "in", "ago": "ago", "next": "next", "last": "last", "this": "this", "the": "", "morning": "morning",
    "afternoon": "afternoon", "evening": "evening", "night": "night",
}  # fmt: skip
# The library wants a clock. Only its yes or no is used, so any leap year will do.
_ANY_TIME = datetime(2000, 1, 1, 12)


def load(locale: Locale) -> Library:
    if locale.language not in _LOCALES:
        raise ValueError(f"parsedatetime cannot read locale {locale.tag!r}; it reads {', '.join(_LOCALES)}")
    try:
        constants = parsedatetime.Constants(_LOCALES[locale.language], usePyICU=False)
    except (AttributeError, KeyError) as error:
        raise ValueError(f"parsedatetime cannot load its own tables for locale {locale.tag!r}: {error}") from None
    calendar = parsedatetime.Calendar(constants, version=parsedatetime.VERSION_CONTEXT_STYLE)
    tables, values = constants.locale, constants.locale.re_values
    meanings = dict.fromkeys(f"{values['specials']}|{values['daysuffix']}".split("|"), "")
    meanings |= {word: str(number) for word, number in tables.numbers.items()}
    meanings |= {word: unit.removesuffix("s") for unit, words in tables.units.items() for word in words}
    for spellings, names in (
        (tables.shortWeekdays, WEEKDAYS), (tables.Weekdays, WEEKDAYS),
        (tables.shortMonths, MONTHS), (tables.Months, MONTHS),
    ):  # fmt: skip
        meanings |= {word: name for words, name in zip(spellings, names, strict=True) for word in words.split("|")}
    meanings |= {"am": meanings.get("am", "am"), "pm": "pm", "a.m": "am", "p.m": "pm"}
    phrases: dict[str, tuple[p.Part, ...]] = {word: (p.Rel("day", days),) for word, days in tables.dayOffsets.items()}
    phrases |= dict.fromkeys(values["now"], (p.Now(),))
    if locale.language == "en":
        meanings |= _ENGLISH
        phrases["tonight"] = (p.DayPart("tonight"),)

    def gloss(phrase: str) -> str | None:
        pieces = [piece if piece[0].isdigit() else meanings.get(piece.rstrip(".")) for piece in _PIECE.findall(phrase)]
        return None if None in pieces else " ".join(filter(None, pieces))

    def accepts(phrase: str) -> bool:
        try:
            return bool(calendar.parse(phrase, _ANY_TIME)[1].hasDateOrTime)
        except Exception:  # it raises errors of many kinds on odd text
            return False

    return Library(gloss, phrases, frozenset(filter(None, meanings)), accepts)
