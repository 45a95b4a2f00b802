"""Grounds for a length of time."""

from datetime import timedelta

from timereader._core.lengths import bounds_of
from timereader._gate.grounds import Grounds
from timereader._gate.verdicts import Claim, Verdict, best
from timereader._ledger.entries import Entry, Shape
from timereader._schema.sent import Length

Bounds = tuple[timedelta, timedelta]
_DAY = timedelta(days=1)
# Seconds for minutes, minutes for hours, hours for days, days for weeks.
_UNIT_SLIPS = (7, 24, 60, 1000, 1440, 3600)


def judge_length(grounds: Grounds, length: Length) -> Verdict:
    sent, path = list(map(bounds_of, length.readings)), next(iter(length.arguments))
    if not sent[0][1]:
        return Verdict("unchecked", unchecked=(path,))

    def spans(entry: Entry, shape: Shape) -> bool:
        """ "2 to 4pm" is two hours, and "the 3rd to the 6th" three nights or four days."""
        if not (shape.start and shape.end) or not (
            shape.value.kind == "span" or "range" in entry.traits or shape.value.grain != "hour"
        ):
            return False
        whole = shape.end - shape.start
        return any(least <= each <= most for least, most in sent for each in (whole, whole - _DAY))

    of_length = grounds.judge(length_claim(path, sent, length.purpose))
    of_spans = (grounds.judge(Claim(path, facet, spans, binds=lambda entry: False)) for facet in ("clock", "day"))
    return best([of_length, *(each for each in of_spans if each.finding == "grounded")])


def length_claim(path: str, sent: list[Bounds], purpose: str | None, is_of_window: bool = False) -> Claim:
    def admits(entry: Entry, shape: Shape) -> bool:
        least, most = bounds_of(shape.value.duration or "")
        return any(low <= most and least <= high for low, high in sent)

    def slips(entry: Entry, shape: Shape) -> bool:
        said = bounds_of(shape.value.duration or "")[0]
        # Centuries times an hour's seconds would overflow a timedelta.
        pairs = (sorted((low, said)) for low, _ in sent)
        return any(short and long / short in _UNIT_SLIPS for short, long in pairs)

    def binds(entry: Entry) -> bool:
        """A reminder's minutes are not the meeting's, nor is a trip's week the length of a call."""
        said = bounds_of(entry.values[0].duration or "")[0]
        is_alike = (said >= _DAY) == (sent[0][0] >= _DAY) or (not is_of_window and slips(entry, entry.shapes[0]))
        return is_alike and (entry.purpose == "remind") == (purpose == "remind") and entry.vouched is not None

    trace = int(sent[0][0].total_seconds())
    return Claim(path, "length", admits, slips, binds=binds, purpose=purpose, trace=trace)
