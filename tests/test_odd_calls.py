"""Schemas and arguments at the edges of their standards."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from timereader import Conversation, read
from timereader._core.lengths import elapsed, months_in, rfc3339_length
from timereader._schema import formats
from timereader.tools import Tool, check

NOW = "2026-06-10T10:00:00-04:00"
# The grammar of RFC 3339, appendix A, which JSON Schema's `duration` format names.
_TIME = r"T(?:\d+H(?:\d+M(?:\d+S)?)?|\d+M(?:\d+S)?|\d+S)"
DURATION = re.compile(rf"P(?:(?:\d+D|\d+M(?:\d+D)?|\d+Y(?:\d+M(?:\d+D)?)?)(?:{_TIME})?|{_TIME}|\d+W)")
TIMER = Tool.from_schema("set_timer", {"properties": {"length": {"format": "duration"}}, "required": ["length"]})


def decided(said, tool, arguments):
    chat = Conversation(zone="America/New_York", policy="booking")
    chat.read(said, now=NOW)
    return check(chat, tool, arguments, now=NOW)


@pytest.mark.parametrize(
    ("said", "sent", "written"),
    [("1 hour and 30 seconds", "PT1H30S", "PT1H0M30S"), ("1 year and 3 days", "P1Y3D", "P1Y0M3D"),
     ("1.5 seconds", "PT1.5S", "PT2S"), ("2 weeks", "P2W", "P2W"), ("90 minutes", "PT90M", "PT90M")],
)  # fmt: skip
@pytest.mark.parametrize("is_filled", [True, False])
def test_a_duration_is_sent_in_the_schemas_format(said, sent, written, is_filled):
    assert decided(f"set it for {said}", TIMER, {} if is_filled else {"length": sent}).arguments == {"length": written}


@given(st.lists(st.sampled_from(["", "", "0", "1", "10", "2.5"]), min_size=7, max_size=7).filter(any))
def test_any_iso_duration_has_that_format_and_keeps_its_length(amounts):
    amounts[1], amounts[6] = (amounts[index].partition(".")[0] for index in (1, 6))
    pieces = [amount and amount + unit for amount, unit in zip(amounts, "YMWDHMS", strict=True)]
    iso = f"P{''.join(pieces[:4])}T{''.join(pieces[4:])}".removesuffix("T")
    written = rfc3339_length(iso)
    assert DURATION.fullmatch(written)
    assert months_in(written) == months_in(iso)
    rest, said = (elapsed(re.sub(r"^P(?:[\d.]+[YM])*", "P", each)) for each in (written, iso))
    assert (rest or None) == (said or None)


@pytest.mark.parametrize("indent", [None, 2])
def test_half_a_surrogate_pair_is_dumped_as_its_escape(indent):
    arguments = {"date": "2026-06-11", "note": "cut 🙂\ud83d"}
    decision = decided("tomorrow", Tool.from_schema("add", {}), arguments)
    assert json.loads(decision.model_dump_json(indent=indent).encode())["arguments"] == arguments
    text = "tomorrow \ud83d " * 201
    turn = read(text, now=NOW, zone="UTC")
    assert "\ud83d" in turn.mentions[0].quote
    assert json.loads(turn.model_dump_json(indent=indent).encode()) == turn.model_dump(mode="json")


@pytest.mark.parametrize(
    "schema",
    [{"properties": None}, {"properties": {"day": {"format": "date"}}, "required": True},
     {"properties": {"day": None}, "required": [["day"]]}, {"properties": {"day": {"format": ["date"], "anyOf": []}}}],
)  # fmt: skip
def test_a_malformed_schema_leaves_the_call_checked(schema):
    tool = Tool.from_schema("book", schema)
    assert [decided("tomorrow", tool, {"day": f"2026-06-{day}"}).action for day in (11, 12)] == ["run", "refuse"]


def test_a_property_with_a_dot_in_its_name_is_checked():
    tool = Tool.from_schema("book", {"properties": {"event.day": {"format": "date"}}, "required": ["event.day"]})
    assert decided("tomorrow", tool, {"event.day": "2026-06-11"}).arguments == {"event.day": "2026-06-11"}
    assert decided("tomorrow", tool, {"event.day": "2026-06-12"}).code == "conflict"


def test_the_work_on_a_schema_grows_with_its_size_and_no_faster(monkeypatch):
    looked, words_of = [], formats.words_of
    monkeypatch.setattr(formats, "words_of", lambda name: looked.append(name) or words_of(name))
    names = [f"{edge}_date_{number}" for number in range(500) for edge in ("start", "end")]
    tool = Tool.from_schema("report", {"properties": {name: {"format": "date"} for name in names}})
    assert [form.names for form in tool.times] == list(zip(names[::2], names[1::2], strict=True))
    assert len(looked) < 10 * len(names)


def test_a_length_of_centuries_is_held_against_what_was_said():
    tool, arguments = Tool.from_schema("wait", {}), {"duration": "P9999999999Y"}
    assert decided("for 10 minutes", tool, arguments).certainty == "doubt"
    assert decided("for 2 days", tool, arguments).code == "conflict"


@pytest.mark.parametrize(("until", "action"), [("90000131", "run"), ("90000331", "refuse")])
def test_a_rules_end_is_checked_past_the_last_year_of_now(until, action):
    chat, now = Conversation(zone="UTC", policy="booking"), "8999-12-31T12:00:00Z"
    chat.read("every Monday until January 31", now=now)
    arguments = {"recurrence": f"FREQ=WEEKLY;BYDAY=MO;UNTIL={until}"}
    assert check(chat, Tool.from_schema("add", {}), arguments, now=now).action == action


def test_a_question_about_a_time_before_standard_time_can_be_saved():
    chat = Conversation(zone="America/New_York")
    chat.read("book it for tomorrow", now=NOW)
    for action in ("refuse", "ask"):
        assert check(chat, Tool.from_schema("book", {}), {"date": "1850-01-01"}, now=NOW).action == action
    resumed = Conversation.loads(chat.dumps())
    assert resumed.turn == chat.turn
    resumed.answer("yes")
    assert check(resumed, Tool.from_schema("book", {}), {"date": "1850-01-01"}, now=NOW).action == "run"
