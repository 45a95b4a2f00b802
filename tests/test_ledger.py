"""The ledger as an app sees it: what is heard, histories, log-only mode, and its bounds."""

import json
import sys
from datetime import date, datetime, timedelta

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from notation import spell_turn

from timereader import Conversation, stamp
from timereader.tools import (
    Bounds,
    Day,
    Instant,
    Recurrence,
    SplitDuration,
    TimeOfDay,
    Tool,
    check,
    gated,
)

NOW = "2026-06-10T10:00:00-04:00"
NY = "America/New_York"
BOOK = Tool.from_schema("book", {})
RIGHT, WRONG = {"start": "2026-06-11T19:00:00"}, {"start": "2026-06-18T19:00:00"}


def heard(*turns, policy="booking"):
    chat = Conversation(NY, "en-US", policy)
    for turn in turns:
        role, content = turn if isinstance(turn, tuple) else ("user", turn)
        chat.observe(role, content, now=NOW)
    return chat


def action(chat, arguments, tool=BOOK):
    return check(Conversation.loads(chat.dumps()), tool, arguments, NOW).action


def test_times_shows_who_said_what_for_what_and_whether_it_stands():
    chat = heard(
        "Leaving July 3, back on July 6",
        ("tool", {"departs": "2026-07-03T09:15:00-04:00"}),
        ("assistant", "Is **9:15am** all right?"),
        "Yes. Actually, back on July 7",
    )
    assert [(each.speaker, each.quote, each.purpose, each.stands) for each in chat.times] == [
        ("user", "July 3", "leave", True),
        ("user", "July 6", "end", False),
        ("tool", "2026-07-03T09:15:00-04:00", None, True),
        ("assistant", "9:15am", None, True),
        ("user", "July 7", "end", True),
    ]
    assert chat.turn.mentions[0].quote == "July 7"


def test_each_time_keeps_the_clock_of_its_own_turn():
    chat = heard("tomorrow at 7pm")
    chat.observe("user", "are you still there?", now="2026-06-11T09:00:00-04:00")
    assert check(chat, BOOK, RIGHT, "2026-06-11T09:00:00-04:00").action == "run"


def test_read_and_answer_feed_the_ledger():
    chat = Conversation(NY)
    chat.read("tomorrow at 8", now=NOW)
    chat.answer("pm")
    chat.read("thanks", now=NOW)
    assert [action(chat, {"start": f"2026-06-11T{hour}:00:00"}) for hour in ("20", "08")] == ["run", "refuse"]


@pytest.mark.parametrize(
    ("role", "content", "named"),
    [("system", "x", "role must be"), ("user", 5, "content must be"), ("user", "x" * 100_001, "100,000")],
    ids=range(3),
)
def test_a_bad_turn_names_its_cause_and_changes_nothing(role, content, named):
    chat = heard("tomorrow at 7pm")
    before = chat.dumps()
    with pytest.raises(ValueError, match=named):
        chat.observe(role, content)
    assert chat.dumps() == before


HISTORIES = {
    "openai": [
        {"role": "system", "content": "We open at 5pm."},
        {"role": "user", "content": "What is free on June 11, 2026?"},
        {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "find", "arguments": "{}"}}]},
        {"role": "tool", "tool_call_id": "1", "content": '["2026-06-11T17:30", "2026-06-11T19:00"]'},
        {"role": "assistant", "content": "5:30pm or 7pm?"},
        {"role": "user", "content": [{"type": "text", "text": "the later one"}]},
    ],
    "anthropic": [
        {"role": "user", "content": "What is free on June 11, 2026?"},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "find", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "17:30, 19:00"}]},
        {"role": "assistant", "content": [{"type": "text", "text": "5:30pm or 7pm?"}]},
        {"role": "user", "content": "the later one"},
    ],
}


@pytest.mark.parametrize("shape", HISTORIES)
def test_a_history_rebuilds_the_ledger(shape):
    chat = Conversation.from_messages(HISTORIES[shape], zone=NY, policy="booking")
    sent = (RIGHT, WRONG, {"start": "2026-06-11T17:30:00"})
    assert [action(chat, each) for each in sent] == ["run", "refuse", "refuse"]


