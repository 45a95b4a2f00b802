"""Reading a reply to a question with a language's own words."""

from typing import Any

from timereader._core.limits import MAX_PHRASE_TOKENS
from timereader._core.locale import Locale
from timereader._read.builtin.chart import TooTangled, parse
from timereader._read.builtin.context import Context
from timereader._read.builtin.cover import widest_cover
from timereader._read.builtin.grammar import Word
from timereader._read.builtin.language import languages, load_language
from timereader.parts import Unclear

ZONE_REPLIES = frozenset({"reply_word", "reply_choice", "reply_zone", "reply_local_time"})
TIME_REPLIES = frozenset({"reply_word", "reply_choice", "reply_time", "not_time"})
# For each stretch of a reply, what it can mean under each of the categories above.
Heard = list[dict[str, list[Any]]]


def hear(reply: str, locales: tuple[Locale, ...], names: tuple[str, ...], wanted: frozenset[str]) -> Heard:
    """What the reply says, in the language that accounts for most of it. Failing all, English is tried."""
    attempts = [_hear_in(reply, locale, names, wanted) for locale in locales if locale.language in languages()]
    _, heard = max(attempts, key=lambda attempt: attempt[0], default=(0, []))
    if heard or any(locale.language == "en" for locale in locales):
        return heard
    return _hear_in(reply, Locale("en"), names, wanted)[1]


def _hear_in(reply: str, locale: Locale, names: tuple[str, ...], wanted: frozenset[str]) -> tuple[int, Heard]:
    language = load_language(locale, names)
    tokens = language.tokens(reply, always=True)
    if tokens is None or len(tokens.words) > MAX_PHRASE_TOKENS:
        return 0, []
    tokens = language.masked(tokens)
    unknown = Word((), language.grammar.slots.unknown_word, False)
    words = [language.grammar.word(typed) or unknown for typed in tokens.words]
    try:
        items = parse(Context(language.grammar, language.cues, tokens), 0, words, keep_all=True)
    except TooTangled:
        return 0, []
    # In a reply, "not in the morning" is a "not" and a time.
    items = [item for item in items if not (isinstance(item.value, Unclear) and item.value.reason == "negated")]
    heard: Heard = []
    width = 0
    for tied in widest_cover(items, tokens, wanted):
        width += len(tokens.quote(tied[0].first, tied[0].stop))
        meanings: dict[str, list[Any]] = {}
        for item in tied:
            for category in item.kind & wanted:
                if item.value not in meanings.setdefault(category, []):
                    meanings[category].append(item.value)
        heard.append(meanings)
    return width, heard
