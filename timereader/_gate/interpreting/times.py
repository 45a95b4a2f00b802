"""The ways to read each kind of time that was sent."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import product

from timereader._core import zones
from timereader._core.lengths import bounds_of
from timereader._core.turn import Value
from timereader._core.written import Written
from timereader._gate.call import Call
from timereader._gate.claims import rule_parts
from timereader._gate.claims.claim import DAY, Claim, ImpossibleClaim
from timereader._gate.claims.lengths import LengthClaim
from timereader._gate.claims.repeats import RepeatClaim
from timereader._gate.interpreting.edges import (
    MIDNIGHT,
    MOST_READINGS,
    Edges,
    Interpretation,
    facets_of,
    instant_of,
)
from timereader._gate.interpreting.windows import of_a_window
from timereader._gate.wall_clocks import AS_WRITTEN, wall_clocks
from timereader._schema.codecs.calendar import compact
from timereader._schema.sent import Impossible, Length, Point, Repeat, Sent, Window
from timereader._schema.slots import Side

_MINUTE = timedelta(minutes=1)
_SIDES: dict[str | None, Side] = {"start": "start", "end": "end"}


def interpretations(sent: Sent, call: Call) -> list[Interpretation]:
    """The likeliest first. There is always one."""
    match sent:
        case Point():
            return list(_of_a_point(sent, call))
        case Window():
            return list(of_a_window(sent, call)) or [_impossible(sent, "ends before it starts", call)]
        case Length():
            return [_of_a_length(sent, iso, call) for iso in sent.readings]
        case Repeat():
            return list(_of_a_rule(sent, call))
    assert isinstance(sent, Impossible)
    return [_impossible(sent, sent.reason, call)]


def _impossible(sent: Sent, reason: str, call: Call) -> Interpretation:
    return Interpretation(sent, (ImpossibleClaim(call=call, sent=sent, reason=reason),))


def _of_a_point(point: Point, call: Call) -> Iterator[Interpretation]:
    # The last leg of a trip departs too.
    purpose = None if point.is_in_a_series and point.purpose in ("start", "leave") else point.purpose
    side = _SIDES.get(purpose)
    for written in point.readings[:MOST_READINGS]:
        written = Written(point.last_day) if point.last_day and side == "end" else written
        readings = [(wall_clock.read(written, call.home), wall_clock) for wall_clock in wall_clocks(written, call)]
        has_clocks = any("clock" in entry.live_facets and entry.is_the_persons for entry in call.entries)
        if written.day and written.zone and written.clock in (MIDNIGHT, time(23, 59, 59)) and not has_clocks:
            readings.append((Written(written.day), AS_WRITTEN))  # a date, spelled as an instant in UTC
        start, is_timed = instant_of(written, call), written.clock is not None
        end = start + _MINUTE if is_timed else zones.day_start(start.date() + DAY, call.home)
        value = Value(kind="point", start=start, end=end, grain="minute" if is_timed else "day", zone=call.clock.zone)
        for local, wall_clock in readings:
            claims = Edges(call, point, wall_clock, None if side else purpose).claims(local, side)
            yield Interpretation(point, tuple(claims), value, facets_of(written))


def _of_a_length(length: Length, iso: str, call: Call) -> Interpretation:
    least, most = bounds_of(iso)
    starts = [
        sent.readings[0]
        for sent in call.found.sent
        if isinstance(sent, Point) and sent.purpose in (None, "start", "leave", "arrive", "new")
    ]
    start = instant_of(starts[0], call).replace(tzinfo=None) if len(starts) == 1 else None
    claim = LengthClaim(call=call, sent=length, purpose=length.purpose, least=least, most=most, start=start)
    value = Value(kind="duration", grain="minute", duration=iso)
    return Interpretation(length, (claim,) if most else (), value, ("length",))


def _of_a_rule(rule: Repeat, call: Call) -> Iterator[Interpretation]:
    repeats = [entry for entry in call.entries if "repeat" in entry.live_facets]
    if rule.once and not repeats:
        readings = tuple(rule.once._replace(zone=zone) for zone in rule.zones)
        once = Point(arguments=rule.arguments, readings=readings, certainty=rule.certainty)
        yield from (replace(way, sent=rule) for way in _of_a_point(once, call))
        return
    for parts, zone in product(rule.readings, rule.zones):
        claims: list[Claim] = [RepeatClaim(call=call, sent=rule, parts=parts, zone=zone)]
        edges = Edges(call, rule, AS_WRITTEN, None)
        # What the repeat's own words left out may have been said apart.
        seconds = rule_parts.seconds_of(parts)
        if len(seconds) == 1 and not any("clock" in entry.live_facets for entry in repeats):
            clock = Written(None, (datetime.min + timedelta(seconds=seconds[0])).time(), zone)
            claims.append(edges.clock_claim(next(wall_clocks(clock, call)).read(clock, call.home), None))
        if rule.start and rule.start.day:
            claims += edges.claims(next(wall_clocks(rule.start, call)).read(rule.start, call.home), "start")
        until = compact(parts.get("UNTIL", ""))
        is_end_said_apart = any(entry.purpose == "end" and entry.facets == ("day",) for entry in call.entries)
        if until and until.clock is None and is_end_said_apart:
            claims.append(edges.day_claim(until, "end"))
        skipped = replace(edges, purpose="old")
        claims += [skipped.day_claim(Written(instant_of(day, call).date()), None) for day in rule.exceptions[:8]]
        start = instant_of(rule.start, call) if rule.start else None
        text = ";".join(map("=".join, parts.items()))
        value = Value(kind="repeat", start=start, grain="minute", rrule=f"RRULE:{text}", zone=call.clock.zone)
        yield Interpretation(rule, tuple(claims), value, ("repeat",))
