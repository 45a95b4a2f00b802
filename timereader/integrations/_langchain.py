"""The gate as LangChain middleware."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, hook_config
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.errors import GraphInterrupt
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from timereader import Ask
from timereader.integrations import Additions, Gate, GatedChat, Options, message_for_model
from timereader.integrations._extras import KEY, check_answer
from timereader.integrations._langchain_messages import text_of, with_additions
from timereader.integrations._langchain_state import Thread, TimeState, carried_past_a_summary, carrying
from timereader.integrations._wording import is_held
from timereader.tools import Decision, Tool

Outcome = ToolMessage | Command[Any]


class TimeGate(AgentMiddleware[TimeState, Any]):
    """Hears every message and gates each tool call. A question is an interrupt."""

    state_schema = TimeState

    def __init__(self, tools: Sequence[Tool] = (), **options: Unpack[Options]) -> None:
        self._gate = Gate(tools, **options)

    def question(self, result: object) -> Ask | None:
        """The question that a result of `invoke`, or a snapshot from `get_state`, waits on, if any."""
        waiting = _waiting(result)
        return Ask.model_validate(next(iter(waiting.values()))) if waiting else None

    def answer(self, result: object, reply: str) -> Command[Any]:
        """The input that resumes every call that waits on that question."""
        waiting = _waiting(result)
        check_answer(reply, waiting)
        first, answer = next(iter(waiting.values())), {"reply": reply, "now": self._gate.now().isoformat()}
        return Command(resume={pause: answer for pause, ask in waiting.items() if ask == first})

    def before_agent(self, state: TimeState, runtime: Any) -> dict[str, Any] | None:
        thread = Thread(self._gate, state, runtime)
        return _update(thread, thread.chat.catch_up(thread.unheard()))

    async def abefore_agent(self, state: TimeState, runtime: Any) -> dict[str, Any] | None:
        thread = Thread(self._gate, state, runtime)
        return _update(thread, await thread.chat.acatch_up(thread.unheard()))

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: TimeState, runtime: Any) -> dict[str, Any] | None:
        """A `return_direct` tool ends the run, and a refusal must not be what the person gets."""
        for message in reversed(state["messages"]):
            if not isinstance(message, ToolMessage):
                break
            if message.status == "error" and is_held(message.content):
                return {"jump_to": "model"}
        carriers = carried_past_a_summary(state)
        return {"messages": carriers} if carriers else None

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        response = handler(request)
        if self._gate.proofreads:
            thread = Thread(self._gate, request.state, request.runtime)
            thread.chat.catch_up(thread.unheard())
            if again := _proofread(thread.chat, request, response):
                response = handler(again)
                _proofread(thread.chat, again, response)
        return response

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        response = await handler(request)
        if self._gate.proofreads:
            thread = Thread(self._gate, request.state, request.runtime)
            await thread.chat.acatch_up(thread.unheard())
            if again := _proofread(thread.chat, request, response):
                response = await handler(again)
                _proofread(thread.chat, again, response)
        return response

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Outcome]) -> Outcome:
        tool, thread = self._tool(request), Thread(self._gate, request.state, request.runtime)
        chat, call = thread.chat, request.tool_call
        chat.catch_up(thread.unheard())
        while (decision := chat.check(tool, call["args"], call["id"], report=False)).ask:
            chat.answer(*_answer_to(decision, chat))
        chat.report(decision)
        with chat.running_tool():
            outcome = handler(_rewritten(request, decision)) if decision.action == "run" else None
        return _finished(outcome, request, decision, thread)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Outcome]]
    ) -> Outcome:
        tool, thread = self._tool(request), Thread(self._gate, request.state, request.runtime)
        chat, call = thread.chat, request.tool_call
        await chat.acatch_up(thread.unheard())
        while (decision := chat.check(tool, call["args"], call["id"], report=False)).ask:
            await chat.aanswer(*_answer_to(decision, chat))
        chat.report(decision)
        with chat.running_tool():
            outcome = await handler(_rewritten(request, decision)) if decision.action == "run" else None
        return _finished(outcome, request, decision, thread)

    def _tool(self, request: ToolCallRequest) -> Tool:
        if request.tool is None:
            # Another middleware may run it, or the graph tells the model that there is no such tool.
            return self._gate.tool(request.tool_call["name"] or "unknown", {})
        self._gate.check_names(tool.name for tool in (request.tool, *request.runtime.tools))
        hints = (request.tool.metadata or {}).get("mcp", {}).get("tool", {}).get("annotations") or request.tool.metadata
        schema: Any = request.tool.tool_call_schema
        if not (isinstance(schema, type) and issubclass(schema, BaseModel)):
            schema = convert_to_openai_tool(request.tool)["function"].get("parameters", {})
        return self._gate.tool(request.tool.name, schema, hints)


def _waiting(result: object) -> dict[str, Any]:
    pauses = result.get("__interrupt__", ()) if isinstance(result, Mapping) else getattr(result, "interrupts", ())
    return {pause.id: pause.value[KEY] for pause in pauses if isinstance(pause.value, dict) and KEY in pause.value}


def _answer_to(decision: Decision, chat: GatedChat) -> tuple[str, str | None]:
    """On each resume the call starts again, and its earlier answers are replayed with the times that they had."""
    assert decision.ask
    try:
        answer = interrupt({KEY: decision.ask.model_dump(mode="json")})
    except GraphInterrupt:
        chat.report(decision)
        raise
    if isinstance(answer, Mapping):
        return str(answer.get("reply", "")), answer.get("now")
    # LangGraph keeps a resume value even if the call then raises, so a wrong one is refused like any bad answer.
    return str(answer), None


def _update(thread: Thread, additions: dict[int, Additions]) -> dict[str, Any]:
    stamped = [with_additions(thread.messages[place], added) for place, added in additions.items()]
    return {**thread.saved(), "messages": [message for message in stamped if message.id]}


def _proofread(chat: GatedChat, request: ModelRequest[Any], response: ModelResponse[Any]) -> ModelRequest[Any] | None:
    """The request for a retry, if one is due. The draft and our words go into it alone, not into the history."""
    reply = next((message for message in response.result if isinstance(message, AIMessage)), None)
    told = chat.proofread(text_of(reply)) if reply else None
    if reply is None or told is None or reply.tool_calls:
        return None
    return request.override(messages=[*request.messages, reply, HumanMessage(told)])


def _rewritten(request: ToolCallRequest, decision: Decision) -> ToolCallRequest:
    if decision.arguments == decision.proposed:
        return request
    return request.override(tool_call={**request.tool_call, "args": decision.arguments or {}})


def _finished(outcome: Outcome | None, request: ToolCallRequest, decision: Decision, thread: Thread) -> Outcome:
    """What the tool returned, or the refusal if it did not run, with what the model and the state must learn."""
    call, judged, told = request.tool_call, decision.would or decision, message_for_model(decision)
    # A call with no time must not overwrite what one beside it has recorded.
    saved = thread.saved() if judged.action != "run" or judged.times or judged.message else {}

    def shown(message: Any) -> Any:
        if not isinstance(message, ToolMessage):
            return message
        content, is_own = thread.chat.localize(message.content), message.tool_call_id == call["id"]
        if told and is_own:
            content = f"{content}\n{told}" if isinstance(content, str) else [*content, {"type": "text", "text": told}]
        return message.model_copy(update={"content": content})

    if isinstance(outcome, Command):
        if not isinstance(outcome.update, dict):
            return outcome
        update = {**outcome.update, **(saved if outcome.graph is None else {})}
        if isinstance(update.get("messages"), list):
            update["messages"] = list(map(shown, update["messages"]))
        return replace(outcome, update=update)
    refusal = ToolMessage(told, tool_call_id=call["id"], name=call["name"], status="error")
    result: Outcome = refusal if outcome is None else shown(outcome)
    if not (saved and isinstance(result, ToolMessage)):
        return result
    is_answered = decision.turn and decision.turn.answers
    return Command(update={"messages": [carrying(result, saved) if is_answered else result], **saved})
