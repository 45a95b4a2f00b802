"""Times and zones as a person reads them, through babel.

Its formatting modules are imported on use: they are slow to load, and most turns ask nothing.
"""

from datetime import date, datetime, time, timedelta
from functools import lru_cache

from timereader._ask.catalog import Translator
from timereader._core import zones
from timereader._core.lengths import ISO_LENGTH
from timereader._core.locale import Locale, cldr
from timereader._resolve.candidate import Candidate

_DURATION_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
_PLAIN_SPACES = str.maketrans("\u202f\u2009\u00a0", "   ")
# A day may end at 01:00, where a clock change skips midnight.
_INTO_THE_LAST_DAY = timedelta(hours=2)


def skeleton(pattern: str, instant: datetime, locale: Locale) -> str:
    return _day_pattern(pattern, instant.date(), locale)


@lru_cache(maxsize=2048)
def _day_pattern(pattern: str, day: date, locale: Locale) -> str:
    from babel import dates

    return dates.format_skeleton(pattern, day, locale=cldr(locale)).translate(_PLAIN_SPACES)


def clock_label(instant: datetime, locale: Locale) -> str:
    return _clock(instant.time().replace(microsecond=0), locale)


@lru_cache(maxsize=2048)
def _clock(clock: time, locale: Locale) -> str:
    from babel import dates

    width = "medium" if clock.second else "short"
    return dates.format_time(clock, width, locale=cldr(locale)).translate(_PLAIN_SPACES)


def day_label(instant: datetime, locale: Locale) -> str:
    return skeleton("yMMMEd", instant, locale)


def zone_letters(instant: datetime, zone: str) -> str:
    """EDT, or the offset for a zone that has no letters."""
    letters = instant.astimezone(zones.load_zone(zone)).tzname() or ""
    return letters if letters.isalpha() else zones.offset_name(instant.utcoffset() or timedelta())


@lru_cache(maxsize=512)
def _joiner(locale: Locale) -> str:
    return str(cldr(locale).datetime_formats["medium"]).replace("'", "").translate(_PLAIN_SPACES)


def moment_label(instant: datetime, locale: Locale) -> str:
    return _joiner(locale).replace("{0}", clock_label(instant, locale)).replace("{1}", day_label(instant, locale))


def label(candidate: Candidate, zone: str, translator: Translator) -> str:
    if candidate.duration:
        return _duration_label(candidate.duration, translator.locale)
    edges = [edge for edge in (candidate.start, candidate.end) if edge]
    has_clock = candidate.has_clock or any(edge.hour > 1 or edge.minute for edge in edges)
    shown = edges if candidate.kind == "span" else edges[:1]
    letters = "/".join(dict.fromkeys(zone_letters(edge, candidate.zone or zone) for edge in shown))
    if has_clock:
        text = f"{_timed_label(candidate, edges, translator)} {letters}"
    else:
        text = f"{_days_label(candidate, edges, translator)} ({letters})"
    return translator.say("label.repeat", time=text) if candidate.rrule else text


def _timed_label(candidate: Candidate, edges: list[datetime], translator: Translator) -> str:
    first, last = edges[0], edges[-1]
    text = moment_label(first, translator.locale)
    if len(edges) == 1:
        return translator.say("label.from" if candidate.start else "label.before", time=text)
    if candidate.kind != "span" and last - first <= timedelta(hours=1):
        return text
    end_label = clock_label if last.date() == first.date() else moment_label
    return f"{text} – {end_label(last, translator.locale)}"


def _days_label(candidate: Candidate, edges: list[datetime], translator: Translator) -> str:
    first, last = day_label(edges[0], translator.locale), day_label(edges[-1] - _INTO_THE_LAST_DAY, translator.locale)
    if len(edges) == 1:
        return (
            translator.say("label.from", time=first) if candidate.start else translator.say("label.through", time=last)
        )
    if candidate.kind == "point" and candidate.grain == "month":
        return skeleton("yMMMM", edges[0], translator.locale)
    if candidate.kind == "point" and candidate.grain == "year" and edges[0].month == 1:
        return skeleton("y", edges[0], translator.locale)
    return first if first == last else f"{first} – {last}"


def _duration_label(duration: str, locale: Locale) -> str:
    from babel import lists, units

    match = ISO_LENGTH.fullmatch(duration)
    amounts = zip(match.groups() if match else (), _DURATION_UNITS, strict=False)
    pieces = [
        units.format_unit(float(amount) if "." in amount else int(amount), f"duration-{unit}", locale=cldr(locale))
        for amount, unit in amounts
        if amount
    ]
    return lists.format_list(pieces, locale=cldr(locale))


def city_label(zone: str, locale: Locale) -> str:
    from babel import dates

    if "/" not in zone:
        return ""
    return dates.get_timezone_location(zones.load_zone(zone), locale=cldr(locale), return_city=True)


def zone_label(zone: str, now: datetime, locale: Locale) -> str:
    """A zone with the time there now, which is what people know of their own."""
    local = zones.spell(now, zones.load_zone(zone))
    there = f"{skeleton('E', local, locale)} {clock_label(local, locale)}"
    return f"{city_label(zone, locale)} ({there} {zone_letters(local, zone)})" if "/" in zone else f"{zone} ({there})"


def region_label(region: str, locale: Locale) -> str:
    return str(cldr(locale).territories.get(region, ""))
