"""From a reply and what the chat has heard to the reply's slips."""

from timereader._proof.confirmations import Confirmations
from timereader._proof.context import ReplyContext
from timereader._proof.day_slips import DayChecks
from timereader._proof.findings import Finding
from timereader._proof.reply import Reply
from timereader._proof.years import Years
from timereader._proof.zone_slips import ZoneChecks


def findings_in(text: str, context: ReplyContext) -> list[Finding]:
    """In text order. No two overlap, so their fixes can be applied together."""
    reply = Reply.read(text, context.ears)
    if not reply.readings:
        return []
    years = Years(reply, context)
    checks = (DayChecks(reply, context, years), ZoneChecks(reply, context, years), Confirmations(reply, context))
    found = sorted((each for check in checks for each in check.findings()), key=lambda each: each.span[0])
    kept: list[Finding] = []
    for each in found:
        if not kept or kept[-1].span[1] <= each.span[0]:
            kept.append(each)
        elif each.code == "differs_from_call":
            kept[-1] = each  # the call tells which half of a contradiction is wrong
    return kept
