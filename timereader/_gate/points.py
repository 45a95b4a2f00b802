"""Grounds for a day and a time of day: each apart, and then as a pair."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from timereader._core import rrules, zones
from timereader._core.written import Written
from timereader._gate.grounds import Grounds
from timereader._gate.lenses import Lens, lenses
from timereader._gate.verdicts import Claim, Side, Verdict, best, together
from timereader._ledger.entries import Entry, Shape
from timereader._schema.sent import Point

DAY, HOUR, MINUTE = timedelta(days=1), timedelta(hours=1), timedelta(minutes=1)
# By these many days a model typically slips.
_SLIPS = (1, 7, 364, 365, 366)
_SIDES: dict[str | None, Side] = {"start": "start", "end": "end"}


@dataclass(frozen=True)
class PointJudge:
    """`takes_rule` marks a call that also has a recurrence. `is_strict` holds a bound to the very end that was said."""

    grounds: Grounds
    point: Point
    own_places: list[str]
    takes_rule: bool = False
    side: Side | None = None
    is_strict: bool = True
    is_stay: bool = False

    def judge(self) -> Verdict:
        point = self.point
        verdict = best(
            self.on(lens.wall(written), lens)
            for written in point.readings
            for lens in lenses(self.grounds, written, self.own_places)
        )
        first = point.readings[0]
        if verdict.finding == "conflict" and first.day and first.clock == time() and first.zone:
            # A date sent as midnight UTC, for a day that was said with no hour.
            as_day = self.on(Written(first.day), next(lenses(self.grounds, Written(), [])))
            if as_day.holds and "clock" not in as_day.grounds[0].entry.facets and not self.grounds.having("clock"):
                return as_day
        return verdict

    def on(self, written: Written, lens: Lens) -> Verdict:
        day, clock, _ = written
        of_day = self.grounds.judge(self.day_claim(day, lens)) if day else None
        if clock is None:
            assert of_day
            return of_day
        of_clock = self.grounds.judge(self.clock_claim(written, lens, of_day))
        if of_day is None or day is None:
            return of_clock
        if of_day.holds and of_clock.finding == "unchecked" and not of_clock.grounds:
            return of_day  # the model's pick inside the day
        if of_day.finding == "unchecked" and of_clock.holds and of_clock.grounds:
            of_day = self._day_of_a_lone_clock(day, of_clock, of_day)
        return together(of_day, of_clock)

    def _day_of_a_lone_clock(self, day: date, of_clock: Verdict, unchecked: Verdict) -> Verdict:
        """With no day said at all, "at 3pm" is the next one."""
        _, entry, shape, _ = of_clock.grounds[0]
        if shape is None or shape.first_day is None or entry.live_facets != ("clock",) or self.grounds.having("day"):
            return unchecked
        if day in (shape.first_day, entry.now.date()):
            return Verdict("grounded")
        is_sure = entry.speaker == "user" and entry.turn == self.grounds.ledger.turn and "undated" not in entry.traits
        is_slip = is_sure and abs(day - shape.first_day).days in _SLIPS and not self.takes_rule
        return Verdict("conflict", against=(entry,)) if is_slip and not self.grounds.ledger.dropped.days else unchecked

    @property
    def _role(self) -> tuple[Side | None, str | None]:
        """Which end of something the time is, and what else it is for."""
        point = self.point
        if point.series and point.purpose in ("start", "leave"):
            return None, None  # the last leg of a trip departs too
        side = self.side or _SIDES.get(point.purpose)
        return side, None if point.purpose == side else point.purpose

    def day_claim(self, day: date, lens: Lens) -> Claim:
        side, purpose = self._role

        def admits(entry: Entry, shape: Shape) -> bool:
            return ("clock" not in entry.facets or lens.sees(entry, shape)) and self._has_day(entry, shape, day, side)

        def slips(entry: Entry, shape: Shape) -> bool:
            return any(abs(day - edge).days in _SLIPS for edge in (shape.first_day, shape.last_day) if edge)

        def binds(entry: Entry) -> bool:
            """ "I was ill yesterday" says nothing against a booking."""
            today = self.grounds.now.date()
            is_story = "past" in entry.traits or "since" in entry.traits
            last = entry.shapes[0].last_day
            if self.grounds.only_reads or day < today or not (is_story and last and last <= today):
                return True
            if "since" not in entry.traits and (last == today or any(map(str.isdigit, entry.quote))):
                return True  # a date given in full is given for a purpose
            return ("since" in entry.traits and side == "start" and self.side is not None) or abs(day - last).days > 7

        path, is_declared = next(iter(self.point.arguments)), self.point.is_declared
        return Claim(
            path, "day", admits, slips, binds=binds, side=side, purpose=purpose, trace=day.toordinal(),
            is_declared=is_declared,
        )  # fmt: skip

    def _has_day(self, entry: Entry, shape: Shape, day: date, side: Side | None) -> bool:
        first, last, traits = shape.first_day, shape.last_day, entry.traits
        if shape.value.kind == "repeat":
            return (
                day == first if "from" in traits and side != "end" and self.takes_rule else self._recurs_on(shape, day)
            )
        if "undated" in traits and "yearless" in traits:
            return any((day.month, day.day) == (edge.month, edge.day) for edge in (first, last) if edge)
        if first and first == last:
            return day == first or (side == "end" and "counted" in traits and day == first + DAY)
        if first and ("since" in traits or "from" in traits) and not (side is None and "since" in traits):
            is_so_far = side == "end" and first <= day <= (last or day)
            return day == first or is_so_far
        if last and ("until" in traits or ("by" in traits and (side == "end" or self.point.purpose == "due"))):
            return day == last
        if (
            first
            and last
            and ("range" in traits or "counted" in traits)
            and (self.is_strict or "clock" in entry.facets)
        ):
            ends = (last, last + DAY)[self.is_stay :] if "counted" in traits else (last,)
            if side or (last - first).days == 1:
                return (side != "end" and day == first) or (side != "start" and day in ends)
        # "After the 3rd" is often sent as the 3rd.
        low = first and first - DAY * ("after" in traits and side == "start")
        high = last and last + DAY * (side == "end" and ("before" in traits or "counted" in traits))
        return (low is None or low <= day) and (high is None or day <= high)

    def _recurs_on(self, shape: Shape, day: date) -> bool:
        value = shape.value
        assert value.start and value.rrule
        if rrules.last_day_said(value.rrule, value.zone) == day:
            return True
        if self.takes_rule or self.side == "end":
            # "Every other Tuesday" may begin on either.
            is_second = "INTERVAL=2" in value.rrule and day == value.start.date() + 7 * DAY
            is_unplaced = "BYDAY" not in value.rrule and "BYMONTHDAY" not in value.rrule and "DAILY" not in value.rrule
            if day == value.start.date() or is_second or is_unplaced:
                return True
            if self.side != "end":
                return "DAILY" in value.rrule and day == value.start.date() + DAY
        zone = value.zone or "UTC"
        eve = zones.day_start(day, zones.load_zone(zone)) - timedelta(seconds=1)
        return any(each.date() == day for each in rrules.occurrences(value.rrule, value.start, zone, 1, eve))

    def clock_claim(self, written: Written, lens: Lens, of_day: Verdict | None) -> Claim:
        day, clock, _ = written
        assert clock is not None
        grounds, (side, purpose) = self.grounds, self._role
        dated = next((ground.entry for ground in of_day.grounds), None) if of_day else None
        is_same = any("same_clock" in each.traits and each.status == "said" for each in grounds.entries[:12])
        has_named = is_same and any("named" in each.traits for each in grounds.having("clock"))

        def is_elsewhere(entry: Entry) -> bool:
            if day is None or "day" not in entry.live_facets or "repeat" in entry.facets or not entry.values:
                return False
            return not any((each.first_day or day) <= day <= (each.end or datetime.max).date() for each in entry.shapes)

        def concerns(entry: Entry) -> bool:
            """An hour said for another day carries over only where the person then changed the day alone."""
            if not is_elsewhere(entry):
                return True
            if is_same:
                return "named" in entry.traits or not has_named
            if dated is None:
                return entry.vouched is not None
            if "lent_day" in entry.traits and entry.speaker == "user" and entry.rank >= dated.rank:
                # The day that it took may be the wrong one, unless this day has an hour of its own.
                return all(is_elsewhere(each) for each in grounds.having("clock") if each.turn == entry.turn)
            return entry.vouched is not None and entry.rank < dated.rank and "clock" not in dated.facets

        def binds(entry: Entry) -> bool:
            is_carried = is_same or dated is None or ("overtakes" in dated.traits and entry.status != "used")
            return is_carried or not is_elsewhere(entry)

        def admits(entry: Entry, shape: Shape) -> bool:
            own = written._replace(day=None) if is_elsewhere(entry) or "day" not in entry.live_facets else written
            return lens.sees(entry, shape) and self._has_clock(entry, shape, own, side)

        def slips(entry: Entry, shape: Shape) -> bool:
            if shape.start is None or "loose" in entry.traits:
                return False
            minutes = (clock.hour * 60 + clock.minute - shape.start.hour * 60 - shape.start.minute) % 1440
            offset = int((entry.now.utcoffset() or timedelta()) / MINUTE)
            if is_same and minutes:
                return True
            # Nobody picks 18:15 by chance, a zone away from something that ends at 16:15.
            edges = [edge.hour * 60 + edge.minute for edge in (shape.start, shape.end) if edge and edge.minute % 30]
            if offset and any(
                (trace - edge) % 1440 in (offset % 1440, -offset % 1440)
                for edge in edges[: 1 + ("range" in entry.traits)]
            ):
                return True
            # An hour off something in a calendar is as likely the next free slot.
            is_offer = shape.value.kind == "point" and (entry.speaker != "assistant" or "proposal" in entry.traits)
            is_unsaid = entry.vouched is None and dated is not None and dated.speaker == "user" and not is_offer
            return not is_unsaid and minutes in (720, offset % 1440, -offset % 1440, *((60, 1380) if is_offer else ()))

        trace = clock.hour * 60 + clock.minute
        paths = list(self.point.arguments)
        path = (
            paths[1]
            if day and len(paths) > 1 and any(map(str.isdigit, str(self.point.arguments[paths[1]])))
            else paths[0]
        )
        return Claim(path, "clock", admits, slips, concerns, binds, side, purpose, trace, self.point.is_declared)

    def _has_clock(self, entry: Entry, shape: Shape, written: Written, side: Side | None) -> bool:
        value, start, end, traits = shape.value, shape.start, shape.end, entry.traits
        edge = start or end
        assert edge and written.clock is not None
        if value.kind == "repeat" and value.rrule:
            if side == "end":
                return end is not None and "range" in traits and end.time() == written.clock
            is_inside = "loose" in traits and start and end and start.time() <= written.clock < end.time()
            return bool(is_inside) or rrules.falls_at(value.rrule, written.clock)
        days = [written.day] if written.day else {edge.date(), (end or edge).date()}
        sent = [datetime.combine(day, written.clock) for day in days]
        if start and value.kind == "point" and "loose" not in traits:
            if written.zone and value.start and sent == [start] and value.zone and shape.zone is None:
                happens_twice = len(zones.instants(start, zones.load_zone(value.zone))) > 1
                if happens_twice and written.day and written.moment.utcoffset() != value.start.utcoffset():
                    return False
            if value.approximate:
                return any(abs(each - start) < HOUR for each in sent)
            # A model may count "in 20 minutes" from the moment of its call.
            drift = max(self.grounds.now - entry.now, timedelta()) if "rolling" in traits else timedelta()
            reach = (
                timedelta(seconds=1) if value.grain == "second" and not drift and "rolling" not in traits else MINUTE
            )
            return any(-reach < each - start < reach + drift for each in sent)
        is_long = "range" in traits and start and end and end - start > DAY and side is not None
        if (
            is_long
            or entry.speaker == "tool"
            or (entry.vouched is None and "range" in traits and "proposal" not in traits)
        ):
            return any(each in (start, end) for each in sent)
        if (side == "start" and ("from" in traits or "since" in traits)) or (side == "end" and "until" in traits):
            return (end if side == "end" else start) in sent
        is_closed = side != "start" or start is None or "by" in traits
        return any(
            (start or each) <= each and (end is None or each < end or (each == end and is_closed)) for each in sent
        )


def unsure(verdict: Verdict, paths: tuple[str, ...]) -> Verdict:
    """The verdict for what may be no time at all: it is grounded, or else unchecked."""
    return (
        verdict if verdict.finding == "grounded" else replace(verdict, finding="unchecked", against=(), unchecked=paths)
    )
