"""Time zones, from the tzdata package alone so that every host agrees."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import tzdata
from babel.core import get_global

from timereader._core.data import table

TZ_VERSION: str = tzdata.IANA_VERSION
# A country code may stand alone, but needs this where it is also a zone's letters, as PT is.
COUNTRY = "country:"
_FOLDER = Path(tzdata.__file__).parent
_OFFSET = re.compile(r"(?:UTC)?([+-])(0\d|1[0-4]):([0-5]\d)", re.ASCII)
_MINUTE = timedelta(minutes=1)


class Place(NamedTuple):
    country: str
    is_southern: bool


@cache
def zone_names() -> dict[str, str]:
    """Every IANA name, by its lower-case form."""
    return {name.lower(): name for name in (_FOLDER / "zones").read_text(encoding="utf-8").split()}


@cache
def places() -> dict[str, Place]:
    """The zones that people live in, in zone.tab's order."""
    lines = (_FOLDER / "zoneinfo" / "zone.tab").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {row[2]: Place(row[0], row[1].startswith("-")) for row in rows}


@cache
def _links() -> dict[str, str]:
    lines = (_FOLDER / "zoneinfo" / "tzdata.zi").read_text(encoding="utf-8").splitlines()
    return {line.split()[2]: line.split()[1] for line in lines if line.startswith("L ")}


def current_name(name: str) -> str:
    """Asia/Kolkata for Asia/Calcutta."""
    return name if name in places() else _links().get(name, name)


def place_of(name: str) -> Place | None:
    return places().get(current_name(name))


@cache
def windows_zones() -> dict[str, str]:
    """The IANA name for each Windows name, by its lower-case form."""
    mapping = get_global("windows_zone_mapping")
    return {name.lower(): "UTC" if name == "UTC" else current_name(str(zone)) for name, zone in mapping.items()}


def zone_named(name: str) -> str | None:
    """The zone for an IANA or a Windows name. Abbreviations and offsets give None: they lose clock changes."""
    plain = " ".join(name.lower().split())
    known = zone_names().get(plain)
    if known and ("/" in known or known == "UTC" or (not known.isupper() and known != "Factory")):
        return known
    return "UTC" if plain == "gmt" else windows_zones().get(plain)


def is_zone(name: str) -> bool:
    return zone_names().get(name.lower()) == name or bool(_OFFSET.fullmatch(name))


@cache
def load_zone(name: str) -> tzinfo:
    """The zone for an IANA name or an offset such as UTC+05:30; check `is_zone` first."""
    if match := _OFFSET.fullmatch(name):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3]))
        return timezone(-offset if match[1] == "-" else offset)
    with (_FOLDER / "zoneinfo" / zone_names()[name.lower()]).open("rb") as file:
        return ZoneInfo.from_file(file, key=name)


def offset_name(offset: timedelta) -> str:
    hours, minutes = divmod(abs(offset) // _MINUTE, 60)
    return f"UTC{'-' if offset < timedelta() else '+'}{hours:02}:{minutes:02}" if offset else "UTC"


@cache
def fixed(offset: timedelta | None) -> timezone:
    return timezone(offset) if offset else UTC


def spell(instant: datetime, zone: tzinfo) -> datetime:
    """The instant at the zone's offset. With a fixed offset it compares, subtracts and pickles truly."""
    return instant.astimezone(fixed(instant.astimezone(zone).utcoffset()))


def spellable(instant: datetime) -> datetime:
    """In UTC where the offset has seconds, as old local mean times do: RFC 3339 cannot spell those."""
    offset = instant.utcoffset()
    return instant.astimezone(UTC) if offset and offset.seconds % 60 else instant


@lru_cache(maxsize=1024)
def instants(wall: datetime, zone: tzinfo) -> Mapping[str, datetime]:
    """What a wall time means: one instant, or two where a clock change skipped or repeated it."""
    # The constructor is several times as quick as `replace`.
    fields = wall.year, wall.month, wall.day, wall.hour, wall.minute, wall.second, wall.microsecond
    before, after = zone.utcoffset(datetime(*fields)), zone.utcoffset(datetime(*fields, fold=1))
    first = datetime(*fields, fixed(before))
    if before == after:
        return {"only": first}
    second = wall.replace(tzinfo=fixed(after))
    if first < second:
        return {"first": first, "second": second}
    return {"later": spell(first, zone), "earlier": spell(second, zone)}


@lru_cache(maxsize=4096)
def day_start(day: date, zone: tzinfo) -> datetime:
    """Midnight, or the end of the gap where a clock change skipped it."""
    return next(iter(instants(datetime(day.year, day.month, day.day), zone).values()))


def behaviour(name: str, now: datetime) -> tuple[timedelta | None, ...]:
    """Offsets through the coming year: zones that share them need not be told apart."""
    zone = load_zone(name)
    return tuple((now + timedelta(weeks=week)).astimezone(zone).utcoffset() for week in range(53))


def distinct(names: list[str], now: datetime) -> list[str]:
    """The first of each group of zones that keep the same time."""
    if len(names) < 2:
        return names
    groups: dict[object, str] = {}
    for name in names:
        groups.setdefault(behaviour(name, now), name)
    return list(groups.values())


@cache
def abbreviations() -> dict[str, list[tuple[str, str]]]:
    """For letters such as PST, each zone meant, with the offset that the letters stand for if they fix one."""
    listed = table("policy", "zones.toml")["abbreviations"]
    return {letters: [entry.partition("@")[::2] for entry in entries] for letters, entries in listed.items()}


def zones_meant(said: str) -> list[str]:
    """The zones that a name, abbreviation, offset or country code can mean, likeliest first.

    Several may be joined by spaces. The list is empty if one is unknown.
    """
    found: list[str] = []
    for word in said.split():
        if meanings := abbreviations().get(word.upper()):
            found += [name for name, _ in meanings]
        elif match := _OFFSET.fullmatch(word):
            found.append(offset_name(load_zone(match[0]).utcoffset(None) or timedelta()))
        elif inside := country_zones(word.removeprefix(COUNTRY)):
            found += inside
        elif word.lower() in zone_names():
            found.append(zone_names()[word.lower()])
        else:
            return []
    return list(dict.fromkeys(found))


def country_zones(country: str) -> list[str]:
    if len(country) != 2:
        return []
    leading = table("policy", "zones.toml")["countries"].get(country, [])
    return list(dict.fromkeys(leading + [name for name, place in places().items() if place.country == country]))


def iana_name(name: str, *times: datetime) -> str | None:
    """For an offset such as UTC+05:30, a zone that keeps it all through the year after each of `times`, if any does."""
    if not _OFFSET.fullmatch(name):
        return name
    offset = load_zone(name).utcoffset(None) or timedelta()
    hours, rest = divmod(offset, timedelta(hours=1))
    if not rest:
        return zone_names().get(f"etc/gmt{-hours:+}")  # POSIX counts westwards
    # Most zones differ at once, and a year's offsets are slow to list.
    likely = (zone for zone in best_known() if times[0].astimezone(load_zone(zone)).utcoffset() == offset)
    return next((zone for zone in likely if all(set(behaviour(zone, time)) == {offset} for time in times)), None)


@cache
def best_known() -> list[str]:
    """The zones that have an abbreviation, and then those that have a Windows name."""
    return [zone for meanings in abbreviations().values() for zone, _ in meanings] + list(windows_zones().values())
