"""All that the ledger has to say of one claim. Rules see nothing else."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from timereader._core import tolerances
from timereader._gate.call import Call
from timereader._gate.claims.claim import FITS, Claim, Fit, Weight, follows_from
from timereader._gate.interpreting.edges import Interpretation
from timereader._ledger.entries import Entry, Facet, Shape

# For each purpose of a time, those of the arguments that it is not for.
_NOT_FOR: dict[str | None, tuple[str, ...]] = {
    "start": ("end",), "end": ("start", "leave"), "leave": ("arrive",), "arrive": ("leave",), "due": ("remind",),
    "remind": ("due",), "new": ("old",),
}  # fmt: skip
_NOT_READ = ("unread", "undated", "zoneless")

# For an entry's id and one of its facets, the claims of this call that it explains.
Claimed = dict[tuple[int, Facet], list[Claim]]


class Match(NamedTuple):
    entry: Entry
    fit: Fit
    shape: Shape


@dataclass
class Evidence:
    """`matches` are the standing times that the claim fits, the best first.

    `ended` are those that it is exactly but that no longer stand, and `misfits` those said for something else.
    `others` are the standing times that it does not fit, and that no other argument of the call accounts for.
    `spare` are like those, but seem to have been said for something else.
    It `follows` if it is a standing time plus or minus a length that the call has no other use for.
    """

    time: Interpretation
    claim: Claim
    matches: list[Match] = field(default_factory=list)
    ended: list[Entry] = field(default_factory=list)
    misfits: list[Entry] = field(default_factory=list)
    others: list[tuple[Entry, Weight]] = field(default_factory=list)
    spare: list[Entry] = field(default_factory=list)
    follows: bool = False

    @property
    def call(self) -> Call:
        return self.claim.call

    @property
    def is_unexplained(self) -> bool:
        return not (self.matches or self.ended or self.misfits or self.follows)

    @property
    def rivals(self) -> list[Entry]:
        """The person's times among the others that were read, and that no call has acted on."""
        return [
            entry
            for entry, _ in self.others
            if entry.is_chosen and entry.clarity not in _NOT_READ and entry.purpose != "aside"
            if not (entry.use and entry.use.has_acted)
            if self.call.only_reads or not (entry.wording.is_past and self.claim.facet == "clock")
        ]

    @property
    def unclaimed(self) -> list[Entry]:
        """The rivals that no earlier call accounts for either."""
        return [entry for entry in self.rivals if not (entry.use and self.claim.facet_in(entry) in entry.use.facets)]

    @property
    def unread(self) -> list[Entry]:
        """The person's recent words that could not be read, and so may be what the claim means.

        A time that they named later, and that was read, takes their place.
        """
        named = (entry.turn for entry in self.unclaimed if entry.speaker == "user" and entry.clarity == "clear")
        earliest = max([self.call.ledger.turn - tolerances.turns("unread"), *named])
        return [
            entry
            for entry, _ in self.others
            if entry.is_the_persons and entry.clarity in _NOT_READ and entry.turn >= earliest
            if not entry.is_used and entry.purpose != "aside"
        ]

    @property
    def may_have_been_dropped(self) -> bool:
        """Whether what explains it may have been let go, or never heard."""
        dropped = self.call.ledger.dropped
        latest = max((entry.vouched or 0 for entry in self.rivals), default=0)
        return self.claim.may_be_among(dropped) or (dropped.unheard is not None and latest <= dropped.unheard + 1)

    @property
    def is_after_the_unheard(self) -> bool:
        """Whether the person has named another time since the last words that were not heard."""
        dropped = self.call.ledger.dropped
        if dropped.unheard is None or self.claim.may_be_among(dropped):
            return False
        return any(entry.speaker == "user" and entry.turn > dropped.unheard for entry in self.rivals)


def matches_of(claim: Claim) -> list[Match]:
    return [Match(entry, *found) for entry in claim.call.entries if (found := claim.fits(entry))]


def claimed_by(matched: Iterable[tuple[Claim, list[Match]]]) -> Claimed:
    claimed: Claimed = defaultdict(list)
    for claim, matches in matched:
        for entry, fit, _ in matches:
            if fit != "overlap" and (facet := claim.facet_in(entry)) and suits(entry, claim):
                claimed[entry.id, facet].append(claim)
    return claimed


