"""Where a time stands in the conversation. An entry is in exactly one of these states."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import ConfigDict, Field

# How a time lies to those before it, where the words say: it takes their place, or is one more beside them.
Relation = Literal["change", "addition"]


class _State:
    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Stated(_State):
    """The person said it."""

    relation: Relation | None = None
    status: Literal["said"] = "said"


@dataclass(frozen=True)
class Offered(_State):
    """The assistant or a tool gave it. `option` is its place among alternatives.

    `manner` says whether it was merely told, was part of a proposal, or stood in the very question.
    """

    relation: Relation | None = None
    option: int | None = None
    manner: Literal["told", "proposed", "asked"] = "told"
    status: Literal["offered"] = "offered"


@dataclass(frozen=True)
class Accepted(_State):
    """The person took an offer, in their `turn`."""

    turn: int
    relation: Relation | None = None
    status: Literal["accepted"] = "accepted"


@dataclass(frozen=True)
class Used(_State):
    """A call acted on it, and the person has spoken since. `turn` is when they had said or accepted it, if ever."""

    turn: int | None = None
    relation: Relation | None = None
    status: Literal["used"] = "used"


@dataclass(frozen=True)
class Declined(_State):
    """It was turned down, or said to be taken."""

    status: Literal["declined"] = "declined"


@dataclass(frozen=True)
class Replaced(_State):
    """The person corrected it."""

    status: Literal["replaced"] = "replaced"


State = Annotated[Stated | Offered | Accepted | Used | Declined | Replaced, Field(discriminator="status")]
