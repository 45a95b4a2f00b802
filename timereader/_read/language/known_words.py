"""The table of each language's words, so that telling a language loads no grammar."""

from functools import cache
from typing import NamedTuple

from timereader._core.data import data_folder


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


@cache
def common_english() -> frozenset[bytes]:
    row = _rows()["en"]
    return frozenset(row["time"].split() + row["other"].split())


@cache
def foreign_time_words() -> frozenset[bytes]:
    """The time words of all other languages that English lacks."""
    return frozenset(_rows()["en"]["foreign"].split())
