"""From a parts tree to a time, with no language in between.

Unless a case says otherwise, it is Wednesday 10 June 2026, 10:00, in New York. Clocks there go forward on
8 March and back on 1 November.
"""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import islice
from typing import get_args, get_type_hints
from zoneinfo import ZoneInfo

import pytest
from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr
from hypothesis import given
from hypothesis import strategies as st
from notation import WEDNESDAY, spell_turn

import timereader
from timereader import parts as p
from timereader.readers import Reading

NY = "America/New_York"
PRESETS = ("careful", "booking", "history", "unattended")
NOW, EARLIER = p.Now(), p.Earlier()
MON, TUE, WED, THU, FRI, SAT, SUN = map(p.Weekday, range(1, 8))
YESTERDAY, TODAY, TOMORROW = (p.Rel("day", offset) for offset in (-1, 0, 1))
JUNE, JULY, JULY_15 = p.Date(2026, 6), p.Date(2026, 7), p.Date(2026, 7, 15)
MORNING, AFTERNOON, EVENING = map(p.DayPart, ("morning", "afternoon", "evening"))
HOUR, DAY, MONTH = (p.Duration(1, unit) for unit in ("hour", "day", "month"))
PART_CLASSES = get_args(get_args(p.Part)[0])


@dataclass
class TreeReader:
    """Reads each message as the next of its trees."""

    trees: list
    tense: str | None = None
    id = "trees"
    version = "1"
    locale = "*"
    kind = "rule"

    def read(self, text, locale):
        return [Reading(text, 0, self.trees.pop(0), self.tense)]


def read(tree, now=WEDNESDAY, zone=NY, locale="en-US", policy="careful", tense=None):
    sent = datetime.fromisoformat(now)
    sent = sent if sent.tzinfo else sent.replace(tzinfo=ZoneInfo(zone))
    return timereader.read("words", now=sent, zone=zone, locale=locale, policy=policy, reader=TreeReader([tree], tense))


def both(*parts):
    return p.Within(parts)


def at(hour, minute=None):
    return p.Clock(hour, minute, meridiem="24h")


def window(value):
    return "/".join(edge.isoformat(timespec="minutes") for edge in (value.start, value.end))


