"""The gate: from a conversation, a tool and a model's arguments to run, ask or refuse."""

import json
from collections.abc import Mapping
from copy import deepcopy
from datetime import datetime
from typing import Any, Never

from pydantic_core import to_jsonable_python

from timereader import parts as p
from timereader._chat.conversation import Conversation
from timereader._chat.tool_view import Heard, ToolView, latest_message
from timereader._core import tree
from timereader._core.errors import refuse_unknown
from timereader._core.turn import Mention, Value
from timereader._gate import wording
from timereader._gate.call import Call, Refuse, Unsettled, Wanted
from timereader._gate.decision import Decision
from timereader._gate.facts import check_reach
from timereader._gate.forms import Bounds, Duration, Form, Joined, LookBack, Recurrence
from timereader._gate.lengths import judge_duration, judge_look_back
from timereader._gate.ranges import RangeJudge
from timereader._gate.repeats import judge_recurrence
from timereader._gate.singles import SingleJudge
from timereader._gate.stays import StayJudge
from timereader._gate.tool import Tool, forms_of, limits_of
from timereader._guard.clock import read_now

_LOOSE = ("day_part", "portion")


def check(
    chat: Conversation,
    tool: Tool,
    arguments: Mapping[str, Any] | str,
    now: datetime | str | None = None,
    **unknown: Never,
) -> Decision:
    """Decides one tool call. After "ask", pass the reply to `chat.answer` and check the same call again.

    `arguments` are a mapping or JSON text. `now` is the moment of the call, by default the system clock's.
    """
    refuse_unknown(unknown)
    forms, (moment, source) = forms_of(tool), read_now(now)
    proposed = _as_json(arguments)
    record: dict[str, Any] = {"tool": tool.name, "proposed": proposed or {}, "now": moment}
    if proposed is None:
        message = "The arguments are not a JSON object. Call again."
        return Decision(action="refuse", code="unreadable", message=message, **record)
    if not forms:
        return Decision(action="run", arguments=deepcopy(proposed), **record)
    clock = latest_message(chat).clock
    view = ToolView(chat, limits_of(tool, clock.now))
    moment = max(moment, clock.now)
    # An app that declares its clock may be replaying; its tools' facts are not judged by the system's.
    present = moment if source == "app" or clock.now_source == "default" else clock.now
    call = Call(tool, view, deepcopy(proposed), moment, present, [], proposed)
    try:
        is_settled = _judge(call, forms)
    except Refuse as refusal:
        code, message = refusal.args
        return Decision(action="refuse", code=code, message=message, turn=view.turn, **record)
    if not is_settled:
        assert view.turn.ask
        view.ask()
        message = f"Not run yet. The person must first answer: {view.turn.ask.question}"
        return Decision(action="ask", ask=view.turn.ask, message=message, turn=view.turn, **record)
    view.settle()
    return Decision(
        action="run", arguments=call.arguments, message=" ".join(call.notices) or None, times=tuple(call.times),
        turn=view.turn, **record,
    )  # fmt: skip


def note(chat: Conversation) -> str:
    """One line on what is settled and what is open, to append to the user turn; empty if there is no time."""
    latest_message(chat)
    return wording.note(chat.turn)


def _as_json(arguments: object) -> dict[str, Any] | None:
    """A copy in JSON's types; None for text that is no JSON object, which is the model's mistake."""
    if isinstance(arguments, str):
        try:
            parsed = json.loads(arguments.lstrip("\ufeff").strip() or "{}")
        except (ValueError, RecursionError):
            return None
        return parsed if isinstance(parsed, dict) else None
    if not isinstance(arguments, Mapping):
        raise ValueError(f"arguments must be a mapping or JSON text, not {type(arguments).__name__}")
    return {str(name): _json_value(value) for name, value in arguments.items()}


def _json_value(value: object) -> Any:
    if isinstance(value, str):
        return value  # pydantic refuses the lone surrogates that text can hold
    if isinstance(value, Mapping):
        return _as_json(value)
    if isinstance(value, list | tuple):
        return list(map(_json_value, value))
    return to_jsonable_python(value, fallback=repr, bytes_mode="base64")


