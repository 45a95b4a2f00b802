"""The reader port, and the check that everything a reader returns goes through."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar, Literal, Protocol

from pydantic import ConfigDict, TypeAdapter, ValidationError

from timereader._core.errors import describe
from timereader._core.limits import MAX_MENTIONS, MAX_PARTS
from timereader._core.locale import Locale, parse_locale
from timereader._core.tree import walk
from timereader._core.turn import ReaderInfo
from timereader.parts import Date, Nth, Part

Tense = Literal["past", "future"]
FollowUp = Literal["change", "suggestion"]


class ReaderError(ValueError):
    """A reader broke the port. The message names the reader and the fault."""


@dataclass(frozen=True, slots=True)
class Reading:
    """One time that the text holds: `text[start:start + len(quote)] == quote`.

    `tense` is that of the sentence. `follows_up` marks a change to an earlier time ("make it 4pm") or a
    suggestion that builds on one if there is one ("how about 4pm"). `listed` marks an item that continues
    the list of the reading before, and `confirm` a reading that the reader cannot vouch for.
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid", revalidate_instances="always")

    quote: str
    start: int
    parts: Part
    tense: Tense | None = None
    follows_up: FollowUp | None = None
    listed: bool = False
    confirm: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.quote)


class Reader(Protocol):
    """Turns words into parts. `locale` is the language that it reads, or "*" for any."""

    @property
    def id(self) -> str: ...
    @property
    def version(self) -> str: ...
    @property
    def locale(self) -> str: ...
    @property
    def kind(self) -> Literal["rule", "model"]: ...
    def read(self, text: str, locale: str) -> Sequence[Reading]: ...


def reader_info(reader: Any, locale: Locale) -> ReaderInfo:
    """Checks a reader's own fields, and returns what a turn records of it."""
    name = getattr(reader, "id", None) or type(reader).__name__
    for field in ("id", "version", "locale", "kind"):
        if not isinstance(getattr(reader, field, None), str) or not getattr(reader, field):
            raise ReaderError(f"reader {name!r} needs a non-empty string as its {field!r}")
    if reader.kind not in ("rule", "model"):
        raise ReaderError(f"reader {name!r} has kind {reader.kind!r}; it must be 'rule' or 'model'")
    if not callable(getattr(reader, "read", None)):
        raise ReaderError(f"reader {name!r} has no read(text, locale) method")
    try:
        language = locale.language if reader.locale == "*" else parse_locale(reader.locale).language
    except ValueError as error:
        raise ReaderError(f"reader {name!r}: {error}") from None
    if language != locale.language:
        raise ReaderError(f"reader {name!r} reads {reader.locale!r}, not {locale.tag!r}")
    return ReaderInfo(id=reader.id, version=reader.version, locale=locale.tag, kind=reader.kind)


@cache
def _readings() -> TypeAdapter[list[Reading]]:
    return TypeAdapter(list[Reading])


def validated(reader_id: str, text: str, returned: object, has_sound_fields: bool = False) -> list[Reading]:
    """What a reader returned, in text order, once it is known to keep the port."""
    if not isinstance(returned, (list, tuple)):
        raise ReaderError(f"reader {reader_id!r} returned {type(returned).__name__}, not a list of readings")
    if not returned:
        return []
    if len(returned) > MAX_MENTIONS:
        raise ReaderError(f"reader {reader_id!r} returned {len(returned)} readings; the limit is {MAX_MENTIONS}")
    readings = list(returned) if has_sound_fields else _converted(reader_id, list(returned))
    if len(readings) > 1:
        readings.sort(key=lambda reading: reading.start)
    reached = 0
    for reading in readings:
        if fault := _fault(reading, text, reached):
            raise ReaderError(f"reader {reader_id!r} returned {reading.quote!r:.80}, {fault}")
        reached = reading.end
    return readings


def _converted(reader_id: str, returned: list[Any]) -> list[Reading]:
    try:
        return _readings().validate_python(returned)
    except ValidationError as error:
        raise ReaderError(f"reader {reader_id!r} returned an invalid reading: {describe(error)}") from None


def _fault(reading: Reading, text: str, reached: int) -> str | None:
    if reading.start < 0 or not reading.quote.strip() or not text.startswith(reading.quote, reading.start):
        return f"which is not a verbatim quote of the text at {reading.start}"
    if reading.start < reached:
        return "which overlaps the reading before it"
    return parts_fault(reading.parts)


def parts_fault(parts: Part, most: int = MAX_PARTS) -> str | None:
    """What is wrong with a tree whose fields are each in range."""
    nodes = walk(parts)
    if len(nodes) > most:
        return f"with more than {most} parts"
    for node in nodes:
        if isinstance(node, Date) and node.month is None and (node.year is None) == (node.day is None):
            return "with a date that is empty, or has a year and a day but no month"
        if isinstance(node, Nth) and node.n == 0:
            return "with an Nth of 0"
    return None


def run_reader(reader: Reader, text: str, locale: str) -> list[Reading]:
    try:
        returned = reader.read(text, locale)
    except ReaderError:
        raise
    except Exception as error:
        raise ReaderError(f"reader {reader.id!r} failed: {error!r}") from error
    if returned == []:
        return []
    # The built-in reader's builders refuse a field that is out of range. A subclass may return anything.
    return _marked(reader, validated(reader.id, text, returned, "_checks_its_fields" in vars(type(reader))))


async def run_reader_async(reader: Reader, text: str, locale: str) -> list[Reading]:
    """Awaits a reader's own `aread` if it has one. Any other model reader runs in a thread."""
    import asyncio

    aread = getattr(reader, "aread", None)
    if aread is None:
        if reader.kind == "rule":
            return run_reader(reader, text, locale)
        return await asyncio.to_thread(run_reader, reader, text, locale)
    try:
        returned = await aread(text, locale)
    except ReaderError:
        raise
    except Exception as error:
        raise ReaderError(f"reader {reader.id!r} failed: {error!r}") from error
    return _marked(reader, validated(reader.id, text, returned))


def _marked(reader: Reader, readings: list[Reading]) -> list[Reading]:
    return [replace(reading, confirm=True) for reading in readings] if reader.kind == "model" else readings
