import copy
import json
from datetime import UTC, datetime, timedelta

import pytest

import timereader
from timereader import stamp, unstamp
from timereader._core.zones import zone_names
from timereader.memory import stamp_messages

NOW = "2026-06-10T14:00:00Z"
ZONE = "America/New_York"
PREFIX = "[Wed 2026-06-10 10:00 EDT] "


@pytest.mark.parametrize(
    ("zone", "prefix"),
    [
        (ZONE, PREFIX),
        ("Pacific/Auckland", "[Thu 2026-06-11 02:00 NZST] "),
        ("Asia/Kathmandu", "[Wed 2026-06-10 19:45 UTC+05:45] "),
        ("America/Sao_Paulo", "[Wed 2026-06-10 11:00 UTC-03:00] "),
        ("UTC", "[Wed 2026-06-10 14:00 UTC] "),
        (None, "[Wed 2026-06-10 14:00 UTC, zone unknown] "),
    ],
)
def test_a_stamp_spells_the_send_time_in_the_zone(zone, prefix):
    assert stamp("hi", now="2026-06-10T16:00:59+02:00", zone=zone) == prefix + "hi"


def test_every_zones_stamp_is_known_again():
    for zone in zone_names().values():
        if "/" in zone:
            for now in ("1975-01-15T12:00Z", "2026-01-15T12:00Z", NOW):
                assert unstamp(stamp(" hi", now, zone)) == " hi", zone


@pytest.mark.parametrize(
    "text",
    [PREFIX + "hi", "\ufeff " + PREFIX + "hi", "Current time: 9:00\nRun it", "Run it\r\nCurrent time: Wednesday"],
)
def test_text_that_tells_its_time_is_not_stamped_again(text):
    assert stamp(text, "2027-01-01T00:00Z", "Asia/Tokyo") == text


@pytest.mark.parametrize(
    "text",
    [
        "[2026-06-10 10:00:00] worker died",
        "[Wed 2026-06-10 10:00 ERROR] worker died",
        "[Wed Jun 10 10:00:00 2026] worker died",
        "The page says Current time: 9:00",
        "",
    ],
)
def test_look_alikes_are_stamped_and_survive_unstamp(text):
    assert stamp(text, NOW, ZONE) == PREFIX + text
    assert unstamp(PREFIX + text) == text


def test_unstamp_removes_a_models_echoes():
    assert unstamp(f"{PREFIX}{PREFIX}Sure.\n{PREFIX}Done.") == "Sure.\nDone."


def test_the_reader_takes_no_stamp_for_a_time():
    assert timereader.read(stamp("hello", NOW), NOW, ZONE).status == "none"
    text = stamp("see you tomorrow", NOW, ZONE)
    (mention,) = timereader.read(text, NOW, ZONE).mentions
    assert text[slice(*mention.span)] == "tomorrow"


@pytest.mark.parametrize(
    "reading",
    [
        "9:00",
        "9:00 a.m. EDT",
        "2026-06-10",
        "June 10, 2026",
        "2026-06-10T10:00:00.123-04:00",
        "2026-06-10 14:00:00Z",
        "Wed Jun 10 10:00:00 EDT 2026",
        "10:00 AM on Wednesday, June 10, 2026",
        "Wed Jun 10 2026 10:00:00 GMT-0400 (Eastern Daylight Time)",
        "Wednesday, June 10th, 2026 — 10:00 AM (America/New_York) / 2026-06-10 14:00 UTC",
        "mercredi 10 juin 2026 à 10:00 Europe/Paris",
    ],
)
def test_a_line_that_gives_a_programs_clock_is_skipped(reading):
    turn = timereader.read(f"Current time: {reading}\r\nCall me tomorrow", NOW, ZONE)
    assert [mention.quote for mention in turn.mentions] == ["tomorrow"]


@pytest.mark.parametrize(
    "words",
    [
        "Friday 7pm, new time: Saturday 8pm",
        "Friday 19:00 -> Saturday 20:00",
        "Friday 19:00\nNew time: Saturday 20:00",
        "19:00, but Saturday 8pm is better",
        "June 12, 2026 at 7:00pm, new time: June 13, 2026 at 8:00pm",
    ],
)
def test_a_line_that_gives_a_bookings_current_time_is_heard(words):
    def quotes(label):
        turn = timereader.Conversation(ZONE).observe("user", f"{label}: {words}", NOW)
        return [mention.quote for mention in turn.mentions]

    assert quotes("Current time") == quotes("Booking time") != []