DATES = [
    (JULY_15, "2026-07-15"),
    (p.Date(2026, 12), "2026-12-01..2027-01-01"),
    (p.Date(2027), "2027-01-01..2028-01-01"),
    (p.Date(None, 6, 10), "2026-06-10"),
    (p.Date(None, 6, 9), "ask 2026-06-09 or 2027-06-09"),
    (p.Date(None, 6), "2026-06-01..2026-07-01"),
    (p.Date(day=31), "ask 2026-05-31 or 2026-07-31"),
    (p.Date(46, 1, 2), "2046-01-02"),
    (p.Date(47, 1, 2), "1947-01-02"),
    (p.Date(2026, 4, 31), "unreadable no_such_date"),
    (p.CalendarDate("chinese", 1, 1, 2027), "2027-02-06"),
    (p.CalendarDate("korean", 1, 1, 2027), "2027-02-07"),
    (p.CalendarDate("vietnamese", 1, 1, 2007), "2007-02-17"),
    (p.CalendarDate("chinese", 1, 1, 2007), "2007-02-18"),
    (p.CalendarDate("hijri", 10, 1, 1445), "about 2024-04-10"),
    (p.CalendarDate("vietnamese", 12, 30, 2025), "unreadable no_such_date"),
    (p.CalendarDate("vietnamese", 3, 1, 2026, in_leap_month=True), "unreadable no_such_date"),
    (p.CalendarDate("korean", 3, 1, 2026, in_leap_month=True), "unreadable no_such_date"),
    (p.CalendarDate("hijri", 1, 1, 2026), "unreadable out_of_range"),
    (p.NumericDate((4, 7, 2027)), "ask 2027-04-07 or 2027-07-04"),
    (p.NumericDate((13, 12, 2027)), "2027-12-13"),
    (p.NumericDate((12, 31, 2027)), "2027-12-31"),
    (p.NumericDate((7, 7, 2027)), "2027-07-07"),
    (p.NumericDate((2027, 4, 7)), "2027-04-07"),
    (p.NumericDate((13, 13)), "unreadable no_such_date"),
    (SUN, "ask 2026-06-07 or 2026-06-14"),
    (WED, "ask 2026-06-03 or 2026-06-10 or 2026-06-17"),
    (p.Weekend(), "ask 2026-06-06..2026-06-08 or 2026-06-13..2026-06-15"),
    (p.Named("christmas"), "ask 2025-12-25 or 2026-12-25"),
    (both(p.Named("thanksgiving"), p.Date(2026)), "2026-11-26"),
    (both(p.Named("easter"), p.Date(2027)), "2027-03-28"),
    (p.Named("summer"), "2026-06-01..2026-09-01"),
    (p.Named("winter"), "ask 2025-12-01..2026-03-01 or 2026-12-01..2027-03-01"),
    (both(p.Numbered("quarter", 4), p.Date(2026)), "2026-10-01..2027-01-01"),
    (p.Numbered("half_year", 1), "2026-01-01..2026-07-01"),
    (p.Numbered("week", 24), "2026-06-08..2026-06-15"),
    (p.Numbered("week", 53), "ask 2020-12-28..2021-01-04 or 2026-12-28..2027-01-04"),
    (both(p.Numbered("week", 52), p.Date(2025)), "2025-12-22..2025-12-29"),
    (both(p.Numbered("week", 53), p.Date(2025)), "unreadable no_such_date"),
    (p.Numbered("decade", 90), "1990-01-01..2000-01-01"),
    (p.Numbered("decade", 30), "1930-01-01..1940-01-01"),
    (p.Numbered("century", 21), "2000-01-01..2100-01-01"),
    (p.Numbered("quarter", 5), "unreadable no_such_date"),
]
STEPS = [
    (NOW, "2026-06-10 10:00"),
    (YESTERDAY, "2026-06-09"),
    (p.Rel("hour", 1), "2026-06-10 11:00..2026-06-10 12:00"),
    (p.Rel("week", -1), "2026-05-31..2026-06-07"),
    (p.Rel("weekend", 0), "2026-06-13..2026-06-15"),
    (p.Rel("month", 7), "2027-01-01..2027-02-01"),
    (p.Rel("quarter", -2), "2025-10-01..2026-01-01"),
    (p.Rel("business_day", 3), "2026-06-15"),
    (p.Step("this", FRI), "2026-06-12"),
    (p.Step("coming", WED), "2026-06-17"),
    (p.Step("coming", THU), "2026-06-11"),
    (p.Step("past", TUE), "2026-06-09"),
    (p.Step("next", MON), "2026-06-15"),
    (p.Step("next", FRI), "ask 2026-06-12 or 2026-06-19"),
    (p.Step("last", MON), "ask 2026-06-01 or 2026-06-08"),
    (p.Step("past", FRI, 3), "2026-05-22"),
    # 15 July is a Wednesday: the days that touch it count, and it does not.
    (p.Step("past", TUE, anchor=JULY_15), "2026-07-14"),
    (p.Step("past", WED, anchor=JULY_15), "2026-07-08"),
    (p.Step("coming", WED, anchor=JULY_15), "2026-07-22"),
    (p.Step("coming", THU, anchor=JULY_15), "2026-07-16"),
    (p.Step("coming", THU, 2, JULY_15), "2026-07-23"),
]
PERIODS = [
    (both(p.Nth(3, TUE), p.Rel("month", 1)), "2026-07-21"),
    (both(p.Nth(1, WED), JULY), "2026-07-01"),
    (both(p.Nth(-1, FRI), JULY), "2026-07-31"),
    (both(p.Nth(5, FRI), JUNE), "unreadable no_such_date"),
    (both(p.Nth(-1, "day", 3), JUNE), "2026-06-28..2026-07-01"),
    (both(p.Nth(1, "business_day"), p.Date(2027, 1)), "2027-01-04"),
    (both(p.Nth(1, "weekend"), JULY), "2026-07-04..2026-07-06"),
    (both(p.Nth(2, "week"), JUNE), "2026-06-07..2026-06-14"),
    (both(p.Nth(-1, "month"), p.Date(2026)), "2026-12-01..2027-01-01"),
    (both(p.Nth(-1, "hour", 2), JULY_15), "2026-07-15 22:00..2026-07-16"),
    (p.Nth(1, MON), "ask 2026-06-01 or 2026-07-06"),
    (p.Portion("early", JULY), "about 2026-07-01..2026-07-11"),
    (p.Portion("late", JULY), "about 2026-07-21..2026-08-01"),
    (p.Portion("second_half", p.Date(2027)), "2027-07-01..2028-01-01"),
    (p.Portion("rest", TODAY), "2026-06-10 10:00..2026-06-11"),
    (p.Portion("so_far", p.Rel("year", 0)), "2026-01-01..2026-06-10 10:00"),
    (p.Enclosing("week", JULY_15), "2026-07-12..2026-07-19"),
    (p.Enclosing("quarter", p.Date(2026, 9, 30)), "2026-07-01..2026-10-01"),
    (p.Enclosing("weekend", p.Date(2026, 7, 13)), "2026-07-11..2026-07-13"),
    (both(FRI, p.Rel("week", 1), at(9)), "2026-06-19 09:00"),
    (both(at(9), p.Rel("week", 1), FRI), "2026-06-19 09:00"),
    (both(WED, JULY_15), "2026-07-15"),
    (both(MON, JULY_15), "ask 2026-07-13 or 2026-07-15"),
]
TIMES_OF_DAY = [
    (at(21, 15), "2026-06-10 21:15"),
    (at(10), "2026-06-10 10:00"),
    (at(9, 59), "ask 2026-06-10 09:59 or 2026-06-11 09:59"),
    (both(TOMORROW, p.Clock(7)), "ask 2026-06-11 07:00 or 2026-06-11 19:00"),
    (both(JULY_15, p.Clock(12, 30, meridiem="am")), "2026-07-15 00:30"),
    (both(JULY_15, p.Clock(12, 30, meridiem="pm")), "2026-07-15 12:30"),
    (both(JULY_15, p.Clock(23, 59, 59)), "2026-07-15 23:59:59"),
    (both(p.Date(2026, 12, 31), p.Clock(25)), "2027-01-01 01:00"),
    (p.Clock(15, meridiem="am"), "unreadable no_such_time"),
    (both(TOMORROW, MORNING), "2026-06-11 06:00..2026-06-11 12:00"),
    (both(TOMORROW, p.DayPart("night")), "2026-06-11 20:00..2026-06-12 06:00"),
    (both(TOMORROW, EVENING, p.Clock(7)), "2026-06-11 19:00"),
    (both(TODAY, p.DayPart("tonight"), p.Clock(2)), "2026-06-11 02:00"),
    (both(TOMORROW, p.DayPart("midnight")), "ask 2026-06-11 00:00 or 2026-06-12 00:00"),
    (both(TOMORROW, p.Portion("first_half", MORNING)), "about 2026-06-11 06:00..2026-06-11 09:00"),
    (both(TOMORROW, p.ClockOf(NOW)), "2026-06-11 10:00"),
    (both(TOMORROW, p.Bound("after", AFTERNOON)), "2026-06-11 17:00..2026-06-12"),
    (both(TOMORROW, p.Bound("from", AFTERNOON)), "2026-06-11 12:00..2026-06-12"),
    (both(TOMORROW, p.Bound("before", AFTERNOON)), "2026-06-11..2026-06-11 12:00"),
    (both(TOMORROW, p.Bound("until", AFTERNOON)), "2026-06-11..2026-06-11 17:00"),
    (both(TOMORROW, p.Bound("after", at(14)), p.Bound("before", at(17))), "2026-06-11 14:00..2026-06-11 17:00"),
    (both(TOMORROW, p.Shift(p.DayPart("lunch"), HOUR)), "2026-06-11 15:00"),
    (both(TOMORROW, p.Shift(p.DayPart("lunch"), HOUR, -1)), "2026-06-11 11:00"),
    (both(TOMORROW, at(14), at(15)), "unreadable conflict"),
]
SPANS = [
    (p.Duration(1.5, "hour"), "PT1H30M"),
    (MONTH, "P1M"),
    (p.Duration(2, "week"), "P2W"),
    (p.Duration(2, "week", DAY), "P15D"),
    (p.Duration(1.5, "year"), "P1Y6M"),
    (p.Shift(NOW, p.Duration(90, "minute"), -1), "2026-06-10 08:30"),
    (p.Shift(NOW, p.Duration(2, "week")), "2026-06-24"),
    # Independence Day is observed on Friday 3 July.
    (p.Shift(p.Date(2026, 7, 2), p.Duration(1, "business_day")), "2026-07-06"),
    (p.Shift(p.Date(2026, 7, 6), p.Duration(1, "business_day"), -1), "2026-07-02"),
    (p.Shift(JULY, p.Duration(2, "day")), "2026-08-02"),
    (p.Shift(JULY, p.Duration(2, "day"), -1), "2026-06-29"),
    (p.Stretch(NOW, p.Duration(7, "day"), -1), "2026-06-03 10:00..2026-06-10 10:00"),
    (p.Stretch(NOW, p.Duration(2, "quarter"), -1), "2025-10-01..2026-04-01"),
    (p.Stretch(JULY_15, p.Duration(3, "day")), "2026-07-15..2026-07-18"),
    (both(TOMORROW, p.Stretch(at(23), p.Duration(2, "hour"))), "2026-06-11 23:00..2026-06-12 01:00"),
    (both(JULY_15, p.Range(p.Clock(11), p.Clock(1, meridiem="pm"))), "2026-07-15 11:00..2026-07-15 13:00"),
    (both(JULY_15, p.Range(at(21), p.Clock(1, meridiem="am"))), "2026-07-15 21:00..2026-07-16 01:00"),
    (p.Range(p.Date(2026, 12, 21), p.Date(None, 1, 4)), "2026-12-21..2027-01-05"),
    (p.Range(p.Date(day=27), p.Date(2026, 10, 28)), "2026-10-27..2026-10-29"),
    (p.Range(JULY_15, JUNE), "unreadable end_before_start"),
    (p.Bound("since", MON), "2026-06-08..2026-06-10 10:00"),
    (p.Bound("since", at(22)), "2026-06-09 22:00..2026-06-10 10:00"),
    (p.Bound("from", JULY_15), "2026-07-15.."),
    (p.Bound("after", JULY_15), "2026-07-16.."),
    (p.Bound("before", JULY_15), "..2026-07-15"),
    (p.Bound("until", JULY_15), "..2026-07-16"),
    (p.Bound("by", FRI), "..2026-06-13"),
    (p.Bound("by", both(JULY_15, at(17))), "..2026-07-15 17:00"),
]
WRAPPERS = [
    (p.Zoned(both(JULY_15, at(15)), "Asia/Tokyo"), "2026-07-15 02:00"),
    (both(JULY_15, p.Zoned(at(11), "PT")), "2026-07-15 14:00"),
    (p.Zoned(both(JULY_15, at(12)), "+05:45"), "2026-07-15 02:15"),
    (p.Zoned(both(JULY_15, at(9)), "PST"), "ask 2026-07-15 12:00 or 2026-07-15 13:00"),
    (p.Zoned(both(JULY_15, at(15)), "Asia/Tokyo", stated=False), "ask 2026-07-15 02:00 or 2026-07-15 15:00"),
    (p.Zoned(at(15), "Mars/Olympus"), "unreadable unknown_zone"),
    (p.Approx(both(TOMORROW, at(17))), "about 2026-06-11 17:00"),
    (p.OneOf((TOMORROW, JULY_15)), "ask 2026-06-11 or 2026-07-15"),
    (p.OneOf((p.Date(2026, 2, 30), JULY_15)), "2026-07-15"),
    (p.Unclear("negated", TOMORROW), "unreadable negated"),
    (p.Unclear("doubt", TOMORROW), "ask 2026-06-11"),
    (both(TOMORROW, p.Unclear("event")), "unreadable event"),
]
MONTH_ENDS_AND_LEAP_DAYS = [
    (p.Shift(p.Date(2026, 1, 31), MONTH), "2026-02-28"),
    (p.Shift(p.Date(2028, 1, 31), MONTH), "2028-02-29"),
    (p.Shift(p.Date(2026, 1, 31), p.Duration(2, "month")), "2026-03-31"),
    (p.Shift(p.Date(2026, 5, 31), MONTH, -1), "2026-04-30"),
    (p.Shift(p.Date(2028, 2, 29), p.Duration(1, "year")), "2029-02-28"),
    (p.Shift(p.Date(2028, 2, 29), p.Duration(4, "year")), "2032-02-29"),
    (p.Date(None, 2, 29), "ask 2024-02-29 or 2028-02-29"),
    (p.Date(2000, 2, 29), "2000-02-29"),
    (p.Date(2100, 2, 29), "unreadable no_such_date"),
    (both(p.Nth(-1, "day"), p.Date(2028, 2)), "2028-02-29"),
    (both(p.Nth(60, "day"), p.Date(2028)), "2028-02-29"),
    (p.Portion("late", p.Date(2028, 2)), "about 2028-02-21..2028-03-01"),
]
TIMES = DATES + STEPS + PERIODS + TIMES_OF_DAY + SPANS + WRAPPERS + MONTH_ENDS_AND_LEAP_DAYS


