"""A mention on its way to being a reading."""

from dataclasses import dataclass, replace

from timereader import parts as p
from timereader._core import tree
from timereader._read.grammar.tokens import Tokens
from timereader._read.parse.chart import Item

_MAX_QUOTED = 200


@dataclass(slots=True)
class Found:
    first: int
    stop: int
    part: p.Part
    item: Item | None = None

    @property
    def needs_a_zone(self) -> bool:
        return tree.holds(self.part, p.Clock) and not tree.holds(self.part, (p.Zoned, p.Unclear))

    def widened(self, first: int, stop: int, reason: p.Unclear, tokens: Tokens) -> "Found":
        """An unclear mention over more tokens, which tells the words that were read from those that were not."""
        sides = [tokens.quote(a, b) for a, b in ((first, self.first), (self.stop, stop)) if a < b]
        read, unread = tokens.quote(self.first, self.stop), " … ".join(sides)
        return Found(first, stop, replace(reason, read=read[:_MAX_QUOTED], unread=unread[:_MAX_QUOTED]))
