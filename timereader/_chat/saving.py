"""Saved conversations: versioned JSON text."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from pydantic import ConfigDict, TypeAdapter, ValidationError

from timereader._chat.settings import Settings, make_settings
from timereader._chat.state import State
from timereader._core.errors import describe
from timereader._core.instant import parse_instant
from timereader._core.limits import MAX_MENTIONS, MAX_SAVED_STATE
from timereader._core.zones import is_zone
from timereader._read.port import parts_fault
from timereader._read.selection import ReaderChoice
from timereader._settle.policy import Policy

_FORMAT = "timereader.conversation"
_VERSION = 1
_MAX_LINKED_PARTS = 2000


@dataclass(frozen=True)
class _Saved:
    """`reader` is a reader's name; for an app's own reader it is None, and `reader_id` says which."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    format: str
    version: int
    zone: str | None
    locale: list[str]
    policy: dict[str, Any]
    reader: str | list[str] | None
    reader_id: str
    messages: dict[str, str]
    state: State


@cache
def _adapter() -> TypeAdapter[_Saved]:
    return TypeAdapter(_Saved)


def dump(settings: Settings, state: State) -> str:
    saved = _Saved(
        _FORMAT, _VERSION, settings.zone, [locale.tag for locale in settings.locales],
        settings.policy.model_dump(mode="json", exclude_defaults=True), settings.reader_name, settings.reader.id,
        dict(settings.voice.overrides), state,
    )  # fmt: skip
    # json escapes the lone surrogates that a person's text can hold; pydantic's own writer refuses them.
    text = json.dumps(_adapter().dump_python(saved), default=lambda time: time.isoformat(), separators=(",", ":"))
    if len(text) > MAX_SAVED_STATE:
        raise ValueError(f"the state has {len(text):,} characters; the limit is {MAX_SAVED_STATE:,}")
    return text


def load(text: object, reader: ReaderChoice) -> tuple[Settings, State]:
    try:
        saved = _adapter().validate_python(_fields(text))
    except ValidationError as error:
        raise ValueError(f"saved state is damaged: {describe(error)}") from None
    if reader is None and saved.reader is None:
        raise ValueError(f"this conversation used the reader {saved.reader_id!r}; pass it again as reader=")
    try:
        _check(saved.state)
        policy = Policy(**saved.policy)
        settings = make_settings(
            saved.zone, saved.locale, policy, saved.reader if reader is None else None, saved.messages
        )
    except ValueError as error:
        raise ValueError(f"saved state is damaged: {error}") from None
    if reader is not None:
        settings = make_settings(saved.zone, saved.locale, policy, reader, saved.messages)
    return settings, saved.state


def _fields(text: object) -> dict[str, Any]:
    if not isinstance(text, str | bytes):
        raise ValueError(f"saved state must be the text that dumps() returned, not {type(text).__name__}")
    if len(text) > MAX_SAVED_STATE:
        raise ValueError(f"saved state has {len(text):,} characters; the limit is {MAX_SAVED_STATE:,}")
    try:
        fields = json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"saved state is damaged: it is not JSON ({error})") from None
    if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
        raise ValueError("saved state is damaged: it is not a timereader conversation")
    version = fields.get("version")
    if isinstance(version, int) and version > _VERSION:
        raise ValueError(f"saved state has version {version}, newer than this release's {_VERSION}; upgrade timereader")
    if version != _VERSION:
        raise ValueError(f"saved state is damaged: its version is {version!r:.40}")
    return fields


def _check(state: State) -> None:
    """What the types alone cannot say."""
    message = state.message
    values = [*state.settled, *(message.earlier if message else ())]
    names = [state.answered_zone, *(value.zone for value in values)]
    instants = [edge for value in values for edge in (value.start, value.end)]
    if any(value.start is None and value.end is None for value in values):
        raise ValueError("an earlier time has neither start nor end")
    if message:
        names += [message.clock.zone, *message.zone_options]
        parse_instant(message.clock.now, "now")
        if len(message.said) > MAX_MENTIONS:
            raise ValueError(f"it holds more than {MAX_MENTIONS} mentions")
        for said in message.said:
            if fault := parts_fault(said.reading.parts, _MAX_LINKED_PARTS):
                raise ValueError(f"it holds a reading {fault}")
            if not all(labels for _, _, labels in said.kept):
                raise ValueError("it holds an answer that leaves nothing possible")
    if any(instant and instant.tzinfo is None for instant in instants):
        raise ValueError("a time has no UTC offset")
    if unknown := [name for name in names if name is not None and not is_zone(name)]:
        raise ValueError(f"unknown zone {unknown[0]!r:.60}")
