"""What an audit prints: each held call and each slip as it is found, and then the totals."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from timereader._cli.audit.outcomes import Call, Outcome, Reply, Verdict, rule_of, verdict_of
from timereader._cli.audit.totals import HEADINGS, HELD, WORDS, Totals, most_held_first
from timereader._cli.audit.wording import rows_of
from timereader._formats.event import logged_id
from timereader._gate.wording import quoted

_MOST_SHOWN, _WIDEST_NAME = 20, 40


def is_held(outcome: Outcome) -> bool:
    if not (isinstance(outcome, Call) and outcome.audited.dispute):
        return False
    return verdict_of(outcome.audited.decision) in HELD


def plain(text: str) -> str:
    """A log's own words must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def as_json(outcome: Outcome) -> Iterator[str]:
    if isinstance(outcome, Reply):
        yield from (json_line(outcome.place._asdict() | {"finding": slip.model_dump()}) for slip in outcome.findings)
    elif isinstance(outcome, Call) and is_held(outcome):
        call, decision, dispute = outcome.audited
        assert dispute
        yield json_line(outcome.place._asdict() | {
            "call_id": logged_id(call), "tool": decision.tool, "action": decision.action, "code": decision.code,
            "rule": decision.rule, "certainty": decision.certainty,
            "said": [time.model_dump() for time in dispute.said], "sent": dispute.sent, "why": dispute.why,
            "question": decision.ask and decision.ask.question, "unchecked": decision.unchecked,
        })  # fmt: skip


def json_line(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False, default=datetime.isoformat)


def as_text(outcome: Outcome) -> Iterator[str]:
    if isinstance(outcome, Reply):
        for slip in outcome.findings:
            rows = [("why", slip.message), *([("fix", quoted(slip.fix))] if slip.fix else [])]
            yield _block(f"{outcome.place}: the reply has a slip ({slip.code})", rows)
    elif isinstance(outcome, Call) and is_held(outcome):
        decision = outcome.audited.decision
        heading = f"{outcome.place}: {decision.tool} {WORDS[verdict_of(decision)]}"
        yield _block(heading, [*rows_of(outcome.audited), ("rule", rule_of(decision))])


def _block(heading: str, rows: list[tuple[str, str]]) -> str:
    return "\n".join(map(plain, [heading, *(f"  {label:<9}{text}" for label, text in rows), ""]))


def totals_text(totals: Totals) -> str:
    width = len(f"{totals.counts['calls']:,}")
    counts = [f"  {totals.counts[verdict]:>{width},} {WORDS[verdict]}" for verdict in totals.verdicts()]
    unchecked = [f"  {count:,} × {plain(name)}" for name, count in totals.unchecked.most_common()]
    sections = [
        [totals.heading(), *counts],
        _table("By tool", totals.by_tool, list(HEADINGS)),
        _table("By rule", totals.by_rule, HELD),
        [totals.slips()] if totals.counts["replies"] else [],
        ["Unchecked arguments", *_first_few(unchecked)] if unchecked else [],
        totals.advice(),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _table(title: str, rows: dict[str, Counter[str]], verdicts: Sequence[Verdict]) -> list[str]:
    if not rows:
        return []
    columns = {"calls": "calls", **{str(verdict): HEADINGS[verdict] for verdict in verdicts}}
    cells = [[title, *columns.values()]]
    for name, counts in most_held_first(rows):
        cells.append([f"  {plain(name)[:_WIDEST_NAME]}", *(f"{counts[column]:,}" for column in columns)])
    first, *widths = (max(map(len, column)) for column in zip(*cells[: _MOST_SHOWN + 1], strict=True))
    lines = ["  ".join([name.ljust(first), *map(str.rjust, counts, widths)]) for name, *counts in cells]
    return [lines[0], *_first_few(lines[1:])]


def _first_few(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_SHOWN
    return [*lines[:_MOST_SHOWN], f"  and {rest:,} more, which --json lists"] if rest > 0 else lines
