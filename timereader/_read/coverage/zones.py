"""A zone said apart from its time is never dropped, as in "All times UTC: tomorrow at 3pm"."""

from contextlib import suppress

from timereader import parts as p
from timereader._core import tree
from timereader._read.coverage.found import Found
from timereader._read.parse.chart import TooTangled, every_reading
from timereader._read.parse.context import Context

_REACH = 5
_WHEREABOUTS = frozenset({"WHEREABOUTS"})
_STAYING = frozenset({"STAYING"})
_LONGEST_STAY = 14
_MAX_SEARCHED = 20
# Two letters on their own are more often something else: a CT scan.
_SHORTEST_LETTERS = 3


def with_stray_zones(found: list[Found], context: Context) -> list[Found]:
    words, signs = context.tokens.words, context.language.vocabulary.zone_words
    visited = _visited(found, context) if len(found) > 1 else None
    if signs.isdisjoint(words) and not visited:
        return found
    taken = {index for mention in found for index in range(mention.first, mention.stop)}
    loose = [index for index, word in enumerate(words) if word in signs and index not in taken][:_MAX_SEARCHED]
    said = {index: _zone_around(index, taken, context) for index in loose}
    zones = " ".join(dict.fromkeys(filter(None, [*said.values(), visited])))[:100]
    unknown = {
        first: index + 1
        for index, zone in said.items()
        if zone is None and (first := _name_before(index, context)) and taken.isdisjoint(range(first, index))
    }
    return [_doubting(mention, zones, unknown, context) for mention in found]


def _visited(found: list[Found], context: Context) -> str | None:
    """The place in "I'm in Tokyo this week", or in 我这周在东京."""
    periods = (each for each in found if not tree.holds(each.part, p.Clock))
    with suppress(TooTangled):
        for mention in periods:
            if context.has_neighbour(_STAYING, mention.stop, True):
                for each in every_reading(context, mention.stop, mention.stop + _LONGEST_STAY):
                    if "whereabouts" in each.kind and each.first == mention.stop:
                        return str(each.value)
            for at in range(max(mention.first - _REACH, 0), mention.first):
                if context.has_neighbour(_WHEREABOUTS, at, False):
                    read = every_reading(context, at, mention.first)
                    places = (each for each in read if "place" in each.kind and each.first == at)
                    return next((str(each.value) for each in places if each.stop == mention.first), None)
    return None


def _name_before(index: int, context: Context) -> int | None:
    """Where a name before a word such as "time" starts: "Narnia time", "in Robin's time zone"."""
    words = context.tokens.words
    last = index - 1 - (index > 0 and words[index - 1] in context.language.vocabulary.zone_words)
    first = last - 2 if words[max(last - 1, 0) : last + 1] == ["'", "s"] else last
    if first < 1 or not context.tokens.quote(first, first + 1).istitle():
        return None
    return first - ("IN" in context.grammar.symbols_of(words[first - 1]))


def _zone_around(index: int, taken: set[int], context: Context) -> str | None:
    first, tokens = max(index - _REACH, 0), context.tokens
    try:
        items = [item for item in every_reading(context, first, index + _REACH) if "zone" in item.kind]
    except TooTangled:
        return None
    for item in sorted(items, key=lambda item: item.first - item.stop):
        quote = tokens.quote(item.first, item.stop)
        is_plain = item.stop - item.first > 1 or (quote.isupper() and len(quote) >= _SHORTEST_LETTERS)
        if is_plain and item.first <= index < item.stop and taken.isdisjoint(range(item.first, item.stop)):
            return str(item.value)
    return None


def _doubting(mention: Found, zones: str, unknown: dict[int, int], context: Context) -> Found:
    part, quote = mention.part, context.tokens.quote
    if not mention.needs_a_zone:
        return mention
    if stop := unknown.get(mention.stop):
        return Found(
            mention.first,
            stop,
            p.Unclear("partial", None, quote(mention.first, mention.stop)[:200], quote(mention.stop, stop)[:200]),
        )
    return Found(mention.first, mention.stop, p.Zoned(part, zones, stated=False), mention.item) if zones else mention
