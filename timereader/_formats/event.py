"""The neutral record that every shape of history is turned into."""

import json
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, NamedTuple

from timereader._formats import exact_json

# How the id begins that is given to a call that was logged with none.
MADE_UP_ID = "#"


class Event(NamedTuple):
    """One turn or one tool call. `place` is its message's place in the history.

    An "unread" event stands for words of the person's that could not be read, such as audio. Where `sent` is only a
    guess, as from a date with no time of day, `sent_between` has the extremes of what it may really be.
    """

    role: Literal["user", "assistant", "tool", "call", "unread"]
    content: Any
    place: int = 0
    sent: datetime | None = None
    tool: str | None = None
    call_id: str | None = None
    is_error: bool = False
    sent_between: tuple[datetime, ...] = ()


def logged_id(call: Event) -> str | None:
    return None if (call.call_id or "").startswith(MADE_UP_ID) else call.call_id


def arguments_of(call: Event) -> str | dict[str, Any]:
    """A call's arguments as an object, whose numbers keep their spelling. What is no object stays JSON text."""
    if isinstance(call.content, str):
        with suppress(ValueError, RecursionError):
            if isinstance(fields := exact_json.loads(call.content.strip() or "{}"), dict):
                return fields
    return call.content if isinstance(call.content, str | dict) else json.dumps(call.content, default=repr)