def test_a_relative_day_refuses_only_if_its_send_time_is_known():
    said = {"role": "user", "content": "tomorrow at 7pm"}
    undated = check(Conversation.from_messages([said], zone=NY), BOOK, WRONG, NOW)
    assert (undated.action, undated.unchecked) == ("run", ("start",))
    for dated in (said | {"timestamp": NOW}, said | {"content": stamp(said["content"], now=NOW, zone=NY)}):
        assert action(Conversation.from_messages([dated], zone=NY), WRONG) == "refuse"
    assert action(Conversation.from_messages([said], zone=NY, now=NOW), WRONG) == "refuse"


@pytest.mark.parametrize(
    ("messages", "named"),
    [("hello", "a list of messages"), ([{"content": "x"}], r"messages\[0\]: it has no role"), ([7], "an object")],
)
def test_a_bad_history_names_its_cause(messages, named):
    with pytest.raises(ValueError, match=named):
        Conversation.from_messages(messages)


@pytest.mark.parametrize(
    ("said", "sent", "would"),
    [("tomorrow at 7pm", WRONG, "refuse"), ("tomorrow at 7", RIGHT, "ask"), ("tomorrow at 7pm", {}, "run")],
)
def test_log_only_runs_every_call_untouched(said, sent, would):
    chat, tool = heard(said), Tool("book", Instant("start"))
    for _ in range(2):  # a second call is no insisting, since the model was never told
        decision = check(chat, tool, sent, NOW, log_only=True)
        assert (decision.action, decision.arguments, decision.message) == ("run", sent, None)
        assert decision.would.action == would


def test_the_decorator_can_only_log():
    records = []

    @gated(heard("tomorrow"), now=lambda: NOW, log_only=True, on_decision=records.append)
    def book(day: date):
        return day

    assert (book(date(2026, 6, 18)), records[0].would.code) == (date(2026, 6, 18), "conflict")


def test_the_requested_time_is_the_one_filled_in():
    chat = heard("Remind me tomorrow at 3pm. His train gets in at 4pm.")
    filled = check(chat, Tool("remind", Instant("when")), {}, NOW)
    assert filled.arguments == {"when": "2026-06-11T15:00:00-04:00"}


def test_a_replacement_is_named_only_when_one_time_fits():
    assert 'Call again with start="2026-06-11T19:00:00"' in check(heard("tomorrow at 7pm"), BOOK, WRONG, NOW).message
    several = check(heard("tomorrow at 7pm or Friday at 6pm"), BOOK, WRONG, NOW).message
    assert "Call again" not in several
    assert "Friday at 6pm" in several


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        (Tool.from_schema("find_room", {}), "run"),
        (Tool.from_schema("room", {}), "refuse"),
        (Tool.from_schema("room", {}, {"readOnlyHint": True}), "run"),
        (Tool.from_schema("room", {}, reads_only=True), "run"),
        (Tool.from_schema("find_room", {}, reads_only=False), "refuse"),
    ],
)
def test_a_tool_reads_by_its_name_its_annotation_or_its_declaration(tool, expected):
    around = {"start": "2026-06-11T08:00:00", "end": "2026-06-11T18:00:00"}
    assert action(heard("tomorrow at 2pm"), around, tool) == expected


def test_opening_hours_settle_the_half_of_the_day():
    chat, form = heard("tomorrow at 8"), Instant("start", spelling="wall")
    assert action(chat, {}, Tool("book", form)) == "ask"
    assert check(chat, Tool("book", form, hours="17:00-23:00"), {}, NOW).arguments == {"start": "2026-06-11T20:00:00"}


