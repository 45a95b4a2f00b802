"""Ranges, open ends, shifts and stretches: times made from other times."""

from datetime import datetime, timedelta

from timereader import parts as p
from timereader._core import tree
from timereader._core.zones import instants
from timereader._resolve import units
from timereader._resolve.candidate import CYCLE_FORKS, DAY, Candidate, Scene, Unresolvable, joined, without

_FORTNIGHT = 14 * DAY


def opening(candidate: Candidate) -> datetime:
    return candidate.edge or candidate.start or candidate.end or candidate.window[0]


def closing(candidate: Candidate) -> datetime:
    return candidate.edge or candidate.end or candidate.start or candidate.window[1]


def of_range(part: p.Range, scene: Scene) -> list[Candidate]:
    """The end that says more is resolved first; the other is the nearest that fits beside it."""
    match part:
        case p.Range(p.Portion("end", first), p.Portion("start", last)):
            # From the end of June to the start of July would be no time at all.
            part = p.Range(p.Portion("late", first), p.Portion("early", last))
    cycles = [tree.cycle(end) or float("inf") for end in (part.start, part.end)]
    is_bare_start = tree.is_time_of_day(part.start) and tree.size(part.end) >= 1
    if is_bare_start or min(cycles) == float("inf") or (cycles[0] == 1 and isinstance(part.end, p.Now)):
        ends = scene.resolve(part.end, scene)
        pairs = [(start, end) for start in scene.resolve(part.start, scene) for end in ends]
    elif cycles[0] >= cycles[1]:
        pairs = [
            (start, end) for start in scene.resolve(part.start, scene) for end in _beside(start, part.end, 1, scene)
        ]
    else:
        pairs = [(start, end) for end in scene.resolve(part.end, scene) for start in _starts(part, end, scene)]
    if isinstance(part.start, p.Date) and isinstance(part.end, p.Date) and part.end.month is None:
        # "Feb 28-30" does not run on to 30 March.
        is_rising = (part.end.day or 0) > (part.start.day or 31)
        pairs = [(start, end) for start, end in pairs if not is_rising or opening(start).month == opening(end).month]
        if not pairs:
            raise Unresolvable("no_such_date")
    found = []
    for start, end in pairs:
        picks = joined(start.picks, end.picks)
        low, high = opening(start), closing(end)
        if picks is not None and low < high and not _is_slip(part, low, high):
            grain = units.finer(start.grain, end.grain)
            found.append(
                Candidate(low, high, grain, picks, "span", None, start.approximate or end.approximate, start.zone)
            )
    if not found:
        raise Unresolvable("end_before_start")
    if cycles[0] == 365:
        under_way = [each for each in found if each.window[0] <= scene.now < each.window[1]]
        orders = {each.picks.get(("date_order", "")) for each in under_way}
        found = [each for each in found if each in under_way or each.picks.get(("date_order", "")) not in orders]
    return found


def _starts(part: p.Range, end: Candidate, scene: Scene) -> list[Candidate]:
    """In "from Monday to October 30", said in June, Monday is no day of October."""
    is_far = opening(end) - scene.now > _FORTNIGHT and tree.holds(part.end, (p.Date, p.NumericDate, p.Named))
    if is_far and tree.cycle(part.start) == 7 and not tree.holds(part.end, p.Weekday):
        return scene.resolve(part.start, scene)
    return _beside(end, part.start, -1, scene)


def _is_slip(part: p.Range, low: datetime, high: datetime) -> bool:
    """June 20 to June 15 is an end before its start, not a year less five days."""
    is_rolled = 365 in (tree.cycle(part.start), tree.cycle(part.end)) and tree.size(part.end) <= 1
    return is_rolled and 335 < (high - low).days < 366 and low.month == (high - timedelta(seconds=1)).month


