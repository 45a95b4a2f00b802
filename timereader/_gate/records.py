"""What is kept of a call that runs: the public record of each time, and the times for the reply to be held against."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from timereader._core import tolerances
from timereader._core.lengths import bounds_of
from timereader._core.names import purpose_of, words_of
from timereader._core.turn import Value
from timereader._core.written import Written
from timereader._gate.call import Call
from timereader._gate.decision import Fit, SentTime, Source
from timereader._gate.judging import Verdict
from timereader._ledger.entries import Entry, Ran
from timereader._schema.sent import Impossible, Length, Point, Sent, Window

MAX_TOOL_NAME = 64
_MINUTE = timedelta(minutes=1)
_LONGEST_LEAD = timedelta(days=400)


def source_of(entries: Sequence[Entry], turn: int) -> Source:
    entry = max(entries, key=lambda entry: entry.turn)
    if entry.speaker != "user":
        return "offer"
    if entry.turn < turn:
        return "earlier"
    return "control" if entry.form == "control" else "message"


def record_of(verdict: Verdict, is_allowed: bool, turn: int) -> SentTime:
    """Of a time that was left as it was sent."""
    paths = tuple(verdict.time.sent.arguments)
    if is_allowed or not verdict.matches:
        return SentTime(arguments=paths, source="model", change="allowed" if is_allowed else "kept")
    entries = list({match.entry.id: match.entry for match in verdict.matches}.values())
    fullest = max(verdict.matches, key=lambda match: len(match.entry.facets))
    # Words from an unknown day name no time that could be shown.
    wanted = None if any(entry.clarity in ("undated", "yearless") for entry in entries) else fullest.shape.value
    words = " … ".join(dict.fromkeys(entry.quote for entry in entries)) or None
    fit = fit_of(verdict, wanted)
    return SentTime(
        arguments=paths, source=source_of(entries, turn), change="kept", fit=fit, words=words, wanted=wanted
    )


def fit_of(verdict: Verdict, wanted: Value | None) -> Fit:
    sent, minute = verdict.time.value, tolerances.minutes("clock")
    is_picked = any(not evidence.matches and evidence.claim.side != "end" for evidence in verdict.evidence)
    if all(match.fit == "exact" for match in verdict.matches) and not is_picked:
        is_a_bound = wanted is not None and wanted.kind == "span" and None in (wanted.start, wanted.end)
        return "inside" if is_a_bound and sent is not None and sent.kind == "point" else "exact"
    if not (sent and wanted and sent.start and wanted.start) or sent.kind != "span" or wanted.kind == "repeat":
        return "exact" if wanted and wanted.kind == "repeat" else "inside"
    if (sent.start, sent.end) == (wanted.start, wanted.end):
        return "exact"
    reaches_its_end = sent.end is None or (wanted.end is not None and wanted.end <= sent.end + minute)
    return "widened" if sent.start <= wanted.start + minute and reaches_its_end else "inside"


def times_run(call: Call) -> list[Ran]:
    """Empty for a call that only reads or removes. A time that could not be read is one with no day and no clock."""
    if call.verb != "acts":
        return []
    found, ledger, own = call.found, call.ledger, purpose_of(words_of(call.tool.name))

    def ran(written: Written, purpose: str | None) -> Ran:
        offset = written.moment.utcoffset() if written.day and written.clock is not None else None
        return Ran(
            call.tool.name[:MAX_TOOL_NAME], ledger.turn, ledger.next_id, written.day,
            written.clock and written.clock.replace(second=0, microsecond=0),
            None if offset is None else offset // _MINUTE, purpose or own,
        )  # fmt: skip

    edges = [edge for sent in found.sent for edge in _edges(sent)]
    start = next((written for written, _ in edges if written.day and 500 < written.day.year < 9500), None)
    for sent in found.sent:
        if start and isinstance(sent, Length) and (length := bounds_of(sent.readings[0])[0]) < _LONGEST_LEAD:
            is_a_lead = sent.purpose == "remind"
            moved = Written.of(start.moment + (-length if is_a_lead else length))
            edges.append(
                (moved._replace(clock=None) if start.clock is None else moved, "remind" if is_a_lead else "end")
            )
    if edges and (found.unchecked or any(isinstance(sent, Impossible) for sent in found.sent)):
        edges.append((Written(), None))
    return [ran(written, purpose) for written, purpose in edges]


def _edges(sent: Sent) -> Iterator[tuple[Written, str | None]]:
    points = [(sent.start, sent.purpose), (sent.end, "end")] if isinstance(sent, Window) else [(sent, sent.purpose)]
    for point, purpose in points:
        if isinstance(point, Point) and sent.certainty != "guess":
            is_sure = len(point.readings) == 1 and point.last_day is None
            yield point.readings[0] if is_sure else Written(), purpose
