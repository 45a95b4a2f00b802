"""The gate as a pydantic-ai capability. The conversation is kept in the metadata of the run's own messages."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self, Unpack
from uuid import uuid4

from pydantic_ai import DeferredToolRequests, DeferredToolResults, ModelRequestNode, RunContext, UserPromptNode
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ApprovalRequired, ToolFailed
from pydantic_ai.messages import ModelRequest, TextContent, ToolCallPart, ToolReturn, UserPromptPart
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.toolsets import AbstractToolset, FunctionToolset, ToolsetTool, WrapperToolset

from timereader._chat.conversation import Conversation
from timereader._core.limits import check_text
from timereader._core.turn import Ask
from timereader._gate.agents import KEY, Keeper, Options, remark
from timereader._gate.decision import Decision
from timereader._gate.tool import Tool


class TimeGate(AbstractCapability[Any]):
    """Reads each prompt and gates each tool call. A question ends the run with DeferredToolRequests."""

    def __init__(self, tools: Sequence[Tool] = (), **options: Unpack[Options]) -> None:
        self._keeper = Keeper(tools, options)
        self._start_run()

    def _start_run(self) -> None:
        self._chat: Conversation | None = None
        self._stored: str | None = None
        self._taken: set[str] = set()
        self._decided: dict[str, tuple[Decision, str | None]] = {}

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

    async def before_node_run(self, ctx: RunContext[Any], *, node: Any) -> Any:
        if isinstance(node, UserPromptNode) and node.deferred_tool_results:
            for metadata in node.deferred_tool_results.metadata.values():
                await self._take_answer(metadata)
        if isinstance(node, ModelRequestNode):
            node.request = await self._with_times(ctx, node.request)
        return node

    async def _with_times(self, ctx: RunContext[Any], request: ModelRequest) -> ModelRequest:
        if KEY in (request.metadata or {}):
            self._chat = self._keeper.chat((request.metadata or {})[KEY])
            return request  # it is being sent again
        chat, parts = self._conversation(ctx), list(request.parts)
        # A tool's extra content is also a user part; only the run's prompt is the person's.
        prompts = [i for i, part in enumerate(parts) if isinstance(part, UserPromptPart) and part.content == ctx.prompt]
        for index in prompts[-1:]:
            part = parts[index]
            assert isinstance(part, UserPromptPart)
            parts[index] = replace(part, content=await self._read(chat, part.content, ctx))
        if not prompts and chat.turn is None:
            await self._keeper.aread(chat, [], ctx.deps)
        saved = chat.dumps()
        if saved == self._stored and not prompts:
            return request
        self._stored = saved
        return replace(request, parts=parts, metadata={**(request.metadata or {}), KEY: saved})

    async def _read(self, chat: Conversation, content: str | Sequence[Any], ctx: RunContext[Any]) -> Any:
        items: list[Any] = [content] if isinstance(content, str) else list(content)
        places = [index for index, item in enumerate(items) if isinstance(item, str | TextContent)]
        texts = [getattr(items[index], "content", items[index]) for index in places]
        turn = await self._keeper.aread(chat, texts, ctx.deps)
        for index, text in zip(places, turn.around(texts), strict=True):
            item = items[index]
            items[index] = replace(item, content=text) if isinstance(item, TextContent) else text
        return items[0] if isinstance(content, str) else items

    def _conversation(self, ctx: RunContext[Any]) -> Conversation:
        if self._chat is None:
            stored = ((message.metadata or {}).get(KEY) for message in reversed(ctx.messages))
            self._stored = next(filter(None, stored), None)
            self._chat = self._keeper.chat(self._stored)
        return self._chat

    async def _take_answer(self, metadata: object) -> None:
        """Every call that waited carries the same answer, which counts once."""
        answer = metadata.get(KEY) if isinstance(metadata, dict) else None
        if answer and "reply" in answer and answer["id"] not in self._taken:
            self._taken.add(answer["id"])
            self._chat = self._keeper.chat(answer["chat"])
            await self._chat.aanswer(answer["reply"], self._keeper.now())

    async def wrap_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: Any, handler: Any
    ) -> Any:
        tool = self._keeper.tool(tool_def.name, tool_def.parameters_json_schema)
        if not tool.times or tool_def.kind == "external":
            return await handler(args)
        await self._take_answer(ctx.tool_call_metadata)
        chat = self._conversation(ctx)
        if chat.turn is None:
            await self._keeper.aread(chat, [], ctx.deps)
        decision = self._keeper.check(chat, tool, args)
        self._keeper.record(decision)
        self._decided[call.tool_call_id] = decision, chat.dumps() if decision.ask else None
        if decision.action == "refuse":
            raise ToolFailed(decision.message or "")
        # A run cannot pause while it validates, and words such as "at 7" would not pass; it pauses before it executes.
        return decision.proposed if decision.ask else await handler(decision.arguments)

    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return _GatedToolset(toolset, self)


@dataclass
class _GatedToolset(WrapperToolset[Any]):
    """Pauses here, after every hook and before the tool, so that an answer never passes for anyone's approval."""

    gate: TimeGate

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        tools = await super().get_tools(ctx)
        names = set(tools)
        # A function that its `prepare` hides for this step is still the agent's.
        self.wrapped.apply(lambda leaf: names.update(leaf.tools if isinstance(leaf, FunctionToolset) else ()))
        self.gate._keeper.check_names(names)
        return tools

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        decided = self.gate._decided.get(ctx.tool_call_id or "")
        if decided is None:
            return await super().call_tool(name, tool_args, ctx, tool)
        decision, saved = decided
        if isinstance(ctx.tool_call_metadata, dict) and KEY in ctx.tool_call_metadata:
            ctx = replace(ctx, tool_call_approved=ctx.tool_call_metadata[KEY]["was_approved"])
        if decision.ask:
            ask = decision.ask.model_dump(mode="json")
            raise ApprovalRequired({KEY: {"ask": ask, "chat": saved, "was_approved": ctx.tool_call_approved}})
        try:
            result = await super().call_tool(name, tool_args, ctx, tool)
        except ApprovalRequired:
            # The answers are in no message yet, and must last through the tool's own pause.
            last = ctx.messages[-1]
            last.metadata = {**(last.metadata or {}), KEY: self.gate._conversation(ctx).dumps()}
            raise
        return _with_remark(result, remark(decision))


def _waiting(output: object) -> dict[str, dict[str, Any]]:
    metadata = output.metadata if isinstance(output, DeferredToolRequests) else {}
    return {call: held[KEY] for call, held in metadata.items() if KEY in held}


def _with_remark(result: Any, line: str) -> Any:
    if not line:
        return result
    if isinstance(result, str):
        return f"{result}\n{line}"
    whole = result if isinstance(result, ToolReturn) else ToolReturn(result)
    content = [whole.content] if isinstance(whole.content, str) else list(whole.content or ())
    return replace(whole, content=[*content, line])
