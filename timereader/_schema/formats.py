"""The forms that a JSON Schema's `format`, or a function's annotations, spell out."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal, get_args

import pydantic
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from timereader._core.names import words_of
from timereader._schema.fields import Field, Schema, plain, properties_of
from timereader._schema.forms import Bounds, Day, Duration, Form, Instant, LookBack, Recurrence, Spelling
from timereader._schema.inferred import slot_of
from timereader._schema.pairing import partners

_SPELLINGS: dict[object, Spelling] = {"date-time": "rfc3339", "date": "date", "date-time-local": "wall"}
_STAYS = {"in": ["out"], "checkin": ["checkout"]}
_ZONE_NAMES = ("timezone", "tz")
_LOOK_BACK_NAMES = ("lookback", "since", "last", "ago")
_MAX_DEPTH = 4
_MAX_OBJECTS = 2000


def forms_of_schema(schema: Schema) -> list[Form]:
    if not isinstance(schema, Mapping):
        raise ValueError(f"schema must be a JSON Schema object, not {type(schema).__name__}")
    forms: list[Form] = []
    objects = [(plain(schema, schema)[0], "", True)]
    for inner, prefix, is_needed in objects:  # grows as it is read
        # A name that a form's path cannot spell is left to be found in each call.
        named = ((name, each) for name, each in properties_of(inner).items() if re.fullmatch(r"[^.\[]+", str(name)))
        fields = {str(name): plain(each, schema) for name, each in named}
        required = inner.get("required") if is_needed else None
        needed = {name for name in required if isinstance(name, str)} if isinstance(required, list | tuple) else set()
        needed = {name for name in needed & fields.keys() if not fields[name][1]}
        forms += _forms({name: each for name, (each, _) in fields.items()}, needed, prefix)
        if prefix.count(".") < _MAX_DEPTH and len(objects) < _MAX_OBJECTS:
            objects += [
                (each, f"{prefix}{name}.", name in needed) for name, (each, _) in fields.items() if properties_of(each)
            ]
    return forms


def _forms(fields: dict[str, Schema], needed: set[str], prefix: str) -> Iterator[Form]:
    zone = next((prefix + name for name in fields if "".join(words_of(name)) in _ZONE_NAMES), None)
    formats = {name: each["format"] for name, each in fields.items() if isinstance(each.get("format"), str)}
    spellings = {name: _SPELLINGS[form] for name, form in formats.items() if form in _SPELLINGS}
    by_words = {words_of(name): name for name in spellings}
    paired: set[str] = set()
    for start, spelling in spellings.items():
        for closing, end in _ends_of(words_of(start), by_words):
            if spellings[end] == spelling and not paired & {start, end}:
                paired |= {start, end}
                is_included = slot_of(Field(end, end, None, fields[end])).is_included
                is_stay = spelling == "date" and closing in ("out", "checkout")
                yield Bounds(
                    prefix + start, prefix + end, spelling=spelling, zone_argument=zone,
                    end_included=None if is_stay else is_included,
                    required={start, end} <= needed, stay=is_stay,
                )  # fmt: skip
    for name in fields:
        path, required, joined = prefix + name, name in needed, "".join(words_of(name))
        if name in spellings and name not in paired:
            kind = Day if spellings[name] == "date" else Instant
            yield kind(path, spelling=spellings[name], zone_argument=zone, required=required)
        elif formats.get(name) == "duration":
            yield (LookBack if joined in _LOOK_BACK_NAMES else Duration)(path, spelling="iso", required=required)
        elif joined == "rrule" and fields[name].get("type") == "string":
            yield Recurrence(path, spelling="bare", required=required)


def _ends_of(words: tuple[str, ...], names: dict[tuple[str, ...], str]) -> Iterator[tuple[str, str]]:
    """ "max" and timeMax for timeMin: the names differ in one word, and those two words are a pair."""
    for index, word in enumerate(words):
        for closing in partners("pairs").get(word, []) + _STAYS.get(word, []):
            if end := names.get((*words[:index], closing, *words[index + 1 :])):
                yield closing, end


def annotations_of(function: Callable[..., Any]) -> dict[str, Any]:
    """Each parameter's annotation. One that cannot be evaluated is left out, unless it seems to be a time."""
    if not callable(function):
        raise ValueError(f"expected a function, not {type(function).__name__}")
    module = sys.modules.get(getattr(function, "__module__", ""))
    names = getattr(inspect.unwrap(function), "__globals__", vars(module) if module else {})
    found = {}
    for name, parameter in inspect.signature(function).parameters.items():
        hint = parameter.annotation
        if isinstance(hint, str):
            try:
                hint = eval(hint, names)  # as typing.get_type_hints does, but one bad name must not hide the rest
            except (NameError, AttributeError) as error:
                if re.search("date|timedelta", hint, re.IGNORECASE):
                    raise ValueError(f"the annotation of {name!r} cannot be evaluated: {error}") from None
                continue
        if hint is not parameter.empty and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            found[name] = hint
    return found


def _holds(hint: object, *kinds: object) -> bool:
    return any(hint is kind for kind in kinds) or any(_holds(inner, *kinds) for inner in get_args(hint))


class NaiveTimes(GenerateJsonSchema):
    """pydantic gives a NaiveDatetime the format `date-time`, and then refuses the offset which that format needs."""

    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> JsonSchemaValue:
        made = super().datetime_schema(schema)
        return made | {"format": "date-time-local"} if schema.get("tz_constraint") == "naive" else made


def schema_of_function(function: Callable[..., Any]) -> Schema:
    properties: dict[str, Any] = {}
    definitions: dict[str, Any] = {}
    for name, hint in annotations_of(function).items():
        try:
            schema = pydantic.TypeAdapter(hint).json_schema(schema_generator=NaiveTimes)
        except pydantic.PydanticUserError:
            continue  # a connection or a context: nothing that a model could send
        definitions |= schema.pop("$defs", {})
        properties[name] = schema
    required = [name for name, each in inspect.signature(function).parameters.items() if each.default is each.empty]
    return {"properties": properties, "required": required, "$defs": definitions}


def exact_schema(function: Callable[..., Any] | None, schema: Schema) -> Schema | None:
    """The schema of a tool's own function, if the framework's one has a `date-time` that may really be naive."""
    try:
        return schema_of_function(function) if function and "date-time" in repr(schema) else None
    except (ValueError, TypeError, NameError):
        return None


def with_wall_times(forms: list[Form], exact: Schema | None) -> list[Form]:
    """A framework may spread a lone model's fields over the parameters, so names are matched by their ends."""
    naive = [f".{form.name}" for form in forms_of_schema(exact or {}) if getattr(form, "spelling", None) == "wall"]
    return [
        replace(form, spelling="wall")
        if isinstance(form, Instant | Bounds) and any(name.endswith(f".{form.name}") for name in naive)
        else form
        for form in forms
    ]


def direction_of(function: Callable[..., Any]) -> Literal["past", "future"] | None:
    hints = annotations_of(function).values()
    is_past = any(_holds(hint, pydantic.PastDatetime, pydantic.PastDate) for hint in hints)
    is_future = any(_holds(hint, pydantic.FutureDatetime, pydantic.FutureDate) for hint in hints)
    return None if is_past == is_future else "past" if is_past else "future"
