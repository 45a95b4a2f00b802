"""A seeded sweep: the phrases of tests/phrases, from every speaker, through observe, check, dumps and loads.

    python fuzz/sweep.py [--phrases N] [--seed S] [LOCALE…]

Without --phrases it takes every phrase. It prints each kind of fault once, with its chat, and fails if there is any.
"""

import argparse
import json
import logging
import random
import sys
import traceback
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta

from phrases import by_locale

from timereader import Conversation
from timereader.tools import Bounds, Day, Duration, Instant, LookBack, Recurrence, TimeOfDay, Tool, check

SPEAKERS = ("user", "assistant", "tool")
POLICIES = ("careful", "booking", "history", "unattended")
ZONES = ("America/New_York", "Europe/Berlin", "Asia/Kolkata", "Australia/Lord_Howe", "America/Santiago", None)
# An ordinary morning, the night before a clock change, and a year's last minutes.
NOWS = ("2026-06-10T10:00:00-04:00", "2026-03-08T01:30:00-05:00", "2026-12-31T23:50:00+01:00")
ANSWERS = ("1", "2", "yes", "no", "Lisbon", "you pick")
CALLS = (
    ("book_slot", {"start": "2026-06-11T15:00:00-04:00"}),
    ("book_table", {"date": "2026-06-12", "time": "19:00"}),
    ("book_room", {"check_in": "2026-07-03", "check_out": "2026-07-06"}),
    ("create_event", {"start": "2026-06-15T09:00:00", "duration_minutes": 45, "rrule": "FREQ=WEEKLY;BYDAY=MO"}),
    ("move_event", {"old_start": "2026-06-11T15:00:00", "new_start": "2026-06-12T15:00:00"}),
    ("cancel_event", {"date": "2026-06-11"}),
    ("schedule_job", {"cron": "0 9 * * 1-5"}),
    ("search_logs", {"from": "now-7d", "to": "now"}),
    ("get_sales", {"days": 30}),
    ("list_events", {"time_min": "2026-06-08T00:00:00Z", "time_max": "2026-06-15T00:00:00Z"}),
)
# The gate fills in what a call of these leaves out.
DECLARED = (
    Tool("book", Instant("start"), only="future"),
    Tool("reserve", [Day("date"), TimeOfDay("time")]),
    Tool("stay", Bounds("arrive", "leave", spelling="date", stay=True)),
    Tool("report", Bounds("start", "end"), only="past", longest=timedelta(days=90)),
    Tool("tail", LookBack("since")),
    Tool("timer", Duration("length")),
    Tool("repeat", Recurrence("rule")),
)


@dataclass
class Case:
    """One chat. `steps` is what has been done to it so far, for the report of a fault."""

    locale: str
    speaker: str
    phrase: str
    seed: int = 0
    steps: list = field(default_factory=list)

    def __post_init__(self):
        self.dice = random.Random(ascii((self.seed, self.locale, self.speaker, self.phrase)))
        self.now = self.dice.choice(NOWS)

    def other_phrase(self):
        return self.dice.choice(by_locale()[self.locale])

    def observe(self, chat, speaker, content):
        self.steps.append((speaker, content))
        chat.observe(speaker, content, now=self.now).model_dump_json()

    def check(self, chat, tool, arguments):
        self.steps.append((tool.name, arguments))
        decision = check(chat, tool, arguments, now=self.now)
        decision.model_dump_json()
        assert decision.code != "failed", "the gate failed"
        return decision


def cases(locales, phrases=None, seed=0):
    """Each phrase from each speaker: all of a locale's phrases, or that many of them."""
    for locale in locales:
        listed = list(dict.fromkeys(by_locale()[locale]))
        chosen = listed if phrases is None else random.Random(seed).sample(listed, min(phrases, len(listed)))
        yield from (Case(locale, speaker, phrase, seed) for phrase in chosen for speaker in SPEAKERS)


