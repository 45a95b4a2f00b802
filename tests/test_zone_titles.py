"""Zones by their Windows and CLDR names, as answers and as an app's `zone`."""

from collections import defaultdict
from datetime import datetime, timedelta

import babel
import pytest
from babel.core import get_global

from timereader import Conversation, read
from timereader._core.zones import load_zone
from timereader._read.grammar.loading import languages

NOW = "2026-06-10T10:00:00-04:00"
YEAR = [datetime.fromisoformat(NOW) + timedelta(weeks=week) for week in range(0, 52, 2)]
WINDOWS = get_global("windows_zone_mapping")


def offsets(zone):
    return [each.astimezone(load_zone(zone)).utcoffset() for each in YEAR]


def asked(locale="en"):
    chat = Conversation(locale=locale)
    chat.read("2026-06-12", now=NOW)
    return chat


def zones_after(reply, locale="en"):
    """The zone that the reply settles, or the zone of each choice that it brings."""
    chat = asked(locale)
    turn = chat.answer(reply)
    if not turn.ask:
        return [turn.clock.zone]
    saved = chat.dumps()
    return [Conversation.loads(saved).answer(choice.id).clock.zone for choice in turn.ask.choices]


def test_every_windows_name_is_right_or_among_the_choices():
    assert len(WINDOWS) > 130
    for name, zone in WINDOWS.items():
        assert offsets(zone) in map(offsets, zones_after(name)), name
        assert offsets(read("tomorrow", now=NOW, zone=name).clock.zone) == offsets(zone), name


def bearers_of(locale):
    members, bearers = defaultdict(list), defaultdict(list)
    for zone, metazone in get_global("meta_zones").items():
        members[metazone].append(zone)
    for metazone, names in babel.Locale(locale).meta_zones.items():
        for name in names.get("long", {}).values():
            bearers[name] += members[metazone]
    assert len(bearers) > 200
    return bearers


@pytest.mark.parametrize("locale", [*sorted(languages()), "sv"])
def test_every_cldr_long_name_gives_a_zone_that_bears_it(locale):
    for name, zones in bearers_of(locale).items():
        found = zones_after(name, locale)
        assert found, name
        if zones:
            assert any(offsets(each) in map(offsets, zones) for each in found), name


@pytest.mark.parametrize(
    ("reply", "zones"),
    [
        ("AUS Eastern Standard Time", ["Australia/Sydney"]),
        ("Central Africa Time", ["Africa/Maputo"]),
        ("Eastern Europe", ["Europe/Athens", "Europe/Warsaw", "Europe/Moscow"]),
        ("Central America", ["America/Guatemala", "America/Panama"]),
        ("Further-eastern European Time", ["Europe/Minsk"]),
        ("US Mountain Standard Time", ["America/Phoenix"]),
        ("Pacific Standard Time (Mexico)", ["America/Tijuana"]),
        ("Arabian Standard Time", ["Asia/Dubai", "Asia/Riyadh"]),
        ("Australian Eastern Time", ["Australia/Sydney", "Australia/Brisbane"]),
        ("Eastern Time", ["America/New_York"]),
        ("Central European Summer Time", ["Europe/Berlin"]),
        ("I'm on w europe standard time, thanks", ["Europe/Berlin"]),
        ("not Central Africa Time, East Africa Time", ["Africa/Nairobi"]),
        ("Central Smallville, Germany", ["Europe/Berlin"]),
        ("Eastern, as it happens", ["America/New_York"]),
    ],
)
def test_a_title_is_taken_whole(reply, zones):
    assert zones_after(reply) == zones


@pytest.mark.parametrize(
    "reply", ["Eastern Cape", "Central Java", "South Pacific", "Atlantic Highlands", "AUS Eastern"]
)
def test_an_adjective_of_an_unknown_place_is_no_zone(reply):
    assert asked().answer(reply).ask.refused.code == "not_a_zone"


def test_a_name_that_countries_share_may_be_the_regions_own():
    assert zones_after("hora central", "es-MX") == ["America/Chicago", "America/Mexico_City"]
    assert zones_after("Central Time", "en-US") == ["America/Chicago"]


def test_observe_takes_a_title_as_the_answer():
    assert asked().observe("user", "Central Africa Time", now=NOW).clock.zone == "Africa/Maputo"


def test_gmt_is_an_apps_zone():
    assert read("tomorrow", now=NOW, zone="GMT").clock.zone == "UTC"


def instants_in(text, locale="en"):
    """Whether the text's one time is settled, and the instants that it can be."""
    (mention,) = read(text, now=NOW, zone="Pacific/Marquesas", locale=locale, policy="booking").mentions
    return mention.status == "resolved", [each.start for each in mention.candidates]


def at_three(zone):
    return datetime(2027, 1, 12, 15, tzinfo=load_zone(zone))


@pytest.mark.parametrize("shape", ["2027-01-12 at 3pm {}", "on 12 January 2027 at 15:00 ({}), please"])
def test_every_windows_name_in_a_message_is_right_or_asked(shape):
    for name, zone in WINDOWS.items():
        is_settled, instants = instants_in(shape.format(name))
        assert not is_settled or instants == [at_three(zone)], name
        assert at_three(zone) in instants or name.startswith("UTC"), name


@pytest.mark.parametrize("locale", sorted(languages()))
def test_every_cldr_long_name_in_a_message_is_right_or_asked(locale):
    for name, zones in bearers_of(locale).items():
        mentions = read(f"2027-01-12 15:00 {name}", now=NOW, zone="Pacific/Marquesas", locale=locale).mentions
        if zones and all(each.status == "resolved" for each in mentions):
            assert mentions[0].value.start in map(at_three, zones), name


def test_a_title_apart_from_its_time_is_asked_about_and_a_place_is_not():
    assert not instants_in("We work to Central Africa Time. Call me on 2027-01-12 at 3pm")[0]
    assert instants_in("I fly to Central America on 2027-01-12 at 3pm") == (True, [at_three("Pacific/Marquesas")])
