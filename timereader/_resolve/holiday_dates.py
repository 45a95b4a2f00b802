"""The dates of holidays, by the rules in policy/holidays/ and the `holidays` package."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from timereader._core.data import data_folder, table
from timereader._resolve.conventions import DAY_NAMES
from timereader._resolve.public_calendars import Held, first_days, named_days, plain_title

_RULE = re.compile(
    r"(?:(?P<month>\d\d)-(?P<day>\d\d)(?: (?P<weekday>[a-z]{3}))?"
    r"|(?P<country>[A-Z]{2})(?P<observed> observed)?: (?P<title>.+?)|(?P<other>\w+))"
    r"(?: (?P<shift>[+-]\d+))?"
)
ANYWHERE = "*"
_LUNAR_YEAR = timedelta(days=350)
_SIGHTING = timedelta(days=3)


class Custom(NamedTuple):
    """One way to date a holiday: by `rule`, unless the calendar of the `home` country has the day."""

    name: str
    rule: str | None
    home: str | None = None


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


def customs(name: str, region: str | None, likely_region: str, year: int) -> dict[str, Custom]:
    """The region's custom. With no region, or none there, each that the person may mean, by where it holds."""
    home, by_region = region or likely_region, rules()[name]
    own = Custom(name, by_region.get(home) or by_region.get(ANYWHERE), home)
    if region and (own.rule or dates(own, year)):
        return {region: own}
    listed = {where: Custom(name, rule) for where, rule in rules_for(name, region).items()}

    def nearby(custom: Custom) -> list[date]:
        return [held.day for each in (year - 1, year, year + 1) for held in dates(custom, each)]

    is_another = nearby(own) and nearby(own) not in map(nearby, listed.values())
    return {home: own} | {where: each for where, each in listed.items() if where != home} if is_another else listed


def fixed_date(custom: Custom, year: int) -> tuple[int, int] | None:
    """The month and day of a holiday that has the same ones every year."""
    found = [dates(custom, each) for each in range(year, year + 4)]
    days = {(held.day.month, held.day.day) for each in found for held in each}
    return days.pop() if len(days) == 1 and all(found) else None


@lru_cache(maxsize=4096)
def dates(custom: Custom, year: int) -> tuple[Held, ...]:
    """The first day of each turn of the holiday that begins in the year."""
    name, rule, home = custom
    by_rule = _by_rule(rule, year, home) if rule else []
    lender, is_from_package, _ = (rule or "").partition(":")
    keeps_rule = is_from_package and home in (lender[:2], *_settings()["moves_lunar_feasts"])
    if home is None or keeps_rule or name in _settings()["table_only"]:
        return tuple(by_rule)
    titles = set(map(plain_title, (name, *_settings()["titles"].get(name, ()))))

    def days_in(year: int) -> list[Held]:
        named = named_days(home, year, False).items()
        return sorted(held for title, days in named if plain_title(title) in titles for held in days)

    firsts = first_days(days_in, year)
    # A calendar may give the name to two churches' days, or to all the days off around the one that a rule names.
    is_unclear = len(firsts) > 1 and firsts[1].day - firsts[0].day < _LUNAR_YEAR
    is_confirmed = not is_from_package and not set(by_rule).isdisjoint(days_in(year))
    # Around New Year, a lunar feast may fall in this year at home and in the next by the rule.
    is_next_door = not firsts and any(_is_beside(held.day, days_in) for held in by_rule)
    return () if is_next_door else tuple(by_rule if is_unclear or is_confirmed or not firsts else firsts)


def _is_beside(day: date, days_in: Callable[[int], list[Held]]) -> bool:
    years = {(day + shift).year for shift in (-_SIGHTING, _SIGHTING)} - {day.year}
    return any(abs(held.day - day) <= _SIGHTING for year in years for held in days_in(year))


def _settings() -> dict[str, Any]:
    return table("policy", "calendars.toml")


def _by_rule(rule: str, year: int, home: str | None) -> list[Held]:
    match = _RULE.fullmatch(rule)
    if match is None:
        raise ValueError(f"policy/holidays: cannot read the rule {rule!r}")
    shift = timedelta(int(match["shift"] or 0))
    years = sorted({(edge - shift).year for edge in (date(year, 1, 1), date(year, 12, 31))})
    moved = (held._replace(day=held.day + shift) for each in years for held in _unshifted(match, each, home))
    return [held for held in moved if held.day.year == year]


def _unshifted(rule: re.Match[str], year: int, home: str | None) -> Sequence[Held]:
    if rule["month"]:
        day = date(year, int(rule["month"]), int(rule["day"]))
        ahead = (DAY_NAMES.index(rule["weekday"]) - day.weekday()) % 7 if rule["weekday"] else 0
        return [Held(day + timedelta(ahead))]
    if rule["country"]:
        return first_days(partial(_titled, rule["country"], rule["title"], bool(rule["observed"])), year)
    other = rule["other"]
    if other in ("western_easter", "orthodox_easter", "local_easter"):
        from dateutil import easter

        is_orthodox = home in _settings()["orthodox_easter"] if other == "local_easter" else other == "orthodox_easter"
        return [Held(easter.easter(year, easter.EASTER_ORTHODOX if is_orthodox else easter.EASTER_WESTERN))]
    return dates(Custom(other, next(iter(rules_for(other, home).values())), home), year)


def _titled(country: str, title: str, observed: bool, year: int) -> list[Held]:
    named = named_days(country, year, observed)
    return named.get(title) or sorted(held for name, days in named.items() if name.startswith(title) for held in days)
