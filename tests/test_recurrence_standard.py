"""Rules that we emit, held against dateutil, and rules that a model sends, held against RFC 5545."""

from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from timereader import Conversation, read
from timereader._core import rrules
from timereader._core.zones import load_zone
from timereader.tools import Recurrence, Tool, check

NOW = "2026-06-10T10:00:00-04:00"
NY = "America/New_York"


def repeat(text, now=NOW, zone=NY, locale="en-US"):
    return read(text, now=now, zone=zone, locale=locale, policy="booking").mentions[0].value


def by_dateutil(value, count):
    """With tzdata's zones, since the host's may be older. RFC 5545 counts an instant that comes twice once."""
    return sorted({each.astimezone(UTC) for each in islice(rrulestr(value.rrule, tzids=load_zone), count)})


def in_utc(value, count):
    assert value.occurrences(count) == by_dateutil(value, count)
    return [f"{each.astimezone(UTC):%m-%d %H:%M}" for each in value.occurrences(count)]


RULES = st.sampled_from(
    ["every 6 hours", "every 45 minutes", "every 90 seconds", "every 45 minutes on Sundays", "every day",
     "every 2 hours from 1am to 5am", "every 20 minutes from 1am to 4am", "every day at 2:30am", "daily at 1:30am",
     "every 3 days at midnight", "every Monday at 9am", "every other Sunday and Tuesday at 9am", "every other weekend",
     "weekdays at 9am and 5pm", "every month", "every 5 months", "every year", "the last Friday of each month at 4pm",
     "the 31st of every month", "the first business day of every month", "every year on February 29",
     "the last day of each quarter", "every 2 years"]
)  # fmt: skip
ZONES_SAID = st.sampled_from(["", "", " UTC+2", " UTC-11", " UTC+5:30", " Tokyo time", " PT", " UTC"])
ENDS = st.sampled_from(["", "", " until December", ", 7 times", " for 3 weeks", ", 30 times until November 2"])
ZONES = st.sampled_from([NY, "Japan", "Eire", "UTC", "Australia/Lord_Howe", "America/Santiago", "Europe/Berlin"])
EVES = st.sampled_from(["2026-03-07", "2026-03-28", "2026-04-04", "2026-09-05", "2026-10-03", "2026-10-31"])


@settings(max_examples=max(400, settings().max_examples))
@given(RULES, ZONES_SAID, ENDS, ZONES, EVES, st.integers(0, 48 * 60), st.integers(0, 39))
def test_dateutil_expands_every_rule_to_our_occurrences(rule, said, end, zone, eve, minutes, skipped):
    now = datetime.fromisoformat(f"{eve}T00:00Z") + timedelta(minutes=minutes)
    turn = read(rule + said * rule.endswith("m") + end, now=now, zone=zone, policy="booking")
    for value in (each for mention in turn.mentions for each in mention.candidates if each.rrule):
        ours = value.occurrences(40)
        assert ours == by_dateutil(value, 60)[:40]
        assert ours[0] == value.start
        if skipped < len(ours):
            assert value.occurrences(39 - skipped, after=ours[skipped]) == ours[skipped + 1 :]


@pytest.mark.parametrize(
    ("said", "zone", "name", "first"),
    [("UTC+2", NY, "Etc/GMT-2", "06-15 07:00"), ("UTC-11", NY, "Etc/GMT+11", "06-15 20:00"),
     ("UTC+5:30", NY, "Asia/Kolkata", "06-15 03:30"), ("", "Japan", "Japan", "06-15 00:00")],
)  # fmt: skip
def test_a_rule_keeps_a_zone_that_has_no_city(said, zone, name, first):
    value = repeat(f"every Monday at 9am {said} until July", zone=zone)
    assert value.rrule.startswith(f"DTSTART;TZID={name}:20260615T090000\n")
    assert (in_utc(value, 20)[0], len(list(rrulestr(value.rrule)))) == (first, 7)


def test_an_offset_that_no_zone_keeps_is_asked_about():
    assert read("every Monday at 9am UTC-3:30", now=NOW, zone=NY).mentions[0].reason == "unsupported"


@pytest.mark.parametrize(
    ("text", "locale", "days"),
    [("every other Sunday and Thursday", "en-US", [11, 21, 25]),
     ("every other Sunday and Thursday", "en-GB", [11, 14, 25]),
     ("every other Saturday and Thursday", "en-US", [11, 13, 25]), ("every other weekend", "en-US", [13, 14, 27])],
)  # fmt: skip
def test_the_week_of_a_rule_starts_as_the_regions_does(text, locale, days):
    assert [int(each[3:5]) for each in in_utc(repeat(text, locale=locale), 3)] == days


@pytest.mark.parametrize(("times", "last"), [(10, "06-15 13:00"), (5, "06-15 13:00"), (3, "06-13 13:00")])
def test_of_a_count_and_an_end_the_first_holds(times, last):
    value = repeat(f"every day at 9am {times} times until June 15")
    assert in_utc(value, 20)[-1] == last
    assert ("COUNT" in value.rrule) != ("UNTIL" in value.rrule)


def test_elapsed_hours_agree_across_a_clock_change():
    value = repeat("every 6 hours", now="2026-10-31T20:00:00-04:00")
    assert in_utc(value, 3) == ["11-01 00:00", "11-01 06:00", "11-01 12:00"]


def test_elapsed_time_said_in_a_repeated_hour_starts_then():
    assert in_utc(repeat("every 10 minutes", now="2026-11-01T01:30:00-05:00"), 1) == ["11-01 06:30"]