@pytest.mark.parametrize(
    ("said", "forms", "right", "wrong"),
    [
        ("last month", Bounds("a", "b", spelling="date_math"), ("now-1M/M", "now-1M/M"), ("now-1m", "now")),
        ("May 2026", Day("a", spelling="month"), ("2026-05",), ("2026-04",)),
        ("July 3, 2026", Day("a", spelling="DD/MM/YYYY"), ("03/07/2026",), ("07/03/2026",)),
        ("July 3, 2026", Day("a", spelling="MM/DD/YYYY"), ("07/03/2026",), ("03/07/2026",)),
        ("tomorrow at 7:30pm", [Day("a"), TimeOfDay("b")], ("2026-06-11", "7:30pm"), ("2026-06-11", "7:30am")),
        ("for 90 minutes", SplitDuration("a", "b"), (1, 30), (90, 0)),
        ("every Monday at 9am", Recurrence("a", spelling="cron"), ("0 9 * * 1",), ("0 9 * * 2",)),
        ("every Monday", Recurrence("a", spelling="lines"), (["RRULE:FREQ=WEEKLY;BYDAY=MO"],), (["RRULE:FREQ=DAILY"],)),
        ("every Monday", Recurrence("a", spelling="pattern"), ({"type": "weekly", "daysOfWeek": ["monday"]},),
         ({"type": "weekly", "daysOfWeek": ["friday"]},)),
        ("July 3, 2026", Day("a[].on"), ([{"on": "2026-07-03"}],), ([{"on": "2026-07-04"}],)),
    ],
)  # fmt: skip
def test_a_spelling_can_be_declared(said, forms, right, wrong):
    chat, tool = heard(said, policy="history"), Tool("t", forms)
    sent = dict(zip("ab", right, strict=False))
    decision = check(Conversation.loads(chat.dumps()), tool, sent, NOW)
    assert (decision.action, decision.arguments, decision.unchecked) == ("run", sent, ())
    assert action(chat, dict(zip("ab", wrong, strict=False)), tool) == "refuse"


def test_after_2000_turns_it_is_small_and_has_spared_the_persons_time():
    chat, first = heard("My appointment is on March 3, 2027 at 2pm"), datetime(2026, 7, 1, 9)
    for number in range(667):
        slots = [(first + timedelta(days=number % 200, minutes=35 * n)).isoformat() for n in range(5)]
        chat.observe("tool", {"slots": slots, "note": "x" * 200})
        chat.observe("assistant", f"There is room at {slots[0]}.")
        chat.observe("user", "What else is there?", now=NOW)
    assert len(chat.dumps().encode()) < 64_000
    assert chat.times[0].quote == "March 3, 2027 at 2pm"
    assert action(chat, {"start": "2027-03-03T14:00:00"}) == "run"


def test_a_time_that_was_dropped_is_never_refused():
    chat, days = heard(), [date(2026, 7, 1) + timedelta(days=2 * n) for n in range(400)]
    for day in days:
        chat.observe("user", f"also 会議 {day:%B %-d, %Y} at 3pm", now=NOW)
    assert len(chat.dumps().encode()) < 64_000
    assert len(chat.times) < len(days)
    assert {action(chat, {"start": f"{day}T15:00:00"}) for day in days[::40]} == {"run"}


def test_the_ledger_holds_quotes_and_not_messages():
    chat = heard("my PIN is swordfish, come tomorrow", ("tool", {"key": "x" * 50, "secret": "marlin", "at": NOW}))
    assert "swordfish" not in chat.dumps()
    assert "marlin" not in chat.dumps()


RESULTS = {
    "rows": lambda count: json.dumps([{"id": n, "at": 1781100000 + 977 * n} for n in range(count)]),
    "log": lambda count: "".join(f"2026-06-01T{n % 24:02}:{n % 60:02}:00Z row {n}\n" for n in range(count)),
    "prose": lambda count: "Open on Monday from 9 to 5. " * count,
}


@pytest.mark.parametrize("kind", RESULTS)
def test_a_large_result_takes_linear_work(kind):
    def calls(count):
        chat, content, counted = heard(), RESULTS[kind](count), []
        sys.setprofile(lambda *_: counted.append(None))
        try:
            chat.observe("tool", content, now=NOW)
        finally:
            sys.setprofile(None)
        assert len(chat.dumps()) < 64_000
        return len(counted)

    assert calls(8000) < 5 * calls(2000)


def test_what_lies_past_the_limit_counts_as_dropped():
    chat = heard("Find me something on June 11", ("tool", "x " * 1_100_000 + "2026-06-18T19:00:00"))
    assert check(chat, BOOK, WRONG, NOW).unchecked == ("start",)


