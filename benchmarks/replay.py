"""Scores the gate on labelled chats: how many right calls it holds up, and how many wrong ones it lets pass.

    python benchmarks/replay.py CHATS… [--show blocked,passed] [--policy booking]

README.md has the format and the verdicts.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator

from labelled import CRASHED, OF_RIGHT, OF_WRONG, Attempt, Said, attempts_for, parser_for
from report import table

VERDICTS = (*OF_RIGHT, *OF_WRONG, CRASHED)
# Calls by whether they are right, and by their verdict.
Tally = Counter[tuple[bool, str]]


def chat_lines(attempt: Attempt) -> Iterator[str]:
    """The chat up to the call, and what the gate said of it. Its words are JSON, so that each stays on its line."""
    decision = attempt.decision
    yield f"{attempt.verdict} by {decision.rule}: {attempt.place}"
    for event in attempt.chat.events[: attempt.index]:
        yield f"  {event.role}: {spelled(event.content if isinstance(event, Said) else [event.tool, event.arguments])}"
    yield f"  {'right' if attempt.is_right else 'wrong'} call: {spelled([decision.tool, decision.proposed])}"
    if decision.message:
        yield f"  gate: {decision.message}"


def spelled(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def row(tally: Tally) -> list[object]:
    cells: list[object] = []
    for is_right, verdicts in ((True, OF_RIGHT), (False, OF_WRONG)):
        calls = sum(count for (of, _), count in tally.items() if of == is_right)
        cells += [calls, *(f"{tally[is_right, verdict] / calls:.1%}" if calls else "–" for verdict in verdicts)]
    return [*cells, tally[True, CRASHED] + tally[False, CRASHED]]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--show", default="", metavar="VERDICTS", help="print the open chats with these verdicts")
    options = parser.parse_args()
    shown = {verdict.strip() for verdict in options.show.split(",")} - {""}
    if unknown := shown.difference(VERDICTS):
        parser.error(f"unknown verdict {min(unknown)!r}; use any of {', '.join(VERDICTS)}")
    by_source: dict[tuple[str | None, str], Tally] = defaultdict(Counter)
    in_all: dict[tuple[str | None, str], Tally] = defaultdict(Counter)
    for attempt in attempts_for(parser, options):
        part = "sealed" if attempt.chat.sealed else "open"
        for tally in (by_source[attempt.chat.source, part], in_all["all", part]):
            tally[attempt.is_right, attempt.verdict] += 1
        if attempt.verdict in shown and not attempt.chat.sealed:
            print(*chat_lines(attempt), "", sep="\n")
    rows = [[*key, *row(tallies[key])] for tallies in (by_source, in_all) for key in sorted(tallies)]
    header = ["Set", "Part", "Right calls", *OF_RIGHT, "Wrong calls", *OF_WRONG, CRASHED]
    print(table(header, rows, labels=2), end="")


if __name__ == "__main__":
    main()
