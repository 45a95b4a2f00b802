"""The gate as LangChain middleware. The conversation is kept in the graph's state."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, NamedTuple, NotRequired, Unpack

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse, hook_config
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage, convert_to_messages
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.config import get_config
from langgraph.errors import GraphInterrupt
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from timereader._chat.conversation import Conversation, advance, advance_async
from timereader._core.limits import check_text
from timereader._core.turn import Ask
from timereader._formats.history import Event, result_of
from timereader._gate.decision import Decision
from timereader._schema.formats import NaiveTimes
from timereader._schema.tool import Tool
from timereader.integrations._keeper import (
    KEY,
    Keeper,
    Options,
    UserTurn,
    enclosing_chat,
    is_held,
    remark,
    running_a_tool,
)

Outcome = ToolMessage | Command[Any]
# The id of the last message that the saved conversation has heard.
_HEARD = "timereader_heard"


def _last(earlier: str, later: str) -> str:
    """Tool calls run side by side, and more than one may write."""
    return later


class TimeState(AgentState[Any]):
    timereader: NotRequired[Annotated[str, _last]]
    timereader_heard: NotRequired[Annotated[str, _last]]


class _Backlog(NamedTuple):
    """A conversation, and the events that it has yet to hear. Their places are in `messages`."""

    chat: Conversation
    events: list[Event]
    messages: list[BaseMessage]
    is_nested: bool

    @property
    def saved(self) -> dict[str, str]:
        return {KEY: self.chat.dumps(), _HEARD: (self.messages[-1].id if self.messages else None) or ""}


class TimeGate(AgentMiddleware[TimeState, Any]):
    """Hears every message and gates each tool call. A question is an interrupt."""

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
        backlog = self._backlog(state)
        return _update(backlog, advance(backlog.chat, self._hearing(backlog, runtime)))

    async def abefore_agent(self, state: TimeState, runtime: Any) -> dict[str, Any] | None:
        backlog = self._backlog(state)
        return _update(backlog, await advance_async(backlog.chat, self._hearing(backlog, runtime)))

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: TimeState, runtime: Any) -> dict[str, Any] | None:
        """A `return_direct` tool ends the run, and a refusal must not be the person's answer."""
        for message in reversed(state["messages"]):
            if not isinstance(message, ToolMessage):
                break
            if message.status == "error" and is_held(message.content):
                return {"jump_to": "model"}
        return None

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        response = handler(request)
        if self._keeper.proofreads:
            backlog = self._backlog(request.state)
            advance(backlog.chat, self._hearing(backlog, request.runtime))
            if again := self._retry(backlog.chat, request, response):
                self._retry(backlog.chat, again, response := handler(again))
        return response

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        response = await handler(request)
        if self._keeper.proofreads:
            backlog = self._backlog(request.state)
            await advance_async(backlog.chat, self._hearing(backlog, request.runtime))
            if again := self._retry(backlog.chat, request, response):
                self._retry(backlog.chat, again, response := await handler(again))
        return response

    def _retry(
        self, chat: Conversation, request: ModelRequest[Any], response: ModelResponse[Any]
    ) -> ModelRequest[Any] | None:
        """Proofreads a response. The draft and our words go into the next request alone, not into the history."""
        reply = next((each for each in response.result if isinstance(each, AIMessage)), None)
        told = self._keeper.proofread(chat, "\n".join(_texts(reply))) if reply else None
        if reply is None or told is None or reply.tool_calls:
            return None
        return request.override(messages=[*request.messages, reply, HumanMessage(told)])

    def _localized(self, chat: Conversation, outcome: Outcome) -> Outcome:
        if not self._keeper.localizes:
            return outcome
        if isinstance(outcome, ToolMessage):
            return outcome.model_copy(update={"content": self._keeper.localized(chat, outcome.content)})
        if isinstance(outcome, Command) and isinstance(outcome.update, dict):
            given = outcome.update.get("messages")
            if isinstance(given, list):
                messages = [self._localized(chat, each) if isinstance(each, ToolMessage) else each for each in given]
                return replace(outcome, update={**outcome.update, "messages": messages})
        return outcome

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Outcome]) -> Outcome:
        tool, backlog = self._tool(request), self._backlog(request.state)
        chat = backlog.chat
        advance(chat, self._hearing(backlog, request.runtime))
        while (decision := self._keeper.check(chat, tool, request.tool_call["args"])).ask:
            advance(chat, self._keeper.answering(chat, *self._reply(decision)))
        self._keeper.record(decision)
        with running_a_tool(chat):
            ran = self._localized(chat, handler(_rewritten(request, decision))) if decision.action == "run" else None
        outcome = _refusal(request, decision) if ran is None else ran
        return _with_state(outcome, request, decision, backlog)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Outcome]]
    ) -> Outcome:
        tool, backlog = self._tool(request), self._backlog(request.state)
        chat = backlog.chat
        await advance_async(chat, self._hearing(backlog, request.runtime))
        while (decision := self._keeper.check(chat, tool, request.tool_call["args"])).ask:
            await advance_async(chat, self._keeper.answering(chat, *self._reply(decision)))
        self._keeper.record(decision)
        with running_a_tool(chat):
            is_run = decision.action == "run"
            ran = self._localized(chat, await handler(_rewritten(request, decision))) if is_run else None
        outcome = _refusal(request, decision) if ran is None else ran
        return _with_state(outcome, request, decision, backlog)

    def _hearing(self, backlog: _Backlog, runtime: Any) -> Any:
        return self._keeper.hearing(backlog.chat, backlog.events, getattr(runtime, "context", None), backlog.is_nested)

    def _backlog(self, state: object) -> _Backlog:
        messages = convert_to_messages(state if isinstance(state, list) else _field(state, "messages") or [])
        saved, heard = _field(state, KEY), _field(state, _HEARD)
        if not saved:
            # With no state of ours around it, as in another agent's graph, a history still has the person's answers.
            kept = next((each.response_metadata for each in reversed(messages) if KEY in each.response_metadata), {})
            saved, heard = kept.get(KEY), kept.get(_HEARD)
        outer = enclosing_chat()
        is_nested = outer is not None or "tools:" in _namespace().rpartition("|")[0]
        if is_nested and outer is None:
            self._keeper.warn_once("this agent runs as a tool of one that has no TimeGate, so its calls are unchecked")
        chat = self._keeper.chat(saved or (outer.dumps() if outer else None))
        first = next((place + 1 for place, each in enumerate(messages) if heard and each.id == heard), 0)
        if saved and heard is None:
            # An earlier release heard the person's messages alone, and kept no mark.
            first = max((place for place, each in enumerate(messages) if isinstance(each, AIMessage)), default=0)
        return _Backlog(chat, list(_events(messages, first)), messages, is_nested)

    def _tool(self, request: ToolCallRequest) -> Tool:
        if request.tool is None:
            # Another middleware may run it, or the graph tells the model that there is no such tool.
            return self._keeper.tool(request.tool_call["name"] or "unknown", {})
        self._keeper.check_names(tool.name for tool in (request.tool, *request.runtime.tools))
        hints = (request.tool.metadata or {}).get("mcp", {}).get("tool", {}).get("annotations") or request.tool.metadata
        schema = request.tool.tool_call_schema
        if isinstance(schema, type) and issubclass(schema, BaseModel):
            return self._keeper.tool(request.tool.name, schema.model_json_schema(schema_generator=NaiveTimes), hints)
        return self._keeper.tool(
            request.tool.name, convert_to_openai_tool(request.tool)["function"]["parameters"], hints
        )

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


