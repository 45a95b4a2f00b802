"""What a rule is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from timereader._gate.evidence import Evidence
from timereader._ledger.entries import Entry

Finding = Literal["open", "sure", "doubt"]


class Objection(NamedTuple):
    """The times that speak against a claim, and anything that the rule's sentence leaves to be said."""

    said: Sequence[Entry] = ()
    detail: str = ""


Test = Callable[[Evidence], Objection | None]


@dataclass(frozen=True)
class Rule:
    """`sentence` is for the model, and follows the arguments at issue. `code` is that of the refusal."""

    id: str
    finding: Finding
    sentence: str
    test: Test
    code: str


def rule(finding: Finding, sentence: str, code: str = "conflict") -> Callable[[Test], Rule]:
    """Makes a rule of a function. Its name is the rule's id."""
    return lambda test: Rule(test.__name__, finding, sentence, test, code)


def against(entries: Sequence[Entry]) -> Objection | None:
    return Objection(entries) if entries else None