def _beside(known: Candidate, other: p.Part, way: int, scene: Scene) -> list[Candidate]:
    """The first turn of `other` after `known` (1), or the last before it (-1), for each way to read it."""
    cycle = tree.cycle(other) or 1
    reach = (2 if cycle == 1 else cycle * 2 + 2 if cycle < 365 else 4 * 366) * DAY
    start, end = known.start or opening(known), known.end or closing(known)
    if any(isinstance(node, p.Nth) for node in tree.factors(other)) and len(tree.factors(other)) == 1:
        frame = units.unit_around(scene, "month" if cycle == 30 else "year", start).window
    elif way > 0:
        frame = scene.midnight(start.date()), start + reach
    else:
        frame = end - reach, scene.midnight(end.date() + DAY)
    # An end with no day of its own takes its half of the day from the shortest reading too.
    settled = (*CYCLE_FORKS, "meridiem", "midnight") if cycle == 1 else CYCLE_FORKS
    best: dict[object, Candidate] = {}
    for turn in sorted(scene.resolve(other, scene.framed(frame)), key=opening, reverse=way < 0):
        first, last = (known, turn) if way > 0 else (turn, known)
        is_same_weekday = cycle == 7 and first.identity == last.identity
        if opening(first) < closing(last) and not is_same_weekday:
            picks = without(turn.picks, settled)
            best.setdefault(
                frozenset(item for item in picks.items() if item[0][0] != "clock_change"),
                turn.with_picks(picks),
            )
    return [twin for turn in best.values() for twin in _with_its_twin(turn, other, frame, scene)]


def _with_its_twin(turn: Candidate, part: p.Part, frame: tuple[datetime, datetime], scene: Scene) -> list[Candidate]:
    """Both meanings of a wall time that a clock change skipped or repeated."""
    forks = [fork for fork in turn.picks if fork[0] == "clock_change"]
    if not forks:
        return [turn]
    twins = [each for each in scene.resolve(part, scene.framed(frame)) if forks[0] in each.picks]
    return [each._replace(picks=turn.picks | {forks[0]: each.picks[forks[0]]}) for each in twins]


def of_bound(part: p.Bound, scene: Scene) -> list[Candidate]:
    anchors = scene.resolve(part.anchor, scene)
    if part.side == "since":
        anchors = _latest(anchors, scene.now)
    elif part.side == "by" and scene.tense != "past":
        anchors = [each.picked("deadline", "", "") for each in anchors]
    elif part.side == "until" and scene.tense is None:
        anchors = [each.picked("open_start", "", "") for each in anchors]
    found = []
    for anchor in anchors:
        start: datetime | None = None
        end: datetime | None = None
        if part.side in ("since", "from"):
            start = opening(anchor)
            end = scene.now if part.side == "since" and start < scene.now else None
        elif part.side == "after":
            start = closing(anchor)
        else:
            end = opening(anchor) if part.side == "before" else closing(anchor)
        # The end of June is rough as a window and exact as a limit.
        is_rough = anchor.approximate and not (anchor.edge and anchor.kind == "span")
        found.append(anchor._replace(start=start, end=end, kind="span", edge=None, approximate=is_rough))
    return found


def _latest(anchors: list[Candidate], now: datetime) -> list[Candidate]:
    """Since looks back: of each reading, the last turn that has begun."""
    latest: dict[object, Candidate] = {}
    for anchor in sorted(anchors, key=opening):
        if opening(anchor) <= now:
            picks = without(anchor.picks, CYCLE_FORKS)
            latest[frozenset(picks.items())] = anchor.with_picks(picks)
    return list(latest.values()) or anchors