@pytest.fixture
def walked(monkeypatch):
    """Every wall time that dateutil was made to produce."""
    seen, wall_times = [], rrules.wall_times
    monkeypatch.setattr(rrules, "wall_times", lambda *rule: (seen.append(each) or each for each in wall_times(*rule)))
    return seen


@pytest.mark.parametrize(
    ("text", "first"),
    [("every minute", "01-01 00:01"), ("every minute on Mondays", "01-03 05:00"), ("every day at 9am", "01-01 14:00"),
     ("every month", "01-10 05:00"), ("every year", "06-10 04:00"), ("the last Friday of each month", "01-28 05:00")],
)  # fmt: skip
def test_the_work_does_not_depend_on_the_distance(text, first, walked):
    (found,) = repeat(text).occurrences(1, after="8000-01-01T00:00:00Z")
    assert f"{found.astimezone(UTC):%Y %m-%d %H:%M}" == f"8000 {first}"
    assert len(walked) < 5


@pytest.mark.parametrize("text", ["every minute since 2020", "every 10 seconds on weekdays since 2020"])
def test_the_gate_does_not_walk_an_old_rule(text, walked):
    chat = Conversation(zone=NY)
    chat.read(f"it failed {text}", now=NOW)
    tool = Tool.from_schema("get_logs", {"properties": {"date": {"type": "string"}}})
    assert check(chat, tool, {"date": "2019-06-04"}, now=NOW).action == "refuse"
    assert check(chat, tool, {"date": "2026-06-09"}, now=NOW).action == "run"
    assert len(walked) < 50


TOOLS = [
    Tool.from_schema("add", {"properties": {"rrule": {"type": "string"}}}),
    Tool.from_schema("add", {"properties": {"recurrence": {"type": "string"}}}),
    Tool("add", Recurrence("rrule")),
]


def decided(said, tool, rule):
    chat = Conversation(zone=NY, policy="booking")
    chat.read(said, now=NOW)
    return check(chat, tool, {"rrule" if tool.times else "recurrence": rule}, now=NOW)


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(
    ("rule", "cause"),
    [("FREQ=WEEKLY;BYDAY=MO;INTERVAL=0", "INTERVAL"), ("FREQ=WEEKLY;COUNT=3;UNTIL=20260801", "both COUNT and UNTIL"),
     ("DTSTART:soon\nRRULE:FREQ=WEEKLY;BYDAY=MO", "cannot be read"), ("FREQ=WEEKLY;UNTIL=" + "9" * 30, "no date"),
     ("DTSTART:20261345T090000\nRRULE:FREQ=WEEKLY", "no date"), ("FREQ=YEARLY;BYMONTH=13", "BYMONTH must"),
     ("FREQ=MONTHLY;BYMONTHDAY=0", "BYMONTHDAY must"), ("FREQ=HOURLY;BYMINUTE=75", "BYMINUTE must"),
     ("DTSTART;TZID=Mars/Olympus:20260615T090000\nRRULE:FREQ=WEEKLY", "no zone")],
)  # fmt: skip
def test_a_faulty_rule_is_refused_with_its_cause(tool, rule, cause):
    decision = decided("every Monday", tool, rule)
    assert (decision.action, cause in decision.message) == ("refuse", True), decision.message


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(
    ("said", "rule"),
    [("every Monday", "DTSTART;VALUE=DATE:20260615\nRRULE:FREQ=WEEKLY;BYDAY=MO"),
     ("every Monday at 9am", "DTSTART;TZID=US/Eastern:20260615T090000\nRRULE:FREQ=WEEKLY;BYDAY=MO"),
     ("every Monday at 9am", "DTSTART;TZID=EST5EDT:20260615T090000\nRRULE:FREQ=WEEKLY;BYDAY=MO"),
     ("every Monday at 9am", "RRULE:BYMINUTE=0;BYDAY=MO;BYHOUR=9;FREQ=WEEKLY"),
     ("every Monday at 9am", "RRULE:FREQ=WEEKLY\nDTSTART;VALUE=DATE-TIME;TZID=America/New_York:20260615T090000"),
     ("every 2 hours from 9am to 2pm", "FREQ=HOURLY;INTERVAL=2;BYHOUR=9,11,13;BYMINUTE=0"),
     ("every 6 hours", "DTSTART:20260610T140000Z\nRRULE:FREQ=HOURLY;INTERVAL=6"),
     ("every 6 hours", "DTSTART;TZID=America/New_York:20260610T100000\nRRULE:FREQ=HOURLY;INTERVAL=6")],
)  # fmt: skip
def test_a_valid_rule_runs_however_it_is_spelled(tool, said, rule):
    decision = decided(said, tool, rule)
    assert (decision.action, decision.unchecked) == ("run", ()), decision.message


def test_the_end_of_9999_is_a_valid_end():
    rule = "FREQ=WEEKLY;BYDAY=MO;UNTIL=99991231T235959Z"
    assert decided("every Monday", TOOLS[1], rule).action == "run"
    assert decided("every Monday until July", TOOLS[1], rule).code == "conflict"


def test_a_start_after_the_rule_is_not_lost():
    start = 'DTSTART;TZID="Eastern Standard Time":20260615T090000'
    rule = f"RRULE:FREQ=WEEKLY\n{start}"
    assert decided("hello", TOOLS[2], rule).arguments == {"rrule": rule}
