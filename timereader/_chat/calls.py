"""The ways in for tool calls."""

from collections.abc import Mapping
from typing import Any, Never

from timereader._chat.checking import checked
from timereader._chat.conversation import Conversation, settings_and_state
from timereader._chat.single import Instant
from timereader._core.errors import refuse_unknown
from timereader._gate import wording
from timereader._gate.decision import Decision
from timereader._schema.tool import Tool


def check(
    chat: Conversation,
    tool: Tool,
    arguments: Mapping[str, Any] | str,
    now: Instant | None = None,
    log_only: bool = False,
    **unknown: Never,
) -> Decision:
    """Decides one tool call. After "ask", pass the answer to `chat.observe` and check the same call again.

    `arguments` are a mapping or JSON text. `now` is the moment of the call, by default the system clock's.
    With `log_only` every call runs untouched, and `decision.would` is what would have happened.
    """
    refuse_unknown(unknown)
    chat._state, decision, _ = checked(*settings_and_state(chat), tool, arguments, now, log_only)
    return decision


def note(chat: Conversation) -> str:
    """One line on what is settled and what is open, to append to the user turn; empty if there is no time."""
    if settings_and_state(chat)[1].message is None:
        raise ValueError("the conversation has no message yet; pass the person's message to chat.observe() first")
    return wording.note(chat.turn)
