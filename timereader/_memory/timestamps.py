"""Timestamps as stores export them."""

import re
import unicodedata
from datetime import date, datetime, time
from typing import NamedTuple

from timereader import parts as p
from timereader._chat.single import read
from timereader._core import tree, zones
from timereader._core.instant import parse_instant
from timereader._core.written import EPOCH, epoch_unit, from_epoch
from timereader._read.builtin import BuiltinReader

_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?(?:E[+-]?\d+)?", re.ASCII)
_YEAR_FIRST = re.compile(r"^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:[T ] ?(\d\d?)(?=:))?", re.ASCII)
_UTC_BY_NAME = re.compile(r"(?<=\d) ?(?:UTC|GMT)$")
_SPACED_OFFSET = re.compile(r"(?<=\d) ?(?:UTC|GMT)?([+-]\d\d(?::?\d\d)?|Z)(?: [A-Z]{3,5})?$")
_FULL_YEAR = re.compile(r"\b\d{4}\b")
_LONGEST_WRITTEN = 80


class Timestamp(NamedTuple):
    instant: datetime
    has_time_of_day: bool = True


def parse_timestamp(given: object, zone: str | None, zone_hint: str = "a zone") -> Timestamp:
    """A timestamp without an offset is a wall time in `zone`, and a bare date its noon."""
    if isinstance(given, str):
        given = _from_text(given)
    if isinstance(given, int | float) and not isinstance(given, bool):
        return Timestamp(_from_epoch(given))
    if not isinstance(given, date):
        raise ValueError(f"timestamp must be RFC 3339 text or an epoch number, not {given!r:.60}")
    moment = given if isinstance(given, datetime) else datetime.combine(given, time(12))
    if moment.utcoffset() is None:
        if zone is None:
            raise ValueError(f"timestamp {given.isoformat()!r} has no UTC offset, so it needs {zone_hint}")
        moment = moment.replace(tzinfo=zones.load_zone(zone))
    return Timestamp(parse_instant(moment, "timestamp"), isinstance(given, datetime))


def _from_text(given: str) -> float | date:
    text = " ".join(unicodedata.normalize("NFKC", given).upper().replace("−", "-").split())
    if _NUMBER.fullmatch(text):
        return float(text)
    text = _YEAR_FIRST.sub(_padded, text)
    if ":" in text:
        text = _UTC_BY_NAME.sub("Z", _SPACED_OFFSET.sub(r"\1", text))
    try:
        return datetime.fromisoformat(text) if ":" in text or "T" in text else date.fromisoformat(text)
    except ValueError:
        if written := _from_words(given.strip()):
            return written
        raise ValueError(
            f"timestamp {given!r:.60} does not name one time for certain; write it as '2026-06-10T10:00:00-04:00'"
        ) from None


def _from_words(text: str) -> date | None:
    """A full date such as "8 May 2023 13:56" or "21.06.2023", if the careful policy has no question about it."""
    if len(text) > _LONGEST_WRITTEN or not _FULL_YEAR.search(text):
        return None
    readings = BuiltinReader().read(text, "en")
    if [reading.quote for reading in readings] != [text]:
        return None
    part = readings[0].parts
    if not tree.is_written_out(part):
        return None
    value = read(text, EPOCH, "UTC").mentions[0].value
    if value is None or value.start is None:
        return None
    if not tree.holds(part, p.Clock):
        return value.start.date() if value.grain == "day" else None
    return value.start if tree.holds(part, p.Zoned) else value.start.replace(tzinfo=None)


def _padded(match: re.Match[str]) -> str:
    year, _, month, day, hour = match.groups()
    return f"{year}-{month:0>2}-{day:0>2}" + (f"T{hour:0>2}" if hour else "")


def _from_epoch(count: float) -> datetime:
    if units := epoch_unit(count):
        return from_epoch(count, units)
    raise ValueError(f"timestamp {count!r:.60} is not epoch seconds or milliseconds between 1973 and 2286")
