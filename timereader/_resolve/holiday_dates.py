"""The dates of holidays, by the rules in policy/holidays/ and the `holidays` package."""

import re
import warnings
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import Any

from timereader._core.data import data_folder, table
from timereader._resolve.conventions import DAY_NAMES

_RULE = re.compile(
    r"(?:(?P<month>\d\d)-(?P<day>\d\d)(?: (?P<weekday>[a-z]{3}))?"
    r"|(?P<country>[A-Z]{2})(?P<observed> observed)?: (?P<title>.+?)|(?P<other>\w+))"
    r"(?: (?P<shift>[+-]\d+))?"
)
ANYWHERE = "*"
_LONGEST_HOLIDAY = timedelta(days=31)


@cache
def rules() -> dict[str, dict[str, str]]:
    """For each holiday, its rule by region. `*` is the rule wherever no other applies."""
    found: dict[str, dict[str, str]] = {}
    for path in sorted((data_folder("policy") / "holidays").glob("*.toml")):
        for name, entry in table("policy", f"holidays/{path.name}").items():
            for regions, rule in ({ANYWHERE: entry} if isinstance(entry, str) else entry).items():
                found.setdefault(name, {}).update(dict.fromkeys(regions.split(), rule))
    return found


def rules_for(name: str, region: str | None) -> dict[str, str]:
    """The one rule that holds in the region or, where none does, each rule under a region that has it."""
    by_region = rules()[name]
    if region in by_region:
        return {region: by_region[region]}
    if region and ANYWHERE in by_region:
        return {ANYWHERE: by_region[ANYWHERE]}
    firsts = {rule: where for where, rule in reversed(by_region.items())}
    return {where: rule for where, rule in by_region.items() if firsts[rule] == where}


def fixed_date(rule: str) -> tuple[int, int] | None:
    return (int(rule[:2]), int(rule[3:])) if re.fullmatch(r"\d\d-\d\d", rule) else None


@lru_cache(maxsize=4096)
def holiday_date(rule: str, year: int, region: str) -> date | None:
    match = _RULE.fullmatch(rule)
    if match is None:
        raise ValueError(f"policy/holidays: cannot read the rule {rule!r}")
    if match["month"]:
        day: date | None = date(year, int(match["month"]), int(match["day"]))
        if day and match["weekday"]:
            day += timedelta((DAY_NAMES.index(match["weekday"]) - day.weekday()) % 7)
    elif match["country"]:
        day = _from_package(match["country"], match["title"], year, bool(match["observed"]))
    elif match["other"] in ("western_easter", "orthodox_easter"):
        from dateutil import easter

        day = easter.easter(year, easter.EASTER_WESTERN if match["other"][0] == "w" else easter.EASTER_ORTHODOX)
    else:
        day = holiday_date(next(iter(rules_for(match["other"], region).values())), year, region)
    return day and day + timedelta(int(match["shift"] or 0))


def _calendar(country: str, year: int, **options: Any) -> dict[date, str]:
    import holidays

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns of years outside its tables, and returns nothing for them
        try:
            return dict(holidays.country_holidays(country, years=year, **options))
        except NotImplementedError:
            return {}


@lru_cache(maxsize=256)
def _named_days(country: str, year: int, observed: bool) -> dict[date, str]:
    import holidays

    known = holidays.country_holidays(country)
    english = next((tag for tag in ("en_US", known.default_language) if tag in known.supported_languages), None)
    return _calendar(country, year, language=english, observed=observed, categories=known.supported_categories)


def _from_package(country: str, title: str, year: int, observed: bool) -> date | None:
    """The first day of the holiday. The year may open with the end of the one before, as Hanukkah's does."""
    named = [
        (day, name.removesuffix(" (estimated)"))
        for day, names in _named_days(country, year, observed).items()
        for name in names.split("; ")
    ]
    days = [day for day, name in named if name == title] or [day for day, name in named if name.startswith(title)]
    return min((day for day in days if max(days) - day < _LONGEST_HOLIDAY), default=None)


@lru_cache(maxsize=256)
def days_off(region: str, year: int) -> frozenset[date]:
    """The region's public holidays, observed days included."""
    return frozenset(_calendar(region, year))
