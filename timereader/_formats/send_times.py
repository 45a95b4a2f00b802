"""When a message was sent, as logs write it."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache
from typing import NamedTuple

from timereader._core import zones
from timereader._core.instant import parse_instant
from timereader._core.written import epoch_unit, from_epoch
from timereader._formats.event import Event

TIME_KEYS = ("timestamp", "created_at", "createdAt", "created")
_COUNT = re.compile(r"\d{9,19}(?:\.\d+)?", re.ASCII)
_LONGEST_TIME = 80
# Before four, "tomorrow" is itself a question.
_WAKING_DAY = (time(4), time(23, 59))


class SendTime(NamedTuple):
    """If `instant` is a guess, `between` has the extremes of what it may really be."""

    instant: datetime
    between: tuple[datetime, ...] = ()


def sent_at(event: Event, sent: SendTime) -> Event:
    return event._replace(sent=sent.instant, sent_between=sent.between)


def send_time(given: object, name: str, zone: str | None) -> SendTime:
    """RFC 3339 or an epoch count. A time with no offset may be the person's own or UTC, so it needs their `zone`."""
    if isinstance(given, str) and len(given) <= _LONGEST_TIME:
        return _remembered(given, name, zone)
    return _send_time(given, name, zone)


def _send_time(given: object, name: str, zone: str | None) -> SendTime:
    if isinstance(given, str) and _COUNT.fullmatch(given):
        given = float(given)
    if isinstance(given, int | float) and not isinstance(given, bool) and (units := epoch_unit(given)):
        return SendTime(from_epoch(given, units))
    try:
        return SendTime(parse_instant(given, name))
    except ValueError:
        if zone is None or (wall := _wall_time(given)) is None:
            raise
    if isinstance(given, str) and ":" not in given:
        return on_day(wall.date(), zone)
    return at_wall_time(wall, zone)


# Each request of a chat brings all its earlier times again.
_remembered = lru_cache(maxsize=8192)(_send_time)


def at_wall_time(wall: datetime, zone: str | None) -> SendTime:
    local, universal = _in_zone(wall, zone), _in_zone(wall, None)
    return SendTime(local, (universal,) if local != universal else ())


def on_day(day: date, zone: str | None) -> SendTime:
    noon, *extremes = (_in_zone(datetime.combine(day, clock), zone) for clock in (time(12), *_WAKING_DAY))
    return SendTime(noon, tuple(extremes))


def in_utc(given: object) -> object:
    """For a source whose times are in UTC even where they do not say so."""
    if isinstance(given, list) and len(given) == 2 and all(isinstance(count, int) for count in given):
        return given[0]  # seconds and nanoseconds, as OpenTelemetry's JavaScript SDK writes a time
    wall = _wall_time(given)
    return wall.replace(tzinfo=UTC) if wall else given


def _in_zone(wall: datetime, zone: str | None) -> datetime:
    return parse_instant(wall.replace(tzinfo=zones.load_zone(zone) if zone else UTC), "a send time")


def _wall_time(given: object) -> datetime | None:
    if isinstance(given, str) and not _COUNT.fullmatch(given):
        with suppress(ValueError):
            given = datetime.fromisoformat(given.strip())
    return given if isinstance(given, datetime) and given.tzinfo is None else None
