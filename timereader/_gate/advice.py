"""What a model is told of a time that a rule objects to. A replacement is named only where it is sure."""

from datetime import datetime
from typing import Any

from timereader._core import zones
from timereader._gate.call import Call
from timereader._gate.decision import Dispute
from timereader._gate.judging import Raised
from timereader._gate.wording import quoted, readable, sent_text
from timereader._ledger.entries import Entry, Facet, Time, shown
from timereader._schema.sent import Point

_MAX_LISTED = 6
_SPEAKERS = {"user": "The person said", "assistant": "You offered", "tool": "A tool returned"}


def dispute_of(raised: Raised) -> Dispute:
    time, objection = raised.evidence.time, raised.objection
    why = f"{raised.rule.sentence}: {objection.detail}" if objection.detail else raised.rule.sentence
    said = sorted(objection.said, key=lambda entry: (-entry.rank, entry.id))[:_MAX_LISTED]
    values = (time.value,) if time.value else ()
    return Dispute(time.sent.arguments, why, tuple(map(shown, said)), values)


def objection_text(raised: Raised) -> str:
    """What was sent and what was said, as dates with weekdays on the person's clock."""
    time, dispute, zone = raised.evidence.time, dispute_of(raised), raised.evidence.call.clock.zone
    meaning = f" ({readable(time.value, time.facets, zone)})" if time.value and not time.value.rrule else ""
    said = dict.fromkeys(_said_text(time, zone) for time in dispute.said)
    return " ".join([f"{sent_text(dispute.sent)}{meaning} {dispute.why}.", *said])


def _said_text(time: Time, zone: str | None) -> str:
    speaker = "The person accepted" if time.status == "accepted" else _SPEAKERS[time.speaker]
    meanings = " or ".join(readable(value, time.says, zone) for value in time.candidates[:2])
    if not time.quote:
        return f"The person chose {meanings}." if meanings else "The person asked for another time."
    return f"{speaker} {quoted(time.quote)}" + (f" ({meanings})." if meanings else ".")


def replacement(raised: Raised) -> dict[str, Any] | None:
    """The arguments to send instead, if the person has exactly one time and it fits this argument."""
    call, sent = raised.evidence.call, raised.evidence.time.sent
    if raised.finding != "sure" or raised.rule.code != "conflict" or call.clock.zone is None:
        return None
    if not isinstance(sent, Point) or sent.write is None or len(call.found.sent) > 1:
        return None
    said = [_the_one(call, facet) for facet in raised.evidence.time.facets]
    values = [entry.values[0] for entry in said if entry and entry.values[0].kind == "point"]
    if len(values) != len(said) or not all(entry and entry.shapes[0].is_one_day for entry in said):
        return None
    day, clock = values[0], values[-1]
    if not (day.start and clock.start) or (clock.zone != call.clock.zone and sent.readings[0].zone is None):
        return None
    instant = datetime.combine(day.start.date(), clock.start.time(), zones.load_zone(clock.zone or call.clock.zone))
    advice = sent.write(zones.spell(clock.start if day is clock else instant, call.home))
    return advice if any(sent.arguments.get(path) != value for path, value in advice.items()) else None


def _the_one(call: Call, facet: Facet) -> Entry | None:
    """The person's one recent time of that kind, if nothing else that stands could be meant."""
    standing = [
        entry
        for entry in call.entries
        if facet in entry.live_facets and not entry.is_used and entry.purpose != "record"
    ]
    own = [entry for entry in standing if entry.is_the_persons]
    if not own or (own[0].vouched or 0) < call.ledger.turn - 1:
        return None
    is_clear = all(
        len(entry.values) == 1 and entry.clarity == "clear" and entry.purpose != "aside"
        and not (entry.wording.is_loose or entry.wording.is_past or entry.wording.is_local)
        for entry in own
    )  # fmt: skip
    rivals = [entry for entry in standing if entry.is_the_persons or entry.turn >= own[0].turn - 1]
    return own[0] if is_clear and all(entry.edges(facet) == own[0].edges(facet) for entry in rivals) else None
