"""The bottom-up parser: every useful reading of every stretch of an island."""

from dataclasses import dataclass
from typing import Any

from timereader._read.grammar.builders import Refused
from timereader._read.grammar.grammar import Word
from timereader._read.grammar.kinds import Kind
from timereader._read.grammar.rules import Rule, State
from timereader._read.parse.context import Context

_MAX_READINGS_PER_CELL = 12
_MAX_ITEMS_PER_TOKEN = 400


@dataclass(slots=True)
class Item:
    """Tokens `first` to `stop` read as one thing."""

    first: int
    stop: int
    kind: Kind
    value: Any
    cost: int = 0
    rule: Rule | None = None
    children: tuple["Item", ...] = ()


class TooTangled(Exception):
    """An island has more readings than the parser keeps."""


def parse(context: Context, first: int, words: list[Word], keep_all: bool = False) -> list[Item]:
    """The readings of the words from token `first` on. Only with `keep_all` are the weak ones all there."""
    fresh: tuple[State, tuple[Item, ...]] = (context.grammar.start, ())
    only_fresh = [fresh]
    # For each position: the slots that may start there, and the rules that have matched up to it.
    starting = {first: context.slots_from(first)}
    waiting: dict[int, list[tuple[State, tuple[Item, ...]]]] = {}
    items: list[Item] = []
    last = first + len(words)
    has_lines = context.tokens.has_lines
    for stop, word in enumerate(words, first + 1):
        position = stop - 1
        if stop == last:
            ending = context.slots_to(stop)
        elif has_lines:
            starting[stop], ending = context.slots_from(stop), context.slots_to(stop)
        else:
            starting[stop], ending = word.sides.after, words[stop - first].sides.before
        here = starting[position] & ending
        if not (keep_all or word.slots & here):
            continue
        advanced = waiting[stop] = [fresh]
        found = []
        for kind, value, slots in word.meanings:
            if keep_all or slots & here:
                found.append(Item(position, stop, kind, value))
        for item in found:  # grows as rules complete
            kind = item.kind
            for state, before in waiting.get(item.first, only_fresh):
                reached = state[kind]
                if reached is None:
                    continue
                children = (*before, item) if before else (item,)
                if reached.is_open:
                    advanced.append((reached, children))
                if reached.rules:
                    start = children[0].first
                    fitting = here if start == position else starting[start] & ending
                    for rule in reached.rules:
                        if keep_all or (rule.setting & fitting and rule.slots & fitting):
                            _apply(rule, children, stop, context, found)
        items += found
    return items


def every_reading(context: Context, first: int, stop: int) -> list[Item]:
    """Every reading of some tokens, weak ones included. Unknown words may be among them."""
    unknown = Word((), context.grammar.slots.unknown_word)
    words = [context.grammar.word(typed) or unknown for typed in context.tokens.words[first:stop]]
    return parse(context, first, words, keep_all=True)


def _apply(rule: Rule, children: tuple[Item, ...], stop: int, context: Context, found: list[Item]) -> None:
    """Adds what the rule makes of the children to `found`, unless it refuses them or that is known."""
    first = children[0].first
    if context.inside_dates and stop - first > 1 and not context.inside_dates.isdisjoint((first, stop)):
        return
    for index in rule.glued:
        if not context.tokens.is_glued(children[index].first):
            return
    for is_ahead, is_wanted, symbols in rule.looks:
        if context.has_neighbour(symbols, stop if is_ahead else first, is_ahead) != is_wanted:
            return
    if (rule.is_upper or rule.cues) and not context.allows(rule, first, stop):
        return
    try:
        value = rule.build(*children)
    except Refused:
        return
    if value is None:
        return
    cost = rule.cost
    for child in children:
        cost += child.cost
    kind = rule.kind or context.grammar.kind_of(rule.line.category, value)
    rivals = 0
    for other in found:
        if other.kind is kind and other.first == first:
            if other.cost <= cost and other.value == value:
                return
            rivals += 1
    if rivals == _MAX_READINGS_PER_CELL or len(found) == _MAX_ITEMS_PER_TOKEN:
        raise TooTangled
    found.append(Item(first, stop, kind, value, cost, rule, children))