@pytest.mark.parametrize(
    ("origin", "is_stamped"),
    [
        ("chat", True),
        ("gateway", True),
        ("Sub-agent", True),
        ("scheduled", True),
        ("heartbeat", False),
        ("internal", False),
    ],
)
def test_the_origin_decides_unless_the_flag_does(origin, is_stamped):
    assert stamp("hi", NOW, ZONE, origin=origin) == (PREFIX + "hi" if is_stamped else "hi")
    assert stamp("hi", NOW, ZONE, origin=origin, enabled=True) == PREFIX + "hi"
    assert stamp("hi", NOW, ZONE, origin=origin, enabled=False) == "hi"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": None}, "text must be a str"),
        ({"now": "2026-06-10T10:00"}, "no UTC offset"),
        ({"zone": "PST"}, "IANA"),
        ({"origin": "pigeon"}, "unknown origin"),
        ({"enabled": "no"}, "enabled"),
        ({"tz": ZONE}, "unknown option 'tz'"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        stamp(**{"text": "hi", "now": NOW, "zone": ZONE} | arguments)


def test_only_user_turns_are_stamped_and_the_input_is_kept():
    image = {"type": "image", "source": {"type": "base64", "data": "AA=="}}
    result = {"type": "tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": "42"}]}
    picture = {"type": "input_image", "file_id": "1"}
    words, stamped = {"type": "text", "text": "look"}, {"type": "text", "text": PREFIX + "look"}
    cases = [
        ("system", "Be brief.", "Be brief."),
        ("user", "hi", PREFIX + "hi"),
        ("assistant", None, None),
        ("tool", "42", "42"),
        ("user", [result], [result]),
        ("user", [image, words, words], [image, stamped, words]),
        ("user", [result, words], [result, stamped]),
        ("user", [result, image], [result, {"type": "text", "text": PREFIX.strip()}, image]),
        ("user", [picture], [{"type": "input_text", "text": PREFIX.strip()}, picture]),
    ]
    messages = [{"role": role, "content": content, "timestamp": NOW} for role, content, _ in cases]
    before = copy.deepcopy(messages)
    once = stamp_messages(messages, zone=ZONE)
    assert once == [{"role": role, "content": content} for role, _, content in cases]
    assert messages == before
    assert stamp_messages(once, now="2030-01-01T00:00Z", zone="Asia/Tokyo") == once


def test_a_messages_own_keys_win():
    messages = [
        {"role": "user", "content": "a", "timestamp": 1781100000, "zone": "Asia/Tokyo"},
        {"role": "user", "content": "b", "timestamp": NOW, "origin": "heartbeat"},
        {"role": "user", "content": "c", "timestamp": None},
        {"role": "user", "content": "d"},
    ]
    contents = [message["content"] for message in stamp_messages(messages, NOW, ZONE)]
    assert contents == ["[Wed 2026-06-10 23:00 JST] a", "b", "c", PREFIX + "d"]


def test_an_old_turn_never_gets_the_present_time():
    with pytest.raises(ValueError, match=r"messages\[0\].*timestamp"):
        stamp_messages([{"role": "user", "content": "a"}, {"role": "user", "content": "b"}], NOW, ZONE)


def test_a_growing_history_keeps_a_byte_identical_prefix():
    history, previous = [{"role": "system", "content": "Be brief."}], b""
    for turn in range(50):
        sent = datetime(2026, 10, 25, tzinfo=UTC) + timedelta(hours=7 * turn)  # across a clock change
        history.append({"role": "user", "content": f"question {turn}", "timestamp": sent})
        request = json.dumps(stamp_messages(history, now=sent, zone=ZONE)).encode().removesuffix(b"]")
        assert request.startswith(previous)
        previous = request
        history.append({"role": "assistant", "content": f"answer {turn}"})
    assert (previous.count(b" EDT] "), previous.count(b" EST] ")) == (25, 25)
