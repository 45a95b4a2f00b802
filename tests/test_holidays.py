"""Holidays by the person's region, and business days by its calendar."""

import pytest
from notation import reading_of

from timereader import Conversation, Policy, read

NOW = "2026-06-10T10:00:00Z"


@pytest.mark.parametrize(
    ("text", "locale", "reading"),
    [
        ("Easter 2027", "en-GR", "2027-05-02"),
        ("Good Friday 2027", "en-RO", "2027-04-30"),
        ("Whit Monday 2027", "en-GR", "2027-06-21"),
        ("Ash Wednesday 2027", "en-GR", "2027-02-10"),
        ("Easter 2027", "en-US", "2027-03-28"),
        ("Easter 2027", "en", "2027-03-28"),
        ("Eid al-Fitr 2026", "en-IN", "2026-03-21"),
        ("Eid al-Fitr 2026", "en-ID", "2026-03-21"),
        ("Eid al-Fitr 2026", "en-AE", "2026-03-20"),
        ("Eid al-Fitr 2026", "en-EG", "2026-03-20"),
        ("Eid al-Fitr 2026", "en-US", "2026-03-20"),
        ("Independence Day", "en-GH", "2027-03-06"),
        ("Labour Day", "en-TT", "2026-06-19"),
        ("All Saints' Day 2027", "en-SE", "2027-11-06"),
        ("Memorial Day 1965", "en-US", "1965-05-30"),
        ("carnaval de 2027", "pt-BR", "2027-02-09"),
        ("Christmas", "en-RU", "2027-01-07"),
        ("Christmas", "en-BY", "2026-12-25"),
    ],
)
def test_a_holiday_falls_as_the_region_has_it(text, locale, reading):
    assert reading_of(text, locale=locale) == reading


def test_where_only_the_zone_suggests_another_date_the_person_is_asked():
    chat = Conversation(zone="Europe/Athens", locale="en")
    turn = chat.read("Easter 2027", now=NOW)
    assert [f"{each.start:%m-%d}" for each in turn.mentions[0].candidates] == ["05-02", "03-28"]
    assert f"{chat.answer('Greece').mentions[0].value.start:%m-%d}" == "05-02"
    assert reading_of("Christmas", zone="Europe/Athens", locale="en") == "2026-12-25"


@pytest.mark.parametrize(
    ("text", "now", "policy", "reading"),
    [
        ("Isra and Miraj", "2026-12-01", "booking", "2027-01-05"),
        ("Isra and Miraj", "2027-06-01", "booking", "2027-12-26"),
        ("Isra and Miraj", "2027-06-01", "history", "2027-01-05"),
        ("Isra and Miraj 2027", "2026-06-01", "booking", "ask 2027-01-05 or 2027-12-26"),
    ],
)
def test_a_feast_can_fall_twice_in_a_year(text, now, policy, reading):
    assert reading_of(text, now=now, policy=policy) == reading


def test_the_end_of_last_years_feast_is_not_another():
    assert reading_of("Hanukkah 2025") == "2025-12-15..2025-12-23"


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Eid al-Fitr 2040", "about 2040-10-07"),
        ("Eid al-Fitr 2040 at 5pm", "about 2040-10-07 17:00"),
        ("Eid al-Fitr 2024", "2024-04-10"),
    ],
)
def test_an_estimated_date_is_approximate(text, reading):
    assert reading_of(text) == reading


def test_a_yearly_rule_follows_the_region():
    assert reading_of("every Christmas", locale="en-RU").startswith("FREQ=YEARLY;BYMONTH=1;BYMONTHDAY=7")
    assert reading_of("every Easter") == "unreadable unsupported"


def test_a_working_saturday_is_a_business_day():
    assert reading_of("in 1 business day", now="2026-10-09T10:00", locale="en-CN") == "2026-10-10"
    assert reading_of("in 1 business day", now="2026-10-16T10:00", locale="en-CN") == "2026-10-19"


def test_an_apps_own_weekend_is_never_worked():
    policy = Policy(weekend=("sat", "sun"))
    turn = read("in 1 business day", now="2026-10-09T10:00+08:00", zone="Asia/Shanghai", locale="en-CN", policy=policy)
    assert turn.mentions[0].value.start.day == 12


def test_a_day_counted_from_an_estimated_feast_is_approximate():
    turn = read("two days after Eid al-Fitr 2031", now="2026-06-10T10:00:00Z", zone="Asia/Riyadh")
    assert turn.mentions[0].value.approximate
