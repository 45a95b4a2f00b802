"""Walking a call's arguments beside their schema."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from timereader._core.names import words_of
from timereader._schema.slots import Slot

Schema = Mapping[str, Any]
_INDEX = re.compile(r"\[\d+\]")
_MAX_REFERENCES = 8
_MAX_DEPTH = 24
_UNKNOWN = Slot()
_MAX_DESCRIPTION = 1000
_MAX_JSON_TEXT = 20_000


def plain(schema: object, root: Schema, value: object = None, depth: int = 0) -> tuple[Schema, bool]:
    """A schema without its references and unions, and whether it allows null. Of a union, what suits `value`."""
    if not isinstance(schema, Mapping) or depth > _MAX_REFERENCES:
        return {}, False
    union = next((each for key in ("anyOf", "oneOf", "allOf") if isinstance(each := schema.get(key), list)), None)
    if isinstance(reference := schema.get("$ref"), str):
        target: object = root
        for step in reference.split("/")[1:]:
            target = target.get(step) if isinstance(target, Mapping) else None
        best, allows_null = plain(target, root, value, depth + 1)
    elif union and "properties" not in schema and "format" not in schema:
        # A union that refers to itself would otherwise branch at every level.
        options = [plain(option, root, value, depth + 3) for option in union]
        best = max((option for option, _ in options), key=lambda option: _fitness(option, value))
        if "allOf" in schema:
            merged = {name: inner for option, _ in options for name, inner in properties_of(option).items()}
            best = {**best, "properties": merged} if merged else best
        allows_null = any(allows for _, allows in options)
    else:
        kinds = schema.get("type")
        return schema, kinds == "null" or (isinstance(kinds, list) and "null" in kinds)
    return ({**best, "description": schema["description"]} if "description" in schema else best), allows_null


def _fitness(option: Schema, value: object) -> tuple[object, ...]:
    properties = properties_of(option)
    shared = len(properties.keys() & value.keys()) if isinstance(value, Mapping) else 0
    is_list = isinstance(value, list) and "items" in option
    return shared, is_list, option.get("format") == "date-time", "format" in option or bool(properties)


def properties_of(schema: Schema) -> Schema:
    found = schema.get("properties")
    return found if isinstance(found, Mapping) else {}


@dataclass
class Field:
    """One value in a call, at any depth. An item of an array has the array's name."""

    path: str
    name: str
    value: Any
    schema: Schema
    parent: "Field | None" = None
    slot: Slot = _UNKNOWN

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words_of(self.name)

    @cached_property
    def holder(self) -> "Field | None":
        """The object that it is in, past any arrays."""
        parent = self.parent
        return parent.holder if parent and isinstance(parent.value, list) else parent

    @cached_property
    def text(self) -> str:
        return " ".join(unicodedata.normalize("NFKC", str(self.value)).split())

    @cached_property
    def description(self) -> str:
        """With its examples. One that has none takes that of the object or array around it."""
        examples = [self.schema.get(key) for key in ("description", "example", "examples")]
        own = " ".join(str(each)[:_MAX_DESCRIPTION] for each in examples if each)
        return own or (self.parent.description if self.parent and self.parent.parent else "")

    def children(self, root: Schema) -> Iterator["Field"]:
        if isinstance(self.value, Mapping):
            properties, rest = properties_of(self.schema), self.schema.get("additionalProperties")
            for name, inner in self.value.items():
                path = f"{self.path}.{name}" if self.path else name
                yield Field(path, name, inner, plain(properties.get(name, rest), root, inner)[0], self)
        elif isinstance(self.value, list):
            for index, inner in enumerate(self.value):
                yield Field(
                    f"{self.path}[{index}]", self.name, inner, plain(self.schema.get("items"), root, inner)[0], self
                )


def general(path: str) -> str:
    """A path as it is declared: legs[].date for legs[0].date."""
    return _INDEX.sub("[]", path)


def fields_of(arguments: Mapping[str, Any], schema: Schema) -> Iterator[tuple[Field, bool]]:
    """Every field, each before those inside it, and whether it lies too deep to be opened."""
    pending = [(Field("", "", arguments, plain(schema, schema, arguments)[0]), 0)]
    while pending:
        field, depth = pending.pop()
        is_too_deep = depth >= _MAX_DEPTH and isinstance(field.value, Mapping | list)
        yield field, is_too_deep
        if not is_too_deep:
            pending += [(child, depth + 1) for child in _opened(field).children(schema)][::-1]


def _opened(field: Field) -> Field:
    """Some tools take an object as JSON text."""
    if is_json_text(field.value):
        with suppress(ValueError, RecursionError):
            return Field(field.path, field.name, json.loads(field.value), {}, field.parent, field.slot)
    return field


def is_json_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _MAX_JSON_TEXT and bool(re.match(r'\s*\[?\s*\{\s*"', value))


def value_at(arguments: object, path: str) -> Any:
    """By a field's path; None if there is no such field."""
    for index, name in re.findall(r"\[(\d+)\]|([^.\[]+)", path):
        if index and isinstance(arguments, list) and int(index) < len(arguments):
            arguments = arguments[int(index)]
        else:
            arguments = arguments.get(name) if isinstance(arguments, Mapping) else None
    return arguments
