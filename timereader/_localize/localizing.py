"""`localize`: a result of any shape, with a note beside each of its times."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from datetime import date, tzinfo
from typing import Any, Never

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from timereader._clock.clock import app_zone
from timereader._core import zones
from timereader._core.errors import refuse_unknown
from timereader._core.locale import Locale, parse_locales
from timereader._core.names import is_a_zone_key, is_named, words_of
from timereader._core.written import Written, epoch_unit, from_epoch
from timereader._ledger.parser import Parser
from timereader._ledger.results import MAX_RESULT
from timereader._localize import json_text
from timereader._localize.limits import check_limits, check_size
from timereader._localize.notation import (
    USER_TIME,
    WEEKDAY,
    as_returned,
    is_note,
    text_note,
    without_claimed_notes,
    without_text_notes,
)
from timereader._localize.notes import Field, Note, is_an_id, note_for
from timereader._localize.text import notes_in
from timereader._read.grammar.loading import with_a_grammar
from timereader._read.language.choice import languages_for_rules
from timereader._settle.policy import as_policy

_MOST_GROWTH = 6
_COUNT = re.compile(r"[0-9]{9,19}(?:\.[0-9]+)?")
_EPOCH_YEARS = range(2000, 2100)
# Under these a long number is as likely a telephone's, or a length.
_NOT_EPOCH = frozenset({"from", "to", "interval", "period", "range", "elapsed", "total", "response", "cpu", "count"})
_ALL_DAY_KEYS = ("allday", "wholeday", "fullday")
_TEXT_BLOCKS = ("text", "input_text", "output_text")


def localize(result: Any, zone: str | None = None, locale: str | Sequence[str] | None = None, **unknown: Never) -> Any:
    """A tool's result with the person's time beside each instant, and the weekday beside each date.

    In text a note follows the time. In JSON, as text or as Python values, it is a new member beside the original.
    With the zone unknown, only weekdays are added. The input is not changed.
    """
    refuse_unknown(unknown)
    return localized(result, app_zone(zone), () if locale is None else parse_locales(locale))


def localized(result: Any, zone: str | None, locales: tuple[Locale, ...]) -> Any:
    check_size(result)
    parser = Parser(languages_for_rules(None, with_a_grammar(locales)), as_policy("careful"))
    return _Localizer(zone, parser).whole(result)


class _Localizer:
    def __init__(self, zone: str | None, parser: Parser) -> None:
        self._zone, self._parser, self._size = zone, parser, 0

    def whole(self, result: Any, depth: int = 0) -> Any:
        """A value with no key beside which a note could stand."""
        self._count(1 if depth else 0, depth)
        if isinstance(result, str):
            return self._text(result)
        if isinstance(result, date):
            return self._prose(result.isoformat())
        if isinstance(result, list | tuple):
            items = [self.whole(item, depth + 1) for item in result]
            return result if _is_same(items, result) else items
        if isinstance(result, BaseModel) and _is_text_block(vars(result)):
            return result.model_copy(update={"text": self._text(vars(result)["text"])})
        if isinstance(result, Mapping) and _is_text_block(result):
            return {**result, "text": self._text(result["text"])}
        return self._inner(result, False, depth)

    def _count(self, size: int, depth: int) -> None:
        self._size += size
        check_limits(self._size, depth)

    def _text(self, text: str) -> str:
        # Our own notes do not count, or a result could not be passed twice.
        if len(text) > MAX_RESULT:
            self._count(len(text) if len(text) > _MOST_GROWTH * MAX_RESULT else len(as_returned(text)), 0)
            self._size = 0
        text = without_text_notes(text)
        if (in_json := self._json(text)) is not None:
            return in_json
        lines = text.splitlines(keepends=True)
        return "".join(self._json(line) or self._prose(line) for line in lines)

    def _json(self, text: str) -> str | None:
        if (found := json_text.parsed(text)) is None:
            return None
        value, objects = found
        if not objects:
            return self._prose(text)  # a note inside a string leaves it valid
        self._inner(value, False, 0)
        return json_text.with_members(text, objects)

    def _prose(self, text: str) -> str:
        text, pieces, reached = without_claimed_notes(text), [], 0
        self._count(len(text), 0)
        for _, end, note in notes_in(text, Field(), self._zone, self._parser):
            pieces += [text[reached:end], text_note(*note)]
            reached = end
        return "".join(pieces) + text[reached:]

    def _inner(self, value: Any, is_all_day: bool, depth: int) -> Any:
        """The value with notes in its objects; the very same value if it has none to add."""
        self._count(1, depth)
        if isinstance(value, str):
            return without_claimed_notes(value)
        if isinstance(value, Mapping):
            return self._object(value, is_all_day, depth)
        if isinstance(value, list | tuple):
            items = [self._inner(item, is_all_day, depth + 1) for item in value]
            return value if _is_same(items, value) else items
        if isinstance(value, BaseModel) or (is_dataclass(value) and not isinstance(value, type)):
            try:
                fields = to_jsonable_python(value)
            except ValueError:
                return value  # such as an image
            noted = self._inner(fields, is_all_day, depth)
            return value if noted is fields else noted
        return value

    def _object(self, fields: Mapping[Any, Any], is_all_day: bool, depth: int) -> Mapping[Any, Any]:
        zone = _zone_in(fields)
        is_all_day = is_all_day or any(_marks_all_day(key, value) for key, value in fields.items())
        own = {
            key: self._inner(value, is_all_day, depth + 1) for key, value in fields.items() if not is_note(key, value)
        }
        found = ((key, self._member(Field(str(key), zone, is_all_day), value)) for key, value in own.items())
        edits = _edits(fields, own, {key: member for key, member in found if member})
        if isinstance(fields, json_text.Members):
            fields.edits = edits
        noted: dict[Any, Any] = {}
        for key, value in fields.items():
            if key not in edits.removed:
                noted[key] = edits.replaced.get(key, own.get(key, value))
            if key in edits.added:
                name, note = edits.added[key]
                noted[name] = note
        return fields if _is_same(list(noted.values()), list(fields.values())) else noted

    def _member(self, field: Field, value: object) -> tuple[str, object] | None:
        """One note for a value that is a time. For a list or prose, a note by each time as it is written."""
        found = dict(self._notes(field.key, Field())) if field.key[:1].isdigit() else {}
        is_one = list(found) == [field.key]
        if not is_an_id(field.key):
            own = dict(noted for leaf in _leaves(value) for noted in self._notes(leaf, field))
            is_one = not found and list(own) == [_spelled(value)] if own else is_one
            found |= own
        if not found:
            return None
        kind = USER_TIME if any(note.kind == USER_TIME for note in found.values()) else WEEKDAY
        values = {written: note.value for written, note in found.items()}
        return f"{field.key}_{kind}", next(iter(values.values())) if is_one else values

    def _notes(self, value: object, field: Field) -> Iterator[tuple[str, Note]]:
        text = _spelled(value)
        self._count(len(text), 0)
        if not _COUNT.fullmatch(text):
            yield from ((text[start:end], note) for start, end, note in notes_in(text, field, self._zone, self._parser))
        elif (
            is_named("timely", field.words)
            and _NOT_EPOCH.isdisjoint(field.words)
            and not is_named("length", field.words)
        ):
            units = epoch_unit(float(text))
            instant = from_epoch(float(text), units) if units else None
            if instant and instant.year in _EPOCH_YEARS and (note := note_for(Written.of(instant), field, self._zone)):
                yield text, note


def _edits(fields: Mapping[Any, Any], own: dict[Any, Any], notes: dict[Any, tuple[str, object]]) -> json_text.Edits:
    """`own` are the fields that are no notes, and `notes` the name and the value of a note for each that has a time.

    A model takes any `user_time` for ours, so one that a tool brings must not stand. Its "Friday" or 4 is not taken so.
    """
    ours = {name: note for name, note in notes.values() if name.endswith(USER_TIME) or name not in own}
    added = {key: (name, note) for key, (name, note) in notes.items() if name not in fields and key not in ours}
    replaced: dict[Any, object] = {
        key: value for key, value in own.items() if isinstance(value, str) and value != fields[key]
    }
    replaced |= {name: note for name, note in ours.items() if name in fields and fields[name] != note}
    unfounded = (key for key in fields if key not in own and key not in ours and key.endswith(USER_TIME))
    # With no field beside it, it contradicts nothing and may be all that the tool has to say.
    removed = {key for key in unfounded if key.removesuffix(f"_{USER_TIME}") in own}
    return json_text.Edits(added, replaced, removed)


def _is_same(items: Sequence[object], originals: Sequence[object]) -> bool:
    return len(items) == len(originals) and all(one is other for one, other in zip(items, originals, strict=True))


def _is_text_block(fields: Mapping[Any, Any]) -> bool:
    return isinstance(fields.get("text"), str) and isinstance(kind := fields.get("type"), str) and kind in _TEXT_BLOCKS


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, list | tuple):
        yield from (leaf for item in value for leaf in _leaves(item))
    else:
        yield value


def _spelled(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    is_count = isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 1e20
    return value if isinstance(value, str) else str(value) if is_count else ""


def _marks_all_day(key: object, value: object) -> bool:
    is_set = isinstance(value, int | str) and value in (True, "true", "True")
    return is_set and "".join(words_of(str(key))).removesuffix("event").endswith(_ALL_DAY_KEYS)


def _zone_in(fields: Mapping[Any, Any]) -> tzinfo | None:
    """The zone of an object's wall times, if it names just one."""
    named = (value for key, value in fields.items() if isinstance(value, str) and is_a_zone_key(str(key)))
    found = set(map(zones.zone_named, named))
    return zones.load_zone(name) if len(found) == 1 and (name := found.pop()) else None
