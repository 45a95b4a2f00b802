"""A quote with one day or time of day changed, in the quote's own style. None where that cannot be done surely."""

import re
from datetime import date, time

from timereader import parts as p
from timereader._core.locale import Locale
from timereader._proof.calendar_words import Kind, name_pattern, styles
from timereader._proof.points import TimePoint
from timereader._text.prose import Prose, first_phrase

_HALF = r" ?[\u202f\u00a0]?[ap]\.?m\b"
_NUMBER = re.compile(rf"(?<![\d:])(\d{{1,4}})(st|nd|rd|th|er|º|°)?(?![\d:]|{_HALF}| ?(?:h\b|h\d|Uhr|[時点时]))", re.I)
_CLOCK = re.compile(
    rf"(?<![\d:])(?P<hour>\d\d?)(?:(?P<mark>[:.h：時点])(?P<minute>\d\d)(?::00)?)?(?![\d月日:])(?P<half>{_HALF})?", re.I
)
_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_ENGLISH_SUFFIXES = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def with_day(quote: str, point: TimePoint, day: date, locales: tuple[Locale, ...]) -> str | None:
    """Its weekday and its date become the day's. Relative words stay."""
    fixed: str | None = quote
    if point.dates and not point.has_date(day):
        said = min(point.dates, key=lambda reading: (reading.month != day.month) + (reading.day != day.day))
        fixed = _with_date(quote, said, day, locales)
    if fixed and point.weekday and point.weekday != day.isoweekday():
        fixed = _with_name(fixed, "days", point.weekday, day.isoweekday(), locales)
    return None if fixed == quote else fixed


def with_relative_day(quote: str, point: TimePoint, days_away: int, locales: tuple[Locale, ...]) -> str | None:
    """One of yesterday, today and tomorrow becomes another. Not beside a part of the day: "today night" is no word."""
    said = next((key for away, key in _NEAR_DAYS.items() if point.relative == (p.Rel("day", away),)), None)
    if said is None or days_away not in _NEAR_DAYS or any(isinstance(part, p.DayPart) for part in point.times):
        return None
    for locale in locales:
        spans = list(Prose(quote, "replies", (locale,)).spans(said))
        if len(spans) == 1 and (word := first_phrase("replies", _NEAR_DAYS[days_away], locale)):
            start, end = spans[0]
            return quote[:start] + _in_the_case_of(quote[start:end], word) + quote[end:]
    return None


def _in_the_case_of(model: str, word: str) -> str:
    if model.isupper():
        return word.upper()
    return word[0].upper() + word[1:] if model[0].isupper() else word.lower()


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
    numbers = [int(match[1]) for match in _NUMBER.finditer(quote)]
    if any(numbers.count(old or 0) != 1 for old in changes):
        return None
    is_padded = re.search(r"(?<![\d:])0\d(?!:)|\d{4}-\d\d-", quote) is not None

    def changed(match: re.Match[str]) -> str:
        if (new := changes.get(int(match[1]))) is None:
            return match[0]
        is_english = match[2] in ("st", "nd", "rd", "th")
        return f"{new:0{2 if is_padded else 1}}{_ENGLISH_SUFFIXES.get(new, 'th') if is_english else ''}"

    return _NUMBER.sub(changed, quote)


def _with_name(quote: str, kind: Kind, old: int, new: int, locales: tuple[Locale, ...]) -> str | None:
    for style in styles(kind, locales):
        found = list(re.finditer(name_pattern(style[old]), quote, re.IGNORECASE))
        if len(found) == 1:
            start, end = found[0].span()
            return quote[:start] + _in_the_case_of(quote[start:end], style[new]) + quote[end:]
    return None


def with_clock(quote: str, said: p.Clock, meant: set[time], new: time) -> str | None:
    """`meant` are the times that the quote stands for now."""
    found = [
        match
        for match in _CLOCK.finditer(quote)
        if int(match["hour"]) == said.hour and int(match["minute"] or 0) == (said.minute or 0)
    ]
    if len(found) != 1:
        return None
    match = found[0]
    hour, half = new.hour, match["half"] or ""
    if half or (said.hour <= 12 and said.meridiem != "24h"):
        hour = new.hour % 12 or 12
        if not half and (new.hour < 12) not in {clock.hour < 12 for clock in meant}:
            return None  # the half of the day is in other words
        letter = "a" if new.hour < 12 else "p"
        half = re.sub("[apAP]", lambda old: letter.upper() if old[0].isupper() else letter, half)
    if new.minute and not (match["mark"] or half):
        return None
    minutes = f"{match['mark'] or ':'}{new.minute:02}" if match["mark"] or new.minute else ""
    is_padded = match["hour"][0] == "0" or (said.meridiem == "24h" and match["mark"] == ":")
    return f"{quote[: match.start()]}{hour:0{2 if is_padded else 1}}{minutes}{half}{quote[match.end() :]}"
