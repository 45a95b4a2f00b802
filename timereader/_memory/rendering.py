"""Memories as one dated block for a prompt."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any, Never

from timereader._chat.settings import Settings
from timereader._clock.clock import app_zone
from timereader._core.errors import refuse_unknown
from timereader._memory.dating import date_memory, memory_settings
from timereader._memory.records import day_of, memory_of, own_time
from timereader._settle.policy import Policy

TEMPORAL_GUIDANCE = (
    "These notes apply to the block of memories only. Each memory is one line. The date in brackets at its start is "
    "the day it was recorded; a line without one has no known date. Count a relative time in a memory, such as "
    '"yesterday" or "last month", from that memory\'s own date, not from today. A date in brackets after such words '
    "has already been worked out that way. The reference date is that of the newest memory, and need not be today. "
    "Where memories conflict, the most recent one wins."
)
_HEADER = "Reference date (most recent memory): "
_OPENING_BRACKET = re.compile(r"^([^\w\[［]*)(?=[\[［])")


def render(
    memories: Iterable[Mapping[str, Any] | str],
    zone: str,
    locale: str | Sequence[str] | None = None,
    policy: str | Policy = "unattended",
    *,
    annotate: bool = True,
    **unknown: Never,
) -> str:
    """The memories in their order, a line each, dated in the person's zone.

    A memory is a mapping with `text` and `timestamp` (a list where it has several sources), or an undated str.
    """
    refuse_unknown(unknown)
    if isinstance(memories, str | bytes | Mapping) or not isinstance(memories, Iterable):
        raise ValueError(f"memories must be a list of memories, not {type(memories).__name__}")
    home = app_zone(zone)
    if home is None:
        raise ValueError("zone is needed: a memory's date is the person's, such as in 'Europe/Berlin'")
    settings = memory_settings(locale, policy)
    entries = []
    for index, given in enumerate(memories):
        try:
            entries.append(_entry(given, home, settings if annotate else None))
        except ValueError as error:
            raise ValueError(f"memories[{index}]: {error}") from None
    latest = max((day for day, _ in entries if day), default=None)
    header = [f"{_HEADER}{latest}"] if latest else []
    return "\n".join(header + [_line(day, text) for day, text in entries])


def _entry(given: object, zone: str, settings: Settings | None) -> tuple[date | None, str]:
    if isinstance(given, str):
        return None, given
    if not isinstance(given, Mapping):
        raise ValueError(f"a memory must be a str or a mapping with text and timestamp, not {type(given).__name__}")
    memory = memory_of(given, zone)
    text = memory.text
    if settings and (said_at := own_time(memory)):
        own = memory_settings(memory.locale, settings.policy) if memory.locale else settings
        text = date_memory(text, said_at, memory.zone, own).text
    return day_of(max(memory.times), memory.zone or zone) if memory.times else None, text


def _line(day: date | None, text: str) -> str:
    """With no line break a memory cannot start an entry, and with its first bracket escaped cannot date itself."""
    text = " ".join(filter(None, (line.strip() for line in text.splitlines())))
    return f"- [{day}] {text}" if day else "- " + _OPENING_BRACKET.sub(r"\1\\", text)
