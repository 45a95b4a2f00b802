"""The gate as LangChain middleware. The conversation is kept in the graph's state."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, NotRequired, Unpack

from langchain.agents.middleware import AgentMiddleware, AgentState
from langchain_core.messages import HumanMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.errors import GraphInterrupt
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from timereader._chat.conversation import Conversation
from timereader._core.limits import check_text
from timereader._core.turn import Ask
from timereader._gate.agents import KEY, Keeper, Options, UserTurn, remark
from timereader._gate.decision import Decision
from timereader._gate.tool import Tool

Outcome = ToolMessage | Command[Any]


def _last(earlier: str, later: str) -> str:
    """Tool calls run side by side, and more than one may write."""
    return later


class TimeState(AgentState[Any]):
    timereader: NotRequired[Annotated[str, _last]]


class TimeGate(AgentMiddleware[TimeState, Any]):
    """Reads each new human message and gates each tool call. A question is an interrupt."""

    state_schema = TimeState

    def __init__(self, tools: Sequence[Tool] = (), **options: Unpack[Options]) -> None:
        self._keeper = Keeper(tools, options)

    def question(self, result: object) -> Ask | None:
        """The question that a result of `invoke`, or a snapshot from `get_state`, waits on, if any."""
        waiting = _waiting(result)
        return Ask.model_validate(next(iter(waiting.values()))) if waiting else None

    def answer(self, result: object, reply: str) -> Command[Any]:
        """The input that resumes every call that waits on that question."""
        check_text(reply, "reply")
        waiting = _waiting(result)
        if not waiting:
            raise ValueError("there is no open question to answer")
        first, answer = next(iter(waiting.values())), {"reply": reply, "now": self._keeper.now().isoformat()}
        return Command(resume={pause: answer for pause, ask in waiting.items() if ask == first})

    def before_agent(self, state: TimeState, runtime: Any) -> dict[str, Any] | None:
        chat, message = self._keeper.chat(_saved(state)), _new_message(state)
        if message is None and chat.turn:
            return None
        return _update(chat, message, self._keeper.read(chat, _texts(message), runtime.context))

    async def abefore_agent(self, state: TimeState, runtime: Any) -> dict[str, Any] | None:
        chat, message = self._keeper.chat(_saved(state)), _new_message(state)
        if message is None and chat.turn:
            return None
        return _update(chat, message, await self._keeper.aread(chat, _texts(message), runtime.context))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Outcome]) -> Outcome:
        tool = self._tool(request)
        if not tool.times:
            return handler(request)
        chat = self._keeper.chat(_saved(request.state))
        while (decision := self._keeper.check(chat, tool, request.tool_call["args"])).ask:
            chat.answer(*self._reply(decision))
        self._keeper.record(decision)
        outcome = handler(_rewritten(request, decision)) if decision.action == "run" else _refusal(request, decision)
        return _with_state(outcome, request, decision, chat)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Outcome]]
    ) -> Outcome:
        tool = self._tool(request)
        if not tool.times:
            return await handler(request)
        chat = self._keeper.chat(_saved(request.state))
        while (decision := self._keeper.check(chat, tool, request.tool_call["args"])).ask:
            await chat.aanswer(*self._reply(decision))
        self._keeper.record(decision)
        is_run = decision.action == "run"
        outcome = await handler(_rewritten(request, decision)) if is_run else _refusal(request, decision)
        return _with_state(outcome, request, decision, chat)

    def _tool(self, request: ToolCallRequest) -> Tool:
        if request.tool is None:
            return Tool("unknown", [])  # the graph tells the model that there is no such tool
        self._keeper.check_names(tool.name for tool in (request.tool, *request.runtime.tools))
        schema = request.tool.tool_call_schema
        if isinstance(schema, type) and issubclass(schema, BaseModel):
            return self._keeper.tool(request.tool.name, schema.model_json_schema())
        return self._keeper.tool(request.tool.name, convert_to_openai_tool(request.tool)["function"]["parameters"])

    def _reply(self, decision: Decision) -> tuple[str, str | None]:
        """On each resume the call starts again, and its earlier answers are replayed with the times that they had."""
        assert decision.ask
        try:
            answer = interrupt({KEY: decision.ask.model_dump(mode="json")})
        except GraphInterrupt:
            self._keeper.record(decision)
            raise
        if isinstance(answer, Mapping):
            return str(answer.get("reply", "")), answer.get("now")
        # LangGraph keeps a resume value even if the call then raises, so a wrong one is refused like any bad answer.
        return str(answer), None


def _saved(state: object) -> str | None:
    return (state.get(KEY) if isinstance(state, Mapping) else getattr(state, KEY, None)) or None


def _waiting(result: object) -> dict[str, Any]:
    pauses = result.get("__interrupt__", ()) if isinstance(result, Mapping) else getattr(result, "interrupts", ())
    return {pause.id: pause.value[KEY] for pause in pauses if isinstance(pause.value, dict) and KEY in pause.value}


def _new_message(state: TimeState) -> HumanMessage | None:
    last = state["messages"][-1] if state["messages"] else None
    return last if isinstance(last, HumanMessage) else None


def _blocks(message: HumanMessage | None) -> list[Any]:
    content = message.content if message else []
    return [content] if isinstance(content, str) else list(content)


def _is_text(block: Any) -> bool:
    return isinstance(block, str) or block.get("type") == "text"


def _texts(message: HumanMessage | None) -> list[str]:
    return [block if isinstance(block, str) else block["text"] for block in _blocks(message) if _is_text(block)]


def _update(chat: Conversation, message: HumanMessage | None, turn: UserTurn) -> dict[str, Any]:
    if message is None:
        return {KEY: chat.dumps()}
    shown = iter(turn.around(_texts(message)))
    blocks = [
        block if not _is_text(block) else next(shown) if isinstance(block, str) else {**block, "text": next(shown)}
        for block in _blocks(message)
    ]
    content = blocks[0] if isinstance(message.content, str) else blocks
    return {KEY: chat.dumps(), "messages": [message.model_copy(update={"content": content})]}


def _rewritten(request: ToolCallRequest, decision: Decision) -> ToolCallRequest:
    return request.override(tool_call={**request.tool_call, "args": decision.arguments or {}})


def _refusal(request: ToolCallRequest, decision: Decision) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(decision.message, tool_call_id=call["id"], name=call["name"], status="error")


def _with_state(outcome: Outcome, request: ToolCallRequest, decision: Decision, chat: Conversation) -> Outcome:
    if isinstance(outcome, ToolMessage) and decision.action == "run" and (line := remark(decision)):
        content = outcome.content
        longer = f"{content}\n{line}" if isinstance(content, str) else [*content, {"type": "text", "text": line}]
        outcome = outcome.model_copy(update={"content": longer})
    saved = chat.dumps()
    if saved == _saved(request.state):
        return outcome
    if isinstance(outcome, ToolMessage):
        return Command(update={"messages": [outcome], KEY: saved})
    if isinstance(outcome, Command) and isinstance(outcome.update, dict) and outcome.graph is None:
        return replace(outcome, update={**outcome.update, KEY: saved})
    return outcome
