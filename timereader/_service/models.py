"""The bodies of the service's requests and responses."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from timereader._core.limits import MAX_TEXT
from timereader._core.turn import Record
from timereader._gate.decision import Decision
from timereader._proof.findings import Finding
from timereader._service.checking import MAX_CALLS

_MOST_ANSWERS = 20
_NOW, _ZONE = "2026-06-10T10:00:00+01:00", "Europe/Lisbon"
_ASKED = {"role": "user", "content": "A table tomorrow at 7pm"}
Objects = list[dict[str, Any]]


def _with_example(**example: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [{"now": _NOW, "zone": _ZONE, **example}]})


class _Settings(BaseModel):
    model_config = ConfigDict(strict=True)

    now: Annotated[str | float | None, Field(description="The present, as RFC 3339 with an offset.")] = None
    zone: Annotated[str | None, Field(description="The person's IANA time zone.")] = None
    locale: Annotated[str | list[str] | None, Field(description="A tag such as de-AT, or several.")] = None
    policy: Annotated[str | None, Field(description="careful, booking, history or unattended.")] = None


class ReadRequest(_Settings):
    """One message. To go on after a question, send it again with the same `now` and all the `answers` so far."""

    model_config = ConfigDict(extra="forbid") | _with_example(text="tomorrow at 7", answers=["in the evening"])

    text: Annotated[str, Field(json_schema_extra={"maxLength": MAX_TEXT})]
    answers: Annotated[list[str], Field(max_length=_MOST_ANSWERS)] = []


class Call(BaseModel):
    """A call, as any provider spells it. It may bring its tool's JSON Schema."""

    model_config = ConfigDict(extra="allow")

    name: str | None = None
    arguments: Annotated[Any, Field(description="An object, or its JSON text.")] = None
    id: Annotated[Any, Field(description="It comes back as `call_id`.")] = None
    parameters: Annotated[Any, Field(description="The JSON Schema of the arguments.")] = None


class _Chat(_Settings):
    """Other fields are allowed, so that a provider's whole request can be passed on."""

    model_config = ConfigDict(extra="allow")

    messages: Annotated[list[Any] | None, Field(description="The whole history, in any shape that is read.")] = None
    tools: Annotated[Objects | None, Field(description="The tools' schemas, in any provider's list.")] = None


class CheckRequest(_Chat):
    """A history. The calls to decide are `call`, `calls`, or else the last ones in the messages."""

    model_config = _with_example(messages=[_ASKED], call={"name": "book", "arguments": {"start": "2026-06-18T19:00"}})

    call: Call | None = None
    calls: Annotated[list[Call] | None, Field(max_length=MAX_CALLS)] = None


class ProofreadRequest(_Chat):
    """A reply that is about to be sent, and the history before it if there is one."""

    model_config = _with_example(messages=[_ASKED], reply="See you on Friday, June 11.")

    reply: Annotated[str, Field(json_schema_extra={"maxLength": MAX_TEXT})]


class CallDecision(Decision):
    """The decision on one call."""

    call_id: str | None


class CheckResponse(CallDecision):
    """The decision on the first call that may not run, else on the last. For several, `calls` has them all."""

    calls: tuple[CallDecision, ...] = ()


class ProofreadResponse(Record):
    """`code` is "failed" if a fault of ours kept the reply from being read."""

    findings: list[Finding]
    code: Literal["failed"] | None = None


class Health(Record):
    status: Literal["ok"]
    version: str


class Error(Record):
    """`error` names the cause."""

    error: str
