"""Readers for the words of a message that are not in its main language."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from timereader import parts as p
from timereader._core import tree
from timereader._read.language.known_words import as_listed, is_borrowed_time_word, known_words
from timereader._read.language.writing import LATIN, script_of, words_in
from timereader._read.port import Reader, Reading


@dataclass(frozen=True)
class _Wrapping:
    reader: Reader
    locale: ClassVar[str] = "*"
    kind: ClassVar[Literal["rule"]] = "rule"

    @property
    def id(self) -> str:
        return self.reader.id

    @property
    def version(self) -> str:
        return self.reader.version


@dataclass(frozen=True)
class Guest(_Wrapping):
    """Reads a text that is all in its `language`, or else the phrases with a word of it that the `host` language lacks.

    Unless the language `is_expected`, one such word in a whole message may be a name, so its phrase is confirmed.
    """

    language: str
    host: str
    is_expected: bool

    def read(self, text: str, locale: str) -> list[Reading]:
        readings = list(self.reader.read(text, locale))
        if readings and not all(map(known_words(self.language).has, _listed_words(text))):
            readings = [reading for reading in readings if self._own_words(reading.quote)]
        if self.is_expected or not readings:
            return readings
        own = self._own_words(text)
        is_doubtful = len(own) <= 1 and all(script_of(word) == LATIN for word in own)
        return [replace(reading, confirm=True) for reading in readings] if is_doubtful else readings

    def _own_words(self, text: str) -> set[str]:
        guest, host = known_words(self.language), known_words(self.host)
        own_scripts = guest.scripts - host.scripts - {LATIN}
        return {
            word
            for word in _listed_words(text)
            if script_of(word) in own_scripts
            or (guest.has(word) and not host.has(word))
            or (self.language == "en" and is_borrowed_time_word(word, self.host))
        }


def _listed_words(text: str) -> list[str]:
    return [as_listed(word) for word in words_in(text)]


@dataclass(frozen=True)
class AmongUnknownWords(_Wrapping):
    """Any word of a language that nobody here reads may be "tomorrow" or "not", so no reading is vouched for."""

    def read(self, text: str, locale: str) -> list[Reading]:
        return [_doubted(reading) for reading in self.reader.read(text, locale)]


def _doubted(reading: Reading) -> Reading:
    # A doubt holds even under a policy that confirms nothing, where a time of day would fall on today.
    is_dayless = not isinstance(reading.parts, p.Unclear) and tree.is_time_of_day(reading.parts)
    return replace(reading, parts=p.Unclear("doubt", reading.parts) if is_dayless else reading.parts, confirm=True)
