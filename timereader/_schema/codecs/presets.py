"""A look-back out of a few fixed ones, such as 24h, 7d and 30d. The shortest that covers the request is right."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from timereader._schema.fields import Field
from timereader._schema.sent import Sent, Setting, Window


def next_shorter(sent: Window, field: Field, read: Callable[[Field], Sent | None], setting: Setting) -> datetime | None:
    """Where the next shorter choice starts; now, if this is the shortest."""
    own = _start(sent, setting)
    if own is None or own >= setting.now:
        return None
    starts = (_start(read(replace(field, value=choice)), setting) for choice in field.slot.choices)
    return min((start for start in starts if start and own < start < setting.now), default=setting.now)


def _start(sent: Sent | None, setting: Setting) -> datetime | None:
    """Of a window that reaches to now."""
    if not isinstance(sent, Window) or sent.start is None or sent.start.readings[0].day is None:
        return None
    start, end = (_instant(edge.readings[0].moment, setting) if edge else None for edge in (sent.start, sent.end))
    return start if end is None or end.date() >= setting.now.astimezone(end.tzinfo).date() else None


def _instant(moment: datetime, setting: Setting) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=setting.zone or UTC)
