"""A memory with its dates: as notes in its text, and as events."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Never

from timereader._chat.settings import Settings, make_settings, settings_for
from timereader._clock.clock import app_zone, read_now, turn_clock, ui_window
from timereader._core.errors import refuse_unknown
from timereader._core.limits import check_text
from timereader._core.turn import Record
from timereader._memory.anchors import Anchor
from timereader._memory.dater import Dater, Found
from timereader._memory.notes import Bare
from timereader._memory.timestamps import Timestamp
from timereader._settle.policy import Policy

_POSSESSIVE = re.compile(r"['’]s\b", re.IGNORECASE)


class Event(Record):
    """When something in a memory happened. The window is half-open, and an open end is None."""

    quote: str
    span: tuple[int, int]
    start: datetime | None
    end: datetime | None
    approximate: bool = False

    def overlaps(self, start: datetime | str | None, end: datetime | str | None) -> bool:
        """Whether the event may lie in the half-open window from `start` to `end`."""
        window = ui_window((start, end))
        assert window
        is_over = self.end and window.start and self.end <= window.start
        return not is_over and not (self.start and window.end and window.end <= self.start)


class Dated(NamedTuple):
    text: str
    events: list[Event]


def annotate(
    text: str,
    now: datetime | str | None = None,
    zone: str | None = None,
    locale: str | Sequence[str] | None = None,
    policy: str | Policy = "unattended",
    **unknown: Never,
) -> str:
    """The text with a date after each relative time: "yesterday [2023-05-07]".

    `now` is when the text was said, where no stamp, heading or header in it tells. With the zone unknown nothing is
    resolved, and the text comes back as it was.
    """
    refuse_unknown(unknown)
    return date_memory(text, Timestamp(read_now(now)[0]), app_zone(zone), memory_settings(locale, policy)).text


def events(
    text: str,
    now: datetime | str | None = None,
    zone: str | None = None,
    locale: str | Sequence[str] | None = None,
    policy: str | Policy = "unattended",
    **unknown: Never,
) -> list[Event]:
    """The windows of the relative times and the dates in a text that was said at `now`."""
    refuse_unknown(unknown)
    return date_memory(text, Timestamp(read_now(now)[0]), app_zone(zone), memory_settings(locale, policy)).events


def memory_settings(locale: str | Sequence[str] | None, policy: str | Policy) -> Settings:
    return make_settings(None, locale, policy, None, None)


def date_memory(text: str, said_at: Timestamp, zone: str | None, settings: Settings) -> Dated:
    if not isinstance(text, str):
        check_text(text)
    # Read without its notes, an annotated text is the very text that was read the first time.
    bare = Bare(text)
    check_text(bare.text)
    if zone is None:
        return Dated(text, [])
    own = Anchor(turn_clock(said_at.instant, "app", zone, None, None), said_at.has_time_of_day)
    found = Dater(bare, own, settings_for(settings, bare.text)).times()
    windows = []
    for each in found:
        start, end = bare.in_original(each.start, each.end)
        window = each.dating
        windows.append(
            Event(
                quote=text[start:end], span=(start, end), start=window.start, end=window.end,
                approximate=each.is_approximate,
            )
        )  # fmt: skip
    return Dated(_with_notes(text, bare, found), windows)


def _with_notes(text: str, bare: Bare, found: list[Found]) -> str:
    pieces, reached = [], 0
    for each in found:
        if not each.is_relative:
            continue
        possessive = _POSSESSIVE.match(bare.text, each.end)
        end = possessive.end() if possessive else each.end
        label = f"about {each.dating.label}" if each.is_approximate else each.dating.label
        present = bare.notes.get(end) or bare.notes.get(each.end)
        if present is None:
            place = bare.in_original(each.start, end)[1]
            pieces += [text[reached:place], f" [{label}]"]
            reached = place
        elif present != label:
            return text  # It was dated against another time, so this one is not the memory's own.
    return "".join(pieces) + text[reached:]