@pytest.mark.parametrize(("tree", "expected"), TIMES, ids=str)
def test_a_tree_gives_its_time(tree, expected):
    assert spell_turn(read(tree)) == expected


APRIL_YEAR = timereader.Policy(fiscal_year_start=4)


@pytest.mark.parametrize(
    ("tree", "settings", "expected"),
    [
        (p.Rel("month", 1), {"now": "2026-01-31T10:00"}, "2026-02-01..2026-03-01"),
        (TOMORROW, {"now": "2028-02-28T23:59"}, "2028-02-29"),
        (p.Date(day=30), {"now": "2026-02-10T10:00"}, "ask 2026-01-30 or 2026-03-30"),
        # 2100 is no leap year, so eight years lie between these two.
        (p.Date(None, 2, 29), {"now": "2096-06-01T10:00"}, "ask 2096-02-29 or 2104-02-29"),
        (p.Date(None, 2, 29), {"now": "2104-01-01T10:00"}, "ask 2096-02-29 or 2104-02-29"),
        (p.Named("winter"), {"now": "2027-01-15T10:00"}, "2026-12-01..2027-03-01"),
        (p.Named("winter"), {"zone": "Australia/Sydney", "locale": "en-AU"}, "2026-06-01..2026-09-01"),
        (p.Weekend(), {"now": "2026-06-14T10:00"}, "2026-06-13..2026-06-15"),
        (p.Rel("week", 0), {"locale": "de-DE"}, "2026-06-08..2026-06-15"),
        (p.Rel("weekend", 0), {"locale": "en-IL"}, "2026-06-12..2026-06-14"),
        (p.Numbered("fiscal_year", 2027), {"policy": APRIL_YEAR}, "2026-04-01..2027-04-01"),
        (p.Numbered("fiscal_quarter", 1), {"policy": APRIL_YEAR}, "2026-04-01..2026-07-01"),
        (p.Rel("fiscal_year", -1), {"policy": APRIL_YEAR}, "2025-04-01..2026-04-01"),
        (p.Date(2011, 12, 30), {"zone": "Pacific/Apia"}, "unreadable no_such_date"),
    ],
    ids=str,
)
def test_the_clock_and_the_calendar_matter(tree, settings, expected):
    assert spell_turn(read(tree, **settings)) == expected


