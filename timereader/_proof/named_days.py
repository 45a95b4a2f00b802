"""Finding the words that name one day twice, where the reader did not join them: across a verb, a cell or a line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from timereader._proof import calendar_words
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._text.blocks import Line
from timereader._text.spans import Span

_BESIDE = re.compile(r"[\s,，、(（)）|·•]*")
_DASH_OR_COLON = re.compile(r"\s*[-–—:：=]\s*")
_DASH = re.compile(r"\s[-–—]\s")
_LABEL = re.compile(r"[^:：\d]{1,30}[:：]")
_DIGIT = re.compile(r"\d")
_POSSESSIVE = re.compile(r"['’]s\b")
_OPEN_BRACKET = re.compile(r"[(（][^()（）]*\Z")
_SHARE = re.compile(r"\W*\d\d?\W\d\d?\W*")
_WEEK = 7
_LONGEST_ABBREVIATION = 5
_LONGEST_GAP = 40


class NamedDay(NamedTuple):
    """A day with all its names. `subject` is the one that the others are said of: "June 20 is a Friday"."""

    point: TimePoint
    subject: TimePoint | None = None


def named_days(reply: Reply) -> Iterator[NamedDay]:
    for line in reply.lines:
        for cell in line.cells:
            yield from _in_prose(reply, cell)
        if line.is_row:
            yield from _in_row(reply, line)
    yield from _under_labels(reply)
    yield from _in_ranges(reply)


def _days_in(reply: Reply, cell: Span) -> list[TimePoint]:
    """A range of hours on one day names it once."""
    days: list[TimePoint] = []
    for point in reply.within(cell):
        if days and days[-1].span == point.span and days[-1].has_day_of(point):
            days[-1] = replace(days[-1], in_range=False)
        elif point.names_a_day:
            days.append(point)
    return days


def _in_prose(reply: Reply, cell: Span) -> Iterator[NamedDay]:
    days = _days_in(reply, cell)
    if len(days) > 1 and _is_a_heading(reply, days[0], days[1], cell):
        days[:2] = [replace(days[0].joined(days[1]), in_range=False)]
    found: list[NamedDay] = []
    for point in days:
        joined = _linked(reply, found[-1].point, point, cell) if found else None
        if joined:
            found[-1] = joined
        else:
            found.append(NamedDay(point))
    for index, named in enumerate(found):
        following = found[index + 1].point if index + 1 < len(found) else None
        point = named.point
        is_list = (point.relative or point.weekday) and _starts_a_list(reply, point, following)
        if _runs_across_clauses(reply, point) or (is_list and reply.prose.startswith(",", point.end)):
            yield NamedDay(replace(point, weekday=None, relative=()))
        else:
            yield NamedDay(replace(point, relative=())) if is_list else named


def _is_a_heading(reply: Reply, first: TimePoint, last: TimePoint, cell: Span) -> bool:
    """ "Monday – July 20" at the start of a line is no range."""
    is_pair = first.span == last.span and first.completes(last) and not (first.relative or last.relative)
    is_dashed = _DASH.search(reply.prose, *first.span) is not None
    return is_pair and is_dashed and reply.only_says((cell[0], first.start))


def _linked(reply: Reply, first: TimePoint, second: TimePoint, cell: Span) -> NamedDay | None:
    gap = (first.end, second.start)
    if not 0 <= gap[1] - gap[0] <= _LONGEST_GAP or not first.completes(second):
        return None
    text = reply.prose[slice(*gap)]
    joined = first.joined(second)
    is_cut_short = first.end - first.start <= _LONGEST_ABBREVIATION and not first.relative and text.rstrip() == "."
    if is_cut_short and not calendar_words.is_full_name(reply.prose[slice(*first.span)], reply.locales):
        return NamedDay(joined)
    if first.in_range or second.in_range or not second.is_plain or reply.ends_a_sentence(gap):
        return None
    rest = (second.end, reply.cued.clause(*second.span)[1])
    # "Next week, on June 30." But not "I'm away next week, on June 30 I'm back."
    is_added = text.startswith(",") and second.dates and reply.only_says(gap, "articles") and reply.only_says(rest)
    if is_added or _BESIDE.fullmatch(text):
        is_closed = (")" in text or "）" in text) and first.dates
        is_another_hour = first.clock and second.clock and first.clock != second.clock
        return None if is_closed or is_another_hour else NamedDay(joined)
    if _DASH_OR_COLON.fullmatch(text):
        is_whole = reply.only_says((cell[0], first.start)) and reply.only_says((second.end, cell[1]))
        return NamedDay(joined) if is_whole else None
    if reply.says("that_is", gap) and reply.only_says(gap, "that_is", "is", "articles"):
        return NamedDay(joined, first)
    # In "the first slot after June 12 is Monday" the date is not what the verb speaks of.
    opening = reply.lead_in(first.start)
    is_subject = first.is_plain and (
        reply.only_says(opening, "lead_in", "articles") or reply.ends_with("and", first.start)
    )
    is_said_of_it = reply.only_says(gap, "is", "articles") and (reply.says("is", gap) or reply.says("is", opening))
    if is_said_of_it and not first.clock and (is_subject or reply.only_says(opening, "is", "articles")):
        return (
            None if reply.says("beside", (rest[0], min(rest[1], rest[0] + _LONGEST_GAP))) else NamedDay(joined, first)
        )
    return None


def _runs_across_clauses(reply: Reply, point: TimePoint) -> bool:
    """In "if you can't do Friday, June 15 is free" the comma ends a clause, as a bracket may begin one."""
    quote = reply.prose[slice(*point.span)]
    after = (point.end, min(reply.cued.clause(*point.span)[1], point.end + _LONGEST_GAP))
    if reply.only_says(after) or not (point.weekday or point.relative):
        return False
    if _OPEN_BRACKET.search(quote) and not point.clock:
        return True
    if sum(map(quote.count, ",，、")) != 1:
        return False
    if _POSSESSIVE.match(reply.prose, point.end):
        return True
    before = reply.lead_in(point.start)
    verb = next(reply.phrases.spans("is", after), None)
    is_subject = verb and reply.only_says((point.end, verb[0]))
    return reply.says("if", before) or bool(point.relative and is_subject and not reply.only_says(before))


def _starts_a_list(reply: Reply, point: TimePoint, following: TimePoint | None) -> bool:
    """ "Today, June 12, or June 15" are three days."""
    if not any(mark in reply.prose[slice(*point.span)] for mark in ",，、"):
        return False
    if following and reply.only_says((point.end, following.start), "and", "articles"):
        return sum(map(bool, (following.weekday, following.dates, following.relative))) == 1
    digit = _DIGIT.search(reply.prose, point.end, point.end + _LONGEST_GAP)
    gap = (point.end, digit.start() if digit else point.end)
    return reply.says("and", gap) and reply.only_says(gap, "and", "articles")


def _whole(reply: Reply, cell: Span) -> TimePoint | None:
    """The day that a cell holds, if it holds nothing else."""
    days = _days_in(reply, cell)
    if len(days) != 1 or not days[0].is_plain:
        return None
    is_whole = reply.only_says((cell[0], days[0].start), "articles") and reply.only_says((days[0].end, cell[1]))
    return days[0] if is_whole else None


def _in_row(reply: Reply, line: Line) -> Iterator[NamedDay]:
    """Under "Ordered" and "Delivery day", a date and a weekday are two days."""
    cells = [(column, day) for column, cell in enumerate(line.cells) if (day := _whole(reply, cell))]
    # "3/4" is a date only under a title that says so.
    is_titled = [reply.says("day_labels", title) for title in line.header] or [True] * len(line.cells)
    dated = [
        (column, day)
        for column, day in cells
        if day.dates and (any(is_titled[column : column + 1]) or not _SHARE.fullmatch(reply.prose, *day.span))
    ]
    for column, day in cells:
        title = line.header[column] if column < len(line.header) else (0, 0)
        if day.dates or not reply.only_says(title, "day_labels", "articles"):
            continue
        partners = dated if len(dated) == 1 else [partner for partner in dated[:_WEEK] if abs(partner[0] - column) == 1]
        if len(partners) == 1 and day.completes(partners[0][1]):
            yield NamedDay(day.joined(partners[0][1]))


def _under_labels(reply: Reply) -> Iterator[NamedDay]:
    """ "Date: June 26" over "Day: Friday". In a run of such lines there is no telling which two belong together."""

    def labelled(line: Line) -> TimePoint | None:
        label = None if line.is_row else _LABEL.match(reply.prose, *line.cells[0])
        is_day = label and reply.says("day_labels", label.span()) and reply.only_says(label.span(), "day_labels")
        return _whole(reply, (label.end(), line.end)) if label and is_day else None

    for is_labelled, group in groupby(map(labelled, reply.lines), key=bool):
        days = list(filter(None, group))
        if is_labelled and len(days) == 2 and days[0].completes(days[1]):
            yield NamedDay(days[0].joined(days[1]))


def _in_ranges(reply: Reply) -> Iterator[NamedDay]:
    """ "Fri–Sun, July 10–12". Over a week or more, the weekdays are those of each week."""
    for match in calendar_words.weekday_range(reply.locales).finditer(reply.prose):
        for first, last in pairwise(reply.within((match.end(), match.end() + 1))):
            weekdays = [calendar_words.weekday_named(name, reply.locales) or 0 for name in match.groups()]
            if first.dates and last.dates and not (first.weekday or last.weekday):
                length = (last.dates[0].day or 0) - (first.dates[0].day or 0)
                if first.dates[0].month == last.dates[0].month and 0 < length < _WEEK - 1:
                    for end, weekday in zip((first, last), weekdays, strict=True):
                        yield NamedDay(replace(end, start=match.start(), weekday=weekday))
