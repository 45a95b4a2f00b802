"""What a stamp looks like, so that no reader takes one for the person's words."""

import re

STAMP = re.compile(
    r"\[(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) \d{4}-\d\d-\d\d \d\d:\d\d "
    r"(?:UTC, zone unknown|UTC[+-]\d\d:\d\d|[A-Z][A-Za-z]{1,5})\]",
    re.ASCII,
)
CURRENT_TIME_LINE = re.compile(r"^\ufeff?[ \t]*Current time:.*", re.MULTILINE)


def blank_stamps(text: str) -> str:
    """The text with spaces in place of its stamps, so that offsets stay true."""
    if "[" in text:
        text = STAMP.sub(_spaces, text)
    if "Current time:" in text:
        text = CURRENT_TIME_LINE.sub(_spaces, text)
    return text


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])