def evidence_for(time: Interpretation, claim: Claim, matches: list[Match], claimed: Claimed) -> Evidence:
    evidence, call = Evidence(time, claim), claim.call
    for match in matches:
        entry = match.entry
        is_open_ended = not (match.shape.start and match.shape.end)
        if entry.is_a_remark and claim.facet == "day" and is_open_ended and match.fit != "exact":
            continue  # "your leave runs out by December 31" explains no day of the year
        if not _stands(entry, claim):
            evidence.ended += [entry] if match.fit == "exact" else []
        elif suits(entry, claim):
            evidence.matches.append(match)
        elif match.fit == "exact" and entry.is_the_persons:
            evidence.misfits.append(entry)
    evidence.matches.sort(key=lambda match: (match.fit == "overlap", -match.entry.rank, FITS.index(match.fit)))
    # A time that the claim only touches may still speak against another that it is.
    best = [match for match in evidence.matches if match.fit != "overlap"] or evidence.matches
    explaining = {match.entry.id for match in best}
    for entry in call.entries:
        facet = claim.facet_in(entry)
        if entry.id in explaining or entry.purpose == "record":
            continue
        if facet not in entry.live_facets:
            if facet == "day" and _is_to_be_cancelled(entry, call):
                evidence.others.append((entry, "soft"))
            continue
        if claim.purpose == "birth" and entry.purpose != "birth":
            continue
        if entry.speaker != "user" and facet == "clock" and "meridiem" in entry.forks and "day" not in entry.own_facets:
            continue  # a bare number in a reply is as often a price or an address
        if not (facet and _is_current(entry, claim)) or _is_taken(entry, facet, claim, claimed):
            continue
        if not suits(entry, claim):
            evidence.spare += [entry] if (entry.id, facet) not in claimed else []
        elif weight := claim.weight(entry):
            evidence.others.append((entry, "soft" if facet == "clock" and _ends_at(entry, claim, claimed) else weight))
    spare_lengths = (entry for entry in call.entries if (entry.id, "length") not in claimed)
    is_only_touched = all(match.fit == "overlap" for match in evidence.matches)
    evidence.follows = is_only_touched and any(follows_from(claim, entry) for entry in spare_lengths)
    return evidence


def _is_to_be_cancelled(entry: Entry, call: Call) -> bool:
    """The day that the person cannot make is the one to cancel."""
    return entry.has_ended and entry.speaker == "user" and entry.turn == call.ledger.turn and call.verb == "removes"


def _ends_at(entry: Entry, start: Claim, claimed: Claimed) -> bool:
    """What ends at the hour said may be meant to, as the journey to an appointment is."""
    return start.side == "start" and any(other.side == "end" for other in claimed.get((entry.id, "clock"), ()))


def _stands(entry: Entry, claim: Claim) -> bool:
    """What was given up may still be cancelled or skipped. After a change of subject, what was used up is over."""
    call = claim.call
    if claim.facet_in(entry) not in entry.live_facets:
        return call.verb == "removes" or claim.purpose == "old"
    return not (entry.is_used and entry.turn < call.ledger.topic and call.verb == "acts")


def suits(entry: Entry, claim: Claim) -> bool:
    """Whether what the time was said for is what the argument is for."""
    wanted, call = {claim.purpose, claim.side}, claim.call
    if entry.purpose == "birth":
        return claim.purpose == "birth"
    if entry.purpose == "old":
        return claim.purpose == "old" or call.verb != "acts"
    if (entry.purpose, claim.purpose) == ("remind", "due"):
        # A to-do list reminds by its due date.
        return not any(other.purpose == "due" for other in call.entries)
    if claim.facet != "clock" and {entry.purpose, claim.purpose} == {"leave", "arrive"}:
        return True  # most journeys end on the day that they begin
    return entry.is_used or wanted.isdisjoint(_NOT_FOR.get(entry.purpose, ()))


def _is_current(entry: Entry, claim: Claim) -> bool:
    """A new subject lets go of earlier times. So does "whenever", but for a day that nothing has been tried on."""
    ledger = claim.call.ledger
    if entry.turn < ledger.topic:
        return False
    if ledger.free is not None and ledger.free > entry.turn:
        return claim.facet == "day" and entry.is_the_persons and entry.use is None
    is_an_option = entry.offer is not None and entry.offer.option is not None
    return ledger.free != ledger.turn or entry.is_the_persons or is_an_option


def _is_taken(entry: Entry, facet: Facet, claim: Claim, claimed: Claimed) -> bool:
    """Whether another argument accounts for it. Each end of a range is accounted for apart."""
    if entry.quote.isdigit() and entry.quote in claim.call.other_values:
        return True
    takers = [other for other in claimed.get((entry.id, facet), ()) if other is not claim]
    if not takers:
        return False
    if claim.facet == "length" or (claim.facet, facet) == ("day", "clock"):
        return any(other.facet == claim.facet for other in takers)
    if entry.form != "plain" or any(shape.value.kind == "span" for shape in entry.shapes):
        takers = [other for other in takers if other.facet != "length"]  # "3 nights from Friday" also names a day
    is_a_period = entry.form != "plain" or (facet == "day" and not all(shape.is_one_day for shape in entry.shapes))
    if claim.side and (is_a_period or entry.purpose == claim.side):
        return any(other.side == claim.side or (other.sent is not claim.sent and not other.side) for other in takers)
    # A lone day is where a window starts, not where it ends.
    return any(not (claim.side == "start" and other.side == "end" and entry.purpose is None) for other in takers)
