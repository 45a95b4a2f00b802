"""From a time that was sent to its claims, once for each fair way to read it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import product

from timereader._core import zones
from timereader._core.lengths import bounds_of
from timereader._core.turn import Grain, Value, new_value
from timereader._core.written import Written
from timereader._gate.call import Call
from timereader._gate.claims import rule_parts
from timereader._gate.claims.claim import DAY, HOUR, Claim, ImpossibleClaim, names_an_end
from timereader._gate.claims.clocks import ClockClaim, HoursClaim
from timereader._gate.claims.days import DayClaim
from timereader._gate.claims.lengths import LengthClaim
from timereader._gate.claims.repeats import RepeatClaim
from timereader._gate.claims.windows import Span, WindowClaim
from timereader._gate.wall_clocks import AS_WRITTEN, WallClock, wall_clocks
from timereader._ledger.entries import Facet
from timereader._schema.codecs.calendar import compact
from timereader._schema.sent import Impossible, Length, Point, Rule, Sent, Window, points_of
from timereader._schema.slots import Side

_MINUTE, _SECOND = timedelta(minutes=1), timedelta(seconds=1)
_MIDNIGHT, _LAST_MINUTE = time(), time(23, 59)
_SIDES: dict[str | None, Side] = {"start": "start", "end": "end"}
_MOST_READINGS = 16


@dataclass(frozen=True)
class Interpretation:
    """`value` is the time as the person would be shown it, and `facets` are what the call says of it."""

    sent: Sent
    claims: tuple[Claim, ...]
    value: Value | None = None
    facets: tuple[Facet, ...] = ()


def interpretations(sent: Sent, call: Call) -> list[Interpretation]:
    """The likeliest first. There is always one."""
    match sent:
        case Point():
            return list(_of_a_point(sent, call))
        case Window():
            return list(_of_a_window(sent, call)) or [_impossible(sent, "ends before it starts", call)]
        case Length():
            return [_of_a_length(sent, iso, call) for iso in sent.readings]
        case Rule():
            return list(_of_a_rule(sent, call))
    assert isinstance(sent, Impossible)
    return [_impossible(sent, sent.reason, call)]


def _impossible(sent: Sent, reason: str, call: Call) -> Interpretation:
    return Interpretation(sent, (ImpossibleClaim(call=call, sent=sent, reason=reason),))


def _instant(written: Written, call: Call) -> datetime:
    clock = written.clock or _MIDNIGHT
    moment = datetime.combine(written.day or call.today, clock, written.zone or call.home)
    return zones.spellable(zones.spell(moment, call.home))


def _facets(*edges: Written | None) -> tuple[Facet, ...]:
    has: dict[Facet, bool] = {
        "day": any(edge and edge.day for edge in edges),
        "clock": any(edge and edge.clock is not None for edge in edges),
    }
    return tuple(facet for facet, is_there in has.items() if is_there)


def _of_a_point(point: Point, call: Call) -> Iterator[Interpretation]:
    # The last leg of a trip departs too.
    purpose = None if point.is_in_a_series and point.purpose in ("start", "leave") else point.purpose
    side = _SIDES.get(purpose)
    for written in point.readings[:_MOST_READINGS]:
        written = Written(point.last_day) if point.last_day and side == "end" else written
        readings = [(wall_clock.read(written, call.home), wall_clock) for wall_clock in wall_clocks(written, call)]
        has_clocks = any("clock" in entry.live_facets and entry.is_the_persons for entry in call.entries)
        if written.day and written.zone and written.clock in (_MIDNIGHT, time(23, 59, 59)) and not has_clocks:
            readings.append((Written(written.day), AS_WRITTEN))  # a date, spelled as an instant in UTC
        start, is_timed = _instant(written, call), written.clock is not None
        end = start + _MINUTE if is_timed else zones.day_start(start.date() + DAY, call.home)
        value = new_value(
            kind="point", start=start, end=end, grain="minute" if is_timed else "day", zone=call.clock.zone
        )
        for local, wall_clock in readings:
            claims = _Edges(call, point, wall_clock, None if side else purpose).claims(local, side)
            yield Interpretation(point, tuple(claims), value, _facets(written))


@dataclass(frozen=True)
class _Edges:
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
            is_an_edge=self.is_several_days, has_clock=edge.clock is not None, start=start,
            is_stay=isinstance(self.sent, Window) and self.sent.is_stay,
            is_ahead=datetime.combine(edge.day, edge.clock or _MIDNIGHT) > call.now,
        )  # fmt: skip

    def clock_claim(self, edge: Written, side: Side | None) -> ClockClaim:
        assert edge.clock is not None
        return ClockClaim(
            call=self.call, sent=self.sent, wall_clock=self.wall_clock, side=side, purpose=self.purpose, day=edge.day,
            clock=edge.clock.replace(microsecond=0), offset=edge.moment.utcoffset() if edge.day else None,
            is_filler=edge.clock == _MIDNIGHT or edge.clock >= _LAST_MINUTE, has_an_end=self.has_an_end,
        )  # fmt: skip


def _of_a_window(window: Window, call: Call) -> Iterator[Interpretation]:
    starts, ends = (edge.readings if edge else (None,) for edge in (window.start, window.end))
    is_one_text = len(window.arguments) == 1 and window.is_in_words and len(starts) == len(ends)
    pairs = list(zip(starts, ends, strict=True) if is_one_text else product(starts, ends))
    for first, last in pairs[:_MOST_READINGS]:
        edges = [edge for edge in (first, last) if edge]
        sample = max(edges, key=lambda edge: (edge.zone is not None, edge.clock is not None))
        for wall_clock in wall_clocks(sample, call):
            local_first, local_last = (edge and wall_clock.read(edge, call.home) for edge in (first, last))
            for start, end in product(_starts(window, local_first), _ends(window, local_last)):
                yield from _of_two_edges(window, start, end, wall_clock, call)


def _starts(window: Window, first: Written | None) -> list[Written | None]:
    if first is None or first.day is None or first.clock is not None or window.includes_start:
        return [first]
    following = Written(first.day + DAY)
    return [following] if window.includes_start is False else [first, following]


def _ends(window: Window, last: Written | None) -> list[Written | None]:
    """Each is the window's last day, or else the instant at which it ends."""
    if window.end and window.end.last_day:
        return [Written(window.end.last_day)]
    if last is None or last.day is None:
        return [last]
    day, eve = Written(last.day), Written(last.day - DAY)
    if last.clock is None or (last.clock == _MIDNIGHT and window.is_stay):
        if window.is_stay or window.includes_end:
            return [day]
        return [eve] if window.includes_end is False else [day, eve]
    if last.clock >= _LAST_MINUTE:
        return [day]
    if last.clock == _MIDNIGHT:
        # "To October 31" is often sent as that day's first moment.
        return [eve] if window.includes_end is False or (window.end and window.end.is_relative) else [eve, day]
    is_included = last.clock.second == 59
    return [Written.of((last.moment + _SECOND).replace(microsecond=0)) if is_included else last]


