"""The conversation in an OpenAI Agents run's context, and so in its saved state."""

from collections.abc import MutableMapping, Sequence
from typing import Any

from agents import RunState
from agents.result import RunResult, RunResultStreaming

from timereader._chat.conversation import Conversation, advance_async
from timereader._core.digests import digest
from timereader._formats.history import Event, events_of
from timereader._gate.wording import without_notes
from timereader.integrations._keeper import KEY, Keeper, enclosing_chat

Paused = RunResult | RunResultStreaming | RunState[Any, Any]
_MAX_DIGESTS = 24


class Held:
    """The JSON data in a context. It is changed in place.

    `chat` is the saved conversation, `waiting` the calls that wait on its question, and `heard` the digests of the
    latest events. While the person's message is not yet known to follow those, `before` is the conversation without it.
    `slips` is what to tell the model of its latest reply, and `has_retried` whether it was told since that message.
    """

    def __init__(self, keeper: Keeper, context: Any) -> None:
        self._keeper, self._context = keeper, context
        if context is None and (outer := enclosing_chat()):
            context = {KEY: {"chat": outer.dumps()}}
        if isinstance(context, MutableMapping):
            self.data: dict[str, Any] = context.get(KEY) or {}
            context[KEY] = self.data
        elif hasattr(context, KEY):
            self.data = getattr(context, KEY) or {}
            setattr(context, KEY, self.data)
        else:
            raise ValueError(
                f"the run's context must be a dict or have a `{KEY}` attribute; it is {type(context).__name__}"
            )

    def chat(self) -> Conversation:
        outer = enclosing_chat()
        return self._keeper.chat(self.data.get("chat") or (outer.dumps() if outer else None))

    def save(self, chat: Conversation) -> None:
        self.data["chat"] = chat.dumps()

    async def read(self, text: str) -> str:
        chat, before = self.chat(), self.data.get("chat")
        turns = await advance_async(chat, self._keeper.hearing(chat, [Event("user", text)], self._context))
        shown = turns[0].around([text])[0]
        self.data.update(chat=chat.dumps(), waiting=[], before=before, message=_digest(Event("user", shown)))
        self.data.pop("has_retried", None)
        return shown

    def proofread(self, output: Sequence[Any]) -> None:
        events = list(events_of([item for item in output if _is_plain(item)]))
        told = self._keeper.proofread(
            self.chat(), "\n".join(each.content for each in events if each.role == "assistant")
        )
        self.data.pop("slips", None)
        if told and not any(getattr(item, "type", None) == "function_call" for item in output):
            self.data["slips"] = told

    async def hear(self, items: Sequence[Any], is_whole: bool) -> None:
        """With `is_whole`, the items are all that a model is sent, and those heard before are passed over."""
        events = list(events_of([item for item in items if _is_plain(item)]))
        digests = list(map(_digest, events))
        first = 0
        if is_whole:
            message = self.data.pop("message", None)
            own = max((at for at, each in enumerate(digests) if each == message), default=None)
            before = self.data.pop("before", None)
            first = self._first_unheard(digests if own is None else digests[:own], own)
            if own is not None and first < own:
                self.data["chat"] = before  # the history has turns that came before the message
            elif own is not None:
                first = own + 1
        chat = self.chat()
        await advance_async(chat, self._keeper.hearing(chat, events[first:], self._context))
        self.save(chat)
        self.data["heard"] = (digests if is_whole else [*self.data.get("heard", ()), *digests])[-_MAX_DIGESTS:]

    def _first_unheard(self, digests: list[str], own: int | None) -> int:
        """Just past where the latest events that were heard lie in the history."""
        heard = self.data.get("heard")
        if heard is None:
            # An earlier release heard the person's messages alone, and kept no mark.
            return len(digests) if self.data.get("waiting") or (own is None and self.data.get("chat")) else 0
        best = (0, 0)
        for stop in range(len(digests), 0, -1):
            # The model's last reply may be missing from the history, and results may follow it in another order.
            for end in (at + 1 for at, each in enumerate(heard) if each == digests[stop - 1]):
                pairs = zip(reversed(digests[:stop][-end:]), reversed(heard[:end]), strict=False)
                best = max(best, (next((n for n, (a, b) in enumerate(pairs) if a != b), min(stop, end)), stop))
        return best[1]


def _is_plain(item: Any) -> bool:
    fields = item if isinstance(item, dict) else getattr(item, "__dict__", {})
    if (
        fields.get("role") == "user"
        and isinstance(text := fields.get("content"), str)
        and text
        and not without_notes(text)
    ):
        return False  # our own words on a reply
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
