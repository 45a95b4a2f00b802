"""This, next and last: one turn of something that comes round."""

from datetime import datetime

from timereader import parts as p
from timereader._core import tree
from timereader._resolve import units
from timereader._resolve.candidate import CYCLE_FORKS, DAY, Candidate, Scene, Unresolvable, without

_LEAP_DAY = p.Date(month=2, day=29)


def of_rel(part: p.Rel, scene: Scene) -> list[Candidate]:
    if part.unit == "weekend":
        count = max(abs(part.offset), 1)
        return of_step(
            p.Step("next" if part.offset > 0 else "last" if part.offset else "this", p.Weekend(), count),
            scene,
        )
    found = units.unit_around(scene, part.unit, scene.now, part.offset, scene.today)
    if part.unit == "day" and part.offset and scene.is_small_hours:
        unslept = scene.day(scene.today + (part.offset - 1) * DAY)
        return [found.picked("small_hours", "", "calendar"), unslept.picked("small_hours", "", "waking")]
    return [found]


def occurrences(part: p.Part, scene: Scene, low: datetime, high: datetime) -> list[list[Candidate]]:
    """The part's turns that touch a window, in order, in a row for each way to read the part."""
    rows: dict[object, list[Candidate]] = {}
    for turn in scene.resolve(part, scene.framed((low, high))):
        picks = without(turn.picks, CYCLE_FORKS)
        rows.setdefault(frozenset(picks.items()), []).append(turn.with_picks(picks))
    return [sorted(row, key=lambda turn: turn.window) for row in rows.values()]


def of_step(part: p.Step, scene: Scene) -> list[Candidate]:
    cycle = tree.cycle(part.part)
    if cycle is None:
        return scene.resolve(part.part, scene)
    if cycle < 7:
        return _of_a_time_of_day(part, scene)
    reach = (cycle + 8) * (part.count + 1) * DAY * (4 if part.part == _LEAP_DAY else 1)
    if part.anchor is not None:
        return [
            turn.with_picks(anchor.picks | turn.picks)
            for anchor in scene.resolve(part.anchor, scene)
            for row in occurrences(part.part, scene, anchor.window[0] - reach, anchor.window[1] + reach)
            for turn in _counted(part, row, *anchor.window)
        ]
    start, end = scene.day(scene.today).window
    rows = occurrences(part.part, scene, start - reach, end + reach)
    return [turn for row in rows for turn in _from_today(part, row, scene, start, end)]


def _of_a_time_of_day(part: p.Step, scene: Scene) -> list[Candidate]:
    if part.anchor or part.count > 1:
        raise Unresolvable("unsupported")
    if part.which == "this":
        return scene.resolve(tree.within(p.Rel("day", 0), part.part), scene)
    rows = occurrences(part.part, scene, scene.now - DAY, scene.now + DAY)
    return [turn for row in rows for turn in _counted(part, row, scene.now, scene.now)]


def _counted(part: p.Step, row: list[Candidate], start: datetime, end: datetime) -> list[Candidate]:
    """The counted turn before or after a window."""
    if part.which in ("last", "past"):
        return [turn for turn in reversed(row) if turn.window[1] <= start][part.count - 1 : part.count]
    return [turn for turn in row if turn.window[0] >= end][part.count - 1 : part.count]


def _from_today(part: p.Step, row: list[Candidate], scene: Scene, start: datetime, end: datetime) -> list[Candidate]:
    is_weekly = tree.cycle(part.part) == 7
    subject = repr(part.part)
    past = [turn for turn in reversed(row) if turn.window[1] <= start]
    future = [turn for turn in row if turn.window[0] >= end]
    current = [turn for turn in row if turn.window[0] < end and turn.window[1] > start]
    low, high = units.unit_around(scene, "week" if is_weekly else "year", start).window
    if part.which == "this":
        if current or not (past and future):
            return current or future[:1] or past[:1]
        if scene.looks_back and isinstance(part.part, p.Weekend):
            return [future[0].picked("which_one", subject, "future"), past[0].picked("which_one", subject, "past")]
        return _this(past[0], future[0], low, scene, "which_one" if is_weekly else "year", subject)
    ahead = past if part.which in ("last", "past") else future
    if len(ahead) < part.count:
        raise Unresolvable("out_of_range")
    nearest = ahead[part.count - 1]
    if isinstance(part.part, p.Weekend):
        is_open = part.which == "next" and not current
    else:
        # A holiday or a date has no "this week's" to be set against.
        is_open = (is_weekly or tree.size(part.part) > 1) and low <= nearest.window[0] and nearest.window[1] <= high
        is_open = is_open and part.which in ("next", "last")
    if not is_open or part.count > 1 or len(ahead) < 2:
        return [nearest]
    return [
        nearest.picked("next_weekday", subject, "nearest"),
        ahead[1].picked("next_weekday", subject, "beyond"),
    ]


def _this(past: Candidate, future: Candidate, low: datetime, scene: Scene, about: str, subject: str) -> list[Candidate]:
    """The one to come, unless the last was in this week or year, or the sentence is in the past."""
    is_sunday_start = about == "which_one" and past.window[0] <= low and low.weekday() == 6
    has_passed = past.window[1] > low and not is_sunday_start
    if not has_passed and scene.tense != "past":
        return [future]
    if has_passed and scene.tense == "past":
        return [past]
    if has_passed and about == "year" and scene.tense == "future":
        # "This September", said in November of a plan: the words and the verb disagree.
        future, past = (turn.picked("against_tense", "", "") for turn in (future, past))
    return [future.picked(about, subject, "future"), past.picked(about, subject, "past")]
