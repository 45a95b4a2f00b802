"""What the person makes of the assistant's offers: yes, no, or one of several."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from timereader._ledger.acts import Accept, Act, Decline
from timereader._ledger.entries import Entry, Ledger
from timereader._ledger.states import Offered, Relation
from timereader._text.cues import Cued
from timereader._text.markdown import letter_number

_POSITIONS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}
_NUMBER = re.compile(r"\W{0,2}(\d\d?)\b(?![:.]\d)")
_BARE_NUMBER = re.compile(r"\W*(\d\d?)\W*")
_BARE_LETTER = re.compile(r"\W*([A-Fa-f])(?:\W*|[\s,).]+(?:pls|please|thanks|thx)\W*)")
# A no with more words than this may be about something else in the offer: "no, for four people".
_PLAIN_NO = 1.5
# A yes to more days than this is to a list of facts, such as an itinerary, and replaces nothing.
_MOST_DAYS_OF_A_PLAN = 2
_LONGEST_SLOT = timedelta(hours=4)


def picked(offers: list[Entry], cued: Cued) -> list[Entry]:
    """The offers that the message picks by their place."""
    options: dict[int, list[Entry]] = {}
    for entry in offers:
        if (option := _offer(entry).option) is not None:
            options.setdefault(option, []).append(entry)
    if len(options) < 2:
        return []
    if number := _BARE_NUMBER.fullmatch(cued.text):
        return options.get(int(number[1]), [])
    if letter := _BARE_LETTER.fullmatch(cued.text):
        return options.get(letter_number(letter[1]), [])
    rows = list(options.values())
    found = []
    for hit in cued.hits:
        if "option" in hit.cues and (number := _NUMBER.match(cued.text, hit.end)):
            found += options.get(int(number[1]), [])
        for cue in hit.cues:
            if _POSITIONS.get(cue, len(rows)) < len(rows):
                found += rows[_POSITIONS[cue]]
            elif cue == "middle" and len(rows) % 2:
                found += rows[len(rows) // 2]
            elif cue == "earliest":
                found += min(rows, key=_when)
            elif cue == "latest":
                found += max(rows, key=_when)
    return found


def _offer(entry: Entry) -> Offered:
    assert entry.offer
    return entry.offer


def _when(option: list[Entry]) -> datetime:
    entry = max(option, key=lambda entry: len(entry.facets))
    start = next((shape.start for shape in entry.shapes if shape.start), datetime.max)
    return start if "day" in entry.facets else datetime.combine(datetime.min, start.time())


def echoes(said: Entry, offer: Entry) -> bool:
    """Whether the person's time names the offer, or describes it as "the morning one" does 8:30."""
    if said.agrees_with(offer):
        # "At 8" names no day whose opening hours begin at 8.
        return not (said.own_facets == ("clock",) and said.form == "plain" and _is_a_days_hours(offer))
    window, start = next(iter(said.shapes), None), next((shape.start for shape in offer.shapes), None)
    if not (window and window.start and window.end and start and "clock" in offer.facets and said.wording.is_loose):
        return False
    if "day" in said.facets and "day" in offer.facets:
        return window.start <= start < window.end
    return said.facets == ("clock",) and (start - window.start) % timedelta(days=1) < window.end - window.start


def _is_a_days_hours(offer: Entry) -> bool:
    hours = (shape.end - shape.start for shape in offer.shapes if shape.start and shape.end)
    return offer.form == "range" and "day" in offer.own_facets and all(length > _LONGEST_SLOT for length in hours)


