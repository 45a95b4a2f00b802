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
VERSION_1 = (Path(__file__).parent / "fixtures" / "conversation-v1.json").read_text()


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
        (json.dumps(json.loads(VERSION_1) | {"version": 3}), "version 3, newer"),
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
    chat = Conversation.loads((Path(__file__).parent / "fixtures" / "conversation-v2.json").read_text())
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
    [("Europe/Lisbon", "Mars/Base", "unknown zone"), ('"facets":["day"]', '"facets":["repeat"]', "lacks its value")],
)
def test_a_damaged_ledger_gives_a_clear_error(old, new, named):
    before, mark, ledger = (Path(__file__).parent / "fixtures" / "conversation-v2.json").read_text().partition("ledger")
    with pytest.raises(ValueError, match=named):
        Conversation.loads(before + mark + ledger.replace(old, new))


def test_a_chat_saved_before_its_language_had_a_grammar_goes_on():
    chat = Conversation.loads(
        (Path(__file__).parent / "fixtures" / "conversation-v1-ru.json").read_text(encoding="utf-8")
    )
    assert chat.turn.ask.about == "confirm"
    assert chat.answer("да").mentions[0].value.start.isoformat() == "2026-06-11T19:00:00+02:00"
