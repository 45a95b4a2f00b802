"""Hearing the person: tying their mentions to what went before, and then the acts of their message."""

from dataclasses import replace
from typing import NamedTuple

from timereader import parts as p
from timereader._core import tolerances, tree
from timereader._core.turn import Value
from timereader._ledger.acts import Act, ChangeSubject, LeaveFree, Say, TakeTurn, Unsettle, after, apply
from timereader._ledger.context import Context
from timereader._ledger.corrections import correction_acts
from timereader._ledger.entries import Entry, Facet, Ledger, Wording
from timereader._ledger.linking import linked, on_an_offered_day, on_an_open_day
from timereader._ledger.mentions import Mention
from timereader._ledger.message import PersonMessage
from timereader._ledger.missed import perhaps_overtaken
from timereader._ledger.responses import echoes, response_acts
from timereader._ledger.states import Declined
from timereader._read.port import Reading
from timereader._settle.outcome import Outcome, Said
from timereader._text.cues import Cued

NO_ENTRY = -1


class Tied(NamedTuple):
    """The mentions as the turn has them, and their readings before other mentions lent them anything."""

    said: tuple[Said, ...]
    readings: list[Reading]


def tied(message: PersonMessage, earlier: tuple[Value, ...], is_observed: bool) -> Tied:
    """Tied to each other, to the `earlier` times that they may refer to, and to the ledger.

    Unless the message `is_observed`, other turns may have gone unheard.
    """
    clock, is_on_topic = message.moment.clock, "new_topic" not in message.cued.cues
    alone = [Said(_as_an_answer(reading, message), 0) for reading in message.readings]
    if alone and is_on_topic:
        alone = _in_context(message, alone, is_observed)
    if len(alone) == 1 and is_on_topic and tree.is_time_of_day(alone[0].reading.parts):
        alone = [on_an_offered_day(message.text, alone[0], message.ledger.offers)]
    readings = [said.reading for said in alone]
    apart = {index for index, purpose in enumerate(message.purposes) if purpose == "birth"}
    open_day = _open_day(message, earlier) if is_on_topic else None
    together = linked(message.text, readings, () if open_day else earlier, clock.zone, not open_day, apart)
    if open_day:
        together = on_an_open_day(message.text, together, open_day)
    return Tied(tuple(replace(said, context=own.context) for said, own in zip(together, alone, strict=True)), readings)


def _as_an_answer(reading: Reading, message: PersonMessage) -> Reading:
    """It takes its direction from the question, and an hour that was asked for is on the day that was spoken of."""
    asked = message.ledger.asked
    if not (asked and asked.facets):
        return reading
    is_the_hour = asked.facets == ("clock",) and tree.is_time_of_day(reading.parts)
    follows_up = reading.follows_up or ("suggestion" if is_the_hour else None)
    return replace(reading, tense=reading.tense or asked.tense, follows_up=follows_up)


def _in_context(message: PersonMessage, alone: list[Said], is_observed: bool) -> list[Said]:
    context = Context(message.ledger, message.moment.clock, message.parser.policy, is_observed)
    is_reply = message.is_change or (bool(message.proposed_facets) and not message.is_addition)
    placed, has_full_date = [], False
    for said, purpose in zip(alone, message.purposes, strict=True):
        if purpose in ("birth", "aside"):
            placed.append(said)
            continue
        # A day that follows a fuller one in the same message takes its month from that.
        placed.append(context.applied(said, purpose == "end", is_reply, places_days=not has_full_date))
        has_full_date = has_full_date or tree.cycle(said.reading.parts) in (365, None)
    return placed


def _open_day(message: PersonMessage, earlier: tuple[Value, ...]) -> Said | None:
    """The day that the person last named, if it or its message was never settled."""
    ledger = message.ledger
    if not any(tree.is_time_of_day(reading.parts) for reading in message.readings):
        return None
    earliest = max(ledger.topic, ledger.turn - tolerances.turns("context"))
    days = [
        entry
        for entry in ledger.entries
        if entry.is_the_persons and "day" in entry.live_facets and entry.turn >= earliest
        if entry.purpose not in ("birth", "aside", "old")
    ]
    last = max(days, key=lambda entry: (entry.rank, entry.id), default=None)
    if last is None or last.said is None or last.clarity == "relative":
        return None
    if len(last.values) == 1 and last.clarity not in ("unread", "unconfirmed") and earlier:
        return None
    # "Friday" may have been said before midnight.
    is_same_day = last.now.date() == message.moment.clock.now.date()
    return (
        last.said if is_same_day else replace(last.said, reading=replace(last.said.reading, parts=p.Unclear("vague")))
    )


