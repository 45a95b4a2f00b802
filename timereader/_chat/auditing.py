"""Replaying a history for `audit`, `check` and the servers. A fault of ours costs one turn's calls, and no more."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from timereader._chat.checking import checked
from timereader._chat.guessed_times import without_a_guess_that_matters
from timereader._chat.proofreading import proofread
from timereader._chat.settings import Settings
from timereader._chat.state import State
from timereader._chat.steps import run_steps
from timereader._chat.turns import past_call, replayed
from timereader._clock.clock import read_now
from timereader._core.faults import FAILED, log_fault
from timereader._formats.event import arguments_of
from timereader._formats.history import Event
from timereader._formats.tool_lists import Declared
from timereader._gate.decision import Decision, Dispute
from timereader._gate.wording import HELD_OPENING
from timereader._ledger.entries import shown
from timereader._ledger.eviction import with_unheard
from timereader._localize.notation import with_results_as_returned
from timereader._proof.findings import Finding
from timereader._schema.tool import Tool

_MAX_SAID = 4
_UNREAD = Event("unread", "")


class Replayed(NamedTuple):
    """A conversation so far. After a fault it `has_failed` until the person's next message."""

    state: State = State()
    has_failed: bool = False


class Audited(NamedTuple):
    """What would have become of one call. Only one that would have been held or doubted has a `dispute`."""

    call: Event
    decision: Decision
    dispute: Dispute | None


def tool_of(call: Event, tools: Mapping[str, Declared]) -> Tool:
    name = call.tool or "tool"
    return Tool.from_schema(name, *tools.get(name, Declared({})))


def after(settings: Settings, so_far: Replayed, events: Sequence[Event], tools: Mapping[str, Declared]) -> Replayed:
    """The conversation after some more of its history. A call must be among the same events as its result."""
    try:
        events = [run_steps(without_a_guess_that_matters(settings, event)) for event in events]
        called = {tool.name: tool for tool in (tool_of(event, tools) for event in events if event.role == "call")}
        state = run_steps(replayed(settings, so_far.state, with_results_as_returned(events), None, called))
    except Exception:
        log_fault("hearing a history")
        return Replayed(replace(so_far.state, ledger=with_unheard(so_far.state.ledger)), has_failed=True)
    return Replayed(state, so_far.has_failed and not any(event.role == "user" for event in events))


def decided(
    settings: Settings, so_far: Replayed, call: Event, tools: Mapping[str, Declared], now: datetime | None
) -> tuple[Replayed, Decision]:
    """The gate's decision on a call that has not run yet."""
    if so_far.state.message is None and not so_far.has_failed:
        so_far = after(settings, so_far, [Event("user", "", sent=now)], {})
    if so_far.state.message and not so_far.has_failed:
        try:
            moment = now or so_far.state.message.clock.now
            state, decision, _ = checked(
                settings, so_far.state, tool_of(call, tools), arguments_of(call), moment, False
            )
            return Replayed(state), decision
        except Exception:
            log_fault("checking a call")
    return so_far, _failed(call, now)


def audited(
    settings: Settings, so_far: Replayed, call: Event, tools: Mapping[str, Declared]
) -> tuple[Replayed, Audited]:
    """What the gate would have said of a call that was made."""
    if not so_far.has_failed:
        try:
            state, logged, dispute = past_call(settings, so_far.state, call, tool_of(call, tools))
            decision = logged.would or logged
            is_held = decision.action != "run"
            return Replayed(state), Audited(call, decision, dispute or (_whole(decision, state) if is_held else None))
        except Exception:
            log_fault("auditing a call")
    return so_far, Audited(call, _failed(call, call.sent), None)


def slips(settings: Settings, so_far: Replayed, reply: Event, trusts_zone: bool, is_live: bool) -> list[Finding] | None:
    """None after a fault. Unless it `trusts_zone`, the conversation's zone only stands in for the person's."""
    if not so_far.has_failed:
        try:
            return proofread(settings, so_far.state, reply.content, reply.sent, is_live, trusts_zone)
        except Exception:
            log_fault("proofreading a reply")
    return None


def _failed(call: Event, now: datetime | None) -> Decision:
    given = arguments_of(call)
    arguments = given if isinstance(given, dict) else {}
    return Decision(
        action="run", tool=call.tool or "tool", proposed=arguments, arguments=arguments, code=FAILED, rule=FAILED,
        unchecked=tuple(arguments), now=read_now(now)[0],
    )  # fmt: skip


def _whole(decision: Decision, state: State) -> Dispute:
    """Where no one time is at issue: all the arguments, and the person's latest times."""
    own = [time for time in map(shown, state.ledger.entries) if time.status in ("said", "accepted", "used")]
    why = (decision.message or "").removeprefix(f"{HELD_OPENING}: ")
    why = "is one reading of an open question" if decision.ask else why
    return Dispute(decision.proposed, why, tuple(own[-_MAX_SAID:]))
