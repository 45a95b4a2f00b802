"""Each ambiguity under each preset, what is recorded of it, and policy files."""

from pathlib import Path

import pytest
from notation import reading_of

from timereader import Conversation, Policy, read
from timereader._settle.policy import as_policy

NOW = "2026-06-10T10:00:00-04:00"
NY = "America/New_York"
PRESETS = ("careful", "booking", "history", "unattended")
ASK = None
# The words, when they are said, what is asked about, and the start under each preset.
TABLE = [
    (
        "04/07/2027",
        NOW,
        "date_order",
        [ASK, "2027-04-07T00:00-04:00", "2027-04-07T00:00-04:00", "2027-04-07T00:00-04:00"],
    ),
    ("February 12", NOW, "year", [ASK, "2027-02-12T00:00-05:00", "2026-02-12T00:00-05:00", "2026-02-12T00:00-05:00"]),
    ("we will go on February 12", NOW, "year", ["2027-02-12T00:00-05:00"] * 4),
    ("Friday", NOW, "which_one", [ASK, "2026-06-12T00:00-04:00", "2026-06-05T00:00-04:00", "2026-06-12T00:00-04:00"]),
    ("we went on Friday", NOW, "which_one", ["2026-06-05T00:00-04:00"] * 4),
    (
        "Wednesday",
        NOW,
        "which_one",
        [ASK, "2026-06-17T00:00-04:00", "2026-06-10T00:00-04:00", "2026-06-10T00:00-04:00"],
    ),
    ("the 10th", NOW, "which_one", ["2026-06-10T00:00-04:00"] * 4),
    ("9am", NOW, "day", [ASK, "2026-06-11T09:00-04:00", "2026-06-10T09:00-04:00", "2026-06-10T09:00-04:00"]),
    (
        "9:15 pm",
        NOW,
        "day",
        ["2026-06-10T21:15-04:00", "2026-06-10T21:15-04:00", "2026-06-09T21:15-04:00", "2026-06-10T21:15-04:00"],
    ),
    ("today at 8", NOW, "meridiem", [ASK, ASK, "2026-06-10T08:00-04:00", "2026-06-10T08:00-04:00"]),
    ("yesterday at 3", NOW, "meridiem", [ASK, ASK, ASK, "2026-06-09T15:00-04:00"]),
    ("next Friday", NOW, "next_weekday", [ASK, ASK, ASK, "2026-06-12T00:00-04:00"]),
    ("last Monday", NOW, "next_weekday", [ASK, ASK, ASK, "2026-06-08T00:00-04:00"]),
    ("tomorrow", "2026-06-10T03:59:00-04:00", "small_hours", [ASK, ASK, ASK, "2026-06-11T00:00-04:00"]),
    ("tomorrow", "2026-06-10T04:00:00-04:00", "small_hours", ["2026-06-11T00:00-04:00"] * 4),
    ("tomorrow 4pm IST", NOW, "zone_abbreviation", [ASK, ASK, ASK, "2026-06-11T16:00+05:30"]),
    ("1 July 2026 9am PST", NOW, "off_season_zone", [ASK, *["2026-07-01T09:00-07:00"] * 3]),
    ("14 March 2027 2:30am", NOW, "clock_change", [ASK, ASK, ASK, "2027-03-14T03:30-04:00"]),
    ("1 November 2026 1:30am", NOW, "clock_change", [ASK, ASK, ASK, "2026-11-01T01:30-04:00"]),
    ("Monday 17 June 2026", NOW, "weekday_conflict", [ASK, ASK, ASK, "2026-06-17T00:00-04:00"]),
    ("12 June 2026 at midnight", NOW, "midnight", [ASK, *["2026-06-13T00:00-04:00"] * 3]),
    ("12 June 2026 3pm in Tokyo", NOW, "place", [ASK, ASK, ASK, "2026-06-12T15:00+09:00"]),
]


@pytest.mark.parametrize(("text", "now", "about", "starts"), TABLE)
@pytest.mark.parametrize("preset", PRESETS)
def test_each_ambiguity_under_each_preset(text, now, about, starts, preset):
    turn = read(text, now=now, zone=NY, locale="en-US", policy=preset)
    mention, expected = turn.mentions[0], starts[PRESETS.index(preset)]
    if expected is ASK:
        assert (turn.ask.about, mention.value) == (about, None)
    else:
        assert mention.value.start.isoformat(timespec="minutes") == expected
        if starts[0] is ASK:
            assert any(each.about == about and each.removed for each in mention.assumed)


