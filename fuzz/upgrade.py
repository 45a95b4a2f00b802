"""Chats that an earlier release saved must open whole in this one, and go on.

    PYTHONPATH=EARLIER_RELEASE python fuzz/upgrade.py --save FILE [--phrases N] [--seed S] [LOCALE…]
    python fuzz/upgrade.py --open FILE

The chats are those of sweep.py. Each is saved after its turns, and again after its calls.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

import sweep

from timereader import Conversation
from timereader.tools import Tool


def value_fields(value):
    """An instant may be saved at another offset than it had."""
    edges = {name: edge and edge.timestamp() for name, edge in (("start", value.start), ("end", value.end))}
    return value.model_dump(mode="json") | edges


def remembered(chat):
    """What a program can see of a chat, as far as every release must agree on it."""
    times = [
        [time.speaker, time.quote, time.now.isoformat(), time.status, list(map(value_fields, time.candidates))]
        for time in chat.times
    ]
    clock = chat.turn.clock.model_dump(mode="json", exclude={"tz_version"})
    return {"times": times, "clock": clock, "quotes": [mention.quote for mention in chat.turn.mentions]}


def saved_records(case):
    def record(chat):
        return {"case": [case.locale, case.speaker, case.phrase, case.seed], "steps": case.steps[:],
                "saved": chat.dumps(), "remembered": remembered(chat)}  # fmt: skip

    # The earlier release has faults of its own. What it saved before one must open all the same.
    with suppress(Exception):
        chat = sweep.chat_of(case)
        yield record(chat)
        for name, arguments in (sweep.call_near(case, chat), case.dice.choice(sweep.CALLS)):
            for _ in range(case.dice.choice((1, 2))):
                case.check(chat, Tool.from_schema(name, {}), arguments)
            if case.dice.random() < 0.5:
                case.observe(chat, "user", case.dice.choice(sweep.ANSWERS))
        yield record(chat)


class SavedCase(sweep.Case):
    def __init__(self, record):
        super().__init__(*record["case"], steps=record["steps"])
        self.saved, self.remembered = record["saved"], record["remembered"]


def open_and_go_on(case):
    chat = Conversation.loads(case.saved)
    for key, now in remembered(chat).items():
        assert now == case.remembered[key], f"it has other {key}:\n{case.remembered[key]}\n{now}"
    sweep.go_on(case, chat)


def main():
    parser = sweep.parser_for(__doc__)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--save", type=Path, metavar="FILE")
    mode.add_argument("--open", type=Path, metavar="FILE")
    options = parser.parse_args()
    if options.open:
        with options.open.open(encoding="utf-8") as lines:
            return sweep.report((SavedCase(json.loads(line)) for line in lines), open_and_go_on)
    with options.save.open("w", encoding="utf-8") as lines:
        for case in sweep.cases(options.locales, options.phrases, options.seed):
            lines.writelines(json.dumps(record) + "\n" for record in saved_records(case))
    return 0


if __name__ == "__main__":
    sys.exit(main())
