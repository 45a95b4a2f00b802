"""A call's arguments in JSON's own types."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

_MAX_NESTING = 100


def as_json(arguments: object) -> dict[str, Any] | None:
    """A copy in JSON's types; None for text that is no JSON object, which is the model's mistake."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments.lstrip("\ufeff").strip() or "{}")
        except (ValueError, RecursionError):
            return None
        if not isinstance(arguments, dict):
            return None
    if not isinstance(arguments, Mapping):
        raise ValueError(f"arguments must be a mapping or JSON text, not {type(arguments).__name__}")
    try:
        return {str(name): _json_value(value, 1) for name, value in arguments.items()}
    except RecursionError:
        return None


def _json_value(value: object, depth: int) -> Any:
    if depth > _MAX_NESTING:
        raise RecursionError
    if isinstance(value, str):
        return value  # pydantic refuses the lone surrogates that text can hold
    if isinstance(value, Mapping):
        return {str(name): _json_value(inner, depth + 1) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(inner, depth + 1) for inner in value]
    return to_jsonable_python(value, fallback=repr, bytes_mode="base64")
