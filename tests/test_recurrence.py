"""Rules that other software can read, and their occurrences."""

from itertools import islice

import pytest
from dateutil.rrule import rrulestr

from timereader import read

NY = "America/New_York"


def repeat(text, now="2026-10-20T10:00:00-04:00"):
    return read(text, now=now, zone=NY, locale="en-US", policy="booking").mentions[0].value


def spelled(instants):
    return [instant.isoformat(timespec="minutes") for instant in instants]


def test_a_rule_keeps_its_wall_time_across_a_clock_change():
    value = repeat("every other Tuesday at 9am")
    expected = ["2026-10-27T09:00-04:00", "2026-11-10T09:00-05:00", "2026-11-24T09:00-05:00"]
    assert spelled(value.occurrences(3)) == expected
    assert spelled(islice(rrulestr(value.rrule), 3)) == expected


def test_occurrences_stop_at_the_limit_and_can_start_later():
    value = repeat("weekdays at 18:00 until Friday")
    assert [instant.day for instant in value.occurrences(50)] == [20, 21, 22, 23]
    assert [instant.day for instant in value.occurrences(50, after="2026-10-21T18:00:00-04:00")] == [22, 23]
    assert len(repeat("weekly for 6 weeks").occurrences(50)) == 6
    assert len(repeat("every Monday at 8am, 4 times").occurrences(50)) == 4


def test_a_skipped_wall_time_occurs_once_after_the_gap():
    value = repeat("every day at 2:30am", now="2027-03-13T10:00:00-05:00")
    assert spelled(value.occurrences(2)) == ["2027-03-14T03:30-04:00", "2027-03-15T02:30-04:00"]


def test_hours_are_elapsed_time():
    value = repeat("every 2 hours", now="2026-11-01T00:00:00-04:00")
    assert spelled(value.occurrences(2)) == ["2026-11-01T00:00-04:00", "2026-11-01T01:00-05:00"]


def test_the_zone_said_is_the_rules_zone():
    assert repeat("every Friday at 4pm London time").rrule.startswith("DTSTART;TZID=Europe/London:20261023T160000\n")


def test_only_a_repeat_has_occurrences():
    with pytest.raises(ValueError, match="only a repeat"):
        repeat("tomorrow").occurrences()


def test_a_daily_deadline_at_midnight_ends_its_day():
    value = repeat("every Friday by midnight")
    assert spelled([value.start, value.end]) == ["2026-10-23T00:00-04:00", "2026-10-24T00:00-04:00"]


def test_limits_said_as_a_length_or_before_the_time_of_day():
    assert len(repeat("every 15 minutes for the next 2 hours").occurrences(50)) == 8
    assert spelled(repeat("daily until Thursday at 9am").occurrences(50)) == [
        "2026-10-21T09:00-04:00",
        "2026-10-22T09:00-04:00",
    ]


def test_a_rule_that_can_never_occur_is_asked_about():
    assert repeat("the first Monday of every month on Thursday") is None


def test_a_recurrence_keeps_the_length_of_each_occurrence():
    turn = read("every Monday at 9:30am for 15 minutes", now="2026-06-10T10:00:00Z", zone="UTC", locale="en")
    value = turn.mentions[0].value
    assert (f"{value.start:%d %H:%M}", f"{value.end:%d %H:%M}") == ("15 09:30", "15 09:45")
