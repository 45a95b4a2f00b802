"""Reading a reply to a question with a language's own words."""

from typing import Any, NamedTuple

from timereader._core.data import table
from timereader._core.limits import MAX_PHRASE_TOKENS
from timereader._core.locale import Locale
from timereader._read.grammar.loading import languages, load_language, with_a_grammar
from timereader._read.language.writing import words_in
from timereader._read.parse.chart import TooTangled, every_reading
from timereader._read.parse.context import Context
from timereader._read.parse.cover import widest_cover
from timereader.parts import Unclear

ZONE_REPLIES = frozenset({"reply_word", "reply_choice", "reply_zone", "reply_local_time", "mention"})
TIME_REPLIES = frozenset({"reply_word", "reply_choice", "reply_time", "not_time"})
_IDLE = frozenset({"FILLER", "THE", "A", "AT", "ON", "IN", "OF", "AND", "FOR"})
# What a stretch of a reply can mean under each of the categories above.
Stretch = dict[str, list[Any]]


class Heard(NamedTuple):
    """`unheard` are the words that mean something and were not understood; `idle` those that mean nothing."""

    stretches: list[Stretch]
    unheard: list[str]
    idle: list[str]

    def meanings(self, category: str) -> list[Any]:
        return [value for stretch in self.stretches for value in stretch.get(category, ())]


def hear(reply: str, locales: tuple[Locale, ...], names: tuple[str, ...], wanted: frozenset[str]) -> Heard:
    """What the reply says, in the language that leaves least of it unheard. Failing all, English is tried."""
    if verdict := _yes_or_no(reply, locales):
        return Heard([{"reply_word": [verdict]}], [], [])
    attempts = [_hear_in(reply, locale, names, wanted) for locale in with_a_grammar(locales)]
    attempts = [heard for heard in attempts if heard.stretches] or [_hear_in(reply, Locale("en"), names, wanted)]
    return min(attempts, key=lambda heard: len("".join(heard.unheard)))


def _yes_or_no(reply: str, locales: tuple[Locale, ...]) -> str | None:
    """In a language that has no grammar."""
    for locale in locales:
        if locale.language not in languages():
            for verdict, phrases in table("locales", "shared/yes_no.toml").get(locale.language, {}).items():
                if words_in(reply) in map(words_in, phrases.split("|")) and not any(map(str.isdigit, reply)):
                    return str(verdict)
    return None


def _hear_in(reply: str, locale: Locale, names: tuple[str, ...], wanted: frozenset[str]) -> Heard:
    language = load_language(locale, names).written_as(reply)
    grammar, tokens = language.grammar, language.tokens(reply, always=True)
    if tokens is None or len(tokens.words) > MAX_PHRASE_TOKENS:
        return Heard([], [reply], [])
    tokens = language.masked(tokens)
    context = Context(language, tokens)
    try:
        items = every_reading(context, 0, len(tokens.words))
    except TooTangled:
        return Heard([], [reply], [])
    # In a reply, "not in the morning" is a "not" and a time.
    items = [item for item in items if not (isinstance(item.value, Unclear) and item.value.reason == "negated")]
    stretches, covered = [], set[int]()
    for tied in widest_cover(items, context, wanted):
        covered.update(range(tied[0].first, tied[0].stop))
        stretch: Stretch = {}
        for item in tied:
            for category in item.kind & wanted:
                if item.value not in stretch.setdefault(category, []):
                    stretch[category].append(item.value)
        stretches.append(stretch)
    idle = {index for item in items if "FILLER" in item.kind for index in range(item.first, item.stop)}
    idle.update(index for index, word in enumerate(tokens.words) if not _IDLE.isdisjoint(grammar.symbols_of(word)))
    rest = [
        (index in idle, word) for index, word in enumerate(tokens.words) if index not in covered and word[0].isalnum()
    ]
    return Heard(
        stretches, [word for is_idle, word in rest if not is_idle], [word for is_idle, word in rest if is_idle]
    )
