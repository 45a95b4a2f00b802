"""Putting a call through the gate, and recording what came of it in the conversation's state."""

import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from timereader._ask import labels
from timereader._ask.questions import shown
from timereader._chat.evaluation import ears_of, evaluate
from timereader._chat.messages import referents
from timereader._chat.settings import Settings
from timereader._chat.state import Insisted, Message, State
from timereader._core.turn import Clock, Turn
from timereader._gate.decision import Decision, Dispute
from timereader._gate.gate import rule
from timereader._gate.verdicts import Insistence
from timereader._gate.view import Ruling, View, plain_words
from timereader._gate.wording import HELD_OPENING, quoted
from timereader._guard.clock import read_now, turn_clock
from timereader._ledger import updates
from timereader._ledger.ears import as_candidate
from timereader._ledger.entries import Use
from timereader._proof.calls import times_run
from timereader._schema.tool import Tool, forms_of, limits_of, verb_for
from timereader._settle.outcome import Said

_MAX_TOOL_NAME = 64
_MAX_NESTING = 100


class Checked(NamedTuple):
    state: State
    decision: Decision
    dispute: Dispute | None


def checked(
    settings: Settings, state: State, tool: Tool, arguments: object, now: datetime | str | None, log_only: bool
) -> Checked:
    forms, (moment, source) = forms_of(tool), read_now(now)
    proposed = _as_json(arguments)
    record: dict[str, Any] = {"tool": tool.name, "proposed": proposed or {}, "now": moment}
    after, dispute = state, None
    if proposed is None:
        message = f"{HELD_OPENING}: the arguments are not a JSON object. Call again."
        decision = Decision(action="refuse", code="unreadable", message=message, **record)
    elif not forms and tool.schema is None:
        decision = Decision(action="run", arguments=deepcopy(proposed), **record)
    else:
        if forms and state == State():
            raise ValueError("the conversation has no message yet; pass the person's message to chat.observe() first")
        clock = state.message.clock if state.message else turn_clock(moment, source, None, settings.zone, None)
        moment = max(moment, clock.now)
        # An app that declares its clock may be replaying; its tools' facts are not judged by the system's.
        present = moment if source == "app" or clock.now_source == "default" else clock.now
        after, decision, dispute = _decided(settings, state, tool, clock, (moment, present), record)
    if not log_only:
        return Checked(_having_run(after, tool, decision.arguments, moment), decision, dispute)
    untouched = Decision(
        action="run", arguments=deepcopy(proposed or {}), would=decision, turn=decision.turn,
        unchecked=decision.unchecked, **record,
    )  # fmt: skip
    state = replace(state, ledger=after.ledger) if decision.action == "run" else state
    return Checked(_having_run(state, tool, proposed, moment), untouched, dispute)


def _having_run(state: State, tool: Tool, arguments: dict[str, Any] | None, now: datetime) -> State:
    if not (arguments and state.message and (forms_of(tool) or tool.schema is not None)):
        return state
    clock = turn_clock(now, "app", state.message.clock.zone, None, None)
    return replace(state, ledger=updates.with_ran(state.ledger, times_run(state.ledger, tool, arguments, clock)))


def _decided(
    settings: Settings, state: State, tool: Tool, clock: Clock, times: tuple[datetime, datetime], record: dict[str, Any]
) -> Checked:
    limits = limits_of(tool, clock.now)
    own = replace(state.message or Message(clock), limits=limits, insisted=None)
    turn = evaluate(settings, state, own).turn
    answered = {plain_words(each.quote): each.value for each in turn.mentions if each.value}
    is_withdrawn = bool(own.answers) and not own.said and own.answers[-1].about != "insisted"
    view = View(state.ledger, ears_of(settings, state), clock, answered, is_withdrawn)
    ruling = rule(view, tool, record["proposed"], *times)
    record = record | {"unchecked": tuple(ruling.unchecked)}
    if own.instead and (ruling.arguments is None or ruling.times):
        text = f"{HELD_OPENING}: asked about the time, the person said {quoted(own.instead)}. Take that up first."
        decision = Decision(action="refuse", code="unanswered", message=text, turn=turn, **record)
        return Checked(replace(state, message=replace(own, instead=None, limits=None)), decision, None)
    if ruling.code:
        decision = Decision(
            action="refuse", code=ruling.code, message=f"{HELD_OPENING}: {ruling.message}", turn=turn, **record
        )
        return Checked(
            replace(state, ledger=updates.with_refusal(state.ledger, ruling.refused)), decision, ruling.dispute
        )
    if ruling.arguments is None:
        message = replace(_question(settings, state, own, ruling), put="asked")
        turn = evaluate(settings, state, message).turn
        assert turn.ask
        text = f"{HELD_OPENING} yet. The person must first answer: {turn.ask.question}"
        decision = Decision(action="ask", ask=turn.ask, message=text, turn=turn, **record)
        return Checked(replace(state, message=message), decision, ruling.dispute)
    decision = Decision(
        action="run", arguments=ruling.arguments, message=ruling.message, times=tuple(ruling.times), turn=turn, **record
    )
    return Checked(_after_running(settings, state, own, turn, tool, ruling), decision, None)


