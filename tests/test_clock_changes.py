"""Gaps and repeats from 1990 to 2037, against zoneinfo.

The quick run takes every change of the odd zones and a few of every other; HYPOTHESIS_PROFILE=long takes all.
"""

import os
import random
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from zoneinfo import ZoneInfo

import pytest

from timereader import read
from timereader._core.zones import places

ODD = ["Australia/Lord_Howe", "Pacific/Apia", "America/Santiago", "Europe/Dublin", "Africa/Casablanca"]
MINUTE, STRIDE = timedelta(minutes=1), timedelta(days=6)


def changes(zone):
    """Each change as its instant, the offset before and the offset after."""
    low, end = datetime(1990, 1, 1, tzinfo=UTC), datetime(2038, 1, 1, tzinfo=UTC)
    before = low.astimezone(zone).utcoffset()
    while low < end:
        high = low + STRIDE
        if high.astimezone(zone).utcoffset() != before:
            while high - low > MINUTE:
                middle = low + (high - low) // MINUTE // 2 * MINUTE
                low, high = (middle, high) if middle.astimezone(zone).utcoffset() == before else (low, middle)
            after = high.astimezone(zone).utcoffset()
            yield high, before, after
            before = after
        low = high


@pytest.mark.parametrize("name", sorted(places()))
def test_gaps_and_repeats_agree_with_zoneinfo_and_are_never_settled_silently(name):
    with files("tzdata.zoneinfo").joinpath(name).open("rb") as file:
        zone = ZoneInfo.from_file(file)
    found = list(changes(zone))
    if name not in ODD and os.environ.get("HYPOTHESIS_PROFILE") != "long":
        found = random.Random(name).sample(found, min(len(found), 2))
    walls = [datetime(2000, 1, 15, 12)]
    for instant, *offsets in found:
        low, high = sorted(instant.replace(tzinfo=None) + offset for offset in offsets)
        walls += [low - MINUTE, low, high - MINUTE, high]
    for wall in walls:
        meant = {wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)}
        turn = read(f"{wall:%Y-%m-%d %H:%M}", now="2026-06-10T12:00:00Z", zone=name, policy="booking")
        (mention,) = turn.mentions
        if mention.reason == "no_such_date":
            assert abs(max(meant) - min(meant)) >= timedelta(days=1), wall
            continue
        assert {value.start for value in mention.candidates} == meant, wall
        assert (turn.ask and turn.ask.about) == ("clock_change" if len(meant) > 1 else None), wall
