"""One mention from its parts to what is left after the policy and the answers."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, NamedTuple

from pydantic import AwareDatetime, ConfigDict

from timereader import parts as p
from timereader._core import tree
from timereader._core.limits import MAX_CANDIDATES
from timereader._core.turn import Assumption
from timereader._read.port import Reading
from timereader._resolve.candidate import Candidate, Scene, Unresolvable
from timereader._resolve.conventions import DAY_SECONDS
from timereader._resolve.resolver import candidates
from timereader._settle.policy import Policy
from timereader._settle.removal import (
    apply_policy,
    conventions_used,
    distinct,
    likeliest_first,
    removal,
    spelled,
)

# What an answer left possible at one fork: (about, subject, branches).
Kept = tuple[str, str, tuple[str, ...]]


@dataclass(slots=True)
class Said:
    """A mention, with all that the person has told us of it.

    Mentions of one `group` share their answers. `words` are those of a later answer that replaced it,
    `day_from` those that lent it a day, and `chosen` is the one candidate that an answer picked.
    `is_doubted` marks what came of a reply that was only partly understood. `context` are the words of an earlier
    turn that supplied its month, week or half of the day.
    """

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    reading: Reading
    group: int
    kept: tuple[Kept, ...] = ()
    chosen: str | None = None
    is_confirmed: bool = False
    is_declined: bool = False
    words: str | None = None
    day_from: str | None = None
    is_doubted: bool = False
    context: str | None = None


@dataclass(frozen=True, slots=True)
class Limits:
    """The times that a tool can take. They remove candidates before the policy does, but never the last."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    earliest: AwareDatetime | None = None
    latest: AwareDatetime | None = None
    longest_seconds: float | None = None
    hours: tuple[int, int] | None = None

    def reach(self, start: datetime | None, end: datetime | None) -> bool:
        is_over = self.earliest and end and end <= self.earliest
        return not is_over and not (self.latest and start and start > self.latest)

    def admit(self, candidate: Candidate) -> bool:
        start, end = candidate.start, candidate.end
        is_window = candidate.kind == "span" and start and end
        if (
            self.longest_seconds
            and is_window
            and start
            and end
            and (end - start).total_seconds() > self.longest_seconds
        ):
            return False
        if self.hours and start and candidate.has_clock:
            opens, closes = self.hours
            if (start.hour * 3600 + start.minute * 60 - opens) % DAY_SECONDS > closes - opens:
                return False
        return self.reach(start, end)


class Outcome(NamedTuple):
    """`reason` says why the words are unreadable; `doubt` why a lone candidate must be confirmed."""

    candidates: list[Candidate]
    assumed: list[Assumption]
    reason: str | None = None
    doubt: str | None = None

    @property
    def is_settled(self) -> bool:
        return len(self.candidates) == 1 and not (self.reason or self.doubt)


def readable_part(said: Said) -> p.Part:
    part = said.reading.parts
    return part.part if isinstance(part, p.Unclear) and part.part else part


def outcome_of(said: Said, policy: Policy, scene: Scene, limits: Limits | None = None) -> Outcome:
    if said.is_declined:
        return Outcome([], [], "declined")
    whole = said.reading.parts
    scene.looks_back = scene.tense != "future" and (policy.which_one == "latest" or bool(limits and limits.latest))
    unclear = whole.reason if isinstance(whole, p.Unclear) else None
    try:
        found = candidates(readable_part(said), scene)
    except Unresolvable as error:
        return Outcome([], [], unclear if unclear not in (None, "doubt") else error.args[0])
    assumed = [Assumption(about="day", chose=said.day_from, rule="same_message")] if said.day_from else []
    if said.context:
        assumed.append(Assumption(about="context", chose=said.context, rule="earlier_turn"))
    if scene.date_order and len(found) > 1:
        in_order = [each for each in found if each.picks.get(("date_order", "")) == scene.date_order]
        assumed += removal("date_order", "remembered", found, in_order, ("date_order", ""))
        found = in_order or found
    for about, subject, labels in said.kept:
        found = [each for each in found if each.picks.get((about, subject), labels[0]) in labels] or found
    if limits:
        admitted = list(filter(limits.admit, found))
        assumed += removal("tool", "tool_facts", found, admitted)
        found = admitted or found
    found, by_policy = apply_policy(found, policy, scene)
    if said.chosen:
        found = [each for each in found if spelled(each) == said.chosen] or found
    found = distinct(likeliest_first(found, scene))
    if len(found) > MAX_CANDIDATES:
        return Outcome([], [], "vague")
    assumed += by_policy
    assumed += conventions_used(found[0])
    if said.is_confirmed:
        return Outcome(found, assumed)
    if unclear not in (None, "doubt"):
        return Outcome(found, assumed, unclear)
    if found[0].picks.get(("reference", "")) == "now":
        return Outcome(found, assumed, doubt="reference")
    is_doubted = unclear or said.is_doubted or _is_against_direction(said, found, policy, scene)
    is_doubted = is_doubted or policy.confirm == "always" or (policy.confirm == "model" and said.reading.confirm)
    return Outcome(found, assumed, doubt="confirm" if is_doubted else None)


def _is_against_direction(said: Said, found: list[Candidate], policy: Policy, scene: Scene) -> bool:
    """Whether a weekday has sent a plan into the past: "Friday the 15th", when last month's was one."""
    end, part = found[0].end, said.reading.parts
    looks_ahead = scene.tense == "future" or (policy.which_one == "next" and scene.tense is None)
    if not looks_ahead or end is None or end.date() >= scene.today or said.kept or policy.which_one == "tense":
        return False
    return isinstance(part, p.Within) and (tree.cycle(part) or 0) > 7 and tree.holds(part, p.Weekday)
