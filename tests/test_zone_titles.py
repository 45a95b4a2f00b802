"""Zones by their Windows and CLDR names, as answers and as an app's `zone`."""

from collections import defaultdict
from datetime import datetime, timedelta

import babel
import pytest
from babel.core import get_global

from timereader import Conversation, read
from timereader._core.zones import load_zone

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


@pytest.mark.parametrize("locale", ["en", "de", "es", "fr", "it", "nl", "pt", "ja", "zh", "pl"])
def test_every_cldr_long_name_gives_a_zone_that_bears_it(locale):
    members, bearers = defaultdict(list), defaultdict(list)
    for zone, metazone in get_global("meta_zones").items():
        members[metazone].append(zone)
    for metazone, names in babel.Locale(locale).meta_zones.items():
        for name in names.get("long", {}).values():
            bearers[name] += members[metazone]
    assert len(bearers) > 200
    for name, zones in bearers.items():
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
