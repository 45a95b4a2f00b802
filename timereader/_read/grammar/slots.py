"""A one-word lookaround that spares the parser readings which no rule could go on to use.

A slot is a place in a rule, known by the symbols on its two sides. Sets of slots are bits of an int.
At a rule's two ends, those are the symbols that it looks for there, if any.
A reading is worth making only if it can fill a slot whose sides fit the words around it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

# The slot of a finished result, which fits between any words.
_ANYWHERE = 0
_SHARED_BITS = 128
# The symbols of which one must stand at a side of a slot; None where any word may.
Side = tuple[str, ...] | None
# A rule: its category, what must stand behind it, its symbols and what must stand ahead.
Row = tuple[str, Side, list[str], Side]
# The slots of each symbol, by number. As bits they would be slow to load, and a text uses few.
_Places = dict[str | None, tuple[int, ...]]


@dataclass(frozen=True, slots=True)
class Sides:
    """The slots that may lie just after a word, and just before it."""

    after: int
    before: int


class Slots:
    def __init__(self, rows: Sequence[Row], parents: dict[str, set[str]], results: Sequence[str]) -> None:
        self._fills: _Places = defaultdict(tuple, dict.fromkeys(results, (_ANYWHERE,)))
        self._after: _Places = defaultdict(tuple, {None: (_ANYWHERE,)})
        self._before: _Places = defaultdict(tuple, {None: (_ANYWHERE,)})
        self._places: dict[object, int] = {(None, None): _ANYWHERE}
        # The categories that a symbol can be the whole of, the start of, and the end of.
        self._is, self._starts, self._ends = (
            defaultdict(set, {name: set(above) for name, above in parents.items()}) for _ in range(3)
        )
        needed = _needed_for(results, rows, parents)
        for category, behind, symbols, ahead in rows:
            self._starts[symbols[0]].add(category)
            self._ends[symbols[-1]].add(category)
            if category not in needed:
                continue
            if behind or ahead:
                self._place(behind, ahead)
            elif len(symbols) == 1:
                self._is[symbols[0]].add(category)
                continue
            sides = (behind, *zip(symbols), ahead)
            is_phrase = not (behind or ahead) and all(symbol[0] == '"' for symbol in symbols)
            for left, symbol, right in zip(sides, symbols, sides[2:], strict=False):
                _note(self._fills, symbol, self._shared(left, right) if is_phrase else self._place(left, right))
        self.unknown_word = Sides(_union(self._after, {None}), _union(self._before, {None}))
        self.edge = self.around(["EDGE"])

    def between(self, left: Side, right: Side) -> int:
        """0 where only rules that lead to no result have such a slot."""
        return 1 << self._places[left, right] if (left, right) in self._places else 0

    def _place(self, left: Side, right: Side) -> int:
        if (left, right) in self._places:
            return self._places[left, right]
        return self._opened((left, right), left, right)

    def _shared(self, left: Side, right: Side) -> int:
        """Fixed phrases are thousands, so their slots share a few bits. That only prunes a little less."""
        bucket = crc32(repr((left, right)).encode()) % _SHARED_BITS
        return self._opened((left is None, right is None, bucket), left, right)

    def _opened(self, key: object, left: Side, right: Side) -> int:
        place = self._places.setdefault(key, len(self._places))
        for symbol in left or (None,):
            _note(self._after, symbol, place)
        for symbol in right or (None,):
            _note(self._before, symbol, place)
        return place

    def filled_by(self, symbols: Iterable[str]) -> int:
        return _union(self._fills, _reach(symbols, self._is))

    def around(self, symbols: Iterable[str]) -> Sides:
        symbols = list(symbols)
        return Sides(
            self.unknown_word.after | _union(self._after, _reach(symbols, self._ends)),
            self.unknown_word.before | _union(self._before, _reach(symbols, self._starts)),
        )


def _needed_for(results: Sequence[str], rows: Sequence[Row], parents: dict[str, set[str]]) -> set[str]:
    """The symbols that a result can be made of. The rules of answers, and phrases that are only looked for, are not."""
    made_of = defaultdict(set)
    for category, _, symbols, _ in rows:
        made_of[category].update(symbols)
    for name, above in parents.items():
        for parent in above:
            made_of[parent].add(name)
    return _reach(results, made_of)


def _reach(symbols: Iterable[str], edges: dict[str, set[str]]) -> set[str]:
    found = set(symbols)
    pending = list(found)
    while pending:
        fresh = edges.get(pending.pop(), found) - found
        found |= fresh
        pending += fresh
    return found


def _note(places: _Places, symbol: str | None, place: int) -> None:
    if place not in places[symbol]:
        places[symbol] += (place,)


def _union(places: _Places, symbols: Iterable[str | None]) -> int:
    return sum(1 << place for place in {place for symbol in symbols for place in places.get(symbol, ())})