@pytest.mark.parametrize(
    "text", ["25/07/2027", "Friday 12 February", "Sunday 04/07/2027", "tomorrow 4 to 6 pm", "since Monday"]
)
def test_evidence_in_the_text_is_no_assumption(text):
    mention = read(text, now=NOW, zone=NY, locale="en-US").mentions[0]
    assert (mention.status, mention.assumed) == ("resolved", ())


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("04/07/2027", {"locale": "en"}, "ask 2027-04-07 or 2027-07-04"),
        ("04/07/2027", {"locale": "en", "policy": "unattended"}, "2027-04-07"),
        ("04/07/2027", {"locale": "EN_gb"}, "2027-07-04"),
        ("04/07/2027", {"locale": "en-BR"}, "2027-07-04"),
        ("04/07/2027", {"locale": "en-XX"}, "ask 2027-04-07 or 2027-07-04"),
        ("04/07/2027", {"locale": "fr-CA"}, "ask 2027-04-07 or 2027-07-04"),
        ("Koningsdag 2025", {"locale": "nl"}, "2025-04-26"),
        ("04/07/27", {"policy": Policy(date_order="YMD")}, "2004-07-27"),
        ("04/07/2027", {"policy": Policy(date_order="dmy")}, "2027-07-04"),
        ("December 5", {"policy": Policy(year="current")}, "2026-12-05"),
        ("February 12", {"policy": Policy(year="current")}, "2026-02-12"),
        ("last week", {"locale": "en-GB"}, "2026-06-01..2026-06-08"),
        ("last week", {"policy": Policy(week_start="mon")}, "2026-06-01..2026-06-08"),
        (
            "tomorrow evening",
            {"policy": Policy(day_parts={"evening": "18:30-23:00"})},
            "2026-06-11 18:30..2026-06-11 23:00",
        ),
        ("by EOD", {"policy": Policy(day_parts={"end_of_day": "18:00"})}, "..2026-06-10 18:00"),
        ("this weekend", {"policy": Policy(weekend=["fri", "sat"])}, "2026-06-12..2026-06-14"),
        ("this weekend", {"locale": "en-IL"}, "2026-06-12..2026-06-14"),
        ("FY27", {"policy": Policy(fiscal_year_start=10)}, "2026-10-01..2027-10-01"),
        ("Q2 FY27", {"policy": Policy(fiscal_year_start=4, fiscal_year_named_by="start")}, "2027-07-01..2027-10-01"),
        ("last fiscal year", {"policy": Policy(fiscal_year_start=7)}, "2024-07-01..2025-07-01"),
        ("2 days before Launch Day", {"policy": Policy(names={"launch day": "2026-09-01"})}, "2026-08-30"),
        ("launch day at 9am", {"policy": Policy(names={"Launch Day": "2026-09-01"})}, "2026-09-01 09:00"),
        ("the freeze", {"policy": Policy(names={"the freeze": "2026-12-20/2027-01-03"})}, "2026-12-20..2027-01-04"),
        ("tomorrow", {"policy": Policy(confirm="always")}, "ask 2026-06-11"),
        ("Thanksgiving 2026", {"locale": "en"}, "ask 2026-10-12 or 2026-11-26"),
        ("Thanksgiving 2026", {"locale": "en-CA"}, "2026-10-12"),
        ("Christmas 2026", {"locale": "en"}, "2026-12-25"),
        ("summer 2027", {"zone": "Australia/Sydney"}, "ask 2026-12-01..2027-03-01 or 2027-12-01..2028-03-01"),
        ("next winter", {"zone": "Australia/Sydney"}, "2027-06-01..2027-09-01"),
        ("in 7 business days", {}, "2026-06-22"),
        ("in 7 business days", {"locale": "en-GB"}, "2026-06-19"),
        ("tomorrow 4pm CST", {"zone": "Asia/Shanghai"}, "2026-06-11 16:00"),
    ],
)
def test_regions_and_fields(text, settings, expected):
    assert reading_of(text, **settings) == expected


