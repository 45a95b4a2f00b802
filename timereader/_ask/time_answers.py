"""Answers to a question about a time. Each is judged before it is taken."""

from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

from timereader import parts as p
from timereader._ask.questions import Question
from timereader._ask.replies import Cancelled, Refused, counted_choice, meanings, named_choice
from timereader._core import tree, zones
from timereader._read.builtin.replies import Heard
from timereader._read.port import Reading
from timereader._resolve.candidate import Candidate, Scene, Unresolvable
from timereader._resolve.conventions import DAY_SECONDS
from timereader._resolve.resolver import candidates
from timereader._resolve.times_of_day import clock_hours, slots
from timereader._settle.outcome import Kept, Outcome, Said
from timereader._settle.removal import FORKS, spelled

_REFUSALS = ("no_such_date", "no_such_time", "end_before_start")
_ORDERS = {"day_first": "DMY", "month_first": "MDY", "year_first": "YMD"}


class Taken(NamedTuple):
    """A mention after an answer, and the date order to remember if the person asked for that."""

    said: Said
    date_order: str | None = None


def judge_time(
    reply: str, heard: Heard, said: Said, outcome: Outcome, question: Question, scene: Scene
) -> Taken | None:
    """None where the reply picks nothing that was offered, and so may be a whole new time."""
    found, words = outcome.candidates, meanings(heard, "reply_word")
    index = named_choice(reply, question.ask.choices)
    kept = question.groups[index] if index is not None else _narrowed(heard, outcome, question, scene)
    if kept is None:
        if meanings(heard, "reply_time") or not {"cancel", "yes", "no"} & set(words):
            return None
        if "cancel" in words:
            raise Cancelled
        if len(found) != 1 or {"yes", "no"} <= set(words):
            raise Refused(
                "none_of_these" if found and "yes" not in words else "still_open" if found else "not_understood"
            )
        kept = found if "yes" in words and "not" not in words else []
    if not kept:
        return Taken(replace(said, is_declined=True))
    is_alone = len(kept) == 1
    taken = replace(
        said,
        kept=merged(said.kept, _branches_of(kept)),
        chosen=spelled(kept[0]) if is_alone else None,
        # Picking a whole time confirms it; a word such as "pm" says nothing of the rest.
        is_confirmed=is_alone
        and (index is not None or len(found) == 1 or not outcome.doubt or len(question.groups) == len(found)),
    )
    orders = {each.picks.get(("date_order", "")) for each in kept}
    return Taken(taken, orders.pop() if "always" in words and len(orders) == 1 else None)


def _branches_of(kept: list[Candidate]) -> tuple[Kept, ...]:
    taken: dict[tuple[str, str], dict[str, None]] = {}
    for candidate in kept:
        for fork, label in candidate.picks.items():
            if fork[0] in FORKS:
                taken.setdefault(fork, {})[label] = None
    return tuple((*fork, tuple(labels)) for fork, labels in taken.items())


def merged(old: tuple[Kept, ...], new: tuple[Kept, ...]) -> tuple[Kept, ...]:
    return tuple({entry[:2]: entry for entry in old + new}.values())


def _narrowed(heard: Heard, outcome: Outcome, question: Question, scene: Scene) -> list[Candidate] | None:
    """The candidates that every stretch of the reply allows; None if one allows none, or nothing was said."""
    kept, has_spoken, is_negated = outcome.candidates, False, False
    for stretch in heard:
        allowed = _allowed(stretch, outcome.candidates, question, scene)
        if allowed is not None:
            kept = [each for each in kept if (each in allowed) != is_negated]
            has_spoken = True
        is_negated = "not" in stretch.get("reply_word", ())
    if not has_spoken or not kept:
        return None
    if len(kept) == len(outcome.candidates) > 1:
        raise Refused("still_open")
    return kept


def _allowed(
    stretch: dict[str, list[Any]], found: list[Candidate], question: Question, scene: Scene
) -> list[Candidate] | None:
    """The candidates that a stretch of the reply leaves; None if it says nothing of them."""
    times = stretch.get("reply_time", [])
    by_time = _by_time(times, found, scene)
    if not (positions := stretch.get("reply_choice")):
        by_word = (kept for word in stretch.get("reply_word", ()) if (kept := _by_word(word, found, scene)))
        return by_time if times else next(by_word, None)
    is_number = any(isinstance(part, p.Clock) for part in times)
    is_miscounted = is_number and not by_time and question.groups and question.ask.about != "unreadable"
    if times and not 0 < abs(positions[0]) <= len(question.groups) and not is_miscounted:
        return by_time
    by_position = question.groups[counted_choice(positions[0], question.ask.choices)]
    # "The 2nd" may be the second choice or the other one's date; "segunda" may be Monday.
    by_day = _by_time([part for part in times if isinstance(part, p.Date | p.Weekday)], found, scene)
    if not is_number and 0 < len(by_day) < len(found) and by_day != by_position:
        raise Refused("still_open")
    return by_position


def _by_time(times: list[p.Part], found: list[Candidate], scene: Scene) -> list[Candidate]:
    """Of a word's meanings, one that tells the candidates apart is the one meant: "mañana" as the morning."""
    fitting = [[each for each in found if _fits(each, part, scene)] for part in times]
    telling = [row for row in fitting if 0 < len(row) < len(found)] or fitting
    return [each for each in found if any(each in row for row in telling)]


