"""The world's towns of 50,000 people and more, from GeoNames, by any of their names."""

import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from timereader._core.data import data_folder

_SAME_LETTERS = str.maketrans(
    {"đ": "d", "ł": "l", "ø": "o", "ı": "i", "ß": "ss", "ى": "ي", "ی": "ي", "ک": "ك", "ة": "ه"}
)
_DIACRITICS = ("\u0300", "\u036f"), ("\u064b", "\u0670"), ("\u093c", "\u093c")


class Town(NamedTuple):
    """`state` is given in the United States alone. `is_main_name` says whether it was found by its usual name."""

    zone: str
    country: str = ""
    state: str = ""
    thousands: int = 0
    is_main_name: bool = True


def town_key(name: str) -> str:
    """A name as the table has it: without case, accents, spaces and punctuation."""
    letters = unicodedata.normalize("NFKD", name).lower().translate(_SAME_LETTERS)
    kept = (
        letter
        for letter in letters
        if unicodedata.category(letter)[0] in "LMN" and not any(low <= letter <= high for low, high in _DIACRITICS)
    )
    return unicodedata.normalize("NFC", "".join(kept))


@cache
def _table() -> bytes:
    """It is searched as it is, which is quicker than building an index for the few names that a chat has."""
    return (data_folder("policy") / "towns.tsv").read_bytes()


def _rows_with(text: str) -> list[list[str]]:
    table, wanted, rows = _table(), text.encode(errors="replace"), []
    found = table.find(wanted)
    while found >= 0:
        end = table.index(b"\n", found)
        rows.append(table[table.rfind(b"\n", 0, found) + 1 : end].decode().split("\t"))
        found = table.find(wanted, end)
    return rows


@lru_cache(maxsize=1024)
def towns_named(key: str) -> tuple[Town, ...]:
    """The largest first. Another name of a town counts only if it is larger than each that is usually called so."""
    towns = [
        Town(zone, country, state, int(thousands), names.startswith(f"|{key}|"))
        for zone, country, state, thousands, names in (_rows_with(f"|{key}|") if key else ())
    ]
    largest = max((town.thousands for town in towns if town.is_main_name), default=0)
    return tuple(town for town in towns if town.is_main_name or town.thousands > largest)


@lru_cache(maxsize=128)
def zones_of_state(code: str) -> tuple[str, ...]:
    """For the postal code of a state of the United States."""
    return tuple(dict.fromkeys(row[0] for row in _rows_with(f"\tUS\t{code}\t")))