@given(st.integers(2000, 2100), st.integers(1, 12), st.integers(27, 31), st.integers(1, 50), st.sampled_from([1, -1]))
def test_month_steps_agree_with_dateutil(year, month, day, count, sign):
    first = date(year, month, 1) + relativedelta(day=day)
    tree = p.Shift(p.Date(first.year, first.month, first.day), p.Duration(count, "month"), sign)
    assert spell_turn(read(tree)) == str(first + relativedelta(months=sign * count))


SPRING, AUTUMN = p.Date(2026, 3, 8), p.Date(2026, 11, 1)
BEFORE_SPRING, AFTER_AUTUMN = {"now": "2026-03-07T12:00"}, {"now": "2026-11-01T12:00"}
CLOCK_CHANGES = [
    (SPRING, {}, ["2026-03-08T00:00-05:00/2026-03-09T00:00-04:00"]),
    (AUTUMN, {}, ["2026-11-01T00:00-04:00/2026-11-02T00:00-05:00"]),
    (p.Shift(NOW, p.Duration(24, "hour")), BEFORE_SPRING, ["2026-03-08T13:00-04:00/2026-03-08T13:01-04:00"]),
    (p.Stretch(NOW, DAY), BEFORE_SPRING, ["2026-03-07T12:00-05:00/2026-03-08T12:00-04:00"]),
    (p.Stretch(NOW, p.Duration(24, "hour"), -1), AFTER_AUTUMN, ["2026-10-31T13:00-04:00/2026-11-01T12:00-05:00"]),
    (p.Stretch(NOW, DAY, -1), AFTER_AUTUMN, ["2026-10-31T12:00-04:00/2026-11-01T12:00-05:00"]),
    (p.Shift(NOW, HOUR), {"now": "2026-11-01T01:30-04:00"}, ["2026-11-01T01:30-05:00/2026-11-01T01:31-05:00"]),
    (p.Rel("hour", -1), {"now": "2026-11-01T01:30-05:00"}, ["2026-11-01T01:00-04:00/2026-11-01T01:00-05:00"]),
    (both(SPRING, p.Stretch(at(1), p.Duration(2, "hour"))), {}, ["2026-03-08T01:00-05:00/2026-03-08T04:00-04:00"]),
    (both(SPRING, p.Range(at(1), at(4))), {}, ["2026-03-08T01:00-05:00/2026-03-08T04:00-04:00"]),
    (
        both(SPRING, at(2, 30)),
        {},
        ["2026-03-08T01:30-05:00/2026-03-08T01:31-05:00", "2026-03-08T03:30-04:00/2026-03-08T03:31-04:00"],
    ),
    (
        both(AUTUMN, at(1, 30)),
        {},
        ["2026-11-01T01:30-04:00/2026-11-01T01:31-04:00", "2026-11-01T01:30-05:00/2026-11-01T01:31-05:00"],
    ),
    (
        both(AUTUMN, p.Range(at(0), at(1, 30))),
        {},
        ["2026-11-01T00:00-04:00/2026-11-01T01:30-04:00", "2026-11-01T00:00-04:00/2026-11-01T01:30-05:00"],
    ),
    (
        p.Shift(both(p.Date(2026, 10, 31), at(1, 30)), DAY),
        {},
        ["2026-11-01T01:30-04:00/2026-11-01T01:31-04:00", "2026-11-01T01:30-05:00/2026-11-01T01:31-05:00"],
    ),
    (p.Zoned(both(AUTUMN, at(1, 30)), "EST"), {}, ["2026-11-01T01:30-05:00/2026-11-01T01:31-05:00"]),
    # Santiago skips midnight, and Lord Howe moves by half an hour.
    (p.Date(2024, 9, 8), {"zone": "America/Santiago"}, ["2024-09-08T01:00-03:00/2024-09-09T00:00-03:00"]),
    (
        p.Stretch(NOW, HOUR),
        {"now": "2024-10-06T01:30", "zone": "Australia/Lord_Howe"},
        ["2024-10-06T01:30+10:30/2024-10-06T03:00+11:00"],
    ),
]


