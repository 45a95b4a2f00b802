"""Putting a conversation's questions to the person through elicitation, on either protocol."""

import asyncio
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from mcp.server.mcpserver import Context
from mcp.shared.exceptions import MCPError
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult

from timereader._chat.conversation import Conversation
from timereader._core.turn import Ask, Turn

Stop = Literal["declined", "cancelled"]
# From this version on a server cannot call the client. It returns its question, and is called again.
_FIRST_STATELESS_PROTOCOL = "2026-07-28"
_FIRST_TITLED_OPTIONS = "2025-11-25"
# The SDK's client gives up after ten rounds.
_MAX_QUESTIONS = 8
_KEY = "time"


class Asked(NamedTuple):
    """Where the asking ended. `stop` is set if the person would not answer."""

    chat: Conversation
    turn: Turn
    stop: Stop | None = None


async def ask_through(
    context: Context[Any, Any], start: Callable[[], Conversation], wants: Callable[[Ask], bool]
) -> Asked | InputRequiredResult:
    """Asks each question that `wants` takes. A client that cannot ask gets the turn with its question open.

    The SDK's own resolvers ask a fixed set of questions, and here each answer decides the next one.
    """
    is_stateless = (context.protocol_version or "") >= _FIRST_STATELESS_PROTOCOL
    response: object = None
    if is_stateless and context.request_state:
        # The saved conversation holds the clock, which so stays frozen. The SDK seals it on the wire.
        rounds, _, saved = context.request_state.partition(" ")
        chat, count = Conversation.loads(saved), int(rounds)
        response = (context.input_responses or {}).get(_KEY)
    else:
        chat, count = await asyncio.to_thread(start), 0
    while True:
        if isinstance(response, ElicitResult):
            if response.action != "accept":
                return Asked(chat, latest_turn(chat), "declined" if response.action == "decline" else "cancelled")
            await asyncio.to_thread(chat.answer, _reply(response))
        turn = latest_turn(chat)
        if not (turn.ask and wants(turn.ask) and count < _MAX_QUESTIONS and _has_forms(context)):
            return Asked(chat, turn)
        form, count = _form(turn.ask, context.protocol_version or ""), count + 1
        if is_stateless:
            requests = {_KEY: ElicitRequest(params=form)}
            return InputRequiredResult(input_requests={**requests}, request_state=f"{count} {chat.dumps()}")
        try:
            response = await context.session.elicit_form(form.message, form.requested_schema, context.request_id)
        except MCPError:
            return Asked(chat, turn)


def latest_turn(chat: Conversation) -> Turn:
    if (turn := chat.turn) is None:
        raise ValueError("the conversation holds no message; call read_time first")
    return turn


def _has_forms(context: Context[Any, Any]) -> bool:
    """An empty elicitation capability means forms; one that names only URLs does not."""
    offered = context.client_capabilities.elicitation if context.client_capabilities else None
    return offered is not None and (offered.form is not None or offered.url is None)


def _form(ask: Ask, protocol: str) -> ElicitRequestFormParams:
    """A form is flat, so "a choice or your own words" takes two fields. Their titles need no translation."""
    schema: dict[str, Any] = {"type": "object"}
    if ask.choices:
        options: dict[str, object] = {"oneOf": [{"const": choice.id, "title": choice.label} for choice in ask.choices]}
        if protocol < _FIRST_TITLED_OPTIONS:
            options = {
                "enum": [choice.id for choice in ask.choices],
                "enumNames": [choice.label for choice in ask.choices],
            }
        schema["properties"] = {
            "choice": {"type": "string", "title": ask.question, **options},
            "answer": {"type": "string", "title": "…"},
        }
    else:
        schema |= {"properties": {"answer": {"type": "string", "title": ask.question}}, "required": ["answer"]}
    return ElicitRequestFormParams(message=str(ask), requested_schema=schema)


def _reply(response: ElicitResult) -> str:
    """Typed words win, since a form may pick its first choice unasked. An empty reply is refused as any bad one is."""
    content = response.content or {}
    return str(content.get("answer") or "").strip() or str(content.get("choice") or "")
