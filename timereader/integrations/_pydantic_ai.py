"""The gate as a pydantic-ai capability. The conversation is kept in the metadata of the run's own messages."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, Unpack
from uuid import uuid4

from pydantic_ai import DeferredToolRequests, DeferredToolResults, ModelRetry, RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ApprovalRequired, RetryModelRequest, ToolFailed
from pydantic_ai.messages import (
    BaseToolCallPart,
    BaseToolReturnPart,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextContent,
    TextPart,
    ToolCallPart,
    ToolReturn,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.output import OutputContext
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.toolsets import AbstractToolset, FunctionToolset, ToolsetTool, WrapperToolset

from timereader._chat.conversation import Conversation, advance_async
from timereader._core.limits import check_text
from timereader._core.turn import Ask
from timereader._formats.history import Event
from timereader._gate.decision import Decision
from timereader._gate.wording import without_notes
from timereader._schema.formats import exact_schema
from timereader._schema.tool import Tool
from timereader.integrations._keeper import (
    KEY,
    Keeper,
    Options,
    UserTurn,
    enclosing_chat,
    remark,
    running_a_tool,
    unasked,
)

# How many parts of its own message the saved conversation has heard.
_HEARD = "timereader_heard"


class TimeGate(AbstractCapability[Any]):
    """Hears every message and gates each tool call. A question ends the run with DeferredToolRequests."""

    def __init__(self, tools: Sequence[Tool] = (), **options: Unpack[Options]) -> None:
        self._keeper = Keeper(tools, options)
        self._start_run()

    def _start_run(self) -> None:
        self._chat: Conversation | None = None
        self._outer = enclosing_chat()
        self._marked: ModelMessage | None = None
        self._taken: set[str] = set()
        self._decided: dict[str, tuple[Decision, str | None]] = {}
        self._functions: dict[str, Any] = {}
        # What tools sent down the person's channel.
        self._tool_content: list[object] = []
        # A reply with slips and our words on it, while the model writes it again.
        self._draft: list[ModelMessage] = []

    @classmethod
    def get_serialization_name(cls) -> str | None:
        return None

    def question(self, output: object) -> Ask | None:
        """The question that a run's output waits on, if any."""
        waiting = _waiting(output)
        return Ask.model_validate(next(iter(waiting.values()))["ask"]) if waiting else None

    def answer(self, requests: DeferredToolRequests | None, reply: str) -> DeferredToolResults:
        """The `deferred_tool_results` that resume a run with the person's reply."""
        check_text(reply, "reply")
        waiting = _waiting(requests)
        if not waiting:
            raise ValueError("there is no open question to answer")
        answer = {"id": uuid4().hex, "chat": next(iter(waiting.values()))["chat"], "reply": reply}
        return DeferredToolResults(
            approvals=dict.fromkeys(waiting, True),
            metadata={call: {KEY: answer | {"was_approved": held["was_approved"]}} for call, held in waiting.items()},
        )

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        own = copy(self)
        own._start_run()
        return own

    async def process_history(self, ctx: RunContext[Any], messages: list[ModelMessage]) -> list[ModelMessage]:
        """Every way of running an agent comes through here, before each request to the model."""
        turns = await self._catch_up(ctx, messages)
        places = iter(range(sum(len(each.parts) for each in messages)))
        for message in messages:
            # In place, since a run's `conversation` keeps the original of a message that a processor replaces.
            message.parts = [  # type: ignore[assignment]
                _stamped(part, turns[at]) if (at := next(places)) in turns else part for part in message.parts
            ]
        self._save(messages[-1])
        return [*map(_without_ours, messages[:-1]), messages[-1]]

    async def _catch_up(self, ctx: RunContext[Any], messages: list[ModelMessage]) -> dict[int, UserTurn]:
        """Hears what follows the last saved conversation. An event's place is its part's among all the parts."""
        marked = next((at for at in reversed(range(len(messages))) if KEY in (messages[at].metadata or {})), None)
        first, saved = 0, self._outer.dumps() if self._outer else None
        if marked is not None:
            metadata = messages[marked].metadata or {}
            first = sum(len(each.parts) for each in messages[:marked]) + metadata.get(
                _HEARD, len(messages[marked].parts)
            )
            saved = metadata[KEY]
        # With no mark, another capability has rewritten the history, and it is heard anew.
        if self._chat is None or marked is None:
            self._chat = self._keeper.chat(saved)
        parts = [part for message in messages for part in message.parts]
        hearing = self._keeper.hearing(self._chat, list(self._events(parts, first)), ctx.deps, self._outer is not None)
        return await advance_async(self._chat, hearing)

    def _events(self, parts: list[Any], first: int) -> Iterator[Event]:
        for place, part in enumerate(parts[first:], first):
            if isinstance(part, UserPromptPart):
                text = "\n".join(_texts(part.content).values())
                if part.content in self._tool_content or (text and not without_notes(text).strip()):
                    yield Event("tool", text, place)
                else:
                    yield Event("user", text, place, None if self._keeper.has_own_clock else part.timestamp)
            elif isinstance(part, TextPart):
                yield Event("assistant", part.content, place)
            elif isinstance(part, BaseToolCallPart):
                yield Event("call", part.args or {}, place, None, part.tool_name, part.tool_call_id)
            elif isinstance(part, BaseToolReturnPart):
                is_error = part.outcome != "success"
                content = part.content if isinstance(part.content, str) else part.model_response_str()
                yield Event("tool", content, place, None, part.tool_name, part.tool_call_id, is_error)

    def _save(self, message: ModelMessage) -> None:
        """A run leaves one saved conversation, on the latest message that it has heard."""
        assert self._chat
        if self._marked:
            self._marked.metadata = _without_ours(self._marked).metadata
        self._marked = message
        message.metadata = {**(message.metadata or {}), KEY: self._chat.dumps(), _HEARD: len(message.parts)}

    async def _conversation(self, ctx: RunContext[Any]) -> Conversation:
        await self._catch_up(ctx, ctx.messages)
        if ctx.messages:
            self._save(ctx.messages[-1])
        assert self._chat
        return self._chat

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        if any(tool.kind == "mcp_server" for tool in request_context.model_request_parameters.native_tools):
            self._keeper.warn_once("the tools of an MCP server that the model's provider calls are not gated")
        self._draft = []
        return request_context

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        messages = [*request_context.messages, *self._draft]
        return replace(request_context, messages=messages) if self._draft else request_context

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        """A second attempt leaves the history clean and spends none of the agent's retries. A stream is already out."""
        if self._keeper.proofreads and self._chat:
            told = self._keeper.proofread(self._chat, response.text or "")
            if told and not (self._draft or response.tool_calls or request_context.streaming):
                self._draft = [response, ModelRequest([UserPromptPart(told)])]
                raise RetryModelRequest
        return response

    async def _take_answer(self, metadata: object) -> None:
        """Every call that waited carries the same answer, which counts once."""
        answer = metadata.get(KEY) if isinstance(metadata, dict) else None
        if answer and "reply" in answer and answer["id"] not in self._taken:
            self._taken.add(answer["id"])
            self._chat = chat = self._keeper.chat(answer["chat"])
            await advance_async(chat, self._keeper.answering(chat, answer["reply"], None))

    def _tool(self, definition: ToolDefinition) -> Tool:
        # A toolset may have put a prefix before the function's name.
        names = (name for name in self._functions if definition.name == name or definition.name.endswith(f"_{name}"))
        function = self._functions.get(max(names, key=len, default=""))
        schema, hints = (
            definition.parameters_json_schema,
            {"readOnlyHint": getattr(definition.annotations, "read_only", None)},
        )
        return self._keeper.tool(definition.name, schema, hints, exact_schema(function, schema))

    async def wrap_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: Any, handler: Any
    ) -> Any:
        await self._conversation(ctx)
        await self._take_answer(ctx.tool_call_metadata)
        assert self._chat
        decision = self._keeper.check(self._chat, self._tool(tool_def), args)
        if decision.code == "unreadable" and not decision.proposed:
            return await handler(args)  # the framework has its own words, and its own count of retries, for bad JSON
        self._keeper.record(decision)
        self._save(ctx.messages[-1])
        self._decided[call.tool_call_id] = decision, self._chat.dumps() if decision.ask else None
        if decision.action == "refuse" or (decision.ask and tool_def.kind == "external"):
            raise ToolFailed(unasked(decision))
        # A run cannot pause while it validates, and words such as "at 7" would not pass; it pauses before it executes.
        if decision.ask:
            return decision.proposed
        return await handler(args if decision.arguments == decision.proposed else decision.arguments)

    async def wrap_output_validate(
        self, ctx: RunContext[Any], *, output_context: OutputContext, output: Any, handler: Any
    ) -> Any:
        """An output function acts as a tool does. A run cannot pause for it, so the model puts any question."""
        if not (output_context.has_function and output_context.object_def):
            return await handler(output)
        chat, schema = await self._conversation(ctx), output_context.object_def.json_schema
        tool = self._keeper.tool(output_context.function_name or "output", schema)
        decision = self._keeper.check(copy(chat) if ctx.partial_output else chat, tool, output)
        if decision.code == "unreadable" and not decision.proposed:
            return await handler(output)
        if not ctx.partial_output:
            self._keeper.record(decision)
            self._save(ctx.messages[-1])
        if decision.action != "run":
            raise ModelRetry(unasked(decision))
        return await handler(output if decision.arguments == decision.proposed else decision.arguments)

    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return _GatedToolset(toolset, self)


