"""Words that come from elsewhere than a language's files: CLDR, tzdata and the app."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Any

import babel

from timereader._core.locale import Locale, parse_locale
from timereader._core.zone_titles import titles
from timereader._core.zones import COUNTRY, TZ_VERSION, abbreviations, current_name, distinct, places, zone_names
from timereader._read.grammar.notation import Line


def calendar_names(settings: dict[str, Any]) -> Iterator[Line]:
    """Months and weekdays. Short forms, and those that the language lists as weak, need support."""
    weak, unwanted = set(settings.get("weak_names", ())), set(settings.get("not_names", ()))
    found = set()
    for locale in map(babel.Locale.parse, settings["cldr"]):
        for category, names, value in (
            ("month", locale.months, "{}"),
            ("weekday", locale.days, "weekday({})"),
        ):
            for context in ("format", "stand-alone"):
                for number, wide in names[context]["wide"].items():
                    expression = value.format(number + (category == "weekday"))
                    wide, short = wide.lower(), names[context]["abbreviated"][number].lower().rstrip(".")
                    for name in {wide, short} - unwanted:
                        is_weak = name in weak or name != wide
                        if not name[0].isdigit():
                            found.add((f"weak_{category}" if is_weak else category, name, expression))
    return (Line(*entry, where="CLDR") for entry in sorted(found))


def zone_abbreviations() -> Iterator[Line]:
    """Only in capitals: "ist", "est" and "eat" are words. A language lists the ones it takes in any case."""
    for letters in abbreviations():
        yield Line("zone", f"{letters} [upper]", repr(letters), "policy/zones.toml")


def place_names(settings: dict[str, Any]) -> Iterator[Line]:
    """IANA names, cities and countries, each with its zone or country code."""
    unwanted = set(settings.get("not_names", ()))
    for name, zone in dict.fromkeys(places_named(settings["cldr"])):
        if name.lower() not in unwanted:
            yield Line("zone" if name == zone and "/" in name else "place", name, repr(zone), "tzdata and CLDR")


def places_named(locales: list[str]) -> Iterator[tuple[str, str]]:
    for name in zone_names().values():
        if "/" in name:
            yield name, name
            if name.partition("/")[0] not in (
                "Etc",
                "US",
                "Canada",
                "Brazil",
                "Mexico",
                "Chile",
                "Antarctica",
            ):
                yield name.rpartition("/")[2].replace("_", " "), current_name(name)
    countries = {place.country for place in places().values()}
    for locale in map(babel.Locale.parse, dict.fromkeys(["en", *locales])):
        yield from ((name, COUNTRY + code) for code, name in locale.territories.items() if code in countries)
        for zone, names in locale.time_zones.items():
            if "city" in names and zone.lower() in zone_names() and not zone.startswith("Antarctica"):
                yield names["city"], current_name(zone)


def zone_titles(settings: dict[str, Any], region: str | None) -> list[tuple[str, list[str]]]:
    """Of the zones that a title can mean, one of each way that clocks go in the year of the zone data."""
    locales, now = map(parse_locale, settings["cldr"]), datetime(int(TZ_VERSION[:4]), 1, 1, tzinfo=UTC)
    listed = (title for each in locales for title in titles(Locale(each.language, each.script, region)))
    kept = cache(lambda zones: distinct(list(zones), now))
    # Russian calls many a zone by its city alone.
    named = {name.lower() for name, _ in places_named(settings["cldr"])}
    return [(title, kept(tuple(zones))) for title, zones in listed if title.lower() not in named]


def own_names(names: tuple[str, ...]) -> Iterator[Line]:
    return (Line("holiday", name, f"named({name!r})", "the policy's names") for name in names)
