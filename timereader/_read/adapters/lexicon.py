"""A library's words for one language, with those that CLDR and locales/shared/adapters.toml add."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from timereader import parts as p
from timereader._core.data import table
from timereader._core.locale import Locale, cldr
from timereader._read.adapters.library import MONTHS, UNITS, WEEKDAYS, Library
from timereader._read.grammar.folding import fold

LibraryName = Literal["dateparser", "parsedatetime"]
_DAY_PARTS = ("morning", "afternoon", "evening", "night", "noon", "midnight")
_CALENDAR_WORDS = frozenset({*MONTHS, *WEEKDAYS, *_DAY_PARTS})
_STEPS: dict[int, Literal["last", "this", "next"]] = {-1: "last", 0: "this", 1: "next"}
_LONGEST_WORD = 40
_WIDE_SCRIPT = re.compile("[\u3040-\ud7af]")
_LETTER = r"[^\s\0-/:-@\[-`{-~«»…、。،؟।]"
_ISO = r"[12]\d{3}-\d\d-\d\d(?:[t ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:z|[+-]\d\d:?\d\d)?)?|[12]\d{3}[./]\d\d?[./]\d\d?"
_NUMERIC = r"\d\d?/\d\d?(?:/(?:\d{4}|\d\d))?|\d\d?\.\d\d?\.(?:\d{4}|\d\d)|\d\d?-\d\d?-\d{4}"
_ZONE = r"(?:utc|gmt) ?[+-]\d\d?(?::?\d\d)?|[a-z]{4,10}/[a-z_]{3,20}(?:/[a-z_]{3,20})?"


class Word(NamedTuple):
    """`gloss` is None for a word that the library lacks. A `seed` can make a time; a `hint` only bears on one."""

    gloss: str | None
    is_seed: bool = False
    is_hint: bool = False


class Lexicon:
    def __init__(self, library: Library, locale: Locale) -> None:
        self.library = library
        self.gloss = lru_cache(maxsize=4096)(library.gloss)
        self.word = lru_cache(maxsize=4096)(self._word)
        own = table("locales", "shared/adapters.toml").get(locale.language, {})
        self.clock_words = frozenset(fold(own.get("at", ""))[0].split())
        self.modifiers = frozenset(fold(own.get("modifiers", ""))[0].split())
        self.greetings = frozenset(fold(own.get("greetings", ""))[0].split())
        self._endings = re.compile(f"(?<=.)(?:{own.get('endings', '(?!)')})$")
        self._words = frozenset(fold(word)[0] for word in library.words)
        meanings = {**self._cldr_phrases(locale), **library.phrases}
        self.phrases = {fold(phrase)[0]: _one_of(parts) for phrase, parts in meanings.items()}
        self._stems = tuple(
            word[:-1] if len(word) > 4 else word
            for word in (*self._words, *self.phrases)
            if not is_short(word) and (word in self.phrases or self.gloss(word) in _CALENDAR_WORDS)
        )
        self.tokens = self._token_pattern(own.get("endings", "(?!)"), own.get("glued", "(?!)"))

    def _token_pattern(self, endings: str, glued: str) -> re.Pattern[str]:
        phrases, letter = _any_of(self.phrases), f"(?:(?!{glued}){_LETTER})"
        if self.library.is_unspaced:
            phrase = f"(?P<phrase>{phrases})"
            word = rf"\d+(?:[:.]\d+)*|{_any_of(self._words | self.clock_words | self.modifiers)}|[a-z]+|{_LETTER}"
        else:
            phrase = f"(?P<phrase>{phrases})(?:{endings})?(?!{letter})"
            word = rf"{glued}|{letter}+(?:(?:[:.'/_-]|(?<=\d),(?=\d)){letter}+)*"
        digits = rf"(?:(?P<iso>{_ISO})|(?P<numeric>{_NUMERIC}))(?![\da-z]|[./:-]\d)(?:{endings})?"
        return re.compile(rf"{digits}|(?P<zone>{_ZONE})(?!\w)|{phrase}|(?P<word>{word})")

    def _cldr_phrases(self, locale: Locale) -> dict[str, tuple[p.Part, ...]]:
        """Parts of the day and "next Friday", which the libraries lack in most languages."""
        from babel.dates import get_relative_name

        found: dict[str, tuple[p.Part, ...]] = {}
        names = cldr(locale)
        for context in names.day_periods.values():
            for key, phrase in (*context.get("wide", {}).items(), *context.get("abbreviated", {}).items()):
                name = key.rstrip("12")
                if name in ("noon", "midnight") or (name in _DAY_PARTS and self.gloss(phrase.lower()) is None):
                    found[phrase] = (*found.get(phrase, ()), p.DayPart(name))
        for number, weekday in enumerate(WEEKDAYS, 1):
            for offset, which in _STEPS.items():
                if phrase := get_relative_name(weekday[:3], offset, locale=names):
                    found[phrase] = (p.Step(which, p.Weekday(number)),)
        return found

    def stem(self, word: str) -> str:
        """The word less an ending that means no more than "at" or "on"."""
        return word if word in self._words else self._endings.sub("", word)

    def _word(self, word: str) -> Word:
        if len(word) > _LONGEST_WORD:
            return Word(None)
        if word.isdigit():
            return Word(word, is_hint=True)
        is_modifier, has_digit = word in self.modifiers, any(map(str.isdigit, word))
        gloss = self.gloss(word)
        if gloss is None:
            is_hint = is_modifier or word.startswith(self._stems) or (has_digit and word[0].isdigit())
            return Word("" if word in self._words else None, is_hint=is_hint)
        said = set(gloss.split())
        is_seed = ":" in gloss or not said.isdisjoint((*_CALENDAR_WORDS, *UNITS, "am", "pm"))
        return Word(gloss, is_seed, is_modifier or has_digit or (is_seed and not is_short(word)))

    def may_seed(self, word: str) -> bool:
        """A quick test, so that the library is not asked about every word of a long text."""
        return word in self._words or (not word.isdigit() and word[0].isdigit()) or word[-1].isdigit()


def is_short(word: str) -> bool:
    """Short forms such as "we" and "sat" are often other words."""
    return len(word) <= (1 if _WIDE_SCRIPT.match(word) else 3)


def _one_of(parts: tuple[p.Part, ...]) -> p.Part:
    """Hindi has one word for yesterday and tomorrow."""
    options = tuple(dict.fromkeys(parts))
    return options[0] if len(options) == 1 else p.OneOf(options)


def _any_of(phrases: frozenset[str] | dict[str, p.Part]) -> str:
    longest_first = sorted(filter(str.strip, phrases), key=len, reverse=True)
    return "|".join(r"[^\S\n]+".join(map(re.escape, phrase.split())) for phrase in longest_first) or "(?!)"


@lru_cache(maxsize=64)
def load_lexicon(name: LibraryName, locale: Locale) -> Lexicon:
    if name == "dateparser":
        from timereader._read.adapters.from_dateparser import load
    else:
        from timereader._read.adapters.from_parsedatetime import load
    return Lexicon(load(locale), locale)
