import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import cases

from timereader import Conversation
from timereader._core.limits import MAX_MENTIONS, MAX_TEXT
from timereader.tools import Instant, Tool, check

NOW = "2026-06-10T10:00:00-04:00"  # a Wednesday
ZONE = "America/New_York"
CASES = list(cases())
BOOK = Tool.from_schema("book", {})


def chat_after(*said, zone=ZONE, locale="en-US"):
    chat = Conversation(zone, locale, "booking")
    for text in said:
        chat.observe("user", text, NOW)
    return chat


def booked(arguments=None, tool=BOOK, result="ok", **options):
    chat = chat_after("A table on Friday at 7pm")
    assert check(chat, tool, arguments or {"start": "2026-06-12T19:00"}, NOW, **options).action == "run"
    chat.observe("tool", result, tool=tool.name)
    return chat


def codes(reply, chat=None, now=NOW):
    return [each.code for each in (chat or chat_after()).proofread(reply, now)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.where)
def test_a_planted_slip_is_found_and_its_right_twin_is_not_flagged(case):
    assert case.findings(case.right) == []
    if case.code != "clean":
        (found,) = case.findings(case.wrong)
        start, end = found.span
        assert (found.code, case.wrong[start:end]) == (case.code, found.quote)
        assert found.fix is None or case.wrong[:start] + found.fix + case.wrong[end:] == case.right


@pytest.mark.parametrize(
    ("said", "reply", "fix"),
    [
        ("Hello", "See you Thursday, June 12.", None),
        ("Is June 12 free?", "See you **Thursday**, June 12.", "Friday**, June 12"),
        ("Is Thursday free?", "See you Thu, June 12th.", "Thu, June 11th"),
        ("Hello", "June 20 is a FRIDAY.", "June 20 is a SATURDAY"),
        ("Hello", "See you tomorrow, July 3.", None),
        ("Is tomorrow free?", "See you tomorrow, July 3.", "tomorrow, June 11"),
        ("Is tomorrow free?", "See you tomorrow (06/13).", "tomorrow (06/11)"),
        ("Hello", "It starts at 3pm ET (8pm UTC).", None),
        ("Make it 3pm", "It starts at 3pm ET (8pm UTC).", "3pm ET (7pm UTC)"),
        ("Make it 20:00 UTC", "It starts at 3pm ET (8pm UTC).", "4pm ET (8pm UTC)"),
    ],
)
def test_there_is_a_fix_only_where_something_tells_which_half_is_wrong(said, reply, fix):
    assert [each.fix for each in chat_after(said).proofread(reply)] == [fix]


@pytest.mark.parametrize(
    ("now", "reply", "is_slip"),
    [
        ("2026-03-02", "See you Friday, March 14.", True),  # as in 2025
        ("2026-03-02", "See you Sunday, March 14.", True),  # as in 2027
        ("2026-03-02", "It has been confirmed for Friday, March 14.", True),
        ("2026-03-02", "Your table was booked for Friday, March 14.", True),
        ("2026-03-20", "The party is on Friday, March 14.", True),
        ("2026-03-02", "The last one was on Friday, March 14.", False),
        ("2026-03-02", "Here is the 2025 programme:\n- Friday, March 14", False),
        ("2026-09-01", "The next one is on Sunday, March 14.", False),
        ("2026-12-20", "We reopen on Monday, January 5.", True),
        ("2026-12-20", "We reopen on Tuesday, January 5.", False),
        ("2027-01-08", "Order date: Thursday, December 24", False),
    ],
)
def test_a_weekday_does_not_choose_the_year(now, reply, is_slip):
    assert codes(reply, now=f"{now}T12:00:00Z") == ["wrong_weekday"] * is_slip


def test_a_year_that_the_chat_is_about_counts():
    chat, reply = chat_after("Show my orders"), "That order is from Wednesday, May 15."
    assert codes(reply, chat) == ["wrong_weekday"]
    chat.observe("tool", {"ordered": "2024-05-15"})
    assert codes(reply, chat) == []


