"""JSON whose numbers come out as they went in. A float would turn 1e400 into Infinity, which is not JSON."""

import json
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

_PLAIN_DIGITS = 15


class _Spelled(float):
    """A number that no float holds, with its text."""

    text: str


def _number(text: str) -> float:
    number = float(text)
    if len(text) <= _PLAIN_DIGITS and "e" not in text.lower():
        return number
    with suppress(ArithmeticError):  # an exponent too long even for Decimal
        if Decimal(text) == Decimal(repr(number)):
            return number
    spelled = _Spelled(text)
    spelled.text = text
    return spelled


def loads(text: str | bytes, **options: Any) -> Any:
    return json.loads(text, parse_float=_number, **options)


def respelled(value: Any, source: object) -> Any:
    """A value that was copied from `source`, with the source's spelling for each number that is still the same."""
    if isinstance(value, dict) and isinstance(source, dict):
        return {key: respelled(item, source.get(key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(source, list) and len(value) == len(source):
        return list(map(respelled, value, source))
    return source if isinstance(source, _Spelled) and value == source else value


def dumps(value: object, **options: Any) -> str:
    return _written(value, partial(json.dumps, **options))


def _written(value: object, plain: Callable[[object], str]) -> str:
    if not _holds_spelled(value):
        return plain(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{plain(key)}: {_written(item, plain)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_written(item, plain) for item in value) + "]"
    assert isinstance(value, _Spelled)
    return value.text


def _holds_spelled(value: object) -> bool:
    pending = [value]
    for item in pending:  # grows as it is read
        if isinstance(item, dict | list):
            pending += item.values() if isinstance(item, dict) else item
        elif isinstance(item, _Spelled):
            return True
    return False
