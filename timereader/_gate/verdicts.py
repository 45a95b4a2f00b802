"""What the gate finds of one time, and the ways in which a call can stop."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from timereader._core.turn import Value
from timereader._gate.decision import Dispute
from timereader._ledger.entries import Entry, Facet, Shape

Finding = Literal["grounded", "unchecked", "open", "conflict"]
Side = Literal["start", "end"]
_BEST_FIRST: tuple[Finding, ...] = ("grounded", "open", "unchecked", "conflict")
_WORST_FIRST: tuple[Finding, ...] = ("conflict", "open", "unchecked", "grounded")


class Insistence(NamedTuple):
    """A time that the gate turned back. The person is asked about its `value`, or else its `text`."""

    digest: str
    text: str
    value: Value | None = None
    facets: tuple[Facet, ...] = ()


class Refuse(Exception):
    """The call must not run. The arguments are a stable code and a sentence for the model."""


class Conflict(Exception):
    """Some `times` contradict what was said. `message` is for the model."""

    def __init__(self, message: str, times: list[Insistence], dispute: Dispute) -> None:
        super().__init__(message)
        self.message, self.times, self.dispute = message, times, dispute


class Open(Exception):
    """The person must first answer a question about the entry that is the argument."""


@dataclass(frozen=True)
class Claim:
    """One thing that a call asserts, such as the day of its start.

    `admits` says whether a reading of an entry allows it, and `slips` whether it is that reading with a model's
    typical mistake. `concerns` leaves out entries that are about something else, and `binds` those that may ground
    it but say nothing against it. `trace` is its number in the ledger's trace of what was dropped.
    """

    path: str
    facet: Facet
    admits: Callable[[Entry, Shape], bool]
    slips: Callable[[Entry, Shape], bool] = lambda entry, shape: False
    concerns: Callable[[Entry], bool] = lambda entry: True
    binds: Callable[[Entry], bool] = lambda entry: True
    side: Side | None = None
    purpose: str | None = None
    trace: int | None = None
    is_declared: bool = False

    @property
    def key(self) -> tuple[str, Side | None]:
        return self.path, self.side


class Ground(NamedTuple):
    """The entry that a claim rests on, and the older ones that this shows to be over."""

    claim: Claim
    entry: Entry
    shape: Shape | None
    overtaken: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Verdict:
    """`against` are the entries to ask about, or those that the time contradicts. `why` explains a conflict.

    `is_sure` is False where the time has some support, so that no replacement may be named.
    """

    finding: Finding
    grounds: tuple[Ground, ...] = ()
    against: tuple[Entry, ...] = ()
    why: str = ""
    is_sure: bool = False
    unchecked: tuple[str, ...] = ()

    @property
    def holds(self) -> bool:
        """Whether something said allows it, settled or not."""
        return self.finding in ("grounded", "open")


def best(verdicts: Iterable[Verdict]) -> Verdict:
    """Of the ways to read one time."""
    found = []
    for verdict in verdicts:
        if verdict.finding == "grounded":
            return verdict
        found.append(verdict)
    return min(found, key=lambda verdict: _BEST_FIRST.index(verdict.finding))


def together(*verdicts: Verdict) -> Verdict:
    """Of the parts of one time, which must all hold."""
    worst = min(verdicts, key=lambda verdict: _WORST_FIRST.index(verdict.finding))
    alike = [each for each in verdicts if each.finding == worst.finding]
    return replace(
        worst,
        grounds=tuple(ground for each in verdicts for ground in each.grounds),
        against=tuple({entry.id: entry for each in alike for entry in each.against}.values()),
        is_sure=all(each.is_sure for each in alike),
        unchecked=tuple(dict.fromkeys(path for each in verdicts for path in each.unchecked)),
    )
