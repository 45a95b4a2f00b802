"""A one-word lookaround that spares the parser readings which no rule could go on to use.

A slot is a place in a rule, known by the symbols on its two sides. Sets of slots are bits of an int.
A reading is worth making only if it can fill a slot whose sides fit the words around it.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

# The slot of a finished result, which fits between any words.
_RESULT = 1


class Sides(NamedTuple):
    """The slots that may lie just after a word, and just before it."""

    after: int
    before: int


class Slots:
    def __init__(
        self, rows: Iterable[tuple[str, tuple[str, ...]]], parents: dict[str, set[str]], results: Iterable[str]
    ) -> None:
        self._fills: dict[str, int] = defaultdict(int, dict.fromkeys(results, _RESULT))
        self._after: dict[str | None, int] = defaultdict(int, {None: _RESULT})
        self._before: dict[str | None, int] = defaultdict(int, {None: _RESULT})
        # The categories that a symbol can be the whole of, the start of, and the end of.
        self._is, self._starts, self._ends = (
            defaultdict(set, {name: set(above) for name, above in parents.items()}) for _ in range(3)
        )
        bits: dict[tuple[str | None, str | None], int] = {}
        for category, symbols in rows:
            self._starts[symbols[0]].add(category)
            self._ends[symbols[-1]].add(category)
            if len(symbols) == 1:
                self._is[symbols[0]].add(category)
                continue
            for left, symbol, right in zip((None, *symbols), symbols, (*symbols[1:], None), strict=False):
                if (bit := bits.get((left, right))) is None:
                    bit = bits[left, right] = 2 << len(bits)
                    self._after[left] |= bit
                    self._before[right] |= bit
                self._fills[symbol] |= bit
        self.unknown_word = Sides(self._after[None], self._before[None])

    def filled_by(self, symbols: Iterable[str]) -> int:
        return _union(self._fills, _reach(symbols, self._is))

    def around(self, symbols: Iterable[str]) -> Sides:
        symbols = list(symbols)
        return Sides(
            self.unknown_word.after | _union(self._after, _reach(symbols, self._ends)),
            self.unknown_word.before | _union(self._before, _reach(symbols, self._starts)),
        )


def _reach(symbols: Iterable[str], edges: dict[str, set[str]]) -> set[str]:
    found = set(symbols)
    pending = list(found)
    while pending:
        fresh = edges.get(pending.pop(), found) - found
        found |= fresh
        pending += fresh
    return found


def _union(slots: dict[str, int] | dict[str | None, int], symbols: set[str]) -> int:
    bits = 0
    for symbol in symbols:
        bits |= slots.get(symbol, 0)
    return bits
