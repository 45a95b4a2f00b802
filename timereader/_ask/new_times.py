"""Answers that give a time of their own: "actually Friday 3pm"."""

from dataclasses import replace

from timereader import parts as p
from timereader._ask.answers import Refused
from timereader._core import tree
from timereader._core.amending import amend
from timereader._read.parse.replies import Heard
from timereader._read.port import Reading
from timereader._resolve.candidate import Candidate, Scene, Unresolvable
from timereader._resolve.resolver import candidates
from timereader._settle.outcome import Kept, Said

_REFUSALS = ("no_such_date", "no_such_time", "end_before_start")
_MAX_WORDS = 200


def new_time(answer: str, readings: list[Reading], heard: Heard, said: Said, scene: Scene) -> Said:
    """The mention with the answer's time in its place. What the answer leaves unsaid is kept."""
    old = said.reading.parts
    new = _given(readings, heard, answer, old)
    if tree.is_time_of_day(new):
        attempts = [_amended(old, new)]
    else:
        attempts = [new] if said.is_declined else [_amended(old, new), new]
    part = _first_possible(attempts, scene)
    is_doubted = _may_be_a_fragment(old, part, heard) and not any(reading.confirm for reading in readings)
    if part != new:
        words = f"{said.reading.quote} … {answer.strip()}"
    elif len(readings) == 1 and readings[0].parts != new:
        words = answer.strip()
    else:
        words = " ".join(reading.quote for reading in readings)
    reading = replace(
        said.reading,
        parts=part,
        confirm=any(reading.confirm for reading in readings),
        tense=readings[0].tense if readings else said.reading.tense,
    )
    return Said(
        reading,
        said.group,
        _still_true(said.kept, part),
        # What is confirmed is the meaning of the first words: the answer may have dated only their event.
        words=None if is_doubted else words[:_MAX_WORDS],
        day_from=said.day_from,
        is_doubted=is_doubted,
    )


def _still_true(kept: tuple[Kept, ...], part: p.Part) -> tuple[Kept, ...]:
    """The earlier answers that outlive a change. A year chosen for one day of a month holds for another."""
    dates = [node for node in tree.walk(part) if isinstance(node, p.Date) and node.month]
    carried = [
        (about, f"{date.month}-{date.day or ''}", labels)
        for about, subject, labels in kept
        for date in dates
        if about == "year" and subject.startswith(f"{date.month}-")
    ]
    return (*(entry for entry in kept if entry[0] != "day"), *carried)


def _given(readings: list[Reading], heard: Heard, answer: str, old: p.Part) -> p.Part:
    weak = [stretch["reply_time"][0] for stretch in heard.stretches if "reply_time" in stretch]
    pieces = [reading.parts for reading in readings]
    is_negated = any(isinstance(piece, p.Unclear) and piece.reason == "negated" for piece in pieces)
    if is_negated or (not pieces and "not" in heard.meanings("reply_word")):
        raise Refused("none_of_these")
    if not pieces:
        pieces = [part for part in weak if not tree.holds(part, p.Now)]
        # A bare number is an hour only in place of another.
        is_number = any(isinstance(piece, p.Clock) for piece in pieces)
        if is_number and (answer.strip() == "0" or not tree.holds(old, (p.Clock, p.DayPart, p.Unclear))):
            raise Refused("not_understood")
    else:
        pieces = _with_its_date(pieces, weak)
        if not any(tree.holds(piece, (p.Clock, p.DayPart)) for piece in pieces):
            pieces += [part for part in weak if isinstance(part, p.DayPart)]
    if len(pieces) == 2 and tree.is_time_of_day(pieces[0]) != tree.is_time_of_day(pieces[1]):
        return tree.within(*pieces)
    zones = [part.zone for part in weak if isinstance(part, p.Zoned) and isinstance(part.part, p.Now)]
    if zones and len(pieces) < 2 and not readings and not tree.holds(old, p.Unclear):
        return p.Zoned(pieces[0] if pieces else tree.core(old), zones[0])
    if len(pieces) != 1:
        raise Refused("still_open" if pieces else "not_understood")
    match pieces[0]:
        case p.Shift(p.Now(), p.Duration(count, "year", None), sign) if tree.cycle(old) == 365 and count < 100:
            return p.Rel("year", sign * round(count))  # "in two years" says which year, not which day
    return pieces[0]


def _with_its_date(pieces: list[p.Part], weak: list[p.Part]) -> list[p.Part]:
    """In "12th sorry, the Saturday" both name one day, though a reader takes a bare "12th" for no time."""
    days_of_a_month = [part for part in weak if isinstance(part, p.Date) and part.month is None and part.day]
    others = [piece for piece in pieces if piece not in days_of_a_month]
    if len(days_of_a_month) != 1 or len(others) != 1:
        return pieces
    days = [factor for factor in tree.factors(others[0]) if not tree.is_time_of_day(factor)]
    names_no_date = all(isinstance(day, p.Weekday) for day in days)
    return [tree.within(days_of_a_month[0], others[0])] if names_no_date else pieces


def _amended(old: p.Part, new: p.Part) -> p.Part:
    if tree.holds(new, p.Earlier) and not isinstance(old, p.Unclear):
        new = tree.rewrite(new, lambda node: _in_place_of_earlier(node, old))
    sound = [piece for piece in tree.factors(old) if not isinstance(piece, p.Unclear) or piece.part]
    return amend(tree.within(*sound), new) if sound else new


def _in_place_of_earlier(node: p.Part, old: p.Part) -> p.Part | None:
    """In "an hour later" the earlier time is the one asked about. "The same time" is left as it is."""
    if isinstance(node, p.ClockOf):
        return node
    return old if isinstance(node, p.Earlier) else None


def _first_possible(attempts: list[p.Part], scene: Scene) -> p.Part:
    reason = "not_understood"
    for attempt in attempts:
        try:
            found = candidates(attempt, scene)
        except Unresolvable as error:
            reason = error.args[0] if error.args[0] in _REFUSALS else reason
            continue
        if all(map(_is_skipped, found)):
            raise Refused("skipped_time")
        return attempt
    raise Refused(reason)


def _is_skipped(candidate: Candidate) -> bool:
    return any(fork[0] == "clock_change" and label in ("later", "earlier") for fork, label in candidate.picks.items())


def _may_be_a_fragment(old: p.Part, new: p.Part, heard: Heard) -> bool:
    """Whether the answer may give only a piece of the time: the event's date, one end, the month."""
    if heard.unheard:
        return True
    if isinstance(old, p.Unclear):
        loses_its_day = old.reason == "partial" and old.part is None and tree.is_time_of_day(new)
        return loses_its_day or (old.reason == "event" and bool(heard.idle))
    if tree.holds(old, p.Range):
        return not tree.holds(new, (p.Range, p.Stretch))
    is_vaguer = tree.size(old) <= 1 < tree.size(new) and not tree.holds(new, (p.Range, p.Stretch, p.Bound))
    return is_vaguer or (tree.holds(old, p.Earlier) and not tree.holds(new, p.Earlier) and tree.holds(old, p.Duration))
