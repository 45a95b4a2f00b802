"""Expanding RFC 5545 rules in wall time, so that 9:00 stays 9:00 across a clock change."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice

from dateutil.rrule import rrulestr

from timereader._core.zones import instants, load_zone, spell

DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_END = re.compile(r";(?:UNTIL|COUNT)=\w+")
_UNTIL = re.compile(r";UNTIL=(\d{8}T\d{6}Z)")
_ELAPSED = re.compile(r"FREQ=(?:HOUR|MINUTE|SECOND)LY(?!.*BY)")
_STEPS = {
    "SECONDLY": timedelta(seconds=1), "MINUTELY": timedelta(minutes=1), "HOURLY": timedelta(hours=1),
    "DAILY": timedelta(days=1), "WEEKLY": timedelta(weeks=1),
}  # fmt: skip
# No clock change moves a wall time by more.
_MARGIN = timedelta(hours=3)


def parts_of(text: str) -> dict[str, str]:
    return dict(part.split("=") for part in text.rpartition("RRULE:")[2].split(";"))


def without_its_end(text: str) -> str:
    return _END.sub("", text)


def last_day_said(text: str, zone: str | None) -> date | None:
    until = _UNTIL.search(text)
    return datetime.fromisoformat(until[1]).astimezone(load_zone(zone or "UTC")).date() if until else None


def falls_at(text: str, clock: time) -> bool:
    parts = parts_of(text)
    said = (("BYHOUR", clock.hour), ("BYMINUTE", clock.minute))
    return all(str(number) in parts.get(key, str(number)).split(",") for key, number in said)


def wall_times(rule: str, start: datetime) -> Iterator[datetime]:
    """The naive times of a bare rule (FREQ=…) from a naive start."""
    return iter(rrulestr(rule, dtstart=start))


def occurrences(text: str, start: datetime, zone: str, count: int, after: datetime | None) -> list[datetime]:
    found = (each for each in _starts(text, start, zone, after) if after is None or each > after)
    return list(islice(found, count))


def _starts(text: str, start: datetime, zone_name: str, after: datetime | None) -> Iterator[datetime]:
    zone = load_zone(zone_name)
    rule = text.rpartition("RRULE:")[2]
    until = _UNTIL.search(rule)
    last = datetime.fromisoformat(until[1]) if until else None
    previous = None
    # DTSTART has the wall time said, which differs from `start` if a clock change skipped it.
    said = datetime.fromisoformat(text.partition("\n")[0].rpartition(":")[2].rstrip("Z"))
    parts, is_elapsed = parts_of(rule), bool(_ELAPSED.match(rule))
    said = start.replace(tzinfo=None) if is_elapsed else said
    if after and after > start and "COUNT" not in parts and parts["FREQ"] in _STEPS:
        # Whole intervals are skipped, so that the cost does not depend on the distance.
        step = _STEPS[parts["FREQ"]] * int(parts.get("INTERVAL", 1))
        said += max((after.astimezone(zone).replace(tzinfo=None) - _MARGIN - said) // step, 0) * step
    for wall in wall_times(_UNTIL.sub("", rule), said):
        if is_elapsed:
            instant = spell(wall.replace(tzinfo=start.tzinfo), zone)
        else:
            # RFC 5545 takes a skipped time at the offset before the gap, and a repeated one the first time.
            instant = next(iter(instants(wall, zone).values()))
        if last and instant > last:
            return
        if previous is None or instant > previous:
            previous = instant
            yield instant
