"""All that a conversation remembers. It holds one turn at most, so it does not grow."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import ConfigDict

from timereader._ask.replies import RefusalCode
from timereader._core.turn import Answer, Clock, Value, Window
from timereader._settle.outcome import Limits, Said


@dataclass(slots=True)
class Message:
    """The latest message, as read. Its clock is frozen, and `earlier` is what its words may refer to."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    clock: Clock
    said: tuple[Said, ...] = ()
    earlier: tuple[Value, ...] = ()
    window: Window | None = None
    answers: tuple[Answer, ...] = ()
    zone_options: tuple[str, ...] = ()
    refused: RefusalCode | None = None
    limits: Limits | None = None


@dataclass(frozen=True, slots=True)
class State:
    """`is_zone_an_offset` marks a zone worked out from the person's clock, which knows no clock changes."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    answered_zone: str | None = None
    is_zone_an_offset: bool = False
    date_order: Literal["MDY", "DMY", "YMD"] | None = None
    settled: tuple[Value, ...] = ()
    message: Message | None = None
