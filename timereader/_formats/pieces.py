"""What the module of a shape makes of a log's record, of a message, and of a content block."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, is_dataclass
from typing import Any

from timereader._formats.event import Event

Fields = Mapping[str, Any]
_LONGEST_PASTED = 2000


@dataclass(slots=True)
class Text:
    """Words of the message's speaker."""

    text: str


@dataclass(slots=True)
class Prompt:
    """Words of the app's, whatever message they stand in. Only their date is of use."""

    text: str


@dataclass(slots=True)
class ToolList:
    """Tools that are declared inside a history."""

    tools: object


@dataclass(slots=True)
class Attachment:
    """A picture or a file."""


Piece = Text | Prompt | ToolList | Attachment | Event


@dataclass(slots=True)
class Message:
    """`content` has text, blocks in any shape, and pieces. `role` may be any shape's name for a speaker."""

    role: object
    content: Sequence[object]
    sent: object = None


@dataclass(slots=True)
class Record:
    """One entry of a log: the `messages` that a model was sent, and its `replies` if they were logged apart.

    A record that `goes_on` holds only what is new since the last of its `chat`, or since the response that it
    `follows`. A span of a trace store has a `trace`, and is either a model's call or a `wrapper` around some.
    """

    messages: list[Any]
    replies: list[Any] | None = None
    prompt: object = None
    tools: object = None
    chat: str | None = None
    label: str | None = None
    sent: object = None
    zone: str | None = None
    locale: str | None = None
    goes_on: bool = False
    follows: str | None = None
    response_id: str | None = None
    trace: str | None = None
    is_wrapper: bool = False


def fields_of(given: object, what: str = "a message") -> Fields:
    """An SDK's own object is read as it would be sent."""
    if type(given) is dict:
        return given
    if is_dataclass(given) and not isinstance(given, type):
        return vars(given)
    fields = given.model_dump() if hasattr(given, "model_dump") else given
    if not isinstance(fields, Mapping):
        raise ValueError(f"{what} must be an object, not {type(given).__name__}")
    return fields


def inner(fields: Fields, *path: str) -> Fields:
    """The object at a path; an empty one if there is none."""
    for key in path:
        value = fields.get(key)
        fields = value if value and (type(value) is dict or isinstance(value, Mapping)) else {}
    return fields


def first(fields: Fields, *keys: str) -> Any:
    """The value of the first key that has one."""
    for key in keys:
        if (value := fields.get(key)) is not None and value != "":
            return value
    return None


def name_in(fields: Fields, *keys: str) -> str | None:
    value = first(fields, *keys)
    return str(value) if isinstance(value, str | int) else None


def listed(given: object) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, (list, tuple)) else [given]


def decoded(given: object) -> Any:
    """Trace stores keep an object or a list as JSON text. Other text stays as it is."""
    if not (isinstance(given, str) and given.lstrip().startswith(("{", "[", '"'))):
        return given
    try:
        return json.loads(given)
    except ValueError:
        if given.lstrip().startswith(('{"', "[{")):
            raise ValueError(f"the JSON text {given!r:.40} is cut short or damaged") from None
        return given


def text(given: object) -> Text:
    if not isinstance(given, str):
        raise ValueError("a text block's text must be a str")
    return Text(given)


def call(name: object, arguments: object, call_id: object) -> Event:
    return Event("call", {} if arguments is None else arguments, 0, None, _text_only(name), _text_only(call_id))


def result(content: object, call_id: object, name: object = None, is_error: object = False) -> Event:
    return Event("tool", content, 0, None, _text_only(name), _text_only(call_id), bool(is_error))


def pasted(content: object) -> Piece:
    """A short document is as good as pasted text. A long one is heard as a result is, and so asks for nothing."""
    return Text(content) if isinstance(content, str) and len(content) <= _LONGEST_PASTED else background(content)


def background(content: object) -> Event:
    return Event("tool", content, tool="document")


def speech(transcript: object = None) -> Piece:
    return Text(transcript) if isinstance(transcript, str) and transcript else Event("unread", "")


def media(media_type: object) -> Piece:
    return speech() if str(media_type).startswith("audio") else Attachment()


def _text_only(given: object) -> str | None:
    return given if isinstance(given, str) and given else None
