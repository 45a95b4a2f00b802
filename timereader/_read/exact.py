"""A quick proof that a reading needs nothing from pydantic: each field has its declared type and is in range.

The tests are derived from the annotations. Whatever they do not accept goes to pydantic, which converts it or
names the fault.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from math import inf
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from timereader._core.limits import MAX_PARTS

# For each exact type that a field may hold, the test of its value. That of a part is its own fields.
Tests = dict[type, Callable[[Any], object]]
_LIMITS = ("ge", "le", "min_length", "max_length")


def is_exact(reading: Any) -> bool:
    """For an instance of a dataclass of the port."""
    nodes = [reading]
    for node in nodes:  # grows as it is read
        for name, tests in _fields_of(node.__class__):
            value = getattr(node, name, ...)
            test = tests.get(type(value))
            if test is _is_part:
                nodes.append(value)
            elif test is None or not test(value):
                return False
            elif type(value) is tuple:
                nodes += [each for each in value if type(each) is not int]
        if len(nodes) > MAX_PARTS:
            return False
    return True


def _is_part(value: object) -> bool:
    return True


@cache
def _fields_of(kind: type) -> list[tuple[str, Tests]]:
    hints = get_type_hints(kind, include_extras=True)
    return [(field.name, _tests(hints[field.name], {})) for field in fields(kind)]


def _tests(hint: Any, limits: dict[str, Any]) -> Tests:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        rules = [rule for field in arguments[1:] for rule in field.metadata]
        limits = {name: getattr(rule, name) for rule in rules for name in _LIMITS if hasattr(rule, name)}
        return _tests(arguments[0], limits) if len(limits) == len(rules) else {}
    if origin in (Union, UnionType):
        return {kind: test for option in arguments for kind, test in _tests(option, limits).items()}
    if origin is Literal:
        return {type(arguments[0]): frozenset(arguments).__contains__}
    if hint in (NoneType, bool):
        return {hint: frozenset((None, False, True)).__contains__}
    if is_dataclass(hint) and isinstance(hint, type):
        return {hint: _is_part}
    least, most = limits.get("ge", -inf), limits.get("le", inf)
    if hint in (int, float):
        return {hint: lambda number: least <= number <= most}
    shortest, longest = limits.get("min_length", 0), limits.get("max_length", inf)
    if hint is str:
        # Half of a surrogate pair, which pydantic may refuse, is not printable.
        return {str: lambda text: shortest <= len(text) <= longest and text.isprintable()}
    if origin is tuple:
        inner = _tests(arguments[0], {})

        def fits(each: object) -> object:
            return type(each) in inner and inner[type(each)](each)

        return {tuple: lambda row: shortest <= len(row) <= longest and all(map(fits, row))}
    return {}
