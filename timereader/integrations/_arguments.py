"""A call's arguments, which frameworks give as a mapping or as JSON text."""

import json
from collections.abc import Mapping
from typing import Any

Arguments = Mapping[str, Any] | str


def as_object(arguments: object) -> Mapping[str, Any] | None:
    """None if they are no JSON object. Some models send no text at all for a call without arguments."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments.strip() or "{}")
        except (ValueError, RecursionError):
            return None
    return arguments if isinstance(arguments, Mapping) else None
