"""Parts that hold at once: the widest is resolved first, and each narrower one is sought inside it."""

from collections.abc import Sequence
from datetime import date

from timereader import parts as p
from timereader._core import tree
from timereader._resolve import other_calendars, steps, units
from timereader._resolve.candidate import DAY, Candidate, Picks, Scene, Unresolvable, joined, without
from timereader._resolve.conventions import DAY_SECONDS, defaults
from timereader._resolve.times_of_day import Slot, place, slots

_MAX_DAYS_OFFERED = 7
_SAME_TIME = p.ClockOf(p.Earlier())
_TODAY, _TOMORROW = [p.Rel("day", 0)], [p.Rel("day", 1)]


def of_pieces(pieces: Sequence[p.Part], scene: Scene) -> list[Candidate]:
    times: list[p.Part] = []
    dates: list[p.Part] = []
    for piece in pieces:
        (times if tree.is_time_of_day(piece) else dates).append(piece)
    match times:
        case [p.Shift(anchor, length, sign)] if dates:
            # Hours are elapsed time, which only a dated anchor can tell from wall time.
            return scene.resolve(p.Shift(tree.within(*dates, anchor), length, sign), scene)
        case [p.Portion("rest" | "so_far" as which, whole)]:
            return scene.resolve(p.Portion(which, tree.within(*(dates or _TODAY), whole)), scene)
    if not dates:
        return _without_a_day(slots(times, scene), scene)
    if len(times) == 1 and times[0] == _SAME_TIME and len(dates) == 1:
        # "Same time next week" counts from the earlier time, and keeps its weekday.
        step = dates[0]
        if isinstance(step, p.Rel) and tree.UNIT_DAYS[step.unit] >= 7:
            return scene.resolve(
                p.Shift(p.Earlier(), p.Duration(abs(step.offset), step.unit), -1 if step.offset < 0 else 1),
                scene,
            )
    days = _of_dates(other_calendars.in_its_year(dates, scene), scene)
    if not times:
        return days
    found = slots(times, scene)
    if dates == _TODAY and p.DayPart("tonight") in times and scene.is_small_hours:
        return _tonight_in_the_small_hours(found, scene)
    if dates == _TOMORROW and pieces[-1] == dates[0] and isinstance(times[0], p.Range):
        # In "9pm to 1am tomorrow", tomorrow may be said of the end alone.
        found = [each for slot in found for each in _either_night(slot)]
    if dates == _TODAY:
        found = [
            slot._replace(picks=without(slot.picks, ("midnight",)))
            for slot in found
            if slot.picks.get(("midnight", "")) != "start" or slot.start
        ]
    return [each for day in days for slot in found for each in _on_days(slot, day, scene)]


def _either_night(slot: Slot) -> list[Slot]:
    if (slot.end or 0) <= DAY_SECONDS:
        return [slot]
    nights = {"tonight": slot.moved(-DAY_SECONDS), "tomorrow": slot}
    return [each._replace(picks=each.picks | {("day", "night"): label}) for label, each in nights.items()]


def _tonight_in_the_small_hours(found: list[Slot], scene: Scene) -> list[Candidate]:
    coming = [each for slot in found for each in place(slot, scene.today, scene, True)]
    under_way = [
        each for slot in found for each in place(slot, scene.today - DAY, scene, True) if each.window[1] > scene.now
    ]
    if not under_way:
        return coming
    return [each.picked("small_hours", "", "calendar") for each in coming] + [
        each.picked("small_hours", "", "waking") for each in under_way
    ]


def _on_days(slot: Slot, days: Candidate, scene: Scene) -> list[Candidate]:
    if days.start is None or days.end is None:
        raise Unresolvable("unsupported")
    first = days.start.date()
    count = (scene.last_day(days.end) - first).days + 1
    if count > _MAX_DAYS_OFFERED:
        raise Unresolvable("which_day")
    found = []
    for day in (first + n * DAY for n in range(count)):
        for placed in place(slot, day, scene, within_day=True):
            if (picks := joined(days.picks, placed.picks)) is not None:
                if count > 1:
                    picks["day", "in the period"] = day.isoformat()
                found.append(_inheriting(placed, picks, days))
    return found


def _inheriting(inner: Candidate, picks: Picks, outer: Candidate) -> Candidate:
    return inner._replace(picks=picks, approximate=True) if outer.approximate else inner.with_picks(picks)


def _without_a_day(found: list[Slot], scene: Scene) -> list[Candidate]:
    """Today's while it is ahead or under way, beside the last; once it has passed, today's and tomorrow's."""
    candidates = []
    for slot in found:
        if ("midnight", "") in slot.picks:
            if slot.picks["midnight", ""] == "start":
                continue
            slot = slot._replace(picks=without(slot.picks, ("midnight",)))
        if (slot.start or 0) >= DAY_SECONDS and slot.end is not None:
            slot = slot.moved(-DAY_SECONDS)
        if scene.frame:
            first = scene.frame[0].date()
            days = range(min((scene.frame[1].date() - first).days + 1, _MAX_DAYS_OFFERED))
            candidates += [
                each.picked("day", "", str(n)) for n in days for each in place(slot, first + n * DAY, scene, False)
            ]
            continue
        today = place(slot, scene.today, scene, False)
        if not today:
            raise Unresolvable("no_such_time")
        last = today[-1]
        is_ahead = (last.edge or last.end or scene.day(scene.today).window[1]) >= scene.now.replace(
            second=0, microsecond=0
        )
        other = place(slot, scene.today + (-DAY if is_ahead else DAY), scene, False)
        labels = ("today", "past") if is_ahead else ("past", "future")
        for label, row in zip(labels, (today, other), strict=True):
            candidates += [each.picked("day", "", label) for each in row]
    return candidates


