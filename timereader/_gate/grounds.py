"""Holding one claim against the ledger: which entry it rests on, or which stand against it."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from timereader._core.names import purpose_of, words_of
from timereader._gate.agreement import is_open, is_plain
from timereader._gate.verdicts import Claim, Ground, Side, Verdict
from timereader._ledger.entries import Entry, Facet, Ledger, Shape
from timereader._ledger.eviction import covers
from timereader._settle.policy import Policy

# For each purpose of a time, those of the arguments that it is not for.
_NOT_FOR: dict[str | None, tuple[str, ...]] = {
    "start": ("end",), "end": ("start", "leave"), "leave": ("arrive",), "arrive": ("leave",), "due": ("remind",),
    "remind": ("due",), "new": ("old",),
}  # fmt: skip
# An argument with one of these purposes takes a time said for it before any other.
_PARTICULAR = ("old", "new", "due", "remind", "birth")
# For how many of the person's turns a time that a call has looked up still binds other calls.
_LOOKED_UP_REACH = 3
_NEAR = timedelta(days=300)


@dataclass
class Grounds:
    """`verb` is what the tool does, and `numbers` are the call's other values.

    `is_exploring` marks a search that repeats the last one with another time, with no word from the person between.
    """

    ledger: Ledger
    entries: list[Entry]
    policy: Policy
    now: datetime
    zone: str | None
    tool: str
    verb: str
    numbers: frozenset[str] = frozenset()
    is_exploring: bool = False
    _takers: dict[tuple[int, Facet], set[tuple[str, Side | None]]] = field(default_factory=lambda: defaultdict(set))
    _by_facet: dict[Facet, list[Entry]] = field(default_factory=dict)

    @property
    def only_reads(self) -> bool:
        return self.verb == "reads"

    def having(self, facet: Facet) -> list[Entry]:
        if facet not in self._by_facet:
            self._by_facet[facet] = [each for each in self.entries if facet in each.live_facets]
        return self._by_facet[facet]

    def note(self, verdict: Verdict) -> None:
        """Records what a time rests on, so that the call's other times are not held against the same entries."""
        for claim, entry, _, _ in verdict.grounds:
            for each in self.having(claim.facet):
                if each.id == entry.id or (each.vouched is not None and _admitting(claim, each)):
                    self._takers[each.id, claim.facet].add(claim.key)

    def is_taken(self, entry: Entry, claim: Claim | None = None) -> bool:
        """Whether another of the call's arguments accounts for the entry."""
        if "number" in entry.traits and entry.quote.strip() in self.numbers:
            return True
        if claim is None:
            return any(self._takers.get((entry.id, facet)) for facet in entry.facets)
        if claim.side and ("range" in entry.traits or "counted" in entry.traits or entry.purpose == claim.side):
            return False
        return bool(self._takers.get((entry.id, claim.facet), set()) - {claim.key})

    def judge(self, claim: Claim) -> Verdict:
        heard = [each for each in self.having(claim.facet) if claim.concerns(each)]
        if claim.facet == "day":
            # A day that was only lent stands or falls with the mention that lent it.
            heard = [each for each in heard if "lent_day" not in each.traits or _admitting(claim, each)]
        fitting = [each for each in heard if self.suits(each, claim)]
        matches = [(each, shape) for each in fitting if (shape := _admitting(claim, each))]
        # After a change of subject, what an earlier request used up is no ground for acting.
        spent = [
            each
            for each, _ in matches
            if each.status == "used" and each.turn < self.ledger.topic and self.verb == "acts"
        ]
        if spent and len(spent) == len(matches) and claim.facet == "clock" and "day" in spent[0].facets:
            return Verdict("conflict", why="was used up by an earlier request")
        matches.sort(key=lambda match: -match[0].rank)
        matched = {each.id for each, _ in matches}
        others = [each for each in fitting if each.vouched is not None and each.id not in matched]
        rivals: list[Entry] = []
        supported = []
        for entry, shape in matches:
            ahead = [each for each in others if self._outranks(each, entry, claim)]
            rivals = rivals or ahead
            if not ahead and self._is_a_slip_within(claim, entry, shape, fitting, matched):
                continue
            if not ahead and not (entry.vouched is None and self._was_ruled_out(entry, claim)):
                supported.append((entry, shape))
        if supported:
            return self._supported(claim, supported, others)
        return self._unsupported(claim, heard, [each for each in fitting if each.id not in matched], rivals)

    def suits(self, entry: Entry, claim: Claim) -> bool:
        wanted = {claim.purpose, claim.side}
        if entry.purpose == "birth" or claim.purpose == "birth":
            return entry.purpose == claim.purpose or entry.purpose is None or (wanted == {None} and self.only_reads)
        if entry.purpose == "old":
            return claim.purpose == "old" or self.verb != "acts"
        if (entry.purpose, claim.purpose) == ("remind", "due"):
            # A to-do list reminds by its due date.
            return not any(each.purpose == "due" for each in self.entries)
        return entry.status == "used" or wanted.isdisjoint(_NOT_FOR.get(entry.purpose, ()))

    def _outranks(self, rival: Entry, entry: Entry, claim: Claim) -> bool:
        """Whether a time of the person's, which the claim is not, stands in the way of one that it is."""
        if rival.status == "used" or not self._can_refuse(rival) or self.is_taken(rival, claim):
            return False
        if claim.purpose == "birth" != rival.purpose:
            return False
        if self._is_story(rival, entry):
            return False
        if rival.turn < self.ledger.topic or (self.only_reads and rival.use and self._is_spent(rival, entry)):
            return False
        if entry.vouched is None and rival.speaker != "user" and "added" in rival.traits:
            return False
        if entry.vouched is None:
            is_seen = entry.speaker == "assistant" and entry.turn < self.ledger.turn
            return (
                claim.binds(rival)
                and not self._is_released(rival, claim)
                and (not is_seen or (rival.vouched or 0) > entry.turn)
            )
        purpose = claim.purpose or (purpose_of(words_of(self.tool)) if entry.purpose and not claim.side else None)
        if purpose in _PARTICULAR and rival.purpose == purpose != entry.purpose:
            return rival.rank >= entry.rank
        if entry.purpose == "aside" or (rival.purpose == "new" and entry.purpose is None and not self.only_reads):
            return rival.rank >= entry.rank and (entry.purpose == "aside" or rival.turn > entry.turn)
        if claim.side and entry.purpose != claim.side and self.is_taken(entry, claim) and rival.speaker == "user":
            return not rival.use and rival.rank >= entry.rank - 4  # one time for both ends, with another left over
        if not claim.binds(rival):
            return False
        if rival.rank == entry.rank and claim.facet == "length":
            return "past" in entry.traits and "past" not in rival.traits
        if rival.rank == entry.rank and self._is_story(entry, rival) and not {"past", "since"}.isdisjoint(entry.traits):
            return self.verb == "acts" and claim.facet == "day" and claim.side is None
        if rival.rank == entry.rank:
            # In "this year, on June 15", the year is no ground for June 16.
            return claim.facet == "day" and _narrows(rival, entry, claim) and self._slips(rival, claim)
        if rival.rank > entry.rank and claim.facet == "day" and _narrows(rival, entry, claim):
            is_extra = "added" in rival.traits and ("range" in entry.traits or not self._slips(rival, claim))
            return not is_extra
        is_repeated = entry.use is not None and entry.use.tool == self.tool and entry.use.turn < rival.turn
        is_done = entry.status == "used" and self.verb == "acts" and rival.turn == self.ledger.turn and not rival.use
        if rival.rank < entry.rank or ("added" in rival.traits and not is_repeated and not is_done):
            return False
        if "derived" in rival.traits:
            return rival.turn >= self.ledger.turn - 1 and ("overtakes" in rival.traits or rival.purpose == "new")
        is_over = entry.status == "used" or (
            rival.speaker == "user" and (entry.speaker != "user" or (entry.use and entry.use.turn < rival.turn))
        )
        return "overtakes" in rival.traits or bool(is_over) or _narrows(rival, entry, claim)

    def _is_a_slip_within(
        self, claim: Claim, entry: Entry, shape: Shape, fitting: list[Entry], matched: set[int]
    ) -> bool:
        """Whether a match that the person did not name is chance, beside a closer time that the claim is a slip of.

        That is a later day inside an offered period, or the day of the record that the call names.
        """
        if claim.facet != "day":
            return False
        missed = (
            each for each in fitting if each.id not in matched and self._can_refuse(each) and self._slips(each, claim)
        )
        if shape.value.kind == "repeat":
            firsts = (each for each in missed if each.vouched is not None and each.purpose in (None, "start"))
            return any(each.turn >= entry.turn and not (each.use or self.is_taken(each, claim)) for each in firsts)
        if entry.speaker == "user":
            return False
        if shape.first_day != shape.last_day and "range" not in entry.traits:
            return any(each.id > entry.id for each in missed)
        is_named = any("named" in each.traits for each in fitting if each.id in matched)
        is_another = entry.speaker == "tool" and entry.vouched is None and bool(entry.ids) and not is_named
        return is_another and any("named" in each.traits and not self.is_taken(each, claim) for each in missed)

    def _is_story(self, rival: Entry, entry: Entry) -> bool:
        """In a chat about plans, a day that is over does not replace one that is to come."""
        if "day" not in rival.facets or "day" not in entry.facets or not entry.shapes:
            return False
        today, over, planned = self.now.date(), rival.shapes[0].last_day, entry.shapes[0].first_day
        if not (over and planned) or (self.only_reads and ("overtakes" in rival.traits or entry.use)):
            return False
        return over < today <= planned or (
            over <= today < planned and not {"rolling", "since"}.isdisjoint(rival.traits)
        )

    def _is_spent(self, rival: Entry, entry: Entry) -> bool:
        """A search may go on to other times once it has tried the person's."""
        return self.is_exploring or (entry.vouched is None and entry.turn >= rival.turn)

    def _can_refuse(self, entry: Entry) -> bool:
        is_unsure = "unreadable" in entry.traits or ("undated" in entry.traits and "yearless" not in entry.traits)
        return bool(entry.values) and not is_unsure and entry.purpose not in ("aside", "record")

    def _was_ruled_out(self, offer: Entry, claim: Claim) -> bool:
        return any(
            each.status == "declined" and each.speaker == "user" and each.turn >= offer.turn
            and each.facets == (claim.facet,) and _admitting(claim, each)
            for each in self.entries
        )  # fmt: skip

    def _supported(self, claim: Claim, supported: list[tuple[Entry, Shape]], others: list[Entry]) -> Verdict:
        entry, shape = supported[0]
        overtaken = tuple(
            each for each in others if each.values and each.status != "used" and self._outranks(entry, each, claim)
        )
        grounds = (Ground(claim, entry, shape, overtaken),)
        is_unreadable = "unreadable" in entry.traits
        if not (is_unreadable or is_open(entry, claim.facet)) or "free" in entry.traits:
            return Verdict("grounded", grounds)
        for other, agreeing in supported[1:]:
            # A read-back that the person let stand settles it.
            is_seen = other.speaker == "assistant" and entry.turn <= other.turn < self.ledger.turn
            # So does the record that it is about.
            if is_seen or (other.speaker == "tool" and entry.purpose == "old"):
                return Verdict("grounded", (*grounds, Ground(claim, other, agreeing)))
        if claim.is_declared:
            return Verdict("open", grounds, (entry,))
        if is_unreadable:
            return Verdict("unchecked", grounds, unchecked=(claim.path,))
        is_agreed = self.policy.agreed == "run" and is_plain(entry, shape, claim.facet, self.only_reads)
        return Verdict("grounded", grounds) if is_agreed or not entry.said else Verdict("open", grounds, (entry,))

    def _unsupported(self, claim: Claim, heard: list[Entry], fitting: list[Entry], rivals: list[Entry]) -> Verdict:
        unchecked = Verdict("unchecked", unchecked=(claim.path,))
        if waiting := [each for each in fitting if each.forks == ("zone",) and each.said]:
            return unchecked if "free" in waiting[0].traits else Verdict("open", against=(waiting[0],))
        against = rivals or [each for each in fitting if self._binds(each, claim)]
        why = self._why(claim, heard, bool(rivals), bool(against))
        latest = max((each.rank for each in against), default=-1)
        unread = [
            each
            for each in fitting
            if each.vouched is not None and each.status != "used" and each.purpose != "aside"
            if not self._can_refuse(each) and each.turn >= max(latest // 2, self.ledger.turn - _LOOKED_UP_REACH)
        ]
        if claim.is_declared and (asked := [each for each in unread + against if self._awaits_answer(each, claim)]):
            return Verdict("open", against=(asked[0],))
        if not (against or why) or (unread and not self._is_far_off(claim, unread)):
            return unchecked
        if not why and (self._may_be_dropped(claim, against) or (self.zone is None and latest < 0)):
            return unchecked
        against = [each for each in against if each.rank == latest or each.speaker == "user"]
        return Verdict("conflict", against=tuple(against), why=why, is_sure=not rivals or why == "was replaced")

    def _awaits_answer(self, entry: Entry, claim: Claim) -> bool:
        is_unsettled = "unreadable" in entry.traits or is_open(entry, claim.facet)
        is_own = entry.said and entry.speaker == "user" and not {"derived", "free"}.intersection(entry.traits)
        return bool(is_unsettled and is_own)

    def _why(self, claim: Claim, heard: list[Entry], is_outranked: bool, is_bound: bool) -> str:
        """What is wrong with a time that was said, but not for this."""
        for entry in self.entries:
            is_over = claim.facet in entry.facets and claim.facet not in entry.live_facets
            is_whole = entry.status != "declined" or claim.facet == entry.facets[-1]
            if is_over and is_whole and claim.concerns(entry) and _is_exactly(claim, entry):
                if entry.status != "declined":
                    return "was replaced" if is_bound else ""
                if is_bound or (entry.turn >= self.ledger.turn - 1 and not self.only_reads):
                    return "was turned down"
        for entry in heard:
            if (
                entry.vouched is not None
                and "derived" not in entry.traits
                and not self.suits(entry, claim)
                and _is_exactly(claim, entry)
            ):
                is_never = entry.purpose in ("birth", "old") or (entry.purpose, claim.facet) == ("arrive", "clock")
                if is_bound or is_never:
                    return f"is the time said for something else ({entry.purpose})"
        return "has been overtaken by a later time" if is_outranked else ""

    def _binds(self, entry: Entry, claim: Claim) -> bool:
        """Whether a claim that nothing grounds contradicts the entry."""
        ledger = self.ledger
        if not self._can_refuse(entry) or not claim.binds(entry) or entry.turn < ledger.topic:
            return False
        if self._is_released(entry, claim) or (self.is_exploring and entry.use):
            return False
        is_fresh = entry.use is None or entry.use.turn >= ledger.turn - _LOOKED_UP_REACH
        # A lone day is where a window starts, not where it ends.
        is_lone = (
            claim.side == "start" and entry.purpose in (None, "old") and not {"by", "before"}.intersection(entry.traits)
        )
        takers = self._takers.get((entry.id, claim.facet), ())
        is_taken = self.is_taken(entry, claim) and not (is_lone and takers and all(side == "end" for _, side in takers))
        if entry.vouched is not None and entry.status != "used" and is_fresh and not is_taken:
            return claim.purpose not in _PARTICULAR or entry.purpose == claim.purpose or self._slips(entry, claim)
        if is_taken and (claim.side == "end" or claim.purpose or claim.facet != "day"):
            return False
        if entry.vouched is None and ledger.free == ledger.turn and entry.option is None:
            return False
        is_offer = entry.speaker == "assistant" and "proposal" in entry.traits and entry.turn == ledger.turn - 1
        return (is_offer and not self.only_reads and claim.side != "end") or self._slips(entry, claim)

    def _is_released(self, entry: Entry, claim: Claim) -> bool:
        """ "Whenever" lets go of earlier times, but for a day that nothing has been tried on yet."""
        if self.ledger.free is None or self.ledger.free <= entry.turn or "free" in entry.traits:
            return False
        return claim.facet != "day" or entry.vouched is None or entry.use is not None

    def _slips(self, entry: Entry, claim: Claim) -> bool:
        return any(claim.slips(entry, shape) for shape in entry.shapes)

    def _is_far_off(self, claim: Claim, unread: list[Entry]) -> bool:
        """Words that could not be read excuse any time but one in another year, unless they may name a year."""
        if claim.facet != "day" or claim.trace is None or any("undated" in each.traits for each in unread):
            return False
        days = [shape.first_day for each in self.having("day") for shape in each.shapes] + [self.now.date()]
        is_far = all(abs(claim.trace - day.toordinal()) > _NEAR.days for day in days if day)
        return is_far and not any(map(str.isdigit, "".join(each.quote for each in unread)))

    def _may_be_dropped(self, claim: Claim, against: list[Entry]) -> bool:
        """Whether the ground may have been let go. A slip on the person's latest words is no such case."""
        dropped, turn = self.ledger.dropped, self.ledger.turn
        if any(each.vouched == turn and self._slips(each, claim) for each in against if dropped.unheard != turn):
            return False
        if dropped.unheard is not None and all(each.rank // 2 <= dropped.unheard + 1 for each in against):
            return True
        runs = {"day": dropped.days, "clock": dropped.minutes, "length": dropped.lengths}.get(claim.facet, ())
        return claim.trace is not None and covers(runs, claim.trace)


def _admitting(claim: Claim, entry: Entry) -> Shape | None:
    for shape in entry.shapes:
        if claim.admits(entry, shape):
            return shape
    return None


def _is_exactly(claim: Claim, entry: Entry) -> bool:
    shape = _admitting(claim, entry)
    return shape is not None and (claim.facet != "day" or shape.first_day == shape.last_day)


def _narrows(rival: Entry, entry: Entry, claim: Claim) -> bool:
    """ "Tuesday" after "next week", "3pm" after "the afternoon", and "Friday at 3pm" after a lone "2pm"."""
    inner, outer = rival.shapes[0], entry.shapes[0]
    if claim.facet == "clock":
        is_paired = "day" in rival.live_facets and "day" not in entry.live_facets
        return is_paired or (outer.value.kind == "span" and inner.value.kind == "point") or "loose" in entry.traits
    if claim.facet != "day" or not (inner.start and inner.end) or outer.first_day == outer.last_day:
        return False
    return (outer.start or inner.start) <= inner.start and inner.end <= (outer.end or inner.end)
