"""The gate around a client of the `mcp` package, for servers that someone else wrote."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from typing import Any

from mcp.types import CallToolResult, PaginatedRequestParams, TextContent

from timereader._chat.conversation import Conversation, advance_async, inside
from timereader._core.turn import Ask
from timereader._gate.decision import Decision
from timereader._schema.tool import Tool
from timereader.integrations._keeper import Keeper, remark, unasked


class GatedClient:
    """A `Client` or `ClientSession` whose `call_tool` is checked against `chat`, which also hears each result.

    `ask` puts a question to the person and returns their reply. Without it, the model is told to ask.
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
        inside(chat)
        self._client, self._chat, self._ask = client, chat, ask
        self._keeper = Keeper(
            tools, {"now": now, "log_only": log_only, "on_decision": on_decision, "localize": localize}
        )
        self._tools: dict[str, Tool] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__.get("_client"), name)

    async def call_tool(self, name: str, arguments: dict[str, Any] | None = None, *more: Any, **options: Any) -> Any:
        chat, keeper, tool = self._chat, self._keeper, await self._tool(name)
        while (decision := keeper.check(chat, tool, arguments or {})).ask and self._ask:
            keeper.record(decision)
            reply = self._ask(decision.ask)
            reply = await reply if inspect.isawaitable(reply) else reply
            await advance_async(chat, keeper.answering(chat, reply, None))
        keeper.record(decision)
        if decision.arguments is None:
            return CallToolResult(content=[TextContent(type="text", text=unasked(decision))], is_error=True)
        sent = arguments if decision.arguments == decision.proposed else decision.arguments
        result = await self._client.call_tool(name, sent, *more, **options)
        if not isinstance(result, CallToolResult):
            return result
        texts = [block.text for block in result.content if isinstance(block, TextContent)]
        heard = {"error": texts} if result.is_error else texts or result.structured_content
        await chat.aobserve("tool", heard, tool=name)
        if keeper.localizes:
            # Structured content must keep to its tool's schema.
            content = [
                keeper.localized(chat, each) if isinstance(each, TextContent) else each for each in result.content
            ]
            result = result.model_copy(update={"content": content})
        line = remark(decision)
        return (
            result.model_copy(update={"content": [*result.content, TextContent(type="text", text=line)]})
            if line
            else result
        )

    async def _tool(self, name: str) -> Tool:
        """A name that is not known has the list fetched again, since a server's tools may change."""
        if name not in self._tools:
            listed, cursor = dict[str, Tool](), None
            takes_cursor = "cursor" in inspect.signature(self._client.list_tools).parameters
            while True:
                paging = {"cursor": cursor} if takes_cursor else {"params": PaginatedRequestParams(cursor=cursor)}
                page = await self._client.list_tools(**paging if cursor else {})
                listed |= {
                    each.name: self._keeper.tool(each.name, each.input_schema, each.annotations) for each in page.tools
                }
                if not (cursor := page.next_cursor):
                    break
            self._keeper.check_names(listed)
            self._tools = listed
        return self._tools.get(name) or self._keeper.tool(name, {})
