"""The window that a question asks about, to filter memories by."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, Never

from timereader import parts as p
from timereader._chat.evaluation import parser_of
from timereader._chat.settings import settings_for
from timereader._chat.state import State
from timereader._clock.clock import app_zone, read_now, turn_clock
from timereader._core import tree
from timereader._core.errors import refuse_unknown
from timereader._core.limits import check_text
from timereader._core.stamps import blank_stamps
from timereader._core.turn import CLOCK_GRAINS, Clock
from timereader._ledger.linking import linked
from timereader._ledger.parser import Parser
from timereader._memory.dating import Event, memory_settings
from timereader._read.port import Reading, Tense
from timereader._resolve.candidate import DAY, Candidate, Scene
from timereader._resolve.conventions import defaults
from timereader._settle.outcome import Said
from timereader._text.prose import Prose

# A filter may be wide, but must not leave out what was meant, so it keeps every reading of these.
_LEFT_OPEN = dict.fromkeys(("year", "which_one", "next_weekday", "small_hours"), "ask")
_EARLIEST, _LATEST = datetime(10, 1, 1, tzinfo=UTC), datetime(9999, 6, 1, tzinfo=UTC)


class _Window(NamedTuple):
    span: tuple[int, int]
    start: datetime | None
    end: datetime | None
    is_approximate: bool


def query_window(
    question: str,
    now: datetime | str | None = None,
    zone: str | None = None,
    locale: str | Sequence[str] | None = None,
    **unknown: Never,
) -> Event | None:
    """The window that a question is about, or None for no filter. `now` is when it was asked.

    It is None too while the zone is unknown, and where some of the question's time words could not be read.
    """
    refuse_unknown(unknown)
    check_text(question, "question")
    settings, clock = memory_settings(locale, "unattended"), turn_clock(*read_now(now), app_zone(zone), None, None)
    if clock.zone is None:
        return None
    settings = settings_for(settings, question)
    parser = replace(
        parser_of(settings, State(language=settings.language)), policy=settings.policy.model_copy(update=_LEFT_OPEN)
    )
    found = list(_windows(blank_stamps(question), parser, clock))
    windows = list(filter(None, found))
    if not windows or len(windows) < len(found):
        return None
    first, last = min(window.span[0] for window in windows), max(window.span[1] for window in windows)
    start, end = _around([(window.start, window.end) for window in windows])
    is_rough = any(window.is_approximate for window in windows)
    return (
        Event(quote=question[first:last], span=(first, last), start=start, end=end, approximate=is_rough)
        if start or end
        else None
    )


def _around(windows: list[tuple[datetime | None, datetime | None]]) -> tuple[datetime | None, datetime | None]:
    """The window that holds them all. It is open on a side where one of them is."""
    starts = [start for start, _ in windows if start]
    ends = [end for _, end in windows if end]
    return min(starts) if len(starts) == len(windows) else None, max(ends) if len(ends) == len(windows) else None


def _windows(text: str, parser: Parser, clock: Clock) -> Iterator[_Window | None]:
    """None stands for words that limit the question in a way that is not known."""
    text = Prose(text, "recall", parser.locales).without("no_window")
    question = Prose(text, "recall", parser.locales)
    readings, scene = parser.read(text), parser.scene(clock)
    vague = list(_vague(question, readings, scene))
    exact = [
        reading
        for reading in readings
        if not any(window.span[0] < reading.end and reading.start < window.span[1] for window in vague)
        if not (tree.is_time_of_day(reading.parts) or isinstance(tree.core(reading.parts), p.Duration | p.Now))
        if not tree.holds(reading.parts, p.Every)
    ]
    # In "what happened recently, since Monday?" the exact words decide.
    yield from vague if not exact else ()
    for said in linked(text, exact, (), clock.zone, doubts_changes=False):
        yield _of_reading(said, _direction(question, said.reading), parser, clock)


def _vague(question: Prose, readings: list[Reading], scene: Scene) -> Iterator[_Window]:
    """Those that are no part of a longer phrase: the 最近 of 最近三天, the "long ago" of "not long ago"."""
    rows: dict[str, dict[str, Any]] = defaults()["recall"]["vague"]
    found = [(span, key) for key in rows if (span := next(question.spans(key), None))]
    longer = [span for span, _ in found] + [
        (reading.start, reading.end) for reading in readings if not isinstance(reading.parts, p.Unclear)
    ]
    for span, key in found:
        if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in longer):
            first, last = rows[key].get("from"), rows[key]["to"]
            start = None if first is None else scene.midnight(scene.today + first * DAY)
            yield _Window(span, start, scene.midnight(scene.today + (last + 1) * DAY), True)


def _direction(question: Prose, reading: Reading) -> Tense | None:
    """The reader's tense alone would have "can you find my notes of Friday" look ahead."""
    if question.has("back"):
        return "past"
    if question.has("ahead"):
        return None if reading.tense == "past" else "future"
    return "past" if reading.tense == "past" else None


