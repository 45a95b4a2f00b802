"""A damaged saved chat must be refused when it is loaded, or else go on without a fault.

    python fuzz/damage.py [--phrases N] [--seed S] [LOCALE…]

The chats are those of sweep.py. Each is saved, and damaged in several ways: one field is dropped, emptied, or given
an extreme value or that of another field.
"""

import json
import sys
from copy import deepcopy

import sweep

from timereader import Conversation
from timereader.tools import Tool

TRIES = 12
EXTREMES = {
    int: (0, -1, 1, 7, 61, 400, 10**6, 10**20),
    bool: (True, False),
    str: ("", "x", "0001-01-01T00:00:00+00:00", "9999-12-31T23:59:59+00:00", "2026-06-10T10:00:00", "P99999Y"),
}


def places(holder, path=()):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key, (*path, key)
        if isinstance(holder[key], dict | list):
            yield from places(holder[key], (*path, key))


def damaged(saved, dice):
    """The text with one change, and what that was."""
    fields = json.loads(saved)
    every = list(places(fields["state"]))
    holder, key, path = dice.choice(every)
    alike = [other[name] for other, name, _ in every if name == key and other[name] != holder[key]]
    choices = [None, [], *EXTREMES.get(type(holder[key]), ()), *alike[:4]]
    if dice.random() < 0.25:
        del holder[key]
        return json.dumps(fields), (path, "dropped")
    holder[key] = deepcopy(dice.choice(choices))
    return json.dumps(fields), (path, holder[key])


def play(case):
    chat = sweep.chat_of(case)
    name, arguments = sweep.call_near(case, chat)
    tool = Tool.from_schema(name, {})
    for _ in range(case.dice.randrange(3)):
        case.check(chat, tool, arguments)
    saved, steps = chat.dumps(), len(case.steps)
    for _ in range(TRIES):
        text, change = damaged(saved, case.dice)
        case.steps[steps:] = [change]
        try:
            chat = Conversation.loads(text)
        except ValueError as error:
            assert str(error).startswith("saved state is damaged: "), error
            continue
        case.check(chat, tool, arguments)
        case.observe(chat, "user", case.dice.choice([*sweep.ANSWERS, case.other_phrase()]))
        case.check(chat, case.dice.choice(sweep.DECLARED), {})
        chat.proofread(case.phrase)
        sweep.resumed(chat)


if __name__ == "__main__":
    options = sweep.parser_for(__doc__).parse_args()
    sys.exit(sweep.report(sweep.cases(options.locales, options.phrases, options.seed), play))
