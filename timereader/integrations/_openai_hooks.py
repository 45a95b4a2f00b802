"""What the gate adds to an OpenAI agent: hooks that hear its turns, and a stop rule that a refusal does not trip."""

import inspect
import json
from dataclasses import dataclass
from typing import Any

from agents import (
    Agent,
    AgentHooks,
    FunctionToolResult,
    HostedMCPTool,
    ModelResponse,
    RunContextWrapper,
    ToolApprovalItem,
    ToolsToFinalOutputResult,
)
from agents.tool_context import ToolContext

from timereader._gate.wording import HELD_OPENING
from timereader.integrations._keeper import Keeper, enclosing_chat, is_held
from timereader.integrations._openai_context import Held

_OTHER_HOOKS = ("on_start", "on_end", "on_handoff", "on_tool_start", "on_tool_end")


def attach(agent: Any, keeper: Keeper, gates_servers: bool = False) -> None:
    if not isinstance(agent, Agent):
        keeper.warn_once("this kind of agent has no hooks, so the gate hears only what is passed to gate.read()")
        return
    if agent.tool_use_behavior != "run_llm_again" and not isinstance(agent.tool_use_behavior, _UnlessHeld):
        agent.tool_use_behavior = _UnlessHeld(agent.tool_use_behavior)
    if isinstance(agent.hooks, _Listener):
        return
    agent.hooks = _Listener(keeper, agent.hooks)
    if agent.mcp_servers and not gates_servers:
        keeper.warn_once("the tools of an agent's mcp_servers are not gated; pass the agent through gate.wrap_agent()")
    if any(isinstance(tool, HostedMCPTool) for tool in agent.tools):
        keeper.warn_once("the tools of an MCP server that the model's provider calls are not gated")


class _Listener(AgentHooks[Any]):
    """Goes before the agent's own hooks, which are all still called."""

    def __init__(self, keeper: Keeper, own: Any) -> None:
        self._keeper, self._own = keeper, own or AgentHooks()
        for name in _OTHER_HOOKS:
            setattr(self, name, getattr(self._own, name))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__.get("_own"), name)

    async def on_llm_start(
        self, context: RunContextWrapper[Any], agent: Agent[Any], system_prompt: str | None, input_items: list[Any]
    ) -> None:
        if not _is_nested(context):
            await Held(self._keeper, context.context).hear(input_items, is_whole=True)
        await self._own.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse) -> None:
        if not _is_nested(context):
            held = Held(self._keeper, context.context)
            if self._keeper.proofreads:
                held.proofread(response.output)
            await held.hear(response.output, is_whole=False)
        for item in response.output:
            # The SDK would pause for someone to approve arguments that it cannot read.
            if item.type == "function_call" and not _is_an_object(item.arguments):
                message = f"{HELD_OPENING}: the arguments are not a JSON object. Call again."
                context.reject_tool(ToolApprovalItem(agent, item, item.name), rejection_message=message)
        await self._own.on_llm_end(context, agent, response)


def _is_nested(context: RunContextWrapper[Any]) -> bool:
    """An agent that runs as a tool gets its task from a model, not from the person."""
    return isinstance(context, ToolContext) or enclosing_chat() is not None


def _is_an_object(arguments: str) -> bool:
    try:
        return isinstance(json.loads(arguments or "{}"), dict)
    except (ValueError, RecursionError):
        return False


@dataclass(frozen=True)
class _UnlessHeld:
    """The agent's own `tool_use_behavior`, but a call that the gate held goes back to the model."""

    own: Any

    async def __call__(
        self, run: RunContextWrapper[Any], results: list[FunctionToolResult]
    ) -> ToolsToFinalOutputResult:
        if any(is_held(each.output) for each in results):
            return ToolsToFinalOutputResult(is_final_output=False)
        if callable(self.own):
            decided: Any = self.own(run, results)
            return await decided if inspect.isawaitable(decided) else decided  # type: ignore[no-any-return]
        names = self.own.get("stop_at_tool_names", ()) if isinstance(self.own, dict) else None
        stops = [
            each for each in results if names is None or each.tool.name in names or each.tool.qualified_name in names
        ]
        return ToolsToFinalOutputResult(bool(stops), stops[0].output if stops else None)
