"""Finding the text, the time and the zone in a store's record."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from timereader._clock.clock import app_zone
from timereader._core.zones import load_zone
from timereader._memory.timestamps import Timestamp, parse_timestamp

# The first name of each group wins. Of the others, a record may have only one.
_TEXT_NAMES = ("text", "content", "memory", "message")
_TIME_NAMES = ("timestamp", "now", "createdat", "sentat", "saidat", "time", "datetime", "date", "ts")
_ZONE_NAMES = ("zone", "timezone", "tz")


@dataclass(frozen=True, slots=True)
class Memory:
    """`times` holds a time for each source of the memory: none if it is undated."""

    text: str
    times: tuple[Timestamp, ...]
    zone: str | None
    locale: str | None


def memory_of(
    record: Mapping[Any, Any],
    zone: str | None,
    text_field: str | None = None,
    time_field: str | None = None,
    zone_hint: str = "a zone",
) -> Memory:
    fields = {_plain(str(name)): value for name, value in record.items() if value is not None}
    text = _field(fields, (_plain(text_field),) if text_field else _TEXT_NAMES)
    if not isinstance(text, str):
        found = "is missing or null" if text is None else f"must be a string, not {type(text).__name__}"
        raise ValueError(f"the field {text_field or 'text'!r} {found}")
    zone = app_zone(_unless_blank(_field(fields, _ZONE_NAMES))) or zone
    given = _field(fields, (_plain(time_field),) if time_field else _TIME_NAMES)
    sources = map(_unless_blank, given if isinstance(given, list | tuple) else [given])
    times = tuple(parse_timestamp(source, zone, zone_hint) for source in sources if source is not None)
    return Memory(text, times, zone, _unless_blank(fields.get("locale")))


def own_time(memory: Memory) -> Timestamp | None:
    """The time that the memory's words count from. Sources of different days leave "yesterday" open."""
    if len(memory.times) < 2:
        return memory.times[0] if memory.times else None
    if len({day_of(each, memory.zone or "UTC") for each in memory.times}) > 1:
        return None
    latest = max(memory.times)
    return latest if len(set(memory.times)) == 1 else Timestamp(latest.instant, has_time_of_day=False)


def day_of(timestamp: Timestamp, zone: str) -> date:
    return timestamp.instant.astimezone(load_zone(zone)).date()


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def _unless_blank(value: Any) -> Any:
    return None if isinstance(value, str) and not value.strip() else value


def _field(fields: dict[str, Any], names: tuple[str, ...]) -> Any:
    present = [name for name in names if name in fields]
    if len(present) > 1 and present[0] != names[0]:
        raise ValueError(f"either {present[0]!r} or {present[1]!r} could be the {names[0]}; name the one to use")
    return fields[present[0]] if present else None