def _question(settings: Settings, state: State, own: Message, ruling: Ruling) -> Message:
    """The message whose question is the one to ask: the latest, or an earlier time's own."""
    if ruling.insisted:
        time = ruling.insisted
        return replace(own, insisted=Insisted(time.digest, _label(settings, own.clock, time), time.value, time.facets))
    if (entry := ruling.about) is None:
        # Mentions that came from a model's arguments have groups below zero.
        return replace(own, said=tuple(Said(each, ~index) for index, each in enumerate(ruling.words)), entry_ids=())
    assert entry.said
    if entry.id in own.entry_ids:
        index = own.entry_ids.index(entry.id)
        focused = replace(own, focus=index)
        ask = evaluate(settings, state, focused).turn.ask
        if own.said[index].reading.parts == entry.said.reading.parts and ask and ask.mention in (index, None):
            return focused
    clock = turn_clock(entry.now, own.clock.now_source, entry.zone, None, None)
    clock = clock.model_copy(update={"zone_source": own.clock.zone_source}) if entry.zone else clock
    alone = Message(clock, (entry.said,), own.earlier, limits=own.limits, entry_ids=(entry.id,))
    if evaluate(settings, state, alone).turn.ask:
        return alone
    return replace(alone, said=(replace(entry.said, is_doubted=True, is_confirmed=False),))


def _label(settings: Settings, clock: Clock, time: Insistence) -> str:
    value, voice = time.value, settings.voice
    if value is None:
        return shown(time.text)
    if time.facets == ("clock",):
        edges = (value.start, value.end) if value.kind == "span" else (value.start,)
        return " – ".join(labels.clock_label(edge, voice.locale) for edge in edges if edge)
    return labels.label(as_candidate(value), clock.zone or "UTC", voice)


def _after_running(settings: Settings, state: State, own: Message, turn: Turn, tool: Tool, ruling: Ruling) -> State:
    use = Use(tool.name[:_MAX_TOOL_NAME], state.ledger.turn, verb_for(tool) != "reads")
    rows = ((each.entry, each.claim.facet, each.claim.side, each.overtaken) for each in ruling.grounds)
    if ruling.times:
        state = replace(state, ledger=updates.taken(state.ledger, use, rows, ruling.looked))
    current = state.message
    if current is None or not ruling.times:
        return state
    if any(said.group < 0 for said in current.said):
        return replace(state, settled=own.earlier)
    # What the tool's facts settled holds for later turns, unless another tool waits for an answer.
    is_narrowed = own.limits != type(own.limits)() and turn.status == "resolved" and current.limits is None
    if is_narrowed and evaluate(settings, state, current).turn.ask:
        return replace(state, message=own, settled=referents(turn, own) or state.settled)
    return state


def _as_json(arguments: object) -> dict[str, Any] | None:
    """A copy in JSON's types; None for text that is no JSON object, which is the model's mistake."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments.lstrip("\ufeff").strip() or "{}")
        except (ValueError, RecursionError):
            return None
        if not isinstance(arguments, dict):
            return None
    if not isinstance(arguments, Mapping):
        raise ValueError(f"arguments must be a mapping or JSON text, not {type(arguments).__name__}")
    try:
        return {str(name): _json_value(value, 1) for name, value in arguments.items()}
    except RecursionError:
        return None


def _json_value(value: object, depth: int) -> Any:
    if depth > _MAX_NESTING:
        raise RecursionError
    if isinstance(value, str):
        return value  # pydantic refuses the lone surrogates that text can hold
    if isinstance(value, Mapping):
        return {str(name): _json_value(inner, depth + 1) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(inner, depth + 1) for inner in value]
    return to_jsonable_python(value, fallback=repr, bytes_mode="base64")
