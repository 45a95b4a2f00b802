"""What a stamp looks like, so that no reader takes one for the person's words."""

import re
from datetime import datetime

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
CURRENT_TIME_LINE = re.compile(r"^\ufeff?[ \t]*Current time:(?:[^.\n]|\.(?! +[A-Z][a-z]))*", re.MULTILINE)


def blank_stamps(text: str) -> str:
    """The text with spaces in place of its stamps, so that offsets stay true."""
    if "[" in text:
        text = STAMP.sub(_spaces, text)
    if "Current time:" in text:
        text = CURRENT_TIME_LINE.sub(_spaces, text)
    return text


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
    names = [zone] if zone and letters != UNKNOWN_ZONE else []
    for name in (
        [*names, *zones.zones_meant("UTC" if letters == UNKNOWN_ZONE else letters)] if 1000 <= wall.year < 9000 else ()
    ):
        loaded = zones.load_zone(name)
        for instant in zones.instants(wall, loaded).values():
            if (letters.startswith("UTC") and name != zone) or instant.astimezone(loaded).tzname() == letters:
                return instant
    return None