def _of_reading(said: Said, direction: Tense | None, parser: Parser, clock: Clock) -> _Window | None:
    reading, scene = replace(said.reading, tense=direction, confirm=False), parser.scene(clock)
    outcome = parser.outcome(replace(said, reading=reading), clock)
    if outcome.reason or outcome.doubt or tree.holds(reading.parts, p.Earlier):
        return None
    today = scene.day(scene.today).window
    facing = [
        candidate
        for candidate in outcome.candidates
        if not (direction == "past" and candidate.start and candidate.start >= today[1])
        if not (direction == "future" and candidate.end and candidate.end <= today[0])
    ]
    found = facing or outcome.candidates
    start, end = _around([_widened(reading.parts, candidate, scene) for candidate in found])
    return _Window((reading.start, reading.end), start, end, any(candidate.approximate for candidate in found))


def _widened(part: p.Part, candidate: Candidate, scene: Scene) -> tuple[datetime | None, datetime | None]:
    """People remember a distance only roughly, and an hour hardly at all."""
    start, end, core = candidate.start, candidate.end, tree.core(part)
    if start is None or end is None:
        return start, end
    if isinstance(core, p.Shift | p.Stretch) and isinstance(core.anchor, p.Now):
        return _around_a_distance(core, start, end, candidate.approximate, scene)
    if tree.holds(part, p.Clock):
        return _whole_days(start, end, scene)
    if candidate.approximate and candidate.grain not in CLOCK_GRAINS:
        margin = timedelta(days=defaults()["recall"]["about_a_date"])
        return _whole_days(start - margin, end + margin, scene)
    return start, end


def _around_a_distance(
    distance: p.Shift | p.Stretch, start: datetime, end: datetime, is_approximate: bool, scene: Scene
) -> tuple[datetime, datetime]:
    """For "three weeks ago" or "the last three weeks". The window never grows across the present."""
    widths = defaults()["recall"]
    length = distance.by if isinstance(distance, p.Shift) else distance.length
    unit_days = tree.UNIT_DAYS[length.unit]
    if is_approximate:
        least = widths["about_least_days"] if unit_days >= 1 else 0
        days = max(tree.length_in_days(length) * widths["about_share"], unit_days, least)
    elif isinstance(distance, p.Shift) and unit_days != 1:
        days = unit_days * widths["plain_units"]
    else:
        days = 0
    margin = min(timedelta(days=days), (start - _EARLIEST) / 2, (_LATEST - end) / 2)
    is_a_point = isinstance(distance, p.Shift)
    if end <= scene.now or start < scene.now:
        start, end = start - margin, min(end + margin, scene.now) if is_a_point else end
    else:
        start, end = max(start - margin, scene.now) if is_a_point else start, end + margin
    return _whole_days(start, end, scene) if unit_days >= 1 else (start, end)


def _whole_days(start: datetime, end: datetime, scene: Scene) -> tuple[datetime, datetime]:
    return scene.midnight(start.astimezone(scene.zone).date()), scene.midnight(scene.last_day(end) + DAY)
