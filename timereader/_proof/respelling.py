"""A quote with one day or time of day changed, in the quote's own style. None where that cannot be done surely."""

import re
from datetime import date, time

from timereader import parts as p
from timereader._core.locale import Locale
from timereader._proof.calendar_words import Kind, name_pattern, styles
from timereader._proof.points import TimePoint

_HALF = r" ?[\u202f\u00a0]?[ap]\.?m\b"
_NUMBER = re.compile(rf"(?<![\d:])(\d{{1,4}})(st|nd|rd|th|er|º|°)?(?![\d:]|{_HALF}| ?(?:h\b|h\d|Uhr|[時点时]))", re.I)
_CLOCK = re.compile(
    rf"(?<![\d:])(?P<hour>\d\d?)(?:(?P<mark>[:.h：時点])(?P<minute>\d\d)(?::00)?)?(?![\d月日:])(?P<half>{_HALF})?", re.I
)
_ENGLISH_SUFFIXES = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def with_day(quote: str, point: TimePoint, day: date, locales: tuple[Locale, ...]) -> str | None:
    """Its weekday and its date become the day's. Relative words stay."""
    fixed: str | None = quote
    if point.dates and not point.has_date(day):
        said = min(point.dates, key=lambda each: (each.month != day.month) + (each.day != day.day))
        fixed = _with_date(quote, said, day, locales)
    if fixed and point.weekday and point.weekday != day.isoweekday():
        fixed = _with_name(fixed, "days", point.weekday, day.isoweekday(), locales)
    return None if fixed == quote else fixed


def _with_date(quote: str, said: p.Date, day: date, locales: tuple[Locale, ...]) -> str | None:
    changes = {said.day: day.day}
    if said.year is not None:
        changes[said.year] = day.year if said.year > 99 else day.year % 100
    if said.month not in (None, day.month):
        named = _with_name(quote, "months", said.month or 0, day.month, locales)
        if named is None and said.month in changes:
            return None
        quote, changes = named or quote, changes if named else {**changes, said.month: day.month}
    changes = {old: new for old, new in changes.items() if old != new}
    numbers = [int(each[1]) for each in _NUMBER.finditer(quote)]
    if any(numbers.count(old or 0) != 1 for old in changes):
        return None
    is_padded = re.search(r"(?<![\d:])0\d(?!:)|\d{4}-\d\d-", quote) is not None

    def changed(match: re.Match[str]) -> str:
        if (new := changes.get(int(match[1]))) is None:
            return match[0]
        is_english = match[2] in ("st", "nd", "rd", "th")
        return f"{new:0{1 + is_padded}}{_ENGLISH_SUFFIXES.get(new, 'th') if is_english else ''}"

    return _NUMBER.sub(changed, quote)


def _with_name(quote: str, kind: Kind, old: int, new: int, locales: tuple[Locale, ...]) -> str | None:
    for style in styles(kind, locales):
        found = list(re.finditer(name_pattern(style[old]), quote, re.IGNORECASE))
        if len(found) == 1:
            word, name = found[0][0], style[new]
            name = name.upper() if word.isupper() else name[0].upper() + name[1:] if word[0].isupper() else name.lower()
            return quote[: found[0].start()] + name + quote[found[0].end() :]
    return None


def with_clock(quote: str, said: p.Clock, meant: set[time], new: time) -> str | None:
    """`meant` are the times that the quote stands for now."""
    found = [
        each
        for each in _CLOCK.finditer(quote)
        if int(each["hour"]) == said.hour and int(each["minute"] or 0) == (said.minute or 0)
    ]
    if len(found) != 1:
        return None
    match = found[0]
    hour, half = new.hour, match["half"] or ""
    if half or (said.hour <= 12 and said.meridiem != "24h"):
        hour = new.hour % 12 or 12
        if not half and (new.hour < 12) not in {each.hour < 12 for each in meant}:
            return None  # the half of the day is in other words
        letter = "a" if new.hour < 12 else "p"
        half = re.sub("[apAP]", lambda old: letter.upper() if old[0].isupper() else letter, half)
    if new.minute and not (match["mark"] or half):
        return None
    minutes = f"{match['mark'] or ':'}{new.minute:02}" if match["mark"] or new.minute else ""
    is_padded = match["hour"][0] == "0" or (said.meridiem == "24h" and match["mark"] == ":")
    return f"{quote[: match.start()]}{hour:0{1 + is_padded}}{minutes}{half}{quote[match.end() :]}"