def test_the_day_is_the_persons_and_by_default_that_of_their_message():
    late = "2026-06-11T02:00:00Z"
    assert codes("See you tomorrow, June 11.", now=late) == []
    assert codes("See you tomorrow, June 11.", chat_after(zone="Europe/Berlin"), late) == ["wrong_relative"]
    assert codes("See you tomorrow, June 11.", chat_after(zone=None), late) == []
    assert codes("See you tomorrow, June 14.", chat_after(zone=None), late) == ["wrong_relative"]
    assert codes("See you tomorrow, June 11.", chat_after("Hi"), None) == []
    assert codes("See you tomorrow, June 12.", chat_after("Hi"), None) == ["wrong_relative"]


def test_a_reply_just_after_midnight_may_count_from_the_message():
    chat = Conversation(ZONE)
    chat.observe("user", "Hi", "2026-06-10T23:59:30-04:00")
    assert codes("Today is June 10.", chat, "2026-06-11T00:00:10-04:00") == []
    assert codes("Today is June 10.", chat, "2026-06-11T09:00:00-04:00") == ["wrong_relative"]


def test_zones_are_compared_on_the_day_spoken_of():
    reply = "That is 3pm ET (8pm UTC)."
    assert codes(reply) == ["zones_disagree"]
    assert codes(reply, chat_after("A call on December 3, please")) == []
    assert codes(reply, now="2026-01-10T12:00:00Z") == []
    assert codes("That is 3pm EST (8pm UTC), or 3pm EST (7pm UTC).") == []


def test_a_confirmation_is_held_against_a_call_of_this_turn_that_acted_and_did_not_fail():
    wrong = "Booked for Friday at 8pm."
    assert codes(wrong, booked()) == codes(wrong, Conversation.loads(booked().dumps())) == ["differs_from_call"]
    assert codes(wrong, booked(tool=Tool.from_schema("find_table", {}))) == ["differs_from_request"]
    assert codes(wrong, booked(result="Error: no table")) == ["differs_from_request"]
    later = booked()
    later.observe("user", "And my other booking?", NOW)
    assert codes(wrong, later) == []


def test_a_confirmation_follows_what_ran_and_not_what_was_proposed():
    filled = booked({"when": "Friday at 7pm"}, Tool("book", Instant("when")))
    assert (codes("Booked for 7pm.", filled), codes("Booked for 8pm.", filled)) == ([], ["differs_from_call"])
    logged = booked({"start": "2026-06-12T21:00"}, log_only=True)
    assert (codes("Booked for 9pm.", logged), codes("Booked for 7pm.", logged)) == ([], ["differs_from_call"])


def test_more_calls_than_are_kept_flag_nothing():
    chat = chat_after("Book some sessions")
    for day in range(1, 31):
        check(chat, BOOK, {"start": f"2026-07-{day:02}T09:00"}, NOW)
    assert codes("All booked, starting July 1 at 9am.", chat) == []
    assert len(json.loads(chat.dumps())["state"]["ledger"]["ran"]) <= 12


def test_a_bare_time_is_the_current_one_only_after_that_question_which_is_saved():
    asked = chat_after("What time is it?")
    assert (
        codes("It's 7 AM.", asked) == codes("It's 7 AM.", Conversation.loads(asked.dumps())) == ["wrong_current_time"]
    )
    asked.observe("user", "And when does breakfast start?", NOW)
    assert codes("It's 7 AM.", asked) == []


def test_the_current_time_may_be_that_of_the_message_or_of_the_reply():
    chat, later = chat_after("What time is it?"), "2026-06-10T10:20:00-04:00"
    assert codes("It's 10:00 AM.", chat, later) == codes("It's 10:20 AM.", chat, later) == []
    assert codes("It's 10:10 AM.", chat, later) == ["wrong_current_time"]


def test_with_the_zone_unknown_only_a_time_with_its_own_zone_is_judged():
    chat = chat_after("Hi", zone=None)
    chat.observe("tool", {"start": "2026-06-12T19:00:00Z"}, NOW)
    assert codes("It is 7:00 AM right now. The demo is tomorrow at 7pm.", chat) == []
    assert codes("It is 7:00 AM UTC right now.", chat) == ["wrong_current_time"]


