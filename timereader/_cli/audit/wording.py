"""A held call's times and its reason, in words for the people who read an audit."""

from datetime import timedelta

from timereader._chat.auditing import Audited
from timereader._core.lengths import elapsed
from timereader._core.turn import Value
from timereader._gate.wording import is_moment, length_text, quoted, sent_text, value_text
from timereader._ledger.entries import Time

_SPEAKERS = {"user": "said", "assistant": "offered", "tool": "result"}


def rows_of(audited: Audited) -> list[tuple[str, str]]:
    """Labelled lines: what was said, what was sent, why, and any question."""
    _, decision, dispute = audited
    assert dispute
    said = {(label_of(time), f"{quoted(time.quote)}{_meaning(time)}"): None for time in dispute.said}
    why = dispute.why if dispute.why.endswith(".") else f"It {dispute.why}."
    rows = [*said, ("sent", sent_text(dispute.sent)), ("why", why)]
    return [*rows, ("asks", decision.ask.question)] if decision.ask else rows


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