def _judge(call: Call, forms: tuple[Form, ...]) -> bool:
    """Rewrites the call's arguments; False if the person must answer first."""
    view = call.view
    if view.is_withdrawn:
        raise Refuse("withdrawn", "The person withdrew the time when asked about it. Do not call this tool for it.")
    heard = [each for each in view.heard if _concerns(each.mention, call, forms)]
    if any(each.mention.value is None for each in heard):
        _refuse_if_hopeless(call, heard)
        return False
    call.wanted = _wanted(call, [each for each in heard if not each.is_adopted])
    try:
        for form in forms:
            if isinstance(form, Duration):
                judge_duration(call, form)
            elif isinstance(form, LookBack):
                judge_look_back(call, form)
            elif isinstance(form, Recurrence):
                judge_recurrence(call, form)
            elif isinstance(form, Bounds) and form.stay:
                StayJudge(call, form).judge()
            elif isinstance(form, Bounds | Joined):
                RangeJudge(call, form).judge()
            else:
                SingleJudge(call, form).judge()
    except Unsettled as unsettled:
        if view.adopt(_texts(call, form)):
            return False
        reason = "allows more than one time" if call.clock.zone else "depends on the person's zone, which is unknown"
        raise Refuse("unsettled", f"{unsettled.args[0]} {reason}. Ask the person, and do not guess.") from None
    return True


def _texts(call: Call, form: Form) -> list[str]:
    """What to ask about. With no text to quote, any time that needs the zone brings the zone's question."""
    given = [str(raw) for name in form.names if (raw := call.given(name))]
    if isinstance(form, Joined):
        given = [half for text in given for half in text.split(form.separator)]
    return [text for text in given if call.view.read(text)] or ["today 12:00"][: call.clock.zone is None]


def _concerns(mention: Mention, call: Call, forms: tuple[Form, ...]) -> bool:
    """Whether the tool could take the mention: a timer is not held up by a question about a date."""
    kinds = {each.kind for each in mention.candidates}
    if not kinds or mention.status == "unreadable":
        return True
    if kinds == {"duration"}:
        return call.takes(Duration, LookBack, Bounds, Joined)
    return "span" in kinds or "duration" in kinds or not all(isinstance(form, Duration) for form in forms)


def _is_reachable(call: Call, value: Value) -> bool:
    limits = limits_of(call.tool, call.clock.now)
    is_over = limits.earliest and value.end and value.kind != "repeat" and value.end <= limits.earliest
    return not is_over and not (limits.latest and value.start and value.start > limits.latest)


def _refuse_if_hopeless(call: Call, heard: list[Heard]) -> None:
    """Nobody is asked to choose between times that the tool cannot take."""
    values = [value for each in heard for value in each.mention.candidates]
    is_read = all(each.mention.candidates and each.mention.status != "unreadable" for each in heard)
    if is_read and not any(_is_reachable(call, value) for value in values):
        check_reach(call, values[0].start, values[0].end)


def _wanted(call: Call, heard: list[Heard]) -> list[Wanted]:
    """The message's times. If it has none but lengths, the UI's window; failing that, the last ones settled."""
    found: dict[Value, Wanted] = {}
    for mention, is_lent, _, parts in sorted(heard, key=lambda each: each.is_lent):
        if mention.value:
            is_loose = any(assumption.about in _LOOSE for assumption in mention.assumed)
            is_counted, is_range = tree.holds(parts, p.Stretch), tree.holds(parts, p.Range)
            said = Wanted(mention.value, "message", mention.quote, is_lent, is_loose, is_counted, is_range)
            found.setdefault(mention.value, said)
    wanted = list(found.values())
    if any(each.value.kind != "duration" for each in wanted):
        return wanted
    if call.view.turn.window:
        return [*wanted, Wanted(call.view.earlier[0], "control", is_loose=True)]
    earlier = (value for value in call.view.earlier if _is_reachable(call, value))
    return [*wanted, *(Wanted(value, "earlier", is_loose=True) for value in earlier)]
