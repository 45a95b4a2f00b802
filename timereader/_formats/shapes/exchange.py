"""A request to any provider's API with its response, as a gateway logs them and as trace stores keep them."""

from collections.abc import Mapping

from timereader._formats.pieces import Fields, Record, decoded, first, inner, listed, name_in
from timereader._formats.send_times import TIME_KEYS, in_utc
from timereader._formats.shapes import bedrock, gemini, langchain, openai

CHAT_KEYS = (
    "conversation_id",
    "conversationId",
    "session_id",
    "sessionId",
    "thread_id",
    "threadId",
    "chat_id",
    "chatId",
)
_HISTORY_KEYS = ("messages", "input", "contents")
_PROMPT_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")


def record(fields: Fields) -> Record | None:
    request = _body(fields.get("request"))
    merged = {**fields, **request}
    if "role" in merged or all(merged.get(key) is None for key in _HISTORY_KEYS):
        return None
    if not request and not isinstance(merged.get("messages", []), list | str):
        raise ValueError(f"messages must be a list, not {type(merged['messages']).__name__}")
    if "messages" not in merged and not request and merged.get("type") not in (None, "response.create"):
        return None  # a lone call, whose `input` is its arguments
    response = first(fields, "response", "output")
    made = exchanged(merged, response)
    made.label = name_in(merged, "id")
    # With no response, the record is a conversation, and its id is the conversation's.
    made.chat = made.chat or (made.label if response is None and not request else None)
    return made


def exchanged(request: object, response: object) -> Record:
    """The request may be a whole body, its messages, or the person's words."""
    request, body = decoded(request), _body(response)
    fields = request if isinstance(request, Mapping) else {"messages": request}
    is_message = "role" in fields or "content" in fields
    history = (
        fields if is_message else next((fields[key] for key in _HISTORY_KEYS if fields.get(key) is not None), None)
    )
    if history is None:
        raise ValueError(f"its input has no messages; its fields are {list(fields)!r:.80}")
    settings = {**inner(fields, "config"), **fields}
    stored = name_in(fields, "conversation") or name_in(inner(fields, "conversation"), "id")
    follows = name_in(fields, "previous_response_id")
    return Record(
        _messages(history),
        None if response is None else _replies(body or decoded(response)),
        prompt=first(settings, *_PROMPT_KEYS),
        tools=first(settings, "tools", "functions") or inner(fields, "toolConfig").get("tools"),
        chat=name_in(fields, *CHAT_KEYS) or name_in(inner(fields, "metadata"), *CHAT_KEYS) or stored,
        sent=first(fields, *TIME_KEYS) or in_utc(first(body, *TIME_KEYS, "createTime", "create_time")),
        goes_on=bool(follows or (stored and "input" in fields)),
        follows=follows,
        response_id=name_in(body, "id") if isinstance(body.get("output"), list) else None,
    )


def _body(given: object) -> Fields:
    """An HTTP request or response may be logged with its headers or its status around it."""
    fields = decoded(given)
    if not isinstance(fields, Mapping):
        return {}
    body = decoded(fields.get("body"))
    return body if isinstance(body, Mapping) else fields


def _messages(history: object) -> list[object]:
    messages = listed(decoded(history) if isinstance(history, str) and history.lstrip()[:1] == "[" else history)
    # LangChain gives a chat model a batch of one history.
    if len(messages) == 1 and isinstance(messages[0], list) and not _is_pair(messages[0]):
        messages = messages[0]
    return [_message(given) for given in messages]


def _message(given: object) -> object:
    if isinstance(given, str):
        return {"role": "user", "content": given}
    if isinstance(given, list) and _is_pair(given):
        return {"role": given[0], "content": given[1]}
    return given


def _is_pair(given: list[object]) -> bool:
    return len(given) == 2 and isinstance(given[0], str)


def _replies(response: object) -> list[object]:
    if isinstance(response, str):
        return [{"role": "assistant", "content": response}]
    if not isinstance(response, Mapping):
        return listed(response)
    for shape in (openai, bedrock, gemini, langchain):
        if (replies := shape.replies(response)) is not None:
            return list(replies)
    if isinstance(response.get("messages"), list):
        return list(response["messages"])
    if "message" in response and isinstance(response["message"], Mapping):
        return [response["message"]]
    if not response or response.get("error"):
        return []
    if any(key in response for key in ("content", "tool_calls", "toolCalls", "parts")):
        return [{"role": "assistant", **response}]
    if "type" in response:
        return [response]
    raise ValueError(f"its response is in no shape that we read; its fields are {list(response)!r:.80}")


def spanned(made: Record, started: object, chat: str | None, trace: str | None, is_wrapper: bool) -> Record:
    """A trace store's times are in UTC, whether or not they say so."""
    made.sent, made.chat = in_utc(started) or made.sent, chat or made.chat
    made.replies, made.label, made.trace, made.is_wrapper = made.replies or [], trace, trace or "", is_wrapper
    return made


def wrapped(request: object, response: object) -> Record:
    """A span that is no model's call may hold anything, and counts only if that is a chat."""
    try:
        made = exchanged(request, response)
    except ValueError:
        return Record([])
    is_chat = all(isinstance(given, Mapping) and _has_speaker(given) for given in made.messages)
    # A graph's output is its whole state, with the input in it.
    if isinstance(state := decoded(response), Mapping) and any(map(_is_the_persons, listed(state.get("messages")))):
        return Record(listed(state["messages"]))
    return made if is_chat else Record([])


def _is_the_persons(given: object) -> bool:
    if not isinstance(given, Mapping):
        return False
    return given.get("role") == "user" or "human" in (given.get("type"), inner(given, "kwargs").get("type"))


def _has_speaker(fields: Fields) -> bool:
    return "role" in fields or "parts" in fields or bool(langchain.messages(fields))
