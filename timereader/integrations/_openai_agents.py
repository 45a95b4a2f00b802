"""The gate for OpenAI Agents."""

import inspect
import json
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, TypeVar, Unpack, cast

from agents import (
    Agent,
    FunctionTool,
    RunContextWrapper,
    RunState,
    ToolApprovalItem,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    TResponseInputItem,
)
from agents.result import RunResult, RunResultStreaming
from agents.tool_context import ToolContext

from timereader._chat.conversation import advance_async
from timereader._core.turn import Ask
from timereader._gate.decision import Decision
from timereader._schema.formats import exact_schema
from timereader._schema.tool import Tool
from timereader.integrations._keeper import Keeper, Options, remark, running_a_tool
from timereader.integrations._openai_context import Held, Paused, context_of
from timereader.integrations._openai_hooks import attach

AnyTool = TypeVar("AnyTool")
AnyAgent = TypeVar("AnyAgent", bound=Agent[Any])
_MAX_DECIDED = 1000


class TimeGate:
    """Hears every turn and gates the tools that it wraps. A question is an interruption.

    The run's context must be a dict, or an object with a `timereader` attribute.
    """

    def __init__(self, tools: Sequence[Tool] = (), **options: Unpack[Options]) -> None:
        self._keeper = Keeper(tools, options)
        self._wrapped: set[str] = set()
        self._has_servers = False

    def wrap(self, tools: Sequence[AnyTool]) -> list[AnyTool]:
        """An agent's tools, with a gated copy in place of each function tool."""
        self._wrapped.update(tool.name for tool in tools if isinstance(tool, FunctionTool))
        return [cast(AnyTool, self._gated(tool)) if isinstance(tool, FunctionTool) else tool for tool in tools]

    def wrap_agent(self, agent: AnyAgent) -> AnyAgent:
        """A copy of the agent with its tools gated, those of its `mcp_servers` too."""
        gate, base = self, type(agent)

        async def get_mcp_tools(self: Agent[Any], run_context: RunContextWrapper[Any]) -> list[Any]:
            tools = gate.wrap(await base.get_mcp_tools(self, run_context))
            attach(self, gate._keeper, gates_servers=True)
            return tools

        wrapped = agent.clone(tools=self.wrap(agent.tools))
        wrapped.__class__ = type(base.__name__, (base,), {"get_mcp_tools": get_mcp_tools})
        self._has_servers = self._has_servers or bool(agent.mcp_servers)
        return cast(AnyAgent, wrapped)

    async def read(self, text: str, context: object) -> str:
        """Reads the person's message into the context, and returns the input for the run."""
        # Not in `wrap`, which may be called once for each of several agents. A server's tools are not known yet.
        if self._wrapped and not self._has_servers:
            self._keeper.check_names(self._wrapped)
        return await Held(self._keeper, context).read(text)

    def question(self, paused: Paused) -> Ask | None:
        """The question that a result or a restored state waits on, if any."""
        pauses = paused.get_interruptions() if isinstance(paused, RunState) else paused.interruptions
        held = Held(self._keeper, context_of(paused)) if pauses else None
        if held is None or not any(pause.call_id in held.data.get("waiting", ()) for pause in pauses):
            return None
        turn = held.chat().turn
        return turn.ask if turn else None

    async def answer(self, paused: Paused, reply: str) -> RunState[Any, Any]:
        """The state to run next. Calls that the reply leaves open, or that need approval anyway, pause again."""
        if self.question(paused) is None:
            raise ValueError("there is no open question to answer")
        state = paused if isinstance(paused, RunState) else paused.to_state()
        run = RunContextWrapper(context_of(state))
        held = Held(self._keeper, run.context)
        chat, waiting = held.chat(), held.data["waiting"]
        await advance_async(chat, self._keeper.answering(chat, reply, None))
        held.save(chat)
        held.data["waiting"] = []
        for pause in state.get_interruptions():
            if pause.call_id in waiting:
                await (await _guard_of(pause, run)).release(state, pause, run)
        return state

    def retry(self, result: RunResult | RunResultStreaming) -> list[TResponseInputItem]:
        """What to add to the input of one more run, if the reply has slips. No hook of the SDK can ask for that."""
        data = Held(self._keeper, result.context_wrapper.context).data
        told = data.pop("slips", None)
        if not told or data.get("has_retried"):
            return []
        data["has_retried"] = True
        return [{"role": "user", "content": told}]

    def _gated(self, original: FunctionTool) -> FunctionTool:
        if isinstance(getattr(original.needs_approval, "__self__", None), _Guard):
            return original
        schema = original.params_json_schema
        exact = exact_schema(getattr(original, "__wrapped__", None), schema)
        tool = self._keeper.tool(original.name, schema, original.mcp_annotations, exact)
        guard, gated = _Guard(self._keeper, tool, original), copy(original)
        gated.needs_approval, gated.on_invoke_tool, gated.is_enabled = (
            guard.needs_approval,
            guard.invoke,
            guard.is_enabled,
        )
        gated.tool_input_guardrails = [
            ToolInputGuardrail(guard.hold, "timereader"),
            *(original.tool_input_guardrails or ()),
        ]
        return gated


