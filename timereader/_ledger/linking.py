"""Tying mentions to each other and to earlier turns, before anything is resolved."""

import re
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeGuard

from timereader import parts as p
from timereader._core import tree
from timereader._core.turn import CLOCK_GRAINS, Value
from timereader._ledger.entries import Entry
from timereader._read.grammar.tokens import SENTENCE_BREAK
from timereader._read.port import Reading
from timereader._settle.outcome import Said

_CLAUSE_BREAK = re.compile(r"[,，、]")
_FOREVER = float("inf")
_MAX_DAYS = 8
_MAX_LINKED_PARTS = 60
_BARE_REPLY_SLACK = 12


def linked(
    text: str,
    readings: list[Reading],
    earlier: tuple[Value, ...],
    zone: str | None,
    doubts_changes: bool = True,
    apart: Collection[int] = (),
) -> tuple[Said, ...]:
    """With `doubts_changes`, "make it 4pm" with nothing before it is asked about rather than put on today.

    The mentions at the indexes `apart`, such as a date of birth, lend nothing to the others.
    """
    if not readings:
        return ()
    said: list[Said] = []
    for index, reading in enumerate(readings):
        mention = Said(reading, said[-1].group if reading.listed and said else index)
        if said and tree.holds(reading.parts, p.Earlier):
            mention = _referring_back(mention, said)
        elif not earlier and isinstance(reading.parts, p.Shift) and _is_the_same_unit(reading.parts):
            mention = _with_parts(mention, _of_the_current_one(reading.parts))
        elif said and not reading.listed:
            mention = _continuing(mention, [other for at, other in enumerate(said) if at not in apart])
        said.append(mention)
    has_day = False
    if len(said) > 1:
        said = _with_an_interval(said)
        days = [mention for at, mention in enumerate(said) if at not in apart and _lends_a_day(mention.reading.parts)]
        has_day = bool(days)
        said = [_with_a_day(text, mention, days) if _needs_a_day(mention) else mention for mention in said]
    if earlier and not has_day:
        said = [_following_up(text, mention, earlier, zone, len(said)) for mention in said]
    elif doubts_changes and not has_day:
        for index, mention in enumerate(said):
            if mention.reading.follows_up == "change" and _needs_a_day(mention):
                said[index] = _with_parts(mention, tree.within(p.Enclosing("day", p.Earlier()), mention.reading.parts))
    return tuple(said)


def _with_an_interval(mentions: list[Said]) -> list[Said]:
    """In "a fortnightly call with Tom, Mondays at 9" the Mondays may well be every other one."""
    parts = [mention.reading.parts for mention in mentions]
    bare = (part.part if isinstance(part, p.Unclear) else part for part in parts)
    rhythm = next((part for part in bare if isinstance(part, p.Every) and part.unit == "week"), None)
    if rhythm is None or rhythm.interval == 1:
        return mentions

    def either(mention: Said) -> Said:
        part = mention.reading.parts
        if not isinstance(part, p.Within) or p.Every("week") not in part.parts:
            return mention
        rarer = tree.rewrite(part, lambda node: rhythm if node == p.Every("week") else None)
        return _with_parts(mention, p.OneOf((rarer, part)))

    return list(map(either, mentions))


def _with_parts(mention: Said, parts: p.Part) -> Said:
    return replace(mention, reading=replace(mention.reading, parts=parts))


def _is_the_same_unit(part: p.Shift) -> bool:
    anchor = part.anchor
    return (
        part.by.unit == "year" and isinstance(anchor, p.Enclosing) and anchor.unit != "day" and anchor.of == p.Earlier()
    )


def _of_the_current_one(part: p.Shift) -> p.Part:
    """With nothing said before, "the same quarter last year" is the same as this one."""
    return tree.rewrite(part, lambda node: p.Now() if isinstance(node, p.Earlier) else None)


def _is_small(part: p.Part) -> bool:
    return len(tree.walk(part)) <= _MAX_LINKED_PARTS


