"""Resolving a memory's times against the memory's own date."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, Never

from timereader import parts as p
from timereader._chat.evaluation import evaluate, scene_for
from timereader._chat.settings import Settings, make_settings
from timereader._chat.state import Message, State
from timereader._core import tree
from timereader._core.errors import refuse_unknown
from timereader._core.limits import check_text
from timereader._core.stamps import blank_stamps
from timereader._core.turn import Clock, Record
from timereader._guard.clock import app_zone, read_now, turn_clock, ui_window
from timereader._ledger.linking import linked
from timereader._memory.notes import Bare, Dating, dating
from timereader._memory.timestamps import Timestamp
from timereader._read.port import Reading, run_reader
from timereader._settle.policy import Policy

_NO_HISTORY = State()
_CONTEXT = 400
_SHORTEST_PIECE = 50
_POSSESSIVE = re.compile(r"['’]s\b", re.IGNORECASE)
# A note inside a link, a path or a name in code would break it.
_CODE_BEFORE = re.compile(r"(?:[/\\_=@#`]|[A-Za-z0-9]\.|/\S*-)\Z")
_CODE_AFTER = re.compile(r"[_=@`]|\.[a-z]|[/\\][A-Za-z0-9]|\(\)")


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


class _Found(NamedTuple):
    start: int
    end: int
    dating: Dating
    is_relative: bool
    is_approximate: bool


def annotate(
    text: str,
    now: datetime | str | None = None,
    zone: str | None = None,
    locale: str | Sequence[str] = "en",
    policy: str | Policy = "unattended",
    **unknown: Never,
) -> str:
    """The text with a date after each relative time: "yesterday [2023-05-07]".

    `now` is when the text was said. With the zone unknown nothing is resolved, and the text comes back as it was.
    """
    refuse_unknown(unknown)
    return date_memory(text, Timestamp(read_now(now)[0]), app_zone(zone), memory_settings(locale, policy)).text


def events(
    text: str,
    now: datetime | str | None = None,
    zone: str | None = None,
    locale: str | Sequence[str] = "en",
    policy: str | Policy = "unattended",
    **unknown: Never,
) -> list[Event]:
    """The windows of the relative times and the dates in a text that was said at `now`."""
    refuse_unknown(unknown)
    return date_memory(text, Timestamp(read_now(now)[0]), app_zone(zone), memory_settings(locale, policy)).events


def memory_settings(locale: str | Sequence[str], policy: str | Policy) -> Settings:
    return make_settings(None, locale, policy, None, None)


def date_memory(text: str, said_at: Timestamp, zone: str | None, settings: Settings) -> Dated:
    if not isinstance(text, str):
        check_text(text)
    # Read without its notes, an annotated text is the very text that was read the first time.
    bare = Bare(text)
    check_text(bare.text)
    if zone is None:
        return Dated(text, [])
    clock = turn_clock(said_at.instant, "app", zone, None, None)
    found = list(_times(blank_stamps(bare.text), clock, settings, said_at.has_time_of_day))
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


def _with_notes(text: str, bare: Bare, found: list[_Found]) -> str:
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


def _times(text: str, clock: Clock, settings: Settings, knows_time_of_day: bool) -> Iterator[_Found]:
    reached = 0
    for own, offset, piece, readings in _pieces(text, range(len(text)), settings):
        message = Message(clock, linked(piece, readings, (), clock.zone, doubts_changes=False))
        mentions = evaluate(settings, _NO_HISTORY, message).turn.mentions
        scene = scene_for(settings, _NO_HISTORY, message)
        for reading, mention in zip(readings, mentions, strict=True):
            start, end, value, part = offset + reading.start, offset + reading.end, mention.value, reading.parts
            if start not in own or start < reached or value is None or value.kind not in ("point", "span"):
                continue
            if not _dates_something(reading) or _is_in_code(text, start, end):
                continue
            if not knows_time_of_day and _counts_hours(part):
                continue
            reached = end
            window = dating(part, mention, value, scene.in_zone(value.zone or scene.zone_name))
            yield _Found(start, end, window, _is_relative(part), value.approximate or _counts_ages(part))


def _pieces(text: str, own: range, settings: Settings) -> Iterator[tuple[range, int, str, list[Reading]]]:
    """A text with more times than one turn holds is read in halves, with context so that no phrase is cut."""
    margin = min(_CONTEXT, len(own))
    offset = max(own.start - margin, 0)
    piece = text[offset : own.stop + margin]
    readings = run_reader(settings.reader, piece, settings.reader_info.locale)
    is_too_many = any(isinstance(each.parts, p.Unclear) and each.parts.reason == "too_many" for each in readings)
    if is_too_many and len(own) > _SHORTEST_PIECE:
        yield from _pieces(text, own[: len(own) // 2], settings)
        yield from _pieces(text, own[len(own) // 2 :], settings)
    elif readings:
        yield own, offset, piece, readings


def _dates_something(reading: Reading) -> bool:
    """Not "now", "at 7" or "two days later", nor a "Friday" or "summer" that no tense makes a particular one."""
    part = reading.parts
    if isinstance(tree.core(part), p.Now) or tree.is_time_of_day(part) or tree.holds(part, p.Earlier):
        return False
    return tree.cycle(part) is None or reading.tense is not None or tree.holds(part, p.Bound)


def _is_relative(part: p.Part) -> bool:
    """Whether the words count from when they were said. A date that only lacks its year does not."""
    nodes = list(tree.walk(part))
    if any(isinstance(node, p.Rel | p.Now) or (isinstance(node, p.Step) and not node.anchor) for node in nodes):
        return True
    return tree.cycle(part) in (7, 30)


def _lengths_from_now(part: p.Part) -> Iterator[p.Duration]:
    for node in tree.walk(part):
        if isinstance(node, p.Shift | p.Stretch) and isinstance(node.anchor, p.Now):
            yield node.by if isinstance(node, p.Shift) else node.length


def _counts_hours(part: p.Part) -> bool:
    return any(tree.UNIT_DAYS[length.unit] < 1 for length in _lengths_from_now(part))


def _counts_ages(part: p.Part) -> bool:
    return any(length.unit in ("decade", "century") for length in _lengths_from_now(part))


def _is_in_code(text: str, start: int, end: int) -> bool:
    return bool(_CODE_BEFORE.search(text, max(start - 80, 0), start) or _CODE_AFTER.match(text, end))
