"""The gate around a plain function."""

import inspect
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import wraps
from typing import Any, TypeVar, cast

from pydantic import PydanticUserError, TypeAdapter

from timereader._chat.calls import check
from timereader._chat.conversation import Conversation
from timereader._gate.decision import Decision
from timereader._schema.formats import annotations_of
from timereader._schema.forms import Form
from timereader._schema.tool import Tool, roots_of

Result = TypeVar("Result")


class NotRun(Exception):
    """A gated function did not run. `decision` holds the question or the refusal."""

    def __init__(self, decision: Decision) -> None:
        super().__init__(decision)
        self.decision = decision

    def __str__(self) -> str:
        return self.decision.message or ""


def gated(
    chat: Conversation | Callable[[], Conversation],
    times: Form | Sequence[Form] | None = None,
    *,
    now: Callable[[], datetime | str] | None = None,
    on_decision: Callable[[Decision], object] | None = None,
    log_only: bool = False,
    **facts: Any,
) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Checks each call of a function, sync or async, and raises NotRun unless it may run.

    `chat` may be a function that returns the current conversation, such as a ContextVar's `get`.
    """
    if not isinstance(chat, Conversation) and (not callable(chat) or _needs_arguments(chat)):
        raise ValueError("write @gated(chat), with a Conversation or a function that returns one")

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        signature, hints = inspect.signature(function), annotations_of(function)
        name = getattr(function, "__name__", "tool")
        tool = Tool.from_function(function, **facts) if times is None else Tool(name, times, **facts)
        roots = roots_of(tool)
        if not roots and times is None:
            raise ValueError(f"no annotation of {name} is a time; declare one, as in @gated(chat, Instant('when'))")
        rest = next(
            (parameter.name for parameter in signature.parameters.values() if parameter.kind is parameter.VAR_KEYWORD),
            None,
        )
        if rest is None and (strangers := roots - set(signature.parameters)):
            raise ValueError(f"{name} has no parameter {min(strangers)!r}")
        converters = {root: _converter(hints.get(root, Any)) for root in roots}

        def checked(args: tuple[Any, ...], kwargs: dict[str, Any]) -> inspect.BoundArguments:
            bound = signature.bind_partial(*args, **kwargs)
            given = {**bound.arguments, **bound.arguments.get(rest or "", {})}
            # The record holds time arguments and plain data; a connection or a stream is none of its business.
            shown = {key: value for key, value in given.items() if key in roots or isinstance(value, _PLAIN)}
            own = chat if isinstance(chat, Conversation) else chat()
            decision = check(own, tool, shown, now() if now else None, log_only)
            if on_decision:
                on_decision(decision)
            if decision.arguments is None:
                raise NotRun(decision)
            for root in () if log_only else roots & decision.arguments.keys():
                holder = bound.arguments if root in signature.parameters else bound.arguments.setdefault(rest or "", {})
                value = decision.arguments[root]
                holder[root] = None if value is None else converters[root](value)
            bound.apply_defaults()
            return bound

        if inspect.iscoroutinefunction(function):

            @wraps(function)
            async def awaiting(*args: Any, **kwargs: Any) -> Any:
                bound = checked(args, kwargs)
                return await function(*bound.args, **bound.kwargs)

            return cast(Callable[..., Result], awaiting)

        @wraps(function)
        def calling(*args: Any, **kwargs: Any) -> Result:
            bound = checked(args, kwargs)
            return function(*bound.args, **bound.kwargs)

        return calling

    return decorate


_PLAIN = str | int | float | None


def _needs_arguments(function: Callable[..., Any]) -> bool:
    parameters = inspect.signature(function).parameters.values() if inspect.isfunction(function) else ()
    return any(parameter.default is parameter.empty for parameter in parameters)


def _converter(hint: Any) -> Callable[[Any], Any]:
    """From JSON's types to the annotated one."""
    try:
        return TypeAdapter(hint).validate_python
    except PydanticUserError:
        return lambda value: value