def _referring_back(mention: Said, before: list[Said]) -> Said:
    """In "March 3, and back two days later" the second refers to this message, not to the last one."""
    others = (other for other in reversed(before) if not isinstance(tree.core(other.reading.parts), p.Duration))
    other = next(others, None)
    if other is None or not _can_count_from(mention.reading.parts, other.reading.parts):
        return mention
    target = other.reading.parts
    if isinstance(target, p.Unclear) or not _is_small(target) or tree.holds(target, p.Every):
        return _with_parts(mention, p.Unclear("vague"))
    times = [piece for piece in tree.factors(tree.core(target)) if tree.is_time_of_day(piece)]

    def substitute(node: p.Part) -> p.Part | None:
        if isinstance(node, p.ClockOf) and isinstance(node.of, p.Earlier):
            return tree.within(*times) if times else node
        if node == p.Shift(p.Enclosing("day", p.Earlier()), p.Duration(1, "day")) and _is_a_stay(target):
            # After "July 3 for two nights", the next day may follow the first or the last.
            return p.OneOf(tuple(p.Shift(each, p.Duration(1, "day")) for each in (target.anchor, target)))
        return target if isinstance(node, p.Earlier) else None

    return replace(_with_parts(mention, tree.rewrite(mention.reading.parts, substitute)), group=other.group)


def _can_count_from(part: p.Part, target: p.Part) -> bool:
    """ "The week after" needs a day to count from, and "two hours later" a time of day."""
    if tree.is_time_of_day(target):
        return tree.is_time_of_day(part) or tree.size(part) < 1 or _counts_hours(part)
    return not (_counts_hours(part) and tree.size(target) >= 1 and not tree.holds(target, (p.Clock, p.Unclear)))


def _counts_hours(part: p.Part) -> bool:
    shifts = (node for node in tree.walk(part) if isinstance(node, p.Shift) and node.anchor == p.Earlier())
    return any(tree.UNIT_DAYS[shift.by.unit] < 1 for shift in shifts)


def _is_a_stay(part: p.Part) -> TypeGuard[p.Stretch]:
    return isinstance(part, p.Stretch) and part.sign > 0 and tree.size(part.anchor) == 1 < tree.size(part)


def _continuing(mention: Said, before: list[Said]) -> Said:
    """In "out on 2 October, back on the 9th" the 9th may well be October's."""
    whole = mention.reading.parts
    part = whole.anchor if isinstance(whole, p.Bound) and whole.side == "until" else whole
    days = [piece for piece in tree.factors(part) if not tree.is_time_of_day(piece)]
    turn = tree.cycle(days[0]) if len(days) == 1 and isinstance(days[0], p.Date | p.Weekday) else None
    other = next((said for said in reversed(before) if _says_more(said.reading.parts, turn)), None) if turn else None
    if other is None:
        return mention
    anchor = tree.core(other.reading.parts)
    following: p.Part = p.Step("coming", days[0], anchor=anchor)
    if isinstance(anchor, p.Bound):
        following = p.Step(
            "past" if anchor.side in ("until", "by", "before") else "coming", days[0], anchor=anchor.anchor
        )
    elif tree.size(anchor) > 2:
        following = tree.within(anchor, days[0])
    times = [piece for piece in tree.factors(part) if piece is not days[0]]
    continued = tree.within(following, *times)
    if part is not whole:
        continued = p.Bound("until", continued)
    return replace(_with_parts(mention, p.OneOf((continued, whole))), group=other.group)


def _says_more(part: p.Part, turn: float) -> bool:
    """Whether the part names a month or a year that a later, barer one leaves out."""
    if not _is_small(part) or tree.holds(part, (p.Unclear, p.Every, p.OneOf)):
        return False
    dates = (node for node in tree.walk(part) if isinstance(node, p.Date | p.NumericDate) or _is_another_month(node))
    return any(
        (tree.cycle(node) or _FOREVER) > max(turn, 30) and (turn < 365 or not isinstance(node, p.Rel)) for node in dates
    )


