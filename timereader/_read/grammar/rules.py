"""Rules, and the trie through which the parser steps."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from timereader._read.grammar import expressions
from timereader._read.grammar.kinds import Kind
from timereader._read.grammar.notation import Line, Look, Variant


class Rule:
    """One variant of a line: a fixed row of symbols, and what they make."""

    __slots__ = (
        "build", "cost", "cues", "cuts", "glued", "is_upper", "kind", "labels", "line", "looks", "setting", "slots",
    )  # fmt: skip

    def __init__(self, entry: "Entry", kind: Kind | None, slots: int, setting: int) -> None:
        """`kind` is None for a number, whose kind depends on its value.

        `slots` are those that it can fill, and `setting` is the slot between the words that it looks for.
        """
        self.line, elements, looks, flags = entry
        self.kind, self.slots, self.setting = kind, slots, setting
        self.looks = tuple((look.is_ahead, look.is_wanted, look.symbols) for look in looks)
        self.labels = tuple(element.label for element in elements)
        self.glued = tuple(n for n, element in enumerate(elements) if element.is_glued and n)
        self.cuts = tuple(n for n, element in enumerate(elements) if element.is_cut)
        self.cost = flags.count("weak") - flags.count("strong")
        self.is_upper = "upper" in flags
        self.cues = tuple(flag.removeprefix("cue:") for flag in flags if flag.startswith("cue:"))
        self.build: Callable[..., Any] = self._compile_and_build

    def _compile_and_build(self, *items: Any) -> Any:
        # Most rules never fire in a short-lived process.
        self.build = expressions.compiled(self.line.expression or "True", self.labels, self.line.where)
        return self.build(*items)


# A rule as it was read: its line, its row of elements, its looks and its flags.
Entry = tuple[Line, Variant, tuple[Look, ...], tuple[str, ...]]


class State(dict[Kind, "State | None"]):
    """The rules that a row of items has matched so far. Indexing by a kind takes one step, found once."""

    __slots__ = ("_by_symbol", "_depth", "_make_rule", "is_open", "rules")

    def __init__(self, entries: list[Entry], depth: int, make_rule: Callable[[Entry], Rule]) -> None:
        self._depth, self._make_rule = depth, make_rule
        self._by_symbol: dict[str, list[Entry]] = {}
        self.rules: list[Rule] = []
        for entry in entries:
            if len(entry[1]) == depth:
                self.rules.append(make_rule(entry))
            else:
                self._by_symbol.setdefault(entry[1][depth].atom, []).append(entry)
        self.is_open = bool(self._by_symbol)

    def __missing__(self, kind: Kind) -> "State | None":
        matching = [entry for symbol in sorted(kind) for entry in self._taking(symbol)]
        self[kind] = state = State(matching, self._depth + 1, self._make_rule) if matching else None
        return state

    def _taking(self, symbol: str) -> Iterable[Entry]:
        return self._by_symbol.get(symbol, ())


class Shelves(dict[str, list[Entry]]):
    """Entries by their first symbol. Once pickled, each list is unpacked only when a text calls for it."""

    def __init__(self, packed: dict[str, bytes] | None = None) -> None:
        self._packed = packed or {}

    def __missing__(self, symbol: str) -> list[Entry]:
        found: list[Entry] = pickle.loads(self._packed[symbol]) if symbol in self._packed else []
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return Shelves, (self._packed | {symbol: pickle.dumps(entries) for symbol, entries in self.items()},)

    def entries(self) -> Iterator[Entry]:
        return (entry for symbol in (*self, *self._packed) for entry in self[symbol])


class Start(State):
    """The state before any item."""

    __slots__ = ("shelves",)

    def __init__(self, entries: list[Entry], make_rule: Callable[[Entry], Rule]) -> None:
        super().__init__(entries, 0, make_rule)
        self.shelves = Shelves()
        self.shelves.update(self._by_symbol)
        self._by_symbol = {}

    def _taking(self, symbol: str) -> Iterable[Entry]:
        return self.shelves[symbol]