def of_shift(part: p.Shift, scene: Scene) -> list[Candidate]:
    length, sign = part.by, part.sign
    finest = units.finest_unit(length)
    is_elapsed = finest in units.SECONDS or (finest == "day" and units.measure(length)[3] > 0)
    note = scene.region_note if length.unit == "business_day" else {}
    if isinstance(part.anchor, p.Now) and not is_elapsed:
        return [scene.day(units.step_day(scene, scene.today, length, sign)).with_picks(note)]
    found = []
    for anchor in scene.resolve(part.anchor, scene):
        if isinstance(part.anchor, p.Earlier) and not scene.earlier and not is_elapsed:
            anchor = scene.day(scene.today).with_picks(anchor.picks)
        if is_elapsed and isinstance(part.anchor, p.Earlier) and anchor.kind == "point" and not anchor.has_clock:
            raise Unresolvable("vague")  # an hour later than a whole day
        start, end = anchor.window
        moved: list[Candidate]
        if is_elapsed and (anchor.kind == "point" or anchor.edge or not isinstance(part.anchor, p.Earlier)):
            at = units.step(scene, closing(anchor) if sign > 0 else opening(anchor), length, sign)
            grain = "second" if finest == "second" else "minute"
            moved = [
                Candidate(
                    at,
                    scene.later(at, timedelta(seconds=units.SECONDS[grain])),
                    units.GRAINS[grain],
                    {},
                    edge=at,
                )
            ]
        elif anchor.edge and anchor.kind == "point":
            wall = datetime.combine(units.step_day(scene, start.date(), length, sign), start.time())
            meanings = instants(wall, scene.zone)
            moved = [
                Candidate(
                    at,
                    scene.later(at, end - start),
                    anchor.grain,
                    {("clock_change", wall.isoformat()): label} if len(meanings) > 1 else {},
                    edge=at,
                )
                for label, at in meanings.items()
            ]
        elif (end - start).days > max(tree.UNIT_DAYS[length.unit] * 1.05, 1) and not is_elapsed:
            # "Two days after March" counts from its last day.
            last = scene.last_day(closing(anchor))
            moved = [scene.day(units.step_day(scene, last if sign > 0 else opening(anchor).date(), length, sign))]
        elif anchor.grain == "day" and anchor.kind == "point":
            moved = [scene.day(units.step_day(scene, start.date(), length, sign))]
        else:
            moved = [
                anchor._replace(
                    start=units.step(scene, start, length, sign),
                    end=units.step(scene, end, length, sign),
                    edge=None,
                )
            ]
        found += [
            each._replace(picks=anchor.picks | each.picks | note, zone=anchor.zone, approximate=anchor.approximate)
            for each in moved
        ]
    return found


def of_stretch(part: p.Stretch, scene: Scene) -> list[Candidate]:
    length, sign = part.length, part.sign
    if (
        isinstance(part.anchor, p.Now)
        and length.unit in ("quarter", "fiscal_quarter", "business_day", "weekend")
        and length.amount >= 2
    ):
        return [_whole_units(length, sign, scene)]
    found = []
    for anchor in scene.resolve(part.anchor, scene):
        edge = anchor.edge or anchor.start or anchor.end
        if edge is None:
            raise Unresolvable("unsupported")
        other = units.step(scene, edge, length, sign)
        if other == edge:
            raise Unresolvable("end_before_start")
        unit_grain = units.GRAINS[units.finest_unit(length)]
        grain = unit_grain if isinstance(part.anchor, p.Now) else units.finer(anchor.grain, unit_grain)
        found.append(Candidate(min(edge, other), max(edge, other), grain, anchor.picks, "span", zone=anchor.zone))
    return found


def _whole_units(length: p.Duration, sign: int, scene: Scene) -> Candidate:
    """The last 2 quarters and the next 3 business days are whole ones, the current one left out."""
    # On a weekday the "current" weekend is the coming one, which counts.
    skew = int(sign > 0 and length.unit == "weekend" and scene.today.weekday() not in scene.week.weekend)
    ends = [units.unit_around(scene, length.unit, scene.now, sign * n - skew) for n in (1, round(length.amount))][
        ::sign
    ]
    return ends[0]._replace(end=ends[1].end, kind="span")
