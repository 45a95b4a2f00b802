"""The record of a time that was checked and left as it was."""

from timereader._core.turn import Value
from timereader._gate.decision import Fit, SentTime, Source
from timereader._gate.facts import SLACK
from timereader._gate.verdicts import Verdict
from timereader._gate.wording import is_moment
from timereader._ledger.entries import Entry
from timereader._schema.sent import Sent


def source_of(entry: Entry, turn: int) -> Source:
    if entry.speaker != "user":
        return "offer"
    return "earlier" if entry.turn < turn else "control" if "control" in entry.traits else "message"


def record_of(sent: Sent, verdict: Verdict, value: Value | None, turn: int) -> SentTime:
    paths = tuple(sent.arguments)
    if verdict.finding == "conflict":
        return SentTime(arguments=paths, source="model", change="allowed")
    if not verdict.grounds:
        return SentTime(arguments=paths, source="model", change="kept")
    entries = list({each.entry.id: each.entry for each in verdict.grounds}.values())
    shape = max(verdict.grounds, key=lambda each: len(each.entry.facets)).shape
    # Words from an unknown day name no time that could be shown.
    wanted = shape.value if shape and not any("undated" in each.traits for each in entries) else None
    return SentTime(
        arguments=paths, source=source_of(max(entries, key=lambda each: each.turn), turn), change="kept",
        fit="exact" if len(entries) > 1 else _fit(value, wanted, entries[0]),
        words=" … ".join(dict.fromkeys(each.quote for each in entries)) or None, wanted=wanted,
    )  # fmt: skip


def _fit(sent: Value | None, wanted: Value | None, entry: Entry) -> Fit:
    if not (sent and wanted and sent.start and wanted.start) or "day" not in entry.facets or wanted.kind == "repeat":
        return "exact"
    is_at_start = abs(sent.start - wanted.start) <= SLACK
    if is_at_start and (not (sent.end and wanted.end) or abs(sent.end - wanted.end) <= SLACK):
        return "exact"
    if is_moment(sent) and is_moment(wanted):
        return "exact" if is_at_start else "inside"
    is_covered = sent.start <= wanted.start and (
        sent.end is None or (wanted.end is not None and wanted.end <= sent.end)
    )
    return "widened" if is_covered else "inside"
