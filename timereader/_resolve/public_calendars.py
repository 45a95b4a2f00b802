"""Each country's calendar, from the `holidays` package, which is imported only when one is needed."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

_ESTIMATED = " (estimated)"
_LONGEST_HOLIDAY = timedelta(days=31)


class Held(NamedTuple):
    """A day of a holiday. It is an estimate until the moon is sighted, or a government has fixed it."""

    day: date
    is_estimated: bool = False


class WorkingYear(NamedTuple):
    days_off: frozenset[date]
    weekend_workdays: frozenset[date]


def plain_title(title: str) -> str:
    """The same for "Eid al-Fitr" and eid_al_fitr, and for "Thanksgiving Day" and thanksgiving."""
    return re.sub("[^a-z]", "", re.sub("[ _]day$", "", title.lower()))


def _calendar(country: str, **options: Any) -> Any:
    """None for a country that the package lacks."""
    import holidays

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns of years outside its tables, and returns nothing for them
        try:
            return holidays.country_holidays(country, **options)
        except NotImplementedError:
            return None


@lru_cache(maxsize=256)
def named_days(country: str, year: int, observed: bool) -> dict[str, list[Held]]:
    """The days of each holiday in order, by its English name."""
    if (known := _calendar(country)) is None:
        return {}
    english = next((tag for tag in ("en_US", known.default_language) if tag in known.supported_languages), None)
    days = _calendar(country, years=year, language=english, observed=observed, categories=known.supported_categories)
    found = defaultdict(list)
    for day, names in sorted(days.items()):
        for name in names.split("; "):
            found[name.removesuffix(_ESTIMATED)].append(Held(day, name.endswith(_ESTIMATED)))
    return dict(found)


def first_days(days_in: Callable[[int], list[Held]], year: int) -> list[Held]:
    """The day on which a holiday begins, each time that it does so in the year. A lunar year may fit in twice."""
    days = days_in(year)
    # The year may open with the end of the one before, as Hanukkah's does.
    known = days_in(year - 1) + days if days and days[0].day.month == 1 and year > 1 else days
    return [each for each in days if not any(timedelta() < each.day - other.day < _LONGEST_HOLIDAY for other in known)]


@lru_cache(maxsize=256)
def working_year(region: str, year: int) -> WorkingYear:
    """The public holidays, observed days included, and the weekend days that are worked in exchange for some."""
    days = _calendar(region, years=year)
    return WorkingYear(frozenset(days or ()), frozenset(() if days is None else days.weekend_workdays))
