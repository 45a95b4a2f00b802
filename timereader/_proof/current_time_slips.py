"""A wrong current time: "It's 7:00 AM right now", at ten."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from timereader._core import zones
from timereader._proof.context import ReplyContext
from timereader._proof.findings import Finding, finding
from timereader._proof.known_times import Comparer, KnownTime
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._resolve.candidate import DAY
from timereader._text.spans import Span

_MOST_JUDGED = 40
# How far off a time may be: one with its minutes, and one such as "10 o'clock" or "about 10:30".
_SLACK, _ROUGH_SLACK = timedelta(minutes=5), timedelta(minutes=30)
_FILLERS = ("now", "it_is", "is", "articles", "own_time", "lead_in")


def current_time_slips(reply: Reply, context: ReplyContext, comparer: Comparer) -> Iterator[Finding]:
    if not context.is_dated:
        return
    for point in reply.points[:_MOST_JUDGED]:
        if not point.clock or point.in_range or not (point.zone or context.clock.zone):
            continue
        if not _tells_the_time(reply, point, context) or reply.is_borrowed(point.span) or reply.is_disowned(point.span):
            continue
        if any(comparer.is_covered(point, entry, "clock") for entry in context.evidence if entry.speaker == "user"):
            continue  # the person knows their own clock, whatever zone the app gave
        names = _zones_for(reply, point, context, comparer)
        if names and not any(_is_near(point, context, name) for name in names):
            yield _finding(reply, point, context, comparer, names)


def _tells_the_time(reply: Reply, point: TimePoint, context: ReplyContext) -> bool:
    """Whether its clause says nothing but that it is that time now. A bare "It's 7" must answer the question."""
    start, end = reply.cued.clause(*point.span)
    start = max((link[1] for link in reply.phrases.spans("and", (start, point.start))), default=start)
    end = min((link[0] for link in reply.phrases.spans("and", (point.end, end))), default=end)
    sides = (start, point.start), (point.end, end)
    if reply.cued.is_question(*point.span) or not all(_is_only_filler(reply, side) for side in sides):
        return False
    if context.was_asked_the_time:
        return point is next(other for other in reply.points if other.clock)
    # "It is now 8pm" may also tell what something was changed to.
    before = (0, start)
    is_a_change = reply.cued.has("move", before) or reply.says("moved", before) or reply.says("past", before)
    return reply.says("now", (start, end)) and not (is_a_change or context.ran)


def _is_only_filler(reply: Reply, span: Span) -> bool:
    """A place may stand there too: "The time in Tokyo is"."""
    if reply.only_says(span, *_FILLERS):
        return True
    words = reply.phrases.without(*_FILLERS, "in", span=span).strip(" :：,")
    return len(words.split()) <= 2 and _is_a_place(reply, words)


def _is_a_place(reply: Reply, words: str) -> bool:
    """Whether they are a place's name and no more, so that none is left once the first or the last is taken off."""
    pieces = words.split()
    shorter = [pieces[0], pieces[-1]] if len(pieces) > 1 else []
    named = reply.parser.places(words)
    return bool(named) and all(reply.parser.places(piece) != named for piece in shorter)


def _zones_for(reply: Reply, point: TimePoint, context: ReplyContext, comparer: Comparer) -> list[str]:
    """The zones that it may be the time of, likeliest first."""
    if point.zone:
        return comparer.zones_for(point.zone)
    clause = reply.cued.clause(*point.span)
    if named := reply.parser.places(reply.prose[slice(*clause)]):
        return named
    opening = (reply.sentence(point.span)[0], clause[0])
    if reply.starts_with("in", opening):
        return reply.parser.places(reply.prose[slice(*opening)])  # none, for a place that is not known
    return comparer.zones_for(None)


def _is_near(point: TimePoint, context: ReplyContext, zone: str) -> bool:
    """A model that was told the time with the message may give that one."""
    is_rough = not point.is_plain or (point.clock is not None and point.clock.minute is None)
    slack = _ROUGH_SLACK if is_rough else _SLACK
    moments = [moment.astimezone(zones.load_zone(zone)) for moment in context.moments]
    return any(_apart(clock, moment) <= slack for clock in context.clocks_meant(point) for moment in moments)


def _apart(clock: time, moment: datetime) -> timedelta:
    ahead = (datetime.combine(moment.date(), clock) - moment.replace(tzinfo=None)) % DAY
    return min(ahead, DAY - ahead)


def _finding(reply: Reply, point: TimePoint, context: ReplyContext, comparer: Comparer, names: list[str]) -> Finding:
    moments = [context.clock.now.astimezone(zones.load_zone(name)) for name in names]
    right = KnownTime(moments[0].date(), moments[0].time().replace(second=0, microsecond=0))
    is_sure = len({moment.utcoffset() for moment in moments}) == 1
    fix = comparer.respelled(point, right) if is_sure else None
    fault = f"is not the time: it is {right.text} in {names[0]}"
    return finding("wrong_current_time", reply.text, point.span, fault, fix)
