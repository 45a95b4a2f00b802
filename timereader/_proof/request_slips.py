"""A confirmation that differs from the request, where no call is known: "I've set it for 1pm" after "11pm, please".

It takes both: a time of the person's that the reply nowhere gives, and in its place one that nothing explains.
"""

from collections.abc import Iterator
from datetime import timedelta

from timereader._core.lengths import elapsed
from timereader._gate.wording import quoted
from timereader._ledger.entries import Entry
from timereader._proof.confirmations import NOT_CONFIRMED, Confirmed, confirmed_times
from timereader._proof.context import ReplyContext
from timereader._proof.findings import Finding, finding
from timereader._proof.known_times import FACETS, Comparer, Facet, KnownTime, times_of
from timereader._proof.points import TimePoint
from timereader._proof.reply import Reply
from timereader._resolve.candidate import DAY

# A request may be followed by one more message, such as a name or a yes.
_TURNS_BACK = 1
_MOST_ECHOES = 400
_DEPARTING_CUES = frozenset({"no", "unavailable", "failure", "earlier", "later"})
# Beside one of these, a time is one to plan around: an alarm for a flight at 9 is not set for 9.
_PLANNED_AROUND = ("leave", "arrive", "due")
_MINUTE = timedelta(minutes=1)
# How long before the time spoken of a reminder may be set, unasked.
_LEADS = {"clock": [-count * _MINUTE for count in (5, 10, 15, 20, 30, 45, 60)], "day": [-DAY, -2 * DAY, -7 * DAY]}
# "In 20 minutes" counts from a moment that the model knows only roughly.
_ROUNDING = [count * _MINUTE for count in range(-5, 6)]
_LONGEST_STEP = 3660 * DAY


def request_slips(reply: Reply, context: ReplyContext, comparer: Comparer) -> Iterator[Finding]:
    requests = _requests(context)
    # With the zone unknown, the person's "tomorrow" may have been counted from the wrong day.
    if context.ran or not (requests and context.is_all_heard and context.clock.zone):
        return
    for confirmed in confirmed_times(reply):
        point = confirmed.point
        if _says_it_departs(reply, point) or reply.is_disowned(point.span):
            continue
        for facet in FACETS:
            if not comparer.gives(point, facet) or comparer.may_be_dropped(point, facet):
                continue
            if any(comparer.is_covered(point, entry, facet) for entry in context.evidence):
                continue
            missing = _left_out(confirmed, facet, requests, reply, comparer)
            if missing and not _may_follow(confirmed, facet, requests, comparer):
                yield _finding(confirmed, missing, reply, comparer)
                break


def _requests(context: ReplyContext) -> list[Entry]:
    """The times that the person has just said or accepted. None, if not all were understood."""
    first_turn = max(context.ledger.turn - _TURNS_BACK, context.ledger.topic)
    recent = [
        entry
        for entry in context.ledger.entries
        if entry.vouched is not None and entry.vouched >= first_turn and not entry.is_used
    ]
    is_left_free = context.ledger.free is not None and context.ledger.free >= first_turn
    if is_left_free or any(entry.clarity not in ("clear", "unsure") for entry in recent):
        return []
    return [entry for entry in recent if entry.purpose not in NOT_CONFIRMED]


def _says_it_departs(reply: Reply, point: TimePoint) -> bool:
    """Whether it tells that it took another time: "the nearest slot", "a little earlier", "7pm was full"."""
    for hit in reply.cues_up_to(point.span):
        is_countering = "counter" in hit.cues and hit.cues.isdisjoint(("yes", "proposal"))
        if is_countering or not hit.cues.isdisjoint(_DEPARTING_CUES):
            return True
    return reply.says("reason", (0, len(reply.prose)))


def _left_out(
    confirmed: Confirmed, facet: Facet, requests: list[Entry], reply: Reply, comparer: Comparer
) -> list[Entry]:
    """The requests whose place the confirmed time takes, and which the reply does not give anywhere else."""
    asked = [entry for entry in requests if facet in entry.live_facets and facet in entry.own_facets]
    if not all(_is_exact(entry, facet, confirmed) for entry in asked):
        return []
    points = [point for point in reply.points[:_MOST_ECHOES] if comparer.gives(point, facet)]
    return [
        entry
        for entry in asked
        if entry.purpose not in _PLANNED_AROUND or entry.purpose == confirmed.purpose
        if confirmed.purpose == "remind" or any(confirmed.stands_for(known.purpose) for known in times_of(entry))
        if not any(comparer.is_covered(point, entry, facet) for point in points)
    ]


def _may_follow(confirmed: Confirmed, facet: Facet, requests: list[Entry], comparer: Comparer) -> bool:
    """Whether it is a time asked for, moved by a length that was said, by a reminder's lead, or by rounding."""
    lengths = [elapsed(value.duration) for entry in requests for value in entry.values if value.duration]
    if None in lengths:
        return True
    steps = [sign * length for length in lengths if length for sign in (1, -1)]
    if confirmed.purpose == "remind":
        steps += _LEADS[facet]
    for entry in requests:
        starts = [
            shape.start for shape in entry.shapes if shape.start and not shape.zone and 100 < shape.start.year < 8000
        ]
        own_steps = [*steps, *_ROUNDING] if entry.form == "rolling" else steps
        moments = (start + step for start in starts for step in own_steps if abs(step) <= _LONGEST_STEP)
        if any(
            comparer.agrees(confirmed.point, KnownTime(moment.date(), moment.time().replace(second=0)), facet)
            for moment in moments
        ):
            return True
    return False


def _is_exact(entry: Entry, facet: Facet, confirmed: Confirmed) -> bool:
    """Whether the words leave the model no choice, and can be compared with the reply's."""
    is_a_moment = entry.form == "rolling" and all(value.kind == "point" for value in entry.values)
    if not (entry.form in ("plain", "range") or is_a_moment) or entry.wording.is_past or not entry.values:
        return False
    if facet == "day":
        return "repeat" not in entry.facets and all(shape.is_one_day for shape in entry.shapes)
    is_in_another_zone = confirmed.point.zone or any(value.zone != entry.zone for value in entry.values)
    if is_in_another_zone and "day" not in entry.facets:
        return False  # without a day there is no telling the offset
    return not (entry.wording.is_loose or entry.wording.is_local or any(value.approximate for value in entry.values))


def _finding(confirmed: Confirmed, missing: list[Entry], reply: Reply, comparer: Comparer) -> Finding:
    point, request = confirmed.point, missing[0]
    fix = None
    if len(missing) == len(request.values) == 1 and request.form != "range":
        right = comparer.on_the_clock(next(times_of(request)), point.zone)[0]
        fix = comparer.respelled(point, right if "day" in request.own_facets else KnownTime(None, right.clock))
    fault = f"is not what was asked for: the person's time is {quoted(request.quote)}"
    return finding("differs_from_request", reply.text, point.span, fault, fix)
