"""Holding each time in a call against the rules."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from timereader._gate.call import Call
from timereader._gate.claims.claim import Claim
from timereader._gate.claims.clocks import ClockClaim, HoursClaim
from timereader._gate.evidence import Evidence, Match, claimed_by, evidence_for, matches_of
from timereader._gate.interpreting.edges import Interpretation
from timereader._gate.interpreting.times import interpretations
from timereader._gate.rules import RULES
from timereader._gate.rules.rule import Finding, Objection, Rule
from timereader._schema.sent import Sent

_MILDEST_FIRST: tuple[Finding | None, ...] = (None, "open", "doubt", "sure")


class Raised(NamedTuple):
    """A rule's objection. Its `finding` is no firmer than our reading of the argument."""

    rule: Rule
    finding: Finding
    objection: Objection
    evidence: Evidence


@dataclass(frozen=True)
class Verdict:
    """One time that was sent, read in one way."""

    time: Interpretation
    evidence: list[Evidence]

    @cached_property
    def objections(self) -> list[Raised]:
        certainty = self.time.sent.certainty
        found = []
        for rule in RULES if certainty != "guess" else ():
            finding = "doubt" if rule.finding == "sure" and certainty == "likely" else rule.finding
            for evidence in self.evidence:
                if (objection := rule.test(evidence)) is not None:
                    found.append(Raised(rule, finding, objection, evidence))
        return found

    @property
    def finding(self) -> Finding | None:
        return max((raised.finding for raised in self.objections), key=_MILDEST_FIRST.index, default=None)

    @property
    def matches(self) -> list[Match]:
        """The best of each claim."""
        return [evidence.matches[0] for evidence in self.evidence if evidence.matches]

    @property
    def unchecked(self) -> list[str]:
        """The arguments that were held against nothing. An hour inside a day that was said is the model's pick."""
        if self.objections:
            return []
        unmatched = [evidence for evidence in self.evidence if not evidence.matches]
        if len(unmatched) == len(self.evidence):
            return list(self.time.sent.arguments)
        return [
            path
            for evidence in unmatched
            if evidence.unread
            or not (isinstance(evidence.claim, ClockClaim | HoursClaim) or evidence.claim.side == "end")
            for path in evidence.claim.paths
        ]

    @property
    def order(self) -> tuple[object, ...]:
        """Of the ways to read a time, the one with the least against it and the most for it counts."""
        fits = [match.fit for match in self.matches]
        unmatched = sum(not (evidence.matches or evidence.ended) for evidence in self.evidence)
        is_blank = not (fits or self.objections)
        return is_blank, _MILDEST_FIRST.index(self.finding), unmatched, fits.count("overlap"), fits.count("inside")


def verdicts(call: Call) -> list[list[Verdict]]:
    """For each time that was sent, its verdict in each way that it can be read, the best first."""
    matched = [
        [(time, [(claim, matches_of(claim)) for claim in time.claims]) for time in _ways_to_read(sent, call)]
        for sent in call.found.sent
    ]
    # What one argument rests on says nothing against another.
    claimed_by_each = [claimed_by(pair for _, pairs in ways for pair in pairs) for ways in matched]
    found = []
    for index, ways in enumerate(matched):
        elsewhere = claimed_by(())
        for claimed in claimed_by_each[:index] + claimed_by_each[index + 1 :]:
            for key, claims in claimed.items():
                elsewhere[key] += claims[:2]
        own = []
        for time, pairs in ways:
            if not (_is_on_its_own_clock(time) or _of_its_hour(pairs)):
                continue
            claimed = claimed_by(pairs)
            for key, claims in elsewhere.items():
                claimed[key] += claims
            verdict = Verdict(time, [evidence_for(time, claim, matches, claimed) for claim, matches in pairs])
            if _is_worth_a_look(verdict):
                own.append(verdict)
        found.append(sorted(own, key=lambda verdict: verdict.order))
    return found


def _ways_to_read(sent: Sent, call: Call) -> list[Interpretation]:
    """Beside other times, even a way that explains nothing shows what they cannot rest on."""
    ways = list(interpretations(sent, call))
    return ways if len(call.found.sent) > 1 else [time for time in ways if not _is_in_utc_in_vain(time)]


def _is_in_utc_in_vain(time: Interpretation) -> bool:
    """Whether it takes a wall time for UTC, though that is no hour of the person's."""
    if not time.claims or time.claims[0].wall_clock.whose != "utc":
        return False
    hour = next((claim for claim in time.claims if claim.facet == "clock"), time.claims[0])
    return not any(hour.fits(entry) for entry in hour.call.entries if entry.is_the_persons)


def _is_on_its_own_clock(time: Interpretation) -> bool:
    return not time.claims or time.claims[0].wall_clock.whose in ("written", "home")


def _of_its_hour(pairs: list[tuple[Claim, list[Match]]]) -> list[Match]:
    """The matches of the claim that gives a time its hour."""
    return next((matches for claim, matches in pairs if claim.facet == "clock"), pairs[0][1])


def _is_worth_a_look(verdict: Verdict) -> bool:
    """A time is read on another clock than its own only where that explains its hour."""
    claims = verdict.time.claims
    if _is_on_its_own_clock(verdict.time):
        return True
    clocks = (evidence for evidence in verdict.evidence if evidence.claim.facet == "clock")
    hour = next(clocks, verdict.evidence[0])
    if claims[0].wall_clock.whose != "utc" or not hour.matches:
        return bool(hour.matches)
    best = hour.matches[0]
    is_start_explained = all(evidence.matches for evidence in verdict.evidence[:2])
    return is_start_explained and best.fit == "exact" and best.entry.is_the_persons