def _field(state: object, name: str) -> Any:
    return state.get(name) if isinstance(state, Mapping) else getattr(state, name, None)


def _namespace() -> str:
    try:
        return str(get_config().get("configurable", {}).get("checkpoint_ns", ""))
    except RuntimeError:
        return ""  # called outside a graph


def _waiting(result: object) -> dict[str, Any]:
    pauses = result.get("__interrupt__", ()) if isinstance(result, Mapping) else getattr(result, "interrupts", ())
    return {pause.id: pause.value[KEY] for pause in pauses if isinstance(pause.value, dict) and KEY in pause.value}


def _events(messages: list[BaseMessage], first: int) -> Iterator[Event]:
    for place, message in enumerate(messages[first:], first):
        if isinstance(message, ToolMessage):
            content, is_error = result_of(message.content), message.status == "error"
            yield Event("tool", content, place, None, message.name, message.tool_call_id, is_error)
        elif isinstance(message, HumanMessage | AIMessage):
            # A summary that takes the place of older messages is sent as the person's, and is not.
            is_own = isinstance(message, HumanMessage) and not message.additional_kwargs.get("lc_source")
            yield Event("user" if is_own else "assistant", "\n".join(_texts(message)), place)
            for call in getattr(message, "tool_calls", ()):
                yield Event("call", call["args"], place, None, call["name"], call["id"])


def _blocks(message: BaseMessage) -> list[Any]:
    return [message.content] if isinstance(message.content, str) else list(message.content)


def _is_text(block: Any) -> bool:
    return isinstance(block, str) or block.get("type") == "text"


def _texts(message: BaseMessage) -> list[str]:
    return [block if isinstance(block, str) else block["text"] for block in _blocks(message) if _is_text(block)]


def _update(backlog: _Backlog, turns: dict[int, UserTurn]) -> dict[str, Any]:
    stamped = [_stamped(backlog.messages[place], turn) for place, turn in turns.items()]
    return {**backlog.saved, "messages": [each for each in stamped if each.id]}


def _stamped(message: BaseMessage, turn: UserTurn) -> BaseMessage:
    shown = iter(turn.around(_texts(message)))
    blocks = [
        block if not _is_text(block) else next(shown) if isinstance(block, str) else {**block, "text": next(shown)}
        for block in _blocks(message)
    ]
    return message.model_copy(update={"content": blocks[0] if isinstance(message.content, str) else blocks})


def _rewritten(request: ToolCallRequest, decision: Decision) -> ToolCallRequest:
    if decision.arguments == decision.proposed:
        return request
    return request.override(tool_call={**request.tool_call, "args": decision.arguments or {}})


def _refusal(request: ToolCallRequest, decision: Decision) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(decision.message, tool_call_id=call["id"], name=call["name"], status="error")


def _with_state(outcome: Outcome, request: ToolCallRequest, decision: Decision, backlog: _Backlog) -> Outcome:
    judged = decision.would or decision
    # A call with no time must not overwrite what one beside it has recorded.
    if judged.action == "run" and not judged.times:
        return outcome
    saved = backlog.saved
    if isinstance(outcome, ToolMessage):
        if decision.action == "run" and (line := remark(decision)):
            content = outcome.content
            longer = f"{content}\n{line}" if isinstance(content, str) else [*content, {"type": "text", "text": line}]
            outcome = outcome.model_copy(update={"content": longer})
        if decision.turn and decision.turn.answers:
            outcome = outcome.model_copy(update={"response_metadata": {**outcome.response_metadata, **saved}})
        return Command(update={"messages": [outcome], **saved})
    if isinstance(outcome, Command) and isinstance(outcome.update, dict) and outcome.graph is None:
        return replace(outcome, update={**outcome.update, **saved})
    return outcome
