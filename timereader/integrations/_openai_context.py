"""The chat in an OpenAI Agents run's context, and so in its saved state."""

from collections.abc import Iterator, MutableMapping, Sequence
from datetime import UTC, datetime
from typing import Any, cast
from weakref import WeakKeyDictionary

from agents import RunState
from agents.result import RunResult, RunResultStreaming
from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from timereader._core.digests import digest
from timereader._core.faults import log_fault
from timereader._formats.history import events_of
from timereader.integrations import Additions, Event, Gate, GatedChat
from timereader.integrations._extras import KEY
from timereader.integrations._gated_chat import enclosing_chat
from timereader.integrations._wording import is_a_rewrite_request

Paused = RunResult | RunResultStreaming | RunState[Any, Any]
_MAX_DIGESTS = 24


class Data(TypedDict, total=False):
    """The JSON data in a context."""

    chat: Any  # the saved chat, which `Gate.open` checks
    waiting: list[str]  # the calls that wait on its question
    heard: list[str]  # the digests of the latest events
    has_heard_the_person: bool  # their messages so far were heard, though no digests tell so
    # Until the person's message is known to follow what was heard:
    message: str  # its digest
    before: Any  # the saved chat without it
    typed: tuple[int, int]  # where their own words lie in it
    sent: float  # its epoch time
    notes: list[str]  # for the model's next request, on results that could not hold them
    slips: str  # what to tell the model of its latest reply
    has_retried: bool  # whether it was told since the person's message


_ADAPTER = TypeAdapter(Data)
# For an agent that a gated tool runs with no context of its own.
_data_of_enclosing: WeakKeyDictionary[GatedChat, Data] = WeakKeyDictionary()


def _load(stored: object) -> Data:
    """Today's form of what a context holds. It is changed in place, since a restored state shares it."""
    data = cast(Data, stored if isinstance(stored, dict) else {"chat": stored} if stored else {})
    try:
        _ADAPTER.validate_python(data)
    except ValidationError as error:
        log_fault("loading a run's context")
        for fault in error.errors():
            cast(dict[Any, Any], data).pop(fault["loc"][0], None)
    if "heard" not in data:
        # State with no digests has heard the person's messages as they came, and nothing else.
        data.update({"heard": [], "has_heard_the_person": "chat" in data and "message" not in data})
    return data