@pytest.mark.parametrize(("tree", "settings", "expected"), CLOCK_CHANGES, ids=str)
def test_clock_changes(tree, settings, expected):
    mention = read(tree, **settings).mentions[0]
    assert sorted(map(window, [mention.value] if mention.value else mention.candidates)) == expected
    assert (mention.status == "resolved") == (len(expected) == 1)


# A recurrence and its first four occurrences, or all of them if it has fewer.
RECURRENCES = [
    (both(p.Every("day"), at(9)), "06-11 09:00, 06-12 09:00, 06-13 09:00, 06-14 09:00"),
    (both(p.Every("week", 2), TUE, at(9)), "06-16 09:00, 06-30 09:00, 07-14 09:00, 07-28 09:00"),
    (both(p.Every("week"), p.Several((MON, THU)), at(9)), "06-11 09:00, 06-15 09:00, 06-18 09:00, 06-22 09:00"),
    (both(p.Every("day"), p.Several((at(9), at(17)))), "06-10 17:00, 06-11 09:00, 06-11 17:00, 06-12 09:00"),
    (both(p.Every("business_day"), at(9)), "06-11 09:00, 06-12 09:00, 06-15 09:00, 06-16 09:00"),
    (both(p.Every("month"), p.Nth(-1, "day")), "06-30 00:00, 07-31 00:00, 08-31 00:00, 09-30 00:00"),
    (both(p.Every("day", count=2), at(9)), "06-11 09:00, 06-12 09:00"),
    (both(p.Every("day"), p.Bound("until", p.Date(2026, 6, 12))), "06-10 00:00, 06-11 00:00, 06-12 00:00"),
    (both(p.Every("day"), p.Duration(2, "day")), "06-10 00:00, 06-11 00:00"),
    (both(p.Every("day", count=2), at(9), p.Bound("from", p.Date(2026, 10, 31))), "10-31 09:00, 11-01 09:00"),
]