def _span(first: Written | None, last: Written | None, call: Call) -> Span:
    def wall(edge: Written) -> datetime:
        return datetime.combine(edge.day or call.today, edge.clock or _MIDNIGHT)

    start, end = first and wall(first), last and wall(last) + (DAY if last.clock is None else timedelta())
    if start and end and last and last.day is None and end <= start:
        end += DAY
    return Span(start, end)


def _of_two_edges(
    window: Window, first: Written | None, last: Written | None, wall_clock: WallClock, call: Call
) -> Iterator[Interpretation]:
    span, facets = _span(first, last, call), _facets(first, last)
    is_empty = span.length < timedelta() or (not span.length and last is not None and last.clock is None)
    if is_empty and not (first and last and first.zone and last.zone and first.moment < last.moment):
        return
    start = first and _instant(first, call)
    end = last and _instant(last if last.clock is not None or not last.day else Written(last.day + DAY), call)
    grain: Grain = "minute" if "clock" in facets else "day"
    value = new_value(kind="span", start=start, end=end, grain=grain, zone=call.clock.zone)
    for claims in _claims_of_a_window(window, first, last, span, wall_clock, call):
        yield Interpretation(window, tuple(claims), value, facets)


def _claims_of_a_window(
    window: Window, first: Written | None, last: Written | None, span: Span, wall_clock: WallClock, call: Call
) -> Iterator[list[Claim]]:
    """A search is judged whole, by how it lies to what was said. An act is judged edge by edge, unless it is whole."""
    has_days = all(edge.day for edge in (first, last) if edge)
    is_hours = span.length < DAY and first is not None and first.clock is not None
    whole: list[Claim] = []
    if has_days:
        is_dates = all(point.readings[0].clock is None for point in points_of(window))
        preset = window.next_preset and window.next_preset.astimezone(call.home).replace(tzinfo=None)
        whole.append(
            WindowClaim(
                call=call, sent=window, wall_clock=wall_clock, purpose=window.purpose, span=span, is_dates=is_dates,
                next_preset=preset,
            )
        )  # fmt: skip
    is_rolling = _is_all_exact(whole, call, "rolling")
    if is_hours and first and first.clock is not None and not is_rolling:
        whole.append(
            HoursClaim(
                call=call, sent=window, wall_clock=wall_clock, purpose=window.purpose, day=first.day,
                clock=first.clock, length=span.length,
            )
        )  # fmt: skip
    edges = _edge_claims(window, first, last, span, wall_clock, call)
    is_around_a_past_moment = is_hours and span.length <= 2 * HOUR and span.end is not None and span.end <= call.now
    if whole and ((call.only_reads and not window.is_stay) or is_around_a_past_moment):
        yield whole
        if _is_all_exact([claim for claim in edges if not getattr(claim, "is_filler", False)], call):
            yield edges
        return
    # A call for whole days is not for the hours that were said.
    has_hours = any(isinstance(claim, ClockClaim) for claim in edges) and not is_hours and not is_rolling
    if _is_all_exact(whole, call) and not window.is_stay:
        yield whole + [claim for claim in edges if has_hours and isinstance(claim, ClockClaim)]
    yield whole if whole and _overshoots(window, edges, span, call) else edges


