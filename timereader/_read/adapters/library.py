"""What an adapter needs of a library."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from timereader import parts as p

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
UNITS: tuple[p.Unit, ...] = ("second", "minute", "hour", "day", "week", "month", "year", "decade", "century")


class Library(NamedTuple):
    """One language of a library.

    `gloss` puts a phrase into plain English words ("5 марта" is "5 march"), or gives None if it holds one that
    the library lacks. `phrases` have a fixed meaning, `words` are all the others, and `accepts` says whether
    the library itself takes a phrase for a time.
    """

    gloss: Callable[[str], str | None]
    phrases: Mapping[str, tuple[p.Part, ...]]
    words: frozenset[str]
    accepts: Callable[[str], bool]
    is_unspaced: bool = False
