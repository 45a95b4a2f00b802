"""Hearing a tool's result, as JSON or prose. Exact stamps and epoch fields need no grammar."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from itertools import count
from typing import NamedTuple, cast

from timereader import parts as p
from timereader._core import zones
from timereader._core.names import is_a_zone_key, is_named, purpose_of, words_of
from timereader._core.turn import Value
from timereader._core.written import ISO_TIME, Written, clock_time, epoch_unit, from_epoch, iso_time, whole_iso_time
from timereader._ledger.acts import Act, Say, Skip
from timereader._ledger.assistant import MAX_PROSE, times_in_prose
from timereader._ledger.entries import MAX_QUOTE, Entry, Facet, Ledger, Purpose, Speaker, Wording
from timereader._ledger.eviction import MAX_ENTRIES
from timereader._ledger.parser import Moment, Parser
from timereader._ledger.states import Offered
from timereader._text.cues import Cued
from timereader._text.markdown import plain_prose

MAX_RESULT = 2_000_000
_MAX_IDS = 4
_LONGEST_ID = 40
_ID_WORDS = frozenset({"id", "uid", "uuid", "number", "code", "ref", "key"})
_DIGIT, _SPACE, _NOT_LATIN = re.compile(r"\d"), re.compile(r"\s"), re.compile(r"[^\x00-\u024f]")
_DAY, _MINUTE = timedelta(days=1), timedelta(minutes=1)
_OFFERED, _PLAIN, _RANGE = Offered(), Wording(), Wording("range")


class Stamp(NamedTuple):
    start: Written
    end: Written | None = None
    purpose: str | None = None

    @property
    def has_a_clock(self) -> bool:
        return self.start.day is None or self.start.clock is not None


class _Finds:
    """The exact times of a result, each with its words and the ids of its records, and the prose that is left."""

    def __init__(self) -> None:
        self.stamps: dict[Stamp, tuple[str, list[str]]] = {}
        self.prose: dict[str, None] = {}
        # Fields that have nothing more to give. The rows of a result repeat most of theirs.
        self.spent: set[tuple[str, str]] = set()

    def add(self, stamp: Stamp, quote: str, record: str | None) -> None:
        ids = self.stamps.setdefault(stamp, (quote, []))[1]
        if record and record not in ids and len(ids) <= _MAX_IDS:
            ids.append(record)

    def scan(self, text: str, record: str | None = None) -> None:
        def take(match: re.Match[str]) -> str:
            with suppress(ValueError, OverflowError):
                # "2026-06-11 at 7pm" is left to the grammar too, which joins the two.
                self.add(Stamp(written := iso_time(match)), match[0], record)
                return match[0] if written.clock is None and len(text) < MAX_PROSE else " "
            return " "

        self.prose[ISO_TIME.sub(take, text)] = None


def result_acts(
    ledger: Ledger, parser: Parser, moment: Moment, content: object, speaker: Speaker = "tool"
) -> Iterator[Act]:
    """What the person pasted is heard so too: it offers times, and asks for none."""
    finds, is_whole = _Finds(), True
    if isinstance(content, str):
        is_whole, content = len(content) <= MAX_RESULT, parsed(content[:MAX_RESULT])
    if isinstance(content, str):
        finds.scan(content)
    else:
        is_whole = _walk(content, finds) and is_whole
    prose = "\n".join(finds.prose)
    # Spacing and punctuation between stamps hold no time, however much of them there is.
    is_whole = is_whole and not re.search(r"\d|[^\W\d]{3} [^\W\d]{3}", prose[MAX_PROSE:])
    prose = plain_prose(prose[:MAX_PROSE])
    parser = parser.for_text(prose)
    readings = parser.read_either(prose) if prose.strip() else []
    is_whole = is_whole and not any(reading.parts == p.Unclear("too_many") for reading in readings)
    stamps = sorted(finds.stamps, key=lambda stamp: stamp.purpose == "record")
    # Times of day are numbered in their order, for "the second one".
    options, entries = count(1), []
    for number, stamp in enumerate(stamps[:MAX_ENTRIES], ledger.next_id):
        is_an_option = stamp.has_a_clock and stamp.purpose != "record"
        state = Offered(option=next(options)) if is_an_option else _OFFERED
        entries.append(_entry(number, state, stamp, *finds.stamps[stamp], ledger, moment, speaker))
    if readings:
        cued = Cued(prose, parser.locales, [(reading.start, reading.end) for reading in readings])
        for _, entry in times_in_prose(ledger, parser, moment, speaker, readings, cued):
            is_an_option = entry.offer is not None and "clock" in entry.facets and entry.purpose != "record"
            entries.append(replace(entry, state=Offered(option=next(options))) if is_an_option else entry)
    home = zones.load_zone(moment.clock.zone or "UTC")
    if left_out := [edge for stamp in stamps[MAX_ENTRIES:] for edge in _in_both_zones(stamp, home)]:
        yield Skip(left_out)
    if not is_whole:
        yield Skip()
    yield Say(entries)


def _in_both_zones(stamp: Stamp, home: tzinfo) -> Iterator[Written]:
    for edge in filter(None, (stamp.start, stamp.end)):
        yield edge
        if edge.day and edge.zone:
            yield Written.of(edge.moment.astimezone(home))


def parsed(text: str) -> object:
    """JSON, or the repr of a dict or a list, which is what many frameworks make of a tool's return value."""
    body = text.lstrip("\ufeff \t\r\n")
    if body.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(body)
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(body) if len(body) <= MAX_PROSE and "\\" not in body else text
    return text


