"""The ledger as one call sees it: narrowed by the tool's facts, and with what follows from other times worked out."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from timereader import parts as p
from timereader._core import tree
from timereader._ledger.ears import Ears, with_outcome
from timereader._ledger.entries import Entry, Facet, Ledger
from timereader._settle.outcome import Limits

# How many of the person's turns back, and how many times, "an hour later" may count from.
_REACH = 4
_MOVE_REACH = 8
_MAX_BASES = 12
_MAX_DERIVED = 4


def standing(ledger: Ledger, ears: Ears, limits: Limits, ids: Collection[str]) -> list[Entry]:
    """The latest first. `ids` are values in the call that may name a record of a result."""
    entries = list(reversed(ledger.entries))
    if limits != Limits():
        entries = [each for entry in entries for each in _limited(entry, ledger, ears, limits)]
    named = [each for each in entries if each.ids and any(name in ids for name in each.ids)]
    found: list[Entry] = []
    derived = 0
    for entry in entries:
        if "derived" in entry.traits and entry.said and not entry.has_ended:
            derived += 1
            # One that no call has taken up by now was only talk: "does it arrive the day after?"
            is_current = entry.turn >= ledger.turn - (_MOVE_REACH if entry.purpose == "new" else 2)
            found += _derived(entry, entries, named, ears) if derived <= _MAX_DERIVED and is_current else ()
            continue
        found.append(entry.marked("named") if entry.ids and entry in named else entry)
        if entry.purpose == "old" and entry.speaker == "user" and entry.live_facets:
            found += _what_a_move_keeps(entry, entries)
    return found


def _limited(entry: Entry, ledger: Ledger, ears: Ears, limits: Limits) -> Iterator[Entry]:
    is_recent = entry.turn >= ledger.turn - _REACH
    if is_recent and entry.said and entry.values and not tree.holds(entry.said.reading.parts, p.Earlier):
        entry = with_outcome(entry, entry.said, ears.outcome(entry.said, entry, (), limits))
    # An earlier time that this tool cannot take was not meant for it.
    is_dated = "day" in entry.live_facets and "repeat" not in entry.facets and entry.values
    if entry.turn == ledger.turn or not is_dated or any(limits.reach(each.start, each.end) for each in entry.values):
        yield entry


def _what_a_move_keeps(old: Entry, entries: list[Entry]) -> list[Entry]:
    """ "Move tomorrow's 3pm to 4pm" is still tomorrow."""
    news = [each for each in entries if each.turn == old.turn and each.speaker == "user" and each.purpose != "old"]
    moved = {facet for each in news for facet in each.facets if facet != "day" or "lent_day" not in each.traits}
    for each in news:
        if "derived" in each.traits and each.said:
            moved = moved - {"day"} | {"clock"} if _moves_hours_only(each) else {"day", "clock"}
    kept = replace(old, purpose=None).without(tuple(moved))
    return [] if kept.has_ended else [kept]


def _derived(entry: Entry, entries: list[Entry], named: list[Entry], ears: Ears) -> list[Entry]:
    """The entry once for each time that it may count from."""
    assert entry.said
    found = []
    for base in _bases(entry, entries, named):
        outcome = ears.outcome(entry.said, entry, base.values[:1])
        facets = _facets(entry, base)
        made = with_outcome(replace(entry, facets=facets), entry.said, outcome)
        if facets and made.values and "unreadable" not in made.traits:
            is_whole = base.values[0].kind == made.values[0].kind and base.facets == facets
            kept = [trait for trait in base.traits if is_whole and trait in ("range", "counted", "loose")]
            forks = tuple(fork for fork in made.forks if fork == "meridiem")
            found.append(made.marked(*kept, forks=forks))
    return found or [entry.marked("unreadable", facets=("clock",) if _moves_hours_only(entry) else ("day", "clock"))]


def _moves_hours_only(entry: Entry) -> bool:
    nodes = tree.walk(entry.said.reading.parts) if entry.said else []
    steps = [tree.UNIT_DAYS[node.by.unit] for node in nodes if isinstance(node, p.Shift)]
    return bool(steps) and max(steps) < 1


def _facets(entry: Entry, base: Entry) -> tuple[Facet, ...]:
    assert entry.said
    nodes = tree.walk(entry.said.reading.parts)
    is_of_a_day = any(isinstance(node, p.Enclosing) for node in nodes)
    moves_days = is_of_a_day or any(isinstance(node, p.Shift) and tree.UNIT_DAYS[node.by.unit] >= 1 for node in nodes)
    moves_hours = any(isinstance(node, p.Shift) and tree.UNIT_DAYS[node.by.unit] < 1 for node in nodes)
    if (moves_days and "day" not in base.facets) or (moves_hours and "clock" not in base.facets):
        return ()
    keeps_clock = "clock" in base.facets and (not is_of_a_day or p.ClockOf(p.Earlier()) in nodes)
    has_day = "day" in base.facets or ("day" in entry.facets and not moves_hours)
    return (*(("day",) if has_day else ()), *(("clock",) if keeps_clock or "clock" in entry.facets else ()))


def _bases(entry: Entry, entries: list[Entry], named: list[Entry]) -> list[Entry]:
    assert entry.said
    usable = [
        each
        for each in entries
        if each.values and each.status != "replaced" and not {"length", "repeat"}.intersection(each.facets)
        if each.purpose not in ("record", "birth") and (each.turn <= entry.turn or each.speaker != "user")
        if each.id != entry.id and (each.status != "declined" or each.speaker == "assistant")
    ]
    if records := [each for each in usable if each in named]:
        return records[:_MAX_BASES]
    # What came after it counts only if it is the look-up of the thing to move.
    was_shown = any(each.id < entry.id and each.turn >= entry.turn - 1 and each.speaker != "user" for each in usable)
    usable = [
        each
        for each in usable
        if each.id < entry.id or each.speaker == "user" or (each.speaker == "tool" and not was_shown)
    ]
    spoken = [each for each in usable if each.speaker != "tool" and each.turn <= entry.turn]
    if tree.holds(entry.said.reading.parts, p.Shift):
        latest = max((each.turn for each in spoken), default=entry.turn)
        return [each for each in usable if each.turn >= min(entry.turn - _REACH, latest)][:_MAX_BASES]
    # "That day" is the one last spoken of.
    latest = max((each.turn for each in spoken if "day" in each.facets), default=-1)
    return ([each for each in spoken if each.turn >= latest] or usable)[:_MAX_BASES]