def heard(
    message: PersonMessage, mentions: Tied, outcomes: list[Outcome], window: Value | None = None
) -> tuple[Ledger, tuple[int, ...]]:
    """The ledger after the message, and for each mention its entry's id. `window` is one set in a UI."""
    entries: list[Entry] = []
    ids = []
    for index, said in enumerate(mentions.said):
        reading, outcome = mentions.readings[index], outcomes[index] if outcomes else None
        own = list(Mention(message, reading, message.purposes[index], said, outcome).entries())
        entries += [_as_a_reply(entry, reading, message) for entry in own]
        ids.append(message.ledger.next_id + len(entries) - 1 if own else NO_ENTRY)
    entries = [_beside_a_fuller_repeat(entry, entries) for entry in entries] + _unspoken(message, entries, window)
    cues = message.cued.cues
    acts: list[Act] = [TakeTurn(names_a_time=bool(mentions.said))]
    if "new_topic" in cues:
        acts.append(ChangeSubject())
    acts += response_acts(message.ledger, message.offers, entries, message.cued)
    ledger = after(message.ledger, acts)
    ledger = after(ledger, correction_acts(ledger, entries, message.is_correction, "withdrawal" in cues))
    if message.leaves_it_free:
        ledger = apply(ledger, LeaveFree())
    ledger = apply(ledger, Say(entries, message.places))
    return apply(ledger, Unsettle(perhaps_overtaken(ledger, message, entries))), tuple(ids)


def _as_a_reply(entry: Entry, reading: Reading, message: PersonMessage) -> Entry:
    """An offer that is named only to be refused, as in "Friday is too late", is turned down."""
    cued = message.cued
    if "refusal" not in cued.cues or not any(echoes(entry, offer) for offer in message.offers):
        return entry
    start, end = cued.clause(reading.start, reading.end)
    is_alone = sum(start <= other.start < end for other in message.readings) == 1
    return (
        replace(entry, state=Declined(), said=None) if is_alone and cued.has("refusal", (reading.end, end)) else entry
    )


def _beside_a_fuller_repeat(entry: Entry, entries: list[Entry]) -> Entry:
    """In "a weekly review, Wednesdays at 1pm" the first adds nothing to the second."""
    if entry.facets == ("repeat",) and any("repeat" in other.facets and len(other.facets) > 1 for other in entries):
        return replace(entry, facets=(), purpose="aside")
    return entry


def _ends_with_a_comparison(cued: Cued) -> bool:
    """ "Right after" and "before it" refer to something, where "before I forget" goes on."""
    hits = (hit for hit in cued.hits if not hit.cues.isdisjoint(("earlier", "later")))
    return any(len(cued.text[hit.end : cued.clause(hit.start, hit.end)[1]].split()) <= 1 for hit in hits)


def _unspoken(message: PersonMessage, entries: list[Entry], window: Value | None) -> list[Entry]:
    """The entries that no mention stands for: a UI's window, "no, the one after", and "add lunch right after"."""
    cues = message.cued.cues
    if window and all(entry.facets == ("length",) for entry in entries):
        facets: tuple[Facet, ...] = ("day",) if window.grain == "day" else ("day", "clock")
        wording = Wording("control", is_loose=True)
        return [replace(message.entry("", facets, "change"), values=(window,), wording=wording)]
    if cues.isdisjoint(("earlier", "later")) or "refusal" in cues:
        return []
    if not message.readings and message.is_correction and message.is_short:
        return [replace(message.entry("", ("day", "clock"), "change"), clarity="unread")]
    hours = [entry for entry in (*message.ledger.entries, *entries) if entry.is_chosen and "clock" in entry.live_facets]
    if all(entry.use for entry in hours) and _ends_with_a_comparison(message.cued):
        return [replace(message.entry("", ("clock",), None), clarity="unread")]
    return []
