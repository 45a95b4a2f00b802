"""Grounds for a start and an end: as one window, as a look around a time, or edge by edge."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from itertools import product

from timereader._core.written import Written
from timereader._gate.grounds import Grounds
from timereader._gate.lengths import length_claim
from timereader._gate.lenses import Lens, lenses
from timereader._gate.points import DAY, HOUR, MINUTE, PointJudge
from timereader._gate.verdicts import Claim, Side, Verdict, best, together
from timereader._ledger.entries import TICK, Entry, Shape
from timereader._schema.sent import Point, Window

_YEAR = timedelta(days=365)
# How far a search may look around a time that lies ahead, and around a day or a moment that is over.
_AROUND_AHEAD, _AROUND_A_PAST_DAY, _AROUND_A_PAST_MOMENT = 32 * DAY, 3 * DAY, 25 * HOUR


@dataclass(frozen=True)
class Walls:
    """A window on one wall clock. It is half-open, and has several `ends` where the tool may include its last day."""

    start: datetime | None
    ends: tuple[datetime, ...]
    first: Written | None
    last: Written | None
    lens: Lens

    @property
    def end(self) -> datetime | None:
        return self.ends[0] if self.ends else None

    @property
    def is_days(self) -> bool:
        return not self.is_mixed and all(edge.time() == time() for edge in (self.start, self.end) if edge)

    @property
    def is_mixed(self) -> bool:
        """Whether one end has a time of day and the other is a date."""
        return bool(self.first and self.last and (self.first.clock is None) != (self.last.clock is None))


@dataclass(frozen=True)
class WindowJudge:
    grounds: Grounds
    window: Window
    own_places: list[str]
    takes_rule: bool = False

    @property
    def _now(self) -> datetime:
        return self.grounds.now.replace(tzinfo=None)

    def judge(self) -> Verdict:
        start, end = self.window.start, self.window.end
        pairs = list(product(start.readings if start else [None], end.readings if end else [None]))
        return best(
            self._on(first and lens.wall(first), last and lens.wall(last), lens)
            for first, last in pairs
            for lens in lenses(self.grounds, _sample(first, last), self.own_places)
        )

    def _on(self, first: Written | None, last: Written | None, lens: Lens) -> Verdict:
        if any(edge and edge.day is None for edge in (first, last)):
            return self._clocks(first, last, lens)
        walls = Walls(first and _wall(first), tuple(self._ends(last)) if last else (), first, last, lens)
        if walls.start and walls.end and walls.end < walls.start + DAY * (walls.is_days and self.window.is_stay):
            return Verdict("conflict", why="ends before it starts")
        whole = self.grounds.judge(self._claim(walls, is_around=False))
        if whole.holds and whole.grounds:
            # Its hours may have been replaced by ones said with no day.
            is_timed = "clock" in whole.grounds[0].entry.live_facets and not walls.is_days and not walls.is_mixed
            of_clocks = self._clocks(first, last, lens, whole) if is_timed else whole
            return of_clocks if of_clocks.finding == "conflict" and of_clocks.why else whole
        if walls.start and walls.end and not self.window.is_stay:
            around = self.grounds.judge(self._claim(walls, is_around=True))
            if around.holds and around.grounds:
                return around
        by_edges = self._edges(walls)
        # It is an earlier window to the minute, and the later words do not account for all of it.
        latest = max((each.rank for each in whole.against), default=-1)
        is_stale = (
            whole.why and by_edges.finding != "conflict" and any(each.entry.rank < latest for each in by_edges.grounds)
        )
        return whole if is_stale else by_edges

    def _ends(self, last: Written) -> Iterator[datetime]:
        window, wall = self.window, _wall(last)
        assert window.end
        if window.end.last_day:
            yield datetime.combine(window.end.last_day, time()) + DAY
        elif last.clock is None:
            is_open = window.includes_end is None and not window.is_stay
            if window.includes_end is not False:
                yield wall + DAY
            # A calendar's bare `end` is the day after the last, and a search's may be.
            is_bare = next(iter(window.end.arguments)).lower().endswith(("end", "end.date"))
            if window.includes_end is False or (is_open and (self.grounds.only_reads or is_bare)):
                yield wall
        elif (wall + MINUTE).date() > wall.date() or (wall.second == 59 and wall.minute == 59):
            yield (wall + MINUTE).replace(second=0, microsecond=0)
            yield wall
        else:
            yield wall

    def _claim(self, walls: Walls, is_around: bool) -> Claim:
        def admits(entry: Entry, shape: Shape) -> bool:
            if shape.value.kind == "repeat" or ("clock" in entry.facets and not walls.lens.sees(entry, shape)):
                return False
            if "clock" in entry.replaced:
                shape = _whole_days(shape)
            return self._looks_around(walls, entry, shape) if is_around else self._is_whole(walls, entry, shape)

        window, edge = self.window, walls.start or walls.end
        assert edge
        return Claim(
            next(iter(window.arguments)), "day", admits, purpose=window.purpose, trace=edge.toordinal(),
            is_declared=window.is_declared,
        )  # fmt: skip

    def _is_whole(self, walls: Walls, entry: Entry, shape: Shape) -> bool:
        traits, start, end = entry.traits, shape.start, shape.end
        if shape.value.kind == "point" and "clock" in entry.live_facets and "loose" not in traits:
            return False
        if self.window.is_stay and (shape.first_day == shape.last_day and "counted" not in traits):
            return False
        if "undated" in traits and "yearless" in traits and start and end and walls.start:
            years = timedelta(days=(walls.start.replace(day=1) - start.replace(day=1, month=walls.start.month)).days)
            start, end = start + years, end + years
        if end and self.window.is_stay and "counted" in traits:
            end += DAY  # three nights end on the fourth day
        if "rolling" in traits and start and end:
            return self._is_rolling(walls, entry, start, end)
        if not any(each and each.clock is not None for each in (walls.first, walls.last)):
            _, start, end, _ = _whole_days(shape._replace(start=start, end=end))
        starts = {start}
        ends = {end}
        if start and "after" in traits and "clock" not in entry.facets:
            starts.add(start - DAY)
        if end and "clock" not in entry.facets and ("before" in traits or self._names_its_last_day(walls, entry)):
            ends.add(end + DAY if "before" in traits else end - DAY)
        if start and end and shape.value.grain == "week" and end - start == 7 * DAY:
            # People differ on the first day of a week, and some mean its working days.
            monday = start + DAY * ((7 - start.weekday()) % 7 if start.weekday() > 4 else 0)
            weeks = {(monday, monday + 7 * DAY), (monday - DAY, monday + 6 * DAY), (monday, monday + 5 * DAY)}
            if any((walls.start, each) in weeks for each in walls.ends):
                return True
        is_under_way = start is not None and start <= self._now <= (end or self._now) + HOUR
        is_at_start = walls.start in starts or (walls.start is None and (start is None or not walls.ends))
        if not walls.ends:
            return is_at_start and walls.start is not None
        is_at_end = any(each in ends for each in walls.ends)
        if is_under_way and (end is None or "since" in traits or end - (start or end) > DAY or self.grounds.only_reads):
            is_at_end = is_at_end or self._is_now(walls, 0 if "since" not in traits else 1)
            is_from_now = walls.start is not None and self._today <= walls.start <= self._now + MINUTE
            if (
                is_from_now
                and "since" not in traits
                and "range" not in traits
                and any(each in ends for each in walls.ends)
            ):
                return True
        return is_at_end and is_at_start

    def _names_its_last_day(self, walls: Walls, entry: Entry) -> bool:
        """ "To October 31" is often sent as that day's first moment."""
        has_midnight = walls.last is not None and walls.last.clock == time()
        return has_midnight and not self.window.is_declared and not {"range", "until"}.isdisjoint(entry.traits)

    @property
    def _today(self) -> datetime:
        return datetime.combine(self._now.date(), time())

    def _is_now(self, walls: Walls, days_before: int) -> bool:
        """Whether the window ends about now, or with today. With `days_before`, it may stop short of today."""
        earliest = self._today if days_before else self._now - HOUR
        return any(earliest <= each <= self._today + DAY for each in walls.ends[:1]) or (
            self._today + DAY in walls.ends
        )

    def _is_rolling(self, walls: Walls, entry: Entry, start: datetime, end: datetime) -> bool:
        """ "The last 7 days" may be rounded to whole days, with or without today, and counted from the call."""
        said, length = entry.now.replace(tzinfo=None), end - start
        drift = max(self._now - said, timedelta())
        is_dates = not any(each and each.clock is not None for each in (walls.first, walls.last))
        grain = DAY if length >= DAY or is_dates else HOUR if length >= 2 * HOUR else MINUTE

        def is_near(sent: datetime, edge: datetime) -> bool:
            floors = [
                datetime.min + (edge - datetime.min) // unit * unit for unit in (DAY, HOUR, MINUTE) if unit <= grain
            ]
            is_rounded = sent in floors or (sent == floors[0] + grain and length > grain)
            return is_rounded or edge - MINUTE - HOUR * (length > DAY) <= sent <= edge + drift + MINUTE + HOUR * (
                length > DAY
            )

        if walls.start and not is_near(walls.start, start):
            return False
        if not walls.ends:
            return True
        is_late = walls.start is not None and walls.start > start + drift + HOUR
        ends = walls.ends[:1] if is_late else walls.ends
        is_rounded_up = grain == DAY and datetime.combine(end.date(), time()) + DAY in ends
        return is_rounded_up or (any(is_near(each, end) for each in ends) and not (is_late and ends[0] <= self._today))

    def _looks_around(self, walls: Walls, entry: Entry, shape: Shape) -> bool:
        start, end, said = walls.start, walls.end, shape.start
        if not (start and end and said and shape.end) or {"rolling", "since"}.intersection(entry.traits):
            return False
        is_moment = shape.value.kind == "point" and "clock" in entry.live_facets and "loose" not in entry.traits
        is_over = shape.end <= self._now
        if (
            is_moment
            and is_over
            and (said - HOUR < start <= said < end <= said + 2 * HOUR or said <= start < end <= shape.end)
        ):
            return True
        if not self.grounds.only_reads or not (start <= said and (said < end if is_moment else shape.end <= end)):
            return False
        if not is_over:
            return end - start <= max(_AROUND_AHEAD, 2 * (shape.end - said)) and said > self._today - DAY
        if "clock" in entry.live_facets:
            return end - start <= _AROUND_A_PAST_MOMENT and (walls.is_days or not _is_shifted(walls, shape))
        return shape.first_day == shape.last_day and end - start <= _AROUND_A_PAST_DAY

    def _edge_judge(self, side: Side) -> PointJudge:
        window = self.window
        point: Point = replace(getattr(window, side), is_declared=window.is_declared, purpose=window.purpose)
        is_strict = window.is_stay or not (self.grounds.only_reads or window.is_declared)
        return PointJudge(self.grounds, point, self.own_places, self.takes_rule, side, is_strict, window.is_stay)

    def _clocks(
        self, first: Written | None, last: Written | None, lens: Lens, of_day: Verdict | None = None
    ) -> Verdict:
        """Two times of day. `of_day` is the verdict on the day that they share, if they have one."""
        edges: dict[Side, Written | None] = {"start": first, "end": last}
        claims = [
            self._edge_judge(side).clock_claim(edge, lens, of_day)
            for side, edge in edges.items()
            if edge and edge.clock is not None
        ]
        if first and last and first.clock is not None and last.clock is not None and self.grounds.only_reads:
            low, high = first.clock, last.clock or time.max

            def surrounds(entry: Entry, shape: Shape) -> bool:
                said, is_moment = shape.start, shape.value.kind == "point"
                return bool(said and is_moment and lens.sees(entry, shape) and low <= said.time() <= (high or time.max))

            if (around := self.grounds.judge(replace(claims[0], admits=surrounds, side=None))).holds:
                return around
        if not claims:
            return Verdict("unchecked", unchecked=tuple(self.window.arguments))
        verdicts = [self.grounds.judge(claims[0])]
        if len(claims) > 1 and first and last and first.clock is not None and last.clock is not None:
            self.grounds.note(verdicts[0])
            length = (datetime.combine(self._today, last.clock) - datetime.combine(self._today, first.clock)) % DAY
            verdicts.append(self._end_or_length(verdicts[0], self.grounds.judge(claims[1]), [length]))
        return together(*verdicts)

    def _end_or_length(self, of_start: Verdict, of_end: Verdict, lengths: list[timedelta]) -> Verdict:
        """An end was said, or follows from a length, or is the model's to choose."""
        is_own = of_end.holds and not _ids(of_end) <= _ids(of_start)
        claim = length_claim(
            next(iter(self.window.arguments)), [(each, each) for each in lengths], None, is_of_window=True
        )
        of_length = self.grounds.judge(claim)
        if is_own or (of_end.holds and any("range" in each.entry.traits for each in of_end.grounds)):
            return together(of_end, of_length) if of_length.holds else of_end
        is_bound = of_length.finding == "conflict" and of_start.holds and not self.grounds.only_reads
        if of_length.holds or (is_bound and any(each.vouched is not None for each in of_length.against)):
            return replace(of_length, is_sure=False)
        is_free = of_end.finding == "unchecked" and of_start.holds and lengths[0] <= DAY
        return Verdict("grounded") if is_free else of_end

    def _edges(self, walls: Walls) -> Verdict:
        start, end, lens = walls.start, walls.end, walls.lens
        first, last = walls.first, walls.last
        if walls.is_days:
            first, last = (edge and Written(edge.day) for edge in (first, last))
        if start is None or first is None:
            assert last
            if (
                self.grounds.only_reads
                and self._is_now(walls, 0)
                and not any(
                    each.vouched is not None and not {"before", "until", "by"}.isdisjoint(each.traits)
                    for each in self.grounds.having("day")
                )
            ):
                return Verdict("unchecked", unchecked=tuple(self.window.arguments))  # "up to now" filters nothing
            return self._as_part(walls, self._end_verdict(walls, last))
        if self.window.start and self.window.start.is_relative and (end is None or self._is_now(walls, 0)):
            # "Logs, 2h" looks back.
            back = self._now - start
            claim = length_claim(next(iter(self.window.arguments)), [(back - MINUTE, back + MINUTE)], None)
            of_length = self.grounds.judge(claim)
            is_only = not any(each.vouched is not None and each.status != "used" for each in self.grounds.having("day"))
            if of_length.holds or (of_length.finding == "conflict" and is_only):
                return of_length
        if end is None or last is None:
            return self._as_part(walls, self._edge_judge("start").on(first, lens))
        if not (walls.is_days or walls.is_mixed) and end - start <= DAY and first.day:
            of_day = self.grounds.judge(self._edge_judge("start").day_claim(first.day, lens))
            of_clocks = self._clocks(first, Written.of(end), lens, of_day)
            if of_day.finding == "unchecked" and of_clocks.holds:
                of_day = self._edge_judge("start").on(first, lens)
            is_pick = of_day.holds and of_clocks.finding == "unchecked" and not of_clocks.grounds
            return self._as_part(walls, of_day if is_pick else together(of_day, of_clocks))
        of_start = self._edge_judge("start").on(first, lens)
        self.grounds.note(of_start)
        lengths = [each - start - DAY * (self.window.is_stay and walls.is_days) for each in walls.ends]
        if walls.is_days and not self.window.is_stay:
            lengths.append(end - start - DAY)
        if self.window.is_stay and not walls.is_days:
            lengths.append(end.date() - start.date())
        is_inside = any(
            each.shape and each.shape.first_day != first.day for each in of_start.grounds if each.claim.facet == "day"
        )
        of_end = self._end_or_length(of_start, self._end_verdict(walls, last, is_inside), lengths)
        if of_end.finding == "unchecked" and of_start.holds and self._overshoots(walls, of_start):
            return Verdict("conflict", against=tuple(each.entry for each in of_start.grounds), is_sure=True)
        return self._as_part(walls, together(of_start, of_end))

    def _end_verdict(self, walls: Walls, last: Written, is_in_a_period: bool = False) -> Verdict:
        """A window that starts somewhere inside a period gets no benefit of the doubt about its last day."""
        judge = self._edge_judge("end")
        if not walls.is_days and (walls.end or datetime.min).time() != time():
            return judge.on(last, walls.lens)
        days = [(each - TICK).date() for each in walls.ends[: 1 if is_in_a_period else None]]
        if last.day and walls.last and walls.last.clock == time() and not self.window.is_declared:
            days.append(last.day)
        return best(judge.on(Written(day), walls.lens) for day in days)

    def _overshoots(self, walls: Walls, of_start: Verdict) -> bool:
        """Whether an end that nobody said takes the window well past the one time that was."""
        assert walls.start and walls.end
        _, entry, shape, _ = of_start.grounds[0] if of_start.grounds else (None, None, None, None)
        if walls.end - walls.start >= _YEAR and not self.takes_rule and entry and entry.purpose is None:
            return self.window.is_declared or "clock" in entry.facets
        if not (entry and shape and shape.end) or entry.vouched is None or entry.purpose or "clock" in entry.facets:
            return False
        is_over = shape.end <= self._now and (self.grounds.only_reads or shape.first_day != shape.last_day)
        return (is_over or self.window.is_declared) and not self.window.is_stay and not self.takes_rule

    def _as_part(self, walls: Walls, verdict: Verdict) -> Verdict:
        """A window inside one period is the model's pick, unless the period is over and was asked for whole."""
        entries = {each.entry.id: each for each in verdict.grounds}
        if not verdict.holds or len(entries) != 1 or self.window.is_declared:
            return verdict
        _, entry, shape, _ = next(iter(entries.values()))
        is_period = shape and shape.start and shape.end and (shape.value.kind == "span" or "clock" not in entry.facets)
        if not (is_period and shape and shape.start and shape.end) or shape.value.kind == "repeat":
            return verdict
        if shape.end > self._now + HOUR or "day" not in entry.facets:
            return verdict
        length = walls.end - walls.start if walls.start and walls.end else None
        is_small = length is not None and length <= (shape.end - shape.start) / 2 and not self._is_now(walls, 0)
        shifted = [e for e in self.grounds.having("clock") if any(_is_shifted(walls, each) for each in e.shapes)]
        if (is_small and not shifted) or (
            length is None and shape.first_day == shape.last_day and "rolling" not in entry.traits
        ):
            return verdict
        return Verdict("conflict", against=(*shifted[:1], entry), is_sure=not shifted)


def _ids(verdict: Verdict) -> set[int]:
    return {each.entry.id for each in verdict.grounds}


def _sample(first: Written | None, last: Written | None) -> Written:
    edges = [edge for edge in (first, last) if edge]
    return next((edge for edge in edges if edge.zone), edges[0])


def _wall(written: Written) -> datetime:
    return written.moment.replace(tzinfo=None)


def _whole_days(shape: Shape) -> Shape:
    first, last = shape.first_day, shape.last_day
    start = datetime.combine(first, time()) if first else None
    return shape._replace(start=start, end=datetime.combine(last, time()) + DAY if last else None)


def _is_shifted(walls: Walls, shape: Shape) -> bool:
    """Whether the window is the one said, moved by whole hours or days."""
    if not (walls.start and walls.end and shape.start and shape.end) or shape.value.kind == "repeat":
        return False
    shift = walls.start - shape.start
    is_typical = abs(shift) <= DAY or abs(shift).days in (7, 364, 365, 366)
    return bool(shift) and is_typical and not shift % (HOUR / 2) and walls.end - shape.end == shift
