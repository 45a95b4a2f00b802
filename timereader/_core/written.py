"""Times as programs write them, in arguments and results alike. They need no grammar."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from timereader._core import zones

ISO_TIME = re.compile(
    r"(?P<year>\d{4})(?P<mark>[-/])(?P<month>\d\d)(?P=mark)(?P<day>\d\d)"
    r"(?:[T ](?P<clock>\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?)(?: ?(?P<half>[AP]M)\b)?"
    r"(?: ?(?P<offset>Z\b|UTC\b|GMT\b)|(?P<shift>[+-]\d\d(?::?\d\d)?)(?![\d:]))?(?:\[!?(?P<zone>[\w/+:-]{1,40})\])?"
    # Of RFC 9557's tags, those that may be ignored and the calendar that is ours.
    r"(?:\[(?:[a-z_][\w-]{0,20}=[\w-]{1,40}|!u-ca=(?:iso8601|gregory))\]){0,8})?",
    re.ASCII | re.IGNORECASE,
)
# The standard library reads these as `iso_time` would.
_USUAL_ISO_TIME = re.compile(r"[12]\d{3}-\d\d-\d\dT(?!24)\d\d:\d\d:[0-5]\d(?:Z|[+-][01]\d:[0-5]\d)?", re.ASCII)
MAIL_TIME = re.compile(
    r"\b(?:[A-Z][a-z]{2}, )?\d\d? [A-Z][a-z]{2} \d{4} \d\d:\d\d(?::\d\d)? (?:[+-]\d{4}|GMT|UTC?|[ECMP][SD]T)\b",
    re.ASCII,
)
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?)?"
    r" ?(?:(?P<half>[AP])\.? ?M\.?)?(?P<offset>Z|[+-]\d\d:?\d\d)?",
    re.ASCII | re.IGNORECASE,
)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Seconds from 1973 to 2286. In this range no count could be in another unit, or be a date such as 20230508.
_EPOCH_SECONDS = (1e8, 1e10)
_UNITS_PER_SECOND = (1, 10**3, 10**6, 10**9)
YEARS = range(2, 9999)


class Written(NamedTuple):
    """The fields that were written. Without a zone it is a wall time."""

    day: date | None = None
    clock: time | None = None
    zone: tzinfo | None = None

    @classmethod
    def of(cls, instant: datetime) -> "Written":
        return cls(instant.date(), instant.time(), instant.tzinfo)

    @property
    def moment(self) -> datetime:
        """Its first moment. It must have a day."""
        assert self.day
        return datetime.combine(self.day, self.clock or time(), self.zone)


def iso_time(match: re.Match[str]) -> Written:
    """Raises ValueError for a date, a time or a zone that does not exist."""
    day = date(int(match["year"]), int(match["month"]), int(match["day"]))
    if day.year not in YEARS:
        raise ValueError("the year is out of range")
    if not match["clock"]:
        return Written(day)
    if match["clock"] in ("24:00", "24:00:00"):
        day, clock = day + timedelta(days=1), Written(clock=time())
    else:
        clock = clock_time(match["clock"] + (match["half"] or "")) or Written()
    if clock.clock is None:
        raise ValueError("no such time")
    zone = UTC if match["offset"] else _offset(match["shift"]) if match["shift"] else None
    if match["zone"]:
        name = zones.zone_named(match["zone"]) or (match["zone"] if zones.is_zone(match["zone"]) else None)
        if name is None:
            raise ValueError("no such zone")
        named = zones.load_zone(name)
        if zone is None:
            return Written(day, clock.clock, named)
        instant = datetime.combine(day, clock.clock, zone)
        # RFC 9557: Z gives the instant alone, while any other offset must be the zone's.
        if match["shift"] and instant.astimezone(named).utcoffset() != instant.utcoffset():
            raise ValueError("the offset is not the zone's")
        return Written.of(instant.astimezone(named))
    return Written(day, clock.clock, zone)


def whole_iso_time(text: str) -> Written | None:
    """None unless all of the text is a time that exists."""
    try:
        if _USUAL_ISO_TIME.fullmatch(text):
            return Written.of(datetime.fromisoformat(text))
        match = ISO_TIME.fullmatch(text)
        return iso_time(match) if match else None
    except (ValueError, OverflowError):
        return None


def _offset(text: str) -> tzinfo:
    digits = text[1:].replace(":", "")
    offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0))
    return zones.fixed(-offset if text[0] == "-" else offset)


def clock_time(text: str) -> Written | None:
    """19:30, 19:30:00Z or 7:30pm; None for anything else."""
    match = _CLOCK.fullmatch(text)
    if not match or not (match["minute"] or match["half"]):
        return None
    hour, minute, second = (int(match[field] or 0) for field in ("hour", "minute", "second"))
    if match["half"]:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + 12 * (match["half"].upper() == "P")
    try:
        # A leap second is read as the second before it.
        clock = time(hour, minute, second - (second == 60), int((match["fraction"] or "").ljust(6, "0")[:6]))
        offset = match["offset"]
        return Written(None, clock, None if not offset else UTC if offset.upper() == "Z" else _offset(offset))
    except ValueError:
        return None


def epoch_unit(count: float) -> int | None:
    """How many of a count since 1970 make a second; None if it is no plausible time in any unit."""
    least, most = _EPOCH_SECONDS
    return next((units for units in _UNITS_PER_SECOND if least * units <= count < most * units), None)


def from_epoch(count: float, units: int) -> datetime:
    return EPOCH + timedelta(seconds=count // units, microseconds=count % units * 10**6 / units)


def mail_time(match: re.Match[str]) -> datetime | None:
    """A match of MAIL_TIME. RFC 5322 has -0000 for UTC where the writer's zone is not known."""
    from email.utils import parsedate_to_datetime

    try:
        found = parsedate_to_datetime(match[0])
    except ValueError:
        return None
    return found if found.tzinfo else found.replace(tzinfo=UTC)
