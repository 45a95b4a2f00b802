"""A tool's forms, from its JSON Schema or its annotations."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, get_args

import pydantic

from timereader._gate.forms import Bounds, Day, Duration, Form, Instant, LookBack, Recurrence, Spelling

_PAIRS = (
    ("start", "end"), ("start", "stop"), ("start", "finish"), ("starts", "ends"), ("begin", "end"), ("from", "to"),
    ("from", "until"), ("since", "until"), ("since", "before"), ("after", "before"), ("min", "max"), ("in", "out"),
    ("checkin", "checkout"), ("first", "last"), ("earliest", "latest"), ("oldest", "latest"), ("oldest", "newest"),
    ("gte", "lt"), ("gte", "lte"),
)  # fmt: skip
_END_INCLUDED = {"before": False, "lt": False, "lte": True}
_SPELLINGS: dict[str, Spelling] = {"date-time": "rfc3339", "date": "date", "date-time-local": "wall"}
_ZONE_NAMES = ("timezone", "tz")
_LOOK_BACK_NAMES = ("lookback", "since", "last", "ago")
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
_MAX_DEPTH = 4

Schema = Mapping[str, Any]


def forms_of_schema(schema: Schema) -> list[Form]:
    if not isinstance(schema, Mapping):
        raise ValueError(f"schema must be a JSON Schema object, not {type(schema).__name__}")
    return list(_forms(_plain(schema, schema)[0], schema, "", True))


def _plain(schema: object, root: Schema, depth: int = 0) -> tuple[Schema, bool]:
    """A schema without its references and unions, and whether it allows null."""
    if not isinstance(schema, Mapping) or depth > _MAX_DEPTH:
        return {}, False
    if isinstance(reference := schema.get("$ref"), str):
        target: object = root
        for step in reference.split("/")[1:]:
            target = target.get(step) if isinstance(target, Mapping) else None
        return _plain(target, root, depth + 1)
    union = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
    if union and "properties" not in schema and "format" not in schema:
        options = [_plain(option, root, depth + 1) for option in union]
        telling = [option for option, _ in options if "format" in option or "properties" in option]
        best = min(telling, key=lambda option: option.get("format") != "date-time", default=options[0][0])
        return best, any(allows_null for _, allows_null in options)
    return schema, "null" in (schema.get("type") or ())


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _forms(schema: Schema, root: Schema, prefix: str, is_needed: bool) -> Iterator[Form]:
    fields = {name: _plain(field, root) for name, field in schema.get("properties", {}).items() if "." not in name}
    needed = {name for name in schema.get("required", ()) if is_needed and name in fields and not fields[name][1]}
    zone = next((prefix + name for name in fields if "".join(_words(name)) in _ZONE_NAMES), None)
    spellings = {
        name: _SPELLINGS[form] for name, (field, _) in fields.items() if (form := field.get("format")) in _SPELLINGS
    }
    paired: set[str] = set()
    for start, spelling in spellings.items():
        for end in spellings:
            closing = _closing_word(start, end)
            if closing and spellings[end] == spelling and not paired & {start, end}:
                paired |= {start, end}
                yield Bounds(
                    prefix + start, prefix + end, spelling=spelling, zone_argument=zone,
                    end_included=_END_INCLUDED.get(closing), required={start, end} <= needed,
                    stay=spelling == "date" and closing in ("out", "checkout"),
                )  # fmt: skip
    for name, (field, _) in fields.items():
        path, required, joined = prefix + name, name in needed, "".join(_words(name))
        if name in spellings and name not in paired:
            kind = Day if spellings[name] == "date" else Instant
            yield kind(path, spelling=spellings[name], zone_argument=zone, required=required)
        elif field.get("format") == "duration":
            yield (LookBack if joined in _LOOK_BACK_NAMES else Duration)(path, spelling="iso", required=required)
        elif joined == "rrule" and field.get("type") == "string":
            yield Recurrence(path, spelling="bare" if spellings else "full", required=required)
        elif "properties" in field and path.count(".") < _MAX_DEPTH:
            yield from _forms(field, root, f"{path}.", required)


def _closing_word(start: str, end: str) -> str | None:
    """ "max" for timeMin and timeMax: the names differ in one word, and those two words are a pair."""
    opening, closing = _words(start), _words(end)
    differing = [pair for pair in zip(opening, closing, strict=False) if pair[0] != pair[1]]
    return differing[0][1] if len(opening) == len(closing) and len(differing) == 1 and differing[0] in _PAIRS else None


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


def forms_of_function(function: Callable[..., Any]) -> list[Form]:
    properties: dict[str, Any] = {}
    definitions: dict[str, Any] = {}
    for name, hint in annotations_of(function).items():
        try:
            schema = pydantic.TypeAdapter(hint).json_schema()
        except pydantic.PydanticUserError:
            continue  # a connection or a context: nothing that a model could send
        definitions |= schema.pop("$defs", {})
        if _holds(hint, pydantic.NaiveDatetime):
            for option in schema.get("anyOf", [schema]):
                if option.get("format") == "date-time":
                    option["format"] = "date-time-local"
        properties[name] = schema
    required = [name for name, each in inspect.signature(function).parameters.items() if each.default is each.empty]
    return forms_of_schema({"properties": properties, "required": required, "$defs": definitions})


def direction_of(function: Callable[..., Any]) -> Literal["past", "future"] | None:
    hints = annotations_of(function).values()
    is_past = any(_holds(hint, pydantic.PastDatetime, pydantic.PastDate) for hint in hints)
    is_future = any(_holds(hint, pydantic.FutureDatetime, pydantic.FutureDate) for hint in hints)
    return None if is_past == is_future else "past" if is_past else "future"
