"""The declared clock of a turn. This is the one place that reads the system clock."""

from datetime import UTC, datetime
from functools import lru_cache

from timereader._core import zones
from timereader._core.errors import suggestion
from timereader._core.instant import parse_instant
from timereader._core.turn import Clock, NowSource, Window, ZoneSource


def read_now(given: datetime | str | None) -> tuple[datetime, NowSource]:
    if given is None:
        return datetime.now(UTC), "default"
    return parse_instant(given, "now"), "app"


def app_zone(given: object) -> str | None:
    """An app's IANA or Windows zone as its IANA name. Abbreviations and offsets lose clock changes, so are refused."""
    if given is None:
        return None
    name = getattr(given, "key", "UTC" if given is UTC else given)
    if not isinstance(name, str):
        raise ValueError(f"zone must be an IANA name such as 'Europe/Berlin', not {given!r}")
    return _iana_name(name)


@lru_cache(maxsize=1024)
def _iana_name(name: str) -> str:
    if known := zones.zone_named(name):
        return known
    meant = [zone for zone in zones.zones_meant(name) if "/" in zone]
    hint = f" (did you mean {meant[0]!r}?)" if meant else suggestion(name[:60], zones.places())
    raise ValueError(f"zone {name!r:.60} is not accepted: pass an IANA name such as 'Europe/Berlin'{hint}")


def turn_clock(now: datetime, source: NowSource, turn: str | None, fallback: str | None, answered: str | None) -> Clock:
    zone = turn or fallback or answered
    origin: ZoneSource = "turn" if turn else "fallback" if fallback else "answered" if answered else "unknown"
    spelled = zones.spell(now, zones.load_zone(zone) if zone else UTC)
    if spelled.second != now.second:
        spelled = now  # an old local mean time, whose offset has seconds that RFC 3339 cannot spell
    return Clock(now=spelled, now_source=source, zone=zone, zone_source=origin, tz_version=zones.TZ_VERSION)


def ui_window(given: object) -> Window | None:
    """A window from a UI: (start, end), or a mapping with those keys. One end may be None."""
    if given is None or isinstance(given, Window):
        return given
    if isinstance(given, dict) and set(given) <= {"start", "end"}:
        given = (given.get("start"), given.get("end"))
    if not isinstance(given, tuple | list) or len(given) != 2 or all(end is None for end in given):
        raise ValueError(f"window must be (start, end), not {given!r:.80}")
    start, end = (
        None if edge is None else parse_instant(edge, f"window {name}")
        for name, edge in zip(("start", "end"), given, strict=True)
    )
    if start and end and end <= start:
        raise ValueError(f"window end {end.isoformat()} is not after its start {start.isoformat()}")
    return Window(start=start, end=end)
