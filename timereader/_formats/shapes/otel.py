"""OpenTelemetry spans with the GenAI attributes, as the SDK's console exporter or OTLP's JSON writes them."""

from collections.abc import Iterator, Mapping
from typing import Any

from timereader._formats import pieces
from timereader._formats.pieces import Fields, Piece, Record, decoded, first, inner, listed, name_in
from timereader._formats.shapes import langfuse
from timereader._formats.shapes.exchange import exchanged, spanned, wrapped

_MODEL_CALLS = ("chat", "generate_content", "text_completion")
_START_KEYS = ("start_time", "startTime", "startTimeUnixNano", "start_time_unix_nano", "start_timestamp")
_CHAT_KEYS = ("gen_ai.conversation.id", "session.id", "langfuse.session.id")
# Attributes of other conventions, which hold a chat that we would otherwise pass over in silence.
_OTHER_CONVENTIONS = ("gen_ai.prompt", "llm.input_messages", "llm.prompts")


def spans_in(fields: Fields) -> Iterator[Any]:
    """The spans of one OTLP export request."""
    for resource in listed(first(fields, "resourceSpans", "resource_spans")):
        for scope in listed(first(pieces.fields_of(resource, "a resource"), "scopeSpans", "scope_spans")):
            yield from listed(pieces.fields_of(scope, "a scope").get("spans"))


def record(fields: Fields) -> Record | None:
    trace = name_in(fields, "traceId", "trace_id") or name_in(inner(fields, "context"), "trace_id")
    attributes = _attributes(decoded(fields.get("attributes")))
    has_span_id = first(fields, "spanId", "span_id") or inner(fields, "context").get("span_id")
    is_span = has_span_id and not any(key in fields for key in ("messages", "input", "request", "role", "message"))
    if not (is_span or any(key.startswith("gen_ai.") for key in attributes)):
        return None
    made, is_model = _exchange(attributes)
    return spanned(made, first(fields, *_START_KEYS), name_in(attributes, *_CHAT_KEYS), trace, not is_model)


def _exchange(attributes: Fields) -> tuple[Record, bool]:
    """What the span holds, and whether it is a model's call."""
    operation = attributes.get("gen_ai.operation.name")
    if "gen_ai.input.messages" in attributes:
        made = exchanged(attributes["gen_ai.input.messages"], attributes.get("gen_ai.output.messages"))
        made.prompt = decoded(attributes.get("gen_ai.system_instructions"))
        made.tools = decoded(attributes.get("gen_ai.tool.definitions"))
        return made, operation is None or operation in _MODEL_CALLS
    if "ai.prompt.messages" in attributes:
        reply = {"content": attributes.get("ai.response.text"), "toolCalls": attributes.get("ai.response.toolCalls")}
        made = exchanged(attributes["ai.prompt.messages"], reply)
        made.tools = [decoded(tool) for tool in listed(attributes.get("ai.prompt.tools"))]
        return made, True
    if kind := attributes.get("langfuse.observation.type"):
        request, response = (attributes.get(f"langfuse.observation.{side}") for side in ("input", "output"))
        return langfuse.observed(request, response, kind == "generation"), kind == "generation"
    if kind := attributes.get("openinference.span.kind"):
        read = exchanged if kind == "LLM" else wrapped
        return read(attributes.get("input.value"), attributes.get("output.value")), kind == "LLM"
    if operation in _MODEL_CALLS or any(key.startswith(_OTHER_CONVENTIONS) for key in attributes):
        raise ValueError("the span of a model's call has no gen_ai.input.messages; turn on the capture of content")
    return Record([]), False


def _attributes(given: object) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return dict(given)
    pairs = (pair for pair in listed(given) if isinstance(pair, Mapping))
    return {str(pair.get("key")): _any_value(pair.get("value")) for pair in pairs}


def _any_value(given: object) -> object:
    """OTLP wraps each value in an object that names its type."""
    if not isinstance(given, Mapping):
        return given
    for key in ("arrayValue", "array_value"):
        if key in given:
            return [_any_value(value) for value in listed(inner(given, key).get("values"))]
    for key in ("kvlistValue", "kvlist_value"):
        if key in given:
            return _attributes(inner(given, key).get("values"))
    return next(iter(given.values()), None)


def block(fields: Fields) -> list[Piece] | None:
    """Its text and its calls are read as OpenAI's and LangChain's are."""
    kind = fields.get("type")
    if kind in ("tool_call_response", "server_tool_call_response"):
        content = first(fields, "response", "result", "server_tool_call_response")
        return [pieces.result(content, fields.get("id"), fields.get("name"))]
    if kind in ("blob", "uri", "binary", "image-url", "audio-url", "video-url", "document-url"):
        return [pieces.media(first(fields, "modality", "mime_type", "media_type", "type"))]
    return None
