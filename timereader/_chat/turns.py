"""Giving each turn its clock, and passing it to whoever hears its speaker."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from timereader._chat.checking import Checked, checked
from timereader._chat.evaluation import empty_turn, evaluate
from timereader._chat.observing import hear_assistant, hear_person, hear_tool
from timereader._chat.settings import Settings
from timereader._chat.state import Insisted, State
from timereader._chat.steps import Steps
from timereader._clock.clock import app_zone, read_now, turn_clock
from timereader._core.limits import MAX_TEXT, check_text
from timereader._core.stamps import stamped_time
from timereader._core.turn import Turn, Window
from timereader._formats.history import Event, result_of, text_of
from timereader._gate.decide import call_digest
from timereader._gate.wording import held_as
from timereader._ledger import acts
from timereader._ledger.parser import Moment
from timereader._schema.tool import Tool

_ROLES = ("user", "assistant", "tool")


def heard(
    settings: Settings,
    state: State,
    role: object,
    content: object,
    now: datetime | str | None,
    zone: str | None,
    tool: str | None,
    window: Window | None = None,
    is_live: bool = True,
    near: datetime | None = None,
) -> Steps[tuple[State, Turn]]:
    """The state after a turn, and the person's latest.

    A turn that is not `is_live` was sent at some earlier time, perhaps `near` that of another.
    """
    role = role.strip().lower() if isinstance(role, str) else role
    if role not in _ROLES:
        raise ValueError(f"role must be one of {', '.join(map(repr, _ROLES))}, not {role!r:.40}")
    if tool is not None and not isinstance(tool, str):
        raise ValueError(f"tool must be a tool's name, not {type(tool).__name__}")
    if role != "tool" and not isinstance(content, str | list | tuple | None):
        raise ValueError(f"content must be a str or a list of content blocks, not {type(content).__name__}")
    text = text_of(content) if role != "tool" else ""
    last = state.message.clock if state.message else None
    own_zone = app_zone(zone)
    if own_zone is None and role != "user" and last and last.zone_source == "turn":
        own_zone = last.zone
    known_zone = own_zone or settings.zone or state.answered_zone
    sent = read_now(now)[0] if now is not None else None
    if sent is None and role == "user":
        sent = stamped_time(text, known_zone)
    if sent is None and last and (role != "user" or not is_live):
        # A reply follows its message closely. In a history, the next message may have come at any later time.
        clock = turn_clock(last.now, last.now_source, own_zone, settings.zone, state.answered_zone)
        moment = Moment(clock, role != "user" and state.is_dated)
    else:
        clock = turn_clock(*read_now(sent or near), own_zone, settings.zone, state.answered_zone)
        moment = Moment(clock, is_live or bool(sent))
    if role == "user":
        check_text(text, "content")
        state, turn = yield from hear_person(settings, state, text, moment, sent, window)
        return replace(state, is_dated=moment.is_dated), turn
    if role == "assistant":
        state = hear_assistant(settings, state, text, moment)
    else:
        state = hear_tool(settings, state, _plain(content), moment, tool)
    return state, evaluate(settings, state, state.message).turn if state.message else empty_turn(settings, moment.clock)


def _plain(content: object) -> object:
    if isinstance(content, bytes):
        return content.decode(errors="replace")
    return result_of(content.model_dump(mode="json") if hasattr(content, "model_dump") else content)


def past_call(settings: Settings, state: State, call: Event, tool: Tool, log_only: bool = True) -> Checked:
    """A call in a history was made, whatever the gate would have said."""
    arguments = call.content if isinstance(call.content, str | dict) else {}
    now = call.sent or (state.message.clock.now if state.message else None)
    if state.message is None:
        tool = Tool(tool.name, [], schema=tool.schema)  # with nothing said, its times are only unchecked
    return checked(settings, state, tool, arguments, now, log_only)


def held_call(settings: Settings, state: State, call: Event, tool: Tool, was_asked: bool) -> State:
    """A call that the gate held, so that it is known if it is sent again, and so that the next turn may answer."""
    after, decision, _ = past_call(settings, state, call, tool, log_only=False)
    digest = call_digest(tool.name, decision.proposed)
    was_refused = digest in state.ledger.refused
    # Without its schema the call may seem right now.
    state = state if decision.action == "run" else after
    message = state.message
    if message and was_asked and (message.insisted or (was_refused and not decision.ask)):
        message = replace(message, insisted=replace(message.insisted or Insisted("", ""), digest=digest), put="asked")
    return replace(state, message=message, ledger=acts.apply(state.ledger, acts.TurnBack([digest])))


def _with_question_put(settings: Settings, state: State, refused: list[tuple[Event, Tool]], reply: str) -> State:
    """An app may leave a call that was sent again out of its history, and keep only our question about it."""
    for call, tool in refused:
        asking, decision, _ = past_call(settings, state, call, tool, log_only=False)
        if decision.ask and decision.ask.question in reply:
            return asking
    return state


def replayed(
    settings: Settings, state: State, events: Sequence[Event], zone: str | None, tools: Mapping[str, Tool] | None = None
) -> Steps[State]:
    """A call with no result yet has used nothing up."""
    near = next(filter(None, (event.sent for event in events)), None)
    results = _results_by_call(events)
    refused: list[tuple[Event, Tool]] = []
    for place, event in enumerate(events):
        if event.role == "call":
            name = event.tool or "tool"
            tool = (tools or {}).get(name) or Tool.from_schema(name, {})
            if (result := results.get(place)) and (held := held_as(result.content)):
                state = held_call(settings, state, event, tool, was_asked=held == "ask")
                refused = [*refused, (event, tool)] if held == "refuse" else []
            elif result:
                state = past_call(settings, state, event, tool).state
            continue
        content = event.content
        if event.role == "assistant":
            state = _with_question_put(settings, state, refused, content)
        if event.role != "tool":
            refused = []
        if event.role == "unread" or (event.role == "user" and len(content) > MAX_TEXT):
            # One long message must not make the rest of a history unreadable.
            text = content[:MAX_TEXT] if event.role == "user" else ""
            state, _ = yield from heard(settings, state, "user", text, event.sent, zone, None, None, False, near)
            state = replace(state, ledger=acts.apply(state.ledger, acts.Skip()))
            continue
        state, _ = yield from heard(
            settings, state, event.role, content, event.sent, zone, event.tool, None, False, near
        )
        if event.is_error and not held_as(content):
            state = replace(state, ledger=acts.apply(state.ledger, acts.Fail(event.tool)))
    return state


def _results_by_call(events: Sequence[Event]) -> dict[int, Event]:
    """By the call's place. Some logs give every call the same id, or none."""
    results: dict[int, Event] = {}
    waiting: dict[str | None, deque[int]] = defaultdict(deque)
    for place, event in enumerate(events):
        if event.role == "call":
            waiting[event.call_id].append(place)
        elif event.role == "tool" and waiting[event.call_id]:
            results[waiting[event.call_id].popleft()] = event
    return results
