"""What the tools return."""

from datetime import datetime
from typing import Any, Literal

from mcp.types import CallToolResult, TextContent

from timereader._core.turn import Ask, Clock, Record, Turn, ZoneSource
from timereader._mcp.asking import Asked, Stop
from timereader._mcp.tokens import Tokens
from timereader._mcp.trimming import as_text, trimmed, trimmed_findings
from timereader._proof.findings import Finding, weekday_name

_ASK = (
    "The time is not settled, so do not guess it. Put ask.question and its choices to the person, "
    "then call answer_time with their reply and resume_token."
)
_STOPPED = (
    "The person did not answer, so the time is not settled. Do not guess it. "
    "If they answer later, call answer_time with their reply and resume_token."
)
_TOO_LONG = (
    "The time is not settled, so do not guess it. This text holds too much to go on with: "
    "call read_time again with only the sentence that you need."
)
# A model has to copy the token without a slip.
_MAX_TOKEN = 4000
_NO_ZONE = "The person's time zone is unknown, so do not assume one. Once they tell you, call again with its IANA name."


class TimeResult(Turn):
    """A turn. `trimmed` says what a long one lacks. The last three fields are there only while a question is open."""

    trimmed: str | None = None
    resume_token: str | None = None
    next_step: str | None = None
    elicitation: Stop | None = None


class CurrentTime(Record):
    """The person's present time, or the question to ask while their zone is unknown."""

    status: Literal["resolved", "ask"]
    now: datetime | None = None
    weekday: str | None = None
    zone: str | None = None
    zone_source: ZoneSource = "unknown"
    ask: Ask | None = None
    next_step: str | None = None
    elicitation: Stop | None = None


class Proofread(Record):
    """The slips in a reply. There are none if the list is empty. `trimmed` says what a long list lacks."""

    findings: tuple[Finding, ...]
    trimmed: str | None = None


def proofread_result(findings: list[Finding]) -> CallToolResult:
    return _result(trimmed_findings([finding.model_dump(mode="json") for finding in findings]))


def turn_result(asked: Asked, tokens: Tokens) -> CallToolResult:
    fields = asked.turn.model_dump(mode="json")
    if asked.turn.ask:
        token = tokens.issue(asked.chat)
        onward = {"resume_token": token, "next_step": _STOPPED if asked.stop else _ASK}
        fields |= onward if len(token) <= _MAX_TOKEN else {"next_step": _TOO_LONG}
        fields |= {"elicitation": asked.stop} if asked.stop else {}
    return _result(trimmed(fields))


def _result(fields: dict[str, Any]) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=as_text(fields))], structured_content=fields)


def time_there(clock: Clock, source: ZoneSource) -> CurrentTime:
    now = clock.now.replace(microsecond=0)
    return CurrentTime(status="resolved", now=now, weekday=weekday_name(now), zone=clock.zone, zone_source=source)


def zone_needed(asked: Asked) -> CurrentTime:
    stop = asked.stop if asked.turn.ask else "declined"
    return CurrentTime(status="ask", ask=asked.turn.ask, next_step=_NO_ZONE, elicitation=stop)
