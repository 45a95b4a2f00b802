"""What the person makes of the assistant's offers: yes, no, or one of several."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from timereader._ledger.cues import Cued
from timereader._ledger.entries import Entry, Facet, Ledger, Shape

_POSITIONS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}
_NUMBER = re.compile(r"\W{0,2}(\d\d?)\b(?![:.]\d)")
_BARE_NUMBER = re.compile(r"\W*(\d\d?)\W*")
_BARE_LETTER = re.compile(r"\W*([A-Fa-f])(?:\W*|[\s,).]+(?:pls|please|thanks|thx)\W*)")
# A no with more words than this may be about something else in the offer: "no, for four people".
_PLAIN_NO = 1.5
_MOST_DAYS = 2


def offers_of(ledger: Ledger) -> list[Entry]:
    """What the person's next message replies to: the assistant's latest times, else a tool's."""
    fresh = [each for each in ledger.entries if each.turn == ledger.turn and each.status == "offered"]
    spoken = [each for each in fresh if each.speaker == "assistant"]
    return spoken or [each for each in fresh if each.speaker == "tool" and each.purpose != "record"]


def picked(offers: list[Entry], cued: Cued) -> list[Entry]:
    """The offers that the message picks by their place."""
    options: dict[int, list[Entry]] = {}
    for offer in offers:
        if offer.option is not None:
            options.setdefault(offer.option, []).append(offer)
    if len(options) < 2:
        return []
    if number := _BARE_NUMBER.fullmatch(cued.text):
        return options.get(int(number[1]), [])
    if letter := _BARE_LETTER.fullmatch(cued.text):
        return options.get(ord(letter[1].upper()) - ord("@"), [])
    rows = list(options.values())
    timed = sorted(rows, key=_when)
    found = []
    for hit in cued.hits:
        if "option" in hit.cues and (number := _NUMBER.match(cued.text, hit.end)):
            found += options.get(int(number[1]), [])
        for cue in hit.cues:
            if _POSITIONS.get(cue, len(rows)) < len(rows):
                found += rows[_POSITIONS[cue]]
            elif cue == "middle" and len(rows) % 2:
                found += rows[len(rows) // 2]
            elif cue in ("earliest", "latest"):
                found += timed[-(cue == "latest")]
    return found


def _when(option: list[Entry]) -> datetime:
    entry = max(option, key=lambda each: len(each.facets))
    start = next((shape.start for shape in entry.shapes if shape.start), datetime.max)
    return start if "day" in entry.facets else datetime.combine(datetime.min, start.time())


def edges(entry: Entry, facet: Facet) -> set[object]:
    """What an entry says of one facet, so that two can be compared."""
    return {_edge(shape, facet) for shape in [each for each in entry.shapes if not each.zone] or entry.shapes}


def _edge(shape: Shape, facet: Facet) -> object:
    if facet == "day":
        return shape.first_day or shape.last_day, shape.last_day or shape.first_day
    edge = shape.start or shape.end
    return edge and edge.time() if facet == "clock" else shape.value.duration or shape.value.rrule


def agrees(said: Entry, other: Entry) -> bool:
    """Whether the other has all that `said` names: "Tuesday" agrees with Tuesday at 2:30."""
    own = [facet for facet in said.facets if facet != "day" or "lent_day" not in said.traits]
    return bool(own) and all(facet in other.facets and edges(said, facet) & edges(other, facet) for facet in own)


def _lies_in(offer: Entry, said: Entry) -> bool:
    """As 8:30 does in "the morning one"."""
    window, start = next(iter(said.shapes), None), next((shape.start for shape in offer.shapes), None)
    if not (window and window.start and window.end and start and "clock" in offer.facets and "loose" in said.traits):
        return False
    if "day" in said.facets and "day" in offer.facets:
        return window.start <= start < window.end
    return said.facets == ("clock",) and (start - window.start) % timedelta(days=1) < window.end - window.start


def is_echo(said: Entry, offers: list[Entry]) -> bool:
    return any(agrees(said, offer) or _lies_in(offer, said) for offer in offers)


def responded(ledger: Ledger, offers: list[Entry], said: list[Entry], cued: Cued) -> Ledger:
    """The ledger after the person's message, whose own entries are `said`. Its turn has been counted."""
    wanted = [each for each in said if not each.has_ended and each.purpose not in ("old", "aside", "birth")]
    spoken = [each for each in offers if each.speaker == "assistant"]
    echoed = [each for each in spoken if any(is_echo(own, [each]) for own in wanted)]
    chosen = picked(offers, cued)
    is_no = not cued.cues.isdisjoint(("no", "refusal", "withdrawal"))
    changes = {}
    if chosen:
        passed_over = (each for each in offers if each.option is not None and each not in chosen)
        changes = {each.id: replace(each, status="declined") for each in passed_over if each.speaker == "assistant"}
    elif "yes" in cued.cues and not is_no and cued.cues.isdisjoint(("free", "your_choice")) and not echoed:
        said_anew = {facet for each in wanted if "added" not in each.traits for facet in each.facets}
        put = {facet for each in spoken if "put" in each.traits for facet in each.facets}
        # In "Monday is packed. Would Tuesday do?" a yes is to Tuesday.
        asked = (each for each in spoken if "put" in each.traits or each.purpose or not put.issuperset(each.facets))
        chosen = [each for each in asked if not said_anew.issuperset(each.facets)]
    elif echoed:
        chosen = echoed + [each for each in spoken if "yes" in cued.cues and not is_no and each.option is None]
    elif is_no and not said and ("no" not in cued.cues or "refusal" in cued.cues or cued.plain_words <= _PLAIN_NO):
        return ledger.changed({each.id: replace(each, status="declined") for each in _turned_down(ledger, spoken)})
    # A yes to a list of facts, such as an itinerary, replaces nothing that the person asked for.
    is_one_plan = len({edge for each in chosen if "day" in each.facets for edge in edges(each, "day")}) <= _MOST_DAYS
    olds = [each for each in ledger.entries if each.purpose == "old" and each.speaker == "user" and not each.has_ended]
    for each in chosen:
        accepted = replace(each, status="accepted", vouched=ledger.turn)
        if any(agrees(old, each) for old in olds) and not any(agrees(own, each) for own in wanted):
            accepted = replace(accepted, purpose="old")
        elif is_one_plan and ("proposal" in each.traits or each.option is not None):
            accepted = accepted.marked("added" if _is_an_extra(each, ledger) else "overtakes")
        changes[each.id] = accepted
    return ledger.changed(changes)


def _is_an_extra(offer: Entry, ledger: Ledger) -> bool:
    """A taxi at 6:30 does not move the dinner at 7. Nothing has spoken against that, and nothing has tried it."""
    if "added" in offer.traits and "put" in offer.traits:
        return True
    if "counter" in offer.traits or offer.option is not None:
        return False
    own = [each for each in ledger.entries if each.speaker == "user" and set(each.live_facets) & set(offer.facets)]
    return bool(own) and own[-1].use is None and "loose" not in own[-1].traits and not agrees(offer, own[-1])


def _turned_down(ledger: Ledger, spoken: list[Entry]) -> list[Entry]:
    """The proposals, and the same times in the results that they came from."""
    proposals = [each for each in spoken if "proposal" in each.traits]
    results = (each for each in ledger.entries if each.speaker == "tool" and each.turn == ledger.turn - 1)
    timed = [each for each in proposals if "clock" in each.facets] or proposals
    return proposals + [each for each in results if any(agrees(offer, each) for offer in timed)]
