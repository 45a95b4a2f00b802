"""Times as a model reads them, and the one line for the user turn."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from timereader._ask.questions import shown
from timereader._core.turn import Mention, Turn, Value

NOTE_OPENING = "[Times: "
# How the message for a call that was held begins, so that it is not heard as a result.
HELD_OPENING = "Not run"
_NOTE = re.compile(rf"(?:\A|\n){re.escape(NOTE_OPENING)}[^\n]*\](?=\n|\Z)")
_MAX_NOTED = 6
_MAX_SHOWN = 300


def without_notes(text: str) -> str:
    """A message that is sent again, or a result in a history, may already have a note of ours."""
    return _NOTE.sub("", text) if NOTE_OPENING in text else text


def quoted(words: object) -> str:
    """Someone's words as one JSON string, so that they cannot pass for ours."""
    return json.dumps(shown(str(words)), ensure_ascii=False)


def sent_text(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)[:_MAX_SHOWN]}" for name, value in values.items())


def is_moment(value: Value) -> bool:
    return value.kind == "point" and value.grain in ("hour", "minute", "second")


def instant_text(instant: datetime) -> str:
    return instant.isoformat(timespec="seconds")


def value_text(value: Value) -> str:
    start, end = value.start, value.end
    if value.duration or value.rrule:
        return (value.duration or value.rrule or "").replace("\n", " ")
    if start and is_moment(value):
        return instant_text(start)
    if start and value.kind == "point" and value.grain == "day":
        return start.date().isoformat()
    edges = [f"{word} {instant_text(edge)}" for word, edge in (("from", start), ("before", end)) if edge]
    return " to ".join(edges)


def note(turn: Turn | None, advice: str = "do not guess") -> str:
    if turn is None:
        return ""
    entries = [_entry(mention, turn, index) for index, mention in enumerate(turn.mentions[:_MAX_NOTED])]
    if len(turn.mentions) > _MAX_NOTED:
        entries.append(f"{len(turn.mentions) - _MAX_NOTED} more")
    if turn.window:
        span = Value(kind="span", start=turn.window.start, end=turn.window.end, grain="second")
        entries.append(f"window set {value_text(span)}")
    if turn.ask:
        entries.append(advice)
    return f"{NOTE_OPENING}{'; '.join(entries)}]" if entries else ""


def _entry(mention: Mention, turn: Turn, index: int) -> str:
    if mention.value:
        return f"{quoted(mention.quote)} = {value_text(mention.value)}"
    about = f" ({turn.ask.about.replace('_', ' ')})" if turn.ask and turn.ask.mention in (index, None) else ""
    return f"{quoted(mention.quote)} is open{about}"
