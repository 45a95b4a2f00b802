"""All that a conversation remembers: the person's latest message, and the ledger."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from pydantic import ConfigDict

from timereader._ask.answers import RefusalCode
from timereader._ask.insisting import InsistedCode
from timereader._core.turn import Answer, Clock, Value, Window
from timereader._ledger.entries import Facet, Ledger
from timereader._settle.outcome import Limits, Said


@dataclass(frozen=True, slots=True)
class Insisted:
    """A time that a model sent twice against what was said, while the person is being asked about it."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    digest: str
    label: str
    value: Value | None = None
    facets: tuple[Facet, ...] = ()
    code: InsistedCode = "ask.insisted"


class _Evaluated:
    """Room for a message's turn, which every later call of that turn needs again. It is never saved."""

    __slots__ = ("evaluation",)


@dataclass(slots=True)
class Message(_Evaluated):
    """The latest message, as read. Its clock is frozen, and `earlier` is what its words may refer to.

    `entry_ids` are its mentions' entries in the ledger, and `focus` is the mention that a call waits on. `put` says
    how its question may have reached the person: the gate asked it, or nobody has spoken since, or it was passed over.
    `instead` is what the person said in place of an answer while a call waited, until the model has been told.
    `language` is the one that it was read in, whose conventions hold for it even if an answer is in another.
    `asks_the_time` marks a question such as "What time is it?".
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    clock: Clock
    said: tuple[Said, ...] = ()
    earlier: tuple[Value, ...] = ()
    window: Window | None = None
    answers: tuple[Answer, ...] = ()
    zone_options: tuple[str, ...] = ()
    refused: RefusalCode | None = None
    limits: Limits | None = None
    entry_ids: tuple[int, ...] = ()
    focus: int | None = None
    insisted: Insisted | None = None
    put: Literal["asked", "fresh", "passed_over"] = "fresh"
    instead: str | None = None
    language: str | None = None
    asks_the_time: bool = False


@dataclass(frozen=True, slots=True)
class State:
    """`is_zone_an_offset` marks a zone worked out from the person's clock, which knows no clock changes.

    `is_dated` is False if nobody knows when the latest message was sent. `language` is the one that the person
    last wrote in.
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    answered_zone: str | None = None
    is_zone_an_offset: bool = False
    date_order: Literal["MDY", "DMY", "YMD"] | None = None
    settled: tuple[Value, ...] = ()
    message: Message | None = None
    ledger: Ledger = field(default_factory=Ledger)
    is_dated: bool = True
    language: str | None = None
