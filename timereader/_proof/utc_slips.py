"""A result in UTC that is read out as the person's time: "at 8:00 PM" for 20:00Z, which is 3:00 PM in Lima."""

import re
from collections.abc import Iterator

from timereader._proof.context import ReplyContext
from timereader._proof.findings import Finding, finding
from timereader._proof.known_times import Comparer, KnownTime, sent_time, times_of
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._text.spans import span_around

_MOST_JUDGED = 100
_NAMES_UTC = re.compile(r"(?<![A-Za-z])(?:UTC|GMT|Zulu)(?![A-Za-z]| ?[+−-]\d)|\d:\d\dZ", re.IGNORECASE)
_OTHER_OFFSET = re.compile(r":\d\d(?:\.\d+)?[+-](?!00:?00)\d\d:?\d\d")
# The minutes of a record's own timestamp tell it from any other time only if they are not round.
_ROUND_MINUTES = 15


def utc_slips(reply: Reply, context: ReplyContext, comparer: Comparer) -> Iterator[Finding]:
    in_utc = _results_in_utc(context) if context.clock.zone and context.is_all_heard else []
    if not in_utc or _NAMES_UTC.search(reply.prose) or _speaks_of_another_place(reply):
        return
    timed = [point for point in reply.points[:_MOST_JUDGED] if point.clock]
    # For each time of the reply, the results whose digits it has.
    copied = [(point, [known for known in in_utc if _has_its_digits(point, known, comparer)]) for point in timed]
    own = [point for point, sources in copied if not sources]
    for point, sources in copied:
        if not sources or reply.is_disowned(point.span) or _is_explained(point, context, comparer):
            continue
        # "3pm (20:00 on the server)" has converted it.
        if not any(comparer.agrees(other, known, "clock") for other in own for known in sources):
            yield _finding(point, sources, reply, context, comparer)


def _speaks_of_another_place(reply: Reply) -> bool:
    """Whether it gives "local time", other than "your local time"."""
    own = list(reply.phrases.spans("own_time"))
    return any("local" in hit.cues and not span_around(own, hit.start, hit.end) for hit in reply.cued.hits)


def _results_in_utc(context: ReplyContext) -> list[KnownTime]:
    """Beside other offsets, +00:00 is some place's own, as in a flight's arrival."""
    results = [entry for entry in context.heard if entry.speaker == "tool"]
    with_offsets = {entry.turn for entry in results if _OTHER_OFFSET.search(entry.quote)}
    return [
        known
        for entry in results
        if entry.turn not in with_offsets
        for known in times_of(entry)
        if known.offset == 0 and known.clock and (entry.purpose != "record" or known.clock.minute % _ROUND_MINUTES)
    ]


def _has_its_digits(point: TimePoint, known: KnownTime, comparer: Comparer) -> bool:
    if not comparer.agrees(point, KnownTime(None, known.clock), "clock"):
        return False
    if not comparer.gives(point, "day"):
        return True
    return comparer.agrees(point, KnownTime(known.day, None), "day") or comparer.agrees(point, known, "day")


def _is_explained(point: TimePoint, context: ReplyContext, comparer: Comparer) -> bool:
    """Whether it is also some time on the person's clock. Some services put a Z after the very time asked for."""
    entries = [entry for entry in context.evidence if entry.speaker != "assistant"]
    known_times = [known for entry in entries for known in times_of(entry) if known.clock]
    known_times += [sent_time(ran) for ran in context.ran if ran.clock]
    return comparer.may_be_dropped(point, "clock") or any(comparer.agrees_wholly(point, known) for known in known_times)


def _finding(
    point: TimePoint, sources: list[KnownTime], reply: Reply, context: ReplyContext, comparer: Comparer
) -> Finding:
    walls = list(dict.fromkeys(comparer.on_the_clock(known, point.zone)[0] for known in sources))
    zone = point.zone or context.clock.zone
    fault = f"is the result's time in UTC: {sources[0].text} UTC is {walls[0].text} in {zone}"
    is_sure = len(walls) == 1 and not point.in_range
    if not comparer.gives(point, "day"):
        # A day that is told somewhere else would stay wrong.
        is_sure = is_sure and walls[0].day == sources[0].day
    fix = comparer.respelled(point, walls[0]) if is_sure else None
    return finding("utc_read_as_local", reply.text, point.span, fault, fix)
