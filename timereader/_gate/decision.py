"""The public record of one decision."""

from datetime import datetime
from typing import Any, Literal, NamedTuple

from timereader._core.turn import Ask, Record, Turn, Value
from timereader._ledger.entries import Time

Source = Literal["message", "control", "earlier", "offer", "model"]
Change = Literal["kept", "filled", "replaced", "allowed"]
Fit = Literal["exact", "widened", "inside"]


class SentTime(Record):
    """One time in the arguments: whose it is, what the gate did, and how it lies to the time `wanted`."""

    arguments: tuple[str, ...]
    source: Source
    change: Change
    fit: Fit | None = None
    words: str | None = None
    wanted: Value | None = None


class Decision(Record):
    """What to do with one tool call. `arguments` are set for "run", `ask` for "ask", and `code` for "refuse".

    `rule` is the id of the rule that decided, and `certainty` says whether that is sure of a slip or only doubts.
    `message` is for the model: why the call did not run, or how what ran differs from what was asked for.
    `unchecked` are the paths of arguments that look like times and were held against nothing. In log-only mode every
    call runs as it was proposed, and `would` is the decision that was not applied.
    """

    action: Literal["run", "ask", "refuse"]
    tool: str
    proposed: dict[str, Any]
    arguments: dict[str, Any] | None = None
    ask: Ask | None = None
    code: str | None = None
    rule: str | None = None
    certainty: Literal["sure", "doubt"] | None = None
    message: str | None = None
    times: tuple[SentTime, ...] = ()
    now: datetime
    turn: Turn | None = None
    unchecked: tuple[str, ...] = ()
    would: "Decision | None" = None


class Dispute(NamedTuple):
    """For people: the arguments at issue, what is wrong with them, the times that say so, and what was sent."""

    sent: dict[str, Any]
    why: str
    said: tuple[Time, ...]
    sent_values: tuple[Value, ...] = ()
