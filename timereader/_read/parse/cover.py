"""Choosing the widest cover of an island, keeping real ties."""

from timereader._read.grammar.tokens import is_unspaced
from timereader._read.parse.chart import Item
from timereader._read.parse.context import Context
from timereader.parts import Unclear

_JOINERS = frozenset("./-:,_")
_COMMAS = frozenset(",、")
# A token covered outweighs a mention saved, which outweighs any number of weak rules.
_TOKEN_SCORE = 300
_MENTION_SCORE = 200
# Of "at 4" and "4 pm", the one that does not owe its width to a small word wins.
_SMALL_WORD_SCORE = 50


def widest_cover(items: list[Item], context: Context, wanted: frozenset[str]) -> list[list[Item]]:
    """The best row of items that do not overlap. Each entry holds the items that tie for one stretch."""
    ties: dict[tuple[int, int], list[Item]] = {}
    for item in items:
        if not item.kind.isdisjoint(wanted):
            ties.setdefault((item.first, item.stop), []).append(item)
    if not ties:
        return []
    whole = min(ties)[0], next(reversed(ties))[1]
    if whole in ties and not (_cuts_a_word(context, whole[0]) or _cuts_a_word(context, whole[1])):
        return [_best_of(ties[whole])]  # as is usual, one reading covers all that any does
    best: list[tuple[int, int, list[list[Item]]]] = [(0, 0, [])]
    for (first, stop), tied in ties.items():  # in order of `stop`, as the chart made them
        if _cuts_a_word(context, first) or _cuts_a_word(context, stop):
            continue
        tied = _best_of(tied)
        _, score, row = next(entry for entry in reversed(best) if entry[0] <= first)
        # A comma inside an item earns nothing, or a list would be cut in the middle of its items.
        width = stop - first - sum(word in _COMMAS for word in context.tokens.words[first + 1 : stop - 1])
        score += width * _TOKEN_SCORE - _MENTION_SCORE - tied[0].cost
        if tied[0].children and tied[0].children[0].value is True and "not_time" not in tied[0].kind:
            score -= _SMALL_WORD_SCORE
        if score > best[-1][1]:
            best.append((stop, score, [*row, tied]))
    return best[-1][2]


def _best_of(tied: list[Item]) -> list[Item]:
    if len(tied) == 1:
        return tied
    least = min(map(_rank, tied))
    return [item for item in tied if _rank(item) == least]


def _rank(item: Item) -> tuple[bool, bool, int]:
    """Of items over the same words, one listed as no time wins, then one that was understood."""
    return "not_time" not in item.kind, isinstance(item.value, Unclear), item.cost


def _cuts_a_word(context: Context, boundary: int) -> bool:
    """Whether a boundary falls inside something like A320, 10.12.20.26 or 202-555-0143."""
    tokens = context.tokens
    if not tokens.is_glued(boundary):
        return False
    words = tokens.words
    left, right = words[boundary - 1], words[boundary]
    if left[0].isalnum() and right[0].isalnum():
        return not (is_unspaced(left) or is_unspaced(right) or context.language.joins.is_at_an_affix(left, right))
    if "_" in (left, right):
        return (left + right).strip("_").isdigit()
    if right in _JOINERS:
        return context.joins_digits(boundary)
    return left in _JOINERS and context.joins_digits(boundary - 1)