@pytest.mark.parametrize(("tree", "expected"), RECURRENCES, ids=str)
def test_a_recurrence_falls_on_its_days(tree, expected):
    rule = rrulestr(read(tree).mentions[0].value.rrule, tzids=ZoneInfo)
    assert ", ".join(f"{each:%m-%d %H:%M}" for each in islice(rule, 4)) == expected


REFERENCES = [
    (EARLIER, "2026-07-15 15:00"),
    (p.Shift(EARLIER, HOUR), "2026-07-15 16:00"),
    (p.Shift(EARLIER, DAY, -1), "2026-07-14 15:00"),
    (p.Preceding(p.Enclosing("month", EARLIER)), "2026-06-01..2026-07-01"),
    (both(TOMORROW, p.ClockOf(EARLIER)), "2026-06-11 15:00"),
    (both(p.Rel("week", 1), p.ClockOf(EARLIER)), "2026-07-22 15:00"),
]


@pytest.mark.parametrize(("tree", "expected"), REFERENCES, ids=str)
def test_a_tree_refers_to_the_turn_before(tree, expected):
    chat = timereader.Conversation(zone=NY, locale="en-US", reader=TreeReader([both(JULY_15, at(15)), tree]))
    chat.read("first", now=f"{WEDNESDAY}-04:00")
    assert spell_turn(chat.read("second", now=f"{WEDNESDAY}-04:00")) == expected


