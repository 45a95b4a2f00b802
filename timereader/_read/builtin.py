"""The built-in reader: tokens, islands, chart, cover, and a reading for each mention."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from timereader import parts as p
from timereader._core import tree
from timereader._core.limits import MAX_MENTIONS, MAX_PHRASE_TOKENS
from timereader._core.locale import parse_locale
from timereader._core.version import VERSION
from timereader._read.coverage.clauses import accounted_for
from timereader._read.coverage.found import Found
from timereader._read.coverage.identifiers import numbers_in_names
from timereader._read.coverage.zone_titles import in_titled_zones, unread_titles, without
from timereader._read.coverage.zones import with_stray_zones
from timereader._read.grammar.grammar import Word
from timereader._read.grammar.language import Language
from timereader._read.grammar.loading import load_language
from timereader._read.parse.chart import Item, TooTangled, parse
from timereader._read.parse.context import Context
from timereader._read.parse.cover import widest_cover
from timereader._read.parse.direction import direction
from timereader._read.parse.islands import islands
from timereader._read.parse.lists import split_list
from timereader._read.port import FollowUp, Reading

_WANTED = frozenset({"mention", "not_time"})
_MAX_TIES = 8
_PROBE_OVERLAP = 8
_MAX_PROBED = 2000


@dataclass(frozen=True)
class BuiltinReader:
    """`names` are an app's own names for times, such as "launch day"."""

    names: tuple[str, ...] = ()
    id: ClassVar[str] = "builtin"
    version: ClassVar[str] = VERSION
    locale: ClassVar[str] = "*"
    kind: ClassVar[Literal["rule"]] = "rule"
    _checks_its_fields: ClassVar[bool] = True

    def read(self, text: str, locale: str) -> list[Reading]:
        return readings_in(text, load_language(parse_locale(locale), self.names))


def readings_in(text: str, language: Language) -> list[Reading]:
    language = language.written_as(text)
    tokens = language.tokens(text)
    if tokens is None:
        return []
    context = Context(language, tokens)
    found, covered = mentions(context)
    # Masks are tried only now, since most text holds no time to hide.
    if found and (masked := language.masked(tokens)) is not tokens:
        context = Context(language, masked)
        found, covered = mentions(context)
    if found and (numbers := numbers_in_names(context)):
        context = Context(language, context.tokens.hiding(numbers))
        found, covered = mentions(context)
    if found and (titles := unread_titles(found, context)):
        context = Context(language, without(titles, context.tokens))
        found, covered = mentions(context)
        found = in_titled_zones(found, titles, context)
        covered.update(at for title in titles for at in range(title.first, title.stop))
    return _readings(found, covered, context) if found else []


def mentions(context: Context) -> tuple[list[Found], set[int]]:
    """The mentions, and the tokens that are accounted for."""
    found: list[Found] = []
    covered: set[int] = set()
    for first, words in islands(context):
        if len(found) > MAX_MENTIONS:
            break
        try:
            parsed = parse(context, first, words) if len(words) <= MAX_PHRASE_TOKENS else _probe(context, first, words)
        except TooTangled:
            found.append(Found(first, first + len(words), p.Unclear("too_long")))
            continue
        for tied in widest_cover(parsed, context, _WANTED) if parsed else ():
            item = tied[0]
            covered.update(range(item.first, item.stop))
            if "not_time" not in item.kind:
                found.append(Found(item.first, item.stop, meaning(tied), item))
    return found, covered


def _readings(found: list[Found], covered: set[int], context: Context) -> list[Reading]:
    made = [
        _reading(mention, context, is_listed=index > 0)
        for whole in with_stray_zones(accounted_for(found[: MAX_MENTIONS + 1], covered, context), context)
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


def _probe(context: Context, first: int, words: list[Word]) -> list[Item]:
    """Of a run too long for one phrase, all that is left to learn is whether it holds a time at all."""
    if len(words) > _MAX_PROBED:
        raise TooTangled
    for start in range(0, len(words), MAX_PHRASE_TOKENS - _PROBE_OVERLAP):
        chunk = parse(context, first + start, words[start : start + MAX_PHRASE_TOKENS])
        if any("mention" in tied[0].kind for tied in widest_cover(chunk, context, _WANTED)):
            raise TooTangled
    return []


def _reading(mention: Found, context: Context, is_listed: bool = False) -> Reading:
    start, end = context.tokens.span(mention.first, mention.stop)
    sentence = context.sentence(mention.first, mention.stop)
    follows_up: FollowUp | None = None
    if context.has_cue("follow_up", sentence) and tree.size(mention.part) <= 1:
        follows_up = "change" if context.has_cue("change", sentence) else "suggestion"
    quote = context.tokens.text[start:end]
    tense = direction(context, mention.first, mention.stop, sentence)
    return Reading(quote, start, mention.part, tense, follows_up, is_listed)
