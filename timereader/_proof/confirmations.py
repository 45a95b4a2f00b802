"""Finding the times that a reply gives as those of something done: "Booked for Friday at 7pm"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from timereader import parts as p
from timereader._ledger.purposes import named_in, purposes_of
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._text.blocks import Line
from timereader._text.spans import Span

NOT_CONFIRMED = ("birth", "old", "record", "aside")
# A time for one of these stands for another only if that was for the same.
_OWN_PURPOSES = ("end", "remind", "arrive", "due")
_LABEL = re.compile(r"[^:：\d]{1,40}[:：]")
_NO_LABEL = (0, 0)
_MOST_JUDGED = 40
_MOST_VERBS_IN_A_LINE = 8


class Confirmed(NamedTuple):
    point: TimePoint
    purpose: str | None

    def stands_for(self, purpose: str | None) -> bool:
        """Whether it takes the place of a time that was for that purpose."""
        if "end" in (self.purpose, purpose) or self.purpose in _OWN_PURPOSES:
            return self.purpose == purpose
        return True


def confirmed_times(reply: Reply) -> Iterator[Confirmed]:
    readings = reply.readings[:_MOST_JUDGED]
    purposes = dict(zip((reading.start for reading in readings), purposes_of(readings, reply.cued), strict=True))
    for span, label in islice(_confirming_spans(reply), _MOST_JUDGED):
        is_move = reply.cued.has("move", span) or reply.says("moved", span)
        labelled = named_in(reply.cued.between(*label))
        for point in reply.within(span)[:_MOST_JUDGED]:
            purpose: str | None = labelled[0] if labelled else purposes.get(point.start, "aside")
            if point.in_range and is_move:
                purpose = None if point.is_end else "old"
            elif point.is_end:
                purpose = "end"
            is_today = point.relative == (p.Rel("day", 0),) and not point.clock
            is_own = label != _NO_LABEL or _belongs_to(reply, span, point)
            if is_own and point.is_plain and purpose not in NOT_CONFIRMED and not is_today:
                yield Confirmed(replace(point, in_range=point.in_range and not is_move), purpose)


def _belongs_to(reply: Reply, statement: Span, point: TimePoint) -> bool:
    """Not the 9am of "set for tomorrow, well ahead of your 9am flight"."""
    start, end = reply.cued.clause(*point.span)
    if start <= statement[0] or reply.says("done", (start, min(end, statement[1]))):
        return True
    lead_in = reply.lead_in(point.start)
    return reply.only_says(lead_in, "articles", "time_labels") or bool(named_in(reply.cued.between(*lead_in)))


def _confirming_spans(reply: Reply) -> Iterator[tuple[Span, Span]]:
    """Each stretch of text that confirms, with its label: a statement, or a detail in the list below one."""
    is_listing = has_confirmed = False
    for line in reply.lines:
        statements = list(_statements(reply, line))
        is_detail = line.is_item or line.is_row or _LABEL.match(reply.prose, *line.cells[0])
        if (line.is_row and statements) or (is_listing and is_detail and not statements):
            yield from _details(reply, line)
        else:
            yield from ((statement, _NO_LABEL) for statement in statements)
        has_confirmed = has_confirmed or bool(statements)
        if line.is_row or line.is_item:
            continue
        ends_in_a_mark = reply.only_says((line.end - 1, line.end))
        if statements or not is_detail or ends_in_a_mark:
            last = _last_sentence(reply, line)
            ends_confirming = any(start < last[1] and last[0] < end for start, end in statements)
            is_listing = ends_confirming or (has_confirmed and reply.says("details", last))


def _last_sentence(reply: Reply, line: Line) -> Span:
    last_letter = line.start + len(reply.prose[line.start : line.end].rstrip(" .!:。！：")) - 1
    return reply.sentence((last_letter, last_letter))


def _statements(reply: Reply, line: Line) -> Iterator[Span]:
    """Around each word such as "booked", its sentence up to where that turns to something else."""
    reached = 0
    for verb in islice(reply.phrases.spans("done", (line.start, line.end)), _MOST_VERBS_IN_A_LINE):
        start, end = reply.sentence(verb)
        if start < reached or reply.cued.is_question(*verb):
            continue
        reached = end
        if reply.says("unsure", (start, reply.cued.clause(*verb)[1])):
            continue
        if not reply.within((start, end)):
            start, end = _sequel(reply, end, line) or (start, end)
        turns = [turn for turn in reply.phrases.spans("aside", (start, end)) if not reply.is_inside_a_time(turn[0])]
        if not any(turn[1] <= verb[0] for turn in turns):
            yield start, min((turn[0] for turn in turns if turn[0] >= verb[1]), default=end)


def _sequel(reply: Reply, sentence_end: int, line: Line) -> Span | None:
    """The next sentence, if it gives the time of what was done: "Done. It goes out on Friday."."""
    inside = min(sentence_end + 2, line.end)
    following = reply.sentence((inside, inside))
    if following[0] < sentence_end or not reply.starts_with("it", following):
        return None
    return None if reply.cued.is_question(*following) or reply.says("unsure", following) else following


def _details(reply: Reply, line: Line) -> Iterator[tuple[Span, Span]]:
    """The cells of a line whose label, or column's title, is that of a time."""
    for column, cell in enumerate(line.cells[:_MOST_JUDGED]):
        own_label = None if line.is_row else _LABEL.match(reply.prose, *cell)
        title, cell_before = line.header[column : column + 1], line.cells[:column][-1:]
        labels = [own_label.span()] if own_label else [*title, *cell_before]
        for label in labels or [_NO_LABEL]:
            is_time = reply.only_says(label, "time_labels", "day_labels", "articles", "and")
            if (is_time or named_in(reply.cued.between(*label))) and not reply.says("aside", label):
                if own_label or line.is_row or not reply.says("aside", cell):
                    yield cell, label
                break