def _is_all_exact(claims: list[Claim], call: Call, form: str | None = None) -> bool:
    return bool(claims) and all(
        any(
            (found := claim.fits(entry)) and found[0] == "exact"
            for entry in call.entries
            if not entry.has_ended and (form is None or entry.form == form or "length" in entry.facets)
        )
        for claim in claims
    )


def _overshoots(window: Window, edges: list[Claim], span: Span, call: Call) -> bool:
    """Whether an end that nothing speaks of takes the window past the one day that was said."""
    if window.is_stay or call.takes_a_rule or span.length <= DAY or None in span:
        return False
    start, end = edges[0], edges[-1]
    if not isinstance(end, DayClaim | ClockClaim):
        return False
    ends = [claim for claim in edges if claim.side == "end"]
    standing = [entry for entry in call.entries if not entry.has_ended and entry.purpose != "record"]
    is_spoken_of = any(
        claim.fits(entry) or claim.weight(entry) for claim in ends[:1] for entry in standing if claim.facet_in(entry)
    )
    starts = [entry for entry in standing if entry.is_the_persons and start.fits(entry)]
    return bool(starts) and not is_spoken_of and all(entry.purpose is None for entry in starts)


def _edge_claims(
    window: Window, first: Written | None, last: Written | None, span: Span, wall_clock: WallClock, call: Call
) -> list[Claim]:
    is_timed = first is not None and first.clock is not None
    is_one_event = is_timed and span.length <= DAY and not window.is_stay
    is_several_days = not is_one_event and None not in span and (span.length > DAY or window.is_stay)
    edges = _Edges(call, window, wall_clock, window.purpose, is_several_days, has_an_end=last is not None)
    of_start = list(edges.claims(first, "start")) if first else []
    if last is None:
        return of_start
    if is_one_event and span.end:
        of_end: list[Claim] = [edges.clock_claim(Written(first and first.day, span.end.time()), "end")]
    else:
        of_end = list(edges.claims(last, "end", first and first.day))
    if first is None or not span.length:
        return of_start + of_end
    days = (last.day - first.day) if first.day and last.day else None
    is_in_days = days is not None and not is_one_event
    length = LengthClaim(
        call=call, sent=window, side="end", least=min(days, span.length) if days is not None and is_in_days and (window.is_stay or last.clock is not None) else span.length,
        most=max(days, span.length) if days is not None and is_in_days else span.length, nights=days if is_in_days else None,
    )  # fmt: skip
    return of_start + ([length] if _is_ended_by_its_length(of_start, of_end, length, call) else of_end)