def response_acts(ledger: Ledger, offers: list[Entry], said: list[Entry], cued: Cued) -> Iterator[Act]:
    """`said` are the message's own entries, and the ledger is as it was before the message."""
    wanted = [entry for entry in said if not entry.has_ended and entry.purpose not in ("old", "aside", "birth")]
    spoken = [entry for entry in offers if entry.speaker == "assistant"]
    echoed = [offer for offer in spoken if any(echoes(own, offer) for own in wanted)]
    is_no = not cued.cues.isdisjoint(("no", "refusal", "withdrawal"))
    is_yes = "yes" in cued.cues and not is_no
    # With a day of its own, "the late one" is not one of another day's.
    own_days = {edge for own in wanted if "day" in own.own_facets for edge in own.edges("day")}
    on_that_day = [offer for offer in offers if "day" not in offer.facets or offer.edges("day") & own_days]
    if chosen := picked(on_that_day if _names_one_day(wanted) else offers, cued):
        yield from (Decline(offer) for offer in spoken if _offer(offer).option is not None and offer not in chosen)
    elif echoed:
        chosen = echoed + [offer for offer in spoken if is_yes and _offer(offer).option is None]
    elif is_yes and cued.cues.isdisjoint(("free", "your_choice")):
        chosen = _agreed_to(spoken, wanted)
    elif is_no and not said and ("no" not in cued.cues or "refusal" in cued.cues or cued.plain_words <= _PLAIN_NO):
        yield from map(Decline, _turned_down(ledger, spoken))
    days = {edge for offer in chosen if "day" in offer.facets for edge in offer.edges("day")}
    olds = [entry for entry in ledger.entries if entry.purpose == "old" and entry.is_the_persons]
    for offer in chosen:
        if any(old.agrees_with(offer) for old in olds) and not any(own.agrees_with(offer) for own in wanted):
            yield Accept(replace(offer, purpose="old"))
        else:
            yield Accept(offer, _relation(offer, ledger) if len(days) <= _MOST_DAYS_OF_A_PLAN else None)


def _names_one_day(entries: list[Entry]) -> bool:
    return any("day" in entry.own_facets and all(shape.is_one_day for shape in entry.shapes) for entry in entries)


def _agreed_to(spoken: list[Entry], wanted: list[Entry]) -> list[Entry]:
    """In "Monday is packed. Would Tuesday do?" a yes is to Tuesday. "Yes, at 8" takes all but the hour."""
    said_anew = {facet for entry in wanted if entry.relation != "addition" for facet in entry.facets}
    asked = {facet for entry in spoken if _offer(entry).manner == "asked" for facet in entry.facets}
    return [
        entry
        for entry in spoken
        if _offer(entry).manner == "asked" or entry.purpose or not asked.issuperset(entry.facets)
        if not said_anew.issuperset(entry.facets)
    ]


def _relation(entry: Entry, ledger: Ledger) -> Relation | None:
    """A taxi at 6:30 does not move the dinner at 7, since nothing has spoken against that and nothing has tried it."""
    offer = _offer(entry)
    is_over = "day" in entry.facets and all(value.end and value.end <= entry.now for value in entry.values)
    is_a_fact = is_over or entry.facets == ("length",)  # "$90 for 1 night. Shall I book?"
    if offer.option is None and (offer.manner == "told" or (offer.manner == "proposed" and is_a_fact)):
        return None
    if offer.relation == "addition" and offer.manner == "asked":
        return "addition"
    if offer.relation == "change" or offer.option is not None:
        return "change"
    own = [old for old in ledger.entries if old.speaker == "user" and set(old.live_facets) & set(entry.facets)]
    is_untouched = own and own[-1].use is None and not own[-1].wording.is_loose and not entry.agrees_with(own[-1])
    return "addition" if is_untouched else "change"


def _turned_down(ledger: Ledger, spoken: list[Entry]) -> list[Entry]:
    """The proposals, and the same times in the results that they came from."""
    proposals = [entry for entry in spoken if _offer(entry).manner != "told"]
    results = (entry for entry in ledger.entries if entry.speaker == "tool" and entry.turn == ledger.turn)
    timed = [entry for entry in proposals if "clock" in entry.facets] or proposals
    return proposals + [entry for entry in results if any(offer.agrees_with(entry) for offer in timed)]
