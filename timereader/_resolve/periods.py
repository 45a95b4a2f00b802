"""Parts of a period, and the period around a time."""

from datetime import date, datetime, timedelta

from timereader import parts as p
from timereader._core import tree
from timereader._resolve import cycles, units
from timereader._resolve.candidate import DAY, Candidate, Scene, Unresolvable
from timereader._resolve.conventions import defaults

_MAX_DAYS = 3700


def of_nth(part: p.Nth, scene: Scene) -> list[Candidate]:
    usual = _nth_turns(part, False, scene)
    is_doubtful = (part.what, part.n, part.count) in (("week", 1, 1), ("weekend", -1, 1))
    if not usual:
        raise Unresolvable("no_such_date")
    if not is_doubtful:
        return usual
    # People differ on whether a week or a weekend that straddles two months counts.
    rows = {"straddling": usual, "whole": _nth_turns(part, True, scene)}
    if part.what == "week" and _is_in_a_month(scene):
        # A week that starts on the 1st or the day before is near enough to the first seven days.
        start = usual[0].window[0].date()
        is_aligned = 1 in (start.day, (start + DAY).day)
        rows["seven_days"] = usual if is_aligned else _nth_turns(p.Nth(1, "day", 7), False, scene)
    return [each.picked("meaning", "nth", label) for label, row in rows.items() for each in row]


def _is_in_a_month(scene: Scene) -> bool:
    return scene.frame is not None and 27 <= (scene.frame[1] - scene.frame[0]).days <= 31


def _nth_turns(part: p.Nth, is_whole: bool, scene: Scene) -> list[Candidate]:
    def in_period(first: date, unit: str) -> Candidate | None:
        return _nth(part, *units.months(scene, first, unit).window, is_whole, scene)

    if scene.frame:
        return list(filter(None, [_nth(part, *scene.frame, is_whole, scene)]))
    if tree.cycle(part) == 30:
        return cycles.monthly(scene, repr(part), lambda year, month: in_period(date(year, month, 1), "month"))
    return cycles.yearly(scene, repr(part), lambda year: in_period(date(year, 1, 1), "year"))


def _nth(part: p.Nth, low: datetime, high: datetime, is_whole: bool, scene: Scene) -> Candidate | None:
    what = part.what
    if isinstance(what, str) and (what in units.SECONDS or (what == "week" and part.count > 1)):
        return _measured_from_an_end(part, what, low, high, scene)
    pieces = _pieces(what, low.date(), high.date(), scene)
    if is_whole and (high - low).days <= 31:
        pieces = [(first, stop) for first, stop in pieces if low.date() <= first + DAY and stop <= high.date()]
    ordered = pieces if part.n > 0 else pieces[::-1]
    chosen = sorted(ordered[abs(part.n) - 1 :][: part.count])
    if len(chosen) < part.count:
        return None
    grain = units.GRAINS[what] if isinstance(what, str) else "day"
    return scene.days(chosen[0][0], chosen[-1][1], grain, "point" if part.count == 1 and what != "weekend" else "span")


def _measured_from_an_end(part: p.Nth, unit: p.Unit, low: datetime, high: datetime, scene: Scene) -> Candidate | None:
    sign, edge = (1, low) if part.n > 0 else (-1, high)
    skipped = abs(part.n) - 1
    start, end = sorted(units.step(scene, edge, p.Duration(n, unit), sign) for n in (skipped, skipped + part.count))
    return Candidate(start, end, units.GRAINS[unit], {}, "span") if low <= start and end <= high else None


def _pieces(what: p.Weekday | p.Unit, first: date, stop: date, scene: Scene) -> list[tuple[date, date]]:
    if isinstance(what, str) and what in units.MONTHS:
        length = units.MONTHS[what]
        count = ((stop.year - first.year) * 12 + stop.month - first.month) // length
        return [(units.add_months(first, n * length), units.add_months(first, (n + 1) * length)) for n in range(count)]
    if (stop - first).days > _MAX_DAYS:
        raise Unresolvable("out_of_range")
    days = [first + n * DAY for n in range((stop - first).days)]
    if what == "week":
        # As in ISO 8601, a week belongs to the period that holds its Thursday.
        firsts = [units.week_start(day, scene.week.first_day) for day in days if day.isoweekday() == 4]
        return [(day, day + 7 * DAY) for day in firsts]
    if what == "weekend":
        weekend = scene.week.weekend
        return [(day, day + len(weekend) * DAY) for day in days if day.weekday() == weekend[0]]
    if what == "business_day":
        days = [day for day in days if units.is_business_day(scene, day)]
    elif isinstance(what, p.Weekday):
        days = [day for day in days if day.isoweekday() == what.day]
    return [(day, day + DAY) for day in days]