def test_a_reference_to_nothing_is_asked_about():
    assert read(p.Shift(EARLIER, HOUR)).status == "ask"


def test_every_class_of_part_has_a_case():
    spelled = repr(TIMES + RECURRENCES + REFERENCES)
    assert [kind for kind in PART_CLASSES if f"{kind.__name__}(" not in spelled] == []


@pytest.mark.parametrize(
    ("tree", "settings", "about", "expected", "removed"),
    [
        (WED, {"policy": "history"}, "which_one", "2026-06-10", ["2026-06-03T00:00", "2026-06-17T00:00"]),
        (WED, {"policy": "booking"}, "which_one", "2026-06-17", ["2026-06-03T00:00", "2026-06-10T00:00"]),
        (MON, {"policy": "unattended"}, "which_one", "2026-06-08", ["2026-06-15T00:00"]),
        (MON, {"policy": "unattended", "tense": "future"}, "which_one", "2026-06-15", ["2026-06-08T00:00"]),
        (FRI, {"policy": "unattended", "tense": "past"}, "which_one", "2026-06-05", ["2026-06-12T00:00"]),
        (p.Date(None, 1, 5), {"policy": timereader.Policy(year="current")}, "year", "2026-01-05", ["2027-01-05T00:00"]),
        # Waking hours are half-open too: from 07:00, and up to 19:00.
        (both(TOMORROW, p.Clock(7)), {"policy": "unattended"}, "meridiem", "2026-06-11 07:00", ["2026-06-11T19:00"]),
        (
            both(TOMORROW, p.Clock(6, 59)),
            {"policy": "unattended"},
            "meridiem",
            "2026-06-11 18:59",
            ["2026-06-11T06:59"],
        ),
        (both(TODAY, p.Clock(10)), {"policy": "history"}, "meridiem", "2026-06-10 10:00", ["2026-06-10T22:00"]),
    ],
    ids=str,
)
def test_a_policy_records_what_it_removes(tree, settings, about, expected, removed):
    turn = read(tree, **settings)
    [record] = turn.mentions[0].assumed
    assert (spell_turn(turn), record.about) == (expected, about)
    assert sorted(each[:16] for each in record.removed) == removed


@pytest.mark.parametrize(
    "tree",
    [
        p.Date(9999, 12, 31),
        p.Rel("century", 1000),
        p.Rel("century", -1000),
        p.Numbered("century", 0),
        p.Numbered("week", 0),
        p.NumericDate((0, 0, 0)),
        p.Shift(NOW, p.Duration(1e9, "year")),
        p.Shift(NOW, p.Duration(1e9, "business_day")),
        p.Shift(DAY, DAY),
        p.Stretch(NOW, p.Duration(0, "hour")),
        p.Nth(366, MON),
        p.Named("no such feast"),
        p.DayPart("elevenses"),
        p.Several((MON, TUE)),
        p.Range(DAY, HOUR),
        p.Range(NOW, NOW),
        p.Bound("before", DAY),
        p.Portion("early", p.Bound("after", JULY)),
        p.Enclosing("week", DAY),
        both(JUNE, JULY),
        both(JULY, at(9)),
        both(p.Every("year"), p.Date(None, 2, 30)),
        both(p.Every("day"), p.Bound("until", YESTERDAY)),
    ],
    ids=str,
)
@pytest.mark.parametrize("policy", ["careful", "unattended"])
def test_a_tree_that_names_no_time_is_asked_about(tree, policy):
    turn = read(tree, policy=policy)
    assert (turn.status, turn.mentions[0].status, turn.mentions[0].value) == ("ask", "unreadable", None)
    assert turn.ask.question


