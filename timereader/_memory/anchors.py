"""From a dateline to the moment that the text below it counts from."""

from calendar import isleap
from datetime import date, datetime, time
from typing import NamedTuple

from timereader import parts as p
from timereader._clock.clock import turn_clock
from timereader._core import tree, zones
from timereader._core.stamps import UNKNOWN_ZONE, stamped_time
from timereader._core.turn import Clock
from timereader._core.written import Written
from timereader._ledger.parser import Parser
from timereader._memory.datelines import Dateline
from timereader._proof.points import TimePoint, points_in
from timereader._read.port import Reading
from timereader._resolve.candidate import Unresolvable
from timereader._resolve.conventions import defaults
from timereader._resolve.resolver import candidates
from timereader._settle.outcome import Said

_NOON = time(12)


class Anchor(NamedTuple):
    """When some words were said, in the zone whose calendar the speaker went by."""

    clock: Clock
    has_time_of_day: bool = True

    @property
    def day(self) -> date:
        return self.clock.now.date()


def anchor_at(written: Written, home: str) -> Anchor | None:
    """A time in UTC is a machine's. Any other offset is the writer's own."""
    if written.day is None or not 1000 <= written.day.year < 9000:
        return None
    own = zones.load_zone(home)
    moment = datetime.combine(written.day, _NOON if written.clock is None else written.clock, written.zone or own)
    offset = moment.utcoffset()
    name = zones.offset_name(offset) if offset and offset != moment.astimezone(own).utcoffset() else home
    zone = name if zones.is_zone(name) else home
    return Anchor(
        turn_clock(zones.spell(moment, moment.tzinfo or own), "app", zone, None, None), written.clock is not None
    )


def stamp_anchor(stamp: str, home: str) -> Anchor | None:
    """Letters that fix no offset still leave the wall time."""
    instant = stamped_time(stamp, home)
    if instant and (instant.utcoffset() or stamp.endswith(f"{UNKNOWN_ZONE}]")):
        return anchor_at(Written.of(instant), home)
    try:
        wall = datetime.fromisoformat(stamp[len("[Wed ") : len("[Wed 2026-06-10 10:00")])
    except ValueError:
        return None
    return anchor_at(Written(wall.date(), wall.time()), home)


def order_shown(lines: list[Dateline], parser: Parser, clock: Clock) -> str | None:
    """One export has one order, so 25/05/2023 anywhere in it settles 08/05/2023."""
    orders = {"MDY", "DMY", "YMD"}
    for numbers in {
        node for line in lines if line.part for node in tree.walk(line.part) if isinstance(node, p.NumericDate)
    }:
        try:
            orders &= {candidate.picks["date_order", ""] for candidate in candidates(numbers, parser.scene(clock))}
        except Unresolvable:
            continue
    return orders.pop() if len(orders) == 1 else None


def anchor_of(line: Dateline, parser: Parser, said_at: Anchor, previous: date | None) -> Anchor | None:
    """None if the day is not certain. A date with no year follows the `previous` one, or else is the nearest."""
    home = said_at.clock.zone or "UTC"
    if line.part is None:
        return line.exact and anchor_at(line.exact, home)
    part = tree.rewrite(line.part, _any_if_alike)
    pieces = tree.factors(tree.core(part))
    dates = [piece for piece in pieces if isinstance(piece, p.Date | p.NumericDate)]
    if not dates:
        return None
    outcome = parser.outcome(Said(Reading("", 0, tree.within(*dates), "past"), 0), said_at.clock)
    days = {candidate.start.date() for candidate in outcome.candidates if candidate.start}
    weekdays = {piece.day for piece in pieces if isinstance(piece, p.Weekday)}
    if tree.cycle(tree.within(*dates)):
        days = {found for day in days if (found := _in_its_year(day, weekdays, said_at.day, previous))}
        # Further ahead it is a plan as likely as a diary of last year.
        if line.kind == "title" and any((day - said_at.day).days > defaults()["likely_date_days"][0] for day in days):
            return None
    if len(days) != 1 or weekdays - {min(days).isoweekday()}:
        return None
    day, clock = days.pop(), next((piece for piece in pieces if isinstance(piece, p.Clock)), None)
    if clock is None or clock.hour > 23:
        return anchor_at(Written(day), home)
    # A timestamp without am or pm is on the 24-hour clock.
    hour = {"am": clock.hour % 12, "pm": clock.hour % 12 + 12}.get(clock.meridiem or "", clock.hour)
    meant = zones.zones_meant(part.zone) if isinstance(part, p.Zoned) and part.stated else []
    return anchor_at(Written(day, time(hour, clock.minute or 0), zones.load_zone(meant[0]) if meant else None), home)


def _any_if_alike(node: p.Part) -> p.Part | None:
    """A grammar may come to one date by two ways."""
    return node.parts[0] if isinstance(node, p.OneOf) and any(points_in(node, TimePoint(0, 0))) else None


def _in_its_year(day: date, weekdays: set[int], today: date, previous: date | None) -> date | None:
    around = previous or today
    years = [around.year + away for away in (0, -1, 1)]
    turns = [day.replace(year=year) for year in years if (day.month, day.day) != (2, 29) or isleap(year)]
    if previous:
        near = (turn for turn in turns if abs((turn - previous).days) <= defaults()["plain_days"])
        return next(near, next((turn for turn in turns if turn.year == previous.year and turn <= today), None))
    last = max((turn for turn in turns if turn <= today), default=None)
    return (
        last if last and last.isoweekday() in weekdays else min(turns, key=lambda turn: abs(turn - today), default=None)
    )
