"""The gate for OpenAI Agents."""

from collections.abc import Sequence
from typing import Any, TypeVar, Unpack, cast

from agents import Agent, FunctionTool, Handoff, RunContextWrapper, RunState, ToolApprovalItem, TResponseInputItem
from agents.result import RunResult, RunResultStreaming

from timereader import Ask
from timereader.integrations import Gate, Options
from timereader.integrations._extras import check_answer
from timereader.integrations._openai_context import Paused, Storage, context_of
from timereader.integrations._openai_hooks import GatedServers, attach
from timereader.integrations._openai_tools import gated_tool, guard_for, guard_of, setting
from timereader.tools import Tool

AnyTool = TypeVar("AnyTool")
AnyAgent = TypeVar("AnyAgent", bound=Agent[Any])


class TimeGate:
    """Hears every turn and gates the tools that it wraps. A question is an interruption.

    The run's context must be a dict, or an object with a `timereader` attribute.
    """

    def __init__(self, tools: Sequence[Tool] = (), **options: Unpack[Options]) -> None:
        self._gate = Gate(tools, **options)
        self._wrapped: set[str] = set()
        self._has_servers = False
        # `wrap` reaches an agent only through a function tool.
        self._missed_an_agent = False

    def wrap(self, tools: Sequence[AnyTool]) -> list[AnyTool]:
        """An agent's tools, with a gated copy in place of each function tool."""
        self._missed_an_agent |= not any(isinstance(tool, FunctionTool) for tool in tools)
        return self._wrap(tools)

    def wrap_agent(self, agent: AnyAgent) -> AnyAgent:
        """A copy of the agent with its tools gated, those of its `mcp_servers` too."""
        wrapped = agent.clone(tools=self._wrap(agent.tools))
        GatedServers(wrapped, self._gate, self._wrap)
        attach(wrapped, self._gate)
        self._wrapped.update(handoff.tool_name for handoff in agent.handoffs if isinstance(handoff, Handoff))
        self._has_servers = self._has_servers or bool(agent.mcp_servers)
        self._missed_an_agent = False
        return cast(AnyAgent, wrapped)

    async def read(self, text: str, context: object) -> str:
        """Reads the person's message into the context, and returns the input for the run."""
        if not isinstance(text, str):
            raise ValueError(f"text must be a str, not {type(text).__name__}")
        if self._missed_an_agent:
            self._gate.warn_once(
                "gate.wrap() was given no function tool, so that agent's mcp_servers and handoffs are not gated; "
                "pass the agent through gate.wrap_agent()"
            )
        # Not in `wrap`, which may be called once for each of several agents. A server's tools are not known yet.
        if self._wrapped and not self._has_servers:
            self._gate.check_names(self._wrapped)
        return await Storage(self._gate, context).required().read(text)

    def question(self, paused: Paused) -> Ask | None:
        """The question that a result or a restored state waits on, if any."""
        return Storage(self._gate, context_of(paused)).open().question if self._waiting(paused) else None

    async def answer(self, paused: Paused, reply: str) -> RunState[Any, Any]:
        """The state to run next. Calls that the answer leaves open, or that need approval anyway, pause again."""
        check_answer(reply, self._waiting(paused))
        state = paused if isinstance(paused, RunState) else paused.to_state()
        run, waiting = RunContextWrapper(context_of(state)), self._waiting(state)
        storage = Storage(self._gate, run.context)
        chat = storage.open()
        await chat.aanswer(reply)
        storage.save(chat)
        for pause in waiting:
            if (guard := await guard_for(pause, run)) is None:
                raise ValueError(f"the agent has no gated tool {pause.name!r}; wrap it as before the pause")
            await guard.release(state, pause, run)
        return state

    def retry(self, result: RunResult | RunResultStreaming) -> list[TResponseInputItem]:
        """What to add to the input of one more run, if the reply has slips. No hook of the SDK can ask for that."""
        data = Storage(self._gate, result.context_wrapper.context).data
        told = data.pop("slips", None)
        if not told or data.get("has_retried"):
            return []
        data["has_retried"] = True
        return [{"role": "user", "content": told}]

    def _waiting(self, paused: Paused) -> list[ToolApprovalItem]:
        pauses = paused.get_interruptions() if isinstance(paused, RunState) else paused.interruptions
        waiting = Storage(self._gate, context_of(paused)).data.get("waiting", ()) if pauses else ()
        return [pause for pause in pauses if pause.call_id in waiting]

    def _wrap(self, tools: Sequence[AnyTool]) -> list[AnyTool]:
        return [cast(AnyTool, self._gated(tool)) if isinstance(tool, FunctionTool) else tool for tool in tools]

    def _gated(self, original: FunctionTool) -> FunctionTool:
        async def is_enabled(run: RunContextWrapper[Any], agent: Any) -> bool:
            """The one moment at which a tool meets its agent before the model is called."""
            attach(agent, self._gate)
            return await setting(original.is_enabled, run, agent)

        self._wrapped.add(original.name)
        if guard_of(original):
            return original
        gated = gated_tool(self._gate, original)
        gated.is_enabled = is_enabled
        return gated