def choices_of(kind, field):
    return st.sampled_from(get_args(get_type_hints(kind)[field]))


units = st.sampled_from(get_args(p.Unit))
signs = st.sampled_from([1, -1])
counts = st.sampled_from([1, 1, 2, 1000])
weekdays = st.builds(p.Weekday, st.integers(1, 7))
lengths = st.builds(p.Duration, st.sampled_from([0, 0.5, 1, 3, 1e9]), units, st.sampled_from([None, HOUR, MONTH]))
leaves = st.one_of(
    st.sampled_from([NOW, EARLIER, p.Weekend(), p.ClockOf(NOW), p.ClockOf(EARLIER), p.Date(day=31), p.Date(2026)]),
    st.builds(p.Date, st.sampled_from([None, 0, 100, 2026, 9999]), st.integers(1, 12), st.none() | st.integers(1, 31)),
    st.builds(
        p.CalendarDate,
        st.sampled_from(["chinese", "korean", "vietnamese", "hijri"]),
        st.sampled_from([1, 6, 12]),
        st.sampled_from([1, 30]),
        st.sampled_from([None, 0, 1448, 2026, 2099]),
        st.booleans(),
    ),
    st.builds(p.NumericDate, st.lists(st.sampled_from([0, 2, 12, 31, 2026]), min_size=2, max_size=3).map(tuple)),
    st.builds(p.Clock, st.integers(0, 29), st.sampled_from([None, 30]), meridiem=st.sampled_from([None, "am", "24h"])),
    st.builds(p.DayPart, st.sampled_from(["morning", "night", "tonight", "midnight", "noon", "?"])),
    st.builds(p.Named, st.sampled_from(["easter", "winter", "season", "?"])),
    st.builds(p.Numbered, choices_of(p.Numbered, "unit"), st.sampled_from([0, 1, 53, 9999])),
    st.builds(p.Rel, units, st.sampled_from([-1000, -1, 0, 1, 1000])),
    st.builds(p.Nth, st.sampled_from([-366, -1, 1, 5]), weekdays | units, counts),
    st.builds(p.Every, units, counts, st.none() | counts),
    weekdays,
    lengths,
)


def branches(inner):
    return st.one_of(
        *(
            st.builds(kind, st.lists(inner, min_size=2, max_size=3).map(tuple))
            for kind in (p.Within, p.OneOf, p.Several)
        ),
        *(st.builds(kind, inner, lengths, signs) for kind in (p.Shift, p.Stretch)),
        st.builds(p.Step, choices_of(p.Step, "which"), inner, counts, st.none() | inner),
        st.builds(p.Portion, choices_of(p.Portion, "which"), inner),
        st.builds(p.Bound, choices_of(p.Bound, "side"), inner),
        st.builds(p.Unclear, choices_of(p.Unclear, "reason"), st.none() | inner),
        st.builds(p.Zoned, inner, st.sampled_from(["PST", "IST", "+14:00", "country:US", "?"]), st.booleans()),
        st.builds(p.Enclosing, units, inner),
        st.builds(p.Range, inner, inner),
        st.builds(p.Approx, inner),
    )


trees = branches(leaves | branches(leaves))


@pytest.mark.parametrize("policy", PRESETS)
@given(tree=trees, now=st.sampled_from([WEDNESDAY, "2026-11-01T01:30", "2028-02-29T23:59"]))
def test_any_tree_gives_a_sound_value_or_a_question(policy, tree, now):
    turn = read(tree, now, policy=policy)
    [mention] = turn.mentions
    assert mention.value or turn.ask.question
    for value in filter(None, [mention.value, *mention.candidates]):
        assert value.start or value.end or value.duration
        assert not (value.start and value.end) or value.start.astimezone(UTC) < value.end.astimezone(UTC)