def test_a_holiday_of_an_unknown_region_is_answered_by_country():
    chat = Conversation(zone=NY, policy="booking")
    assert chat.read("Thanksgiving", now=NOW).ask.about == "region"
    assert str(chat.answer("Canada").mentions[0].value.start.date()) == "2026-10-12"


def test_a_version_1_policy_file_loads():
    policy = Policy.load(Path(__file__).parent / "fixtures" / "policy-v1.toml")
    assert policy == Policy.preset(
        "booking",
        date_order="DMY",
        weekend=("fri", "sat"),
        fiscal_year_start=4,
        day_parts={"evening": "18:00-22:00"},
        names={"launch day": "2026-09-01"},
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_policy_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "p.toml").write_bytes('\r\nyear = "Next"\r\n'.encode(encoding))
    assert Policy.load(tmp_path / "p.toml") == Policy(year="next")


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ('yaer = "next"', "yaer: unknown field .did you mean 'year'"),
        ('year = "soon"', "year: .* not 'soon'"),
        ("year = ", "p.toml"),
        ("version = 2", "version 2"),
        ('extends = "bold"', "bold"),
        ('[day_parts]\nevening = "late"', "'late' is not a time"),
        ('[day_parts]\nevenin = "18:00"', "did you mean 'evening'"),
        ('[names]\nlaunch = "someday"', "'someday' is not an ISO date"),
    ],
)
def test_a_bad_policy_file_names_the_cause(tmp_path, content, named):
    (tmp_path / "p.toml").write_text(content)
    with pytest.raises(ValueError, match=named):
        Policy.load(tmp_path / "p.toml")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tomorrow 3pm GMT-5", "2026-06-11 16:00"),
        ("tomorrow 3pm +0530", "2026-06-11 05:30"),
        ("tomorrow 3pm (Berlin)", "2026-06-11 09:00"),
        ("tomorrow 3pm, Pacific", "2026-06-11 18:00"),
        ("All times UTC: tomorrow 3pm", "ask 2026-06-11 11:00 or 2026-06-11 15:00"),
        ("tomorrow at 3pm. That's London time.", "ask 2026-06-11 10:00 or 2026-06-11 15:00"),
        ("Times are UTC+5:30. Call tomorrow at 3pm", "ask 2026-06-11 05:30 or 2026-06-11 15:00"),
        ("tomorrow 3pm Narnia time", "unreadable partial"),
        ("See you tomorrow at 3pm Ben.", "2026-06-11 15:00"),
        ("CT scan tomorrow at 3pm, if there is time", "2026-06-11 15:00"),
    ],
)
def test_a_zone_said_is_never_dropped(text, expected):
    assert reading_of(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Holi 2026", "2026-03-04"),
        ("Hanukkah 2025", "2025-12-15..2025-12-23"),
        ("tomorrow from 3 to 18:00", "2026-06-11 15:00..2026-06-11 18:00"),
        ("Eid al-Fitr 2026", "2026-03-20"),
        (
            "first week of October 2026",
            "ask 2026-09-27..2026-10-04 or 2026-10-01..2026-10-08 or 2026-10-04..2026-10-11",
        ),
        ("last weekend of October 2026", "ask 2026-10-24..2026-10-26 or 2026-10-31..2026-11-02"),
        ("2 hours after 1am on March 8 2026", "2026-03-08 04:00"),
        ("the next 2 weekends", "2026-06-13..2026-06-22"),
        ("end of June to beginning of July", "about 2026-06-21..2026-07-11"),
        ("next February 29", "2028-02-29"),
        ("in 2 months on the 5th", "2026-08-05"),
        ("after midnight", "2026-06-11.."),
        ("every Friday at midnight", "FREQ=WEEKLY;BYDAY=SA;BYHOUR=0;BYMINUTE=0 from 2026-06-13"),
        ("every 15th and 30th", "FREQ=MONTHLY;BYMONTHDAY=15,30 from 2026-06-15"),
        ("Current time: 10:00. Call me tomorrow", "2026-06-11"),
    ],
)
def test_calendar_edges(text, expected):
    assert reading_of(text) == expected


@pytest.mark.parametrize("preset", PRESETS)
def test_the_preset_files_are_valid(preset):
    assert as_policy(preset) == Policy.preset(preset)
