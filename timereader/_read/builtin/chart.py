"""The bottom-up parser: every reading of every stretch of an island."""

from typing import Any, NamedTuple

from timereader._read.builtin.builders import Refused
from timereader._read.builtin.context import Context
from timereader._read.builtin.grammar import Kind, Rule, State

_MAX_READINGS_PER_CELL = 12
_MAX_ITEMS_PER_TOKEN = 400


class Item(NamedTuple):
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


def parse(context: Context, first: int, stop: int) -> list[Item]:
    grammar, words = context.grammar, context.tokens.words
    fresh: tuple[State, tuple[Item, ...]] = (grammar.start, ())
    # For each position, the rules that have matched up to it and wait for more.
    waiting = {first: [fresh]}
    items: list[Item] = []
    for position in range(first, stop):
        end = position + 1
        found = [Item(position, end, kind, value) for kind, value in grammar.meanings(words[position])]
        cells: dict[tuple[int, Kind], list[Item]] = {}
        waiting[end] = advanced = [fresh]
        for item in found:  # grows as rules complete
            for state, before in waiting[item.first]:
                reached = state[item.kind]
                if reached is None:
                    continue
                children = (*before, item)
                if reached.is_open:
                    advanced.append((reached, children))
                for rule in reached.rules:
                    made = _apply(rule, children, context)
                    if made and _is_new(made, cells):
                        found.append(made)
            if len(found) > _MAX_ITEMS_PER_TOKEN:
                raise TooTangled
        items += found
    return items


def _apply(rule: Rule, children: tuple[Item, ...], context: Context) -> Item | None:
    first, stop = children[0].first, children[-1].stop
    if rule.is_guarded:
        for index in rule.glued:
            if not context.tokens.is_glued(children[index].first):
                return None
        if not context.allows(rule, first, stop):
            return None
    try:
        value = rule.build(*children)
    except Refused:
        return None
    if value is None:
        return None
    cost = rule.cost
    for child in children:
        cost += child.cost
    return Item(first, stop, context.grammar.kind_of(rule.category, value), value, cost, rule, children)


def _is_new(item: Item, cells: dict[tuple[int, Kind], list[Item]]) -> bool:
    cell = cells.setdefault((item.first, item.kind), [])
    for other in cell:
        if other.cost <= item.cost and other.value == item.value:
            return False
    if len(cell) == _MAX_READINGS_PER_CELL:
        raise TooTangled
    cell.append(item)
    return True
