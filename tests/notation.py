"""A short spelling of a turn, for phrase lists and the tables in docs/.

Run `python tests/notation.py de-DE Europe/Berlin booking < phrases` to see how phrases are read.
"""

import sys
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import timereader
from timereader._core.zones import load_zone

PHRASES = Path(__file__).parent / "phrases"
WEDNESDAY = "2026-06-10T10:00"


def spell_edge(instant, zone):
    if instant is None:
        return ""
    return f"{instant.astimezone(load_zone(zone)):%Y-%m-%d %H:%M:%S}".removesuffix(":00").removesuffix(" 00:00")


def spell_value(value, zone):
    """A day or a clock time is its start; all else is `start..end`, the end left out."""
    start, end = spell_edge(value.start, zone), spell_edge(value.end, zone)
    if value.kind == "duration":
        text = value.duration
    elif value.kind == "repeat":
        text = f"{value.rrule.partition('RRULE:')[2].replace(';BYSECOND=0', '')} from {start}"
    elif value.kind == "point" and value.end - value.start <= timedelta(hours=1):
        text = start if " " in start else f"{start} 00:00"
    else:
        text = start if value.kind == "point" and value.grain == "day" and " " not in start else f"{start}..{end}"
    return f"about {text}" if value.approximate else text


def spell_turn(turn):
    def spell(mention):
        if mention.value:
            return spell_value(mention.value, turn.clock.zone)
        if mention.status == "unreadable":
            return f"unreadable {mention.reason}"
        return "ask " + " or ".join(sorted(spell_value(value, turn.clock.zone) for value in mention.candidates))

    return " ; ".join(map(spell, turn.mentions)) or "none"


def reading_of(text, now=WEDNESDAY, zone="America/New_York", locale="en-US", policy="booking", reader=None):
    sent = datetime.fromisoformat(now).replace(tzinfo=ZoneInfo(zone))
    return spell_turn(timereader.read(text, now=sent, zone=zone, locale=locale, policy=policy, reader=reader))


def phrases_of(code):
    """Each phrase of tests/phrases/xx.txt, with its settings and its reading."""
    settings = {}
    for line in map(str.strip, (PHRASES / f"{code}.txt").read_text(encoding="utf-8").splitlines()):
        if line.startswith("@"):
            settings = settings | dict(setting.split("=") for setting in line[1:].split())
        elif line and not line.startswith("#"):
            phrases, expected = line.split(" => ")
            yield from ((phrase, settings, expected) for phrase in phrases.split(" | "))


if __name__ == "__main__":
    settings = dict(zip(("locale", "zone", "policy", "now"), sys.argv[1:], strict=False))
    for line in filter(None, map(str.strip, sys.stdin)):
        print(f"{line} => {reading_of(line, **settings)}")
