"""Times as a model reads them, and the one line for the user turn."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime, time, timedelta
from typing import Any, Literal

from timereader._ask.questions import quotable
from timereader._core.lengths import elapsed
from timereader._core.stamps import WEEKDAYS
from timereader._core.turn import Mention, Turn, Value
from timereader._core.zones import load_zone

NOTE_OPENING = "[Times: "
# How the message for a call that was held begins, so that it is not heard as a result.
HELD_OPENING = "Not run"
ASKING_OPENING = f"{HELD_OPENING} yet. The person must first answer:"
# Frameworks put their own word for an error, or an object's brace, before it.
_HELD = re.compile(rf"\W{{0,8}}(?:error\W{{1,8}})?(?:(?P<asking>{re.escape(ASKING_OPENING)})|{HELD_OPENING}:) ", re.I)
_PLAIN_NAME = re.compile(r"[\w.\[\]$@-]{1,80}", re.ASCII)
_NOTE = re.compile(rf"(?:\A|\n){re.escape(NOTE_OPENING)}[^\n]*\](?=\n|\Z)")
_MAX_NOTED = 6
_MAX_SHOWN = 300
_SHOWN_OCCURRENCES = 2


def without_notes(text: str) -> str:
    """A message that is sent again, or a result in a history, may already have a note of ours."""
    return _NOTE.sub("", text) if NOTE_OPENING in text else text


def quoted(words: object) -> str:
    """Someone's words as one JSON string, so that they cannot pass for ours."""
    return json.dumps(quotable(str(words)), ensure_ascii=False)


def held_as(result: object) -> Literal["refuse", "ask"] | None:
    """What the gate did, if a tool's result is its word that the call did not run."""
    if isinstance(result, Mapping) and len(result) == 1:
        result = result.get("error")
    match = _HELD.match(result) if isinstance(result, str) else None
    if match is None:
        return None
    return "ask" if match["asking"] else "refuse"


def names_text(paths: Iterable[str]) -> str:
    """An argument's name is the model's or a schema's text too."""
    return " and ".join(path if _PLAIN_NAME.fullmatch(path) else quoted(path) for path in paths)


def sent_text(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{names_text([path])}={_json_text(value)}" for path, value in values.items())


def _json_text(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    text = "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in text[: _MAX_SHOWN + 1])
    return text if len(text) <= _MAX_SHOWN else json.dumps(text[:_MAX_SHOWN] + "…", ensure_ascii=False)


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


def moment_text(instant: datetime) -> str:
    return f"{day_text(instant.date())} {instant:%H:%M}"


def day_text(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.isoformat()}"


def length_text(length: timedelta) -> str:
    """In the largest unit that divides it."""
    for unit in ("day", "hour", "minute"):
        count, rest = divmod(length, timedelta(**{f"{unit}s": 1}))
        if not rest:
            return f"{count} {unit}{'' if count == 1 else 's'}"
    return f"{length.total_seconds():g} seconds"


def readable(value: Value, facets: Collection[str], zone: str | None) -> str:
    """With weekdays, on the person's clock. A last day is included."""
    if value.duration and (length := elapsed(value.duration)):
        return length_text(length)
    if value.rrule and value.start and value.zone and "day" in facets:
        return _repeat_text(value, "clock" in facets)
    if value.duration or value.rrule:
        return value_text(value)
    start, end = value.start, None if is_moment(value) and _is_at_most_an_hour(value) else value.end
    is_elsewhere = zone is not None and value.zone not in (None, zone)
    if zone and is_elsewhere and "day" in facets and "clock" in facets:
        start, end, is_elsewhere = *(edge and edge.astimezone(load_zone(zone)) for edge in (start, end)), False
    if "day" not in facets:
        edges = [f"{edge:%H:%M}" if edge else None for edge in (start, end)]
    elif "clock" in facets or any(edge and edge.time() != time() for edge in (start, end)):
        edges = [moment_text(edge) if edge else None for edge in (start, end)]
    else:
        edges = [day_text(edge.date()) if edge else None for edge in (start, end and end - timedelta(seconds=1))]
    if value.kind == "span" and None in edges:
        text = f"from {edges[0]}" if edges[0] else f"until {edges[1]}"
    else:
        text = " to ".join(dict.fromkeys(filter(None, edges)))
    return f"{text} in {value.zone}" if is_elsewhere else text


def _repeat_text(value: Value, has_clock: bool) -> str:
    """Its first occurrences, which show a wrong weekday or rhythm better than its rule does."""
    starts = value.occurrences(_SHOWN_OCCURRENCES + 1)
    texts = [moment_text(start) if has_clock else day_text(start.date()) for start in starts[:_SHOWN_OCCURRENCES]]
    rule = (value.rrule or "").rpartition("RRULE:")[2]
    return f"{', '.join(texts)}{', …' if len(starts) > len(texts) else ''}: {rule}"


def _is_at_most_an_hour(value: Value) -> bool:
    return not (value.start and value.end) or value.end - value.start <= timedelta(hours=1)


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
