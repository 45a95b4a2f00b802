"""A chat's messages, in any shape that we read, as events."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import groupby

from timereader._formats.dating import dated, with_newest_sent
from timereader._formats.event import MADE_UP_ID, Event
from timereader._formats.pieces import Attachment, Message, Piece, Prompt, Text, ToolList, fields_of, listed
from timereader._formats.recognising import described, messages_in, pieces_in
from timereader._formats.send_times import TIME_KEYS, SendTime, send_time
from timereader._formats.shapes.openai import TEXT_BLOCKS
from timereader._formats.tool_lists import Declared, tools_in

__all__ = ["Event", "History", "events_of", "history_of", "result_of", "text_of"]

_ROLES = {
    "user": "user", "human": "user", "assistant": "assistant", "ai": "assistant", "model": "assistant",
    "tool": "tool", "function": "tool", "system": "system", "developer": "system",
}  # fmt: skip
_UNREAD = Event("unread", "")
_MOST_WAITING = 128


class History:
    """`prompts` has the app's own words with their message's place. `problems` names what could not be read.

    `zone` is the person's, for a send time that has no offset.
    """

    def __init__(self, zone: str | None) -> None:
        self.zone = zone
        self.events: list[Event] = []
        self.tools: dict[str, Declared] = {}
        self.prompts: list[tuple[int, str]] = []
        self.problems: list[str] = []
        self._calls: dict[str | None, Event] = {}
        self._without_ids: list[Event] = []

    def add(self, given: object, place: int) -> None:
        try:
            fields = fields_of(given)
            key = next(filter(fields.get, TIME_KEYS), "timestamp")
            for message in messages_in(fields):
                written = message.sent or fields.get(key)
                sent = None if written is None else send_time(written, key, self.zone)
                for event in self._events(message, place):
                    self._append(event, place, sent)
        except (ValueError, RecursionError) as error:
            reason = error if isinstance(error, ValueError) else "it is nested too deeply"
            self.problems.append(f"messages[{place}]: {reason}")
            self._append(_UNREAD, place, None)

    def _events(self, message: Message, place: int) -> list[Event]:
        role = _ROLES.get(str(message.role).strip().lower())
        if role is None:
            raise ValueError(f"unknown role {message.role!r:.40}")
        # Most messages are one text or one result, and a long history is read again for each request.
        if len(message.content) == 1 and role != "system":
            only = message.content[0]
            if type(only) is str and only:
                return [Event("user" if role == "user" else "tool" if role == "tool" else "assistant", only)]
            if type(only) is Event and only.role != "unread":
                return [only]
        found: list[Piece] = []
        for block in message.content:
            for piece in self._pieces(block, place):
                if isinstance(piece, Prompt) or (role == "system" and isinstance(piece, Text)):
                    self.prompts.append((place, piece.text))
                elif isinstance(piece, ToolList):
                    self.tools |= tools_in(piece.tools)
                else:
                    found.append(piece)
        return _of_the_person(found) if role == "user" else _in_order(found, is_a_tools=role == "tool")

    def _pieces(self, block: object, place: int) -> list[Piece]:
        if isinstance(block, str):
            return [Text(block)]
        if isinstance(block, Piece):
            return [block]
        fields = fields_of(block, "a content block")
        if (found := pieces_in(fields)) is not None:
            return found
        self.problems.append(f"messages[{place}]: we cannot read a content block {described(fields)}")
        return [_UNREAD]

    def _append(self, event: Event, place: int, sent: SendTime | None) -> None:
        role, content, _, _, tool, call_id, is_error, _ = event
        if role == "tool":
            call = self._calls.get(call_id) if call_id else self._first_waiting(tool)
            content = result_of(content)
            tool, call_id = (tool or call.tool, call.call_id) if call else (tool, call_id)
        elif role == "call":
            twin = self._calls.get(call_id)
            if twin and twin.place == place and twin.tool == tool and _same_arguments(twin.content, content):
                return  # LangChain has a call both as a block and in `tool_calls`
            call_id = call_id or f"{MADE_UP_ID}{len(self.events)}"
        instant, between = sent or (None, ())
        placed = Event(role, content, place, instant, tool, call_id, is_error, between)
        self.events.append(placed)
        if role == "call":
            self._calls[call_id] = placed
            if not event.call_id:
                siblings = [call for call in self._without_ids[-_MOST_WAITING:] if call.place == place]
                self._without_ids = [*siblings, placed]

    def _first_waiting(self, tool: str | None) -> Event | None:
        """Where a shape has no ids, results come in the order of their calls."""
        for at, call in enumerate(self._without_ids):
            if tool in (None, call.tool):
                return self._without_ids.pop(at)
        return None


def _same_arguments(one: object, other: object) -> bool:
    """One may be JSON text and the other its object."""
    return one == other or isinstance(one, str) != isinstance(other, str)


def _of_the_person(found: list[Piece]) -> list[Event]:
    """Their words come after the results in their message. A picture alone is words that were not read."""
    events = [piece for piece in found if isinstance(piece, Event) and piece.role != "unread"]
    if words := [piece.text for piece in found if isinstance(piece, Text)]:
        events.append(Event("user", "\n".join(words)))
    if _UNREAD in found or (not events and Attachment() in found):
        events.append(_UNREAD)
    return events


def _in_order(found: list[Piece], is_a_tools: bool) -> list[Event]:
    events: list[Event] = []
    for kind, run in groupby(found, type):
        if kind is not Text:
            events += [piece for piece in run if isinstance(piece, Event) and piece.role != "unread"]
        elif words := [piece.text for piece in run if isinstance(piece, Text) and piece.text]:
            events.append(Event("tool" if is_a_tools else "assistant", "\n".join(words)))
    return events


def history_of(messages: object, zone: str | None = None, prompt: object = None) -> History:
    """`prompt` is a system prompt that stands beside the messages."""
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise ValueError(f"messages must be a list of messages, not {type(messages).__name__}")
    history = History(zone)
    if prompt is not None:
        history.add({"role": "system", "parts": prompt.get("parts", prompt) if isinstance(prompt, dict) else prompt}, 0)
    for place, message in enumerate(messages):
        history.add(message, place)
    return history


def events_of(messages: object, zone: str | None = None, now: datetime | None = None) -> Iterator[Event]:
    """A history's events. The date in a system prompt is the send time of messages that have no other.

    `now` is that of the person's last message, if it has no timestamp.
    """
    history = history_of(messages, zone)
    if history.problems:
        raise ValueError(history.problems[0])
    events = with_newest_sent(history.events, SendTime(now)) if now else history.events
    return iter(dated(events, history.prompts, zone))


def text_of(content: object) -> str:
    """The words of a message's content, which is text or a list of blocks."""
    if isinstance(content, str):
        return content
    words = []
    for block in listed(content):
        found = [Text(block)] if isinstance(block, str) else pieces_in(fields_of(block, "a content block")) or []
        words += [piece.text for piece in found if isinstance(piece, Text)]
    return "\n".join(words)


def result_of(content: object) -> object:
    """A result's content blocks as their text, and anything else as it is."""
    if not (isinstance(content, list) and all(isinstance(block, Mapping) for block in content)):
        return content
    if not any(block.get("type") in TEXT_BLOCKS for block in content):
        return content
    texts = [block["text"] for block in content if isinstance(block.get("text"), str)]
    return texts[0] if len(texts) == 1 else texts or content
