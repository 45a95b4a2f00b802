"""Clocks and locales as browsers and platforms send them, and clocks at the edges of the calendar."""

import json

import pytest
from click.testing import CliRunner

from timereader import Conversation, read
from timereader._cli.main import main
from timereader.tools import Tool, check

NOW = "2026-06-10T10:00:00-04:00"
NY = "America/New_York"


@pytest.mark.parametrize(
    "now",
    [f"{NOW}[America/New_York]", f"{NOW}[!America/New_York][u-ca=hebrew]", f"{NOW}[!-04:00]", f"{NOW}[!u-ca=iso8601]",
     "2026-06-10T14:00:00Z[!Asia/Tokyo]", f"{NOW}[Europe/Paris]"],
)  # fmt: skip
def test_now_takes_an_rfc_9557_suffix(now):
    assert read("hi", now=now, zone=NY).clock.now.isoformat() == NOW


def test_the_suffix_of_now_is_not_the_persons_zone():
    assert read("tomorrow", now=f"{NOW}[America/New_York]").ask.about == "zone"


@pytest.mark.parametrize(
    ("now", "cause"),
    [(f"{NOW}[!Europe/Paris]", "not its zone's"), (f"{NOW}[!Mars/Olympus]", "unknown zone"),
     (f"{NOW}[!u-ca=hebrew]", "critical tag"), (f"{NOW}[Asia/Tokyo", "not an RFC 3339"),
     ("2026-06-10T10:00:00[Asia/Tokyo]", "no UTC offset"), ("2026-06-10T10:00:61Z", "not an RFC 3339"),
     ("9000-01-02T00:00:00Z", "outside the years"), ("0001-01-01T00:00:00+09:00[!Asia/Tokyo]", "outside the years")],
)  # fmt: skip
def test_a_faulty_now_is_refused_with_its_cause(now, cause):
    with pytest.raises(ValueError, match=f"now .*{cause}"):
        read("hi", now=now)


def test_a_leap_second_stays_in_its_day():
    turn = read("today", now="2016-12-31T23:59:60Z", zone="UTC")
    assert (turn.clock.now.second, turn.mentions[0].value.start.isoformat()) == (59, "2016-12-31T00:00:00+00:00")


@pytest.mark.parametrize("field", [{"type": "string"}, {"type": "string", "format": "date-time"}])
@pytest.mark.parametrize("tags", ["", "[u-ca=iso8601]"])
@pytest.mark.parametrize(("said", "action"), [("6am", "run"), ("7pm", "refuse")])
def test_an_arguments_suffix_is_its_zone(field, tags, said, action):
    chat = Conversation(zone=NY)
    chat.read(f"book it for tomorrow at {said}", now=NOW)
    tool = Tool.from_schema("book", {"properties": {"start": field}})
    decision = check(chat, tool, {"start": f"2026-06-11T19:00:00[Asia/Tokyo]{tags}"}, now=NOW)
    assert (decision.action, decision.unchecked) == (action, ())


@pytest.mark.parametrize(
    ("header", "locales"),
    [("de-CH,de;q=0.9", ["de-CH"]), ("de-CH, de;q=0.9, en;q=0.8, *;q=0.5", ["de-CH", "en"]),
     ("en;q=0.2,fr-CA;Q=0.7", ["fr-CA", "en"]), ("de,de-AT;q=0.7", ["de-AT"]), ("es;q=0,it", ["it"]),
     ("qq,nl;q=0.5,", ["nl"]), ("cs,th;q=0.9,en;q=0.8", ["cs", "en"]), ("*", ["en"])],
)  # fmt: skip
def test_locale_takes_an_accept_language_value(header, locales):
    assert json.loads(Conversation(locale=header).dumps())["locale"] == locales


@pytest.mark.parametrize(("header", "cause"), [("de;q=2", "malformed"), ("de,e n", "malformed"), ("qq,xx", "no known")])
def test_a_faulty_accept_language_value_is_refused(header, cause):
    with pytest.raises(ValueError, match=f"locale .*{cause}"):
        Conversation(locale=header)


def test_the_command_takes_an_accept_language_value():
    options = ["--now", NOW, "--zone", NY, "--locale", "de-CH,de;q=0.9", "--json"]
    turn = json.loads(CliRunner().invoke(main, ["read", "übermorgen", *options]).output)
    assert (turn["reader"]["locale"], turn["mentions"][0]["value"]["start"][:10]) == ("de-CH", "2026-06-12")


@pytest.mark.parametrize("hour", range(0, 24, 3))
def test_a_local_time_is_an_answer_before_standard_time(hour):
    chat = Conversation()
    chat.read("tomorrow", now=f"1860-06-10T{hour:02}:00:00Z")
    turn = chat.answer("it's 3pm here")
    turn = chat.answer("1") if turn.ask else turn
    assert abs(turn.clock.now.hour * 60 + turn.clock.now.minute - 15 * 60) <= 35


@pytest.mark.parametrize(
    ("now", "zone"),
    [("8999-12-31T23:59:59Z", "Pacific/Kiritimati"), ("8999-12-31T23:59:59-12:00", "UTC"),
     ("1000-01-01T00:00:00+14:00", "UTC")],
)  # fmt: skip
def test_any_now_that_is_taken_can_be_saved_and_passed_again(now, zone):
    chat = Conversation(zone=zone)
    turn = chat.read("tomorrow at 7", now=now)
    assert Conversation.loads(chat.dumps()).answer("pm", now=turn.clock.now).mentions[0].value.start.hour == 19
