"""A text's words and their scripts, before its language is known."""

import re
import unicodedata
from functools import cache, lru_cache

from timereader._core.data import table
from timereader._read.grammar.folding import fold
from timereader._read.grammar.tokens import INDIC_LETTERS

LATIN, HAN = "LATIN", "HAN"
_HAN_AND_KANA = "\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_KANA = "[\u3041-\u3096\u30a1-\u30fa]"
# Links, mail addresses, paths and names in code are in no language.
_CODE = r"(?<![!-~])(?=[!-~]*?(?:[@_\\]|://|[a-z]/[a-z]*/|[a-z]{2}\.[a-z]{2}))[!-~]+"


@cache
def _word() -> re.Pattern[str]:
    latin = "a-zA-Z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"
    marks = "\u064b-\u065f\u0670\u0e31-\u0e3a\u0e47-\u0e4e"
    other = rf"[^\W\d_{latin}{_HAN_AND_KANA}]|[{INDIC_LETTERS}{marks}](?<!\d)"
    return re.compile(rf"[{latin}]+|[{_HAN_AND_KANA}]+|(?:{other})+")


def typed_words(text: str) -> list[re.Match[str]]:
    """Each run of letters of one script, in its own letter case."""
    return list(_word().finditer(re.sub(_CODE, " ", unicodedata.normalize("NFKC", text))))


def words_in(text: str) -> list[str]:
    return [folded for word in typed_words(text) if (folded := fold(word[0])[0])]


def script_of(word: str) -> str:
    """As Unicode names it. Kana counts as HAN, since Japanese mixes the two."""
    return LATIN if word.isascii() else _script_of_letter(word[0])


@lru_cache(maxsize=8192)
def _script_of_letter(letter: str) -> str:
    name = unicodedata.name(letter, "UNKNOWN").replace("-", " ").split()[0]
    return HAN if name in ("CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC") else name


def signed_languages(text: str) -> list[str]:
    """The languages whose way of writing numbers a text has, as in "am 17.09." and "6.45'te"."""
    signs, lower = table("locales", "detection/signs.toml")["latin"], text.lower().replace("’", "'")
    return [language for language, sign in signs.items() if re.search(sign, lower)]


def hour_languages(text: str) -> list[str]:
    """The languages whose small words stand before an hour in a text, as in "a las 3"."""
    return [match.lastgroup or "" for match in _before_an_hour().finditer(text.lower())]


@cache
def _before_an_hour() -> re.Pattern[str]:
    signs = table("locales", "detection/signs.toml")["before_an_hour"]
    either = "|".join(f"(?P<{language}>{words})" for language, words in signs.items())
    return re.compile(rf" (?:{either}) \d\d?(?!\d)")


def han_language(text: str, expected: str | None) -> str:
    """The tag of a text in Chinese characters. Where nothing tells, as in 6月10日, it is `expected` if that can be."""
    text = unicodedata.normalize("NFKC", text)
    letters = "".join(set(re.findall(f"[{_HAN_AND_KANA}]", text)))
    signs = table("locales", "detection/signs.toml")["han"]
    japanese = 2 * len(re.findall(_KANA, text)) + len(re.findall(signs["ja"], text))
    chinese = len(re.findall(signs["zh"], text)) + _lacking(letters, "cp932")
    if expected and expected.startswith(("ja", "zh")):
        japanese, chinese = japanese + (expected == "ja"), chinese + (expected != "ja")
    if japanese > chinese or (japanese == chinese and expected == "ja"):
        return "ja"
    traditional, simplified = _lacking(letters, "gb2312"), _lacking(letters, "big5")
    is_traditional = traditional > simplified or (traditional == simplified and expected == "zh-Hant")
    return "zh-Hant" if is_traditional else "zh"


def _lacking(letters: str, character_set: str) -> int:
    """How many of the letters a national character set does not have."""
    return len(letters) - len(letters.encode(character_set, "ignore").decode(character_set))
