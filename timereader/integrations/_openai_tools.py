"""The gate in front of an OpenAI agent's function tools and handoffs."""

import inspect
import json
from collections.abc import Awaitable
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar

from agents import (
    FunctionTool,
    Handoff,
    RunContextWrapper,
    RunState,
    ToolApprovalItem,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
)
from agents.tool_context import ToolContext

from timereader.integrations import Gate, GatedChat, message_for_model
from timereader.integrations._arguments import Arguments
from timereader.integrations._openai_context import Storage
from timereader.tools import Decision, Tool

Result = TypeVar("Result")
_GUARDRAIL = "timereader"


def gated_tool(gate: Gate, original: FunctionTool) -> FunctionTool:
    function = getattr(original, "__wrapped__", None)
    tool = gate.tool(original.name, original.params_json_schema, original.mcp_annotations, function)
    guard, gated = ToolGuard(gate, tool, original), copy(original)
    gated.needs_approval, gated.on_invoke_tool = guard.needs_approval, guard.invoke
    gated.tool_input_guardrails = [ToolInputGuardrail(guard.hold, _GUARDRAIL), *(original.tool_input_guardrails or ())]
    return gated


def guard_of(tool: FunctionTool) -> "ToolGuard | None":
    """Found by its guardrail, since the SDK may wrap a tool's other functions in its own."""
    guardrails = (guardrail for guardrail in tool.tool_input_guardrails or () if guardrail.name == _GUARDRAIL)
    return next((getattr(guardrail.guardrail_function, "__self__", None) for guardrail in guardrails), None)


async def guard_for(call: ToolApprovalItem, run: RunContextWrapper[Any]) -> "ToolGuard | None":
    for tool in [*call.agent.tools, *await call.agent.get_mcp_tools(run)]:
        if isinstance(tool, FunctionTool) and tool.qualified_name == call.qualified_name:
            return guard_of(tool)
    return None


@dataclass(frozen=True)
class ToolGuard:
    """The SDK shows it one call up to three times, perhaps in several processes. The first decision holds."""

    gate: Gate
    tool: Tool
    original: FunctionTool

    async def needs_approval(self, run: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str) -> bool:
        _, decision = self._decide(run, arguments, call_id)
        return bool(decision.ask) or await self._needs_own_approval(run, decision, call_id)

    async def release(self, state: RunState[Any, Any], pause: ToolApprovalItem, run: RunContextWrapper[Any]) -> None:
        """After an answer. The SDK does not call `needs_approval` again for a call that has paused."""
        call_id = pause.call_id or ""
        _, decision = self._decide(run, pause.arguments or "", call_id)
        if decision.action == "refuse":
            state.reject(pause, rejection_message=decision.message)
        elif decision.action == "run" and not await self._needs_own_approval(run, decision, call_id):
            state.approve(pause)

    def hold(self, data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        """A rejection here need not fit the tool's `output_type`. Approving a call by hand does not pass a question."""
        run = data.context
        _, decision = self._decide(run, run.tool_arguments, run.tool_call_id)
        if decision.action == "run":
            return ToolGuardrailFunctionOutput.allow()
        return ToolGuardrailFunctionOutput.reject_content(message_for_model(decision))

    async def invoke(self, run: ToolContext[Any], arguments: str) -> Any:
        chat, decision = self._decide(run, arguments, run.tool_call_id, is_last_look=True)
        told = message_for_model(decision)
        if decision.arguments is None:
            return told
        with chat.running_tool():
            result = await self.original.on_invoke_tool(run, _text_to_send(decision, arguments))
        has_schema = bool(self.original.output_json_schema)
        result = result if has_schema else chat.localize(result)
        if told and isinstance(result, str) and not has_schema:
            return f"{result}\n{told}"
        if told:
            Storage(self.gate, run.context).data.setdefault("notes", []).append(told)
        return result

    async def _needs_own_approval(self, run: RunContextWrapper[Any], decision: Decision, call_id: str) -> bool:
        sent = decision.arguments
        return sent is not None and await setting(self.original.needs_approval, run, sent, call_id)

    def _decide(
        self, run: RunContextWrapper[Any], arguments: Arguments, call_id: str, is_last_look: bool = False
    ) -> tuple[GatedChat, Decision]:
        storage = Storage(self.gate, run.context)
        chat = storage.open()
        decision = chat.check(self.tool, arguments, call_id, report=storage.is_kept or is_last_look)
        storage.save(chat)
        others = [waiting for waiting in storage.data.get("waiting", ()) if waiting != call_id]
        storage.data["waiting"] = [*others, call_id] if decision.ask else others
        return chat, decision


def needs_a_guard(handoff: object) -> bool:
    """One with an `input_type` passes the model's arguments to the app."""
    if not (isinstance(handoff, Handoff) and handoff.input_json_schema.get("properties")):
        return False
    return not isinstance(getattr(handoff.on_invoke_handoff, "__self__", None), _HandoffGuard)


def gated_handoff(gate: Gate, original: Any) -> Any:
    guard = _HandoffGuard(gate, gate.tool(original.tool_name, original.input_json_schema), original)
    gated = copy(original)
    gated.on_invoke_handoff, gated.failure_error_function = guard.invoke, guard.explain
    return gated


class _HandoffHeld(Exception):
    """Its text is for the model."""


@dataclass(frozen=True)
class _HandoffGuard:
    """A run cannot pause for a handoff, so the model puts any question."""

    gate: Gate
    tool: Tool
    original: Handoff[Any, Any]

    async def invoke(self, run: RunContextWrapper[Any], arguments: str) -> Any:
        storage = Storage(self.gate, run.context)
        chat = storage.open()
        decision = chat.check(self.tool, arguments or "")
        storage.save(chat)
        told = message_for_model(decision)
        if decision.arguments is None:
            raise _HandoffHeld(told)
        if told:
            storage.data.setdefault("notes", []).append(told)
        return await self.original.on_invoke_handoff(run, _text_to_send(decision, arguments))

    async def explain(self, run: RunContextWrapper[Any], error: Exception) -> str:
        if isinstance(error, _HandoffHeld):
            return str(error)
        if self.original.failure_error_function is None:
            raise error
        return await awaited(self.original.failure_error_function(run, error))


def _text_to_send(decision: Decision, arguments: str) -> str:
    return (
        arguments if arguments.strip() and decision.arguments == decision.proposed else json.dumps(decision.arguments)
    )


async def awaited(result: Awaitable[Result] | Result) -> Result:
    return await result if inspect.isawaitable(result) else result


async def setting(given: Any, *arguments: object) -> bool:
    """An SDK setting is a bool, or a function that may have to be awaited."""
    return bool(await awaited(given(*arguments)) if callable(given) else given)