def _by_word(word: str, found: list[Candidate], scene: Scene) -> list[Candidate]:
    if word in _ORDERS:
        return [each for each in found if each.picks.get(("date_order", "")) == _ORDERS[word]]
    timed = sorted(
        (each for each in found if each.start or each.end),
        key=lambda each: each.start or each.end or scene.now,
    )
    ahead = [each for each in timed if (each.start or each.end or scene.now) > scene.now]
    behind = [each for each in timed if each not in ahead]
    match word:
        case "earlier":
            return timed[:1]
        case "later":
            return timed[-1:]
        case "future":
            return ahead if behind else ahead[:1]
        case "past":
            return behind if ahead else behind[-1:]
        case "nearest":
            return sorted(timed, key=lambda each: abs((each.start or each.end or scene.now) - scene.now))[:1]
        case "own" | "there":
            return [each for each in found if word in each.picks.values()]
    return []


def _fits(candidate: Candidate, part: p.Part, scene: Scene) -> bool:
    """Whether a reply such as "April", "pm" or "India" is true of the candidate, and adds nothing to it."""
    if isinstance(part, p.Zoned) and isinstance(part.part, p.Now):
        return _is_in_place(candidate, part.zone, scene)
    start = candidate.start or (
        candidate.end and candidate.end - (timedelta() if candidate.has_clock else timedelta(days=1))
    )
    has_clock = candidate.has_clock
    if start is None or (tree.size(part) < 1 and not has_clock):
        return False
    try:
        if tree.is_time_of_day(part) and not tree.holds(part, (p.Zoned, p.Range, p.Bound, p.Stretch)):
            seconds = start.hour * 3600 + start.minute * 60 + start.second
            if isinstance(part, p.DayPart) and part.name not in ("noon", "midnight"):
                low, high = clock_hours(part.name, scene)
                return (
                    any(fork[0] == "meridiem" for fork in candidate.picks)
                    and (seconds - low) % DAY_SECONDS < high - low
                )
            return any(slot.is_point and (slot.start or 0) % DAY_SECONDS == seconds for slot in slots([part], scene))
        around = scene.framed(scene.day(start.date()).window) if tree.cycle(part) else scene
        meant = [each for each in candidates(part, around) if "waking" not in each.picks.values()]
    except Unresolvable:
        return False
    if tree.holds(part, (p.Range, p.Bound, p.Stretch, p.Every)):
        return any(each.identity == candidate.identity for each in meant)
    if tree.size(part) < 1 and any(each.edge for each in meant):
        return any(each.start == start for each in meant)
    has_vague_time = any(isinstance(piece, p.DayPart) for piece in tree.factors(part))
    return any(
        each.start and each.end and (each.start <= start < each.end) and (not has_vague_time or candidate.edge)
        for each in meant
    )


def _is_in_place(candidate: Candidate, said: str, scene: Scene) -> bool:
    meant = zones.zones_meant(said)
    countries = {place.country for zone in meant if (place := zones.place_of(zone))}
    regions = {label for (about, _), label in candidate.picks.items() if about == "region"}
    return bool(regions & countries) if regions else (candidate.zone or scene.zone_name) in meant


def new_time(reply: str, readings: list[Reading], heard: Heard, said: Said, scene: Scene) -> Taken:
    """A reply that gives a time of its own. What it leaves unsaid is kept from the mention."""
    if "not" in meanings(heard, "reply_word") and not readings:
        raise Refused("not_understood")
    weak = [stretch["reply_time"][0] for stretch in heard if "reply_time" in stretch]
    pieces = [reading.parts for reading in readings] or [part for part in weak if not isinstance(part, p.Zoned)]
    if len(pieces) == 2 and tree.is_time_of_day(pieces[0]) != tree.is_time_of_day(pieces[1]):
        pieces = [tree.within(*pieces)]
    if len(pieces) != 1:
        raise Refused("still_open" if pieces else "not_understood")
    old = said.reading.parts
    is_sound = not said.is_declined or tree.is_time_of_day(pieces[0])
    part = _amended(old, pieces[0]) if is_sound else pieces[0]
    for attempt in dict.fromkeys((part, pieces[0] if not tree.is_time_of_day(pieces[0]) else part)):
        try:
            found = candidates(attempt, scene)
        except Unresolvable as error:
            reason = error.args[0]
            continue
        if all(_is_skipped(each) for each in found):
            raise Refused("skipped_time")
        confirm = any(reading.confirm for reading in readings)
        reading = replace(
            said.reading,
            parts=attempt,
            confirm=confirm,
            tense=readings[0].tense if readings else said.reading.tense,
        )
        words = " ".join(each.quote for each in readings) or reply
        kept = tuple(entry for entry in said.kept if entry[0] != "day")
        return Taken(Said(reading, said.group, kept, words=words[:200]))
    raise Refused(reason if reason in _REFUSALS else "not_understood")


def _amended(old: p.Part, new: p.Part) -> p.Part:
    if tree.holds(new, p.Earlier) and not isinstance(old, p.Unclear):
        new = tree.rewrite(
            new,
            lambda node: old if isinstance(node, p.Earlier) else node if isinstance(node, p.ClockOf) else None,
        )
    sound = [piece for piece in tree.factors(old) if not isinstance(piece, p.Unclear) or piece.part]
    return tree.amend(tree.within(*sound), new) if sound else new


def _is_skipped(candidate: Candidate) -> bool:
    return any(fork[0] == "clock_change" and label in ("later", "earlier") for fork, label in candidate.picks.items())
