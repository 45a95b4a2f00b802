"""What each of the gate's rules catches and costs on labelled chats.

    python benchmarks/rules.py CHATS… [--policy booking]

It prints counts, and never a chat. README.md has the format and the columns.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from labelled import Attempt, attempts_for, parser_for
from report import table

from timereader._chat.checking import gate_input
from timereader._chat.conversation import settings_and_state
from timereader._gate.judging import verdicts
from timereader._gate.rules import RULES

# The column that a verdict counts in. The others are of calls that the gate left alone.
COLUMNS = {
    "held": "caught",
    "warned": "caught",
    "returned": "held",
    "blocked": "held",
    "asked": "held",
    "noted": "noted",
}
HEADER = ("Rule", "Finding", "Wrong calls caught", "by it alone", "in sets", "Right calls held", "noted", "in sets")


def objecting_rules(attempt: Attempt) -> set[str]:
    """A decision names only the first."""
    decision = attempt.decision
    call, _, _ = gate_input(*settings_and_state(attempt.before), attempt.tool, decision.proposed, decision.now, True)
    return {raised.rule.id for ways in verdicts(call) for raised in ways[0].objections}


def rows(attempts: Iterable[Attempt]) -> list[list[object]]:
    """Every rule, and then any other id that has stopped a call."""
    sources: dict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)
    for attempt in attempts:
        rule, column = attempt.decision.rule or "", COLUMNS.get(attempt.verdict)
        if column is None:
            continue
        sources[rule, column][attempt.chat.source] += 1
        if column == "caught" and objecting_rules(attempt) <= {rule}:
            sources[rule, "alone"][attempt.chat.source] += 1
    findings = {rule.id: rule.finding for rule in RULES}
    found = []
    for rule in [*findings, *sorted({rule for rule, _ in sources} - findings.keys())]:
        caught, alone, held, noted = (sources[rule, column] for column in ("caught", "alone", "held", "noted"))
        gains, costs = [caught.total(), alone.total(), len(caught)], [held.total(), noted.total(), len(held + noted)]
        found.append([f"`{rule}`", findings.get(rule, "–"), *gains, *costs])
    return found


def main() -> None:
    parser = parser_for(__doc__)
    print(table(HEADER, rows(attempts_for(parser, parser.parse_args())), labels=2), end="")


if __name__ == "__main__":
    main()
