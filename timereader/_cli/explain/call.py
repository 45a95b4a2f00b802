"""Why a call was decided as it was: the times said, the times sent, and the rules that object."""

from collections.abc import Iterator, Sequence

from timereader._chat.auditing import decided, tool_of
from timereader._chat.checking import gate_input
from timereader._core.faults import FAILED
from timereader._formats.event import Event
from timereader._gate.call import Call
from timereader._gate.decision import Decision
from timereader._gate.evidence import Evidence
from timereader._gate.judging import Verdict, verdicts
from timereader._gate.wording import names_text, quoted, readable, sent_text
from timereader._ledger.entries import Entry, shown
from timereader._service.cache import Cache
from timereader._service.checking import Chat, heard_in

_SPEAKERS = {"user": "person", "assistant": "assistant", "tool": "tool"}
_FACETS = {"day": "day", "clock": "time of day", "length": "length", "repeat": "repeat"}
_FITS = {"exact": "is", "inside": "lies in", "overlap": "only overlaps"}
_FINDINGS = {"sure": "sure slip", "doubt": "doubt", "open": "open"}
_CLARITIES = {
    "unread": "not fully read",
    "zoneless": "waits for the person's zone",
    "undated": "said on an unknown day",
    "yearless": "said on an unknown day",
    "relative": "counts from another time",
}
_MOST_READINGS = 4


def call_lines(chat: Chat, calls: Sequence[Event]) -> Iterator[str]:
    """Calls that were made together are decided in order, each after the one before."""
    heard = heard_in(chat, Cache(chats=0))
    for number, event in enumerate(calls):
        before = heard.state
        heard, decision = decided(chat.settings, heard, event, chat.tools, chat.now)
        if number:
            yield ""
        if decision.rule != FAILED:
            tool = tool_of(event, chat.tools)
            call, _, _ = gate_input(chat.settings, before, tool, decision.proposed, decision.now, True)
            yield from _evidence_lines(call)
        yield from _decision_lines(decision)


def _evidence_lines(call: Call) -> Iterator[str]:
    yield f"call: {names_text([call.tool.name])}, a tool that {'only reads' if call.only_reads else 'acts'}"
    yield f"clock: {call.clock.now.isoformat()}, zone {call.clock.zone or 'unknown'}"
    yield "said:" if call.ledger.entries else "said: no time"
    yield from (f"  {_entry_line(entry, call.clock.zone)}" for entry in call.ledger.entries)
    # Of the ways to read a time, the gate goes by the first.
    best = [ways[0] for ways in verdicts(call)]
    yield "sent:" if best else "sent: no time"
    for verdict in best:
        yield from (f"  {line}" for line in _verdict_lines(verdict, call.clock.zone))


def _entry_line(entry: Entry, zone: str | None) -> str:
    time = shown(entry)
    values = () if entry.clarity == "undated" else time.candidates
    readings = list(dict.fromkeys(readable(value, time.says, zone) for value in values))
    meaning = " or ".join(readings[:_MOST_READINGS]) + (" or more" if readings[_MOST_READINGS:] else "")
    notes = [time.status, time.purpose and f"purpose: {time.purpose}", _CLARITIES.get(entry.clarity)]
    words = f"{_SPEAKERS[time.speaker]}: {quoted(time.quote)}"
    return f"{words}{meaning and f' = {meaning}'} ({', '.join(filter(None, notes))})"


def _verdict_lines(verdict: Verdict, zone: str | None) -> Iterator[str]:
    time = verdict.time
    meaning = f" = {readable(time.value, time.facets, zone)}" if time.value and not time.value.rrule else ""
    yield sent_text(time.sent.arguments) + meaning
    for evidence in verdict.evidence if time.value else ():
        claim = evidence.claim
        yield f"  the {f'{claim.side} ' if claim.side else ''}{_FACETS[claim.facet]} {_grounds(evidence)}"
    objections = (
        f"  {raised.rule.id} ({_FINDINGS[raised.finding]}): it {raised.rule.sentence}"
        + (f"; see {_quotes(raised.objection.said)}" if raised.objection.said else "")
        for raised in verdict.objections
    )
    yield from dict.fromkeys(objections)


def _grounds(evidence: Evidence) -> str:
    if evidence.matches:
        entry, fit, _ = evidence.matches[0]
        return f"{_FITS[fit]} {'that of ' if fit == 'exact' else ''}{quoted(entry.quote)}"
    if evidence.ended:
        return f"is that of {_quotes(evidence.ended)}, which no longer stands"
    if evidence.misfits:
        return f"is that of {_quotes(evidence.misfits)}, which was said for something else"
    return "follows from a time and a length that were said" if evidence.follows else "is unexplained"


def _quotes(entries: Sequence[Entry]) -> str:
    return ", ".join(dict.fromkeys(quoted(entry.quote) for entry in entries))


def _decision_lines(decision: Decision) -> Iterator[str]:
    yield f"decision: {decision.action}, rule {decision.rule}, certainty {decision.certainty or 'none'}"
    if decision.unchecked:
        yield f"unchecked: {names_text(decision.unchecked)}"
    if decision.arguments not in (None, decision.proposed):
        yield f"runs with: {sent_text(decision.arguments or {})}"
    if decision.ask:
        yield f"to the person: {decision.ask}"
    elif decision.message:
        yield f"to the model: {decision.message}"
