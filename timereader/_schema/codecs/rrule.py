"""RFC 5545 rules, as one text or as the lines of an array."""

import re
from datetime import datetime

from dateutil.rrule import rrulestr

from timereader._core import zones
from timereader._core.written import Written
from timereader._schema.codecs.calendar import compact
from timereader._schema.fields import Field
from timereader._schema.sent import Misspelled, Repeat, Setting

_RULE = re.compile(r"(?:RRULE:)?((?:[A-Z]+=[A-Z0-9,+-]+(?:;|$))+)", re.IGNORECASE)
_DATES = re.compile(r"(DTSTART|EXDATE)((?:;[A-Z-]+=(?:\"[^\"]*\"|[^;:]+))*):([\dTZ,]+)", re.IGNORECASE)
_TZID = re.compile(r';TZID="?([^;"]+)', re.IGNORECASE)
_LINE_BREAK = re.compile(r"\s*(?:\n|\\n|[ ;](?=RRULE:|EXDATE|DTSTART))\s*", re.IGNORECASE)
_MAX_TEXT = 5000
# dateutil takes any number, and then searches for a thirteenth month.
_RANGES = {
    "BYSECOND": (0, 60), "BYMINUTE": (0, 59), "BYHOUR": (0, 23), "BYDAY": (-53, 53), "BYMONTHDAY": (-31, 31),
    "BYYEARDAY": (-366, 366), "BYWEEKNO": (-53, 53), "BYMONTH": (1, 12),
}  # fmt: skip


def read(field: Field, setting: Setting) -> Repeat | None:
    is_lines = isinstance(field.value, list) and all(isinstance(line, str) for line in field.value)
    text = "\n".join(field.value) if is_lines else field.value
    if (
        not isinstance(text, str)
        or "FREQ=" not in text[:_MAX_TEXT].upper()
        or field.slot.holds in ("text", "search", "task")
    ):
        return None
    try:
        rule = parsed(text)
    except ValueError as error:
        raise Misspelled(f"is not a valid RFC 5545 rule: {error}") from None
    if rule:
        rule.arguments = {field.path: field.value}
    return rule


def parsed(text: str) -> Repeat | None:
    """None for lines that are more than one rule, its start and its exceptions. Raises ValueError for a faulty rule."""
    rules, dates = [], {"DTSTART": list[Written](), "EXDATE": list[Written]()}
    for line in filter(None, _LINE_BREAK.split(text.strip())):
        if match := _RULE.fullmatch(line):
            rules.append(_checked(match[1].upper().rstrip(";")))
        elif match := _DATES.fullmatch(line):
            dates[match[1].upper()] += [_date(each, match[2]) for each in match[3].upper().split(",")]
        elif line.upper().startswith(("DTSTART", "RRULE", "FREQ")):
            raise ValueError(f"{line[:40]!r} cannot be read")
        else:
            return None
    if len(rules) != 1:
        return None
    start = next(iter(dates["DTSTART"]), None)
    zone = start.zone if start else None
    return Repeat(arguments={}, readings=(rules[0],), start=start, zones=(zone,), exceptions=tuple(dates["EXDATE"]))


def _date(text: str, parameters: str) -> Written:
    if (written := compact(text)) is None:
        raise ValueError(f"{text[:20]} is no date")
    if not (named := _TZID.search(parameters)):
        return written
    if (name := zones.zone_named(named[1]) or zones.zone_names().get(named[1].lower())) is None:
        raise ValueError(f"{named[1][:40]} is no zone")
    return written._replace(zone=zones.load_zone(name))


def _checked(rule: str) -> dict[str, str]:
    pairs = [part.split("=") for part in rule.split(";")]
    parts = dict(pairs)
    if len(parts) < len(pairs) or "FREQ" not in parts:
        raise ValueError("it needs FREQ, and each part once")
    if {"COUNT", "UNTIL"} <= parts.keys():
        raise ValueError("it has both COUNT and UNTIL")
    for name in ("INTERVAL", "COUNT"):
        if not re.fullmatch(r"0*[1-9]\d{0,8}", parts.get(name, "1")):
            raise ValueError(f"{name} must be a whole number from 1")
    if "UNTIL" in parts:
        _date(re.sub("^9999", "9996", parts["UNTIL"]), "")  # calendars write "for ever" as the end of 9999
    for name, (least, most) in _RANGES.items():
        numbers = [int(each) for each in re.findall(r"[+-]?\d{1,9}", parts.get(name, ""))]
        if not all(least <= each <= most and (each or least == 0) for each in numbers):
            raise ValueError(f"{name} must be from {least} to {most}{', and not 0' * (least < 0)}")
    try:
        # Without the real start, dateutil would find that some intervals never meet their hours.
        rrulestr(re.sub(r"INTERVAL=\d+", "INTERVAL=1", rule), dtstart=datetime(2000, 1, 1), ignoretz=True)
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(str(error)[:80]) from None
    return parts
