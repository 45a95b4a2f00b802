"""Putting a call through the gate, and recording what came of it in the conversation's state."""

from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from timereader._chat.arguments import as_json
from timereader._chat.evaluation import evaluate, parser_of
from timereader._chat.messages import referents
from timereader._chat.pausing import message_asking
from timereader._chat.settings import Settings
from timereader._chat.state import Message, State
from timereader._clock.clock import read_now, turn_clock
from timereader._core.faults import FAILED, log_fault
from timereader._core.turn import Turn
from timereader._gate.call import Call, plain_words
from timereader._gate.decide import Ruling, decide, run_of
from timereader._gate.decision import Decision, Dispute
from timereader._gate.judging import verdicts
from timereader._gate.wording import ASKING_OPENING, HELD_OPENING, names_text, quoted
from timereader._ledger.acts import after
from timereader._schema.tool import Tool, forms_of, limits_of
from timereader._settle.outcome import Limits


class Checked(NamedTuple):
    """A call that was held or doubted has a `dispute`, unless no one time is at issue."""

    state: State
    decision: Decision
    dispute: Dispute | None = None


def checked(
    settings: Settings, state: State, tool: Tool, arguments: object, now: datetime | str | None, log_only: bool
) -> Checked:
    forms, (moment, source), proposed = forms_of(tool), read_now(now), as_json(arguments)
    if forms and state == State():
        raise ValueError("the conversation has no message yet; pass the person's message to chat.observe() first")
    record: dict[str, Any] = {"tool": tool.name, "proposed": proposed or {}, "now": moment}
    if proposed is None:
        message = f"{HELD_OPENING}: the arguments are not a JSON object. Call again."
        refusal = Decision(
            action="refuse", code="unreadable", rule="unreadable", certainty="sure", message=message, **record
        )
        result = Checked(state, refusal)
    elif not forms and tool.schema is None:
        result = Checked(state, Decision(action="run", arguments=deepcopy(proposed), rule="no_time", **record))
    else:
        try:
            result = _decided(settings, state, tool, source == "app", log_only, record)
        except Exception:
            log_fault(f"checking a call of {tool.name!r:.80}")
            fields: dict[str, Any] = {"code": FAILED, "rule": FAILED, "unchecked": tuple(proposed)}
            return Checked(state, Decision(action="run", arguments=deepcopy(proposed), **fields, **record))
    if not log_only:
        return result
    would = result.decision
    untouched = Decision(
        action="run", arguments=deepcopy(proposed or {}), rule=would.rule, certainty=would.certainty, would=would,
        turn=would.turn, unchecked=would.unchecked, **record,
    )  # fmt: skip
    return result._replace(decision=untouched)


def gate_input(
    settings: Settings, state: State, tool: Tool, arguments: dict[str, Any], now: datetime, is_the_apps_clock: bool
) -> tuple[Call, Message, Turn]:
    """The call as the gate sees it, and the person's latest message and turn within the tool's limits."""
    own = state.message or Message(
        turn_clock(now, "app" if is_the_apps_clock else "default", None, settings.zone, None)
    )
    clock, moment = own.clock, max(now, own.clock.now)
    own = replace(own, limits=limits_of(tool, clock.now), insisted=None)
    is_plain = state.message and own.limits == Limits() and not (state.message.limits or state.message.insisted)
    turn = evaluate(settings, state, state.message if state.message and is_plain else own).turn
    answered = {plain_words(mention.quote): mention.value for mention in turn.mentions if mention.value}
    # An app that declares its clock may be replaying; its tools' facts are not judged by the system's.
    present = moment if is_the_apps_clock or clock.now_source == "default" else clock.now
    return Call(tool, arguments, state.ledger, parser_of(settings, state), clock, answered, moment, present), own, turn


def _decided(
    settings: Settings, state: State, tool: Tool, is_the_apps_clock: bool, log_only: bool, record: dict[str, Any]
) -> Checked:
    call, own, turn = gate_input(settings, state, tool, record["proposed"], record["now"], is_the_apps_clock)
    ruling = _after_the_persons_word(own, decide(call))
    asking = ruling.question and message_asking(settings, state, own, call, ruling.question)
    if ruling.question and not asking:
        ruling = _unsettled(ruling, call)
    decision, state_after = _decision(settings, state, own, turn, ruling, asking or None, record)
    if log_only:
        # The call runs as it was sent, and the model hears nothing of the ruling.
        acts = (
            ruling.acts if ruling.arguments == call.arguments else [run_of(call, [ways[0] for ways in verdicts(call)])]
        )
        state_after = replace(state, ledger=after(state.ledger, acts))
    return Checked(state_after, decision, ruling.dispute)


def _after_the_persons_word(own: Message, ruling: Ruling) -> Ruling:
    """A call with a time does not run past a question that the person waved away, or answered with something else."""
    if ruling.arguments is not None and not ruling.times:
        return ruling
    if own.instead:
        text = f"asked about the time, the person said {quoted(own.instead)}. Take that up first."
        return Ruling("unanswered", code="unanswered", message=text, unchecked=ruling.unchecked)
    if own.answers and not own.said and own.answers[-1].about != "insisted":
        text = "The person withdrew the time when asked about it. Do not call this tool for it."
        return Ruling("withdrawn", code="withdrawn", message=text, unchecked=ruling.unchecked)
    return ruling


def _unsettled(ruling: Ruling, call: Call) -> Ruling:
    names = names_text(getattr(ruling.question, "names", ["The time"]))
    reason = "allows more than one time" if call.clock.zone else "depends on the person's zone, which is unknown"
    return replace(
        ruling, question=None, code="unsettled", message=f"{names} {reason}. Ask the person, and do not guess."
    )


def _decision(
    settings: Settings,
    state: State,
    own: Message,
    turn: Turn,
    ruling: Ruling,
    asking: Message | None,
    record: dict[str, Any],
) -> tuple[Decision, State]:
    fields: dict[str, Any] = record | {
        "rule": ruling.rule,
        "certainty": ruling.certainty,
        "unchecked": tuple(ruling.unchecked),
    }
    state = replace(state, ledger=after(state.ledger, ruling.acts))
    if asking:
        asking = replace(asking, put="asked")
        turn = evaluate(settings, state, asking).turn
        assert turn.ask
        text = f"{ASKING_OPENING} {turn.ask.question}"
        return Decision(action="ask", ask=turn.ask, message=text, turn=turn, **fields), replace(state, message=asking)
    if ruling.code:
        text = f"{HELD_OPENING}: {ruling.message}"
        told = replace(state, message=replace(own, instead=None, limits=None)) if own.instead else state
        return Decision(action="refuse", code=ruling.code, message=text, turn=turn, **fields), told
    to_run, times = deepcopy(ruling.arguments), tuple(ruling.times)
    decision = Decision(action="run", arguments=to_run, message=ruling.message, times=times, turn=turn, **fields)
    return decision, _with_what_the_tool_settled(settings, state, own, turn) if ruling.times else state


def _with_what_the_tool_settled(settings: Settings, state: State, own: Message, turn: Turn) -> State:
    """What a tool's facts settled holds for later turns, unless another tool waits for an answer."""
    current = state.message
    if current is None:
        return state
    if any(said.group < 0 for said in current.said):
        return replace(state, settled=own.earlier)
    is_narrowed = own.limits != Limits() and turn.status == "resolved" and current.limits is None
    if is_narrowed and evaluate(settings, state, current).turn.ask:
        return replace(state, message=own, settled=referents(turn, own) or state.settled)
    return state
