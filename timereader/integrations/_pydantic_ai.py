"""The gate as a pydantic-ai capability."""

import json
import re
from collections.abc import AsyncIterable, Callable, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Self, Unpack
from uuid import uuid4

from pydantic_ai import DeferredToolRequests, DeferredToolResults, ModelRetry, RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ApprovalRequired, RetryModelRequest, ToolFailed
from pydantic_ai.messages import (
    AgentStreamEvent,
    FinalResultEvent,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    PartEndEvent,
    ToolCallPart,
    ToolReturn,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.output import OutputContext
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.toolsets import AbstractToolset, FunctionToolset, ToolsetTool, WrapperToolset

from timereader import Ask
from timereader._core.faults import log_fault
from timereader._core.names import is_named, words_of
from timereader.integrations import Additions, Gate, GatedChat, Options, message_for_model
from timereader.integrations import _pydantic_ai_messages as history
from timereader.integrations._arguments import as_object
from timereader.integrations._extras import KEY, PROVIDER_CALLS_MCP, check_answer
from timereader.integrations._gated_chat import enclosing_chat
from timereader.integrations._pydantic_ai_runs import calling_run, can_show_a_pause, output_functions
from timereader.tools import Decision, Tool


class TimeGate(AbstractCapability[Any]):
    """Hears every message and gates each tool call. A question ends the run with DeferredToolRequests.

    With `pause=False` the model puts it instead. That is the default under a UI adapter.
    """

    def __init__(self, tools: Sequence[Tool] = (), *, pause: bool | None = None, **options: Unpack[Options]) -> None:
        if pause is not None and not isinstance(pause, bool):
            raise ValueError(f"pause must be True, False or None, not {pause!r:.40}")
        self._gate, self._pauses = Gate(tools, **options), pause
        self._uses_timestamps, self._only_logs = options.get("now") is None, options.get("log_only", False)
        self._start_run()

    def _start_run(self) -> None:
        self._chat: GatedChat | None = None
        self._outer = enclosing_chat()
        self._marked: ModelMessage | None = None
        self._taken_answers: set[str] = set()
        # Each call's decision, and the saved chat if it has a question.
        self._decided: dict[str, tuple[Decision, str | None]] = {}
        self._functions: dict[str, Callable[..., Any]] = {}
        self._sent_by_tools: list[object] = []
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
        """The `deferred_tool_results` that resume a run with the person's answer."""
        waiting = _waiting(requests)
        check_answer(reply, waiting)
        answer = {"id": uuid4().hex, "chat": next(iter(waiting.values()))["chat"], "reply": reply}
        return DeferredToolResults(
            approvals=dict.fromkeys(waiting, True),
            metadata={call: {KEY: answer | {"was_approved": held["was_approved"]}} for call, held in waiting.items()},
        )

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        own = copy(self)
        own._start_run()
        if own._outer is None and (caller := calling_run(ctx)):
            own._outer = await self._chat_of_ungated(caller, ctx.deps)
        return own

    async def _chat_of_ungated(self, caller: RunContext[Any], deps: object) -> GatedChat:
        """The person's words are in the history of the agent that runs this one."""
        chat = self._gate.open(context=deps)
        try:
            events = list(history.events_of(caller.messages, 0, (), self._uses_timestamps))
        except Exception:
            log_fault("reading the history of the calling agent")
            return chat
        # Speaker by speaker, as they came: no gate has stamped them, so each message is new.
        for _, spoken in groupby(events, key=lambda event: event.role == "user"):
            await chat.acatch_up(spoken)
        return chat

    async def process_history(self, ctx: RunContext[Any], messages: list[ModelMessage]) -> list[ModelMessage]:
        """Every way of running an agent comes through here, before each request to the model."""
        chat, additions = await self._catch_up(ctx, messages)
        history.add_in_place(messages, additions)
        self._save(chat, messages)
        return [*map(history.without_saved_chat, messages[:-1]), *messages[-1:]]

    def _open(self, ctx: RunContext[Any], saved: str | None) -> GatedChat:
        with self._outer.running_tool() if self._outer else nullcontext():
            self._chat = self._gate.open(saved, ctx.deps)
        return self._chat

    async def _catch_up(
        self, ctx: RunContext[Any], messages: list[ModelMessage]
    ) -> tuple[GatedChat, dict[int, Additions]]:
        saved, first = history.load(messages)
        chat = self._chat
        # With nothing saved, another capability has rewritten the history, and it is heard anew.
        if chat is None or saved is None:
            chat = self._open(ctx, saved)
            first = 0 if chat.is_new else first
        return chat, await chat.acatch_up(
            history.events_of(messages, first, self._sent_by_tools, self._uses_timestamps)
        )

    def _save(self, chat: GatedChat, messages: list[ModelMessage]) -> None:
        """A run leaves one saved chat, on the latest message that it has heard."""
        if self._marked:
            self._marked.metadata = history.without_saved_chat(self._marked).metadata
        if messages:
            self._marked = messages[-1]
            history.save(self._marked, chat.dumps())

    async def _caught_up(self, ctx: RunContext[Any]) -> GatedChat:
        chat, _ = await self._catch_up(ctx, ctx.messages)
        self._save(chat, ctx.messages)
        return chat

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        if any(tool.kind == "mcp_server" for tool in request_context.model_request_parameters.native_tools):
            self._gate.warn_once(PROVIDER_CALLS_MCP)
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
        told = self._chat and self._chat.proofread(response.text or "")
        if told and not (self._draft or response.tool_calls or request_context.streaming):
            self._draft = [response, ModelRequest([UserPromptPart(told)])]
            raise RetryModelRequest
        return response

    async def _with_answer(self, ctx: RunContext[Any], chat: GatedChat) -> GatedChat:
        """Every call that waited carries the same answer, which counts once."""
        answer = ctx.tool_call_metadata.get(KEY) if isinstance(ctx.tool_call_metadata, dict) else None
        if answer and "reply" in answer and answer["id"] not in self._taken_answers:
            self._taken_answers.add(answer["id"])
            chat = self._open(ctx, answer["chat"])
            await chat.aanswer(answer["reply"])
        return chat

    async def wrap_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: Any, handler: Any
    ) -> Any:
        chat = await self._with_answer(ctx, await self._caught_up(ctx))
        hints = {"readOnlyHint": getattr(tool_def.annotations, "read_only", None)}
        tool = self._gate.tool(
            tool_def.name, tool_def.parameters_json_schema, hints, self._functions.get(tool_def.name)
        )
        if as_object(args) is None:
            return await handler(args)  # the framework has its own words, and its own count of retries, for bad JSON
        decision = chat.check(tool, args, call.tool_call_id)
        self._save(chat, ctx.messages)
        self._decided[call.tool_call_id] = decision, chat.dumps() if decision.ask else None
        pauses = can_show_a_pause(ctx, chat.is_nested) if self._pauses is None else self._pauses
        # A run cannot pause while it validates, and words such as "at 7" would not pass; it pauses before it executes.
        if decision.ask and pauses and tool_def.kind != "external":
            return decision.proposed
        if decision.action != "run":
            raise ToolFailed(message_for_model(decision))
        return await handler(args if decision.arguments == decision.proposed else decision.arguments)

    async def wrap_output_validate(
        self, ctx: RunContext[Any], *, output_context: OutputContext, output: Any, handler: Any
    ) -> Any:
        """An output function acts as a tool does. A run cannot pause for it, so the model puts any question."""
        if not (output_context.has_function and output_context.object_def) or as_object(output) is None:
            return await handler(output)
        chat, name = await self._caught_up(ctx), output_context.function_name or "output"
        tool = self._gate.tool(name, output_context.object_def.json_schema, function=output_functions(ctx).get(name))
        call_id = output_context.tool_call.tool_call_id if output_context.tool_call else None
        decision = chat.preview(tool, output) if ctx.partial_output else chat.check(tool, output, call_id)
        self._save(chat, ctx.messages)
        if decision.action != "run":
            raise ModelRetry(message_for_model(decision))
        return await handler(output if decision.arguments == decision.proposed else decision.arguments)

    @property
    def has_wrap_run_event_stream(self) -> bool:
        """A stream is wrapped if there is one. True would make every run stream."""
        return False

    async def wrap_run_event_stream(
        self, ctx: RunContext[Any], *, stream: AsyncIterable[AgentStreamEvent]
    ) -> AsyncIterable[AgentStreamEvent]:
        """`run_stream` cannot retry once it has its FinalResultEvent, so that waits until the call is known to run."""
        final: FinalResultEvent | None = None
        async for event in super().wrap_run_event_stream(ctx, stream=stream):
            if isinstance(event, FinalResultEvent) and self._timed_output(ctx, event.tool_name):
                final = event
                continue
            yield event
            if final and isinstance(event, PartEndEvent) and isinstance(call := event.part, ToolCallPart):
                tool = self._timed_output(ctx, final.tool_name)
                if not (tool and self._chat) or self._chat.preview(tool, call.args or {}).action == "run":
                    yield final
                final = None

    def _timed_output(self, ctx: RunContext[Any], tool_name: str | None) -> Tool | None:
        """The output function behind an output tool, if it may take a time. Other outputs stream as they come."""
        functions = output_functions(ctx) if tool_name and not self._only_logs else {}
        if not functions or (definition := ctx.output_tools.get(tool_name or "")) is None:
            return None
        name = next((name for name in functions if definition.name.endswith(name)), next(iter(functions)))
        schema = definition.parameters_json_schema
        tool = self._gate.tool(name, schema, function=functions[name])
        keys = re.findall(r'"(\w+)": \{', json.dumps(schema, default=str))
        return tool if tool.times or any(is_named("timely", words_of(key)) for key in keys) else None

    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return _GatedToolset(toolset, self)


