"""Saved conversations."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from notation import spell_turn

from timereader import Conversation, Policy
from timereader.parts import Clock, Rel, Within
from timereader.readers import Reading
from timereader.tools import Tool, check

NOW = "2026-06-10T10:00:00-04:00"


def stored(name):
    """What a release wrote. Never make these fixtures again."""
    return (Path(__file__).parent / "fixtures" / f"conversation-{name}.json").read_text(encoding="utf-8")


def actions(chat, name, *calls):
    return [check(chat, Tool.from_schema(name, {}), arguments, NOW).action for arguments in calls]


VERSION_1 = stored("v1")


class OnceOnly:
    id, version, locale, kind = "once", "1", "en", "rule"

    def __init__(self, has_read):
        self.has_read = has_read

    def read(self, text, locale):
        assert not self.has_read
        return [Reading(text, 0, Within((Rel("day", 1), Clock(7))))]


def test_an_open_question_resumes_in_another_process():
    chat = Conversation(policy=Policy.preset("booking", date_order="DMY"), messages={"ask.meridiem": "Early or late?"})
    chat.read("3/4 at 7", now=NOW)
    script = (
        "import sys, timereader; chat = timereader.Conversation.loads(sys.stdin.read());"
        "print(chat.answer('Lisbon').ask.question, chat.answer('pm').mentions[0].value.start)"
    )
    result = subprocess.run(
        [sys.executable, "-c", script], input=chat.dumps(), capture_output=True, text=True, check=True
    )
    assert result.stdout == "Early or late? 2027-04-03 19:00:00+01:00\n"


def test_the_text_is_not_read_again_and_an_own_reader_is_asked_for():
    chat = Conversation(zone="UTC", reader=OnceOnly(has_read=False))
    chat.read("whenever", now=NOW)
    with pytest.raises(ValueError, match="reader 'once'"):
        Conversation.loads(chat.dumps())
    resumed = Conversation.loads(chat.dumps(), reader=OnceOnly(has_read=True))
    assert spell_turn(resumed.answer("pm")) == "2026-06-11 19:00"


def test_state_does_not_grow():
    chat, sizes = Conversation(zone="UTC"), []
    for _ in range(50):
        chat.read("tomorrow at 7", now=NOW)
        chat.answer("what?")
        chat.answer("pm")
        sizes.append(len(chat.dumps()))
    assert sizes[-1] - sizes[1] < 20  # the digits of its counters


def test_a_version_1_conversation_opens_whole():
    chat = Conversation.loads(VERSION_1)
    assert (chat.turn.ask.question, chat.turn.clock.zone_source) == ("Early or late?", "answered")
    assert spell_turn(chat.answer("pm")) == "2027-03-05 19:00 ; 2027-07-04"
    assert spell_turn(chat.read("05/06/2027", now=NOW)) == "2027-06-05"


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        (VERSION_1[:200], "damaged: it is not JSON"),
        ("[]", "not a timereader conversation"),
        ("[" * 100_000, "damaged"),
        (None, "must be the text"),
        (" " * 4_000_001, "the limit is 4,000,000"),
        (json.dumps(json.loads(VERSION_1) | {"version": 4}), "version 4, newer"),
        (json.dumps(json.loads(VERSION_1) | {"locale": ["e"]}), "damaged: locale"),
        (VERSION_1.replace("Europe/Lisbon", "../../etc/passwd"), "unknown zone"),
        (VERSION_1.replace('"hour":7', '"hour":70'), "damaged: .*hour"),
    ],
    ids=range(9),
)
def test_damaged_or_newer_state_gives_a_clear_error(saved, named):
    with pytest.raises(ValueError, match=named):
        Conversation.loads(saved)


def test_a_version_2_conversation_opens_whole():
    chat = Conversation.loads(stored("v2"))
    assert [each.quote for each in chat.times if each.status == "accepted"] == ["Breakfast on July 4 at 8:30am"]
    assert spell_turn(chat.answer("am")) == "2026-07-06 09:00"
    room = Tool.from_schema("book_room", {})
    calls = [{"check_in": "2026-07-03", "check_out": f"2026-07-{day}"} for day in ("13", "06")]
    assert [check(chat, room, each, NOW).action for each in calls] == ["refuse", "run"]


def test_a_version_1_conversation_grounds_a_call():
    chat, tool = Conversation.loads(VERSION_1), Tool.from_schema("book", {})
    chat.answer("pm")
    calls = [{"start": f"2027-03-{day}T19:00:00"} for day in ("12", "05")]
    assert [check(chat, tool, each, NOW).action for each in calls] == ["refuse", "run"]


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"now":"2026', '"now":"9999', "outside the years"),
        ("Europe/Lisbon", "Mars/Base", "unknown zone"),
        ('"facets":["day"]', '"facets":["repeat"]', "lacks its value"),
    ],
)
def test_a_damaged_ledger_gives_a_clear_error(old, new, named):
    before, mark, ledger = stored("v2").partition("ledger")
    with pytest.raises(ValueError, match=named):
        Conversation.loads(before + mark + ledger.replace(old, new))


def test_a_chat_saved_before_its_language_had_a_grammar_goes_on():
    chat = Conversation.loads(stored("v1-ru"))
    assert chat.turn.ask.about == "confirm"
    assert chat.answer("да").mentions[0].value.start.isoformat() == "2026-06-11T19:00:00+02:00"


def test_a_version_2_chat_with_a_day_or_a_repeat_opens():
    chat = Conversation.loads(stored("v2-fr"))  # "Une table le samedi soir"
    assert [value.kind for value in chat.times[0].candidates] == ["repeat", "span"]
    assert spell_turn(chat.answer("2")) == "2026-06-13 17:00..2026-06-13 21:00"
    assert actions(chat, "book", {"start": "2026-06-14T19:00"}, {"start": "2026-06-13T19:00"}) == ["refuse", "run"]


def test_a_version_2_chat_with_an_hour_or_a_repeat_opens():
    chat = Conversation.loads(stored("v2-it"))  # "la domenica alle 10"
    assert chat.turn.ask.about == "meridiem"
    candidates = chat.answer("di mattina").mentions[0].candidates
    assert {value.start.isoformat() for value in candidates} == {"2026-06-14T10:00:00+02:00"}


def test_a_version_2_chat_with_half_a_surrogate_pair_opens():
    chat = Conversation.loads(stored("v2-surrogate"))
    assert [time.quote for time in chat.times] == ["Friday at 7pm", "tomorrow after the match\ud83d"]
    assert spell_turn(chat.answer("tomorrow at 9pm")) == "2026-06-11 21:00"


def test_a_version_2_chat_with_a_range_of_lengths_grounds_a_call():
    chat = Conversation.loads(stored("v2-range"))  # "A table tomorrow at 3pm", "Delivery takes 2-3 days"
    assert actions(chat, "book", {"start": "2026-06-18T15:00"}, {"start": "2026-06-11T15:00"}) == ["refuse", "run"]


def test_a_version_2_chat_with_a_repeat_accepted_before_the_zone_was_known_opens():
    chat = Conversation.loads(stored("v2-zoneless"))
    assert [(time.quote, time.status) for time in chat.times] == [("every Monday at 6pm", "accepted")]
    call = {"start": "2026-06-15T18:00:00", "rrule": "FREQ=WEEKLY;BYDAY=MO"}
    chat.observe("user", "Go ahead", now=NOW, zone="Europe/Berlin")
    assert actions(chat, "sign_up", call | {"rrule": "FREQ=DAILY"}, call) == ["refuse", "run"]


@pytest.mark.parametrize(
    ("locale", "zone", "speaker", "text"),
    [
        ("fr", "Europe/Paris", "user", "Une table le samedi soir"),
        ("it", "Europe/Rome", "user", "la domenica alle 10"),
        ("en", "UTC", "user", "tomorrow after the match\ud83d"),
        ("en", None, "assistant", "The class meets every Monday at 6pm"),
        ("en", "Asia/Tokyo", "tool", "valid from 0002-01-01 to 9998-12-31"),
    ],
    ids=range(5),
)
def test_what_was_saved_opens(locale, zone, speaker, text):
    chat = Conversation(zone, locale)
    chat.observe(speaker, text, now=NOW)
    assert Conversation.loads(chat.dumps()).times == chat.times != ()


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"end": "0001-01-01T00:00:00+00:00"}, "out of range"),
        ({"end": None}, "lacks its start or end"),
        ({"end": "2026-06-15T19:00:00"}, "no UTC offset"),
        ({"zone": None}, "lacks its zone"),
        ({"rrule": "weekly"}, "lacks its rule"),
    ],
)
def test_a_damaged_value_is_refused_at_load(change, named):
    chat = Conversation("Europe/Berlin")
    chat.observe("assistant", "The class meets every Monday at 6pm", now=NOW)
    fields = json.loads(chat.dumps())
    fields["state"]["ledger"]["entries"][0]["values"][0] |= change
    with pytest.raises(ValueError, match=f"damaged: .*{named}"):
        Conversation.loads(json.dumps(fields))


def test_a_version_2_stay_ends_on_the_morning_after_its_last_night():
    chat = Conversation.loads(stored("v2-nights"))  # "A cabin from August 2 for 4 nights"
    calls = [{"check_in": "2026-08-02", "check_out": f"2026-08-{day}"} for day in ("05", "06")]
    assert actions(chat, "book_cabin", *calls) == ["refuse", "run"]


def test_a_version_2_range_of_lengths_is_a_length_once_the_zone_is_known():
    chat = Conversation.loads(stored("v2-zoneless-range"))  # "I need it for 2-3 days"
    chat.answer("Lisbon")
    (time,) = Conversation.loads(chat.dumps()).times
    assert (time.says, {value.duration for value in time.candidates}) == (("length",), {"P2D", "P3D"})


@pytest.mark.parametrize(("answer", "action"), [("ja", "run"), ("nein", "refuse")])
def test_a_version_3_conversation_opens_whole(answer, action):
    """In German, with no locale: a table was booked, and a stay that is a night short waits for the person."""
    chat = Conversation.loads(stored("v3"))
    assert json.loads(stored("v3"))["version"] == 3
    assert (chat.turn.clock.zone, chat.turn.clock.zone_source) == ("Europe/Vienna", "answered")
    assert ("assistant", "20:15 Uhr", "used") in [(time.speaker, time.quote, time.status) for time in chat.times]
    assert "tool" in {time.speaker for time in chat.times}
    assert chat.turn.ask.about == "insisted"
    chat.observe("user", answer, now=NOW)
    assert actions(chat, "book_room", {"check_in": "2026-08-02", "check_out": "2026-08-05"}) == [action]
    if action == "refuse":
        assert actions(chat, "book_room", {"check_in": "2026-08-02", "check_out": "2026-08-06"}) == ["run"]
    assert chat.read("Sonntag halb acht", now=NOW).ask.question == "Early or late?"
