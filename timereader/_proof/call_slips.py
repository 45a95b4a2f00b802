"""A confirmation that differs from the call that just ran.

It takes both: a time of the call that the reply nowhere gives, and in its place one that is neither sent nor returned.
"""

from collections.abc import Iterator
from functools import cached_property

from timereader._gate.wording import quoted
from timereader._proof.confirmations import NOT_CONFIRMED, Confirmed, confirmed_times
from timereader._proof.context import ReplyContext
from timereader._proof.findings import Finding, finding
from timereader._proof.known_times import FACETS, Comparer, Facet, KnownTime, sent_time, times_of
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply

_MOST_ECHOES = 400
_MOST_LISTED = 3


class CallChecks:
    def __init__(self, reply: Reply, context: ReplyContext, comparer: Comparer) -> None:
        self._reply, self._context, self._comparer = reply, context, comparer
        self._tools = {sent_time(ran): ran.tool for ran in context.ran}
        self._sent = list(self._tools)

    def findings(self) -> Iterator[Finding]:
        ledger, comparer = self._context.ledger, self._comparer
        is_all_kept = ledger.dropped.unheard != ledger.turn and all(sent.day or sent.clock for sent in self._sent)
        if not self._sent or not is_all_kept:
            return
        known_times = [*self._sent, *self._returned]
        if self._context.clock.zone is None and any(known.offset == 0 for known in known_times):
            return  # nobody knows what that is on the person's clock
        for confirmed in confirmed_times(self._reply):
            point = confirmed.point
            for facet in FACETS:
                if comparer.gives(point, facet) and not any(
                    comparer.agrees(point, known, facet) for known in known_times
                ):
                    missing = [sent for sent in self._unconfirmed[facet] if confirmed.stands_for(sent.purpose)]
                    if missing and not self._reply.is_disowned(point.span):
                        yield self._finding(point, missing, facet)
                        break

    @cached_property
    def _returned(self) -> list[KnownTime]:
        """The times in the results since the first call."""
        first_id = self._context.ran[0].next_id
        entries = [entry for entry in self._context.heard if entry.speaker == "tool" and entry.id >= first_id]
        return [known for entry in entries if entry.purpose != "record" for known in times_of(entry)]

    @cached_property
    def _unconfirmed(self) -> dict[Facet, list[KnownTime]]:
        return {facet: self._not_given(facet) for facet in FACETS}

    def _not_given(self, facet: Facet) -> list[KnownTime]:
        """The times sent whose day, or time of day, the reply nowhere gives."""
        comparer = self._comparer
        sent = [known for known in self._sent if getattr(known, facet) and known.purpose not in NOT_CONFIRMED]
        points = [point for point in self._reply.points[:_MOST_ECHOES] if comparer.gives(point, facet)]
        echoed = [
            known
            for known in (*self._sent, *self._returned)
            if any(comparer.agrees(point, known, facet) for point in points)
        ]
        # The tool may have moved the booking, and the reply is then right to follow it.
        as_sent = set().union(*(self._readings(known, facet) for known in sent))
        if any(as_sent.isdisjoint(self._readings(known, facet)) for known in echoed):
            return []
        return [known for known in sent if known not in echoed]

    def _readings(self, known: KnownTime, facet: Facet) -> set[object]:
        return {getattr(wall, facet) for wall in self._comparer.on_the_clock(known, None)}

    def _finding(self, point: TimePoint, missing: list[KnownTime], facet: Facet) -> Finding:
        comparer, first = self._comparer, missing[0]
        walls = list(dict.fromkeys(comparer.on_the_clock(sent, point.zone)[0] for sent in missing))
        listed = " and ".join(wall.text for wall in walls[:_MOST_LISTED])
        zone = point.zone or (self._context.clock.zone if first.offset is not None else None)
        fault = f"is not what was done: {quoted(self._tools[first])} ran with {listed}"
        rivals = {
            getattr(comparer.on_the_clock(returned, point.zone)[0], facet)
            for returned in self._returned
            if Confirmed(point, first.purpose).stands_for(returned.purpose)
        }
        is_sure = len(walls) == 1 and rivals <= {None, getattr(walls[0], facet)}
        fix = comparer.respelled(point, walls[0]) if is_sure else None
        return finding("differs_from_call", self._reply.text, point.span, f"{fault} ({zone})" if zone else fault, fix)
