"""Answers that pick among the times offered. Each is judged before it is taken."""

from dataclasses import replace
from typing import NamedTuple

from timereader import parts as p
from timereader._ask.answers import Cancelled, Refused, counted_choice, named_choice
from timereader._ask.fitting import by_time, by_word
from timereader._ask.questions import Question
from timereader._read.parse.replies import Heard, Stretch
from timereader._resolve.candidate import Candidate, Scene
from timereader._settle.outcome import Kept, Outcome, Said
from timereader._settle.removal import FORKS, spelled


class Taken(NamedTuple):
    """A mention after an answer, and the date order to remember if the person asked for that."""

    said: Said
    date_order: str | None = None


def judge_time(
    answer: str, heard: Heard, said: Said, outcome: Outcome, question: Question, scene: Scene
) -> Taken | None:
    """None where the answer picks nothing that was offered, and so may be a whole new time."""
    found, words = outcome.candidates, heard.meanings("reply_word")
    if (index := named_choice(answer, question.ask.choices)) is not None:
        return Taken(_keeping(said, question.groups[index], is_sure=True))
    if "unsure" in words:
        raise Refused("not_understood")
    kept = _narrowed(heard, found, question, scene)
    if len(found) == 1 and "not" in words:
        kept = None
    if kept is None:
        if heard.meanings("reply_time") or not {"cancel", "yes", "no", "not"} & set(words):
            return None
        if outcome.reason and "yes" in words:
            raise Refused("not_understood")  # nothing was offered: the part that was read is a fragment
        return Taken(_keeping(said, _verdict(heard, found), is_sure=True))
    orders = {candidate.picks.get(("date_order", "")) for candidate in kept}
    is_sure = not heard.unheard and not _ends_in_no(heard)
    return Taken(_keeping(said, kept, is_sure), orders.pop() if "always" in words and len(orders) == 1 else None)


def _verdict(heard: Heard, found: list[Candidate]) -> list[Candidate]:
    words = set(heard.meanings("reply_word"))
    if "cancel" in words:
        raise Cancelled
    if not found or {"yes", "no"} <= words or ("yes" in words and (heard.unheard or "not" in words)):
        raise Refused("not_understood")
    if len(found) > 1:
        raise Refused("still_open" if "yes" in words else "none_of_these")
    return found if "yes" in words else []


def _keeping(said: Said, kept: list[Candidate], is_sure: bool) -> Said:
    """An answer that was only partly understood narrows the mention, but what it leaves is confirmed."""
    if not kept:
        return replace(said, is_declined=True)
    is_alone = len(kept) == 1
    return replace(
        said,
        kept=merged(said.kept, _branches_of(kept)),
        chosen=spelled(kept[0]) if is_alone else None,
        is_confirmed=is_alone and is_sure,
        is_doubted=said.is_doubted or not is_sure,
    )


def _branches_of(kept: list[Candidate]) -> tuple[Kept, ...]:
    taken: dict[tuple[str, str], dict[str, None]] = {}
    for candidate in kept:
        for fork, label in candidate.picks.items():
            if fork[0] in FORKS:
                taken.setdefault(fork, {})[label] = None
    return tuple((*fork, tuple(labels)) for fork, labels in taken.items())


def merged(old: tuple[Kept, ...], new: tuple[Kept, ...]) -> tuple[Kept, ...]:
    return tuple({entry[:2]: entry for entry in old + new}.values())


def _ends_in_no(heard: Heard) -> bool:
    """As in "por la mañana no" and "morning doesn't work"."""
    return len(heard.stretches) > 1 and not {"no", "not"}.isdisjoint(heard.stretches[-1].get("reply_word", ()))


def _narrowed(heard: Heard, found: list[Candidate], question: Question, scene: Scene) -> list[Candidate] | None:
    """The candidates that every stretch of the answer allows; None if one allows none, or nothing was said."""
    kept, has_spoken, is_negated = found, False, False
    for position, stretch in enumerate(heard.stretches, 1 - len(heard.stretches)):
        allowed = _allowed(stretch, heard, found, question, scene)
        if allowed is not None:
            is_negated = is_negated or (position == -1 and _ends_in_no(heard))
            kept = [candidate for candidate in kept if (candidate in allowed) != is_negated]
            has_spoken = True
        is_negated = "not" in stretch.get("reply_word", ())
    if not has_spoken or not kept:
        return None
    if len(kept) == len(found) > 1:
        raise Refused("still_open")
    return kept


def _allowed(
    stretch: Stretch, heard: Heard, found: list[Candidate], question: Question, scene: Scene
) -> list[Candidate] | None:
    """The candidates that a stretch of the answer leaves; None if it says nothing of them."""
    times = stretch.get("reply_time", [])
    if not (positions := stretch.get("reply_choice")):
        worded = next((kept for word in stretch.get("reply_word", ()) if (kept := by_word(word, found, scene))), None)
        return by_time(times, found, scene) if times and not worded else worded
    position, is_number = positions[0], any(isinstance(part, p.Clock) for part in times) or not times
    if position > len(question.groups):
        # Too large for a choice, a number may be an hour or a day: picked if offered, else a new time.
        # Of 04/07, a bare 4 may as well be the month.
        is_day = position <= 31 and question.ask.about != "date_order"
        fitting = by_time([*times, p.Date(day=position)] if is_day else times, found, scene)
        if fitting or not is_number or heard.idle or question.ask.about == "unreadable":
            return fitting
    by_position = question.groups[counted_choice(position, question.ask.choices)]
    # "The 2nd" may be the second choice or the other one's date; "segunda" may be Monday.
    by_day = by_time([part for part in times if isinstance(part, p.Date | p.Weekday)], found, scene)
    if not is_number and 0 < len(by_day) < len(found) and by_day != by_position:
        raise Refused("still_open")
    return by_position
