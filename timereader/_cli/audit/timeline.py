"""What was said and what was sent, as bars on one axis."""

from datetime import datetime, timedelta
from typing import NamedTuple
from xml.etree.ElementTree import Element

from timereader._cli.audit.markup import tag
from timereader._cli.audit.wording import label_of, readable
from timereader._core.turn import Value
from timereader._gate.decision import Dispute
from timereader._gate.wording import is_moment
from timereader._ledger.entries import Time

_MOST_BARS = 6
_MARGIN = 0.06
_FAR = timedelta(days=180)


class _Bar(NamedTuple):
    label: str
    text: str
    start: datetime | None
    end: datetime | None


def timeline(dispute: Dispute) -> Element | None:
    """None unless both sides have a place in time, which a length has not."""
    sent = [value for value in dispute.sent_values if _is_placed(value)][:_MOST_BARS]
    said = [(label_of(time), value, "day" in time.says) for time in dispute.said for value in _drawn(time, sent)]
    bars = [
        _bar(label, value, None if has_day or not sent else sent[0])
        for label, value, has_day in said
        if _is_placed(value)
    ]
    if not (bars and sent):
        return None
    bars = list(dict.fromkeys([*bars[:_MOST_BARS], *(_bar("sent", value, None) for value in sent)]))
    edges = [edge for bar in bars for edge in (bar.start, bar.end) if edge]
    first, last = min(edges), max(edges)
    length = max(last - first, timedelta(minutes=1))

    def percent(edge: datetime) -> float:
        return 100 * (_MARGIN + (1 - 2 * _MARGIN) * ((edge - first) / length))

    rows = []
    for bar in bars:
        left, right = percent(bar.start) if bar.start else 0, percent(bar.end) if bar.end else 100
        mark = tag(
            "span.bar.sent" if bar.label == "sent" else "span.bar", style=f"left:{left:.1f}%;width:{right - left:.1f}%"
        )
        rows += [tag("span.side", bar.label), tag("span.track", mark), tag("span.when", bar.text)]
    return tag("div.timeline", *rows)


def _drawn(time: Time, sent: list[Value]) -> list[Value]:
    """Its first two readings. One in another year would squeeze the rest of the axis into a dot."""
    start = sent[0].start if sent else None
    readings = list(time.candidates[:2])
    return [value for value in readings if start and value.start and abs(value.start - start) < _FAR] or readings


def _is_placed(value: Value) -> bool:
    return value.kind != "duration" and bool(value.start or value.end)


def _bar(label: str, value: Value, on_day_of: Value | None) -> _Bar:
    """A time of day that was said with no day is drawn on the day that was sent."""
    start, end = value.start, value.start if is_moment(value) else value.end
    if on_day_of and on_day_of.start and start and end:
        shift = on_day_of.start.astimezone(start.tzinfo).date() - start.date()
        start, end = start + shift, end + shift
    return _Bar(label, readable(value, has_day=on_day_of is None), start, end)