def _walk(content: object, finds: _Finds) -> bool:
    """False if the limit was reached."""
    pending: list[tuple[str, object, str | None]] = [("", content, None)]
    left = MAX_RESULT
    # Python values may refer to each other. They are kept here so that their ids are not used again.
    opened: dict[int, object] = {}
    while pending and left > 0:
        key, value, record = pending.pop()
        left -= len(value) + 1 if isinstance(value, str) else 1
        if isinstance(value, Mapping | list | tuple):
            if id(value) in opened:
                continue
            opened[id(value)] = value
        if isinstance(value, Mapping):
            pending += _record(value, record, finds)[::-1]
        elif isinstance(value, list | tuple):
            pending += [(key, item, record) for item in reversed(value)]
        elif written := _exact(key, value):
            finds.add(Stamp(written, None, purpose_of(words_of(key))), str(value), record)
        elif isinstance(value, str) and isinstance(inner := parsed(value[:MAX_RESULT]), dict | list):
            pending.append((key, inner, record))
        elif isinstance(value, str) and _may_hold_a_time(key, value):
            text = value[:MAX_RESULT]
            finds.scan(text, record)
            if not ISO_TIME.search(text):  # a stamp would gain the next record's id
                finds.spent.add((key, value))
    return left > 0


def _may_hold_a_time(key: str, text: str) -> bool:
    opening = text[:200]
    has_a_number_among_words = _DIGIT.search(opening) and _SPACE.search(opening)
    return bool(has_a_number_among_words or _NOT_LATIN.search(opening)) or is_named("timely", words_of(key))


class _Field(NamedTuple):
    """An exact time in one field of an object."""

    written: Written
    purpose: str | None
    quote: str


def _record(fields: Mapping[object, object], outer: str | None, finds: _Finds) -> list[tuple[str, object, str | None]]:
    """Takes an object's own times, joining a start with its end and a date with its hour. Returns the other fields."""
    named = [(str(key), value) for key, value in fields.items()]
    ids = (str(value) for key, value in named if _is_an_id(key) and isinstance(value, str | int))
    record = next((name for name in ids if len(name) <= _LONGEST_ID), outer)
    zone = _zone_in(named)
    times: list[_Field] = []
    rest: list[tuple[str, object, str | None]] = []
    for key, value in named:
        if key[:1].isdigit() and (written := _exact("", key)):
            times.append(_Field(written, None, key))
        if isinstance(value, str) and value[:1].isalpha():
            # Most fields are plain words.
            if (key, value) not in finds.spent and _may_hold_a_time(key, value):
                rest.append((key, value, record))
            else:
                finds.spent.add((key, value))
        elif isinstance(value, int | float) and not epoch_unit(value):
            continue
        elif written := _exact(key, value) or _nested(key, value):
            is_wall = written.zone is None and written.clock is not None and written.day is not None
            if is_wall:
                written = written._replace(zone=UTC if {"utc", "gmt"} & set(words_of(key)) else zone)
            times.append(_Field(written, purpose_of(words_of(key)), _quote(value)))
        else:
            rest.append((key, value, record))
    for stamp, quote in _stamps(_on_their_day(times)):
        finds.add(stamp, quote, record)
    return rest


def _on_their_day(times: list[_Field]) -> list[_Field]:
    """An object's lone times of day are on its date, if it has just one."""
    dates = [time for time in times if time.written.clock is None and time.purpose not in ("record", "birth", "end")]
    if len(dates) != 1:
        return times
    day = dates[0].written.day
    return [
        time if time.written.day or time.purpose == "end" else time._replace(written=time.written._replace(day=day))
        for time in times
    ]


