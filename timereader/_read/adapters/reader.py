"""A library as a reader."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from typing import ClassVar, Literal, Self

from timereader import parts as p
from timereader._core.locale import Locale, parse_locale
from timereader._read.adapters.lexicon import Lexicon, LibraryName, load_lexicon
from timereader._read.adapters.scan import Scan
from timereader._read.builtin import BuiltinReader
from timereader._read.grammar.loading import languages
from timereader._read.overlaps import has_words, implies, in_order, overlapping, partly_read
from timereader._read.port import Reading

_installed_version = cache(version)


@dataclass(frozen=True)
class LibraryReader:
    """The library's language is always the locale's; it never detects one."""

    id: LibraryName
    names: tuple[str, ...] = ()
    locale: ClassVar[str] = "*"
    kind: ClassVar[Literal["rule"]] = "rule"

    @classmethod
    def for_locale(cls, name: LibraryName, locale: Locale, names: tuple[str, ...]) -> Self:
        """Refuses a language that the library lacks now, rather than at the first message."""
        load_lexicon(name, locale)
        return cls(name, names)

    @property
    def version(self) -> str:
        return _installed_version(self.id)

    def read(self, text: str, locale: str) -> list[Reading]:
        pinned = parse_locale(locale)
        lexicon = load_lexicon(self.id, pinned)
        readings = Scan(text, lexicon).readings()
        if pinned.language not in languages():
            return readings
        return _checked(text, readings, BuiltinReader(self.names).read(text, locale), lexicon)


def _checked(text: str, readings: list[Reading], by_grammar: list[Reading], lexicon: Lexicon) -> list[Reading]:
    """The libraries skip words such as "by" and "not", so our grammar says how far each phrase reaches."""
    checked = [
        replace(phrase, parts=phrase.parts if isinstance(phrase.parts, p.Unclear) else p.Unclear("unsupported"))
        for phrase in by_grammar
        if not overlapping(readings, phrase.start, phrase.end)
    ]
    for reading in readings:
        phrases = overlapping(by_grammar, reading.start, reading.end)
        if not phrases:
            # A lone word or bare digits that the grammar passed over are "may", "second" or "24/7".
            if " " in reading.quote and not isinstance(reading.parts, p.Unclear):
                checked.append(reading)
            continue
        phrase, start, end = phrases[0], phrases[0].start, phrases[-1].end
        is_fragment = has_words(text[start : reading.start] + text[reading.end : end])
        if len(phrases) == 1 and implies(reading.parts, phrase.parts) and implies(phrase.parts, reading.parts):
            is_sure = not reading.confirm or lexicon.library.accepts(reading.quote)
            checked.append(replace(phrase, confirm=phrase.confirm or not is_sure))
        elif isinstance(phrase.parts, p.Unclear) and (is_fragment or isinstance(reading.parts, p.Unclear)):
            checked += phrases
        elif is_fragment:
            checked.append(partly_read(text, reading, start, end))
        else:
            checked.append(replace(reading, tense=phrase.tense, follows_up=phrase.follows_up, confirm=True))
    return in_order(text, checked)
