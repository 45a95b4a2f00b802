"""Instants that an app passes in."""

import re
from datetime import UTC, datetime, timedelta, timezone

from timereader._core.zones import fixed, is_zone, load_zone, zone_named

_FIRST_YEAR, _LAST_YEAR = 1000, 8999
# The bounds are instants, and hold those years at any offset: what was taken once is taken again in another zone.
_EARLIEST = datetime(_FIRST_YEAR, 1, 1, tzinfo=UTC) - timedelta(days=1)
_LATEST = datetime(_LAST_YEAR + 1, 1, 1, tzinfo=UTC) + timedelta(days=1)
_LEAP_SECOND = re.compile(r"(?<=[T ]\d\d:\d\d:)60")
_SUFFIX = re.compile(r"(?:\[(?P<critical>!?)(?P<zone>[\w./+:-]+)\])?(?P<tags>(?:\[!?[a-z_][\w-]*=[\w-]+\])*)", re.ASCII)
_CRITICAL_TAG = re.compile(r"\[!(?!u-ca=(?:iso8601|gregory)\])")


def parse_instant(given: object, name: str) -> datetime:
    """An aware datetime or RFC 3339 or 9557 text, at a fixed offset. Errors name the argument."""
    if isinstance(given, str):
        instant = _from_text(given, name)
    elif isinstance(given, datetime):
        instant = given
        if type(given.tzinfo) is not timezone:
            offset = given.utcoffset()
            instant = given.replace(tzinfo=None if offset is None else fixed(offset))
    else:
        raise ValueError(f"{name} must be an aware datetime or RFC 3339 text, not {type(given).__name__}")
    if instant.tzinfo is None:
        raise ValueError(f"{name} {instant.isoformat()!r} has no UTC offset; add one, such as 'Z' or '+02:00'")
    # The year is much quicker to compare than the instant.
    if not (_FIRST_YEAR <= instant.year <= _LAST_YEAR or _EARLIEST <= instant < _LATEST):
        raise ValueError(f"{name} {instant.isoformat()!r} is outside the years {_FIRST_YEAR} to {_LAST_YEAR}")
    return instant


def _from_text(given: str, name: str) -> datetime:
    """A leap second is read as the second before it. Of an RFC 9557 suffix, only what is marked critical counts."""
    text, bracket, rest = given.strip().partition("[")
    try:
        instant = datetime.fromisoformat(_LEAP_SECOND.sub("59", text.upper()))
    except ValueError:
        instant = None
    suffix = _SUFFIX.fullmatch(bracket + rest)
    if instant is None or suffix is None:
        raise ValueError(f"{name} {given!r:.60} is not an RFC 3339 time such as '2026-06-10T10:00:00-04:00'")
    if _CRITICAL_TAG.search(suffix["tags"]):
        raise ValueError(f"{name} {given!r:.80} has a critical tag that is not supported")
    if suffix["critical"]:
        zone = suffix["zone"] if is_zone(suffix["zone"]) else zone_named(suffix["zone"])
        if zone is None:
            raise ValueError(f"{name} {given!r:.80} names an unknown zone")
        # Z and -00:00 give the instant alone, and so suit any zone.
        has_offset = instant.tzinfo and not text.upper().endswith(("Z", "-00:00")) and _EARLIEST <= instant < _LATEST
        if has_offset and instant.astimezone(load_zone(zone)).utcoffset() != instant.utcoffset():
            raise ValueError(f"{name} {given!r:.80} has an offset that is not its zone's")
    return instant
