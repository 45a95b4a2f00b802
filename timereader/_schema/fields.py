"""Walking a call's arguments beside their schema."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from timereader._core.names import is_described, is_named, listed, words_of

Schema = Mapping[str, Any]
# For a declared path, the name and the schema that say what was declared.
Hints = Mapping[str, tuple[str | None, Schema]]
_INDEX = re.compile(r"\[\d+\]")
_MAX_REFERENCES = 8
_MAX_DEPTH = 24
_MAX_DESCRIPTION = 1000
_TIME_FORMATS = ("date", "date-time", "date-time-local", "time", "time-local", "duration", "unix-time", "timestamp")
_TIME_PATTERN = re.compile(r"(?:\\d|\[0-9\])\{4\}\)?-|\[0-5\]|\{2\}\)?:")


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

    @cached_property
    def stem(self) -> tuple[str, ...]:
        """Its name without the words that only say that it is a time."""
        return tuple(word for word in self.words if word not in listed("names", "time"))

    @cached_property
    def is_text(self) -> bool:
        """Whether its name says that it is prose or an id."""
        return not self.has_time_format and is_named("text", self.stem[-1:]) and not self.is_named_time

    @property
    def is_named_time(self) -> bool:
        return bool({"date", "time", "datetime", "timestamp", "at", "on", "day", "when"}.intersection(self.words))

    @property
    def has_time_format(self) -> bool:
        return self.schema.get("format") in _TIME_FORMATS

    @cached_property
    def is_timely(self) -> bool:
        """Whether anything but its value says that it is a time."""
        pattern = self.schema.get("pattern")
        return (
            self.has_time_format
            or is_named("timely", self.words)
            or is_described("timely", self.description)
            or (isinstance(pattern, str) and bool(_TIME_PATTERN.search(pattern)))
        )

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


def fields_of(arguments: Mapping[str, Any], schema: Schema, hints: Hints) -> Iterator[tuple[Field, bool]]:
    """Every field, each before those inside it, and whether it lies too deep to be opened."""
    pending = [(Field("", "", arguments, plain(schema, schema, arguments)[0]), 0)]
    while pending:
        field, depth = pending.pop()
        if hints and (hint := hints.get(general(field.path))):
            field.name, field.schema = hint[0] or field.name, hint[1]
        is_too_deep = depth >= _MAX_DEPTH and isinstance(field.value, Mapping | list)
        yield field, is_too_deep
        if not is_too_deep:
            pending += [(child, depth + 1) for child in field.children(schema)][::-1]
