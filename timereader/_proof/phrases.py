"""The words of locales/xx/prose.toml. A language may lack the file, or any key of it."""

import re
from functools import lru_cache

from timereader._core.data import data_folder, table
from timereader._core.locale import Locale
from timereader._read.grammar.spelling import Spelling
from timereader._read.grammar.tokens import INDIC_LETTERS, is_unspaced

_NOTHING = "(?!)"
_LETTER = rf"[\w{INDIC_LETTERS}]"


@lru_cache(maxsize=1024)
def phrases(key: str, locales: tuple[Locale, ...]) -> re.Pattern[str]:
    """Matches any phrase under a key such as "replies.done", the longest first."""
    section, name = key.split(".")
    codes = [each.language for each in locales if (data_folder("locales") / each.language / "prose.toml").is_file()]
    listed = {
        phrase
        for code in codes
        for phrase in Spelling(table("locales", f"{code}/language.toml")).phrases(
            table("locales", f"{code}/prose.toml").get(section, {}).get(name, "")
        )
        if phrase
    }
    return re.compile("|".join(map(_pattern, sorted(listed, key=lambda each: (-len(each), each)))) or _NOTHING, re.I)


def _pattern(phrase: str) -> str:
    body = r"\s+".join(map(re.escape, phrase.split())).replace(r"\*", _LETTER + "{0,12}").replace("'", "['’]")
    opens, closes = (
        edge == "*" or bool(re.match(_LETTER, edge) and not is_unspaced(edge)) for edge in (phrase[0], phrase[-1])
    )
    return f"(?<!{_LETTER})" * opens + body + f"(?!{_LETTER})" * closes


def words_left(text: str, locales: tuple[Locale, ...], *keys: str) -> str:
    """The letters and digits of a text that are in no phrase under those keys."""
    for key in keys:
        text = phrases(key, locales).sub(" ", text)
    return "".join(filter(str.isalnum, text))
