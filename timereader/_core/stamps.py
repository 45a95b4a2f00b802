"""What a stamp looks like, so that no reader takes one for the person's words."""

import re
from datetime import UTC, datetime, timedelta

from timereader._core import zones

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
UNKNOWN_ZONE = "UTC, zone unknown"
# The tz database's letters since 1970. With a closed list, a log's "[Wed 2026-06-10 10:00 ERROR]" is no stamp.
_LETTERS = (
    "ACDT ACST ADDT ADT AEDT AEST AHDT AHST AKDT AKST AST AWDT AWST BDT BST CAST CAT CDT CEST CET CST ChST EAT "
    "EDT EEST EET EST GDT GMT GST HDT HKST HKT HST IDT IST JST KDT KST MDT MMT MSD MSK MST NDDT NDT NST NZDT NZST "
    "PDT PKST PKT PST SAST SST UTC WAST WAT WEST WET WIB WIT WITA YDT YST "
)
ZONE_LETTERS = tuple(_LETTERS.split())
STAMP = re.compile(
    rf"\[(?:{'|'.join(WEEKDAYS)}) \d{{4}}-\d\d-\d\d \d\d:\d\d "
    rf"(?:{UNKNOWN_ZONE}|UTC[+-]\d\d:\d\d|{'|'.join(ZONE_LETTERS)})\]",
    re.ASCII,
)
CURRENT_TIME_LINE = re.compile(r"^\ufeff?[ \t]*Current time:((?:[^.\n]|\.(?! +[A-Z][a-z]))*)", re.MULTILINE)
YEAR = re.compile(r"(?<!\d)(?:19|20|21)\d\d(?!\d)")
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?(?i:[ap]\.?m\b\.?))?"
_ZONE = r"(?:[A-Z]\w+(?:/[\w+-]+)+|[A-Z]{1,5}\b|[+-]\d\d?(?::?\d\d)?\b|\([^()\d]*(?:[+-][\d:]+)?\))"
_DATE_NAME = r"(?i:(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+|on|of)"
_DATE_AFTER = rf"(?:[\s,./—-]*+(?:{_DATE_NAME}|\d++(?:st|nd|rd|th)?))*+"
# Before its time of day a program may write the date in any language. After it, some say the same again in UTC.
_CLOCK_READING = re.compile(
    rf"(?P<date>[^:]*?)(?:(?<!\d){_CLOCK}(?:\s?{_ZONE})*+(?:\s/\s[\d-]+\s{_CLOCK}\sUTC)?)(?P<more>{_DATE_AFTER})"
    rf"|(?P<day>{_DATE_AFTER})"
)
_LONGEST_READING = 120


def blank_stamps(text: str) -> str:
    """The text with spaces in place of its stamps, so that offsets stay true."""
    if "[" in text:
        text = STAMP.sub(_spaces, text)
    if "Current time:" in text:
        text = CURRENT_TIME_LINE.sub(lambda line: _spaces(line) if _is_a_clock_reading(line[1]) else line[0], text)
    return text


def _is_a_clock_reading(words: str) -> bool:
    """One time of day, or one date with its year. "Friday 7pm, new time: Saturday 8pm" is a person's booking."""
    words = words.strip().removesuffix(".")
    reading = _CLOCK_READING.fullmatch(words) if len(words) <= _LONGEST_READING else None
    if reading is None:
        return False
    date = " ".join(part for part in reading.group("date", "more", "day") if part)
    return not date or len(YEAR.findall(date)) == 1


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def stamped_time(text: str, zone: str | None) -> datetime | None:
    """When a message that begins with a stamp was sent; None if it has none, or its letters fix no offset."""
    match = STAMP.match(text.lstrip(" \t\r\n\ufeff"))
    if not match:
        return None
    _, day, clock, letters = match[0][1:-1].split(" ", 3)
    try:
        wall = datetime.fromisoformat(f"{day}T{clock}")
    except ValueError:
        return None
    if not 1000 <= wall.year < 9000:
        return None
    names = zones.zones_meant("UTC" if letters == UNKNOWN_ZONE else letters)
    if zone and letters != UNKNOWN_ZONE:
        names.insert(0, zone)
    for name in names:
        loaded = zones.load_zone(name)
        for instant in zones.instants(wall, loaded).values():
            if (letters.startswith("UTC") and name != zone) or instant.astimezone(loaded).tzname() == letters:
                return instant
    return None


def stamp_for(sent: datetime, zone: str | None) -> str:
    local = sent.astimezone(zones.load_zone(zone) if zone else UTC)
    name = local.tzname() if zone else UNKNOWN_ZONE
    if zone and name not in ZONE_LETTERS:
        name = zones.offset_name(local.utcoffset() or timedelta())
    # Not %a, which follows the host's locale.
    return f"[{WEEKDAYS[local.weekday()]} {local.date().isoformat()} {local:%H:%M} {name}]"
