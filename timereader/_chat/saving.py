"""Saved conversations: versioned JSON text."""

import json
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache
from typing import Any, ClassVar

from pydantic import ConfigDict, TypeAdapter, ValidationError

from timereader._chat.evaluation import ears_of, evaluate
from timereader._chat.settings import Settings, make_settings
from timereader._chat.state import State
from timereader._core.errors import describe
from timereader._core.instant import parse_instant
from timereader._core.limits import MAX_MENTIONS, MAX_SAVED_STATE
from timereader._core.turn import CLOCK_GRAINS, Value
from timereader._core.zones import is_zone, spellable
from timereader._ledger.ears import Moment
from timereader._ledger.entries import Entry, Facet, Ledger
from timereader._ledger.person import Hearing
from timereader._read.port import parts_fault
from timereader._read.selection import ReaderChoice
from timereader._settle.policy import Policy

_FORMAT = "timereader.conversation"
_VERSION = 2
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
    fields = _adapter().dump_python(saved)
    fields["state"]["ledger"] = _without_defaults(fields["state"]["ledger"])
    text = json.dumps(fields, default=_spelled, separators=(",", ":"))
    if len(text) > MAX_SAVED_STATE:
        raise ValueError(f"the state has {len(text):,} characters; the limit is {MAX_SAVED_STATE:,}")
    return text


def _without_defaults(fields: Any) -> Any:
    """The ledger's fields default to nothing or False, but for a zone's `stated`."""
    if isinstance(fields, dict):
        kept = (
            (key, each)
            for key, each in fields.items()
            if key == "stated" or not (each is None or each is False or each == ())
        )
        return {key: _without_defaults(each) for key, each in kept}
    return list(map(_without_defaults, fields)) if isinstance(fields, tuple | list) else fields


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
    return settings, saved.state if saved.version == _VERSION else _with_a_ledger(settings, saved.state)


def _with_a_ledger(settings: Settings, state: State) -> State:
    """Version 1 had only the latest message and the times that it may refer to."""
    message, ears = state.message, ears_of(settings, state)
    if message is None:
        return state
    clock, earlier = message.clock, () if message.window else message.earlier
    entries = [
        Entry(
            number,
            1,
            "user",
            "",
            clock.now,
            clock.zone,
            (value,),
            _facets(value),
            "said",
            1,
            traits=("loose",) if value.kind == "span" else (),
        )
        for number, value in enumerate(earlier)
    ]
    ledger = Ledger(tuple(entries), turn=1, next_id=len(entries))
    said = tuple(each for each in message.said if each.group >= 0)
    # Its text was not kept, so each mention stands alone, as a reply that takes the place of what came before.
    readings = [replace(each.reading, start=0) for each in said]
    hearing = Hearing(ledger, ears, Moment(clock), "", readings)
    outcomes = evaluate(settings, state, replace(message, limits=None)).outcomes
    ledger, ids = hearing.heard(said, outcomes, message.earlier[0] if message.window and message.earlier else None)
    return replace(state, ledger=ledger, message=replace(message, entry_ids=ids))


def _facets(value: Value) -> tuple[Facet, ...]:
    facets: tuple[Facet, ...] = ("day", "clock") if value.grain in CLOCK_GRAINS else ("day",)
    return (*facets, "repeat") if value.rrule else facets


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
    if version not in (1, _VERSION):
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
    for entry in state.ledger.entries:
        names += [entry.zone, *(value.zone for value in entry.values)]
        instants += [edge for value in entry.values for edge in (value.start, value.end)]
        _check_entry(entry)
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
    if any(instant and instant.tzinfo is None for instant in instants):
        raise ValueError("a time has no UTC offset")
    if unknown := [name for name in names if name is not None and not is_zone(name)]:
        raise ValueError(f"unknown zone {unknown[0]!r:.60}")


def _check_entry(entry: Entry) -> None:
    if entry.said and (fault := parts_fault(entry.said.reading.parts, _MAX_LINKED_PARTS)):
        raise ValueError(f"it holds a reading {fault}")
    for value in entry.values:
        is_timed = value.start or value.end
        lacks = {"day": not is_timed, "clock": not is_timed, "length": not value.duration, "repeat": not value.rrule}
        if "unreadable" not in entry.traits and any(lacks[facet] for facet in entry.facets) and not value.duration:
            raise ValueError("a time in its ledger lacks its value")


def _spelled(time: date) -> str:
    return (spellable(time) if isinstance(time, datetime) else time).isoformat()
