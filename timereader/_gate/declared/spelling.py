"""Instants in each spelling: reading a model's, and writing the tool's."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from timereader._core import zones
from timereader._core.turn import Value
from timereader._core.written import EPOCH, ISO_TIME, YEARS, iso_time
from timereader._gate.declared.call import Call, Unsettled, unreadable
from timereader._gate.wording import is_moment
from timereader._schema.forms import Spelling

EXAMPLES: dict[Spelling, str] = {
    "rfc3339": "an RFC 3339 time", "date": "a date as YYYY-MM-DD", "wall": "a local time as YYYY-MM-DDThh:mm:ss",
    "epoch_seconds": "seconds since 1970", "epoch_milliseconds": "milliseconds since 1970",
}  # fmt: skip
MOMENT = timedelta(microseconds=1)
_DAY = timedelta(days=1)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?", re.ASCII)


class Span(NamedTuple):
    """Half-open. A moment has `start == end`."""

    start: datetime | None
    end: datetime | None

    @property
    def is_moment(self) -> bool:
        return self.start == self.end


def tick(spelling: Spelling) -> timedelta:
    return timedelta(milliseconds=1) if spelling == "epoch_milliseconds" else timedelta(seconds=1)


def midnight(day: date, zone: tzinfo) -> datetime:
    return next(iter(zones.instants(datetime.combine(day, time()), zone).values()))


def whole_day(instant: datetime, zone: tzinfo) -> tuple[datetime, datetime]:
    day = instant.astimezone(zone).date()
    return midnight(day, zone), midnight(day + _DAY, zone)


def floor(instant: datetime, spelling: Spelling, zone: tzinfo) -> datetime:
    return whole_day(instant, zone)[0] if spelling == "date" else instant - (instant - EPOCH) % tick(spelling)


def ceiling(instant: datetime, spelling: Spelling, zone: tzinfo) -> datetime:
    if spelling == "date":
        return whole_day(instant - MOMENT, zone)[1]
    return instant + (EPOCH - instant) % tick(spelling)


def write(instant: datetime, spelling: Spelling, zone: tzinfo) -> str | int:
    if spelling in ("epoch_seconds", "epoch_milliseconds"):
        return (instant - EPOCH) // tick(spelling)
    local = zones.spell(instant, zone)
    if spelling == "date":
        return local.date().isoformat()
    if spelling == "wall":
        return local.replace(tzinfo=None).isoformat(timespec="seconds")
    # RFC 3339 cannot spell the seconds in the offset of an old local mean time.
    has_odd_offset = (local.utcoffset() or _DAY).seconds % 60
    return (local.astimezone(UTC) if has_odd_offset else local).isoformat(timespec="seconds")


def is_repeated(instant: datetime, zone: tzinfo) -> bool:
    return len(zones.instants(instant.astimezone(zone).replace(tzinfo=None, fold=0), zone)) > 1


def read(call: Call, name: str, raw: object, spelling: Spelling, zone: tzinfo | None) -> list[Span]:
    """Every way to read an argument. `zone` is for one without an offset."""
    text = unicodedata.normalize("NFKC", str(raw)).strip()
    try:
        found = _read_exact(name, text.upper(), spelling, zone)
    except (ValueError, OverflowError):
        raise unreadable(name, raw, EXAMPLES[spelling]) from None
    if found is None:
        values = call.read_words(name, text, EXAMPLES[spelling])
        found = [_span_of(value) for value in values if value.kind != "duration"]
    if not found or any(edge and edge.year not in YEARS for each in found for edge in each):
        raise unreadable(name, raw, EXAMPLES[spelling])
    return found


def _span_of(value: Value) -> Span:
    has_clock = is_moment(value) or (value.kind == "repeat" and value.grain in ("hour", "minute", "second"))
    return Span(value.start, value.start if has_clock else value.end)


def _read_exact(name: str, text: str, spelling: Spelling, zone: tzinfo | None) -> list[Span] | None:
    if _NUMBER.fullmatch(text) and spelling in ("epoch_seconds", "epoch_milliseconds"):
        instant = EPOCH + tick(spelling) * (float(text) if "." in text else int(text))
        return [Span(instant, instant)]
    match = ISO_TIME.fullmatch(text)
    if match is None:
        return None
    parsed = iso_time(match).moment
    if parsed.tzinfo:
        return [Span(*[zones.spell(parsed, parsed.tzinfo)] * 2)]
    if zone is None and spelling != "date":
        raise Unsettled(name)
    zone = zone or UTC
    if not match["clock"]:
        return [Span(midnight(parsed.date(), zone), midnight(parsed.date() + _DAY, zone))]
    return [Span(instant, instant) for instant in zones.instants(parsed, zone).values()]


def is_date(raw: object) -> bool:
    match = ISO_TIME.fullmatch(unicodedata.normalize("NFKC", str(raw)))
    return bool(match and not match["clock"])
