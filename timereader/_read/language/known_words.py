"""The table of each language's words, so that telling a language loads no grammar."""

from functools import cache
from typing import NamedTuple

from timereader._core.data import data_folder, table
from timereader._read.grammar.loading import languages


class KnownWords(NamedTuple):
    """`words` include `time_words`. `rare` ones are loans, names of holidays and, for English, a dictionary's."""

    scripts: frozenset[str] = frozenset()
    letters: frozenset[str] = frozenset()
    time_words: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    rare: frozenset[str] = frozenset()

    def has(self, word: str) -> bool:
        return word in self.words or word in self.rare


@cache
def _rows() -> dict[str, dict[str, bytes]]:
    """The entries stay bytes until they are needed, since an English message needs few of them."""
    rows: dict[str, dict[str, bytes]] = {}
    for line in (data_folder("locales") / "detection" / "known_words.tsv").read_bytes().splitlines():
        if not line.startswith(b"#"):
            language, kind, entries = line.split(b"\t")
            rows.setdefault(language.decode(), {})[kind.decode()] = entries
    return rows


@cache
def known_words(language: str) -> KnownWords:
    scripts, letters, time_words, other, rare = (
        frozenset(_rows().get(language, {}).get(kind, b"").decode().split())
        for kind in ("scripts", "letters", "time", "other", "rare")
    )
    return KnownWords(scripts, letters, time_words, time_words | other, rare)


@cache
def written_in(script: str) -> tuple[str, ...]:
    """The languages of a script, the likeliest first."""
    return tuple(language for language, row in _rows().items() if script.encode() in row["scripts"].split())


@cache
def languages_by_word(script: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for language in written_in(script):
        for word in known_words(language).words:
            found.setdefault(word, []).append(language)
    return found


def as_listed(word: str) -> str:
    """A grammar may list a word in other letters than people type: the Turkish "yarın" as "yarin"."""
    if word.isascii():
        return word
    for language, letters in _same_letters().items():
        listed = word.translate(letters)
        if listed != word and listed in known_words(language).words:
            is_anothers = any(word in known_words(other).words for other in languages() if other != language)
            return word if is_anothers else listed
    return word


@cache
def _same_letters() -> dict[str, dict[int, str]]:
    listed = table("locales", "detection/signs.toml")["same_letters"]
    return {language: str.maketrans(letters) for language, letters in listed.items()}


def is_borrowed_time_word(word: str, language: str) -> bool:
    """Whether a language has an English time word only in a name, as Spanish has "Friday" in "Black Friday"."""
    return word in known_words("en").time_words and word in known_words(language).rare


@cache
def common_english() -> frozenset[bytes]:
    row = _rows()["en"]
    return frozenset(row["time"].split() + row["other"].split())


@cache
def foreign_time_words() -> frozenset[bytes]:
    """The time words of all other languages that English lacks."""
    return frozenset(_rows()["en"]["foreign"].split())
