"""Each reader as a function from a case to mentions, or to None where it lacks the case's language."""

import warnings
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from babel import Locale, UnknownLocaleError
from chrono import Chrono
from verdicts import Json, wall_now

import timereader

Reader = Callable[[Json], list[Json] | None]
PARSEDATETIME_LOCALES = {
    "en": "en_US",
    "de": "de_DE",
    "es": "es",
    "fr": "fr_FR",
    "nl": "nl_NL",
    "pt": "pt_BR",
    "ru": "ru_RU",
}
DIRECTIONS = {"booking": "future", "history": "past", "unattended": "past"}


def with_timereader(case: Json) -> list[Json]:
    settings = {key: case[key] for key in ("now", "zone", "locale", "policy")}
    return timereader.read(case["text"], **settings).model_dump(mode="json")["mentions"]


def with_dateparser(case: Json) -> list[Json] | None:
    from dateparser.data import language_order
    from dateparser.search import search_dates

    if language(case) not in language_order:
        return None
    settings = {
        "RELATIVE_BASE": wall_now(case),
        "PREFER_DATES_FROM": DIRECTIONS.get(case["policy"], "current_period"),
        "DATE_ORDER": date_order(case["locale"]),
    }
    text, mentions, reached = case["text"], [], 0
    for quote, instant in or_nothing(search_dates, text, languages=[language(case)], settings=settings):
        # It gives no offsets. A quote that it has altered may stand for any part of the text.
        start = text.find(quote, reached)
        reached = max(reached, start + len(quote)) if start >= 0 else reached
        mentions.append(settled(case, (start, reached) if start >= 0 else (0, len(text)), instant))
    return mentions


def with_parsedatetime(case: Json) -> list[Json] | None:
    if language(case) not in PARSEDATETIME_LOCALES:
        return None
    is_day_first_english = language(case) == "en" and date_order(case["locale"]) == "DMY"
    calendar = parsedatetime_calendar("en_AU" if is_day_first_english else PARSEDATETIME_LOCALES[language(case)])
    found = or_nothing(calendar.nlp, case["text"], wall_now(case).timetuple())
    return [settled(case, (start, end), instant) for instant, _, start, end, _ in found]


def with_chrono(node: Chrono, case: Json) -> list[Json] | None:
    found = node.ask(
        text=case["text"],
        wall=wall_now(case).isoformat(),
        language=language(case),
        dayFirst=date_order(case["locale"]) == "DMY",
        forward=DIRECTIONS.get(case["policy"]) == "future",
    )
    if found is None:
        return None
    return [settled(case, each["span"], chrono_instant(**end)) for each in found for end in each["ends"]]


def chrono_instant(fields: list[int], offset: int | None) -> datetime:
    return datetime(*fields, tzinfo=None if offset is None else timezone(timedelta(minutes=offset)))


def settled(case: Json, span: tuple[int, int], instant: datetime) -> Json:
    aware = instant if instant.tzinfo else instant.replace(tzinfo=ZoneInfo(case["zone"]))
    value = {"kind": "instant", "start": aware.replace(microsecond=0).isoformat()}
    return {"quote": case["text"][slice(*span)], "span": span, "status": "resolved", "value": value, "candidates": []}


def or_nothing(search: Callable[..., Any], *arguments: object, **options: object) -> Any:
    """A peer that raises on a text has found nothing in it."""
    try:
        return search(*arguments, **options) or ()
    except Exception as error:
        warnings.warn(f"{search.__name__} raised {type(error).__name__}; counted as nothing found", stacklevel=1)
        return ()


def language(case: Json) -> str:
    return case["locale"].replace("_", "-").partition("-")[0].lower()


@cache
def date_order(tag: str) -> str:
    try:
        locale = Locale.parse(tag.replace("-", "_"))
    except UnknownLocaleError:
        locale = Locale.parse(tag.replace("-", "_").partition("_")[0])
    return "".join(sorted("DMY", key=locale.date_formats["short"].pattern.upper().index))


@cache
def parsedatetime_calendar(locale: str) -> Any:
    import parsedatetime

    constants = parsedatetime.Constants(locale, usePyICU=False)
    return parsedatetime.Calendar(constants, version=parsedatetime.VERSION_CONTEXT_STYLE)