def _is_another_month(node: p.Part) -> bool:
    return isinstance(node, p.Rel) and node.unit == "month" and node.offset != 0


def _needs_a_day(mention: Said) -> bool:
    return tree.is_time_of_day(mention.reading.parts)


def _lends_a_day(part: p.Part) -> bool:
    if isinstance(part, p.Unclear):
        return part.reason != "negated" and (part.part is None or _lends_a_day(part.part))
    if tree.is_time_of_day(part) or isinstance(tree.core(part), p.Duration | p.Now) or not _is_small(part):
        return False
    return bool(_days_of(part))


def _days_of(part: p.Part) -> list[p.Part]:
    """The days that a time of day elsewhere in the message may belong to."""
    part = tree.core(part)
    if isinstance(part, p.Bound):
        return _days_of(part.anchor)
    if isinstance(part, p.Stretch):
        return [] if isinstance(part.anchor, p.Now) else _days_of(part.anchor)
    if isinstance(part, p.Range):
        return [part]
    days = [piece for piece in tree.factors(part) if not tree.is_time_of_day(piece) or isinstance(piece, p.DayPart)]
    whole = tree.within(*days) if days else None
    return [whole] if whole and not (isinstance(whole, p.Shift) and tree.size(whole) < 1) else []


def _with_a_day(text: str, mention: Said, days: list[Said]) -> Said:
    """In "on the 4th, for three people, at 7pm" the time is on the 4th, not today."""

    def distance(day: Said) -> tuple[int, int]:
        first, second = sorted((day.reading, mention.reading), key=lambda reading: reading.start)
        between = text[first.end : second.start]
        return bool(SENTENCE_BREAK.search(between)), bool(_CLAUSE_BREAK.search(between))

    # "7:30. And the same the week after" starts with the earlier day.
    days = [day for day in days if not (tree.holds(day.reading.parts, p.Earlier) and _follows(text, day, mention))]
    if not days:
        return mention
    least = min(map(distance, days))
    nearest = [day for day in days if distance(day) == least]
    time = mention.reading.parts
    if len(nearest) > _MAX_DAYS or any(isinstance(day.reading.parts, p.Unclear) for day in nearest):
        return _with_parts(mention, p.Unclear("vague"))
    lent = (part for day in nearest for part in _days_of(day.reading.parts))
    options = tuple(dict.fromkeys(tree.within(tree.shared_with(time, part), time) for part in lent))
    parts = options[0] if len(options) == 1 else p.OneOf(options)
    day_from = nearest[0].reading.quote if len(nearest) == 1 else None
    return replace(_with_parts(mention, parts), group=nearest[0].group, day_from=day_from)


def _follows(text: str, later: Said, mention: Said) -> bool:
    """Whether it stands in a later sentence."""
    return bool(SENTENCE_BREAK.search(text[mention.reading.end : later.reading.start]))


def on_an_open_day(text: str, mentions: tuple[Said, ...], day: Said) -> tuple[Said, ...]:
    """After "Friday", which is still open, "3pm" is on that Friday and open with it."""
    if any(_lends_a_day(mention.reading.parts) for mention in mentions):
        return mentions
    return tuple(_on_that_day(text, mention, day) if _needs_a_day(mention) else mention for mention in mentions)


def _on_that_day(text: str, mention: Said, day: Said) -> Said:
    reading, part = mention.reading, day.reading.parts
    days = [] if isinstance(part, p.Unclear) or not _is_small(part) else _days_of(part)
    if len(days) != 1 or tree.holds(part, (p.Earlier, p.Every)):
        return _with_parts(mention, p.Unclear("doubt", reading.parts))
    parts = tree.within(days[0], reading.parts)
    if not (reading.follows_up or _is_bare(text, reading)):
        parts = p.OneOf((parts, reading.parts))
    lent = replace(reading, parts=parts, tense=reading.tense or day.reading.tense)
    return replace(mention, reading=lent, kept=day.kept, day_from=day.reading.quote)