def _stamps(times: list[_Field]) -> Iterator[tuple[Stamp, str]]:
    timed = [time for time in times if time.written.clock]
    start = next((time for time in timed if time.purpose == "start"), None)
    end = next((time for time in timed if time.purpose == "end"), None)
    if start and end and start.written.day:
        first, last = start.written, end.written
        last = last._replace(day=last.day or first.day, zone=last.zone or first.zone)
        first = first._replace(zone=first.zone or last.zone)
        if first.moment < last.moment:
            yield Stamp(first, last), f"{start.quote} {end.quote}"
            times = [time for time in times if time not in (start, end)]
    for time in times:
        yield Stamp(time.written, None, time.purpose), time.quote


@lru_cache(maxsize=1024)
def _is_an_id(key: str) -> bool:
    return not _ID_WORDS.isdisjoint(words_of(key)[-1:])


def _quote(value: object) -> str:
    if not isinstance(value, str) and isinstance(value, Mapping):
        return next(str(inner) for name, inner in value.items() if _exact(str(name), inner))
    return str(value)


def _zone_in(named: list[tuple[str, object]]) -> tzinfo | None:
    names = (zones.zone_named(value) for key, value in named if is_a_zone_key(key) and isinstance(value, str))
    return next((zones.load_zone(name) for name in names if name), None)


def _nested(key: str, value: object) -> Written | None:
    """`"start": {"dateTime": …, "timeZone": …}` is one time."""
    if not isinstance(value, Mapping) or len(value) > 3 or purpose_of(words_of(key)) not in ("start", "end"):
        return None
    named = [(str(name), inner) for name, inner in value.items()]
    found = [written for name, inner in named if (written := _exact(name, inner))]
    if len(found) != 1:
        return None
    return found[0]._replace(zone=_zone_in(named)) if found[0].clock is not None and not found[0].zone else found[0]


def _exact(key: str, value: object) -> Written | None:
    if isinstance(value, date):
        value = value.isoformat()
    if type(value) is bool or not isinstance(value, (str, int, float)):
        return None
    if isinstance(value, str):
        if not value[:1].isdigit() or len(value) > MAX_QUOTE:
            return None
        if written := whole_iso_time(value):
            return written
        if not re.fullmatch(r"[0-9]{9,19}(?:\.[0-9]+)?", value):
            return None if is_named("length", words_of(key)) else clock_time(value)
        value = float(value)
    units = epoch_unit(value)
    return Written.of(from_epoch(value, units)) if units and is_named("timely", words_of(key)) else None


def _entry(
    number: int,
    state: Offered,
    stamp: Stamp,
    quote: str,
    ids: list[str],
    ledger: Ledger,
    moment: Moment,
    speaker: Speaker,
) -> Entry:
    clock, (start, end, purpose) = moment.clock, stamp
    facets: tuple[Facet, ...] = (
        ("clock",) if start.day is None else ("day",) if start.clock is None else ("day", "clock")
    )
    home = zones.load_zone(clock.zone or "UTC")
    first = _instant(start._replace(day=start.day or clock.now.date()), home)
    last = _instant(end, home) if end else first + (_DAY if start.clock is None else _MINUTE)
    is_home = start.zone is None or (clock.zone and first.utcoffset() == first.astimezone(home).utcoffset())
    value = Value(
        kind="span" if end else "point", start=first, end=last, grain="day" if start.clock is None else "minute",
        zone=clock.zone if is_home else _zone_name(first),
    )  # fmt: skip
    return Entry(
        number, ledger.turn, speaker, quote[:MAX_QUOTE], clock.now, state, clock.zone, facets, (value,),
        wording=_RANGE if end else _PLAIN, purpose=cast("Purpose | None", purpose), ids=tuple(ids[:_MAX_IDS]),
    )  # fmt: skip


def _instant(written: Written, home: tzinfo) -> datetime:
    moment = written.moment
    if isinstance(written.zone, timezone) and not moment.microsecond:
        return moment  # an offset has no clock changes
    wall = moment.replace(tzinfo=None, microsecond=0)
    instant = next(iter(zones.instants(wall, written.zone or home).values()))
    # RFC 3339 cannot spell the seconds in the offset of an old local mean time.
    return wall.replace(tzinfo=UTC) if (instant.utcoffset() or _DAY).seconds % 60 else instant


def _zone_name(instant: datetime) -> str:
    name = zones.offset_name(instant.utcoffset() or timedelta())
    return name if zones.is_zone(name) else "UTC"
