"""A held call's times and its reason, in words for the people who read an audit."""

import re
from datetime import timedelta

from timereader._chat.auditing import Audited
from timereader._core.lengths import elapsed
from timereader._core.turn import CLOCK_GRAINS, Value
from timereader._gate.decision import Dispute
from timereader._gate.wording import is_moment, length_text, quoted, sent_text, value_text
from timereader._ledger.entries import Time

_SPEAKERS = {"user": "said", "assistant": "offered", "tool": "result"}
_INSTANT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d|\d{10}")


def rows_of(audited: Audited) -> list[tuple[str, str]]:
    """Labelled lines: what was said, what was sent, why, and any question."""
    _, decision, dispute = audited
    assert dispute
    said = {(label_of(time), f"{quoted(time.quote)}{_meaning(time)}"): None for time in dispute.said}
    why = dispute.why if dispute.why.endswith(".") else f"It {dispute.why}."
    rows = [*said, ("sent", _sent(dispute)), ("why", why)]
    return [*rows, ("asks", decision.ask.question)] if decision.ask else rows


def _sent(dispute: Dispute) -> str:
    """With its time on the person's clock, where UTC or a count since 1970 hides that."""
    text = sent_text(dispute.sent)
    timed = (value for value in dispute.sent_values if value.grain in CLOCK_GRAINS and not value.rrule)
    hidden = [readable(value) for value in timed if value.start and f"{value.start:%H:%M}" not in text]
    is_an_instant = _INSTANT.search(text) is not None
    return f"{text} = {hidden[0]}" if hidden and is_an_instant else text


def label_of(time: Time) -> str:
    return "accepted" if time.status == "accepted" else _SPEAKERS[time.speaker]


def _meaning(time: Time) -> str:
    readings = [readable(value, "day" in time.says) for value in time.candidates[:2]]
    return f" = {' or '.join(readings)}" if readings else ""


def readable(value: Value, has_day: bool = True) -> str:
    start, end = value.start, value.end
    if value.duration and (length := elapsed(value.duration)):
        return length_text(length)
    if value.duration or value.rrule or not (start and end):
        return value_text(value)
    is_days = not any(edge.hour or edge.minute for edge in (start, end)) and not is_moment(value)
    pattern = "%a %Y-%m-%d" if is_days else "%a %Y-%m-%d %H:%M" if has_day else "%H:%M"
    edges = (start,) if is_moment(value) else (start, end - timedelta(days=is_days))
    return " to ".join(dict.fromkeys(edge.strftime(pattern) for edge in edges))
