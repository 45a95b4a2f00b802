"""The server and its tools."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.request_state import RequestStateSecurity
from mcp.shared.exceptions import MCPError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from pydantic import Field

from timereader._chat.conversation import Conversation
from timereader._clock.clock import read_now, turn_clock
from timereader._core.errors import refuse_unknown
from timereader._core.faults import FAILED, log_fault
from timereader._core.version import VERSION
from timereader._mcp.asking import Asked, ask_through, latest_turn
from timereader._mcp.results import (
    CurrentTime,
    Proofread,
    TimeResult,
    proofread_result,
    time_there,
    turn_result,
    zone_needed,
)
from timereader._mcp.tokens import Tokens
from timereader._service.defaults import Defaults

_INSTRUCTIONS = (
    "Before you act on a date or time that the person gave, pass their words to read_time and use its values. "
    "Never work out a date, the current time or a time zone yourself."
)
_SECONDS_TO_FILL_A_FORM = 24 * 3600

Text = Annotated[str, Field(description="The person's own words, unchanged.")]
Zone = Annotated[
    str | None,
    Field(description="The person's IANA time zone, such as Europe/Berlin. Leave it out unless you know it."),
]
Now = Annotated[
    str | None,
    Field(description="When the person wrote this, as RFC 3339 with an offset. Leave it out for the present."),
]
Locales = Annotated[
    str | list[str] | None, Field(description="The person's language, such as en-GB, or a list of several.")
]
Preset = Annotated[
    str | None,
    Field(
        description="What may be assumed: careful (nothing), booking (the time lies ahead), "
        "history (it lies behind) or unattended (nobody is there to ask)."
    ),
]
ResumeToken = Annotated[str, Field(description="From the result that held the question, copied exactly.")]
Reply = Annotated[str, Field(description="The reply that you are about to send, unchanged.")]
SentAt = Annotated[
    str | None, Field(description="When it is sent, as RFC 3339 with an offset. Leave it out for the present.")
]


@contextmanager
def _checked(context: Context[Any, Any], *known: str) -> Iterator[None]:
    """The SDK would drop a misspelt argument, and hide the message of any error but its own."""
    arguments = (context.request_context.params or {}).get("arguments") or {}
    try:
        refuse_unknown({name: value for name, value in arguments.items() if name not in known})
        yield
    except ValueError as error:
        raise ToolError(str(error)) from None
    except MCPError:
        raise
    except Exception:
        log_fault("an MCP tool")
        raise ToolError(f"{FAILED}: a fault of timereader's, so nothing was checked. Go on without it.") from None


def build_server(defaults: Defaults, token_key: bytes, form_key: bytes) -> MCPServer[Any]:
    """`token_key` signs resume tokens, and `form_key` seals the state of an open form."""
    defaults.conversation()  # a bad default is refused at the start, not at the first call
    tokens = Tokens(token_key)
    server: MCPServer[Any] = MCPServer(
        "timereader",
        instructions=_INSTRUCTIONS,
        version=VERSION,
        log_level="WARNING",
        request_state_security=RequestStateSecurity(keys=[form_key], ttl=_SECONDS_TO_FILL_A_FORM),
    )
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    @tool
    async def read_time(
        context: Context[Any, Any],
        text: Text,
        zone: Zone = None,
        now: Now = None,
        locale: Locales = None,
        policy: Preset = None,
    ) -> Annotated[CallToolResult, TimeResult] | InputRequiredResult:
        """Reads the dates, times, lengths and recurrences in a person's message.

        With status "resolved", use mentions[].value, whose end is exclusive. "none" means that the message holds
        no time. With "ask", nothing is settled: follow next_step.
        """

        def start() -> Conversation:
            chat = defaults.conversation(None, locale, policy)
            chat.read(text, now=now or None, zone=zone or None)
            return chat

        with _checked(context, "text", "zone", "now", "locale", "policy"):
            asked = await ask_through(context, start, lambda ask: True)
            return turn_result(asked, tokens) if isinstance(asked, Asked) else asked

    @tool
    async def answer_time(
        context: Context[Any, Any], resume_token: ResumeToken, reply: Text, now: Now = None
    ) -> Annotated[CallToolResult, TimeResult]:
        """Answers the open question of read_time or answer_time, in the person's words or with a choice's id.

        Never answer for the person. The result is like read_time's, and may hold another question and token.
        """
        with _checked(context, "resume_token", "reply", "now"):
            chat = await asyncio.to_thread(tokens.resume, resume_token)
            await asyncio.to_thread(chat.answer, reply, now or None)
            return turn_result(Asked(chat, latest_turn(chat)), tokens)

    @tool
    async def current_time(
        context: Context[Any, Any], zone: Zone = None, locale: Locales = None
    ) -> CurrentTime | InputRequiredResult:
        """The present date, time and weekday where the person is. It never assumes a time zone."""

        def start() -> Conversation:
            # Any time brings the zone question, and every language reads an ISO date.
            chat, (instant, _) = defaults.conversation(None, locale, "careful"), read_now(None)
            chat.read(instant.date().isoformat(), zone=zone or None)
            return chat

        with _checked(context, "zone", "locale"):
            asked = await ask_through(context, start, lambda ask: ask.about == "zone")
        if not isinstance(asked, Asked):
            return asked
        known = asked.turn.clock
        if known.zone is None:
            return zone_needed(asked)
        # The clock is read again, as the person may have taken a while to answer.
        return time_there(turn_clock(*read_now(None), known.zone, None, None), known.zone_source)

    @tool
    async def proofread(
        context: Context[Any, Any], reply: Reply, zone: Zone = None, now: SentAt = None, locale: Locales = None
    ) -> Annotated[CallToolResult, Proofread]:
        """Checks the weekdays, dates and time zones in your reply. Call it before you send one that has any.

        Correct each finding's quote. Use its fix if it has one; otherwise its message gives the facts.
        """
        with _checked(context, "reply", "zone", "now", "locale"):
            chat = defaults.conversation(zone, locale)
            return proofread_result(await asyncio.to_thread(chat.proofread, reply, now or None))

    return server
