"""An entry of a log, in any shape that we read, as one record."""

from collections.abc import Iterator, Mapping

from timereader._core.instant import parse_instant
from timereader._formats.pieces import Fields, Record, first, inner, name_in
from timereader._formats.send_times import TIME_KEYS
from timereader._formats.shapes import claude_code, exchange, langfuse, langsmith, otel

_RECORD_SHAPES = (langsmith.record, otel.record, langfuse.record, exchange.record)
_RECORD_KEYS = ("messages", "contents", "request", "attributes", "run_type", "traceId", "trace_id", "resourceSpans")
# Where an API's page, or a trace, has its records.
_LIST_KEYS = ("data", "runs", "spans", "observations", "child_runs")
_MAX_NAME = 80


def entries_in(value: object) -> Iterator[object]:
    """The value, or the entries that it is a list, a page or a tree of."""
    if isinstance(value, list) and is_list_of_records(value):
        children = value
    elif isinstance(value, Mapping):
        children = [*otel.spans_in(value)]
        for key in _LIST_KEYS:
            if isinstance(listed := value.get(key), list) and is_list_of_records(listed):
                children += listed
    else:
        children = []
    if not children or (isinstance(value, Mapping) and ("input" in value or "inputs" in value)):
        yield value
    for child in children:
        yield from entries_in(child)


def is_list_of_records(values: list[object]) -> bool:
    """Otherwise it is the messages of one conversation."""
    entries = [value for value in values if isinstance(value, Mapping)]
    if not entries:
        return any(isinstance(value, list) for value in values)
    chats = {name_in(fields, *exchange.CHAT_KEYS) for fields in entries if "kind" not in fields} - {None}
    return len(chats) > 1 or any(map(_is_record, entries))


def _is_record(fields: Fields) -> bool:
    if "role" in fields:
        return False
    is_untyped_record = "type" not in fields and any(key in fields for key in ("input", "tools", "message"))
    return is_untyped_record or any(key in fields for key in _RECORD_KEYS)


def record_of(entry: object, is_whole: bool = False) -> Record:
    """A span, a request with its response, a conversation, a list of messages, one message, or a list of tools.

    If it `is_whole`, it must be a conversation.
    """
    fields = {"messages": entry} if isinstance(entry, list) else entry
    if not isinstance(fields, Mapping):
        raise ValueError(f"it must be a conversation or a message, not {type(entry).__name__}")
    shapes = () if claude_code.is_line(fields) or "role" in fields else _RECORD_SHAPES
    record = next(filter(None, (shape(fields) for shape in shapes)), None)
    if record is None and is_whole:
        raise ValueError('the request must be a JSON object with a list of "messages"')
    record = record or _lone_message(fields)
    own = {**inner(fields, "metadata"), **fields, **inner(fields, "request")}
    if (now := fields.get("now", inner(fields, "request").get("now"))) is not None:
        record.sent = now if isinstance(now, int | float) else parse_instant(now, "now")
    record.zone, record.locale = name_in(own, "zone", "timezone", "time_zone"), name_in(own, "locale")
    record.label = (record.chat or record.label or "")[:_MAX_NAME] or None
    return record


def _lone_message(fields: Fields) -> Record:
    is_wrapped = isinstance(fields.get("message"), Mapping) and not claude_code.is_line(fields)
    message = fields["message"] if is_wrapped else fields
    is_message = any(key in message for key in ("role", "type", "parts"))
    if not (is_message or "tools" in fields):
        raise ValueError(f"it has neither messages nor a role; its fields are {list(fields)!r:.80}")
    return Record(
        [message] if is_message else [],
        tools=None if claude_code.is_line(fields) else fields.get("tools"),
        chat=name_in(fields, *exchange.CHAT_KEYS),
        sent=first(fields, *TIME_KEYS),
        goes_on=True,
    )
