"""What the gate adds to an OpenAI agent: hooks that hear its turns, and a stop rule that a refusal does not trip."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from agents import (
    Agent,
    AgentHooks,
    FunctionTool,
    FunctionToolResult,
    HostedMCPTool,
    ModelResponse,
    RunContextWrapper,
    ToolApprovalItem,
    ToolsToFinalOutputResult,
)
from agents.tool_context import ToolContext

from timereader.integrations import Gate
from timereader.integrations._extras import PROVIDER_CALLS_MCP
from timereader.integrations._gated_chat import enclosing_chat
from timereader.integrations._openai_context import Storage
from timereader.integrations._openai_tools import awaited, gated_handoff, guard_for, guard_of, needs_a_guard
from timereader.integrations._wording import NOT_AN_OBJECT, is_held

_OTHER_HOOKS = ("on_start", "on_end", "on_tool_start", "on_tool_end")


def attach(agent: Any, gate: Gate) -> None:
    """It may be called before each request to the model, so it adds only what the agent lacks."""
    if not isinstance(agent, Agent):
        gate.warn_once("this kind of agent has no hooks, so the gate hears only what is passed to gate.read()")
        return
    if agent.tool_use_behavior != "run_llm_again" and not isinstance(agent.tool_use_behavior, _UnlessHeld):
        agent.tool_use_behavior = _UnlessHeld(agent.tool_use_behavior)
    if any(map(needs_a_guard, agent.handoffs)):
        agent.handoffs = [gated_handoff(gate, entry) if needs_a_guard(entry) else entry for entry in agent.handoffs]
    if not isinstance(agent.hooks, _Listener):
        agent.hooks = _Listener(gate, agent.hooks)


class GatedServers:
    """Gates the tools of an agent's `mcp_servers`, and of its clones. The SDK has no hook for them."""

    def __init__(self, agent: Agent[Any], gate: Gate, wrap: Callable[[list[Any]], list[Any]]) -> None:
        self._agent, self._gate, self._wrap = agent, gate, wrap
        vars(agent).update(get_mcp_tools=self.get_mcp_tools, clone=self.clone)

    async def get_mcp_tools(self, run_context: RunContextWrapper[Any]) -> list[Any]:
        attach(self._agent, self._gate)
        return self._wrap(await type(self._agent).get_mcp_tools(self._agent, run_context))

    def clone(self, **changes: Any) -> Agent[Any]:
        cloned = type(self._agent).clone(self._agent, **changes)
        GatedServers(cloned, self._gate, self._wrap)
        return cloned


def _has_ungated_servers(agent: Agent[Any]) -> bool:
    return bool(agent.mcp_servers) and not isinstance(getattr(agent.get_mcp_tools, "__self__", None), GatedServers)


def _ungated_from(target: Agent[Any]) -> Iterator[Agent[Any]]:
    """The agents whose calls nobody checks. One with no gate has no hook of ours to tell of its own handoffs."""
    reached = [target]
    for agent in reached:  # grows as it is read
        tools = [tool for tool in agent.tools if isinstance(tool, FunctionTool)]
        if isinstance(agent.hooks, _Listener) or any(map(guard_of, tools)):
            continue
        if tools or agent.mcp_servers or any(map(needs_a_guard, agent.handoffs)):
            yield agent
        known = set(map(id, reached))
        reached += [entry for entry in agent.handoffs if isinstance(entry, Agent) and id(entry) not in known]


class _Listener(AgentHooks[Any]):
    """Goes before the agent's own hooks, which are all still called."""

    def __init__(self, gate: Gate, own: Any) -> None:
        self._gate, self._own = gate, own or AgentHooks()
        for name in _OTHER_HOOKS:
            setattr(self, name, getattr(self._own, name))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__.get("_own"), name)

    async def on_handoff(self, context: RunContextWrapper[Any], agent: Agent[Any], source: Agent[Any]) -> None:
        for target in _ungated_from(agent):
            self._gate.warn_once(
                f"the handoff's target {target.name!r} is not gated; pass that agent through gate.wrap_agent() too"
            )
        await self._own.on_handoff(context, agent, source)

    async def on_llm_start(
        self, context: RunContextWrapper[Any], agent: Agent[Any], system_prompt: str | None, input_items: list[Any]
    ) -> None:
        if _has_ungated_servers(agent):
            self._gate.warn_once(
                "the tools of an agent's mcp_servers are not gated; pass the agent through gate.wrap_agent()"
            )
        if any(isinstance(tool, HostedMCPTool) for tool in agent.tools):
            self._gate.warn_once(PROVIDER_CALLS_MCP)
        storage = Storage(self._gate, context.context)
        if not _is_nested(context):
            await storage.required().hear_request(input_items)
        # This list is the request's own, so the history stays as it is.
        input_items += [{"role": "user", "content": note} for note in storage.data.pop("notes", ())]
        await self._own.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse) -> None:
        storage = Storage(self._gate, context.context)
        hear = storage.hear_nested_response if _is_nested(context) else storage.hear_response
        await hear(response.output)
        for item in response.output:
            if item.type == "function_call" and not _is_an_object(item.arguments):
                await _settle_unreadable(ToolApprovalItem(agent, item, item.name), context)
        await self._own.on_llm_end(context, agent, response)


async def _settle_unreadable(call: ToolApprovalItem, run: RunContextWrapper[Any]) -> None:
    """The SDK would pause, without asking the gate, for someone to approve arguments that it cannot read."""
    if (call.arguments or "").strip():
        run.reject_tool(call, rejection_message=NOT_AN_OBJECT)
    elif (guard := await guard_for(call, run)) and not await guard.needs_approval(run, {}, call.call_id or ""):
        run.approve_tool(call)


def _is_nested(context: RunContextWrapper[Any]) -> bool:
    """An agent that runs as a tool gets its task from a model, not from the person."""
    return isinstance(context, ToolContext) or enclosing_chat() is not None


def _is_an_object(arguments: str) -> bool:
    """As the SDK sees it, to which NaN is no JSON."""

    def refuse(constant: str) -> NoReturn:
        raise ValueError(constant)

    try:
        return isinstance(json.loads(arguments, parse_constant=refuse), dict)
    except (ValueError, RecursionError):
        return False


@dataclass(frozen=True)
class _UnlessHeld:
    """The agent's own `tool_use_behavior`, but a call that the gate held goes back to the model."""

    own: Any

    async def __call__(
        self, run: RunContextWrapper[Any], results: list[FunctionToolResult]
    ) -> ToolsToFinalOutputResult:
        if any(is_held(result.output) for result in results):
            return ToolsToFinalOutputResult(is_final_output=False)
        if callable(self.own):
            decided: ToolsToFinalOutputResult = await awaited(self.own(run, results))
            return decided
        names = self.own.get("stop_at_tool_names", ()) if isinstance(self.own, dict) else None
        stops = [
            result for result in results if names is None or {result.tool.name, result.tool.qualified_name} & {*names}
        ]
        return ToolsToFinalOutputResult(bool(stops), stops[0].output if stops else None)
