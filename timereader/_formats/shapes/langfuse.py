"""Langfuse's observations and traces, from an export or from its API."""

from collections.abc import Mapping

from timereader._formats.pieces import Fields, Record, first, inner, listed, name_in
from timereader._formats.shapes.exchange import exchanged, spanned, wrapped


def record(fields: Fields) -> Record | None:
    trace = name_in(fields, "trace_id", "traceId")
    is_observation = trace and str(fields.get("type")).isupper()
    is_trace = "input" in fields and any(key in fields for key in ("project_id", "projectId", "htmlPath"))
    if not (is_observation or is_trace):
        return None
    is_generation = fields.get("type") == "GENERATION"
    started, chat = first(fields, "start_time", "startTime", "timestamp"), name_in(fields, "session_id", "sessionId")
    made = observed(fields.get("input"), fields.get("output"), is_generation)
    return spanned(made, started, chat, trace or name_in(fields, "id"), not is_generation)


def observed(request: object, response: object, is_generation: bool) -> Record:
    if not is_generation:
        return wrapped(request, response)
    if request is None:
        raise ValueError("the generation has no input; export it with its input and output")
    made = exchanged(request, response)
    # Its LangChain handler lists each tool as a message.
    tools = [message["content"] for message in made.messages if _is_a_tool(message)]
    made.messages = [message for message in made.messages if not _is_a_tool(message)]
    made.tools = listed(made.tools) + tools
    return made


def _is_a_tool(message: object) -> bool:
    if not isinstance(message, Mapping) or message.get("role") != "tool" or "tool_call_id" in message:
        return False
    return any(key in inner(message, "content") for key in ("function", "input_schema", "parameters"))
