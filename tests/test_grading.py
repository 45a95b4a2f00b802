"""What each finding does to a call, under each setting of the policy, and what the model and the person are told."""

import pytest

from timereader import Conversation, Policy
from timereader.tools import Tool, check

NOW = "2026-06-10T10:00:00-04:00"
AGREED = {"date": "2026-06-11", "time": "20:00"}
SLIP = {"date": "2026-06-18", "time": "20:00"}
STALE = {"date": "2026-06-11", "time": "19:00"}


def chat_after(*messages, **settings):
    chat = Conversation(zone="America/New_York", policy=Policy.preset("booking", **settings))
    for message in messages:
        chat.observe("user", message, now=NOW)
    return chat


def corrected(**settings):
    return chat_after("A table tomorrow at 7pm", "Actually, make it 8pm", **settings)


def send(chat, name, arguments):
    return check(chat, Tool.from_schema(name, {}), arguments, NOW)


def outcome(decision):
    return "note" if decision.action == "run" and decision.message else decision.action


@pytest.mark.parametrize(
    ("doubt", "name", "arguments", "certainty", "outcomes"),
    [
        ("recheck", "book_table", AGREED, None, ["run"]),
        ("recheck", "book_table", SLIP, "sure", ["refuse", "ask"]),
        ("recheck", "find_tables", SLIP, "sure", ["refuse", "run"]),
        ("recheck", "book_table", STALE, "doubt", ["refuse", "run"]),
        ("recheck", "find_tables", STALE, "doubt", ["note"]),
        ("ask", "book_table", STALE, "doubt", ["refuse", "ask"]),
        ("ask", "find_tables", STALE, "doubt", ["refuse", "run"]),
        ("run", "book_table", STALE, "doubt", ["run"]),
        ("run", "book_table", SLIP, "sure", ["refuse", "ask"]),
    ],
)
def test_a_call_each_time_that_it_is_sent(doubt, name, arguments, certainty, outcomes):
    chat = corrected(doubt=doubt)
    decisions = [send(chat, name, arguments) for _ in outcomes]
    assert list(map(outcome, decisions)) == outcomes
    assert decisions[0].certainty == certainty


@pytest.mark.parametrize(
    ("setting", "name", "action"),
    [("run", "book_table", "run"), ("ask", "book_table", "ask"), ("ask", "find_tables", "run")],
)
def test_an_unchecked_time(setting, name, action):
    decision = send(chat_after("A table for two, please", unchecked=setting), name, AGREED)
    assert (decision.action, decision.rule, decision.unchecked) == (action, "unchecked", ("date", "time"))


@pytest.mark.parametrize(("answer", "action"), [("yes", "run"), ("no", "refuse")])
def test_the_person_decides_an_unchecked_time(answer, action):
    chat = chat_after("A table for two, please", unchecked="ask")
    assert "Jun 11" in send(chat, "book_table", AGREED).ask.question
    chat.observe("user", answer, now=NOW)
    assert send(chat, "book_table", AGREED).action == action


def test_another_wrong_time_is_no_resend():
    chat = corrected()
    send(chat, "book_table", SLIP)
    assert send(chat, "book_table", SLIP | {"date": "2026-06-19"}).action == "refuse"


def test_the_model_is_told_both_times_in_the_persons_zone_and_what_a_resend_does():
    message = send(chat_after("A table tomorrow at 8pm"), "book_table", {"start": "2026-06-13T00:00:00Z"}).message
    assert "Fri 2026-06-12 20:00" in message
    assert "Thu 2026-06-11 20:00" in message
    assert message.endswith("If you send the same again, the person will be asked.")
    assert send(corrected(), "book_table", STALE).message.endswith("send the same again and it will run.")


def test_the_person_is_asked_about_a_repeat_in_dates():
    chat = chat_after("Put choir in my calendar every Tuesday at 6pm")
    arguments = {"recurrence": ["RRULE:FREQ=WEEKLY;BYDAY=TH"]}
    send(chat, "create_event", arguments)
    question = send(chat, "create_event", arguments).ask.question
    assert "Thu, Jun 11" in question
    assert "RRULE" not in question


def test_a_no_to_a_time_does_not_block_its_cancellation():
    chat = chat_after("A table tomorrow at 8pm")
    send(chat, "book_table", SLIP)
    assert send(chat, "book_table", SLIP).action == "ask"
    chat.observe("user", "no", now=NOW)
    assert send(chat, "book_table", SLIP).action == "refuse"
    assert send(chat, "cancel_booking", AGREED).action == "run"
