"""From a parts tree to every time that it allows."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from timereader import parts as p
from timereader._core import tree
from timereader._core.limits import MAX_CANDIDATES
from timereader._core.zones import spell
from timereader._resolve import cycles, other_calendars, periods, spans, steps, units
from timereader._resolve.candidate import Candidate, Scene, Unresolvable
from timereader._resolve.recurrence import of_recurrence
from timereader._resolve.said_zones import of_zoned
from timereader._resolve.within import of_pieces

_WRAPPERS = (p.Zoned, p.Approx, p.OneOf)
_MAX_ALONG_THE_WAY = 16 * MAX_CANDIDATES


def candidates(part: p.Part, scene: Scene) -> list[Candidate]:
    """Raises Unresolvable, with the reason, where the parts allow no time."""
    try:
        found = resolve(part, scene)
    except (OverflowError, ValueError):
        raise Unresolvable("out_of_range") from None  # datetime's own limits: years 1 to 9999
    for each in found:
        for edge in (each.start, each.end):
            if edge and not 100 <= edge.year < 9999:
                raise Unresolvable("out_of_range")
    found = [each for each in found if not (each.start and each.end and each.end <= each.start)]
    if not found:
        raise Unresolvable("no_such_date")
    return found


def resolve(part: p.Part, scene: Scene) -> list[Candidate]:
    is_wrapper = type(part) in _WRAPPERS or (type(part) is p.Bound and part.side == "since")
    if not is_wrapper and tree.is_time_of_day(part):
        return of_pieces(tree.factors(part), scene)
    found = _RESOLVERS[type(part)](part, scene)
    if len(found) > _MAX_ALONG_THE_WAY:
        raise Unresolvable("vague")
    return found


def _of_within(part: p.Within | p.Every, scene: Scene) -> list[Candidate]:
    flat = tree.within(*tree.factors(part))
    if isinstance(flat, p.Zoned | p.Approx):
        return resolve(flat, scene)
    pieces = tree.factors(flat)
    for piece in pieces:
        if isinstance(piece, p.Unclear):
            raise Unresolvable(piece.reason)
    if any(isinstance(piece, p.Every) for piece in pieces):
        return of_recurrence(pieces, scene)
    return of_pieces(pieces, scene)


def _of_now(part: p.Now, scene: Scene) -> list[Candidate]:
    return [Candidate(scene.now, scene.later(scene.now, timedelta(minutes=1)), "minute", {}, edge=scene.now)]


def _of_earlier(part: p.Earlier, scene: Scene) -> list[Candidate]:
    if not scene.earlier:
        return [_of_now(p.Now(), scene)[0].picked("reference", "", "now")]
    found = []
    for index, earlier in enumerate(scene.earlier):
        start, end, edge = (time and spell(time, scene.zone) for time in (earlier.start, earlier.end, earlier.edge))
        picks = {("reference", ""): str(index)} if len(scene.earlier) > 1 else {}
        found.append(earlier._replace(start=start, end=end, edge=edge, picks=picks, zone=None))
    return found


def _of_duration(part: p.Duration, scene: Scene) -> list[Candidate]:
    grain = units.GRAINS[units.finest_unit(part)]
    is_rough = part.unit == "business_day"  # ISO 8601 has no such unit
    return [Candidate(None, None, grain, {}, "duration", approximate=is_rough, duration=units.iso_duration(part))]


def _of_one_of(part: p.OneOf, scene: Scene) -> list[Candidate]:
    found, failure = [], Unresolvable("no_such_date")
    for index, option in enumerate(part.parts):
        try:
            found += [each.picked("meaning", str(len(repr(part))), str(index)) for each in resolve(option, scene)]
        except Unresolvable as error:
            failure = error
    if not found:
        raise failure
    return found


def _of_approx(part: p.Approx, scene: Scene) -> list[Candidate]:
    return [each._replace(approximate=True) for each in resolve(part.part, scene)]


def _unresolvable(part: p.Unclear | p.Several, scene: Scene) -> list[Candidate]:
    raise Unresolvable(part.reason if isinstance(part, p.Unclear) else "unsupported")


_RESOLVERS: dict[type, Callable[[Any, Scene], list[Candidate]]] = {
    p.Now: _of_now,
    p.Earlier: _of_earlier,
    p.Date: cycles.of_date,
    p.CalendarDate: other_calendars.of_calendar_date,
    p.NumericDate: cycles.of_numbers,
    p.Weekday: cycles.of_weekday,
    p.Weekend: cycles.of_weekend,
    p.Named: cycles.of_named,
    p.Numbered: cycles.of_numbered,
    p.Rel: steps.of_rel,
    p.Step: steps.of_step,
    p.Nth: periods.of_nth,
    p.Portion: periods.of_portion,
    p.Enclosing: periods.of_enclosing,
    p.Preceding: periods.of_preceding,
    p.Duration: _of_duration,
    p.Shift: spans.of_shift,
    p.Stretch: spans.of_stretch,
    p.Range: spans.of_range,
    p.Bound: spans.of_bound,
    p.Within: _of_within,
    p.Every: _of_within,
    p.OneOf: _of_one_of,
    p.Zoned: of_zoned,
    p.Approx: _of_approx,
    p.Several: _unresolvable,
    p.Unclear: _unresolvable,
}