SAID = [
    "tomorrow at 7", "Friday at 3pm", "make it 8", "yes", "no", "the second one", "pm", "Lisbon", "you pick",
    "never mind", "July 3 to July 6", "an hour later", "not the 17th, the 18th", "every Monday at 9am", "for 2 hours",
    "last week", "different question: 3/4", "",
]  # fmt: skip
OFFERED = ["7pm is full. 8:15pm or 9pm?", "Which day?", "1. **June 12**\n2. June 13", "Booked for Friday at 3pm."]
RETURNED = ['{"start": "2026-06-12T15:00:00Z", "id": "a"}', "error: no room", '[{"ts": 1781290800}]', "\ud83d"]
SENT = [
    RIGHT, WRONG, {"date": "2026-06-12", "time": "15:00"}, {"start": "2026-07-03", "end": "2026-07-06"}, {},
    {"from": "now-7d", "to": "now"}, {"cron": "0 9 * * 1"}, {"duration_minutes": 120}, {"start": "at 7"},
]  # fmt: skip
TOOLS = [BOOK, Tool.from_schema("find", {}), Tool("declared", Instant("start", required=False), only="future")]


class Chat(RuleBasedStateMachine):
    """One conversation is never saved, and its twin is saved and loaded before each step."""

    def __init__(self):
        super().__init__()
        self.kept, self.now = None, datetime.fromisoformat(NOW)

    def both(self, step):
        self.now += timedelta(minutes=7)
        twin = Conversation.loads(self.kept.dumps())
        results = [step(each) for each in (self.kept, twin)]
        assert results[0].model_dump() == results[1].model_dump()
        assert self.kept.dumps() == twin.dumps()
        return results[0]

    @initialize(zone=st.sampled_from([NY, None]), policy=st.sampled_from(["careful", "booking", "history"]))
    def start(self, zone, policy):
        self.kept = Conversation(zone, "en-US", policy)
        self.kept.observe("user", "hello", now=NOW)

    @rule(text=st.sampled_from(SAID))
    def person(self, text):
        self.both(lambda chat: chat.observe("user", text, now=self.now))

    @rule(turn=st.sampled_from([*(("assistant", each) for each in OFFERED), *(("tool", each) for each in RETURNED)]))
    def other(self, turn):
        before = self.kept.turn
        assert self.both(lambda chat: chat.observe(*turn, now=self.now)) == before

    @rule(tool=st.sampled_from(TOOLS), sent=st.sampled_from(SENT), log_only=st.booleans())
    def call(self, tool, sent, log_only):
        decision = self.both(lambda chat: check(chat, tool, sent, self.now, log_only))
        assert (decision.arguments is not None, decision.ask is not None) == (
            decision.action == "run",
            decision.action == "ask",
        )
        if log_only or (decision.action == "run" and tool.schema is not None):
            assert decision.arguments == sent
        if decision.ask:
            assert self.kept.turn.ask == decision.ask

    @invariant()
    def stays_small(self):
        assert self.kept is None or len(self.kept.dumps()) < 64_000


TestChat = Chat.TestCase


@pytest.mark.parametrize(("answer", "hour"), [("3pm please", 15), ("3 pls", 15), ("4pm", 16)])
def test_a_bare_hour_is_on_the_day_that_the_offers_share(answer, hour):
    chat = Conversation(zone="America/New_York", policy="booking")
    chat.observe("assistant", "I can offer 2pm or 3pm on Friday.", now=NOW)
    start = chat.observe("user", answer, now=NOW).mentions[0].value.start
    assert (start.date(), start.hour) == (date(2026, 6, 12), hour)


@pytest.mark.parametrize(
    ("reply", "answer", "expected"),
    [
        ("I have Thursday 2pm or Friday 3pm.", "3pm please", "2026-06-12 15:00"),
        ("I have Thursday 2pm or Friday 3pm.", "2 please", "2026-06-11 14:00"),
        ("I have Thursday 2pm or Friday 3pm.", "4pm?", "ask 2026-06-11 16:00 or 2026-06-12 16:00"),
        ("Thursday or Friday?", "3pm please", "ask 2026-06-11 15:00 or 2026-06-12 15:00"),
        ("Which date in July?", "The first, please", "2026-07-01"),
        ("Which date in July?", "first, how much is it?", "none"),
        ("Which day?", "the first available", "none"),
    ],
)
def test_a_short_answer_is_placed_by_the_reply_before_it(reply, answer, expected):
    assert spell_turn(heard(("assistant", reply)).observe("user", answer, now=NOW)) == expected
