"""Writing an instant in a declared spelling, and rounding it to what that can hold."""

from datetime import datetime, timedelta, tzinfo

from timereader._core import zones
from timereader._core.written import EPOCH

MOMENT = timedelta(microseconds=1)
_DAY = timedelta(days=1)


def tick(spelling: str) -> timedelta:
    return timedelta(milliseconds=1) if spelling == "epoch_milliseconds" else timedelta(seconds=1)


def whole_day(instant: datetime, zone: tzinfo) -> tuple[datetime, datetime]:
    day = instant.astimezone(zone).date()
    return zones.day_start(day, zone), zones.day_start(day + _DAY, zone)


def floor(instant: datetime, spelling: str, zone: tzinfo) -> datetime:
    return whole_day(instant, zone)[0] if spelling == "date" else instant - (instant - EPOCH) % tick(spelling)


def ceiling(instant: datetime, spelling: str, zone: tzinfo) -> datetime:
    if spelling == "date":
        return whole_day(instant - MOMENT, zone)[1]
    return instant + (EPOCH - instant) % tick(spelling)


def write(instant: datetime, spelling: str, zone: tzinfo) -> str | int:
    if spelling in ("epoch_seconds", "epoch_milliseconds"):
        return (instant - EPOCH) // tick(spelling)
    local = zones.spell(instant, zone)
    if spelling == "date":
        return local.date().isoformat()
    if spelling == "wall":
        return local.replace(tzinfo=None).isoformat(timespec="seconds")
    return zones.spellable(local).isoformat(timespec="seconds")


def is_repeated(instant: datetime, zone: tzinfo) -> bool:
    return len(zones.instants(instant.astimezone(zone).replace(tzinfo=None, fold=0), zone)) > 1
