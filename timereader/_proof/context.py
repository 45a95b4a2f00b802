"""What a reply is held against: its day, and the days that the chat has been about."""

from calendar import FRIDAY
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

from timereader import parts as p
from timereader._core import tree, zones
from timereader._core.turn import Clock
from timereader._ledger.entries import Entry, Ledger, Ran
from timereader._ledger.parser import Parser
from timereader._proof.points import TimePoint
from timereader._resolve.candidate import DAY, Candidate, Unresolvable
from timereader._resolve.resolver import candidates

# With the zone unknown, these offsets give every date that it may be.
_WORLD = (timedelta(hours=-12), timedelta(), timedelta(hours=14))
# A window's end may lie this far past midnight when the clocks change.
_CLOCK_CHANGE = timedelta(hours=2)
_JUST_BEFORE = timedelta(hours=1)
# How many days from today each word may put its weekday. People differ, so all their usages are taken.
_STEPS = {"this": (-6, 7), "coming": (0, 7), "next": (1, 14), "last": (-14, -1), "past": (-7, -1)}
# Days by which "in two weeks" or "next week" may be off.
_SLACK = {"week": 1, "weekend": 1, "month": 0, "day": 0}
_SHIFT_SLACK = {"week": 3, "month": 15, "day": 0}


@dataclass
class ReplyContext:
    """`asked` is the clock of the person's message. Unless it `is_dated`, nobody knows when the reply was sent."""

    ledger: Ledger
    parser: Parser
    clock: Clock
    asked: Clock | None = None
    is_dated: bool = True
    was_asked_the_time: bool = False

    @property
    def today(self) -> date:
        return self.clock.now.date()

    @property
    def moments(self) -> list[datetime]:
        """What the model may take for now: when it replies, and when the message was sent if that was just before."""
        now = self.clock.now
        return [now, self.asked.now] if self.asked and abs(now - self.asked.now) <= _JUST_BEFORE else [now]

    def todays(self, other_zones: Iterable[str] = ()) -> set[date]:
        """The days that "today" may be: a model that answers just after midnight counts from the message."""
        named = [zones.load_zone(name) for name in (self.clock.zone, *other_zones) if name]
        places = named if self.clock.zone else [*named, *map(zones.fixed, _WORLD)]
        return {moment.astimezone(zone).date() for moment in self.moments for zone in places}

    def resolved(self, part: p.Part, today: date | None = None) -> list[Candidate]:
        """Every time that the part allows: no policy may turn a right reply into a wrong one."""
        scene = self.parser.scene(self.clock)
        scene.now, scene.today = scene.now + ((today or self.today) - self.today), today or self.today
        with suppress(Unresolvable):
            return candidates(part, scene)
        return []

    def days_meant(self, point: TimePoint, todays: Iterable[date], is_exact: bool = False) -> set[date]:
        """The days that its relative words allow."""
        days = {day for part in point.relative[-1:] for today in todays for day in self._days(part, today, is_exact)}
        return days | {day + DAY for day in days if point.runs_past_midnight}

    def _days(self, part: p.Part, today: date, is_exact: bool) -> Iterator[date]:
        if isinstance(part, p.Step):
            yield from _days_of_a_step(part, today)
            return
        assert isinstance(part, p.Rel | p.Shift)
        if isinstance(part, p.Rel):
            slack = _SLACK[part.unit]
        else:
            slack = 0 if is_exact or tree.holds(part, p.Rel) else _SHIFT_SLACK[part.by.unit]
        for candidate in self.resolved(part, today):
            start, end = candidate.window
            first = start.date()
            last = max((end - _CLOCK_CHANGE).date(), first)
            yield from (first + count * DAY for count in range(-slack, (last - first).days + slack + 1))

    def clocks_meant(self, point: TimePoint) -> set[time]:
        found = self.resolved(tree.within(p.Date(2001, 1, 15), *point.times)) if point.clock else []
        return {candidate.start.time().replace(second=0) for candidate in found if candidate.start}

    @cached_property
    def ran(self) -> list[Ran]:
        return [sent for sent in self.ledger.ran if sent.turn == self.ledger.turn]

    @cached_property
    def heard(self) -> list[Entry]:
        """The assistant's own earlier words are no evidence: the reply may be among them."""
        return [
            entry
            for entry in self.ledger.entries
            if entry.speaker != "assistant"
            and entry.purpose != "birth"
            and entry.clarity not in ("undated", "yearless")
        ]

    @cached_property
    def returned(self) -> list[Entry]:
        """What tools have returned since the person's latest message."""
        return [entry for entry in self.heard if entry.speaker == "tool" and entry.turn == self.ledger.turn]

    @cached_property
    def evidence(self) -> list[Entry]:
        """All that may explain a time in the reply. The assistant's words of this turn may be the reply itself."""
        turn = self.ledger.turn
        return [entry for entry in self.ledger.entries if entry.speaker != "assistant" or entry.turn < turn]

    @property
    def is_all_heard(self) -> bool:
        """False just after something was skipped of which nothing is known, since that might explain any reply."""
        unheard = self.ledger.dropped.unheard
        return unheard is None or self.ledger.turn > unheard + 1

    @cached_property
    def periods(self) -> list[tuple[date, date]]:
        """The first and last days of what was spoken of. Of a time still open, only readings that lie ahead count."""
        found = [(sent.day, sent.day) for sent in self.ran if sent.day]
        for entry in self.heard:
            for shape in entry.shapes if "day" in entry.facets else ():
                first, last = shape.first_day or shape.last_day, shape.last_day or shape.first_day
                if first and last and (len(entry.values) == 1 or last >= self.today):
                    found.append((first, last))
        return found

    @cached_property
    def days(self) -> set[date]:
        """The single days that a call took, or else that stand in this chat."""
        standing = (
            entry for entry in self.heard if "day" in entry.live_facets and entry.purpose not in ("old", "record")
        )
        shapes = [shape for entry in standing for shape in entry.shapes]
        said = {shape.first_day for shape in shapes if shape.first_day and shape.first_day == shape.last_day}
        return {sent.day for sent in self.ran if sent.day and sent.offset is None} or said


def _days_of_a_step(step: p.Step, today: date) -> list[date]:
    """For "next Friday", each day that some speaker might mean by "next". A weekend reaches two days further."""
    low, high = _STEPS[step.which]
    if not isinstance(step.part, p.Weekend):
        return [today + away * DAY for away in range(low, high + 1)]
    days = (today + away * DAY for away in range(low - 2, high + 3))
    return [day for day in days if day.weekday() >= FRIDAY]
