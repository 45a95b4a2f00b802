"""What kind of pydantic-ai run the gate is in. The framework has no hook that says so."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextvars import copy_context
from typing import Any, get_args

from pydantic_ai import DeferredToolRequests, NativeOutput, PromptedOutput, RunContext, ToolOutput


def calling_run(ctx: RunContext[Any]) -> RunContext[Any] | None:
    """The run whose tool started this one. A sub-agent inherits the context variable that holds its context."""
    found = (value for value in copy_context().values() if isinstance(value, RunContext))
    return next((outer for outer in found if outer.run_id != ctx.run_id and outer.tool_call_id), None)


def can_show_a_pause(ctx: RunContext[Any], is_nested: bool) -> bool:
    """A UI adapter sends its page a pause without our question. A sub-agent seldom has a way to pause at all."""
    if any(type(capability).__module__.startswith("pydantic_ai.ui.") for capability in ctx.capabilities.values()):
        return False
    return not is_nested or any(output is DeferredToolRequests for output in _outputs(ctx))


def output_functions(ctx: RunContext[Any]) -> dict[str, Callable[..., Any]]:
    """Those of the agent's own `output_type`, by name."""
    return {output.__name__: output for output in _outputs(ctx) if inspect.isroutine(output)}


def _outputs(ctx: RunContext[Any]) -> Iterator[Any]:
    pending: list[Any] = [ctx.agent.output_type] if ctx.agent else []
    for output in pending:  # grows as it is read
        if isinstance(output, ToolOutput):
            pending.append(output.output)
        elif isinstance(output, NativeOutput | PromptedOutput):
            pending.append(output.outputs)
        elif isinstance(output, Sequence) and not isinstance(output, str):
            pending += output
        elif members := get_args(output):
            pending += members
        else:
            yield output
