"""How large a result may be. Python values that refer to each other are far larger when written out than in memory."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass

from pydantic import BaseModel

from timereader._ledger.results import MAX_RESULT

_MAX_DEPTH = 100


class PastTheLimit(ValueError):
    pass


def check_limits(size: int, depth: int) -> None:
    if size > MAX_RESULT:
        raise PastTheLimit(f"the result has more than {MAX_RESULT:,} characters, which is the limit")
    if depth > _MAX_DEPTH:
        raise PastTheLimit(f"the result is nested more than {_MAX_DEPTH} deep, which is the limit")


def check_size(result: object) -> None:
    """Counts the values that the result would have when written out, and looks at each only once."""
    # Holding on to each value keeps its id from being used again.
    counted: dict[int, tuple[object, int]] = {}

    def count(value: object, depth: int) -> int:
        if (inner := _values_in(value)) is None:
            return 1
        if id(value) not in counted:
            check_limits(0, depth)
            counted[id(value)] = value, 1  # what a reference back to it counts for
            counted[id(value)] = value, 1 + sum(count(item, depth + 1) for item in inner)
        size = counted[id(value)][1]
        check_limits(size, depth)
        return size

    count(result, 0)


def _values_in(value: object) -> Iterable[object] | None:
    if isinstance(value, Mapping):
        return value.values()
    if isinstance(value, list | tuple | set | frozenset):
        return value
    if isinstance(value, BaseModel):
        return (inner for _, inner in BaseModel.__iter__(value))
    if is_dataclass(value):
        return (getattr(value, field.name, None) for field in fields(value))
    return None
