"""Finding the conversation that a log's record goes on from."""

import json
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from timereader._chat.auditing import Replayed
from timereader._cli.audit.scratch import Scratch, key_of
from timereader._formats.event import Event, arguments_of
from timereader._formats.pieces import Record
from timereader._formats.send_times import SendTime
from timereader._formats.tool_lists import Declared

MOST_OPEN = 1000
_MOST_WHOLE = 200


@dataclass(frozen=True)
class Chat:
    """A conversation as far as it has been replayed. `zone` is None while `stand_in` takes its place.

    `step` has the latest calls that were made together, with their results so far, and `before_step` precedes them.
    """

    heard: Replayed = field(default_factory=Replayed)
    zone: str | None = None
    stand_in: str = "UTC"
    locale: str | None = None
    prompted: SendTime | None = None
    tools: Mapping[str, Declared] = field(default_factory=dict)
    recent: tuple[Event, ...] = ()
    step: tuple[Event, ...] = ()
    before_step: Replayed = field(default_factory=Replayed)
    length: int = 0
    is_counted: bool = False
    lacks_zone: bool = False


class Chats:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        # One that is open cannot be had again, while a whole history that is dropped is only heard again.
        self._open: OrderedDict[bytes, Chat] = OrderedDict()
        self._whole: OrderedDict[bytes, Chat] = OrderedDict()

    def before(self, record: Record) -> Chat:
        """The chat that a record goes on from, if it holds only what is new."""
        if not record.goes_on:
            return Chat()
        key = key_of("response", record.follows) if record.follows else key_of("chat", record.chat)
        if (chat := self._open.get(key)) is not None:
            # A response is seldom followed twice, so it may be the first to go.
            self._open.move_to_end(key, last=not record.follows)
            return chat
        if self._scratch.has(key):
            raise ValueError(
                f"more than {MOST_OPEN:,} conversations are interleaved, so its own was dropped; sort the log by them"
            )
        return Chat()

    def longest_start(self, record: Record, keys: Sequence[bytes]) -> tuple[int, Chat | None]:
        """How many of a whole history's events an earlier record had, and the chat after those."""
        # Two equal records that name no conversation are two conversations.
        for count in range(len(keys) - (record.chat is None), 0, -1):
            if (chat := self._whole.get(keys[count - 1])) is not None:
                return count, chat
        return 0, None

    def keep(self, record: Record, keys: Sequence[bytes], chat: Chat) -> None:
        if keys:
            _put(self._whole, keys[-1], chat, _MOST_WHOLE)
        opened = [key_of("response", record.response_id)] if record.response_id else []
        if record.goes_on and not record.follows:
            opened = [key_of("chat", record.chat)]
        for key in opened:
            if dropped := _put(self._open, key, chat, MOST_OPEN):
                self._scratch.is_new(dropped)


def _put(chats: OrderedDict[bytes, Chat], key: bytes, chat: Chat, most: int) -> bytes | None:
    chats[key] = chat
    chats.move_to_end(key)
    return chats.popitem(last=False)[0] if len(chats) > most else None


def history_keys(record: Record, events: Sequence[Event]) -> list[bytes]:
    """For each event, a digest of the history up to it. Send times are left out, as each span has its own."""
    key, keys = key_of(record.chat, record.zone, record.locale), []
    for event in events:
        key = key_of(key, event.role, event.call_id, plain_content(event))
        keys.append(key)
    return keys


def plain_content(event: Event) -> object:
    """The same in a response as in the next request, which may spell it differently."""
    if event.role == "call":
        return event.tool, json.dumps(arguments_of(event), sort_keys=True, default=repr)
    return event.content.strip() if isinstance(event.content, str) else event.content
