"""Past each limit there is a refusal or a question, never a silent cut."""

import pytest

from timereader import Conversation, read

SETTINGS = {"now": "2026-06-10T10:00:00Z", "zone": "UTC"}


def test_text():
    assert read("zz " * 33_330 + "  " + "tomorrow", **SETTINGS).status == "resolved"
    with pytest.raises(ValueError, match="100,001 characters; the limit is 100,000"):
        read("x" * 100_001, **SETTINGS)


def test_mentions():
    assert len(read("ship tomorrow. " * 200, **SETTINGS).mentions) == 200
    (mention,) = read("ship tomorrow. " * 201, **SETTINGS).mentions
    assert (mention.status, mention.reason) == ("unreadable", "too_many")


def test_phrase_length():
    (mention,) = read("at 7 to " * 12_500, **SETTINGS).mentions
    assert (mention.status, mention.reason) == ("unreadable", "too_long")
    assert read("1 " * 200 + "tomorrow", **SETTINGS).ask is not None


def test_candidates():
    (mention,) = read("3/4 at 7 to 5/6 at 8 IST", **SETTINGS).mentions
    assert len(mention.candidates) <= 64
    assert read("next month at 3pm", **SETTINGS).status == "ask"


def test_the_largest_turn_can_be_saved():
    chat = Conversation(zone="UTC")
    turn = chat.read("meet on Friday 3/4 from 7 to 9 PT. " * 200, now=SETTINGS["now"])
    assert Conversation.loads(chat.dumps()).turn == turn


def test_stray_words_that_overlap_are_asked_about_and_raise_nothing():
    assert read("9月の3連休日来年の成人", locale="ja", **SETTINGS).ask.about == "unreadable"


def test_arithmetic_that_leaves_a_fields_range_is_asked_about():
    assert read("0世纪90年代", locale="zh", **SETTINGS).mentions[0].reason == "out_of_range"


def test_a_day_given_for_a_year_leaves_a_state_that_loads():
    chat = Conversation(zone="UTC", locale="zh")
    chat.read("1000年六月十八", now=SETTINGS["now"])
    turn = chat.answer("15日")
    assert Conversation.loads(chat.dumps()).turn == turn