def _of_dates(pieces: list[p.Part], scene: Scene) -> list[Candidate]:
    if len(pieces) == 1:
        return scene.resolve(pieces[0], scene)
    ordered = sorted(
        pieces,
        key=lambda piece: (-tree.size(piece), isinstance(piece, p.Weekday), tree.cycle(piece) is not None),
    )
    found = scene.resolve(ordered[0], scene)
    for index, piece in enumerate(ordered[1:], 1):
        outer = ordered[index - 1]
        if unit := _unit_meant(outer, piece):
            found = [units.unit_around(scene, unit, each.window[0]).with_picks(each.picks) for each in found]
        elif isinstance(piece, p.Weekday) and tree.size(outer) <= 1:
            found = _on_weekday(piece.day - 1, found, ordered[:index], scene)
            continue
        found = _narrowed(found, piece, scene)
    if not found:
        raise Unresolvable("no_such_date")
    return found


def _unit_meant(outer: p.Part, inner: p.Part) -> str | None:
    """Monday two weeks from now is the Monday of that week, and the 5th in two months that month's."""
    if not isinstance(outer, p.Shift) or tree.size(outer) > 1 or tree.UNIT_DAYS[outer.by.unit] < 7:
        return None
    if isinstance(inner, p.Weekday | p.Weekend):
        return "week"
    unit = {30.0: "month", 365.0: "year"}.get(tree.cycle(inner) or 0)
    return unit if unit == outer.by.unit else None


def _narrowed(outers: list[Candidate], piece: p.Part, scene: Scene) -> list[Candidate]:
    found, failure = [], None
    for outer in outers:
        try:
            inners = _inside(outer, piece, scene)
        except Unresolvable as error:
            failure = error
            continue
        for inner in inners:
            if (picks := joined(outer.picks, inner.picks)) is not None:
                found.append(_inheriting(inner, picks, outer))
    if found:
        return found
    if all(outer.window[1] - outer.window[0] < 2 * DAY for outer in outers):
        # Two names for one day that disagree: "tomorrow, June 14".
        said = [each.picked("weekday_conflict", "", "weekday") for each in outers]
        return [each.picked("weekday_conflict", "", "date") for each in scene.resolve(piece, scene.framed(None))] + said
    raise failure or Unresolvable("no_such_date" if tree.cycle(piece) else "conflict")


def _inside(outer: Candidate, piece: p.Part, scene: Scene) -> list[Candidate]:
    low, high = outer.window
    if outer.grain == "week" and low.weekday() == 6 and outer.kind == "point":
        if piece == p.Weekend():
            low, high = scene.midnight(low.date() + DAY), scene.midnight(high.date() + DAY)
        elif piece == p.Weekday(7):
            return _sunday_of(low.date(), scene)
    inners = scene.resolve(piece, scene.framed((low, high)))
    return [inner for inner in inners if (inner.start or low) < high and (inner.end or high) > low]


def _sunday_of(first: date, scene: Scene) -> list[Candidate]:
    """Where weeks start on Sunday, people still call the Sunday after a week that week's."""
    opening, closing = scene.day(first), scene.day(first + 7 * DAY)
    if first <= scene.today < first + 7 * DAY:
        return [
            closing.picked("which_one", "Sunday", "future"),
            opening.picked("which_one", "Sunday", "past"),
        ]
    return [
        opening.picked("next_weekday", "Sunday", "nearest"),
        closing.picked("next_weekday", "Sunday", "beyond"),
    ]


def _on_weekday(weekday: int, days: list[Candidate], said: list[p.Part], scene: Scene) -> list[Candidate]:
    """A weekday is evidence for the year or the order, unless it contradicts the likely date."""
    fitting = [day for day in days if day.window[0].weekday() == weekday]
    back, ahead = defaults()["likely_date_days"]

    def is_near(day: Candidate) -> bool:
        return bool(-back <= (day.window[0].date() - scene.today).days <= ahead)

    rivals = [day for day in days if day not in fitting and is_near(day)]
    is_far = all(abs(day.window[0].date() - scene.today).days > 180 for day in fitting)
    if fitting and not (rivals and is_far):
        return fitting
    found = [day.picked("weekday_conflict", "", "date") for day in rivals or days]
    for day in rivals or days:
        away = (weekday - day.window[0].weekday() + 3) % 7 - 3
        nearest = scene.day(day.window[0].date() + away * DAY).with_picks(day.picks)
        found.append(nearest.picked("weekday_conflict", "", "weekday"))
    if not fitting and not scene.frame and tree.cycle(tree.within(*said)) == 30:
        fitting = _months_that_fit(weekday, tree.within(*said), scene)
    return found + [day.picked("weekday_conflict", "", "both") for day in fitting]


def _months_that_fit(weekday: int, day_of_month: p.Part, scene: Scene) -> list[Candidate]:
    """For "Friday the 13th": the last such day and the next."""
    reach = 20 * 31 * DAY
    rows = steps.occurrences(day_of_month, scene, scene.now - reach, scene.now + reach)
    fitting = [day for row in rows for day in row if day.window[0].weekday() == weekday]
    subject = f"weekday {weekday + 1} and day"
    past = [day.picked("which_one", subject, "past") for day in fitting if day.window[1] <= scene.now]
    future = [day.picked("which_one", subject, "future") for day in fitting if day.window[1] > scene.now]
    return future[:1] + past[-1:]
