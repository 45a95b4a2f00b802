"""The names of weekdays and months as CLDR has them, to find one in a quote and to write another in its style."""

import re
from functools import lru_cache
from typing import Literal

from timereader._core.locale import Locale, cldr
from timereader._read.grammar.tokens import is_unspaced

Kind = Literal["days", "months"]


@lru_cache(maxsize=128)
def styles(kind: Kind, locales: tuple[Locale, ...]) -> list[dict[int, str]]:
    """Each way to name them all, by number. Monday and January are 1."""
    shift = 1 if kind == "days" else 0  # CLDR counts weekdays from 0
    found = []
    for locale in locales:
        names = getattr(cldr(locale), kind)["format"]
        wide, short = (
            {number + shift: str(name).rstrip(".") for number, name in names[width].items()}
            for width in ("wide", "abbreviated")
        )
        # Portuguese drops the "-feira".
        clipped = {number: name.partition("-")[0] for number, name in wide.items()}
        found += [wide, clipped, short]
    return [style for style in found if not style[1][0].isdigit()]


def name_pattern(name: str) -> str:
    if not is_unspaced(name[0]):
        return rf"(?<![^\W\d_]){re.escape(name)}(?![^\W\d_])"
    return re.escape(name) if len(name) > 1 else rf"(?<!\w){name}(?!\w)"  # not the 月 of 6月


def weekday_named(text: str, locales: tuple[Locale, ...]) -> int | None:
    """The weekday that a text is nothing but the name of."""
    word = text.strip(" \t.,").casefold()
    return next((n for style in styles("days", locales) for n, name in style.items() if name.casefold() == word), None)


def is_full_name(word: str, locales: tuple[Locale, ...]) -> bool:
    return any(
        word.casefold() == name.casefold()
        for locale in locales
        for name in cldr(locale).days["format"]["wide"].values()
    )


@lru_cache(maxsize=64)
def weekday_range(locales: tuple[Locale, ...]) -> re.Pattern[str]:
    """ "Fri–Sun, " as it stands before a range of dates."""
    names = "|".join(dict.fromkeys(name_pattern(name) for style in styles("days", locales) for name in style.values()))
    return re.compile(rf"({names})\.? ?[-–—] ?({names})\.?,? +(?=\w)", re.IGNORECASE)
