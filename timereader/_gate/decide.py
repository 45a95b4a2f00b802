"""The gate: from what was said and one call to run, ask or refuse. This is the one place where rules are combined."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from timereader._core.digests import digest
from timereader._gate import advice
from timereader._gate.call import Call
from timereader._gate.decision import Dispute, SentTime
from timereader._gate.interpreting.edges import Interpretation
from timereader._gate.judging import Raised, Verdict, verdicts
from timereader._gate.records import MAX_TOOL_NAME, record_of, times_run
from timereader._gate.rules import RULES
from timereader._gate.wording import names_text, sent_text
from timereader._gate.writing.stops import Open, Refuse, Unsettled
from timereader._gate.writing.writer import Writer
from timereader._ledger.acts import Act, Run, TurnBack
from timereader._ledger.entries import Entry, Facet
from timereader._schema.forms import Form
from timereader._schema.slots import Side

Action = Literal["run", "note", "refuse", "ask"]
_MOST_NAMED = 8
_IF_SENT_AGAIN = {
    "ask": "If you send the same again, the person will be asked.",
    "run": "If it is right after all, send the same again and it will run.",
}


@dataclass(frozen=True)
class Insistence:
    """A time to put to the person. Unless it `is_usable`, the tool cannot take it, and they are asked for another."""

    digest: str
    time: Interpretation | None
    is_usable: bool = True


@dataclass
class Ruling:
    """A call runs with `arguments`, is refused with a `code`, or waits for a `question`.

    That is about a time of the person's, a time that the model sent, or the model's words in a declared form.
    `acts` are what the ruling does to the ledger.
    """

    rule: str
    certainty: Literal["sure", "doubt"] | None = None
    arguments: dict[str, Any] | None = None
    code: str | None = None
    question: Entry | Insistence | Form | None = None
    message: str | None = None
    dispute: Dispute | None = None
    times: list[SentTime] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    acts: list[Act] = field(default_factory=list)


def call_digest(tool: str, arguments: Mapping[str, Any]) -> str:
    """By this a call is known again even where its schema is not at hand."""
    return digest(tool, json.dumps(arguments, sort_keys=True))


def action_for(raised: Raised, is_resent: bool) -> Action:
    call, doubt = raised.evidence.call, raised.evidence.call.parser.policy.doubt
    if raised.finding == "open":
        return "ask"
    if raised.finding == "sure" or doubt == "ask":
        if not is_resent:
            return "refuse"
        return "run" if call.only_reads else "ask"
    if doubt == "run":
        return "run"
    if is_resent:
        return "run"
    return "note" if call.only_reads else "refuse"


def _is_resent(call: Call, raised: Raised) -> bool:
    return not set(_digests(call, raised.evidence.time)).isdisjoint(call.ledger.refused)


def decide(call: Call) -> Ruling:
    judged = verdicts(call)
    best, writer = [ways[0] for ways in judged], Writer(call, judged)
    unchecked = list(dict.fromkeys([*call.found.unchecked, *(path for verdict in best for path in verdict.unchecked)]))
    try:
        writer.check_spellings()
        # The tool's declaration may say what becomes of a contradiction.
        is_allowed = call.tool.on_conflict == "allow"
        conflicts = [verdict for verdict in best if _conflicts(verdict)]
        rounded = [verdict for verdict in conflicts if writer.is_rounded_up(verdict)]
        excused = [one for one in conflicts if one not in rounded and (is_allowed or writer.can_replace(one))]
        objections = _objections(call, best, excused + rounded)
        ruling = _held(call, objections) or _held_as_unchecked(call, best, unchecked)
        if ruling is None:
            writer.write(excused)
            ruling = _running(call, best, excused, objections, writer)
    except Refuse as refusal:
        ruling = Ruling(refusal.args[0], "sure", code=refusal.args[0], message=refusal.args[1])
    except Open as waiting:
        ruling = Ruling("open_question", question=waiting.args[0])
    except Unsettled as unsettled:
        ruling = Ruling("unsettled", question=unsettled.args[0])
    rule = "unchecked" if ruling.rule in ("agreed", "no_time") and unchecked else ruling.rule
    return replace(ruling, rule=rule, unchecked=unchecked)


def _conflicts(verdict: Verdict) -> list[Raised]:
    return [raised for raised in verdict.objections if raised.finding != "open" and raised.rule.code == "conflict"]


def _objections(call: Call, best: list[Verdict], excused: list[Verdict]) -> list[Raised]:
    """The most urgent first. What the person has approved is no conflict."""
    found = []
    for verdict in best:
        is_approved = not set(_digests(call, verdict.time)).isdisjoint(call.ledger.approved)
        dropped = _conflicts(verdict) if is_approved or verdict in excused else []
        found += [raised for raised in verdict.objections if raised not in dropped]
    return sorted(found, key=lambda raised: (_urgency(raised), RULES.index(raised.rule)))


def _urgency(raised: Raised) -> int:
    """A question comes before a doubt, unless the person has answered it by accepting a read-back."""
    is_answered = any(entry.speaker == "assistant" and entry.is_chosen for entry in raised.objection.said)
    return {"sure": 0, "open": 2, "doubt": 1 if is_answered else 3}[raised.finding]


def _digests(call: Call, time: Interpretation | None) -> list[str]:
    """A time is known again in another spelling, but not in a call of another tool."""
    whole = call_digest(call.tool.name, call.arguments)
    if time is None:
        return [whole]
    value = time.value
    known = (value.start, value.end, value.duration, value.rrule) if value else time.sent.arguments
    return [digest(call.tool.name, known), whole]


def _held(call: Call, objections: list[Raised]) -> Ruling | None:
    ledger = call.ledger
    for raised in objections:
        digests = _digests(call, raised.evidence.time)
        action = action_for(raised, _is_resent(call, raised))
        # The question itself, once a model has put it, is an offer that explains the time. The no to it still holds.
        is_denied = not set(digests).isdisjoint(ledger.denied)
        if action in ("run", "note") and not is_denied:
            continue
        ruling = _by(raised)
        if raised.finding == "open":
            return replace(ruling, question=raised.objection.said[0])
        if is_denied:
            return replace(ruling, code=raised.rule.code, message=_denied_text(raised.evidence.time.sent.arguments))
        if action == "ask":
            return replace(
                ruling, question=Insistence(digests[0], raised.evidence.time, raised.rule.code == "conflict")
            )
        held = [other for other in objections if other.finding != "open"]
        turned_back = TurnBack([key for other in held for key in _digests(call, other.evidence.time)])
        return replace(ruling, code=raised.rule.code, message=_refusal_text(raised, held), acts=[turned_back])
    return None


def _by(raised: Raised) -> Ruling:
    certainty = None if raised.finding == "open" else raised.finding
    return Ruling(raised.rule.id, certainty, dispute=advice.dispute_of(raised))


def _denied_text(arguments: Mapping[str, Any]) -> str:
    return f"The person was asked about {sent_text(arguments)} and said no. Ask them which time they want."


def _refusal_text(raised: Raised, held: list[Raised]) -> str:
    sentences, own = [advice.objection_text(raised)], raised.evidence.time.sent.arguments
    others = dict.fromkeys(path for other in held for path in other.evidence.time.sent.arguments if path not in own)
    if others:
        sentences.append(f"Check {names_text(list(others)[:_MOST_NAMED])} too.")
    if instead := advice.replacement(raised):
        sentences.append(f"Call again with {sent_text(instead)}.")
    return " ".join([*sentences, _IF_SENT_AGAIN[action_for(raised, is_resent=True)]])


def _held_as_unchecked(call: Call, best: list[Verdict], unchecked: list[str]) -> Ruling | None:
    if not unchecked or call.only_reads or call.parser.policy.unchecked == "run":
        return None
    times: list[Interpretation | None] = [verdict.time for verdict in best if verdict.unchecked]
    for time in times or [None]:
        digests = _digests(call, time)
        if not set(digests).isdisjoint(call.ledger.denied):
            return Ruling(
                "unchecked", code="conflict", message=_denied_text(time.sent.arguments if time else call.arguments)
            )
        if set(digests).isdisjoint(call.ledger.approved):
            return Ruling("unchecked", question=Insistence(digests[0], time))
    return None


def _running(
    call: Call, best: list[Verdict], excused: list[Verdict], objections: list[Raised], writer: Writer
) -> Ruling:
    """What was filled in is judged too: against the tool's facts, and for what it uses up."""
    written = {path for record in writer.records for path in record.arguments}
    left = [verdict for verdict in best if written.isdisjoint(verdict.time.sent.arguments)]
    times = [*writer.records, *(record_of(verdict, verdict in excused, call.ledger.turn) for verdict in left)]
    notes = [
        f"{sent_text(verdict.time.sent.arguments)} was sent, though it contradicts what was said."
        for verdict in excused
        if call.tool.on_conflict == "allow"
    ]
    noted = [raised for raised in objections if action_for(raised, _is_resent(call, raised)) == "note"]
    notes += [f"This ran, but {advice.objection_text(raised)}" for raised in noted[:1]]
    if writer.arguments != call.arguments:
        call = replace(call, arguments=writer.arguments)
        best = [ways[0] for ways in verdicts(call)]
        limits = [raised for raised in _objections(call, best, best) if raised.finding == "sure"]
        if held := _held(call, limits):
            return held
    ruling = _by(objections[0]) if objections else Ruling("agreed" if times else "no_time")
    message = " ".join([*notes, *(() if noted else writer.notices)]) or None
    return replace(ruling, arguments=call.arguments, message=message, times=times, acts=[run_of(call, best)])


def run_of(call: Call, best: list[Verdict]) -> Run:
    """A call takes the time that it rests on, and every other of the person's that says the same."""
    claimed: dict[int, frozenset[Facet]] = {}
    sides: dict[int, Side] = {}
    for evidence in (evidence for verdict in best for evidence in verdict.evidence):
        for match in evidence.matches:
            is_taken = match is evidence.matches[0] or (match.fit == "exact" and match.entry.is_the_persons)
            if is_taken and (facet := evidence.claim.facet_in(match.entry)):
                claimed[match.entry.id] = claimed.get(match.entry.id, frozenset()) | {facet}
                if evidence.claim.side and match.entry.form == "plain" and facet != "length":
                    sides.setdefault(match.entry.id, evidence.claim.side)
    return Run(call.tool.name[:MAX_TOOL_NAME], not call.only_reads, claimed, times_run(call), sides)