def of_portion(part: p.Portion, scene: Scene) -> list[Candidate]:
    wholes = scene.resolve(part.of, scene)
    if part.which not in ("rest", "so_far"):
        return [_portion(part.which, whole, scene) for whole in wholes]
    now = scene.now
    found = []
    for whole in wholes:
        start, end = whole.window
        if start <= now < end:
            start, end = (now, end) if part.which == "rest" else (start, now)
            found.append(whole._replace(start=start, end=end, kind="span", grain=units.finer(whole.grain, "day")))
    return found or wholes


def _portion(which: str, whole: Candidate, scene: Scene) -> Candidate:
    start, end = whole.window
    first, days = start.date(), (end.date() - start.date()).days
    shares = defaults()["portions"]
    if days <= 1:
        low, high = shares["day" if whole.grain == "day" else "hours"][which.removesuffix("_third")]
        start, end = (
            scene.later(start, timedelta(minutes=round((end - start).total_seconds() * share / 60)))
            for share in (low, high)
        )
        piece = Candidate(start, end, "hour", {})
    elif whole.grain == "week" and days == 7:
        # People split the working week, whichever day their calendar starts on.
        opening = units.week_start(first + 3 * DAY, (scene.week.weekend[-1] + 1) % 7)
        low, high = shares["week"][which.removesuffix("_third")]
        piece = scene.days(opening + low * DAY, min(opening + high * DAY, end.date()))
    else:
        low, high = shares["longer"][which]
        if days >= 80 and first.day == 1:
            count = round(days / 30.44)
            stops = [units.add_months(first, round(count * share)) for share in (low, high)]
            is_even = count * (high - low) % 1 < 0.01 or count * (high - low) % 1 > 0.99
            if is_even:
                return _finished(scene.days(stops[0], stops[1], "month"), which, whole, scene)
        length = 30 if whole.grain == "month" and days <= 31 else days
        low_day, high_day = (
            round(length * low),
            days if high == 1 else max(round(length * high), round(length * low) + 1),
        )
        piece = scene.days(first + min(low_day, days - 1) * DAY, first + high_day * DAY)
    return _finished(piece, which, whole, scene)


def _finished(piece: Candidate, which: str, whole: Candidate, scene: Scene) -> Candidate:
    start, end = whole.window
    halfway = start + (end - start) / 2
    middle = scene.midnight(halfway.date()) if end - start > 2 * DAY else scene.later(halfway, timedelta())
    return piece._replace(
        picks=whole.picks | {("portion", which): which},
        kind="span",
        edge={"start": start, "end": end, "middle": middle}.get(which),
        approximate=not which.endswith("half"),
    )


def of_enclosing(part: p.Enclosing, scene: Scene) -> list[Candidate]:
    found = []
    for inner in scene.resolve(part.of, scene):
        edge = inner.start or inner.window[1]
        start, end = edge, inner.end or edge
        if part.unit == "weekend":
            around = _weekend_of(start.date(), tree.holds(part.of, p.Named), scene)
        else:
            around = units.unit_around(scene, part.unit, start)
        if end - start > around.window[1] - around.window[0]:
            around = inner
        found.append(around._replace(picks=inner.picks | around.picks, zone=inner.zone))
    return found


def of_preceding(part: p.Preceding, scene: Scene) -> list[Candidate]:
    """Whole months go back by months, whole days by days, and anything else by the time that it lasts."""
    if isinstance(part.of, p.Earlier) and not scene.earlier:
        raise Unresolvable("vague")
    found = []
    for other in scene.resolve(part.of, scene):
        start, end = other.window
        first, stop = start.date(), end.date()
        if (start, end) != (scene.midnight(first), scene.midnight(stop)):
            before = scene.later(start, start - end)
        elif first.day == stop.day == 1:
            before = scene.midnight(units.add_months(first, 12 * (first.year - stop.year) + first.month - stop.month))
        else:
            before = scene.midnight(first - (stop - first))
        found.append(other._replace(start=before, end=start, edge=None))
    return found


def _weekend_of(day: date, is_holiday: bool, scene: Scene) -> Candidate:
    """The nearest weekend. A holiday within two days of it makes it a long one."""
    weekend = units.weekend_from(scene, day - 2 * DAY)
    first, stop = (edge.date() for edge in weekend.window)
    if is_holiday and first - 2 * DAY <= day <= stop:
        return scene.days(min(first, day), max(stop, day + DAY), "day", "span")
    return weekend
