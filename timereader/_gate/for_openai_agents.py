"""The gate for OpenAI Agents. The conversation is kept in the run's context, and so in its saved state."""

import inspect
import json
from collections.abc import MutableMapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar, Unpack, cast

from agents import FunctionTool, RunContextWrapper, RunState, ToolApprovalItem
from agents.result import RunResult, RunResultStreaming
from agents.tool_context import ToolContext

from timereader._chat.conversation import Conversation
from timereader._core.turn import Ask
from timereader._gate.agents import KEY, Keeper, Options, remark
from timereader._gate.decision import Decision
from timereader._gate.tool import Tool

AnyTool = TypeVar("AnyTool")
Paused = RunResult | RunResultStreaming | RunState[Any, Any]


class TimeGate:
    """Reads each message and gates the tools that it wraps. A question is an interruption.

    The run's context must be a dict, or an object with a `timereader` attribute.
    """

    def __init__(self, tools: Sequence[Tool] = (), **options: Unpack[Options]) -> None:
        self._keeper = Keeper(tools, options)
        self._wrapped: set[str] = set()

    def wrap(self, tools: Sequence[AnyTool]) -> list[AnyTool]:
        """An agent's tools, with a gated copy in place of each function tool that takes a time."""
        self._wrapped.update(tool.name for tool in tools if isinstance(tool, FunctionTool))
        return [cast(AnyTool, self._gated(tool)) if isinstance(tool, FunctionTool) else tool for tool in tools]

    async def read(self, text: str, context: object) -> str:
        """Reads the person's message into the context, and returns the input for the run."""
        if self._wrapped:  # not in `wrap`, which may be called once for each of several agents
            self._keeper.check_names(self._wrapped)
        chat = self._keeper.chat(_held(context).get("chat"))
        turn = await self._keeper.aread(chat, [text], context)
        _hold(context, chat, [])
        return turn.around([text])[0]

    def question(self, paused: Paused) -> Ask | None:
        """The question that a result or a restored state waits on, if any."""
        pauses = paused.get_interruptions() if isinstance(paused, RunState) else paused.interruptions
        held = _held(_run_context(paused).context)
        if not any(pause.call_id in held.get("waiting", ()) for pause in pauses):
            return None
        turn = self._keeper.chat(held["chat"]).turn
        return turn.ask if turn else None

    async def answer(self, paused: Paused, reply: str) -> RunState[Any, Any]:
        """The state to run next. Calls that the reply leaves open, or that need approval anyway, pause again."""
        if self.question(paused) is None:
            raise ValueError("there is no open question to answer")
        state = paused if isinstance(paused, RunState) else paused.to_state()
        run = _run_context(state)
        chat, waiting = _conversation(self._keeper, run), _held(run.context)["waiting"]
        await chat.aanswer(reply, self._keeper.now())
        _hold(run.context, chat, [])
        for pause in state.get_interruptions():
            if pause.call_id in waiting:
                await _guard_of(pause).release(state, pause)
        return state

    def _gated(self, original: FunctionTool) -> FunctionTool:
        tool = self._keeper.tool(original.name, original.params_json_schema)
        if not tool.times:
            return original
        guard, gated = _Guard(self._keeper, tool, original), copy(original)
        gated.needs_approval, gated.on_invoke_tool = guard.needs_approval, guard.invoke
        return gated


@dataclass(frozen=True)
class _Guard:
    """The gate in front of one function tool."""

    keeper: Keeper
    tool: Tool
    original: FunctionTool

    async def needs_approval(self, run: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str) -> bool:
        decision = self._look(run, arguments, call_id)
        if decision.arguments is None:
            return decision.action == "ask"
        return await self._needs_own_approval(run, decision.arguments, call_id)

    async def release(self, state: RunState[Any, Any], pause: ToolApprovalItem) -> None:
        """After an answer. The SDK does not call `needs_approval` again for a call that has paused."""
        run, call_id = _run_context(state), pause.call_id or ""
        decision = self._look(run, pause.arguments or "", call_id)
        if decision.action == "refuse":
            self.keeper.record(decision)
            state.reject(pause, rejection_message=decision.message)
        elif decision.arguments is not None and not await self._needs_own_approval(run, decision.arguments, call_id):
            state.approve(pause)

    async def invoke(self, run: ToolContext[Any], arguments: str) -> Any:
        # Checked again, so that approving a call by hand cannot pass an open question.
        decision = self.keeper.check(_conversation(self.keeper, run), self.tool, arguments)
        self.keeper.record(decision)
        if decision.arguments is None:
            return decision.message
        result = await self.original.on_invoke_tool(run, json.dumps(decision.arguments))
        line = remark(decision)
        return f"{result}\n{line}" if line and isinstance(result, str) else result

    def _look(self, run: RunContextWrapper[Any], arguments: dict[str, Any] | str, call_id: str) -> Decision:
        chat = _conversation(self.keeper, run)
        decision = self.keeper.check(chat, self.tool, arguments)
        waiting = [each for each in _held(run.context)["waiting"] if each != call_id]
        _hold(run.context, chat, [*waiting, call_id] if decision.ask else waiting)
        if decision.ask:
            self.keeper.record(decision)
        return decision

    async def _needs_own_approval(self, run: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str) -> bool:
        own: Any = self.original.needs_approval
        needed = own(run, arguments, call_id) if callable(own) else own
        return bool(await needed if inspect.isawaitable(needed) else needed)


def _guard_of(pause: ToolApprovalItem) -> _Guard:
    for tool in pause.agent.tools:
        if isinstance(tool, FunctionTool) and tool.qualified_name == pause.qualified_name:
            guard = getattr(tool.needs_approval, "__self__", None)
            if isinstance(guard, _Guard):
                return guard
    raise ValueError(f"the agent has no gated tool {pause.name!r}; build it with gate.wrap() as before the pause")


def _conversation(keeper: Keeper, run: RunContextWrapper[Any]) -> Conversation:
    if "chat" not in _held(run.context):
        raise ValueError("the gate has read no message; run with `await gate.read(text, context)` as the input")
    return keeper.chat(_held(run.context)["chat"])


def _run_context(paused: Paused) -> RunContextWrapper[Any]:
    # RunState has no public way to its context.
    run = paused._context if isinstance(paused, RunState) else paused.context_wrapper
    if run is None:
        raise ValueError("the run has no context")
    return run


def _held(context: object) -> dict[str, Any]:
    if isinstance(context, MutableMapping):
        return context.get(KEY) or {}
    if not hasattr(context, KEY):
        raise ValueError(
            f"the run's context must be a dict or have a `{KEY}` attribute; it is {type(context).__name__}"
        )
    return getattr(context, KEY) or {}


def _hold(context: object, chat: Conversation, waiting: list[str]) -> None:
    held = {"chat": chat.dumps(), "waiting": waiting}
    if isinstance(context, MutableMapping):
        context[KEY] = held
    else:
        setattr(context, KEY, held)
