"""A confirmation that differs from the call that just ran.

It takes both: a time of the call that the reply nowhere gives, and in its place one that is neither sent nor returned.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from timereader import parts as p
from timereader._core import zones
from timereader._gate.wording import quoted
from timereader._ledger.entries import Entry, Ran
from timereader._ledger.purposes import named_in, purposes_of
from timereader._proof.context import ReplyContext
from timereader._proof.findings import Finding, day_text, finding
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._proof.respelling import with_clock, with_day
from timereader._resolve.candidate import DAY
from timereader._text.blocks import Line
from timereader._text.spans import Span

Facet = Literal["day", "clock"]
_FACETS: tuple[Facet, ...] = ("day", "clock")
_LABEL = re.compile(r"[^:：\d]{1,40}[:：]")
_NO_LABEL = (0, 0)
_MOST_JUDGED, _MOST_ECHOES = 40, 400
_NOT_CONFIRMED = ("birth", "old", "record", "aside")
# A time for one of these stands for the call's only if the call was for that too.
_OWN_PURPOSES = ("end", "remind", "arrive", "due")


class Wall(NamedTuple):
    day: date | None
    clock: time | None

    @property
    def text(self) -> str:
        return f"{day_text(self.day) if self.day else ''} {f'{self.clock:%H:%M}' if self.clock else ''}".strip()


class Confirmations:
    def __init__(self, reply: Reply, context: ReplyContext) -> None:
        self._reply, self._context = reply, context

    def findings(self) -> Iterator[Finding]:
        ran, ledger = self._context.ran, self._context.ledger
        if not ran or ledger.dropped.unheard == ledger.turn or any(not (each.day or each.clock) for each in ran):
            return
        if self._context.clock.zone is None and any(each.offset == 0 for each in self._known):
            return  # nobody knows what that is on the person's clock
        for point, purpose in self._confirmed():
            for facet in _FACETS:
                if self._gives(point, facet) and not any(self._is(point, each, facet) for each in self._known):
                    missing = [each for each in self._unconfirmed[facet] if _serves(each, purpose)]
                    if missing and not self._reply.is_disowned(point.span):
                        yield self._finding(point, missing, facet)
                        break

    @cached_property
    def _returned(self) -> list[Ran]:
        """The times in the results since the first call."""
        first = self._context.ran[0]
        entries = (each for each in self._context.heard if each.speaker == "tool" and each.id >= first.next_id)
        return [time for each in entries if each.purpose != "record" for time in _as_ran(each, first)]

    @cached_property
    def _known(self) -> list[Ran]:
        return [*self._context.ran, *self._returned]

    @cached_property
    def _unconfirmed(self) -> dict[Facet, list[Ran]]:
        points = self._reply.points[:_MOST_ECHOES]
        found: dict[Facet, list[Ran]] = {}
        for facet in _FACETS:
            sent = [each for each in self._context.ran if getattr(each, facet) and each.purpose not in _NOT_CONFIRMED]
            given = [each for each in points if self._gives(each, facet)]
            echoed = [each for each in self._known if any(self._is(point, each, facet) for point in given)]
            # The tool may have moved the booking, and the reply is then right to follow it.
            own = {getattr(wall, facet) for each in sent for wall in self._walls(each, None)}
            is_moved = any(own.isdisjoint(getattr(wall, facet) for wall in self._walls(each, None)) for each in echoed)
            found[facet] = [] if is_moved else [each for each in sent if each not in echoed]
        return found

    def _gives(self, point: TimePoint, facet: Facet) -> bool:
        if facet == "clock":
            return point.clock is not None
        return bool(point.dates or point.weekday or (point.relative and self._context.is_dated))

    def _is(self, point: TimePoint, ran: Ran, facet: Facet) -> bool:
        walls = self._walls(ran, point.zone)
        if facet == "clock":
            return not self._context.clocks_meant(point).isdisjoint(each.clock for each in walls)
        # An end may be the day after the last, and "Friday night" runs into Saturday.
        is_late = [each.day for each in walls if ran.purpose == "end" or (each.clock and each.clock.hour < 5)]
        days = [each.day for each in walls if each.day] + [day - DAY for day in is_late if day and day > date.min]
        if point.dates:
            return any(map(point.has_date, days))
        if point.weekday:
            return any(day.isoweekday() == point.weekday for day in days)
        return not self._context.days_meant(point, self._context.todays()).isdisjoint(days)

    def _walls(self, ran: Ran, said: str | None) -> list[Wall]:
        """How it reads in each zone that the words may be in. A time sent in UTC is not read out so, unless said."""
        home = self._context.clock.zone
        if ran.day is None or ran.clock is None or not 100 < ran.day.year < 9900:
            return [Wall(ran.day, ran.clock)]
        own = zones.load_zone(home or "UTC") if ran.offset is None else zones.fixed(timedelta(minutes=ran.offset))
        instant = datetime.combine(ran.day, ran.clock, own)
        offsets = [offset for _, offset in zones.abbreviations().get((said or "").upper(), ()) if offset]
        names = [*zones.zones_meant(said), *offsets] if said else [*filter(None, [home]), *self._places]
        moments = [instant.astimezone(zones.load_zone(name)) for name in names]
        is_as_written = ran.offset is None or (not said and ran.offset != 0)
        return [Wall(each.date(), each.time()) for each in [*moments, *[instant] * is_as_written]]

    @cached_property
    def _places(self) -> list[str]:
        return [*self._context.ledger.places, *self._reply.ears.places(self._reply.prose)]

    def _confirmed(self) -> Iterator[tuple[TimePoint, str | None]]:
        """The times that the reply gives as those of what was done, each with what it is for."""
        reply = self._reply
        readings = reply.readings[:_MOST_JUDGED]
        purposes = dict(zip((each.start for each in readings), purposes_of(readings, reply.cued), strict=True))
        for span, label in islice(self._scopes(), _MOST_JUDGED):
            is_move = reply.cued.has("move", span) or reply.says("moved", span)
            for point in reply.within(span)[:_MOST_JUDGED]:
                purpose = next(iter(named_in(reply.cued.between(*label))), purposes.get(point.start, "aside"))
                if point.in_range and is_move:
                    purpose = None if point.is_end else "old"
                elif point.is_end:
                    purpose = "end"
                is_today = point.relative == (p.Rel("day", 0),) and not point.clock
                is_own = label != _NO_LABEL or self._goes_on(span, point)
                if is_own and point.is_plain and purpose not in _NOT_CONFIRMED and not is_today:
                    yield replace(point, in_range=point.in_range and not is_move), purpose

    def _goes_on(self, span: Span, point: TimePoint) -> bool:
        """Not the 9am of "set for tomorrow, well ahead of your 9am flight"."""
        reply = self._reply
        clause = reply.cued.clause(*point.span)
        if clause[0] <= span[0] or reply.says("done", (max(clause[0], span[0]), min(clause[1], span[1]))):
            return True
        lead_in = reply.lead_in(point.start)
        return reply.only_says(lead_in, "articles", "time_labels") or bool(named_in(reply.cued.between(*lead_in)))

    def _scopes(self) -> Iterator[tuple[Span, Span]]:
        """Each stretch of text that confirms, with its label."""
        reply, is_listing, has_confirmed = self._reply, False, False
        for line in reply.lines:
            own = list(self._statements(line))
            is_detail = line.is_item or line.is_row or _LABEL.match(reply.prose, *line.cells[0])
            if (line.is_row and own) or (is_listing and is_detail and not own):
                yield from self._details(line)
            else:
                yield from ((span, _NO_LABEL) for span in own)
            has_confirmed = has_confirmed or bool(own)
            opens_a_list = not line.is_item and not line.is_row and reply.only_says((line.end - 1, line.end))
            if not line.is_row and not line.is_item and (own or not is_detail or opens_a_list):
                last = reply.sentence(
                    (line.start + len(reply.prose[line.start : line.end].rstrip(" .!:。！：")) - 1,) * 2
                )
                is_own = any(start < last[1] and last[0] < end for start, end in own)
                is_listing = is_own or (has_confirmed and reply.says("details", last))

    def _statements(self, line: Line) -> Iterator[Span]:
        """Around each word such as "booked", its sentence up to where that turns to something else."""
        reply, reached = self._reply, 0
        for done in islice(reply.phrases.spans("done", (line.start, line.end)), 8):
            start, end = reply.sentence(done)
            if start < reached or reply.cued.is_question(*done):
                continue
            reached = end
            if reply.says("unsure", (start, reply.cued.clause(*done)[1])):
                continue
            following = reply.sentence((min(end + 2, line.end),) * 2)
            # "Done. It goes out on Friday."
            if not reply.within((start, end)) and following[0] >= end and reply.starts_with("it", following):
                is_question = reply.cued.is_question(*following)
                start, end = (start, end) if is_question or reply.says("unsure", following) else following
            turns = [turn for turn in reply.phrases.spans("aside", (start, end)) if not reply.is_inside_a_time(turn[0])]
            if not any(turn[1] <= done[0] for turn in turns):
                yield start, min((turn[0] for turn in turns if turn[0] >= done[1]), default=end)

    def _details(self, line: Line) -> Iterator[tuple[Span, Span]]:
        reply = self._reply
        for column, cell in enumerate(line.cells[:_MOST_JUDGED]):
            match = None if line.is_row else _LABEL.match(reply.prose, *cell)
            labels = [match.span()] if match else [*line.header[column : column + 1], *line.cells[:column][-1:]]
            for label in labels or [_NO_LABEL]:
                is_time = reply.only_says(label, "time_labels", "day_labels", "articles", "and")
                if (is_time or named_in(reply.cued.between(*label))) and not reply.says("aside", (label[0], label[1])):
                    if match or line.is_row or not reply.says("aside", cell):
                        yield cell, label
                    break

    def _finding(self, point: TimePoint, missing: list[Ran], facet: Facet) -> Finding:
        reply, home = self._reply, self._context.clock.zone
        walls = list(dict.fromkeys(self._walls(each, point.zone)[0] for each in missing))
        zone = point.zone or (home if missing[0].offset is not None else None)
        sent = " and ".join(each.text for each in walls[:3])
        fault = f"is not what was done: {quoted(missing[0].tool)} ran with {sent}{f' ({zone})' if zone else ''}"
        others = {
            getattr(self._walls(each, point.zone)[0], facet)
            for each in self._returned
            if _serves(each, missing[0].purpose)
        }
        is_sure = len(walls) == 1 and others <= {None, getattr(walls[0], facet)}
        return finding(
            "differs_from_call", reply.text, point.span, fault, self._fix(point, walls[0]) if is_sure else None
        )

    def _fix(self, point: TimePoint, wall: Wall) -> str | None:
        fixed: str | None = self._reply.text[slice(*point.span)]
        day, meant = wall.day, self._context.clocks_meant(point)
        if day and point.relative and day not in self._context.days_meant(point, self._context.todays()):
            return None
        is_other_day = day and (
            (point.dates and not point.has_date(day)) or point.weekday not in (None, day.isoweekday())
        )
        if fixed and day and is_other_day:
            fixed = with_day(fixed, point, day, self._reply.locales)
        if fixed and point.clock and wall.clock and wall.clock not in meant:
            fixed = with_clock(fixed, point.clock, meant, wall.clock)
        return fixed


def _serves(ran: Ran, purpose: str | None) -> bool:
    """Whether a time given for that purpose stands in the place of this one."""
    if purpose == "end" or ran.purpose == "end":
        return purpose == ran.purpose
    return purpose not in _OWN_PURPOSES or purpose == ran.purpose


def _as_ran(entry: Entry, call: Ran) -> Iterator[Ran]:
    for value in entry.values:
        edges = [(value.start, entry.purpose), *([(value.end, "end")] if value.kind == "span" else [])]
        for edge, purpose in edges:
            if edge:
                is_foreign = value.zone != entry.zone and "day" in entry.facets
                offset = (edge.replace(tzinfo=UTC) - edge) // timedelta(minutes=1) if is_foreign else None
                day, clock = ("day" in entry.facets and edge.date()) or None, edge.time().replace(second=0)
                yield replace(
                    call, day=day, clock=clock if "clock" in entry.facets else None, offset=offset, purpose=purpose
                )