@pytest.mark.parametrize(
    ("said", "reply", "code"),
    [
        ("Stell bitte einen Wecker auf 23 Uhr", "Der Wecker ist auf 13 Uhr gestellt.", "differs_from_request"),
        ("¿Qué hora es?", "Son las 7:00.", "wrong_current_time"),
        ("今何時ですか？", "午前7時です。", "wrong_current_time"),
    ],
)
def test_the_app_need_not_know_the_language(said, reply, code):
    assert codes(reply, chat_after(said, locale=None)) == [code]


@pytest.mark.parametrize("case", [case for case in CASES if case.where.startswith("known_times.txt")][:60:3])
def test_a_reply_that_was_already_heard_is_no_evidence_for_itself(case):
    heard = case._replace(turns=[*case.turns, ("assistant", case.wrong)])
    assert heard.findings(case.wrong) == case.findings(case.wrong)


def test_a_slot_that_the_ledger_let_go_is_not_taken_for_a_utc_time():
    chat = chat_after("Show all the slots")
    days = [f"2026-07-{day:02}" for day in range(1, 29)]
    chat.observe("tool", [f"{day}T{hour}:00:00Z" for day in days for hour in range(14, 22)], NOW)
    assert codes("You could come on July 28 at 2pm.", chat) == []
    only_one = chat_after("Show all the slots")
    only_one.observe("tool", ["2026-07-28T14:00:00Z"], NOW)
    assert codes("You could come on July 28 at 2pm.", only_one) == ["utc_read_as_local"]


def test_it_changes_no_state_and_calls_no_model():
    class Model:
        id = version = "model"
        locale, kind = "*", "model"

        def read(self, text, locale):
            raise AssertionError("a model was called")

    chat = Conversation(ZONE, reader=Model())
    before = chat.dumps()
    assert codes("See you Thursday, June 12.", chat) == ["wrong_weekday"]
    assert chat.dumps() == before


@pytest.mark.parametrize("locale", ["de", "ja", "sv", ["fr", "es"]])
def test_an_english_reply_is_read_in_any_chat(locale):
    assert codes("See you Thursday, June 12 at 15:00.", chat_after(locale=locale)) == ["wrong_weekday"]


@pytest.mark.parametrize("separator", ["\n", ". ", " and then "])
def test_a_reply_may_hold_more_times_than_a_turn(separator):
    count = 2 * MAX_MENTIONS + 7
    assert codes(separator.join(["we meet Thursday, June 12"] * count)) == ["wrong_weekday"] * count


def test_a_quote_stays_text_in_its_message():
    (found,) = chat_after().proofread("**Date:** June 26\n**Day:** Thursday", NOW)
    assert "\n" in found.quote
    assert found.message.startswith('"June 26 **Day:** Thursday" contradicts itself: 2026-06-26 is a Friday')


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"reply": None}, "reply must be a str"),
        ({"reply": "x" * (MAX_TEXT + 1)}, "the limit is"),
        ({"reply": "", "now": "2026-06-10T10:00"}, "now"),
        ({"reply": "", "zone": ZONE}, "zone"),
    ],
)
def test_a_mistake_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        chat_after().proofread(**options)


PIECES = sorted(
    {word for case in CASES for word in case.wrong.split(" ")} | {"\n", "|", "|---|", "(", ")", "9999", "0001"}
)


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(sorted({case.scene[0] for case in CASES})))
def test_no_text_raises_and_findings_do_not_overlap(pieces, locale):
    chat, reply, reached = chat_after("Hi", locale=locale), " ".join(pieces), 0
    check(chat, BOOK, {"start": "2026-06-12T23:00:00Z", "end": "2026-06-13T01:00:00Z"}, NOW)
    for found in chat.proofread(reply):
        assert reached <= found.span[0] and reply[slice(*found.span)] == found.quote
        reached = found.span[1]
