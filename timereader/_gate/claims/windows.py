"""The claim that a call covers a window, taken whole."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import NamedTuple

from timereader._core import tolerances
from timereader._core.lengths import elapsed
from timereader._gate.claims.claim import DAY, HOUR, Claim, Fit, Weight, is_a_moment
from timereader._gate.claims.days import days_of, recurs_on
from timereader._ledger.entries import Dropped, Entry, Facet, Shape
from timereader._ledger.eviction import covers

_MINUTE = timedelta(minutes=1)
_WEEK = 7 * DAY


class Span(NamedTuple):
    """Half-open, on a wall clock. An open end is None."""

    start: datetime | None
    end: datetime | None

    def overlaps(self, other: "Span") -> bool:
        return (self.start or datetime.min) < (other.end or datetime.max) and (other.start or datetime.min) < (
            self.end or datetime.max
        )

    def lies_in(self, other: "Span") -> bool:
        starts_inside = (other.start or datetime.min) <= (self.start or datetime.min)
        return starts_inside and (self.end or datetime.max) <= (other.end or datetime.max)

    @property
    def length(self) -> timedelta:
        return self.end - self.start if self.start and self.end else timedelta.max


@dataclass(frozen=True, kw_only=True)
class WindowClaim(Claim):
    """`is_dates` marks one that was sent with no hours. `next_preset` is as the window that was sent has it."""

    span: Span
    is_dates: bool
    next_preset: datetime | None = None

    def facet_in(self, entry: Entry) -> Facet | None:
        if "day" in entry.facets:
            return "day"
        # "Logs, 2h" looks back.
        return "length" if "length" in entry.facets and entry.is_the_persons and self._touches_now else None

    @property
    def _touches_now(self) -> bool:
        return None in self.span or any(edge and self._is_now(edge) for edge in self.span)

    def fit(self, entry: Entry, shape: Shape) -> Fit | None:
        if shape.value.kind == "repeat":
            is_one_day = self.span.start and self.span.length <= DAY
            return "inside" if self.span.start and is_one_day and recurs_on(shape, self.span.start.date()) else None
        if self._is_counted_from_now(entry, shape):
            return "exact"
        if not shape.gives("day"):
            return None
        said, days = self._spans(entry, shape)
        if self._is_rolling(entry, said) if entry.form == "rolling" else self._is_the_same(entry, shape, said):
            return "exact"
        if self._is_the_shortest_cover(entry, said):
            return "exact"
        if not self.span.overlaps(said if entry.form == "rolling" and not is_a_moment(entry, shape) else days):
            return None
        return "inside" if self._is_a_fair_part(entry, days) else "overlap"

    def _is_the_shortest_cover(self, entry: Entry, said: Span) -> bool:
        """A look-back has only some lengths to choose from. For "yesterday", whole days will do."""
        start = self.span.start
        if not (start and said.start):
            return False
        if self.next_preset:
            return start <= said.start < self.next_preset - tolerances.minutes("clock")
        is_whole_days = self.span.end is None and start.time() == self.call.now.time() and start < self.call.now - DAY
        return (
            is_whole_days
            and "clock" not in entry.facets
            and entry.form != "rolling"
            and start <= said.start < start + DAY
        )

    def _spans(self, entry: Entry, shape: Shape) -> tuple[Span, Span]:
        """What was said, as finely as the call can spell it, and the whole days of that."""
        first, last = days_of(entry, shape)
        days = Span(*(datetime.combine(day, time()) if day else None for day in (first, last and last + DAY)))
        if entry.clarity == "yearless" and days.start and days.end and self.span.start:
            years = self.span.start.replace(month=days.start.month, day=1) - days.start.replace(day=1)
            days = Span(days.start + years.days * DAY, days.end + years.days * DAY)
            return days, days
        is_by_days = (self.is_dates and entry.form != "rolling") or "clock" in entry.replaced
        return days if is_by_days else Span(shape.start, shape.end), days

    def _is_the_same(self, entry: Entry, shape: Shape, said: Span) -> bool:
        if is_a_moment(entry, shape) and not self.is_dates:
            return False
        start, end = self.span
        if shape.value.grain == "week" and said.start and said.length == _WEEK and self.span in _weeks(said.start):
            return True
        starts, ends = {said.start}, {said.end}
        if "clock" not in entry.facets:
            starts.add(said.start - DAY if said.start and entry.form == "after" else said.start)
            ends.add(said.end + DAY if said.end and entry.form in ("before", "counted") else said.end)
        now = self.call.now
        is_under_way = said.start is not None and said.start <= now <= (said.end or now) + tolerances.minutes("recent")
        if end is None:
            return start in starts and (
                said.end is None or is_under_way or (said.start is not None and said.start > now)
            )
        if start is None:
            return end in ends and (said.start is None or entry.form in ("before", "until", "by"))
        # Of a period that is under way, a search may take what has passed or what is left.
        is_so_far = is_under_way and start in starts and self._is_now(end, may_stop_short=entry.form == "since")
        takes_in_now = (is_under_way and entry.form == "plain") or entry.form in ("before", "until", "by")
        is_the_rest = takes_in_now and end in ends and self._is_now(start)
        is_left_open = said.end is None and start in starts
        return (start in starts and end in ends) or is_so_far or is_the_rest or is_left_open

    def _is_now(self, edge: datetime, may_stop_short: bool = False) -> bool:
        """About now, or an edge of today."""
        now = self.call.now
        midnight = datetime.combine(now.date(), time())
        is_today = edge == midnight and (may_stop_short or edge == self.span.start)
        return is_today or now - tolerances.minutes("recent") <= edge <= midnight + DAY

    def _is_counted_from_now(self, entry: Entry, shape: Shape) -> bool:
        """A length, or "in 6 weeks", may reach back from now or ahead: "no reply in 6 weeks"."""
        now = entry.now.replace(tzinfo=None)
        length = elapsed(shape.value.duration or "")
        if entry.wording.is_from_now and shape.start:
            length = abs(shape.start - now) if "clock" in entry.facets else abs(shape.start.date() - now.date())
        if not length:
            return False
        back, ahead = Span(now - length, now), Span(now, now + length)
        is_older = (
            self.span.start is None and self.span.end and self._is_near(self.span.end, now - length, length, entry)
        )
        return bool(is_older) or self._is_rolling(entry, back) or self._is_rolling(entry, ahead)

    def _is_rolling(self, entry: Entry, said: Span) -> bool:
        """ "The last 7 days" may be rounded to whole days, with or without today, and counted from the call."""
        (start, end), length = self.span, said.length
        if not (said.start and said.end):
            return False
        if start is None:
            # "Nothing in the last 5 weeks" is all before them.
            return end is not None and any(self._is_near(end, edge, length, entry) for edge in said if edge)
        if not self._is_near(start, said.start, length, entry):
            return False
        return end is None or (
            self._is_near(end, said.end, length, entry) and end - start >= length - HOUR - _pause(entry, self)
        )

    def _is_near(self, sent: datetime, edge: datetime, length: timedelta, entry: Entry) -> bool:
        grain = DAY if length >= DAY or self.is_dates else HOUR if length >= 2 * HOUR else _MINUTE
        floors = [datetime.min + (edge - datetime.min) // unit * unit for unit in (DAY, HOUR, _MINUTE) if unit <= grain]
        if sent in floors or sent == floors[0] + grain:
            return True
        slack = tolerances.minutes("clock") + (tolerances.minutes("clock_change") if length > DAY else timedelta())
        return edge - slack <= sent <= edge + _pause(entry, self) + slack

    def _is_a_fair_part(self, entry: Entry, days: Span) -> bool:
        """Some hours of a day, some of a period that lies ahead, or the first or last day of one that is over."""
        if not self.span.lies_in(days):
            return False
        if days.length <= DAY and entry.form not in ("rolling", "since"):
            return True
        is_open = entry.form in ("after", "before", "by", "until", "from")
        is_ahead = days.end is None or days.end > self.call.now + DAY
        last_ends = (days.end, datetime.combine(self.call.today, time()) if entry.form == "since" else days.end)
        is_an_edge = self.span.length == DAY and (self.span.start == days.start or self.span.end in last_ends)
        return (
            (is_an_edge and entry.form in ("since", "range"))
            or (is_ahead and entry.form == "plain")
            or (is_open and None not in self.span)
        )

    def weight(self, entry: Entry) -> Weight | None:
        if "day" not in entry.facets:
            has_days = any(other.is_the_persons and "day" in other.live_facets for other in self.call.entries)
            return None if has_days else "soft"
        if entry.wording.is_day_lent and entry.is_the_persons:
            return None
        is_all_until_now = self.span.start is None and self.span.end is not None and self._is_now(self.span.end)
        return "soft" if is_all_until_now else "firm"

    def may_be_among(self, dropped: Dropped) -> bool:
        return any(covers(dropped.days, edge.toordinal()) for edge in self.span if edge)


def _pause(entry: Entry, claim: Claim) -> timedelta:
    return max(claim.call.present - entry.now, timedelta())


def _weeks(start: datetime) -> set[Span]:
    """People differ on the first day of a week, and some mean its working days."""
    monday = start + DAY * (7 - start.weekday() if start.weekday() > 4 else 0)
    return {Span(monday, monday + _WEEK), Span(monday - DAY, monday + 6 * DAY), Span(monday, monday + 5 * DAY)}
