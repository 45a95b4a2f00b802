"""The acts that come of the person's answers to our own questions."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from timereader._core import zones
from timereader._core.turn import Clock, Value
from timereader._ledger.acts import Act, Confirm, Decline, Reread, Say, after, apply
from timereader._ledger.entries import MAX_QUOTE, Entry, Facet, Ledger, Wording
from timereader._ledger.meaning import facets_of, with_outcome
from timereader._ledger.parser import Parser
from timereader._ledger.states import Accepted
from timereader._settle.outcome import Outcome, Said


def answered(ledger: Ledger, rows: Iterable[tuple[int, Said, Said, Outcome]]) -> Ledger:
    """Each row is an entry's id, its mention before and after an answer, and what that now means."""
    entries = {entry.id: entry for entry in ledger.entries}
    reread = []
    for number, before, said, outcome in rows:
        if before == said or (entry := entries.get(number)) is None:
            continue
        if said.is_declined:
            reread.append(replace(entry, values=(), said=said, clarity="unread"))
            continue
        if said.reading.parts != before.reading.parts or entry.clarity in ("relative", "unread"):
            entry = replace(entry, facets=facets_of(said.reading.parts), wording=Wording(), replaced=())
        reread.append(with_outcome(entry, said, outcome))
    return apply(ledger, Reread(reread))


def withdrawn(ledger: Ledger, ids: tuple[int, ...]) -> Ledger:
    return after(ledger, [Decline(entry) for entry in ledger.entries if entry.id in ids])


def with_zone(ledger: Ledger, parser: Parser, clock: Clock) -> Ledger:
    """The entries that were heard before the person's zone was known, read again in it."""
    if clock.zone is None:
        return ledger
    reread = []
    for entry in ledger.entries:
        if entry.zone is None:
            values = tuple(_placed(value, clock.zone) for value in entry.values)
            placed = replace(entry, zone=clock.zone, now=entry.now.astimezone(clock.now.tzinfo), values=values)
            if entry.said and entry.clarity != "relative":
                is_dated = entry.clarity not in ("undated", "yearless")
                placed = with_outcome(placed, entry.said, parser.outcome(entry.said, placed), is_dated)
            reread.append(placed)
    return apply(ledger, Reread(reread))


def _placed(value: Value, zone: str) -> Value:
    """A time with no zone of its own was a wall time, spelled in UTC."""
    if value.zone or value.duration:
        return value

    def on_its_clock(edge: datetime | None) -> datetime | None:
        return edge and next(iter(zones.instants(edge.replace(tzinfo=None), zones.load_zone(zone)).values()))

    return value.model_copy(update={"zone": zone, "start": on_its_clock(value.start), "end": on_its_clock(value.end)})


def with_verdict(
    ledger: Ledger,
    is_yes: bool,
    digest: str,
    clock: Clock,
    label: str,
    value: Value | None,
    facets: tuple[Facet, ...],
) -> Ledger:
    """The person's yes or no to a call that a model insisted on. After a yes, its time is theirs."""
    acts: list[Act] = [Confirm([digest], is_yes)]
    if value is None:
        return after(ledger, acts)
    state, wording = Accepted(ledger.turn + 1, "change"), Wording("range" if value.kind == "span" else "plain")
    entry = Entry(0, ledger.turn, "assistant", label[:MAX_QUOTE], clock.now, state, clock.zone, facets, (value,))
    if is_yes:
        return after(replace(ledger, turn=ledger.turn + 1), [*acts, Say([replace(entry, wording=wording)])])
    # The assistant may have put the question in its own words, which were heard as an offer.
    relayed = [offer for offer in ledger.offers if offer.speaker == "assistant" and offer.agrees_with(entry)]
    return after(ledger, [*acts, *map(Decline, relayed)])
