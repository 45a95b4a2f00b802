"""Finding the instants and the full dates in a result's text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import tzinfo
from typing import NamedTuple

from timereader import parts as p
from timereader._clock.clock import turn_clock
from timereader._core import tree, zones
from timereader._core.written import EPOCH, ISO_TIME, MAIL_TIME, Written, iso_time, mail_time
from timereader._ledger.parser import Parser
from timereader._localize.notes import Field, Note, is_an_id, note_for
from timereader._resolve.candidate import Unresolvable
from timereader._resolve.resolver import candidates

# A time inside a link, a path or a name is part of that.
_GLUED_BEFORE = re.compile(r"(?:[A-Za-z0-9][_./\\-]|[A-Za-z0-9_/\\#@]|(?://|[?&])[^\s\"',|]*)\Z")
_GLUED_AFTER = re.compile(r"[A-Za-z0-9_@/\\]|[-.:+][A-Za-z0-9]")
_LABEL = re.compile(r"([A-Za-z][\w-]{0,39})[\"']? ?[:=] ?[\"']?\Z")
_ZONE_AFTER = re.compile(
    r" ?([+-]\d\d):?(\d\d)\b(?: [A-Z]{3,5}\b)?| \(?([A-Z]{2,4}|[A-Z]\w+(?:/[A-Z][\w-]+){1,2})\b\)?"
)
_ALL_DAY = re.compile(r"(?i)\ball[ _-]?day\b(?![\"']? ?[:=] ?(?:false|no|0))")
_YEAR = re.compile(r"(?<![\dA-Za-z_:-])(?:19|20|21)\d\d(?![\dA-Za-z_:]|-\d\d-)")
_REACH = 60
_LOOK_BACK = 200
_NO_CLOCK = turn_clock(EPOCH, "app", "UTC", None, None)


class Noted(NamedTuple):
    start: int
    end: int
    note: Note


def notes_in(text: str, field: Field, home: str | None, parser: Parser) -> list[Noted]:
    found = []
    for start, end, written in sorted(_times(text, parser), key=lambda found_time: found_time[0]):
        before = text[max(start - _LOOK_BACK, 0) : start]
        if _GLUED_BEFORE.search(before) or _GLUED_AFTER.match(text, end):
            continue
        label = _LABEL.search(before[-_REACH:])
        is_whole = end - start == len(text)
        line = before.rpartition("\n")[2][-_REACH:] + text[start : end + _REACH].partition("\n")[0]
        own = field if is_whole else Field(label[1] if label else "", None, bool(_ALL_DAY.search(line)))
        if not (label and is_an_id(label[1])) and (note := note_for(written, own, home)):
            found.append(Noted(start, end, note))
    return found


def _times(text: str, parser: Parser) -> Iterator[tuple[int, int, Written]]:
    reached = 0
    for match in ISO_TIME.finditer(text):
        yield from _written_out(text, reached, match.start(), parser)
        reached = match.end()
        with suppress(ValueError, OverflowError):
            written, after = iso_time(match), _ZONE_AFTER.match(text, match.end())
            if after and written.clock is not None and not written.zone and (zone := _zone(after)):
                written, reached = written._replace(zone=zone), after.end()
            yield match.start(), reached, written
    yield from _written_out(text, reached, len(text), parser)


def _zone(match: re.Match[str]) -> tzinfo | None:
    """Not letters with several meanings, such as CST."""
    if match[1]:
        name: str | None = f"{match[1]}:{match[2]}"
    elif len(meanings := zones.abbreviations().get(match[3], [])) == 1:
        name = meanings[0][1] or meanings[0][0]
    else:
        name = zones.zone_named(match[3])
    return zones.load_zone(name) if name and zones.is_zone(name) else None


def _written_out(text: str, start: int, end: int, parser: Parser) -> Iterator[tuple[int, int, Written]]:
    """Only the words around a year are read, since a date without one names no day for certain."""
    reached = start
    for year in _YEAR.finditer(text, start, end):
        low, high = max(year.start() - _REACH, reached), min(year.end() + _REACH, end)
        low, stop = max(low, text.rfind("\n", low, year.start()) + 1), text.find("\n", year.end(), high)
        if year.start() < reached:
            continue
        mail = MAIL_TIME.search(text, low, high)
        if mail and mail.start() < year.start() < mail.end():
            reached, instant = mail.end(), mail_time(mail)
            yield from [(*mail.span(), Written.of(instant))] if instant else ()
            continue
        around = text[low : high if stop < 0 else stop]
        for reading in parser.for_text(around).read_either(around):
            if reading.start <= year.start() - low < reading.end:
                reached = low + reading.end
                if written := _only_meaning(reading.parts, parser):
                    yield low + reading.start, reached, written


def _only_meaning(part: p.Part, parser: Parser) -> Written | None:
    if not tree.is_written_out(part) or tree.size(part) > 1:
        return None
    zoned = next((node for node in tree.walk(part) if isinstance(node, p.Zoned)), None)
    try:
        found = candidates(part, parser.scene(_NO_CLOCK))
    except Unresolvable:
        return None
    starts = {candidate.start for candidate in found if candidate.start}
    if tree.holds(part, p.Clock) and zoned and zoned.stated:
        return Written.of(starts.pop()) if len(starts) == 1 else None
    days = {start.date() for start in starts}
    # A weekday that the result gives is not worth repeating.
    return Written(days.pop()) if len(days) == 1 and not tree.holds(part, p.Weekday) else None
