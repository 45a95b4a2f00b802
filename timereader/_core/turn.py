"""The public record of one turn."""

import json
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from pydantic_core import PydanticSerializationError

Grain = Literal["second", "minute", "hour", "day", "week", "month", "quarter", "year"]
CLOCK_GRAINS = ("second", "minute", "hour")
Kind = Literal["point", "span", "duration", "repeat"]
NowSource = Literal["app", "default"]
ZoneSource = Literal["turn", "fallback", "answered", "unknown"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def model_dump_json(self, *, indent: int | None = None, **options: Any) -> str:
        """Half a surrogate pair, as a cut text ends in, is written as its JSON escape. pydantic alone refuses it."""
        try:
            return super().model_dump_json(indent=indent, **options)
        except PydanticSerializationError:
            is_ascii, separators = options.pop("ensure_ascii", False), (",", ":" if indent is None else ": ")
            fields = self.model_dump(mode="json", **options)
            text = json.dumps(fields, ensure_ascii=is_ascii, indent=indent, separators=separators)
            return text.encode(errors="backslashreplace").decode()


class Value(Record):
    """A settled time. Windows are half-open, and an open end is None.

    A repeat's `start` and `end` are those of its first occurrence.
    """

    kind: Kind
    start: datetime | None = None
    end: datetime | None = None
    grain: Grain
    duration: str | None = None
    rrule: str | None = None
    zone: str | None = None
    approximate: bool = False

    def occurrences(self, count: int = 10, after: datetime | str | None = None) -> list[datetime]:
        """The starts of a repeat's first `count` occurrences, or of the first ones later than `after`."""
        from timereader._core.instant import parse_instant
        from timereader._core.rrules import occurrences

        if self.rrule is None or self.start is None or self.zone is None:
            raise ValueError(f"only a repeat has occurrences; this value is a {self.kind}")
        if not isinstance(count, int) or count < 0:
            raise ValueError(f"count must be a whole number from 0, not {count!r}")
        since = None if after is None else parse_instant(after, "after")
        return occurrences(self.rrule, self.start, self.zone, count, since)


class Assumption(Record):
    """Something that the words left open: what was taken, by which rule, and what that removed."""

    about: str
    chose: str
    rule: str
    removed: tuple[str, ...] = ()


class Mention(Record):
    quote: str
    span: tuple[int, int]
    status: Literal["resolved", "ask", "unreadable"]
    value: Value | None = None
    candidates: tuple[Value, ...] = ()
    assumed: tuple[Assumption, ...] = ()
    reason: str | None = None


class Choice(Record):
    id: str
    label: str


class Refusal(Record):
    """Why the last answer was not taken."""

    code: str
    reason: str


class Ask(Record):
    """One question. `code` is its key in the catalog, and `mention` the index of what it is about."""

    about: str
    code: str
    question: str
    choices: tuple[Choice, ...] = ()
    refused: Refusal | None = None
    mention: int | None = None

    def __str__(self) -> str:
        """The reason for any refusal, the question and its choices, as plain lines."""
        lines = [self.refused.reason] if self.refused else []
        return "\n".join([*lines, self.question, *(f"  {choice.id}. {choice.label}" for choice in self.choices)])


class Answer(Record):
    """An answer that was taken. `now` and its distance from the frozen clock are recorded, not applied."""

    about: str
    reply: str
    now: datetime | None = None
    seconds_later: float | None = None


class Clock(Record):
    now: datetime
    now_source: NowSource
    zone: str | None
    zone_source: ZoneSource
    tz_version: str


class ReaderInfo(Record):
    id: str
    version: str
    locale: str
    kind: Literal["rule", "model"]


class Window(Record):
    """A window set in a UI."""

    start: datetime | None
    end: datetime | None
    source: Literal["control"] = "control"


class Turn(Record):
    status: Literal["none", "resolved", "ask"]
    clock: Clock
    reader: ReaderInfo
    mentions: tuple[Mention, ...] = ()
    ask: Ask | None = None
    answers: tuple[Answer, ...] = ()
    window: Window | None = None
