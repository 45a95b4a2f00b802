"""Hearing a history from where an earlier request left off. A decision never depends on what the cache holds."""

import marshal
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256

from timereader._chat.auditing import Replayed, after
from timereader._chat.settings import Settings
from timereader._formats.event import Event
from timereader._formats.tool_lists import Declared
from timereader._gate.wording import held_as

MOST_CHATS = 1000
# The person's newest messages, whose send times may still change from one request to the next.
RECENT_MESSAGES = 3
_STATES_PER_CHAT = 2


class Cache:
    """Conversations by a digest of their settings and history. The least recently used goes first."""

    def __init__(self, chats: int = MOST_CHATS) -> None:
        self._most = chats * _STATES_PER_CHAT
        self._states: OrderedDict[bytes, Replayed] = OrderedDict()
        self._lock = threading.Lock()

    def heard(self, settings: Settings, named: str, events: Sequence[Event], tools: Mapping[str, Declared]) -> Replayed:
        """`named` stands for the settings. Every call among the events must have its result."""
        steps = list(_steps(events))
        keys = _keys(named, steps, tools) if self._most else []
        start, heard = self._longest_known(keys)
        spoken = [at for at, step in enumerate(steps) if step[0].role == "user"]
        # One state serves a history that only grows. The other serves one whose end was edited or dated anew.
        kept = {len(steps) - 1, *(at - 1 for at in spoken[-RECENT_MESSAGES:][:1])}
        has_failed = False
        for at in range(start, len(steps)):
            heard = after(settings, heard, steps[at], tools)
            has_failed = has_failed or heard.has_failed
            if keys and at in kept and not has_failed:
                self._keep(keys[at], heard)
        return heard

    def _longest_known(self, keys: list[bytes]) -> tuple[int, Replayed]:
        with self._lock:
            for at in reversed(range(len(keys))):
                if (heard := self._states.get(keys[at])) is not None:
                    self._states.move_to_end(keys[at])
                    return at + 1, heard
        return 0, Replayed()

    def _keep(self, key: bytes, heard: Replayed) -> None:
        with self._lock:
            self._states[key] = heard
            if len(self._states) > self._most:
                self._states.popitem(last=False)


def _steps(events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    """The shortest runs of events that keep each call with its result, and a refusal with the reply after it."""
    waiting: set[str | None] = set()
    start, has_refusal = 0, False
    for end, event in enumerate(events, 1):
        if event.role == "call":
            waiting.add(event.call_id)
        elif event.role == "tool":
            waiting.discard(event.call_id)
            has_refusal = has_refusal or held_as(event.content) == "refuse"
        if end == len(events) or not (waiting or (has_refusal and events[end].role == "assistant")):
            yield events[start:end]
            start, has_refusal = end, False


def _keys(named: str, steps: list[Sequence[Event]], tools: Mapping[str, Declared]) -> list[bytes]:
    """For each step, a digest of all up to its end."""
    running, keys, described = sha256(_spelled(named)), [], set()
    for step in steps:
        for role, content, _, sent, tool, call_id, is_error, between in step:
            running.update(_spelled((role, content, sent and sent.isoformat(), tool, call_id, is_error, len(between))))
            if role == "call" and tool not in described:
                described.add(tool)
                running.update(_spelled(tuple(tools.get(tool or "tool", ()))))
        keys.append(running.digest())
    return keys


def _spelled(value: object) -> bytes:
    """Version 2 has no back-references, so equal values are spelled alike. It is several times as quick as JSON."""
    try:
        return marshal.dumps(value, 2)  # type: ignore[arg-type]
    except ValueError:
        return ascii(value).encode()