@dataclass
class _GatedToolset(WrapperToolset[Any]):
    """Pauses here, after every hook and before the tool, so that an answer never passes for anyone's approval."""

    gate: TimeGate

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        tools, functions = await super().get_tools(ctx), self.gate._functions

        def note(leaf: AbstractToolset[Any]) -> None:
            if isinstance(leaf, FunctionToolset):
                functions.update({name: tool.function for name, tool in leaf.tools.items()})

        # A function that its `prepare` hides for this step is still the agent's.
        self.wrapped.apply(note)
        self.gate._keeper.check_names({*tools, *functions})
        return tools

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        decided = self.gate._decided.get(ctx.tool_call_id or "")
        if decided is None or self.gate._chat is None:
            return await super().call_tool(name, tool_args, ctx, tool)
        decision, saved = decided
        if isinstance(ctx.tool_call_metadata, dict) and KEY in ctx.tool_call_metadata:
            ctx = replace(ctx, tool_call_approved=ctx.tool_call_metadata[KEY]["was_approved"])
        if decision.ask:
            ask = decision.ask.model_dump(mode="json")
            raise ApprovalRequired({KEY: {"ask": ask, "chat": saved, "was_approved": ctx.tool_call_approved}})
        with running_a_tool(self.gate._chat):
            result = await super().call_tool(name, tool_args, ctx, tool)
        localized = partial(self.gate._keeper.localized, self.gate._chat)
        if not isinstance(result, ToolReturn):
            result = localized(result)
        elif self.gate._keeper.localizes:
            result = replace(result, return_value=localized(result.return_value))
        result = _with_remark(result, remark(decision))
        if isinstance(result, ToolReturn) and result.content:
            self.gate._tool_content.append(result.content)
        return result


