"""Instants that an app passes in."""

from datetime import datetime, timezone

from timereader._core.zones import fixed

_YEARS = range(1000, 9000)


def parse_instant(given: object, name: str) -> datetime:
    """An aware datetime or RFC 3339 text, at a fixed offset. Errors name the argument."""
    if isinstance(given, str):
        try:
            instant = datetime.fromisoformat(given.strip().upper())
        except ValueError:
            raise ValueError(
                f"{name} {given!r:.60} is not an RFC 3339 time such as '2026-06-10T10:00:00-04:00'"
            ) from None
    elif isinstance(given, datetime):
        instant = given
        if type(given.tzinfo) is not timezone:
            offset = given.utcoffset()
            instant = given.replace(tzinfo=None if offset is None else fixed(offset))
    else:
        raise ValueError(f"{name} must be an aware datetime or RFC 3339 text, not {type(given).__name__}")
    if instant.tzinfo is None:
        raise ValueError(f"{name} {instant.isoformat()!r} has no UTC offset; add one, such as 'Z' or '+02:00'")
    if instant.year not in _YEARS:
        raise ValueError(f"{name} {instant.isoformat()!r} is outside the years {_YEARS[0]} to {_YEARS[-1]}")
    return instant
