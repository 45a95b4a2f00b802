"""The date that a system prompt gives as the present."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from functools import cache, lru_cache

from timereader import parts as p
from timereader._core import tree, zones
from timereader._core.data import table
from timereader._core.instant import parse_instant
from timereader._core.written import ISO_TIME, iso_time
from timereader._formats.send_times import SendTime, at_wall_time, on_day
from timereader._read.builtin import BuiltinReader

_REACH = 100
_MOST_CUES = 20
_PLAIN_PARTS = (p.Within, p.OneOf, p.Zoned, p.Date, p.NumericDate, p.Weekday, p.Clock)
_YEAR = re.compile(r"\d{4}")
# What may stand between a cue and its date: marks, and a note in brackets such as "(UTC)".
_GAP = re.compile(r"(?:[\s:：=*_`\"'>,，、-]|\([^()]{0,30}\))*")


@cache
def _cues() -> re.Pattern[str]:
    """A named group for each language."""
    cues = table("policy", "prompts.toml")
    groups = (f"(?P<{language}>{'|'.join(patterns)})" for language, patterns in cues["present"].items())
    unless = "".join(f"(?<!{word} )" for word in cues["supposing"])
    return re.compile(rf"{unless}(?<![a-z])(?:{'|'.join(groups)})", re.IGNORECASE)


def prompt_time(prompt: str, zone: str | None) -> SendTime | None:
    """None unless the prompt names one day, with its year, straight after words such as "today is"."""
    found: list[SendTime] = []
    for language, following in _cued(prompt):
        with suppress(ValueError):
            found += filter(None, [_time_at_start(following, language, zone)])
    if len({sent.instant.date() for sent in found}) != 1:
        return None
    return min(found, key=lambda sent: len(sent.between))


def _cued(prompt: str) -> list[tuple[str, str]]:
    """Each cue's language and the words after it. A prompt is long, so cues are sought only before a year."""
    found: dict[int, tuple[str, str]] = {}
    searched = 0
    for year in _YEAR.finditer(prompt):
        for cue in _cues().finditer(prompt, max(searched, year.start() - _REACH), year.start()):
            gap = _GAP.match(prompt, cue.end(), cue.end() + _REACH)
            start = gap.end() if gap else cue.end()
            found[start] = str(cue.lastgroup), prompt[start : start + _REACH].partition("\n")[0]
        searched = year.end()
        if len(found) >= _MOST_CUES:
            break
    return list(found.values())


@lru_cache(maxsize=256)
def _time_at_start(text: str, language: str, zone: str | None) -> SendTime | None:
    if (match := ISO_TIME.match(text)) and (written := iso_time(match)).zone:
        return SendTime(parse_instant(written.moment, "the prompt's time"))
    # Programs write English names of months and days into prompts in any language.
    readings = (found for locale in dict.fromkeys([language, "en"]) for found in BuiltinReader().read(text, locale)[:1])
    for reading in readings:
        nodes = tree.walk(reading.parts)
        is_one_time = all(isinstance(node, _PLAIN_PARTS) for node in nodes)
        if reading.start <= len("the ") and is_one_time and (day := _day(nodes)):
            return _timed(day, nodes, zone)
    return None


def _day(nodes: list[p.Part]) -> date | None:
    dates = [node for node in nodes if isinstance(node, p.Date)]
    fields = [{getattr(node, name) for node in dates} - {None} for name in ("year", "month", "day")]
    days = {date(*(values.pop() for values in fields))} if all(len(values) == 1 for values in fields) else set()
    numeric = [node.numbers for node in nodes if isinstance(node, p.NumericDate) and len(node.numbers) == 3]
    for one, two, three in numeric:
        for year, month, day in [(one, two, three)] if one > 31 else [(three, one, two), (three, two, one)]:
            with suppress(ValueError):
                days.add(date(year, month, day))
    weekdays = {node.day for node in nodes if isinstance(node, p.Weekday)}
    fitting = [day for day in days if day.year >= 1000 and weekdays <= {day.isoweekday()}]
    return fitting[0] if len(fitting) == 1 else None


def _timed(day: date, nodes: list[p.Part], zone: str | None) -> SendTime:
    clock = next((node for node in nodes if isinstance(node, p.Clock)), None)
    if clock is None or clock.minute is None:
        return on_day(day, zone)
    # A program that writes no am or pm counts 24 hours.
    hour = clock.hour % 12 + 12 * (clock.meridiem == "pm") if clock.meridiem in ("am", "pm") else clock.hour
    wall = datetime.combine(day, time(hour, clock.minute, clock.second or 0))
    meant = [name for node in nodes if isinstance(node, p.Zoned) for name in zones.zones_meant(node.zone)]
    if not meant:
        return at_wall_time(wall, zone)
    return SendTime(at_wall_time(wall, zone if zone in meant else meant[0]).instant)
