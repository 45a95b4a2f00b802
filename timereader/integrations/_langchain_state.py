"""The chat in a graph's state. Where that may be lost, a message of the history carries a copy."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import AgentState
from langchain_core.messages import AIMessage, BaseMessage, convert_to_messages
from langgraph.config import get_config

from timereader.integrations import Event, Gate
from timereader.integrations._extras import KEY
from timereader.integrations._langchain_messages import calls_of, events_of, is_a_summary

# The id of the last message that the saved chat has heard.
_HEARD = "timereader_heard"


def _last(earlier: str, later: str) -> str:
    """Tool calls run side by side, and more than one may write."""
    return later


class TimeState(AgentState[Any]):
    timereader: NotRequired[Annotated[str, _last]]
    timereader_heard: NotRequired[Annotated[str, _last]]


class Thread:
    """A graph's messages and their chat."""

    def __init__(self, gate: Gate, state: object, runtime: object) -> None:
        self.messages = _messages_in(state)
        stored = _load(state, self.messages)
        is_nested = "tools:" in _namespace().rpartition("|")[0]
        self.chat = gate.open(stored.get(KEY), getattr(runtime, "context", None), is_nested)
        self._first = 0 if self.chat.is_new else _place_after(stored[_HEARD], self.messages)
        if not stored and any(map(is_a_summary, self.messages)):
            gate.warn_once(
                "the history has a summary and none of the gate's state, so calls are not held to the times that were "
                "summarized; use a checkpointer, or pass a run's messages on with their response_metadata"
            )

    def unheard(self) -> Iterator[Event]:
        if self._first:
            # Of calls that ran side by side, the state is that of only one.
            yield from calls_of(self.messages[self._first - 1], self._first - 1)
        yield from events_of(self.messages, self._first)

    def saved(self) -> dict[str, Any]:
        """The update to the state, once all messages are heard."""
        return {KEY: self.chat.dumps(), _HEARD: (self.messages[-1].id if self.messages else None) or ""}


def carrying(message: BaseMessage, stored: Mapping[str, Any]) -> Any:
    """The message with this copy of the state in place of any that it had."""
    others = {key: value for key, value in message.response_metadata.items() if key not in (KEY, _HEARD)}
    return message.model_copy(update={"response_metadata": {**others, **stored}})


def carried_past_a_summary(state: object) -> list[BaseMessage]:
    """The messages to update at the end of a run. A summarized history no longer has the person's words."""
    messages = _messages_in(state)
    if not any(map(is_a_summary, messages)) or not (stored := _load(state, messages)):
        return []
    outdated = [carrying(message, {}) for message in messages[:-1] if KEY in message.response_metadata]
    return [*outdated, carrying(messages[-1], stored)]


def _load(state: object, messages: list[BaseMessage]) -> dict[str, Any]:
    """The saved chat and its mark, in today's form; empty if there are none."""
    stored = {key: _field(state, key) for key in (KEY, _HEARD)} if _field(state, KEY) else {}
    if stored and not stored[_HEARD]:
        stored[_HEARD] = _mark_for_unmarked_state(messages)
    # A copy on a later message has answers that the state lacks, as when a call beside it wrote last.
    later = messages[_place_after(stored.get(_HEARD), messages) :]
    copies = [message.response_metadata for message in later if KEY in message.response_metadata]
    if copies and (not stored or copies[-1].get(_HEARD) == stored[_HEARD]):
        return {key: copies[-1].get(key) for key in (KEY, _HEARD)}
    return stored


def _mark_for_unmarked_state(messages: list[BaseMessage]) -> str | None:
    """State with no mark has heard the person's messages up to the model's latest, and nothing else."""
    latest = max((place for place, message in enumerate(messages) if isinstance(message, AIMessage)), default=0)
    return messages[latest - 1].id if latest else None


def _place_after(mark: object, messages: list[BaseMessage]) -> int:
    """If the marked message is gone, so are those before it."""
    return next((place + 1 for place, message in enumerate(messages) if mark and message.id == mark), 0)


def _messages_in(state: object) -> list[BaseMessage]:
    return convert_to_messages(state if isinstance(state, list) else _field(state, "messages") or [])


def _field(state: object, name: str) -> Any:
    return state.get(name) if isinstance(state, Mapping) else getattr(state, name, None)


def _namespace() -> str:
    try:
        return str(get_config().get("configurable", {}).get("checkpoint_ns", ""))
    except RuntimeError:
        return ""  # called outside a graph