def _waiting(output: object) -> dict[str, dict[str, Any]]:
    metadata = output.metadata if isinstance(output, DeferredToolRequests) else {}
    return {call: held[KEY] for call, held in metadata.items() if KEY in held}


def _without_ours(message: ModelMessage) -> ModelMessage:
    """Only the latest saved conversation is needed, and each may be tens of kilobytes."""
    if KEY not in (message.metadata or {}):
        return message
    rest = {key: each for key, each in (message.metadata or {}).items() if key not in (KEY, _HEARD)}
    return replace(message, metadata=rest or None)


def _texts(content: str | Sequence[Any]) -> dict[int, str]:
    items = [content] if isinstance(content, str) else content
    texts = (item.content if isinstance(item, TextContent) else item for item in items)
    return {at: text for at, text in enumerate(texts) if isinstance(text, str)}


def _stamped(part: Any, turn: UserTurn) -> UserPromptPart:
    texts = _texts(part.content)
    items: list[Any] = [part.content] if isinstance(part.content, str) else list(part.content)
    for at, text in zip(texts, turn.around(list(texts.values())), strict=True):
        items[at] = replace(items[at], content=text) if isinstance(items[at], TextContent) else text
    return UserPromptPart(items[0] if isinstance(part.content, str) else items, timestamp=part.timestamp)


def _with_remark(result: Any, line: str) -> Any:
    if not line:
        return result
    if isinstance(result, str):
        return f"{result}\n{line}"
    whole = result if isinstance(result, ToolReturn) else ToolReturn(result)
    content = [whole.content] if isinstance(whole.content, str) else list(whole.content or ())
    return replace(whole, content=[*content, line])
