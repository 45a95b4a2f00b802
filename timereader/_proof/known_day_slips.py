"""A known time told with the wrong relative day: "tomorrow at 2pm", for an appointment that is today at 2pm.

The reply must be speaking of that time. Either it gives the same time of day, or its one day is said of the one time
that a tool has just returned.
"""

from collections.abc import Iterator
from dataclasses import replace

from timereader import parts as p
from timereader._ledger.entries import Entry
from timereader._ledger.purposes import named_in
from timereader._proof.context import ReplyContext
from timereader._proof.findings import Finding, day_text, finding
from timereader._proof.known_times import Comparer, KnownTime, sent_time, times_of
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply

_MOST_JUDGED = 40
_LIST_REACH = 100
# After one of these, a reply may be giving a second time, like the known one but on another day.
_OTHER_TIME_CUES = frozenset({"move", "suggestion", "correction", "unavailable", "failure", "extra", "addition_after"})


class KnownDayChecks:
    def __init__(self, reply: Reply, context: ReplyContext, comparer: Comparer) -> None:
        self._reply, self._context, self._comparer = reply, context, comparer
        self._points = [_with_its_clock(reply, point) for point in reply.points[:_MOST_JUDGED]]

    def findings(self) -> Iterator[Finding]:
        context = self._context
        relative = [point for point in self._points if _is_a_relative_day(point)]
        if not (relative and context.is_dated and context.clock.zone and context.is_all_heard):
            return
        if any("repeat" in entry.facets for entry in context.evidence):
            return
        for point in relative:
            if self._is_asserted(point) and not self._is_explained(point):
                meant = self._at_the_same_clock(point) if point.clock else self._just_returned(point)
                if meant and not any(map(self._is_told_rightly, meant)):
                    yield self._finding(point, meant)

    def _is_asserted(self, point: TimePoint) -> bool:
        reply = self._reply
        sentence, clause = reply.sentence(point.span), reply.cued.clause(*point.span)
        is_tentative = reply.cued.is_question(*point.span) or reply.says("unsure", (sentence[0], clause[1]))
        is_not_its_own = reply.is_borrowed(point.span) or reply.is_disowned(point.span)
        is_changed = any(hit.cues & _OTHER_TIME_CUES for hit in reply.cues_up_to(point.span))
        return not (is_tentative or is_not_its_own or is_changed or reply.says("another", sentence))

    def _is_explained(self, point: TimePoint) -> bool:
        """Whether the chat holds a time on that day which the words may mean."""
        comparer, reply = self._comparer, self._reply
        sentence = reply.sentence(point.span)
        # Asked about tomorrow, a model may tell today's events as tomorrow's. Not so what it offers or books.
        is_only_telling = not (reply.cued.has("proposal", sentence) or reply.says("done", sentence))
        for entry in self._context.evidence:
            if not comparer.is_covered(point, entry, "day"):
                continue
            if point.clock and "clock" in entry.facets:
                if comparer.is_covered(point, entry, "clock"):
                    return True
            elif entry.speaker != "user" or not (is_only_telling and self._context.returned):
                return True
        was_sent = any(comparer.agrees(point, sent_time(ran), "day") for ran in self._context.ran)
        return was_sent or comparer.may_be_dropped(point, "day")

    def _at_the_same_clock(self, point: TimePoint) -> list[KnownTime]:
        entries = [entry for entry in self._context.evidence if _is_one_known_day(entry)]
        return [
            known
            for entry in entries
            for known in times_of(entry)
            if (known.purpose == "end") == point.is_end and self._comparer.agrees(point, known, "clock")
        ]

    def _just_returned(self, point: TimePoint) -> list[KnownTime]:
        """The result's one time, if the reply's one day is said of it: "it is tomorrow", "it arrives tomorrow"."""
        reply = self._reply
        returned = [entry for entry in self._context.returned if entry.purpose != "record"]
        if len(returned) != 1 or not _is_one_known_day(returned[0]):
            return []
        if sum(other.names_a_day for other in self._points) != 1:
            return []
        clause = reply.cued.clause(*point.span)
        purposes = named_in(reply.cued.between(*clause))
        if purposes:
            is_said_of_it = returned[0].purpose in purposes or (returned[0].purpose is None and purposes == ["arrive"])
        else:
            is_linked = reply.ends_with("is", point.start) or (reply.says("done", clause) and not _is_today(point))
            is_said_of_it = is_linked and returned[0].purpose in (None, "start")
        return [next(times_of(returned[0]))] if is_said_of_it else []

    def _is_told_rightly(self, known: KnownTime) -> bool:
        comparer = self._comparer
        return any(comparer.gives(point, "day") and comparer.agrees_wholly(point, known) for point in self._points)

    def _finding(self, point: TimePoint, meant: list[KnownTime]) -> Finding:
        walls = list(dict.fromkeys(self._comparer.on_the_clock(known, point.zone)[0] for known in meant))
        today = day_text(self._context.today)
        fault = f"gives the wrong day: the chat has that time as {walls[0].text}, and today is {today}"
        fix = self._comparer.respelled(point, KnownTime(walls[0].day, None)) if len(walls) == 1 else None
        return finding("wrong_relative", self._reply.text, point.span, fault, fix)


def _with_its_clock(reply: Reply, point: TimePoint) -> TimePoint:
    """A day takes the one time of day in its clause, or the first in the list that it opens."""
    if point.clock:
        return point
    others = [other for other in reply.within(reply.sentence(point.span)) if other.span != point.span]
    line = reply.line_of(point.start)
    if not others and reply.prose[line.start : line.end].rstrip().endswith((":", "：")):
        others = reply.within((line.end, line.end + _LIST_REACH))[:1]
    elif len(others) != 1 or reply.cued.clause(*others[0].span) != reply.cued.clause(*point.span):
        return point
    if others and others[0].clock and others[0].is_plain and not others[0].names_a_day:
        return replace(point, times=point.times + others[0].times, zone=others[0].zone)
    return point


def _is_a_relative_day(point: TimePoint) -> bool:
    """With a date beside it, the reply is held against itself."""
    if not point.relative or point.dates or not point.is_plain or point.is_end:
        return False
    part = point.relative[-1]
    if isinstance(part, p.Step):
        return isinstance(part.part, p.Weekday)
    return (part.by.unit if isinstance(part, p.Shift) else getattr(part, "unit", None)) == "day"


def _is_today(point: TimePoint) -> bool:
    return point.relative == (p.Rel("day", 0),)


def _is_one_known_day(entry: Entry) -> bool:
    if len(entry.values) != 1 or entry.clarity not in ("clear", "unsure") or entry.form not in ("plain", "range"):
        return False
    if "day" not in entry.live_facets or entry.purpose in ("record", "old", "aside"):
        return False
    is_a_mere_offer = entry.speaker == "assistant" and entry.offer and entry.offer.manner != "told"
    start = entry.values[0].start
    is_over = entry.speaker != "tool" and "clock" in entry.facets and start is not None and start < entry.now
    return not (is_a_mere_offer or is_over) and ("clock" in entry.facets or entry.shapes[0].is_one_day)
