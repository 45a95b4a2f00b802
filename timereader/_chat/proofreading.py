"""Giving a reply its clock, and holding it against a conversation's state."""

from datetime import datetime

from timereader._chat.evaluation import parser_of, zone_of
from timereader._chat.settings import Settings
from timereader._chat.state import State
from timereader._clock.clock import read_now, turn_clock
from timereader._core.limits import MAX_TEXT
from timereader._proof.context import ReplyContext
from timereader._proof.findings import Finding
from timereader._proof.proofreader import findings_in


def proofread(
    settings: Settings, state: State, reply: str, sent: datetime | None, is_live: bool = True, trusts_zone: bool = True
) -> list[Finding]:
    """Unless it `is_live`, a reply with no time of its own and no message before it was sent on an unknown day."""
    asked = state.message.clock if state.message else None
    now, source = read_now(sent or (asked.now if asked else None))
    clock = turn_clock(now, source, zone_of(settings, state) if trusts_zone else None, None, None)
    is_dated = sent is not None or (state.is_dated if asked else is_live)
    was_asked_the_time = bool(state.message and state.message.asks_the_time)
    reply = reply[:MAX_TEXT]
    parser = parser_of(settings, state).for_text(reply)
    return findings_in(reply, ReplyContext(state.ledger, parser, clock, asked, is_dated, was_asked_the_time))
