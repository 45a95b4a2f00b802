"""The bottom-up parser: every useful reading of every stretch of an island."""

from dataclasses import dataclass
from typing import Any

from timereader._read.builtin.builders import Refused
from timereader._read.builtin.context import Context
from timereader._read.builtin.grammar import Word
from timereader._read.builtin.rules import Kind, Rule, State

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
    grammar = context.grammar
    outside = grammar.slots.unknown_word
    fresh: tuple[State, tuple[Item, ...]] = (grammar.start, ())
    # For each position: the rules that have matched up to it, and the slots that may start there.
    waiting = {first: ([fresh], outside.after)}
    items: list[Item] = []
    for position, (meanings, sides, _) in enumerate(words, first):
        stop = position + 1
        ahead = words[stop - first].sides.before if stop - first < len(words) else outside.before
        advanced = [fresh]
        waiting[stop] = (advanced, sides.after)
        here = waiting[position][1] & ahead
        found = [Item(position, stop, kind, value) for kind, value, slots in meanings if slots & here or keep_all]
        for item in found:  # grows as rules complete
            kind = item.kind
            for state, before in waiting[item.first][0]:
                reached = state[kind]
                if reached is None:
                    continue
                children = (*before, item)
                if reached.is_open:
                    advanced.append((reached, children))
                if reached.rules:
                    fitting = waiting[children[0].first][1] & ahead
                    for rule in reached.rules:
                        if rule.slots & fitting or keep_all:
                            _apply(rule, children, stop, context, found)
        items += found
    return items


def _apply(rule: Rule, children: tuple[Item, ...], stop: int, context: Context, found: list[Item]) -> None:
    """Adds what the rule makes of the children to `found`, unless it refuses them or that is known."""
    first = children[0].first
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