def _is_ended_by_its_length(of_start: list[Claim], of_end: list[Claim], length: LengthClaim, call: Call) -> bool:
    """An end was said, or follows from a length, or is the model's to choose."""
    standing = [entry for entry in call.entries if not entry.has_ended]
    lengths = [entry for entry in standing if "length" in entry.live_facets and entry.is_the_persons]
    if any(length.fits(entry) for entry in lengths):
        return True
    ends = [entry for entry in standing if of_end[0].facet_in(entry) and entry.is_the_persons]
    said = [entry for entry in ends if names_an_end(entry) or (of_end[0].fits(entry) and not of_start[0].fits(entry))]
    latest = max((entry.rank for entry in said), default=-1)
    if any(length.weight(entry) == "firm" and entry.rank > latest and not entry.is_used for entry in lengths):
        return True
    # A record that is moved keeps its length.
    records = (entry for entry in standing if entry.form == "range" and "clock" in entry.facets)
    is_moved = any(length.fits(entry) and not of_start[-1].fits(entry) for entry in records)
    return is_moved and not any(of_end[0].fits(entry) for entry in said)


def _of_a_length(length: Length, iso: str, call: Call) -> Interpretation:
    least, most = bounds_of(iso)
    starts = [
        sent.readings[0]
        for sent in call.found.sent
        if isinstance(sent, Point) and sent.purpose in (None, "start", "leave", "arrive", "new")
    ]
    start = _instant(starts[0], call).replace(tzinfo=None) if len(starts) == 1 else None
    claim = LengthClaim(call=call, sent=length, purpose=length.purpose, least=least, most=most, start=start)
    value = new_value(kind="duration", grain="minute", duration=iso)
    return Interpretation(length, (claim,) if most else (), value, ("length",))


def _of_a_rule(rule: Rule, call: Call) -> Iterator[Interpretation]:
    repeats = [entry for entry in call.entries if "repeat" in entry.live_facets]
    if rule.once and not repeats:
        readings = tuple(rule.once._replace(zone=zone) for zone in rule.zones)
        once = Point(arguments=rule.arguments, readings=readings, certainty=rule.certainty)
        yield from (replace(one, sent=rule) for one in _of_a_point(once, call))
        return
    for parts, zone in product(rule.readings, rule.zones):
        claims: list[Claim] = [RepeatClaim(call=call, sent=rule, parts=parts, zone=zone)]
        edges = _Edges(call, rule, AS_WRITTEN, None)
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
        claims += [skipped.day_claim(Written(_instant(day, call).date()), None) for day in rule.exceptions[:8]]
        start = _instant(rule.start, call) if rule.start else None
        text = ";".join(map("=".join, parts.items()))
        value = new_value(kind="repeat", start=start, grain="minute", rrule=f"RRULE:{text}", zone=call.clock.zone)
        yield Interpretation(rule, tuple(claims), value, ("repeat",))
