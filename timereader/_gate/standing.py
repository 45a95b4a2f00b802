"""The ledger as one call sees it: narrowed by the tool's facts, and with what follows from other times worked out."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import timedelta

from timereader import parts as p
from timereader._core import tolerances, tree
from timereader._ledger.entries import Entry, Facet, Ledger
from timereader._ledger.meaning import with_outcome
from timereader._ledger.parser import Parser
from timereader._settle.outcome import Limits

_MAX_ANCHORS = 12
_MAX_RELATIVE = 4


def standing(ledger: Ledger, parser: Parser, limits: Limits, ids: Collection[str]) -> list[Entry]:
    """The latest first. `ids` are values in the call that may name a record of a result.

    What follows from an entry has that entry's id.
    """
    entries = list(reversed(ledger.entries))
    if limits != Limits():
        entries = [limited for entry in entries for limited in _within(limits, entry, ledger, parser)]
    relative = [entry for entry in entries if entry.clarity == "relative"][:_MAX_RELATIVE]
    found: list[Entry] = []
    for entry in entries:
        if entry.clarity != "relative":
            found.append(_with_its_last_morning(entry) if entry.wording.counts_nights else entry)
        elif entry in relative and entry.said and not entry.has_ended:
            found += _counted_from(_anchors(entry, entries, ids), entry, parser)
        if entry.purpose == "old" and entry.speaker == "user" and entry.live_facets:
            found += _what_a_move_keeps(entry, entries)
    return found


def without_a_zone(entries: list[Entry], parser: Parser, is_sent_in_utc: bool) -> list[Entry]:
    """With the zone unknown, an offer was heard as a bare wall time, which no time in UTC can be held against.

    One that the person accepted waits for the zone, as their own words do.
    """
    found = []
    for entry in entries:
        is_bare = entry.speaker == "assistant" and entry.said and parser.waits_for_zone(entry.said, entry.zone)
        if is_bare and entry.is_the_persons:
            found.append(replace(entry, clarity="zoneless", values=()))
        elif not (is_bare and is_sent_in_utc):
            found.append(entry)
    return found


def _within(limits: Limits, entry: Entry, ledger: Ledger, parser: Parser) -> Iterator[Entry]:
    is_recent = entry.turn >= ledger.turn - tolerances.turns("anchor")
    if is_recent and entry.said and entry.forks and not tree.holds(entry.said.reading.parts, p.Earlier):
        entry = with_outcome(entry, entry.said, parser.outcome(entry.said, entry, (), limits))
    # An earlier time that this tool cannot take was not meant for it.
    is_dated = "day" in entry.live_facets and "repeat" not in entry.facets and entry.values
    if entry.turn == ledger.turn or not is_dated or any(limits.reach(value.start, value.end) for value in entry.values):
        yield entry


def _with_its_last_morning(entry: Entry) -> Entry:
    """ "3 nights from July 3" are July 3 to July 6."""
    if entry.form != "counted" or "clock" in entry.facets:
        return entry
    values = [value.model_copy(update={"end": value.end and value.end + timedelta(days=1)}) for value in entry.values]
    return replace(entry, values=tuple(values), wording=replace(entry.wording, form="range"))


def _what_a_move_keeps(old: Entry, entries: list[Entry]) -> list[Entry]:
    """ "Move tomorrow's 3pm to 4pm" is still tomorrow."""
    moved: set[Facet] = set()
    for new in entries:
        if new.turn == old.turn and new.speaker == "user" and new.purpose != "old":
            moved.update(_moved_facets(new) if new.clarity == "relative" else new.own_facets)
    kept = replace(old, purpose=None, clarity="unsure").without(tuple(moved))
    return [] if kept.has_ended else [kept]


def _moved_facets(entry: Entry) -> set[Facet]:
    """What a relative time changes of the one that it counts from."""
    nodes = tree.walk(entry.said.reading.parts) if entry.said else []
    steps = [tree.UNIT_DAYS[node.by.unit] for node in nodes if isinstance(node, p.Shift)]
    moved: set[Facet] = {"clock" if step < 1 else "day" for step in steps}
    return moved | ({"day"} if any(isinstance(node, p.Enclosing | p.Step | p.Preceding) for node in nodes) else set())


def _anchors(entry: Entry, entries: list[Entry], ids: Collection[str]) -> list[Entry]:
    """The times that a relative one may count from: the record that the call names, else those spoken of near it."""
    usable = [
        other
        for other in entries
        if other.values and other.id != entry.id and other.facets and other.purpose not in ("record", "birth")
        if not {"length", "repeat"}.intersection(other.facets) and (not other.has_ended or other.speaker != "user")
    ]
    if named := [other for other in usable if any(name in ids for name in other.ids)]:
        return named[:_MAX_ANCHORS]
    assert entry.said
    before = [other for other in usable if other.speaker != "tool" and other.turn <= entry.turn]
    if tree.holds(entry.said.reading.parts, (p.Shift, p.Step)):
        earliest = min([entry.turn - tolerances.turns("anchor"), *(other.turn for other in before[:1])])
        return [other for other in usable if other.turn >= earliest][:_MAX_ANCHORS]
    # "That day" is the one last spoken of.
    facet = "clock" if entry.facets == ("clock",) else "day"
    latest = max((other.turn for other in before if facet in other.facets), default=-1)
    return ([other for other in before if other.turn >= latest] or usable)[:_MAX_ANCHORS]


def _counted_from(anchors: list[Entry], entry: Entry, parser: Parser) -> list[Entry]:
    """The entry once for each time that it may count from. With none, it is words that could not be read."""
    assert entry.said
    found = []
    for anchor in anchors:
        if not (facets := _facets_from(anchor, entry)):
            continue
        outcome = parser.outcome(entry.said, entry, anchor.values)
        made = with_outcome(replace(entry, facets=facets), entry.said, outcome)
        if made.values and made.clarity != "unread":
            is_the_same_kind = anchor.values[0].kind == made.values[0].kind and anchor.facets == facets
            wording = anchor.wording if is_the_same_kind and made.form == "plain" else made.wording
            forks = tuple(fork for fork in made.forks if fork == "meridiem")
            # What counts from a time that was given only later is as new as that.
            turn = entry.turn if any(other.turn <= entry.turn for other in anchors) else anchor.turn
            wording = replace(wording, is_day_lent=False)
            found.append(replace(made, clarity="unsure", wording=wording, forks=forks, turn=turn))
    unread_facets = ("clock",) if _moved_facets(entry) == {"clock"} else entry.facets
    return found or [replace(entry, clarity="unread", facets=unread_facets)]


def _facets_from(anchor: Entry, entry: Entry) -> tuple[Facet, ...]:
    """None at all if the anchor lacks what the entry moves."""
    assert entry.said
    moved, nodes = _moved_facets(entry), tree.walk(entry.said.reading.parts)
    keeps_the_clock = p.ClockOf(p.Earlier()) in nodes
    if not moved <= set(anchor.facets) or (keeps_the_clock and "clock" not in anchor.facets):
        return ()
    if entry.facets == ("clock",) and not moved:
        return ("clock",)
    is_of_a_day = any(isinstance(node, p.Enclosing | p.Step) for node in nodes)
    has = {
        "day": "day" in anchor.facets or ("day" in entry.facets and "clock" not in moved),
        "clock": "clock" in entry.facets or keeps_the_clock or ("clock" in anchor.facets and not is_of_a_day),
    }
    return tuple(facet for facet in ("day", "clock") if has[facet])
