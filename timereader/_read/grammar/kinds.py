"""Which categories are kinds of which others, and the categories of a number."""

from collections import defaultdict
from typing import Any, NamedTuple

# Every symbol that an item answers to: its category and those that it is a kind of.
Kind = frozenset[str]
NOTHING: Kind = frozenset()
MAX_DIGITS = 12


class NumberClass(NamedTuple):
    """A category for numbers in a range, such as the days of a month."""

    name: str
    of: list[str]
    range: tuple[int, int] = (0, 10**MAX_DIGITS)
    digits: tuple[int, int] = (0, MAX_DIGITS)


class Kinds:
    """`parents` are complete before the first kind is asked for."""

    def __init__(self, numbers: dict[str, dict[str, Any]]) -> None:
        self.parents: dict[str, set[str]] = defaultdict(set)
        self.number_classes = [NumberClass(name, **spec) for name, spec in numbers.items()]
        self.numeric = {source for number_class in self.number_classes for source in number_class.of}
        # Equal kinds are one object, so that the parser can compare them by identity.
        self._kinds: dict[object, Kind] = {}

    def of(self, category: str) -> Kind:
        if (known := self._kinds.get(category)) is None:
            known = self._kinds[category] = self._closure([category])
        return known

    def _closure(self, symbols: list[str]) -> Kind:
        found = set(symbols)
        while symbols:
            fresh = self.parents.get(symbols.pop(), NOTHING) - found
            found |= fresh
            symbols += fresh
        return self._kinds.setdefault(frozenset(found), frozenset(found))

    def of_value(self, category: str, value: Any) -> Kind:
        if category not in self.numeric or not isinstance(value, int):
            return self.of(category)
        width = getattr(value, "width", 0)
        if (known := self._kinds.get((category, value, width))) is None:
            classes = [
                name
                for name, of, (least, most), (narrowest, widest) in self.number_classes
                if category in of and least <= value <= most and narrowest <= width <= widest
            ]
            known = self._closure([category, *classes])
            if value < 100:
                self._kinds[category, value, width] = known
        return known
