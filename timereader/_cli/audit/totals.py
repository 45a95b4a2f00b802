"""The counts of an audit: in all, by tool and by rule."""

from collections import Counter
from typing import Any, get_args

from timereader._cli.audit.outcomes import Call, LateZone, NewChat, Outcome, Problem, Verdict, rule_of, verdict_of
from timereader._cli.progress import counted
from timereader._schema.fields import general

WORDS: dict[Verdict, str] = {
    "refuse": "would be refused",
    "refuse_once": "would be refused once, and run if sent again",
    "ask": "would wait for a question",
    "noted": "would run with a note for the model",
    "checked": "agreed with what was said",
    "unchecked": "would run with a time unchecked",
    "no_time": "had no time",
    "failed": "went unchecked through a fault of timereader's",
}
HEADINGS: dict[Verdict, str] = {
    "refuse": "refused", "refuse_once": "refused once", "ask": "asked", "noted": "noted", "checked": "agreed",
    "unchecked": "unchecked",
}  # fmt: skip
HELD: tuple[Verdict, ...] = ("refuse", "refuse_once", "ask", "noted")
_COUNTS = ("conversations", "calls", *get_args(Verdict), "replies", "findings", "bad_lines")
_MOST_NAMES, _MAX_NAME = 1000, 120


class Totals:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.by_tool: dict[str, Counter[str]] = {}
        self.by_rule: dict[str, Counter[str]] = {}
        self.unchecked: Counter[str] = Counter()
        self._last_bad_line = 0

    def add(self, outcome: Outcome) -> None:
        if isinstance(outcome, Call):
            self._add_call(outcome)
        elif isinstance(outcome, NewChat):
            self.counts.update(conversations=1, without_zone=int(not outcome.has_zone))
            self.counts.update(without_time=int(not outcome.has_time))
        elif isinstance(outcome, LateZone):
            self.counts["without_zone"] -= 1
        elif isinstance(outcome, Problem):
            self.counts["bad_lines"] += outcome.line != self._last_bad_line
            self._last_bad_line = outcome.line
        else:
            self.counts.update(replies=1, findings=len(outcome.findings))

    def _add_call(self, call: Call) -> None:
        decision = call.audited.decision
        verdict = verdict_of(decision)
        rows = [self.counts, self.by_tool.setdefault(_bounded(decision.tool, self.by_tool), Counter())]
        if verdict in HELD:
            rows.append(self.by_rule.setdefault(rule_of(decision), Counter()))
        for row in rows:
            row.update(("calls", verdict))
        for name in dict.fromkeys(f"{decision.tool}: {general(path)}" for path in decision.unchecked):
            self.unchecked[_bounded(name, self.unchecked)] += 1

    def verdicts(self) -> list[Verdict]:
        """Those to show."""
        return [verdict for verdict in WORDS if verdict != "failed" or self.counts[verdict]]

    def heading(self) -> str:
        return f"{counted(self.counts['calls'], 'call')} in {counted(self.counts['conversations'], 'conversation')}"

    def slips(self) -> str:
        replies = self.counts["replies"]
        return f"{counted(self.counts['findings'], 'slip')} in {replies:,} {'reply' if replies == 1 else 'replies'}"

    def advice(self) -> list[str]:
        lines = []
        if number := self.counts["without_zone"]:
            lines.append(f"No zone in {counted(number, 'conversation')}: the send time's offset stood in. Pass --zone.")
        if number := self.counts["without_time"]:
            lines.append(f"No send time in {counted(number, 'conversation')}: relative days are unchecked. Pass --now.")
        return lines

    def fields(self) -> dict[str, Any]:
        """In JSON, `refuse` counts every refusal, and `refuse_once` is the part of them that are doubts."""

        def spelled(row: Counter[str], names: tuple[str, ...]) -> dict[str, int]:
            return {name: row[name] for name in names} | {"refuse": row["refuse"] + row["refuse_once"]}

        return {
            "totals": spelled(self.counts, (*_COUNTS, "without_zone", "without_time")),
            "by_tool": {tool: spelled(row, ("calls", *WORDS)) for tool, row in most_held_first(self.by_tool)},
            "by_rule": {rule: spelled(row, ("calls", *HELD)) for rule, row in most_held_first(self.by_rule)},
            "unchecked": dict(self.unchecked.most_common()),
        }


def most_held_first(rows: dict[str, Counter[str]]) -> list[tuple[str, Counter[str]]]:
    return sorted(rows.items(), key=lambda row: (-sum(row[1][verdict] for verdict in HELD), -row[1]["calls"], row[0]))


def _bounded(name: str, known: dict[str, Any]) -> str:
    name = name[:_MAX_NAME]
    return name if name in known or len(known) < _MOST_NAMES else "others"
