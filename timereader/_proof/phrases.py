"""The words of locales/xx/prose.toml. A language may lack the file, or any key of it."""

import re
from functools import lru_cache

from timereader._core.data import data_folder, table
from timereader._core.locale import Locale
from timereader._read.grammar.tokens import is_unspaced

_NOTHING = "(?!)"


@lru_cache(maxsize=1024)
def phrases(key: str, locales: tuple[Locale, ...]) -> re.Pattern[str]:
    """Matches any phrase under a key such as "replies.done", the longest first."""
    section, name = key.split(".")
    files = (f"{each.language}/prose.toml" for each in locales)
    tables = [table("locales", file) for file in files if (data_folder("locales") / file).is_file()]
    listed = {phrase.strip() for each in tables for phrase in each.get(section, {}).get(name, "").split("|")} - {""}
    return re.compile("|".join(map(_pattern, sorted(listed, key=lambda each: (-len(each), each)))) or _NOTHING, re.I)


def _pattern(phrase: str) -> str:
    body = r"\s+".join(map(re.escape, phrase.split())).replace(r"\*", r"\w{0,12}").replace("'", "['’]")
    opens, closes = (edge == "*" or (edge.isalnum() and not is_unspaced(edge)) for edge in (phrase[0], phrase[-1]))
    return r"(?<!\w)" * opens + body + r"(?!\w)" * closes


def words_left(text: str, locales: tuple[Locale, ...], *keys: str) -> str:
    """The letters and digits of a text that are in no phrase under those keys."""
    for key in keys:
        text = phrases(key, locales).sub(" ", text)
    return "".join(filter(str.isalnum, text))