class Storage:
    """A context's data. If the context has no place for it, it `is_kept` only inside a gated tool."""

    def __init__(self, gate: Gate, context: Any) -> None:
        self._gate, self._context, self.is_kept = gate, context, True
        if isinstance(context, MutableMapping):
            self.data = context[KEY] = _load(context.get(KEY))
        elif hasattr(context, KEY):
            self.data = _load(getattr(context, KEY))
            setattr(context, KEY, self.data)
        elif outer := enclosing_chat():
            self.data = _data_of_enclosing.setdefault(outer, _load(None))
        else:
            self.data, self.is_kept = _load(None), False

    def required(self) -> "Storage":
        if not self.is_kept:
            kind = type(self._context).__name__
            raise ValueError(f"the run's context must be a dict or have a `{KEY}` attribute; it is {kind}")
        return self

    def open(self, nested: bool = False) -> GatedChat:
        chat = self._gate.open(self.data.get("chat"), self._context, nested)
        if chat.is_new:
            self.data.update({"heard": [], "has_heard_the_person": False})
        return chat

    def save(self, chat: GatedChat) -> None:
        self.data["chat"] = chat.dumps()

    async def read(self, text: str) -> str:
        chat, before = self.open(), self.data.get("chat")
        added = (await chat.acatch_up([Event("user", text)])).get(0, Additions())
        shown = added.around([text])[0]
        self.save(chat)
        if not chat.is_nested:
            typed, sent = (len(added.prefix), len(added.prefix) + len(text)), self._gate.now()
            self.data.update({"message": _digest(Event("user", shown)), "typed": typed, "sent": sent.timestamp()})
            self.data.update({"before": before, "waiting": [], "has_retried": False})
        return shown

    async def hear_request(self, items: Sequence[Any]) -> None:
        """The items are all that a model is sent. Those heard before are passed over."""
        chat, events, data = self.open(), list(self._events(items)), self.data
        digests = list(map(_digest, events))
        message, before = data.pop("message", None), data.pop("before", None)
        typed, sent = data.pop("typed", None), data.pop("sent", None)
        own = max((at for at, found in enumerate(digests) if found == message), default=None)
        first = _first_unheard(digests[:own], data["heard"])
        if data.pop("has_heard_the_person", False):
            first = max((at + 1 for at, event in enumerate(events[:own]) if event.role == "user"), default=0)
        if own is not None and first < own:
            # The history has turns that came before the message, which is therefore heard again after them.
            chat = self._gate.open(before, self._context)
            if typed and sent is not None:
                events[own] = Event("user", events[own].content[slice(*typed)], sent=datetime.fromtimestamp(sent, UTC))
        elif own is not None:
            first = own + 1
        await chat.acatch_up(events[first:])
        self.save(chat)
        data["heard"] = digests[-_MAX_DIGESTS:]

    async def hear_response(self, items: Sequence[Any]) -> None:
        chat, events = self.open(), list(self._events(items))
        told = chat.proofread("\n".join(event.content for event in events if event.role == "assistant"))
        self.data.pop("slips", None)
        if told and not any(getattr(item, "type", None) == "function_call" for item in items):
            self.data["slips"] = told
        await chat.acatch_up(events)
        self.save(chat)
        self.data["heard"] = [*self.data["heard"], *map(_digest, events)][-_MAX_DIGESTS:]

    async def hear_nested_response(self, items: Sequence[Any]) -> None:
        """Its words are not for the person. Its calls are new, whatever their ids."""
        chat = self.open(nested=True)
        await chat.acatch_up(event for event in self._events(items) if event.role == "call")
        self.save(chat)

    def _events(self, items: Sequence[Any]) -> Iterator[Event]:
        """Item by item, so that one that cannot be read does not hide the others."""
        tools: dict[str | None, str | None] = {}
        for item in filter(_is_a_turn, items):
            try:
                events = list(events_of([item]))
            except ValueError as error:
                self._gate.warn_once(f"an item of the history was not heard: {error}")
                continue
            for event in events:
                if event.role == "call":
                    tools[event.call_id] = event.tool
                yield event._replace(tool=event.tool or tools.get(event.call_id))


def _first_unheard(digests: list[str], heard: list[str]) -> int:
    """Just past where the latest events that were heard lie in the history."""
    best = (0, 0)
    for stop in range(len(digests), 0, -1):
        # The model's last reply may be missing from the history, and results may follow it in another order.
        for end in (at + 1 for at, found in enumerate(heard) if found == digests[stop - 1]):
            pairs = zip(reversed(digests[:stop][-end:]), reversed(heard[:end]), strict=False)
            matching = next((count for count, (one, other) in enumerate(pairs) if one != other), min(stop, end))
            best = max(best, (matching, stop))
    return best[1]


def _is_a_turn(item: Any) -> bool:
    fields = item if isinstance(item, dict) else getattr(item, "__dict__", {})
    if is_a_rewrite_request(fields.get("content")):
        return False
    return fields.get("role") in ("user", "assistant") or "call" in str(fields.get("type"))


def _digest(event: Event) -> str:
    return digest(event.role, event.call_id or event.content)


def context_of(paused: Paused) -> Any:
    """For a restored state whose context is a mapping, a copy that shares its values."""
    if not isinstance(paused, RunState):
        return paused.context_wrapper.context
    seen: list[object] = []

    def keep(context: object) -> dict[str, Any]:
        seen.append(context)
        return {}

    # A state shows its context only to what serializes it.
    copied = paused.to_json(context_serializer=keep)["context"]["context"]
    return seen[0] if seen else copied