@dataclass(frozen=True)
class _Guard:
    """The gate in front of one function tool. A call is decided once: a second look would count as insisting."""

    keeper: Keeper
    tool: Tool
    original: FunctionTool
    _decided: dict[tuple[int, str], Decision] = field(default_factory=dict)

    async def is_enabled(self, run: RunContextWrapper[Any], agent: Any) -> bool:
        """The one moment at which a tool meets its agent before the model is called."""
        attach(agent, self.keeper)
        return await _setting(self.original.is_enabled, run, agent)

    async def needs_approval(self, run: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str) -> bool:
        decision = self._decide(run, arguments, call_id)
        sent = decision.arguments
        if decision.ask or (sent is not None and await _setting(self.original.needs_approval, run, sent, call_id)):
            return True
        self._keep(run, call_id, decision)
        return False

    async def release(self, state: RunState[Any, Any], pause: ToolApprovalItem, run: RunContextWrapper[Any]) -> None:
        """After an answer. The SDK does not call `needs_approval` again for a call that has paused."""
        call_id = pause.call_id or ""
        decision = self._decide(run, pause.arguments or "", call_id)
        if decision.action == "refuse":
            self.keeper.record(decision)
            state.reject(pause, rejection_message=decision.message)
        elif (sent := decision.arguments) is not None and not await _setting(
            self.original.needs_approval, run, sent, call_id
        ):
            state.approve(pause)

    def hold(self, data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        """A rejection here need not fit the tool's `output_type`."""
        run = data.context
        # One that has paused is checked again, so that approving it by hand cannot pass an open question.
        decision = self._take(run, run.tool_arguments)
        if decision.action == "run":
            self._keep(run, run.tool_call_id, decision)
            return ToolGuardrailFunctionOutput.allow()
        if not decision.ask:
            self.keeper.record(decision)
        return ToolGuardrailFunctionOutput.reject_content(decision.message or "")

    async def invoke(self, run: ToolContext[Any], arguments: str) -> Any:
        decision = self._take(run, arguments)
        self.keeper.record(decision)
        if decision.arguments is None:
            return decision.message
        sent = arguments if decision.arguments == decision.proposed else json.dumps(decision.arguments)
        chat = Held(self.keeper, run.context).chat()
        with running_a_tool(chat):
            result = await self.original.on_invoke_tool(run, sent)
        result = result if self.original.output_json_schema else self.keeper.localized(chat, result)
        line = remark(decision)
        return (
            f"{result}\n{line}" if line and isinstance(result, str) and not self.original.output_json_schema else result
        )

    def _keep(self, run: RunContextWrapper[Any], call_id: str, decision: Decision) -> None:
        if len(self._decided) >= _MAX_DECIDED:
            self._decided.pop(next(iter(self._decided)), None)  # that of a run that was cancelled
        self._decided[id(run.context), call_id] = decision

    def _take(self, run: ToolContext[Any], arguments: str) -> Decision:
        kept = self._decided.pop((id(run.context), run.tool_call_id), None)
        return kept or self._decide(run, arguments, run.tool_call_id)

    def _decide(self, run: RunContextWrapper[Any], arguments: dict[str, Any] | str, call_id: str) -> Decision:
        held = Held(self.keeper, run.context)
        chat = held.chat()
        decision = self.keeper.check(chat, self.tool, arguments)
        held.save(chat)
        waiting = [each for each in held.data.get("waiting", ()) if each != call_id]
        held.data["waiting"] = [*waiting, call_id] if decision.ask else waiting
        if decision.ask:
            self.keeper.record(decision)
        return decision


async def _setting(given: Any, *arguments: object) -> bool:
    """An SDK setting is a bool, or a function that may have to be awaited."""
    found = given(*arguments) if callable(given) else given
    return bool(await found if inspect.isawaitable(found) else found)


async def _guard_of(pause: ToolApprovalItem, run: RunContextWrapper[Any]) -> _Guard:
    for tool in [*pause.agent.tools, *await pause.agent.get_mcp_tools(run)]:
        if isinstance(tool, FunctionTool) and tool.qualified_name == pause.qualified_name:
            guard = getattr(tool.needs_approval, "__self__", None)
            if isinstance(guard, _Guard):
                return guard
    raise ValueError(f"the agent has no gated tool {pause.name!r}; build it with gate.wrap() as before the pause")
