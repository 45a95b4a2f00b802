"""What a stamp looks like, so that no reader takes one for the person's words."""

import re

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
