"""From a reply and what the chat has heard to the reply's slips."""

from timereader._proof.call_slips import CallChecks
from timereader._proof.context import ReplyContext
from timereader._proof.current_time_slips import current_time_slips
from timereader._proof.day_slips import DayChecks
from timereader._proof.findings import Finding
from timereader._proof.known_day_slips import KnownDayChecks
from timereader._proof.known_times import Comparer
from timereader._proof.reply import Reply
from timereader._proof.request_slips import request_slips
from timereader._proof.utc_slips import utc_slips
from timereader._proof.years import Years
from timereader._proof.zone_slips import ZoneChecks


def findings_in(text: str, context: ReplyContext) -> list[Finding]:
    """In text order. No two overlap, so their fixes can be applied together."""
    reply = Reply.read(text, context.parser)
    if not reply.readings:
        return []
    years, comparer = Years(reply, context), Comparer(reply, context)
    # Where two checks find fault with the same words, the first has the better evidence.
    checks = (
        CallChecks(reply, context, comparer).findings(),
        DayChecks(reply, context, years).findings(),
        ZoneChecks(reply, context, years, comparer).findings(),
        current_time_slips(reply, context, comparer),
        utc_slips(reply, context, comparer),
        request_slips(reply, context, comparer),
        KnownDayChecks(reply, context, comparer).findings(),
    )
    ranked = [(rank, slip) for rank, slips in enumerate(checks) for slip in slips]
    kept: list[tuple[int, Finding]] = []
    for rank, slip in sorted(ranked, key=lambda pair: pair[1].span[0]):
        if not kept or kept[-1][1].span[1] <= slip.span[0]:
            kept.append((rank, slip))
        elif rank < kept[-1][0]:
            kept[-1] = rank, slip
    return [slip for _, slip in kept]
