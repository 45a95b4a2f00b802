"""What answers and calls do to the entries that they are about."""

from collections.abc import Iterable
from dataclasses import replace

from timereader._core.turn import Clock, Value
from timereader._ledger.ears import Ears, facets_of, with_outcome
from timereader._ledger.entries import MAX_QUOTE, Entry, Facet, Ledger, Ran, Use
from timereader._ledger.eviction import with_entries, without_twins
from timereader._settle.outcome import Outcome, Said

_MAX_DIGESTS = 8
_MAX_RAN = 12


def answered(ledger: Ledger, before: Iterable[tuple[int, Said, Said, Outcome]]) -> Ledger:
    """Each row is an entry's id, its mention before and after an answer, and what that now means."""
    entries = {each.id: each for each in ledger.entries}
    changes = {}
    for number, old, said, outcome in before:
        if old == said or (entry := entries.get(number)) is None:
            continue
        if said.is_declined:
            changes[number] = replace(entry, values=(), said=said).marked("unreadable")
            continue
        is_new = said.reading.parts != old.reading.parts or "derived" in entry.traits or "unreadable" in entry.traits
        if is_new:
            kept = tuple(trait for trait in entry.traits if trait not in ("derived", "lent_day", "number"))
            entry = replace(entry, facets=facets_of(said.reading.parts), traits=kept, replaced=())
        changes[number] = with_outcome(entry, said, outcome)
    return without_twins(ledger.changed(changes), changes.values())


def withdrawn(ledger: Ledger, ids: tuple[int, ...]) -> Ledger:
    return ledger.changed({e.id: replace(e, status="declined", said=None) for e in ledger.entries if e.id in ids})


def with_zone(ledger: Ledger, ears: Ears, clock: Clock) -> Ledger:
    """The entries that were heard before the person's zone was known, read again in it."""
    changes = {}
    for entry in ledger.entries:
        if entry.zone is None and clock.zone:
            values = tuple(each.model_copy(update={"zone": each.zone or clock.zone}) for each in entry.values)
            placed = replace(entry, zone=clock.zone, now=entry.now.astimezone(clock.now.tzinfo), values=values)
            if entry.said and "derived" not in entry.traits:
                placed = with_outcome(placed, entry.said, ears.outcome(entry.said, placed))
            changes[entry.id] = placed
    return ledger.changed(changes)


def with_refusal(ledger: Ledger, digests: list[str]) -> Ledger:
    return replace(ledger, refused=tuple(dict.fromkeys((*ledger.refused, *digests)))[-_MAX_DIGESTS:])


def with_verdict(
    ledger: Ledger, is_yes: bool, digest: str, clock: Clock, label: str, value: Value | None, facets: tuple[Facet, ...]
) -> Ledger:
    """The person's yes or no to a time that a model insisted on."""
    if not is_yes:
        return replace(ledger, denied=(*ledger.denied, digest)[-_MAX_DIGESTS:])
    ledger = replace(ledger, approved=(*ledger.approved, digest)[-_MAX_DIGESTS:])
    if value is None:
        return ledger
    entry = Entry(
        ledger.next_id, ledger.turn, "assistant", label[:MAX_QUOTE], clock.now, clock.zone, (value,), facets,
        "accepted", ledger.turn + 1, traits=("overtakes", *(("range",) if value.kind == "span" else ())),
    )  # fmt: skip
    return with_entries(replace(ledger, turn=ledger.turn + 1), [entry], 1)


def taken(
    ledger: Ledger, use: Use, rows: Iterable[tuple[Entry, Facet, str | None, tuple[Entry, ...]]], looked: str | None
) -> Ledger:
    """After a call that runs. Each row is an entry that it rests on, the facet, the argument's purpose, and the
    entries that this one has overtaken.
    """
    entries = {each.id: each for each in ledger.entries}
    changes: dict[int, Entry] = {}
    purposes: dict[int, set[str | None]] = {}
    listed = list(rows)
    for seen, facet, purpose, _ in listed:
        if entry := changes.get(seen.id) or entries.get(seen.id):
            if "derived" in entry.traits:
                # The call has shown which time it counted from.
                entry = replace(seen, traits=tuple(each for each in seen.traits if each != "derived"), said=None)
            has_acted = use.has_acted or bool(entry.use and entry.use.has_acted)
            changes[entry.id] = replace(entry, use=replace(use, has_acted=has_acted))
            purposes.setdefault(entry.id, set()).update([purpose] if facet == "day" else [])
    sides = {purpose for each in purposes.values() for purpose in each}
    for number, own in purposes.items():
        entry = changes[number]
        is_one_day = all(shape.first_day == shape.last_day for shape in entry.shapes)
        if {"start", "end"} <= sides and len(own) == 1 and entry.purpose in (None, "leave", "arrive") and is_one_day:
            changes[number] = replace(entry, purpose="start" if own == {"start"} else "end" if own == {"end"} else None)
    for _, facet, _, overtaken in listed:
        for old in overtaken:
            if old.id not in purposes and (entry := changes.get(old.id) or entries.get(old.id)):
                is_period = facet == "day" and any(each.first_day != each.last_day for each in entry.shapes)
                changes[old.id] = entry if is_period and "range" not in entry.traits else entry.without((facet,))
    return replace(ledger.changed(changes), looking=looked, refused=())


def with_ran(ledger: Ledger, times: list[Ran]) -> Ledger:
    """A history that is caught up on may bring a call again."""
    if not times:
        return ledger
    kept = [each for each in ledger.ran if each.turn == ledger.turn]
    known = {replace(each, next_id=0) for each in kept}
    kept += [each for each in dict.fromkeys(times) if replace(each, next_id=0) not in known]
    return replace(ledger, ran=tuple(kept) if len(kept) <= _MAX_RAN else (Ran("", ledger.turn, ledger.next_id),))


def failed(ledger: Ledger, tool: str | None) -> Ledger:
    """A call that failed has used nothing up."""
    changes = {
        each.id: replace(each, use=replace(each.use, has_acted=False))
        for each in ledger.entries
        if each.use and each.use.has_acted and each.use.turn == ledger.turn and tool in (None, each.use.tool)
    }
    return replace(ledger.changed(changes), ran=tuple(each for each in ledger.ran if tool not in (None, each.tool)))
