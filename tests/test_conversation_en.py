import pytest
from notation import spell_turn

import timereader

NOW = "2026-06-10T10:00:00-04:00"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("push it back 30 minutes", "2026-06-12 15:30"),
        ("delay it by two days", "2026-06-14 15:00"),
        ("bring it forward by an hour", "2026-06-12 14:00"),
        ("can we start 30 minutes later", "2026-06-12 15:30"),
        ("push it back to 4pm", "2026-06-12 16:00"),
        ("move it up an hour", "ask 2026-06-12 14:00 or 2026-06-12 16:00"),
        ("make it end at 6pm", "unreadable partial"),
    ],
)
def test_a_change_counts_from_the_settled_time(change, expected):
    chat = timereader.Conversation(zone="America/New_York", policy="booking")
    chat.read("Friday at 3pm", now=NOW)
    assert spell_turn(chat.read(change, now=NOW)) == expected


@pytest.mark.parametrize("reply", ["the one after", "the following one"])
def test_the_one_after_picks_no_friday(reply):
    chat = timereader.Conversation(zone="America/New_York")
    chat.read("Friday", now=NOW)
    assert spell_turn(chat.answer(reply)) == "ask 2026-06-05 or 2026-06-12"


@pytest.mark.parametrize(("reply", "expected"), [("mm/dd/yyyy", "2027-04-07"), ("dd/mm/yyyy", "2027-07-04")])
def test_a_format_answers_the_date_order(reply, expected):
    chat = timereader.Conversation(zone="America/New_York")
    chat.read("04/07/2027", now=NOW)
    assert spell_turn(chat.answer(reply)) == expected


def test_an_exception_is_quoted_as_the_part_not_understood():
    turn = timereader.read("every day except Tuesday at 8am", now=NOW, zone="America/New_York")
    assert "“every day” but not “except Tuesday at 8am”" in turn.ask.question
