"""Saved conversations: versioned JSON text."""

import json
import re
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Any, ClassVar

from pydantic import ConfigDict, TypeAdapter, ValidationError

from timereader._chat import migrations
from timereader._chat.evaluation import evaluate
from timereader._chat.settings import Settings, make_settings, settings_in
from timereader._chat.state import State
from timereader._core.errors import describe
from timereader._core.instant import parse_instant
from timereader._core.lengths import ISO_LENGTH
from timereader._core.limits import MAX_MENTIONS, MAX_SAVED_STATE
from timereader._core.turn import Value
from timereader._core.zones import is_zone, spellable
from timereader._ledger.entries import Entry
from timereader._read.port import parts_fault
from timereader._read.selection import ReaderChoice
from timereader._schema.codecs import rrule
from timereader._settle.policy import Policy

_FORMAT = "timereader.conversation"
_VERSION = 3
_MAX_LINKED_PARTS = 2000
# Nearer to the calendar's ends, a time cannot be given in another zone.
_FIRST_DAY, _LAST_DAY = date(1, 1, 3), date(9999, 12, 29)
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class _Saved:
    """`reader` is a reader's name; for an app's own reader it is None, and `reader_id` says which."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    format: str
    version: int
    zone: str | None
    locale: list[str] | None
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
        _FORMAT, _VERSION, settings.zone, [locale.tag for locale in settings.given] or None,
        settings.policy.model_dump(mode="json", exclude_defaults=True), settings.reader_name, settings.reader.id,
        dict(settings.translator.overrides), state,
    )  # fmt: skip
    # json escapes the lone surrogates that a person's text can hold; pydantic's own writer refuses them.
    fields = _adapter().dump_python(saved)
    fields["state"]["ledger"] = _without_defaults(fields["state"]["ledger"])
    text = json.dumps(fields, default=_spelled, separators=(",", ":"))
    if len(text) > MAX_SAVED_STATE:
        raise ValueError(f"the state has {len(text):,} characters; the limit is {MAX_SAVED_STATE:,}")
    return text


def _without_defaults(fields: Any) -> Any:
    """The ledger's fields default to nothing or False, but for a zone's `stated`."""
    if isinstance(fields, dict):
        kept = {key: _without_defaults(value) for key, value in fields.items()}
        return {key: value for key, value in kept.items() if key == "stated" or not _is_empty(value)}
    return list(map(_without_defaults, fields)) if isinstance(fields, tuple | list) else fields


def _is_empty(value: object) -> bool:
    return value is None or value is False or value == []


def load(text: object, reader: ReaderChoice) -> tuple[Settings, State]:
    try:
        saved = _adapter().validate_python(migrations.with_a_current_ledger(_fields(text)))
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
    try:
        state = migrations.with_a_ledger(settings, saved.state) if saved.version == 1 else saved.state
        state = migrations.with_full_wording(settings, state) if saved.version < 3 else state
        settings_in(settings, state.language)
        if state.message:
            evaluate(settings, state, state.message)
    except (ArithmeticError, AssertionError, LookupError, TypeError, ValueError) as error:
        raise ValueError(f"saved state is damaged: its latest message cannot be read again ({error!r:.80})") from None
    return settings, state


def _with_whole_characters(fields: dict[str, Any]) -> dict[str, Any]:
    """pydantic cannot measure a text with half a surrogate pair, and it measures the words of an unclear part."""
    for key in ("read", "unread"):
        if isinstance(fields.get(key), str):
            fields[key] = _HALF_A_PAIR.sub("\ufffd", fields[key])
    return fields


def _fields(text: object) -> dict[str, Any]:
    if not isinstance(text, str | bytes):
        raise ValueError(f"saved state must be the text that dumps() returned, not {type(text).__name__}")
    if len(text) > MAX_SAVED_STATE:
        raise ValueError(f"saved state has {len(text):,} characters; the limit is {MAX_SAVED_STATE:,}")
    try:
        fields = json.loads(
            text.lstrip("\ufeff") if isinstance(text, str) else text, object_hook=_with_whole_characters
        )
    except (ValueError, RecursionError) as error:
        raise ValueError(f"saved state is damaged: it is not JSON ({error})") from None
    if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
        raise ValueError("saved state is damaged: it is not a timereader conversation")
    version = fields.get("version")
    if isinstance(version, int) and version > _VERSION:
        raise ValueError(f"saved state has version {version}, newer than this release's {_VERSION}; upgrade timereader")
    if version not in range(1, _VERSION + 1):
        raise ValueError(f"saved state is damaged: its version is {version!r:.40}")
    return fields


def _check(state: State) -> None:
    """What the types alone cannot say."""
    message = state.message
    values = [*state.settled, *(message.earlier if message else ())]
    names = [state.answered_zone, *(value.zone for value in values)]
    if any(value.start is None and value.end is None for value in values):
        raise ValueError("an earlier time has neither start nor end")
    if message and message.insisted and message.insisted.value:
        values.append(message.insisted.value)
    for entry in state.ledger.entries:
        names += [entry.zone, *(value.zone for value in entry.values)]
    names += state.ledger.places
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
        if len(message.entry_ids) > len(message.said):
            raise ValueError("it holds entries of mentions that it lacks")
    if unknown := [name for name in names if name is not None and not is_zone(name)]:
        raise ValueError(f"unknown zone {unknown[0]!r:.60}")
    for value in values:
        _check_value(value)
        if value.rrule and not value.zone:
            raise ValueError("a repeat lacks its zone")
    for entry in state.ledger.entries:
        _check_entry(entry)


def _check_entry(entry: Entry) -> None:
    parse_instant(entry.now, "now")
    if entry.said and (fault := parts_fault(entry.said.reading.parts, _MAX_LINKED_PARTS)):
        raise ValueError(f"it holds a reading {fault}")
    for value in entry.values:
        _check_value(value)
        # What was offered before the person's zone was known has none.
        if value.rrule and entry.zone and not value.zone:
            raise ValueError("a repeat lacks its zone")
    is_given = any(shape.gives(facet) for shape in entry.shapes for facet in entry.facets)
    if entry.values and entry.facets and entry.clarity != "unread" and not is_given:
        raise ValueError("a time in its ledger lacks its value")


def _check_value(value: Value) -> None:
    edges = [edge for edge in (value.start, value.end) if edge]
    if value.duration and not ISO_LENGTH.fullmatch(value.duration):
        raise ValueError(f"{value.duration!r:.40} is no length")
    if (value.kind == "duration") != bool(value.duration) or (value.kind == "repeat") != bool(value.rrule):
        raise ValueError(f"a {value.kind} lacks its value")
    if not (edges or value.duration) or (value.kind in ("point", "repeat") and len(edges) < 2):
        raise ValueError("a time lacks its start or end")
    if any(edge.tzinfo is None for edge in edges):
        raise ValueError("a time has no UTC offset")
    if not all(_FIRST_DAY <= edge.date() <= _LAST_DAY for edge in edges):
        raise ValueError("a time is out of range")
    if value.rrule and not ("DTSTART" in value.rrule and rrule.parsed(value.rrule)):
        raise ValueError("a repeat lacks its rule")


def _spelled(time: date) -> str:
    return (spellable(time) if isinstance(time, datetime) else time).isoformat()
