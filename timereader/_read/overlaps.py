"""Comparing the readings that different readers made of one text."""

from collections.abc import Iterable

from timereader import parts as p
from timereader._core import tree
from timereader._core.limits import MAX_MENTIONS
from timereader._read.port import Reading

_MAX_QUOTED = 200


def overlapping(readings: Iterable[Reading], start: int, end: int) -> list[Reading]:
    return [reading for reading in readings if reading.start < end and start < reading.end]


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def implies(whole: p.Part, other: p.Part) -> bool:
    """Whether `whole` says all that `other` does: "Friday 5pm" implies "at 5"."""
    if whole == other:
        return True
    said = tree.factors(whole.part if isinstance(whole, p.Zoned) else whole)
    open_clocks = [p.Clock(each.hour, each.minute, each.second) for each in said if isinstance(each, p.Clock)]
    return all(piece in said or piece in open_clocks for piece in tree.factors(other))


def partly_read(text: str, read: Reading, start: int, end: int) -> Reading:
    """A reading widened over time words that touch it and were not understood."""
    start, end = min(start, read.start), max(end, read.end)
    sides = filter(has_words, (text[start : read.start].strip(), text[read.end : end].strip()))
    unread = " … ".join(sides)[:_MAX_QUOTED]
    if isinstance(read.parts, p.Unclear) or not unread:
        return Reading(text[start:end], start, p.Unclear("unsupported"), read.tense)
    return Reading(
        text[start:end], start, p.Unclear("partial", read.parts, read.quote[:_MAX_QUOTED], unread), read.tense
    )


def in_order(text: str, readings: Iterable[Reading]) -> list[Reading]:
    """Readings that keep the port: those that overlap become one question, and so do too many."""
    row: list[Reading] = []
    for reading in sorted(readings, key=lambda each: (each.start, -each.end)):
        if not row or row[-1].end <= reading.start:
            row.append(reading)
        elif not isinstance(row[-1].parts, p.Unclear) or reading.end > row[-1].end:
            row[-1] = partly_read(text, row[-1], reading.start, reading.end)
    if len(row) > MAX_MENTIONS:
        return [Reading(text[row[0].start : row[-1].end], row[0].start, p.Unclear("too_many"))]
    return row
