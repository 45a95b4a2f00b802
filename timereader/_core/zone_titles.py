"""What zones are called in full: "Central Africa Time" in CLDR, "AUS Eastern Standard Time" in Windows."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from babel.core import get_global

from timereader._core import zones
from timereader._core.data import table
from timereader._core.locale import Locale, cldr


def titles(locale: Locale) -> Iterator[tuple[str, list[str]]]:
    """Each title with the zones that it can mean, likeliest first. One title may come more than once."""
    # Windows also has names such as UTC+12, which are read as the offsets that they are.
    yield from ((title, [zone]) for title, zone in zones.windows_zones().items() if not title.startswith("utc"))
    yield from table("policy", "zones.toml")["areas"].items()
    for language in dict.fromkeys((locale, Locale("en"))):
        for metazone, names in cldr(language).meta_zones.items():
            for season, title in names.get("long", {}).items():
                if meant := _meant(metazone, season, locale.region):
                    yield title, meant


def _meant(metazone: str, season: str, region: str | None) -> list[str]:
    listed, members = table("policy", "zones.toml")["metazones"], _members().get(metazone, [])
    usual: list[str] | None = listed.get(f"{metazone} {season}") or listed.get(metazone)
    if usual is None:
        return members
    # To someone in Mexico, Central Time may well be Mexico City's.
    at_home = zones.country_zones(region or "")
    return usual if set(usual) & set(at_home) else usual + [zone for zone in at_home if zone in members][:1]


@cache
def _members() -> dict[str, list[str]]:
    """The zones of each CLDR metazone. Babel lacks CLDR's choice of the first, so the best known stands there."""
    known = zones.best_known()
    found = defaultdict(list)
    for zone, metazone in get_global("meta_zones").items():
        if zones.is_zone(zone):
            found[str(metazone)].append(zones.current_name(zone))
    for metazone, members in found.items():
        members.sort(key=lambda zone: (metazone not in zone, known.index(zone) if zone in known else len(known)))
    return found
