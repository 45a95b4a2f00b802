"""The declared clock, the zone guard and the UI's window."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import tzdata

from timereader import Conversation, Policy, read

NOW = "2026-06-10T10:00:00-04:00"
NY = "America/New_York"


def start(turn):
    return turn.mentions[0].value.start.isoformat()


def test_the_turn_records_its_clock_and_reader():
    turn = read("tomorrow", now=NOW, zone="europe/berlin").model_dump(mode="json")
    assert turn["clock"] == {
        "now": "2026-06-10T16:00:00+02:00",
        "now_source": "app",
        "zone": "Europe/Berlin",
        "zone_source": "turn",
        "tz_version": tzdata.IANA_VERSION,
    }
    assert (turn["reader"]["id"], turn["reader"]["kind"]) == ("builtin", "rule")


def test_now_defaults_to_the_start_of_the_turn():
    before = datetime.now(UTC)
    clock = read("hello").clock
    assert clock.now_source == "default"
    assert before <= clock.now <= datetime.now(UTC)


def test_an_aware_datetime_in_a_repeated_hour_keeps_its_instant():
    second = datetime(2026, 11, 1, 1, 30, fold=1, tzinfo=ZoneInfo(NY))
    assert start(read("in 10 minutes", now=second, zone=NY)) == "2026-11-01T01:40:00-05:00"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"now": "2026-06-10T10:00"}, "now .* no UTC offset"),
        ({"now": datetime(2026, 6, 10)}, "now .* no UTC offset"),
        ({"now": "soon"}, "now 'soon'"),
        ({"now": 1781100000}, "now must be"),
        ({"zone": "PST"}, "America/Los_Angeles"),
        ({"zone": "EST"}, "America/New_York"),
        ({"zone": "+02:00"}, "IANA name"),
        ({"zone": "Europe/Berln"}, "Europe/Berlin"),
        ({"locale": "en--US"}, "locale 'en--US' is malformed"),
        ({"locale": "qq"}, "no known language"),
        ({"policy": "bold"}, "unknown policy 'bold'"),
        ({"timezone": "UTC"}, "unknown option 'timezone'"),
    ],
)
def test_a_programmers_mistake_is_refused_by_name(arguments, named):
    with pytest.raises(ValueError, match=named):
        read("tomorrow", **arguments)


def test_a_mistake_leaves_the_state_as_it_was():
    chat = Conversation(zone=NY)
    chat.read("tomorrow at 7", now=NOW)
    saved = chat.dumps()
    for call in (
        lambda: chat.read("x" * 100_001),
        lambda: chat.read("hi", zone="PST"),
        lambda: chat.read(None),
        lambda: chat.answer("pm", now="2026-06-10"),
        lambda: chat.answer("x" * 100_001),
    ):
        with pytest.raises(ValueError):
            call()
        assert chat.dumps() == saved


def test_the_clock_is_frozen_while_a_question_is_open():
    chat = Conversation(zone=NY)
    chat.read("tomorrow at 7", now=NOW)
    turn = chat.answer("pm", now="2026-06-12T10:00:00-04:00")
    assert start(turn) == "2026-06-11T19:00:00-04:00"
    assert turn.clock.now.isoformat() == NOW
    assert turn.answers[0].seconds_later == timedelta(days=2).total_seconds()


@pytest.mark.parametrize("policy", ["careful", "booking", "history", "unattended"])
def test_nothing_has_a_value_until_the_zone_is_known(policy):
    turn = read("the last 40 minutes, or 31 February", now=NOW, policy=policy)
    assert turn.ask.about == "zone"
    assert [(m.status, m.value, m.candidates) for m in turn.mentions] == [("ask", None, ())] * 2
    assert (turn.clock.now.isoformat(), turn.clock.zone_source) == ("2026-06-10T14:00:00+00:00", "unknown")


def test_a_message_with_no_time_asks_nothing():
    turn = read("thanks, that is all", now=NOW)
    assert (turn.status, turn.ask) == ("none", None)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("last 40 minutes", "resolved"),
        ("2026-06-09T08:00Z", "resolved"),
        ("for 2 days", "resolved"),
        ("last 2 days", "ask"),
        ("tomorrow 11am PT", "ask"),
        ("2026-06-09", "ask"),
    ],
)
def test_when_needed_asks_only_if_the_zone_matters(text, status):
    assert read(text, now=NOW, policy=Policy(zone="when_needed")).status == status


def test_the_turns_zone_wins_then_the_fallback_then_the_answer():
    chat = Conversation()
    chat.read("tomorrow", now=NOW)
    chat.answer("Tokyo")
    clocks = [chat.read("tomorrow", now=NOW, zone=zone).clock for zone in ("Europe/Paris", None)]
    assert [(clock.zone, clock.zone_source) for clock in clocks] == [
        ("Europe/Paris", "turn"),
        ("Asia/Tokyo", "answered"),
    ]
    chat = Conversation(zone=NY)
    assert chat.read("tomorrow", now=NOW).clock.zone_source == "fallback"
    assert chat.read("tomorrow", now=NOW, zone="Asia/Tokyo").clock.zone == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("reply", "zone"),
    [
        ("europe/BERLIN", "Europe/Berlin"),
        ("it's America/Sao_Paulo", "America/Sao_Paulo"),
        ("I'm in Lisbon", "Europe/Lisbon"),
        ("são paulo", "America/Sao_Paulo"),
        ("San Francisco, CA", "America/Los_Angeles"),
        ("Portland, Maine", "America/New_York"),
        ("Sydney, Australia", "Australia/Sydney"),
        ("not London, Mumbai", "Asia/Kolkata"),
        ("Germany", "Europe/Berlin"),
        ("Malta", "Europe/Malta"),
        ("London, Ontario", "America/Toronto"),
        ("+5:30", "UTC+05:30"),
        ("Pacific", "America/Los_Angeles"),
        ("cet", "Europe/Berlin"),
        ("UTC+2", "UTC+02:00"),
        ("ｇｍｔ－３：３０", "UTC-03:30"),
        ("it's 3pm here", "UTC+01:00"),
        ("19:30", "UTC+05:30"),
    ],
)
def test_zone_answers(reply, zone):
    chat = Conversation()
    chat.read("12 June 2026 at 9am", now=NOW)
    turn = chat.answer(reply)
    assert (turn.status, turn.clock.zone, turn.clock.zone_source) == ("resolved", zone, "answered")


@pytest.mark.parametrize(
    ("place", "reply", "zone"),
    [("the US", "central", "America/Chicago"), ("Australia", "3", "Australia/Perth"), ("IST", "India", "Asia/Kolkata")],
)
def test_a_place_with_several_zones_gets_a_narrower_question(place, reply, zone):
    chat = Conversation()
    chat.read("tomorrow at 9am", now=NOW)
    turn = chat.answer(place)
    assert (turn.ask.about, turn.ask.code, turn.mentions[0].candidates) == ("zone", "ask.zone.narrow", ())
    assert chat.answer(reply).clock.zone == zone


def test_a_change_of_time_at_the_zone_question_is_no_local_time():
    chat = Conversation()
    chat.read("tomorrow at 3pm", now=NOW)
    assert chat.answer("actually 12 June 2026 at 5pm").ask.about == "zone"
    assert start(chat.answer("Berlin, and make it 4pm")) == "2026-06-12T16:00:00+02:00"


@pytest.mark.parametrize("reply", ["on the sofa", "UTC+25", "2 hours ahead of London", "Friday 3pm"])
def test_a_bad_zone_answer_brings_the_same_question_back(reply):
    chat = Conversation()
    first = chat.read("tomorrow", now=NOW).ask
    again = chat.answer(reply).ask
    assert (again.question, again.refused.code) == (first.question, "not_a_zone")


def test_an_offset_from_the_persons_clock_is_not_trusted_across_a_clock_change():
    chat = Conversation()
    chat.read("tomorrow at 9am", now=NOW)
    chat.answer("it's 4pm here")
    assert chat.read("5 December 2026 at 9am", now=NOW).ask.code == "ask.zone.place"
    assert start(chat.answer("Vienna")) == "2026-12-05T09:00:00+01:00"


def test_a_ui_window_is_an_input_and_a_thing_to_refer_to():
    chat = Conversation(zone=NY)
    turn = chat.read("the hour before that", now=NOW, window=("2026-06-09T14:00:00Z", "2026-06-09T16:00:00Z"))
    assert (turn.window.source, turn.answers) == ("control", ())
    assert start(turn) == "2026-06-09T09:00:00-04:00"
    with pytest.raises(ValueError, match="window end"):
        chat.read("hi", window=(NOW, "2026-06-01T00:00:00Z"))