def on_an_offered_day(text: str, mention: Said, offers: list[Entry]) -> Said:
    """After "Thursday 2pm or Friday 3pm", "3pm" is Friday's. An hour that was not offered may be on either day."""
    reading = mention.reading
    dated = [offer for offer in offers if offer.speaker == "assistant" and "day" in offer.facets]
    starts = {value.start: value for offer in dated for value in offer.values if value.start and _is_one_day(value)}
    if len({start.date() for start in starts}) < 2:
        return mention
    hours = (start for start, value in starts.items() if value.kind == "point" and value.grain in CLOCK_GRAINS)
    fitting = [start for start in hours if _is_at(reading.parts, start)]
    if not (fitting or reading.follows_up or _is_bare(text, reading)):
        return mention
    time = reading.parts
    if isinstance(time, p.Clock) and len({start.hour for start in fitting}) == 1:
        time = replace(time, hour=fitting[0].hour, meridiem="24h")
    days = dict.fromkeys(p.Date(start.year, start.month, start.day) for start in fitting or starts)
    if len(days) > _MAX_DAYS:
        return _with_parts(mention, p.Unclear("vague"))
    options = tuple(tree.within(day, time) for day in days)
    return _with_parts(mention, options[0] if len(options) == 1 else p.OneOf(options))


def _is_at(time: p.Part, start: datetime) -> bool:
    if not isinstance(time, p.Clock) or (time.minute or 0) != start.minute or time.hour % 12 != start.hour % 12:
        return False
    is_pm = time.hour >= 12 if time.meridiem == "24h" else time.meridiem == "pm"
    return time.meridiem is None or is_pm == (start.hour >= 12)


def _is_bare(text: str, reading: Reading) -> bool:
    return len(text.strip()) - len(reading.quote) <= _BARE_REPLY_SLACK


def following_its_time(day: Said, before: Said, after: Said) -> Said:
    """The mention that lent a day, once an answer has moved the time of day to another."""
    days = _days_of(after.reading.parts)
    is_moved = len(days) == 1 and days != _days_of(before.reading.parts) and tree.size(day.reading.parts) == 1
    return _with_parts(day, days[0]) if is_moved else day


def _following_up(text: str, mention: Said, earlier: tuple[Value, ...], zone: str | None, count: int) -> Said:
    """A change such as "make it 4pm" keeps the earlier day, and "make it Friday" the earlier time."""
    reading, last = mention.reading, earlier[-1]
    part, has_clock = reading.parts, last.grain in CLOCK_GRAINS
    if tree.is_time_of_day(part) and getattr(tree.core(part), "side", None) != "since":
        if last.kind == "repeat":
            return _with_parts(mention, p.Unclear("vague")) if reading.follows_up else mention
        on_that_day = tree.within(p.Enclosing("day", p.Earlier()), part)
        if last.zone and last.zone != zone and not tree.holds(part, p.Zoned):
            on_that_day = p.Zoned(on_that_day, last.zone)
        if reading.follows_up:
            return _with_parts(mention, on_that_day)
        # A day that still lacks its time, or a message that is little but the time, may be meant so too.
        is_bare = _is_bare(text, reading)
        if is_bare and len({value.start and value.start.date() for value in earlier}) == 1 and last.start:
            return _with_parts(mention, on_that_day)
        if is_bare or (_is_one_day(last) and (last.grain == "day" or last.kind == "span")):
            return _with_parts(mention, p.OneOf((on_that_day, part)))
    elif reading.follows_up and has_clock and count == 1 and last.kind != "repeat" and _is_a_plain_day(part):
        return _with_parts(mention, tree.within(part, p.ClockOf(p.Earlier())))
    return mention


def _is_one_day(value: Value) -> bool:
    return bool(value.start and value.end and value.end - value.start <= timedelta(hours=25))


def _is_a_plain_day(part: p.Part) -> bool:
    """A shift of the earlier time, such as "30 minutes later", has a time of day already."""
    is_shift = any(isinstance(node, p.Shift) and isinstance(node.anchor, p.Earlier) for node in tree.walk(part))
    return tree.size(part) == 1 and not is_shift
