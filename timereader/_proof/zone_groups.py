"""Finding the times that a reply gives as one moment in several zones: in a sentence, a table's row or a list."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from timereader._core import zones
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._text.blocks import Line
from timereader._text.spans import Span

_OPENING = re.compile(r"[\s,，)）]*[(（\[=→]\s*")
_SLASH = re.compile(r"[\s)）]*[/／|·•]\s*")
_COMMA = re.compile(r"[\s)）]*[,，、;]\s*")
_LETTERS = re.compile(r"(?<![A-Za-z])(?:(?:UTC|GMT) ?([+−-])(\d\d?)(?::?(\d\d))?|[A-Z]{2,4}(?![A-Za-z]))")
_LONGEST_LABEL = 40
_LARGEST_GROUP = 12


class Link(IntEnum):
    """How surely two times are meant as one: in a list, across a slash, or by brackets or words."""

    BESIDE = 1
    SLASHED = 2
    EQUATED = 3


class ZonedTime(NamedTuple):
    """A time of day, or the two ends of a range, and its `link` to the one before. `zone` is None if none was said."""

    edges: tuple[TimePoint, ...]
    zone: str | None
    link: Link = Link.BESIDE

    @property
    def span(self) -> Span:
        return self.edges[0].span


def zone_groups(reply: Reply, home: str | None) -> Iterator[list[ZonedTime]]:
    for line in reply.lines:
        for cell in line.cells:
            yield from _in_prose(reply, cell, home)
        if line.is_row:
            yield from _without_repeats(_in_row(reply, line, home))
    for is_timed, group in groupby((_as_item(reply, line, home) for line in reply.lines), key=bool):
        yield from _without_repeats(list(filter(None, group))) if is_timed else ()


def _without_repeats(group: list[ZonedTime]) -> Iterator[list[ZonedTime]]:
    """A zone that comes twice shows a list of different times."""
    if 1 < len(group) == len({zoned.zone for zoned in group}) <= _LARGEST_GROUP:
        yield group


def _times(reply: Reply, cell: Span, home: str | None) -> list[ZonedTime]:
    found = []
    for (start, end), group in groupby(reply.within(cell), key=lambda point: point.span):
        edges = tuple(group)
        if all(edge.clock for edge in edges) and len({edge.zone for edge in edges}) == 1:
            near = reply.phrases.spans(
                "own_time", (max(start - _LONGEST_LABEL, cell[0]), min(end + _LONGEST_LABEL, cell[1]))
            )
            gaps = (reply.prose[end:opening] + reply.prose[closing:start] for opening, closing in near)
            is_own = any(not gap.strip(" (（:：の的") for gap in gaps)
            found.append(ZonedTime(edges, edges[0].zone or (home if is_own else None)))
    return found


def _in_prose(reply: Reply, cell: Span, home: str | None) -> Iterator[list[ZonedTime]]:
    group: list[ZonedTime] = []
    times = _times(reply, cell, home)
    links = [None, *(_link(reply, *pair) for pair in pairwise(times)), None]
    for index, zoned in enumerate(times):
        link = links[index]
        # In "9am PT (noon ET), or 5pm BST (9am PT)" the weakest link parts two moments.
        is_parting = link is None or any(other and other > link for other in links[max(index - 1, 0) : index + 2])
        if is_parting or len(group) == _LARGEST_GROUP or any(member.zone == zoned.zone for member in group):
            yield from _without_repeats(group)
            group = []
        group.append(zoned._replace(link=link or Link.BESIDE))
    yield from _without_repeats(group)


def _link(reply: Reply, first: ZonedTime, second: ZonedTime) -> Link | None:
    gap = (first.span[1], second.span[0])
    if gap[1] - gap[0] > 2 * _LONGEST_LABEL or len(first.edges) != len(second.edges):
        return None
    text = reply.phrases.without("own_time", span=gap)
    is_zoned = bool(first.zone and second.zone)
    if _OPENING.fullmatch(text):
        return Link.EQUATED if is_zoned and "→" not in text else Link.BESIDE
    is_worded = reply.says("that_is", gap) or reply.says("is", gap)
    if is_worded and reply.only_says(gap, "own_time", "that_is", "is", "articles") and not reply.ends_a_sentence(gap):
        return Link.EQUATED if is_zoned else Link.BESIDE
    if is_zoned and _SLASH.fullmatch(text):
        return Link.BESIDE if first.edges[0].clock == second.edges[0].clock else Link.SLASHED
    is_listed = _COMMA.fullmatch(text) or (reply.says("or", gap) and reply.only_says(gap, "or", "own_time", "articles"))
    return Link.BESIDE if is_zoned and is_listed else None


def _in_row(reply: Reply, line: Line, home: str | None) -> list[ZonedTime]:
    found = []
    for cell, title in zip(line.cells[: 4 * _LARGEST_GROUP], line.header, strict=False):
        times = _times(reply, cell, home)
        if len(times) == 1 and (zone := times[0].zone or _zone_of(reply, title, home)):
            # Under "Departs (ET)" and "Arrives (PT)" they are two times.
            rest = _LETTERS.sub(
                "", reply.phrases.without("time_labels", span=(title[0], min(title[1], title[0] + _LONGEST_LABEL)))
            )
            is_bare = not any(map(str.isalnum, rest))
            found.append(
                ZonedTime(times[0].edges, zone, Link.EQUATED if is_bare and not times[0].zone else Link.BESIDE)
            )
    days = [point for point in reply.within((line.start, line.end)) if point.dates and not point.clock] if found else []
    if len(days) == 1:
        found[0] = found[0]._replace(edges=tuple(replace(edge, dates=days[0].dates) for edge in found[0].edges))
    return [zoned._replace(link=min(zoned.link, found[0].link)) for zoned in found]


def _as_item(reply: Reply, line: Line, home: str | None) -> ZonedTime | None:
    """A line that is one time and its zone: "9:00 PDT", "London: 5 PM", "| Tokyo | 1 AM |"."""
    times = _times(reply, (line.cells[0][0], line.end), home) if line.cells else []
    if len(times) != 1:
        return None
    start, end = times[0].span
    sides = [side for side in ((line.cells[0][0], start), (end, line.end)) if not reply.only_says(side, "own_time")]
    if len(sides) > 1:
        return None
    labelled = _zone_of(reply, sides[0], home) if sides else None
    zone = (times[0].zone or labelled) if labelled or not sides else None
    return ZonedTime(times[0].edges, zone) if zone else None


def _zone_of(reply: Reply, label: Span, home: str | None) -> str | None:
    text = reply.prose[slice(*label)].strip() if label[1] - label[0] <= 2 * _LONGEST_LABEL else ""
    for match in _LETTERS.finditer(text):
        if match[1]:
            return f"{match[1].replace('−', '-')}{int(match[2]):02}:{match[3] or '00'}"
        if match[0] in zones.abbreviations():
            return match[0]
    if text and reply.says("own_time", label):
        return home
    return " ".join(reply.parser.places(text)[:3]) or None if len(text.split()) <= 4 else None
