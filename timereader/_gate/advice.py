"""What a model is told of a time that contradicts the person. A replacement is named only where it is sure."""

from datetime import datetime, timedelta
from typing import Any

from timereader._core import zones
from timereader._gate.decision import Dispute
from timereader._gate.grounds import Grounds
from timereader._gate.verdicts import Verdict
from timereader._gate.wording import quoted, sent_text, value_text
from timereader._ledger.entries import Entry, Facet, Time, shown
from timereader._ledger.responses import edges
from timereader._schema.sent import Point, Sent

_MAX_LISTED = 6
_SPEAKERS = {"user": "the person said", "assistant": "you offered", "tool": "a tool returned"}


def dispute_of(sent: Sent, verdict: Verdict) -> Dispute:
    said = sorted(verdict.against, key=lambda each: (-each.rank, each.id))
    return Dispute(sent.arguments, verdict.why or "contradicts what was said", tuple(map(shown, said[:_MAX_LISTED])))


def conflict_text(sent: Sent, verdict: Verdict, grounds: Grounds, advice: dict[str, Any] | None = None) -> str:
    dispute = dispute_of(sent, verdict)
    listed = "; ".join(dict.fromkeys(map(entry_text, dispute.said)))
    advice = advice or (_replacement(sent, verdict, grounds) if verdict.is_sure else None)
    return " ".join([
        f"{sent_text(sent.arguments)} {dispute.why}.",
        *([f"In this conversation {listed}."] if listed else []),
        f"Call again with {sent_text(advice)}." if advice else "Check the time against that, or ask the person.",
        "If yours is right after all, send it again and the person will be asked.",
    ])  # fmt: skip


def entry_text(entry: Time) -> str:
    meanings = [
        value.start.strftime("%H:%M") + (value.end.strftime(" to %H:%M") if value.end and value.kind == "span" else "")
        if entry.says == ("clock",) and value.start
        else value_text(value)
        for value in entry.candidates[:2]
    ]
    speaker = "the person accepted" if entry.status == "accepted" else _SPEAKERS[entry.speaker]
    return f"{speaker} {quoted(entry.quote) if entry.quote else 'by a control'} ({' or '.join(meanings)})"


def the_one(grounds: Grounds, facet: Facet) -> Entry | None:
    """The person's one time of that kind, if nothing else that stands could be meant."""
    entries = [each for each in grounds.having(facet) if each.status != "used" and each.purpose != "record"]
    own = [each for each in entries if each.vouched is not None]
    if not own or own[0].vouched is None or own[0].vouched < grounds.ledger.turn - 1:
        return None
    is_clear = all(
        len(each.values) == 1 and _UNSURE.isdisjoint(each.traits) and each.purpose != "aside" for each in own
    )
    rivals = [each for each in entries if each.vouched is not None or each.turn >= own[0].turn - 1]
    is_alone = all(edges(each, facet) == edges(own[0], facet) for each in rivals)
    return own[0] if is_clear and is_alone else None


_UNSURE = frozenset({"unreadable", "doubted", "undated", "derived", "number", "past", "local"})


def _replacement(sent: Sent, verdict: Verdict, grounds: Grounds) -> dict[str, Any] | None:
    if not isinstance(sent, Point) or sent.write is None or grounds.zone is None or grounds.only_reads:
        return None
    written = sent.readings[0]
    day = the_one(grounds, "day") if written.day else None
    clock = the_one(grounds, "clock") if written.clock is not None else None
    if (written.day and not day) or (written.clock is not None and not clock):
        return None
    if any(each.values[0].kind != "point" or "loose" in each.traits for each in (day, clock) if each):
        return None
    if (
        day
        and day.values[0].end
        and day.values[0].start
        and day.values[0].end - day.values[0].start > timedelta(hours=25)
    ):
        return None
    dated, timed = (each.values[0] for each in (day or clock, clock or day) if each)
    assert dated.start and timed.start
    home = zones.load_zone(grounds.zone)
    instant = datetime.combine(dated.start.date(), timed.start.time(), zones.load_zone(timed.zone or grounds.zone))
    if timed.zone != grounds.zone and written.zone is None:
        return None
    advice = sent.write(zones.spell(instant, home))
    return advice if any(sent.arguments.get(path) != value for path, value in advice.items()) else None
