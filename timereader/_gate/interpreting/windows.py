"""The ways to read a window that was sent: where it ends, and whether it is judged whole or edge by edge."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import product

from timereader._core.turn import Grain, Value
from timereader._core.written import Written
from timereader._gate.call import Call
from timereader._gate.claims.claim import DAY, HOUR, Claim, follows_from, names_an_end
from timereader._gate.claims.clocks import ClockClaim, HoursClaim
from timereader._gate.claims.days import DayClaim
from timereader._gate.claims.lengths import LengthClaim
from timereader._gate.claims.windows import Span, WindowClaim
from timereader._gate.interpreting.edges import (
    LAST_MINUTE,
    MIDNIGHT,
    MOST_READINGS,
    Edges,
    Interpretation,
    facets_of,
    instant_of,
)
from timereader._gate.wall_clocks import WallClock, wall_clocks
from timereader._schema.sent import Window, points_of

_SECOND = timedelta(seconds=1)


def of_a_window(window: Window, call: Call) -> Iterator[Interpretation]:
    starts, ends = (edge.readings if edge else (None,) for edge in (window.start, window.end))
    is_one_text = len(window.arguments) == 1 and window.is_in_words and len(starts) == len(ends)
    pairs = list(zip(starts, ends, strict=True) if is_one_text else product(starts, ends))
    for first, last in pairs[:MOST_READINGS]:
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
        assert last and last.day
        whole, eve = Written(window.end.last_day), Written(last.day - DAY)
        return [whole] if window.includes_end else [eve] if window.includes_end is False else [whole, eve]
    if last is None or last.day is None:
        return [last]
    day, eve = Written(last.day), Written(last.day - DAY)
    if last.clock is None or (last.clock == MIDNIGHT and window.is_stay):
        if window.is_stay or window.includes_end:
            return [day]
        return [eve] if window.includes_end is False else [day, eve]
    if last.clock >= LAST_MINUTE:
        return [day]
    if last.clock == MIDNIGHT:
        # "To October 31" is often sent as that day's first moment.
        return [eve] if window.includes_end is False or (window.end and window.end.is_relative) else [eve, day]
    is_included = last.clock.second == 59
    return [Written.of((last.moment + _SECOND).replace(microsecond=0)) if is_included else last]


def _span(first: Written | None, last: Written | None, call: Call) -> Span:
    def wall(edge: Written) -> datetime:
        return datetime.combine(edge.day or call.today, edge.clock or MIDNIGHT)

    start, end = first and wall(first), last and wall(last) + (DAY if last.clock is None else timedelta())
    if start and end and last and last.day is None and end <= start:
        end += DAY
    return Span(start, end)


def _of_two_edges(
    window: Window, first: Written | None, last: Written | None, wall_clock: WallClock, call: Call
) -> Iterator[Interpretation]:
    span, facets = _span(first, last, call), facets_of(first, last)
    is_empty = span.length < timedelta() or (not span.length and last is not None and last.clock is None)
    if is_empty and not (first and last and first.zone and last.zone and first.moment < last.moment):
        return
    start = first and instant_of(first, call)
    end = last and instant_of(last if last.clock is not None or not last.day else Written(last.day + DAY), call)
    grain: Grain = "minute" if "clock" in facets else "day"
    value = Value(kind="span", start=start, end=end, grain=grain, zone=call.clock.zone)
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
    is_a_part_of_the_day = window.is_in_words and not has_days  # "morning" names no start and no end
    if whole and ((call.only_reads and not window.is_stay) or is_around_a_past_moment or is_a_part_of_the_day):
        yield whole
        if _is_all_exact([claim for claim in edges if not (isinstance(claim, ClockClaim) and claim.is_filler)], call):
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
    if window.is_stay or call.takes_a_repeat or span.length <= DAY or None in span:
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
    edges = Edges(call, window, wall_clock, window.purpose, is_several_days, has_an_end=last is not None)
    of_start = list(edges.claims(first, "start")) if first else []
    if last is None:
        return of_start
    if is_one_event and span.end:
        of_end: list[Claim] = [edges.clock_claim(Written(first and first.day, span.end.time()), "end")]
    else:
        of_end = list(edges.claims(last, "end", first and first.day))
    if first is None or not span.length:
        return of_start + of_end
    length = _length_claim(window, first, last, span, is_one_event, call)
    return of_start + ([length] if _is_ended_by_its_length(of_start, of_end, length, call) else of_end)


def _length_claim(
    window: Window, first: Written, last: Written, span: Span, is_one_event: bool, call: Call
) -> LengthClaim:
    """Monday to Thursday is three nights, and three days or four."""
    if is_one_event or not (first.day and last.day):
        return LengthClaim(call=call, sent=window, side="end", least=span.length, most=span.length)
    nights = last.day - first.day
    least = min(nights, span.length) if window.is_stay or last.clock is not None else span.length
    return LengthClaim(call=call, sent=window, side="end", least=least, most=max(nights, span.length), nights=nights)


def _is_ended_by_its_length(of_start: list[Claim], of_end: list[Claim], length: LengthClaim, call: Call) -> bool:
    """An end was said, or follows from a length, or is the model's to choose."""
    standing = [entry for entry in call.entries if not entry.has_ended]
    has_said_an_end = any(entry.speaker == "user" and names_an_end(entry) for entry in standing)
    lengths = [entry for entry in standing if "length" in entry.live_facets and entry.is_the_persons]
    lengths = [entry for entry in lengths if entry.is_chosen or not has_said_an_end]
    if any(length.fits(entry) for entry in lengths):
        return True
    if any(follows_from(of_end[-1], entry) for entry in lengths):
        return False
    ends = [entry for entry in standing if of_end[0].facet_in(entry) and entry.is_the_persons]
    said = [entry for entry in ends if names_an_end(entry) or (of_end[0].fits(entry) and not of_start[0].fits(entry))]
    latest = max((entry.rank for entry in said), default=-1)
    if any(length.weight(entry) == "firm" and entry.rank > latest and not entry.is_used for entry in lengths):
        return True
    # A record that is moved keeps its length.
    records = (entry for entry in standing if entry.form in ("range", "counted") and "clock" in entry.facets)
    is_moved = any(length.fits(entry) and not of_start[-1].fits(entry) for entry in records)
    return is_moved and not any(of_end[0].fits(entry) for entry in said)
