"""Putting a message's send time in front of it, and taking it off again."""

import re
from datetime import datetime
from typing import Literal, Never

from timereader._clock.clock import app_zone, read_now
from timereader._core.errors import refuse_unknown
from timereader._core.stamps import CURRENT_TIME_LINE, STAMP, stamp_for

Origin = Literal["chat", "gateway", "subagent", "scheduled", "heartbeat", "internal"]
_IS_STAMPED_BY_ORIGIN = {
    "chat": True,
    "gateway": True,
    "subagent": True,
    "scheduled": True,
    "heartbeat": False,
    "internal": False,
}
_LEADING_STAMP = re.compile(rf"[\s\ufeff]*{STAMP.pattern}", re.ASCII)
_STAMP_AND_SPACE = re.compile(rf"{STAMP.pattern} ?", re.ASCII)


def stamp(
    text: str,
    now: datetime | str | None = None,
    zone: str | None = None,
    *,
    origin: Origin = "chat",
    enabled: bool | None = None,
    **unknown: Never,
) -> str:
    """The text after `[Wed 2026-06-10 10:00 EDT] `, unless it tells its time already.

    `now` is when the message was sent. Heartbeats and internal turns get no stamp; `enabled` overrides `origin`.
    """
    refuse_unknown(unknown)
    _check_is_text(text)
    prefix = stamp_for(read_now(now)[0], app_zone(zone))
    return f"{prefix} {text}" if wants_stamp(origin, enabled) and not tells_its_time(text) else text


def unstamp(text: str) -> str:
    """The text without its stamps, wherever they stand: a model may echo one anywhere in its reply."""
    _check_is_text(text)
    return _STAMP_AND_SPACE.sub("", text)


def wants_stamp(origin: object, enabled: object) -> bool:
    by_origin = _IS_STAMPED_BY_ORIGIN.get(re.sub(r"[\s_-]", "", origin).lower()) if isinstance(origin, str) else None
    if by_origin is None:
        raise ValueError(f"unknown origin {origin!r:.60}; the origins are {', '.join(_IS_STAMPED_BY_ORIGIN)}")
    if enabled is not None and not isinstance(enabled, bool):
        raise ValueError(f"enabled must be True, False or None, not {enabled!r:.60}")
    return by_origin if enabled is None else enabled


def tells_its_time(text: str) -> bool:
    return bool(_LEADING_STAMP.match(text) or CURRENT_TIME_LINE.search(text))


def _check_is_text(text: object) -> None:
    if not isinstance(text, str):
        raise ValueError(f"text must be a str, not {type(text).__name__}")