def chat_of(case):
    """The phrase after another of the person's, and sometimes before their response to it."""
    dice = case.dice
    settings = {"zone": dice.choice(ZONES), "locale": case.locale, "policy": dice.choice(POLICIES)}
    case.steps.append((case.now, settings))
    chat = Conversation(**settings)
    case.observe(chat, "user", case.other_phrase())
    is_json = case.speaker == "tool" and dice.random() < 0.5
    case.observe(chat, case.speaker, {"id": "r1", "when": case.phrase} if is_json else case.phrase)
    if dice.random() < 0.5:
        case.observe(chat, "user", dice.choice([*ANSWERS, case.other_phrase()]))
    return chat


def call_near(case, chat):
    """A call that sends one of the latest times in the ledger, as it is or a day off."""
    values = [value for time in chat.times[-2:] for value in time.candidates]
    if not values:
        return case.dice.choice(CALLS)
    value, shift = case.dice.choice(values), timedelta(days=case.dice.choice((0, 0, 1)))
    edges = {"start": value.start, "end": None if value.kind == "point" else value.end}
    length = case.dice.choice((10, 19, None))  # of a date, of a wall time, or the whole instant
    arguments = {name: (edge + shift).isoformat()[:length] for name, edge in edges.items() if edge}
    arguments |= {name: text for name, text in (("duration", value.duration), ("rrule", value.rrule)) if text}
    return case.dice.choice(("create_event", "search_events", "delete_event")), arguments


def resumed(chat):
    copy = Conversation.loads(chat.dumps())
    assert (copy.turn, copy.times) == (chat.turn, chat.times), "the chat changed in saving"
    return copy


def go_on(case, chat):
    """Three calls. One that is refused is sent again, and a question is answered."""
    inferred = [call_near(case, chat), case.dice.choice(CALLS)]
    calls = [(Tool.from_schema(name, {}), arguments) for name, arguments in inferred]
    calls.append((case.dice.choice(DECLARED), {}))
    case.dice.shuffle(calls)
    copy = resumed(chat)
    for number, (tool, arguments) in enumerate(calls):
        decision = case.check(chat, tool, arguments)
        if number == 0:
            assert check(copy, tool, arguments, now=case.now) == decision, "the saved chat decides otherwise"
        if decision.action == "refuse":
            decision = case.check(chat, tool, arguments)
        if decision.action == "ask":
            case.observe(chat, "user", case.dice.choice(ANSWERS))
            case.check(chat, tool, arguments)
    resumed(chat)


def play(case):
    go_on(case, chat_of(case))


@contextmanager
def logged_faults_raised():
    """The library logs a fault of its own and goes on. Here that must not hide it."""

    class Raising(logging.Handler):
        def emit(self, record):
            raise record.exc_info[1] if record.exc_info else AssertionError(record.getMessage())

    logger, handler = logging.getLogger("timereader"), Raising(logging.ERROR)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def report(cases, play):
    """Plays every case, prints the first fault of each kind, and returns the exit status."""
    played, faults = 0, Counter()
    with logged_faults_raised():
        for case in cases:
            played += 1
            try:
                play(case)
            except Exception as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                kind = f"{type(error).__name__} at {frame.filename}:{frame.lineno} {str(error)[:40]!a}"
                faults[kind] += 1
                if faults[kind] == 1:
                    print(json.dumps(case.steps), *traceback.format_exception(error, limit=-4), sep="\n", flush=True)
    print(*(f"{count} × {kind}" for kind, count in faults.items()), sep="\n")
    print(f"{played:,} chats, {faults.total():,} with a fault")
    return 1 if faults else 0


def parser_for(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("locales", nargs="*", default=list(by_locale()), metavar="LOCALE")
    parser.add_argument("--phrases", type=int, help="how many phrases of each locale; by default all")
    parser.add_argument("--seed", type=int, default=0)
    return parser


if __name__ == "__main__":
    options = parser_for(__doc__).parse_args()
    sys.exit(report(cases(options.locales, options.phrases, options.seed), play))
