"""Splitting a list into a mention per item: "Monday and Thursday at 9" is two times."""

from collections.abc import Iterator

from timereader import parts as p
from timereader._core import tree
from timereader._read.coverage.found import Found
from timereader._read.parse.chart import Item
from timereader.parts import Part


def split_list(mention: Found) -> list[Found]:
    if mention.item is None or "listing" not in mention.item.kind:
        return [mention]
    lists = {node for node in tree.walk(mention.part) if isinstance(node, p.Several)}
    if not lists or tree.holds(mention.part, p.Every):
        return [mention]
    cuts = sorted(_cuts(mention.item))
    listed = lists.pop()
    if lists or len(cuts) + 1 != len(listed.parts):
        return [Found(mention.first, mention.stop, p.Unclear("unsupported"))]
    edges = [mention.first, *(edge for cut in cuts for edge in cut), mention.stop]
    return [
        Found(edges[2 * index], edges[2 * index + 1], _with_item(mention.part, listed, item))
        for index, item in enumerate(listed.parts)
    ]


def _with_item(whole: Part, listed: p.Several, item: Part) -> Part:
    return tree.rewrite(tree.shared_with(item, whole), lambda node: item if node == listed else None)


def _cuts(item: Item) -> Iterator[tuple[int, int]]:
    """Where the words that a rule marks with ^ separate the items. A marked time opens the next item."""
    for index, child in enumerate(item.children):
        if item.rule and index in item.rule.cuts:
            yield child.first, child.stop if child.value is True else child.first
        else:
            yield from _cuts(child)
