"""Expanding RFC 5545 rules in wall time, so that 9:00 stays 9:00 across a clock change."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from dateutil.rrule import rrulestr

from timereader._core.zones import instants, load_zone, spell

_UNTIL = re.compile(r";UNTIL=(\d{8}T\d{6}Z)")
_ELAPSED = re.compile(r"FREQ=(?:HOUR|MINUTE|SECOND)LY(?!.*BY)")


def wall_times(rule: str, start: datetime) -> Iterator[datetime]:
    """The naive times of a bare rule (FREQ=…) from a naive start."""
    return iter(rrulestr(rule, dtstart=start))


def occurrences(text: str, start: datetime, zone: str, count: int, after: datetime | None) -> list[datetime]:
    found = (start for start in _starts(text, start, zone) if after is None or start > after)
    return list(islice(found, count))


def _starts(text: str, start: datetime, zone_name: str) -> Iterator[datetime]:
    zone = load_zone(zone_name)
    rule = text.rpartition("RRULE:")[2]
    until = _UNTIL.search(rule)
    last = datetime.fromisoformat(until[1]) if until else None
    is_elapsed = bool(_ELAPSED.match(rule))
    previous = None
    # DTSTART has the wall time said, which differs from `start` if a clock change skipped it.
    said = datetime.fromisoformat(text.partition("\n")[0].rpartition(":")[2].rstrip("Z"))
    for wall in wall_times(_UNTIL.sub("", rule), start.replace(tzinfo=None) if is_elapsed else said):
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
