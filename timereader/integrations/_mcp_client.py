"""The gate around a client of the `mcp` package, for servers that someone else wrote."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from typing import Any

from mcp.types import CallToolResult, PaginatedRequestParams, TextContent

from timereader import Ask, Conversation
from timereader.integrations import Event, Gate, message_for_model
from timereader.tools import Decision, Tool


class GatedClient:
    """A `Client` or `ClientSession` whose `call_tool` is checked against `chat`, which also hears each result.

    `ask` puts a question to the person and returns their answer. Without it, the model is told to ask.
    """

    def __init__(
        self,
        client: Any,
        chat: Conversation,
        tools: Sequence[Tool] = (),
        *,
        ask: Callable[[Ask], str | Awaitable[str]] | None = None,
        now: Callable[[], datetime | str] | None = None,
        log_only: bool = False,
        on_decision: Callable[[Decision], object] | None = None,
        localize: bool = False,
    ) -> None:
        if not isinstance(chat, Conversation):
            raise ValueError(f"chat must be a Conversation, not {type(chat).__name__}")
        self._client, self._conversation, self._ask = client, chat, ask
        self._gate = Gate(tools, now=now, log_only=log_only, on_decision=on_decision, localize=localize)
        self._tools: dict[str, Tool] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__.get("_client"), name)

    async def call_tool(self, name: str, arguments: dict[str, Any] | None = None, *more: Any, **options: Any) -> Any:
        chat, tool = self._gate.open(self._conversation), await self._tool(name)
        while (decision := chat.check(tool, arguments or {})).ask and self._ask:
            answer = self._ask(decision.ask)
            await chat.aanswer(await answer if inspect.isawaitable(answer) else answer)
        message = message_for_model(decision)
        if decision.arguments is None:
            return CallToolResult(content=[TextContent(type="text", text=message)], is_error=True)
        sent = arguments if decision.arguments == decision.proposed else decision.arguments
        result = await self._client.call_tool(name, sent, *more, **options)
        if not isinstance(result, CallToolResult):
            return result
        texts = [block.text for block in result.content if isinstance(block, TextContent)]
        await chat.acatch_up([Event("tool", texts or result.structured_content, tool=name, is_error=result.is_error)])
        # Structured content must keep to its tool's schema.
        content = [chat.localize(block) if isinstance(block, TextContent) else block for block in result.content]
        note = [TextContent(type="text", text=message)] if message else []
        return result.model_copy(update={"content": [*content, *note]})

    async def _tool(self, name: str) -> Tool:
        """A name that is not known has the list fetched again, since a server's tools may change."""
        if name not in self._tools:
            listed, cursor = dict[str, Tool](), None
            takes_cursor = "cursor" in inspect.signature(self._client.list_tools).parameters
            while True:
                paging = {"cursor": cursor} if takes_cursor else {"params": PaginatedRequestParams(cursor=cursor)}
                page = await self._client.list_tools(**paging if cursor else {})
                for tool in page.tools:
                    listed[tool.name] = self._gate.tool(tool.name, tool.input_schema, tool.annotations)
                if not (cursor := page.next_cursor):
                    break
            self._gate.check_names(listed)
            self._tools = listed
        return self._tools.get(name) or self._gate.tool(name, {})
