"""The shapes in which conversations, tool schemas and calls are logged."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from timereader._formats.history import TIME_KEYS, Event, events_of, send_time
from timereader._schema.tool import Tool

_ID_KEYS = ("conversation_id", "session_id", "sessionId", "thread_id", "chat_id")
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "schema")
_MAX_NAME = 80


class Logged(NamedTuple):
    """One line. Unless it `is_whole`, it goes on from the lines before it that have its `name`."""

    events: list[Event]
    tools: dict[str, Tool]
    is_whole: bool
    name: str | None = None
    sent: datetime | None = None
    zone: str | None = None
    locale: str | None = None


def logged(record: object) -> Logged:
    """A conversation, a request with its response, a list of messages, one message, or a list of tools."""
    if isinstance(record, list):
        record = {"messages": record}
    if not isinstance(record, Mapping):
        raise ValueError(f"it must be a conversation or a message, not {type(record).__name__}")
    fields = {**record, **request} if isinstance(request := record.get("request"), Mapping) else record
    history = None if "role" in fields else fields.get("messages", fields.get("input"))
    is_whole = history is not None
    if isinstance(history, str):
        history = [{"role": "user", "content": history}]
    if is_whole and not isinstance(history, list):
        raise ValueError(f"messages must be a list, not {type(history).__name__}")
    messages = [*(history or ()), *_replies(fields.get("response"))] if is_whole else _lone_message(fields)
    times = (send_time(fields[key], key) for key in ("now", *TIME_KEYS) if fields.get(key) is not None)
    name = _first(fields, (*_ID_KEYS, "id") if is_whole else _ID_KEYS)
    return Logged(
        list(events_of(messages)), tools_in(fields), is_whole, name and name[:_MAX_NAME], next(times, None),
        _first(fields, ("zone", "timezone", "time_zone")), _first(fields, ("locale",)),
    )  # fmt: skip


def _first(fields: Mapping[str, Any], keys: tuple[str, ...]) -> str | None:
    return next((str(fields[key]) for key in keys if fields.get(key) not in (None, "")), None)


def _lone_message(fields: Mapping[str, Any]) -> list[object]:
    message = fields["message"] if isinstance(fields.get("message"), Mapping) else fields
    if message.get("role") or message.get("type"):
        return [message]
    if "tools" in fields:
        return []
    raise ValueError("it has neither messages nor a role")


def _replies(response: object) -> Iterator[object]:
    if not isinstance(response, Mapping):
        return
    if isinstance(choices := response.get("choices"), list):
        yield from (each["message"] for each in choices[:1] if isinstance(each, Mapping) and "message" in each)
    elif isinstance(response.get("output"), list):
        yield from response["output"]
    elif "content" in response:
        yield {"role": "assistant", "content": response["content"]}


def tools_in(fields: Mapping[str, Any]) -> dict[str, Tool]:
    """OpenAI's, Anthropic's or MCP's list. A provider's built-in tool has no schema, and is left out."""
    given = fields.get("tools") or fields.get("functions") or []
    if not isinstance(given, list) or not all(isinstance(each, Mapping) for each in given):
        raise ValueError("tools must be a list of objects")
    found = (each["function"] if isinstance(each.get("function"), Mapping) else each for each in given)
    return {each["name"]: tool_of(each["name"], each) for each in found if isinstance(each.get("name"), str)}


def tool_of(name: str, fields: Mapping[str, Any]) -> Tool:
    schema: Mapping[str, Any] = next((fields[key] for key in _SCHEMA_KEYS if isinstance(fields.get(key), Mapping)), {})
    return Tool.from_schema(name, schema, fields.get("annotations"))
