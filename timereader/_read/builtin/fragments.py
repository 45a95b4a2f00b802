"""Never a fragment for the whole: finding what touches a mention and was not understood."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from timereader import parts as p
from timereader._core import tree
from timereader._read.builtin.chart import Item
from timereader._read.builtin.context import Context
from timereader._read.builtin.grammar import Grammar
from timereader._read.builtin.tokens import is_unspaced
from timereader.parts import Part

_MAX_BRIDGE = 3
_MAX_TAIL = 5
_MAX_UNSPACED_TAIL = 8
_SHORTEST_TYPO = 6
_MAX_QUOTED = 200
_STRAY = frozenset({"time_word", "time_word_before"})
_HARMLESS = frozenset({"HARMLESS"})
_ZONE_LIKE = re.compile(r"[A-Z]{1,3}[SD]T")


@dataclass(slots=True)
class Found:
    """A mention on its way to being a reading."""

    first: int
    stop: int
    part: Part
    item: Item | None = None


def guard_fragments(found: list[Found], items: list[Item], covered: set[int], context: Context) -> list[Found]:
    """Widens each mention over the time words that touch it, and marks it unclear if there were any."""
    stray, either_side = [], []
    for item in items:
        if item.first in covered or _STRAY.isdisjoint(item.kind):
            continue
        if covered.isdisjoint(range(item.first, item.stop)) and not context.has_neighbour(_HARMLESS, item.first, True):
            stray.append(item)
            if "time_word" in item.kind:
                either_side.append(item)
    guarded: list[Found] = []
    for index, mention in enumerate(found):
        low = guarded[-1].stop if guarded else 0
        high = found[index + 1].first if index + 1 < len(found) else len(context.tokens.words)
        if isinstance(mention.part, p.Unclear):
            mention = _with_its_words(mention, low, high, covered, context)
        else:
            # "Extend it by two hours" leaves nothing unread.
            is_length = isinstance(tree.core(mention.part), p.Duration)
            first = _reach(mention.first, low, -1, either_side if is_length else stray, covered, context)
            stop = _reach(mention.stop, high, 1, either_side, covered, context)
            if (first, stop) != (mention.first, mention.stop):
                mention = _unclear(mention, first, stop, p.Unclear("partial", mention.part), context)
        if guarded and _belong_together(guarded[-1], mention, context):
            before = guarded.pop()
            mention = _unclear(before, before.first, mention.stop, p.Unclear("partial"), context)
        guarded.append(mention)
    return guarded


def _reach(boundary: int, limit: int, way: int, stray: list[Item], covered: set[int], context: Context) -> int:
    """How far time words that were not understood run on from a mention's boundary."""
    words = context.tokens.words
    reached = position = boundary
    while position != limit and abs(position - reached) <= _MAX_BRIDGE:
        index = position if way > 0 else position - 1
        if index in covered or context.tokens.starts_line(position):
            break
        touching = stray and [item for item in stray if (item.first if way > 0 else item.stop) == position]
        if touching:
            reached = max(item.stop for item in touching) if way > 0 else min(item.first for item in touching)
            # The mention before may have taken the first half of a word that overlaps its own.
            reached = position = min(reached, limit) if way > 0 else max(reached, limit)
        elif _looks_like_time(index, context):
            reached = position = position + way
        elif "BRIDGE" in context.grammar.symbols_of(words[index]):
            position += way
        else:
            break
    return reached


def _looks_like_time(index: int, context: Context) -> bool:
    """Whether an unknown word is one slip away from a calendar word, or is shaped like a zone."""
    word = context.tokens.words[index]
    if word in context.grammar.spellings:
        return False
    if len(word) < _SHORTEST_TYPO:
        quote = context.tokens.quote(index, index + 1)
        return bool(_ZONE_LIKE.fullmatch(quote)) and not context.tokens.text.isupper()
    return not _near_misses(context.grammar).isdisjoint(_slips(word))


def _slips(word: str) -> list[str]:
    """The word and each form with one letter but the first dropped. Words a slip apart share a form."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(1, min(len(word), 20)))]


@lru_cache(maxsize=32)
def _near_misses(grammar: Grammar) -> frozenset[str]:
    return frozenset(
        slip
        for (word, *rest), lines in grammar.phrases.items()
        if not rest and len(word) >= _SHORTEST_TYPO
        if any("misspellable" in grammar.kind(line.category) for line in lines)
        for slip in _slips(word)
    )


def _with_its_words(mention: Found, low: int, high: int, covered: set[int], context: Context) -> Found:
    """Completes what a rule marked unclear with the words that were and were not read."""
    item, reason = mention.item, mention.part
    assert isinstance(reason, p.Unclear)
    if item is None or reason.reason not in ("partial", "event", "negated"):
        return mention
    read = max((child for child in item.children if child.value is not True), key=_width, default=None)
    first, stop = mention.first, mention.stop
    if "open_right" in item.kind:
        stop = _clause_reach(stop, high, 1, covered, context)
    if "open_left" in item.kind:
        first = _clause_reach(first, low, -1, covered, context)
    if read is None:
        return Found(first, stop, reason)
    return _unclear(Found(read.first, read.stop, reason), first, stop, reason, context)


def _width(item: Item) -> int:
    return item.stop - item.first


def _clause_reach(boundary: int, limit: int, way: int, covered: set[int], context: Context) -> int:
    """The far end of the few words that name an event, such as "the second standup"."""
    position = boundary
    while position != limit:
        index = position if way > 0 else position - 1
        most = _MAX_UNSPACED_TAIL if is_unspaced(context.tokens.words[index]) else _MAX_TAIL
        if abs(position - boundary) >= most or index in covered or context.is_clause_end(index):
            break
        position += way
    return position


def _unclear(read: Found, first: int, stop: int, reason: p.Unclear, context: Context) -> Found:
    quote = context.tokens.quote
    sides = [quote(a, b) for a, b in ((first, read.first), (read.stop, stop)) if a < b]
    words = {"read": quote(read.first, read.stop)[:_MAX_QUOTED], "unread": " … ".join(sides)[:_MAX_QUOTED]}
    return Found(first, stop, replace(reason, read=words["read"], unread=words["unread"]))


def _belong_together(left: Found, right: Found, context: Context) -> bool:
    """Whether two mentions touch as the halves of one phrase do, although no rule joined them."""
    between = range(left.stop, right.first)
    if len(between) > _MAX_BRIDGE or context.tokens.starts_line(right.first):
        return False
    if not all("BRIDGE" in context.grammar.symbols_of(context.tokens.words[index]) for index in between):
        return False
    one, other = tree.core(left.part), tree.core(right.part)
    if isinstance(one, p.Duration) or isinstance(other, p.Duration):
        return False
    # A row of like things is a list; a time of day finds its day later, wherever that stands.
    is_row = not between and tree.size(one) == tree.size(other) and type(one) is type(other)
    is_day_and_time = tree.is_time_of_day(one) != tree.is_time_of_day(other) and 1 in map(tree.size, (one, other))
    return not (is_row or is_day_and_time)
