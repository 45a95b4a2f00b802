"""A request's history and calls in, and their decisions out. Bad input raises a ValueError that names it."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from timereader._chat.auditing import Replayed, decided, slips
from timereader._chat.settings import Settings
from timereader._core.limits import check_text
from timereader._formats import exact_json
from timereader._formats.dating import dated, with_newest_sent
from timereader._formats.event import Event, arguments_of, logged_id
from timereader._formats.history import history_of
from timereader._formats.logs import record_of
from timereader._formats.pieces import name_in
from timereader._formats.send_times import SendTime, send_time, sent_at
from timereader._formats.shapes.openai import tool_call
from timereader._formats.tool_lists import Declared, declared, tools_in
from timereader._proof.findings import Finding
from timereader._service.cache import RECENT_MESSAGES, Cache
from timereader._service.defaults import Defaults

MAX_REQUEST = 4_000_000
MAX_CALLS = 128
_ROUNDED_MINUTES = 15


class Chat(NamedTuple):
    """A request, as read. `named` stands for its settings."""

    settings: Settings
    named: str
    events: list[Event]
    tools: dict[str, Declared]
    now: datetime | None


def json_in(body: bytes, name: str) -> object:
    try:
        return exact_json.loads(body, parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{name} must be one JSON object ({error})") from None


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def json_text(fields: object) -> str:
    return exact_json.dumps(fields, default=datetime.isoformat)


def chat_and_calls(request: object, defaults: Defaults, now: datetime | None) -> tuple[Chat, list[Event]]:
    """The calls to decide, and the chat up to them. Its tools include those that the calls bring."""
    fields = _fields(request)
    chat = _chat(fields, defaults, now)
    given, tools = _given_calls(fields)
    history, calls = (chat.events, given) if given else _last_calls(chat.events)
    if len(calls) > MAX_CALLS:
        raise ValueError(f"there are {len(calls):,} calls to decide; the limit is {MAX_CALLS}")
    return chat._replace(events=history, tools=tools | chat.tools), calls


def check(request: object, defaults: Defaults, cache: Cache, now: datetime | None = None) -> dict[str, Any]:
    """The decision on the first call that may not run, else on the last. For several, `calls` has them all."""
    chat, calls = chat_and_calls(request, defaults, now)
    heard, decisions = heard_in(chat, cache), []
    for call in calls:
        heard, decision = decided(chat.settings, heard, call, chat.tools, chat.now)
        arguments = arguments_of(call)
        spelled = exact_json.respelled(decision.model_dump(), {"proposed": arguments, "arguments": arguments})
        decisions.append(spelled | {"call_id": logged_id(call)})
    leading = next((decision for decision in decisions if decision["action"] != "run"), decisions[-1])
    return {**leading, "calls": decisions} if len(calls) > 1 or _fields(request).get("calls") else leading


def proofread(request: object, defaults: Defaults, cache: Cache) -> list[Finding] | None:
    """The slips in the request's "reply"; None after a fault of ours."""
    fields = {"messages": [], **_fields(request)}
    check_text(fields.get("reply"), "reply")
    chat = _chat(fields, defaults, None)
    reply = Event("assistant", fields["reply"], sent=chat.now)
    return slips(chat.settings, heard_in(chat, cache), reply, trusts_zone=True, is_live=True)


def heard_in(chat: Chat, cache: Cache) -> Replayed:
    """A call that has no result has used nothing up, so it is left out."""
    waiting = set(_unanswered(chat.events))
    events = [event for at, event in enumerate(chat.events) if at not in waiting]
    return cache.heard(chat.settings, chat.named, events, chat.tools)


def _fields(request: object) -> Mapping[str, Any]:
    fields = {"messages": request} if isinstance(request, list) else request
    if not isinstance(fields, Mapping):
        raise ValueError(f'the request must be a JSON object with a list of "messages", not {type(request).__name__}')
    return fields


def _chat(fields: Mapping[str, Any], defaults: Defaults, now: datetime | None) -> Chat:
    try:
        record = record_of(fields, is_whole=True)
    except RecursionError:
        raise ValueError("the request is nested too deeply") from None
    if record.follows:
        raise ValueError('"previous_response_id" names a history that we do not have; give all the messages')
    own = record.zone, fields.get("locale") or record.locale, name_in(fields, "policy")
    settings = defaults.settings(*own)
    history = history_of([*record.messages, *(record.replies or ())], settings.zone, record.prompt)
    if history.problems:
        raise ValueError(history.problems[0])
    sent = send_time(given, "timestamp", settings.zone) if (given := record.sent or now) else None
    events = _with_send_times(history.events, [] if sent else history.prompts, settings.zone, sent)
    exact = sent.instant if sent and not sent.between else None
    return Chat(settings, repr(own), events, history.tools | tools_in(record.tools), exact)


def _with_send_times(
    events: list[Event], prompts: Sequence[tuple[int, str]], zone: str | None, now: SendTime | None
) -> list[Event]:
    """For earlier messages with no time of their own, the present is only roughly right, and is rounded down.

    That keeps their history the same from one request to the next, so that it need not be heard again.
    """
    found = dated(with_newest_sent(events, now) if now else events, prompts, zone, now)
    spoken = [at for at, event in enumerate(events) if event.role == "user"]
    for at in spoken[:-RECENT_MESSAGES]:
        if events[at].sent is None and (sent := found[at].sent):
            spare = timedelta(
                minutes=sent.minute % _ROUNDED_MINUTES, seconds=sent.second, microseconds=sent.microsecond
            )
            between = tuple(other - spare for other in found[at].sent_between)
            found[at] = sent_at(found[at], SendTime(sent - spare, between))
    return found


def _given_calls(fields: Mapping[str, Any]) -> tuple[list[Event], dict[str, Declared]]:
    """The calls that stand beside the messages, and the schemas that they bring."""
    name = "calls" if fields.get("calls") is not None else "call"
    if name == "calls" and (fields.get("call") is not None or not isinstance(fields["calls"], list)):
        raise ValueError('"calls" must be a list, and takes the place of "call"')
    listed = fields["calls"] if name == "calls" else [] if fields.get("call") is None else [fields["call"]]
    calls, tools = [], {}
    for given in listed:
        if not isinstance(given, Mapping):
            raise ValueError(f'"call" must be an object with a "name" and "arguments", not {type(given).__name__}')
        call = tool_call(given)
        if not call.tool:
            raise ValueError('"call" has no "name"')
        calls.append(call)
        tools[call.tool] = declared(given)
    return calls, tools


def _unanswered(events: Sequence[Event]) -> list[int]:
    """Where the calls are that have no result. Some providers use an id again in a later turn."""
    waiting: dict[str | None, list[int]] = {}
    for at, event in enumerate(events):
        if event.role == "call":
            waiting.setdefault(event.call_id, []).append(at)
        elif event.role == "tool" and waiting.get(event.call_id):
            waiting[event.call_id].pop()
    return sorted(at for places in waiting.values() for at in places)


def _last_calls(events: list[Event]) -> tuple[list[Event], list[Event]]:
    """The history, and the calls that the model last made together. Of those, any that have no result yet."""
    places = [at for at, event in enumerate(events) if event.role == "call"]
    if not places:
        raise ValueError('there is no call to decide; give "call": {"name": …, "arguments": …}')
    start = places[-1]
    while start and events[start - 1].role in ("call", "assistant"):
        start -= 1
    together = [at for at in places if at >= start]
    if waiting := [at for at in _unanswered(events) if at >= start]:
        return events, [events[at] for at in waiting]
    return events[: together[0]], [events[at] for at in together]
