"""Replaying a logged conversation with the gate in log-only mode, and proofreading its replies."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from timereader._chat.local_notes import with_results_as_returned
from timereader._chat.proofreading import proofread
from timereader._chat.settings import Settings
from timereader._chat.state import State
from timereader._chat.steps import Steps
from timereader._chat.turns import past_call, replayed
from timereader._formats.history import Event
from timereader._gate.decision import Decision, Dispute
from timereader._gate.wording import HELD_OPENING
from timereader._ledger.entries import shown
from timereader._proof.findings import Finding
from timereader._schema.tool import Tool

_MAX_SAID = 4


class Audited(NamedTuple):
    """What would have become of one call. Only one that would have been held has a `dispute`."""

    call: Event
    decision: Decision
    dispute: Dispute | None


class Proofread(NamedTuple):
    reply: Event
    findings: list[Finding]


def audited(
    settings: Settings,
    state: State,
    events: Sequence[Event],
    tools: Mapping[str, Tool],
    *,
    proofreads: bool = False,
    trusts_zone: bool = True,
) -> Steps[tuple[State, list[Audited | Proofread]]]:
    """Unless it `trusts_zone`, the conversation's zone only stands in for the person's."""
    found: list[Audited | Proofread] = []
    for event in with_results_as_returned(events):
        if proofreads and event.role == "assistant" and event.content.strip():
            found.append(Proofread(event, proofread(settings, state, event.content, event.sent, False, trusts_zone)))
        if event.role != "call":
            state = yield from replayed(settings, state, [event], None)
            continue
        name = event.tool or "tool"
        state, logged, dispute = past_call(settings, state, event, tools.get(name) or Tool.from_schema(name, {}))
        decision = logged.would
        assert decision
        found.append(Audited(event, decision, None if decision.action == "run" else dispute or _whole(decision, state)))
    return state, found


def _whole(decision: Decision, state: State) -> Dispute:
    """Where no one time is at issue: all the arguments, and the person's latest times."""
    own = [each for each in map(shown, state.ledger.entries) if each.status in ("said", "accepted", "used")]
    why = (decision.message or "").removeprefix(f"{HELD_OPENING}: ")
    sent: dict[str, Any] = decision.proposed
    return Dispute(sent, "is one reading of an open question" if decision.ask else why, tuple(own[-_MAX_SAID:]))