@dataclass
class _GatedToolset(WrapperToolset[Any]):
    """Pauses here, after every hook and before the tool, so that an answer never passes for anyone's approval."""

    capability: TimeGate

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        tools = await super().get_tools(ctx)
        leaves: list[AbstractToolset[Any]] = []
        self.wrapped.apply(leaves.append)
        own = [tool for leaf in leaves if isinstance(leaf, FunctionToolset) for tool in leaf.tools.values()]
        # A toolset may rename a tool, but leaves it its validator.
        functions = {id(tool.function_schema.validator): tool.function for tool in own}
        for name, tool in tools.items():
            if function := functions.get(id(tool.args_validator)):
                self.capability._functions[name] = function
        # A function that its `prepare` hides for this step is still the agent's.
        names = {*tools, *self.capability._functions, *(tool.name for tool in own)}
        self.capability._gate.check_names({*names, *output_functions(ctx)})
        return tools

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        chat, decided = self.capability._chat, self.capability._decided.get(ctx.tool_call_id or "")
        if decided is None or chat is None:
            return await super().call_tool(name, tool_args, ctx, tool)
        decision, saved = decided
        if isinstance(ctx.tool_call_metadata, dict) and KEY in ctx.tool_call_metadata:
            ctx = replace(ctx, tool_call_approved=ctx.tool_call_metadata[KEY]["was_approved"])
        if decision.ask:
            ask = decision.ask.model_dump(mode="json")
            raise ApprovalRequired({KEY: {"ask": ask, "chat": saved, "was_approved": ctx.tool_call_approved}})
        with chat.running_tool():
            result = await super().call_tool(name, tool_args, ctx, tool)
        if isinstance(result, ToolReturn):
            result = replace(result, return_value=chat.localize(result.return_value))
        else:
            result = chat.localize(result)
        result = _with_note(result, message_for_model(decision))
        if isinstance(result, ToolReturn) and result.content:
            self.capability._sent_by_tools.append(result.content)
        return result


def _waiting(output: object) -> dict[str, dict[str, Any]]:
    metadata = output.metadata if isinstance(output, DeferredToolRequests) else {}
    return {call: held[KEY] for call, held in metadata.items() if KEY in held}


def _with_note(result: Any, line: str) -> Any:
    if not line:
        return result
    if isinstance(result, str):
        return f"{result}\n{line}"
    whole = result if isinstance(result, ToolReturn) else ToolReturn(result)
    content = [whole.content] if isinstance(whole.content, str) else list(whole.content or ())
    return replace(whole, content=[*content, line])
