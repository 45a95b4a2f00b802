"""What a replay finds."""

from typing import Literal, NamedTuple

from timereader._chat.auditing import Audited
from timereader._core.faults import FAILED
from timereader._formats.event import Event
from timereader._gate.decision import Decision
from timereader._proof.findings import Finding

Verdict = Literal["refuse", "refuse_once", "ask", "noted", "checked", "unchecked", "no_time", "failed"]


class Place(NamedTuple):
    """Where in the log. `message` is None where a line is one message."""

    line: int
    conversation: str | None
    message: int | None

    def __str__(self) -> str:
        place = f"line {self.line}" + (f" ({self.conversation})" if self.conversation else "")
        return place if self.message is None else f"{place}, message {self.message + 1}"


class Call(NamedTuple):
    """`before` are the last events of its chat."""

    place: Place
    audited: Audited
    before: tuple[Event, ...]


class Reply(NamedTuple):
    place: Place
    findings: list[Finding]


class NewChat(NamedTuple):
    has_zone: bool
    has_time: bool


class LateZone:
    """A chat that was counted as having no zone has got one."""


class Problem(NamedTuple):
    line: int
    reason: str


Outcome = Call | Reply | NewChat | LateZone | Problem


def verdict_of(decision: Decision) -> Verdict:
    if decision.code == FAILED:
        return "failed"
    if decision.action == "ask":
        return "ask"
    if decision.action == "refuse":
        return "refuse_once" if decision.certainty == "doubt" else "refuse"
    if decision.certainty and decision.message:
        return "noted"
    return "unchecked" if decision.unchecked else "checked" if decision.times else "no_time"


def rule_of(decision: Decision) -> str:
    return decision.rule or decision.code or decision.action
