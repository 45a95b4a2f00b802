"""The built-in reader: tokens, islands, chart, cover, and a reading for each mention."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

from timereader import parts as p
from timereader._core import tree
from timereader._core.limits import MAX_MENTIONS, MAX_PHRASE_TOKENS
from timereader._core.locale import parse_locale
from timereader._core.version import VERSION
from timereader._read.builtin.chart import Item, TooTangled, parse
from timereader._read.builtin.context import Context
from timereader._read.builtin.cover import widest_cover
from timereader._read.builtin.fragments import Found, guard_fragments
from timereader._read.builtin.language import load_language
from timereader._read.builtin.lists import split_list
from timereader._read.port import FollowUp, Reading

_WANTED = frozenset({"mention", "not_time"})
_MAX_TIES = 8
_FOLLOW_UPS: tuple[FollowUp, ...] = ("change", "suggestion")


@dataclass(frozen=True)
class BuiltinReader:
    """`names` are an app's own names for times, such as "launch day"."""

    names: tuple[str, ...] = ()
    id: ClassVar[str] = "builtin"
    version: ClassVar[str] = VERSION
    locale: ClassVar[str] = "*"
    kind: ClassVar[Literal["rule"]] = "rule"

    def read(self, text: str, locale: str) -> list[Reading]:
        language = load_language(parse_locale(locale), self.names)
        tokens = language.tokens(text)
        if tokens is None:
            return []
        return readings(Context(language.grammar, language.cues, tokens))


def readings(context: Context) -> list[Reading]:
    items: list[Item] = []
    found: list[Found] = []
    covered: set[int] = set()
    for first, stop in islands(context):
        if len(found) > MAX_MENTIONS:
            break
        try:
            parsed = _parse_whole(context, first, stop)
        except TooTangled:
            found.append(Found(first, stop, p.Unclear("too_long")))
            continue
        items += parsed
        for tied in widest_cover(parsed, context.tokens, _WANTED):
            covered.update(range(tied[0].first, tied[0].stop))
            if "not_time" not in tied[0].kind:
                found.append(Found(tied[0].first, tied[0].stop, meaning(tied), tied[0]))
    if not found:
        return []
    made = [
        _reading(mention, context, is_listed=index > 0)
        for whole in guard_fragments(found[: MAX_MENTIONS + 1], items, covered, context)
        for index, mention in enumerate(split_list(whole))
    ]
    if max(len(made), len(found)) > MAX_MENTIONS:
        return [_reading(Found(found[0].first, len(context.tokens.words), p.Unclear("too_many")), context)]
    return made


def meaning(tied: list[Item]) -> p.Part:
    if len(tied) == 1:
        value: p.Part = tied[0].value
        return value
    options = tuple(dict.fromkeys(item.value for item in tied))
    if len(options) == 1 or isinstance(options[0], p.Unclear) or "listing" in tied[0].kind:
        return options[0]  # type: ignore[no-any-return]
    return p.OneOf(options) if len(options) <= _MAX_TIES else p.Unclear("unsupported")


def islands(context: Context) -> Iterator[tuple[int, int]]:
    """The runs of known words that hold a time word. A long run is split at lines and commas."""
    grammar, words = context.grammar, context.tokens.words
    meanings, triggers = grammar.meanings, grammar.triggers
    first, has_trigger = 0, False
    for index, word in enumerate(words):
        if meanings(word):
            has_trigger = has_trigger or word in triggers or word.isdigit()
            continue
        if has_trigger:
            yield from _pieces(context, first, index)
        first, has_trigger = index + 1, False
    if has_trigger:
        yield from _pieces(context, first, len(words))


def _pieces(context: Context, first: int, stop: int) -> Iterator[tuple[int, int]]:
    if stop - first > MAX_PHRASE_TOKENS:
        for index in range(first + 1, stop):
            is_break = context.is_clause_end(index - 1) and not context.tokens.is_glued(index)
            if context.tokens.starts_line(index) or (is_break and not context.tokens.words[index].isdigit()):
                yield first, index
                first = index
    yield first, stop


def _parse_whole(context: Context, first: int, stop: int) -> list[Item]:
    if stop - first <= MAX_PHRASE_TOKENS:
        return parse(context, first, stop)
    # Too long for one phrase: all that is left to learn is whether it holds a time at all.
    for start in range(first, stop, MAX_PHRASE_TOKENS - 8):
        chunk = parse(context, start, min(start + MAX_PHRASE_TOKENS, stop))
        if any("mention" in tied[0].kind for tied in widest_cover(chunk, context.tokens, _WANTED)):
            raise TooTangled
    return []


def _reading(mention: Found, context: Context, is_listed: bool = False) -> Reading:
    first, stop, part = mention.first, mention.stop, mention.part
    start, end = context.tokens.span(first, stop)
    cues = (cue for cue in _FOLLOW_UPS if context.has_cue(cue, first, stop))
    follows_up = next(cues, None) if tree.size(part) <= 1 else None
    return Reading(context.tokens.text[start:end], start, part, context.tense(first, stop), follows_up, is_listed)
