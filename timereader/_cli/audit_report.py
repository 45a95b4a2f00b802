"""What an audit prints: each held call and each slip as it is found, and then the totals."""

import json
from collections import Counter
from datetime import datetime, timedelta
from typing import Any

import click

from timereader._chat.auditing import Audited, Proofread
from timereader._cli.logs import Logged
from timereader._cli.progress import counted
from timereader._core.turn import Value
from timereader._formats.history import Event
from timereader._gate.wording import is_moment, quoted, sent_text, value_text
from timereader._ledger.entries import Time
from timereader._proof.findings import Finding
from timereader._schema.fields import general

_TOTALS = (
    "conversations",
    "calls",
    "checked",
    "unchecked",
    "no_time",
    "refuse",
    "ask",
    "replies",
    "findings",
    "bad_lines",
)
_SPEAKERS = {"user": "said", "assistant": "offered", "tool": "result"}
_MOST_ARGUMENTS, _MOST_SHOWN, _MAX_NAME = 1000, 20, 120


class Report:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self.totals = dict.fromkeys(_TOTALS, 0)
        self._unchecked: Counter[str] = Counter()
        self._without_zone = self._without_time = 0

    def add_conversation(self, has_zone: bool, has_time: bool) -> None:
        self.totals["conversations"] += 1
        self._without_zone += not has_zone
        self._without_time += not has_time

    def add_bad_line(self, number: int, reason: str) -> None:
        self.totals["bad_lines"] += 1
        _echo(f"line {number}: {reason}", err=True)

    def add_call(self, number: int, line: Logged, audited: Audited) -> None:
        decision = audited.decision
        ran = "unchecked" if decision.unchecked else "checked" if decision.times else "no_time"
        self.totals["calls"] += 1
        self.totals[ran if decision.action == "run" else decision.action] += 1
        for name in {f"{decision.tool}: {general(path)}"[:_MAX_NAME] for path in decision.unchecked}:
            is_listed = name in self._unchecked or len(self._unchecked) < _MOST_ARGUMENTS
            self._unchecked[name if is_listed else "others"] += 1
        if audited.dispute:
            _echo(_json(_held(number, line, audited)) if self._as_json else _held_text(number, line, audited))

    def add_reply(self, number: int, line: Logged, proofread: Proofread) -> None:
        self.totals["replies"] += 1
        self.totals["findings"] += len(proofread.findings)
        for finding in proofread.findings:
            fields = _place(number, line, proofread.reply) | {"finding": finding.model_dump()}
            _echo(_json(fields) if self._as_json else _slip_text(_place_text(number, line, proofread.reply), finding))

    def finish(self) -> None:
        gaps = {"without_zone": self._without_zone, "without_time": self._without_time}
        if self._as_json:
            _echo(_json({"totals": self.totals | gaps, "unchecked": dict(self._unchecked.most_common())}))
        else:
            _echo("\n".join([*self._totals_text(), *self._unchecked_text(), *self._advice()]))

    def _totals_text(self) -> list[str]:
        totals = self.totals
        rows = {
            "refuse": "would be refused", "ask": "would wait for a question", "checked": "agreed with what was said",
            "unchecked": "would run with a time unchecked", "no_time": "had no time",
        }  # fmt: skip
        heading = f"{counted(totals['calls'], 'call')} in {counted(totals['conversations'], 'conversation')}"
        width = len(f"{totals['calls']:,}")
        replies = f"{totals['replies']:,} {'reply' if totals['replies'] == 1 else 'replies'}"
        slips = ["", f"{counted(totals['findings'], 'slip')} in {replies}"] if totals["replies"] else []
        return [heading, *(f"  {totals[key]:>{width},} {words}" for key, words in rows.items()), *slips]

    def _unchecked_text(self) -> list[str]:
        rows = [f"  {count:,} × {_plain(name)}" for name, count in self._unchecked.most_common(_MOST_SHOWN)]
        rest = len(self._unchecked) - len(rows)
        more = [f"  and {rest:,} more, which --json lists"] if rest else []
        return ["", "Unchecked arguments", *rows, *more] if rows else []

    def _advice(self) -> list[str]:
        lines = []
        if number := self._without_zone:
            lines.append(f"No zone in {counted(number, 'conversation')}: the send time's offset stood in. Pass --zone.")
        if number := self._without_time:
            lines.append(f"No send time in {counted(number, 'conversation')}: relative days are unchecked. Pass --now.")
        return ["", *lines] if lines else []


def _echo(text: str, err: bool = False) -> None:
    # Half an emoji, as cut texts end in, cannot be encoded.
    click.echo(text.encode(errors="backslashreplace"), err=err)


def _json(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False, default=datetime.isoformat)


def _plain(text: str) -> str:
    """A log's own words must not steer the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)


def _place(number: int, line: Logged, event: Event) -> dict[str, Any]:
    return {"line": number, "conversation": line.name, "message": event.place if line.is_whole else None}


def _place_text(number: int, line: Logged, event: Event) -> str:
    place = f"line {number}" + (f" ({line.name})" if line.name else "")
    return place + (f", message {event.place + 1}" if line.is_whole else "")


def _block(heading: str, rows: list[tuple[str, str]]) -> str:
    return "\n".join(map(_plain, [heading, *(f"  {label:<9}{text}" for label, text in rows), ""]))


def _slip_text(place: str, finding: Finding) -> str:
    rows = [("why", finding.message), *([("fix", quoted(finding.fix))] if finding.fix else [])]
    return _block(f"{place}: the reply has a slip ({finding.code})", rows)


def _held(number: int, line: Logged, audited: Audited) -> dict[str, Any]:
    call, decision, dispute = audited
    assert dispute
    return _place(number, line, call) | {
        "call_id": call.call_id, "tool": decision.tool, "action": decision.action, "code": decision.code,
        "said": [each.model_dump() for each in dispute.said], "sent": dispute.sent, "why": dispute.why,
        "question": decision.ask and decision.ask.question, "unchecked": decision.unchecked,
    }  # fmt: skip


def _held_text(number: int, line: Logged, audited: Audited) -> str:
    call, decision, dispute = audited
    assert dispute
    place = _place_text(number, line, call)
    said = {(_label(each), f"{quoted(each.quote)}{_meaning(each)}"): None for each in dispute.said}
    why = dispute.why if dispute.why.endswith(".") else f"It {dispute.why}."
    rows = [*said, ("sent", sent_text(dispute.sent)), ("why", why)]
    rows += [("asks", decision.ask.question)] if decision.ask else []
    heading = f"{place}: {decision.tool} would {'wait for a question' if decision.ask else 'be refused'}"
    return _block(heading, rows)


def _label(entry: Time) -> str:
    return "accepted" if entry.status == "accepted" else _SPEAKERS[entry.speaker]


def _meaning(entry: Time) -> str:
    readings = [_value_text(each, "day" in entry.says) for each in entry.candidates[:2]]
    return f" = {' or '.join(readings)}" if readings else ""


def _value_text(value: Value, has_day: bool) -> str:
    start, end = value.start, value.end
    if value.duration or value.rrule or not (start and end):
        return value_text(value)
    is_days = not any(edge.hour or edge.minute for edge in (start, end)) and not is_moment(value)
    pattern = "%a %Y-%m-%d" if is_days else "%a %Y-%m-%d %H:%M" if has_day else "%H:%M"
    edges = (start,) if is_moment(value) else (start, end - timedelta(days=is_days))
    return " to ".join(dict.fromkeys(edge.strftime(pattern) for edge in edges))
