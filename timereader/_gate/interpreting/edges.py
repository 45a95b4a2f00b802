"""One way to read a time that was sent, and the claims of each of its edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time

from timereader._core import zones
from timereader._core.turn import Value
from timereader._core.written import Written
from timereader._gate.call import Call
from timereader._gate.claims.claim import Claim
from timereader._gate.claims.clocks import ClockClaim
from timereader._gate.claims.days import DayClaim
from timereader._gate.wall_clocks import WallClock
from timereader._ledger.entries import Facet
from timereader._schema.sent import Sent, Window
from timereader._schema.slots import Side

MIDNIGHT, LAST_MINUTE = time(), time(23, 59)
MOST_READINGS = 16


@dataclass(frozen=True)
class Interpretation:
    """`value` is the time as the person would be shown it, and `facets` are what the call says of it."""

    sent: Sent
    claims: tuple[Claim, ...]
    value: Value | None = None
    facets: tuple[Facet, ...] = ()


def instant_of(written: Written, call: Call) -> datetime:
    clock = written.clock or MIDNIGHT
    moment = datetime.combine(written.day or call.today, clock, written.zone or call.home)
    return zones.spellable(zones.spell(moment, call.home))


def facets_of(*edges: Written | None) -> tuple[Facet, ...]:
    has: dict[Facet, bool] = {
        "day": any(edge and edge.day for edge in edges),
        "clock": any(edge and edge.clock is not None for edge in edges),
    }
    return tuple(facet for facet, is_there in has.items() if is_there)


@dataclass(frozen=True)
class Edges:
    """Makes the claims of a day and a time of day, which may be an edge of a window."""

    call: Call
    sent: Sent
    wall_clock: WallClock
    purpose: str | None
    is_several_days: bool = False
    has_an_end: bool = False

    def claims(self, edge: Written, side: Side | None, start: date | None = None) -> Iterator[Claim]:
        if edge.day:
            yield self.day_claim(edge, side, start)
        if edge.clock is not None:
            yield self.clock_claim(edge, side)

    def day_claim(self, edge: Written, side: Side | None, start: date | None = None) -> DayClaim:
        assert edge.day
        call = self.call
        return DayClaim(
            call=call, sent=self.sent, wall_clock=self.wall_clock, side=side, purpose=self.purpose, day=edge.day,
            is_an_edge=self.is_several_days, clock=edge.clock, start=start,
            is_stay=isinstance(self.sent, Window) and self.sent.is_stay,
            is_ahead=datetime.combine(edge.day, edge.clock or MIDNIGHT) > call.now,
        )  # fmt: skip

    def clock_claim(self, edge: Written, side: Side | None) -> ClockClaim:
        assert edge.clock is not None
        return ClockClaim(
            call=self.call, sent=self.sent, wall_clock=self.wall_clock, side=side, purpose=self.purpose, day=edge.day,
            clock=edge.clock.replace(microsecond=0), offset=edge.moment.utcoffset() if edge.day else None,
            is_filler=edge.clock == MIDNIGHT or edge.clock >= LAST_MINUTE, has_an_end=self.has_an_end,
        )  # fmt: skip
