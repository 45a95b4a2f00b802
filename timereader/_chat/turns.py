"""Giving each turn its clock, and passing it to whoever hears its speaker."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from timereader._chat.checking import Checked, checked
from timereader._chat.evaluation import empty_turn, evaluate
from timereader._chat.observing import hear_model, hear_person, hear_tool
from timereader._chat.settings import Settings
from timereader._chat.state import State
from timereader._chat.steps import Steps
from timereader._core.limits import MAX_TEXT, check_text
from timereader._core.stamps import stamped_time
from timereader._core.turn import Turn, Window
from timereader._formats.history import Event, result_of, text_of
from timereader._gate.wording import HELD_OPENING
from timereader._guard.clock import app_zone, read_now, turn_clock
from timereader._ledger import updates
from timereader._ledger.ears import Moment
from timereader._ledger.eviction import with_unheard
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
    own_zone = app_zone(zone) or (last.zone if last and role != "user" and last.zone_source == "turn" else None)
    known_zone = own_zone or settings.zone or state.answered_zone
    sent = read_now(now)[0] if now is not None else stamped_time(text, known_zone) if role == "user" else None
    if sent is None and last and (role != "user" or not is_live):
        # A reply follows its message closely. In a history, the next message may have come at any later time.
        clock = turn_clock(last.now, last.now_source, own_zone, settings.zone, state.answered_zone)
        moment = Moment(clock, role != "user" and state.is_dated)
    else:
        moment = Moment(
            turn_clock(*read_now(sent or near), own_zone, settings.zone, state.answered_zone), is_live or bool(sent)
        )
    if role == "user":
        check_text(text, "content")
        state, turn = yield from hear_person(settings, state, text, moment, sent, window)
        return replace(state, is_dated=moment.is_dated), turn
    if role == "assistant":
        state = hear_model(settings, state, text, moment)
    else:
        state = hear_tool(settings, state, _plain(content), moment, tool)
    return state, evaluate(settings, state, state.message).turn if state.message else empty_turn(settings, moment.clock)


def _plain(content: object) -> object:
    if isinstance(content, bytes):
        return content.decode(errors="replace")
    return result_of(content.model_dump(mode="json") if hasattr(content, "model_dump") else content)


def past_call(settings: Settings, state: State, call: Event, tool: Tool) -> Checked:
    """A call in a history was made, whatever the gate would have said."""
    arguments = call.content if isinstance(call.content, str | dict) else {}
    now = call.sent or (state.message.clock.now if state.message else None)
    if state.message is None:
        tool = Tool(tool.name, [], schema=tool.schema)  # with nothing said, its times are only unchecked
    return checked(settings, state, tool, arguments, now, log_only=True)


def replayed(settings: Settings, state: State, events: Sequence[Event], zone: str | None) -> Steps[State]:
    near = next(filter(None, (each.sent for each in events)), None)
    results = {each.call_id: each for each in events if each.role == "tool"}
    for event in events:
        if event.role == "call":
            result = results.get(event.call_id)
            if result and not (isinstance(result.content, str) and result.content.startswith(HELD_OPENING)):
                state = past_call(settings, state, event, Tool.from_schema(event.tool or "tool", {})).state
            continue
        content = event.content
        if event.role == "user" and len(content) > MAX_TEXT:
            # One long message must not make the rest of a history unreadable.
            content, state = content[:MAX_TEXT], replace(state, ledger=with_unheard(state.ledger))
        state, _ = yield from heard(
            settings, state, event.role, content, event.sent, zone, event.tool, None, False, near
        )
        if event.is_error:
            state = replace(state, ledger=updates.failed(state.ledger, event.tool))
    return state
