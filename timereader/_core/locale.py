"""Locale tags, and the conventions that CLDR gives a language and a region."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import babel
from babel import localedata
from babel.core import get_global

from timereader._core.data import data_folder

_TAG = re.compile(
    r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?"
    r"(?:[-_](?:[a-z\d]{5,8}|\d[a-z\d]{3}))*(?:-[a-z](?:-[a-z\d]{2,8})+)*",
    re.ASCII | re.IGNORECASE,
)
_WEIGHTED = re.compile(r"(?P<tag>[\w*-]+)(?:\s*;\s*q=(?P<weight>0(?:\.\d*)?|1(?:\.0*)?))?", re.ASCII | re.IGNORECASE)
_MAX_LOCALES = 9


class Locale(NamedTuple):
    language: str
    script: str | None = None
    region: str | None = None

    @property
    def tag(self) -> str:
        return "-".join(filter(None, self))


class Week(NamedTuple):
    """Days are numbered as `date.weekday` does."""

    first_day: int
    weekend: tuple[int, ...]


def parse_locales(tags: str | Sequence[str]) -> tuple[Locale, ...]:
    if isinstance(tags, str):
        return _accepted(tags) if re.search("[,;*]", tags) else (parse_locale(tags),)
    if not isinstance(tags, list | tuple) or not all(isinstance(tag, str) for tag in tags):
        raise ValueError(f"locale must be a tag such as 'de-AT' or a list of tags, not {tags!r}")
    if not 1 <= len(tags) <= _MAX_LOCALES:
        raise ValueError(f"locale must list 1 to {_MAX_LOCALES} tags, not {len(tags)}")
    return tuple(dict.fromkeys(map(parse_locale, tags)))


def _accepted(header: str) -> tuple[Locale, ...]:
    """Of an Accept-Language value, the language liked best and the others that have a grammar, each once."""
    weighted = []
    for item in filter(str.strip, header.split(",")):
        match = _WEIGHTED.fullmatch(item.strip())
        if not match or not (match["tag"] == "*" or _TAG.fullmatch(match["tag"])):
            raise ValueError(f"locale {header!r:.80} is malformed; use a tag or a list such as 'de-CH,de;q=0.9'")
        weighted.append((float(match["weight"] or 1), match["tag"]))
    tags = [tag for weight, tag in sorted(weighted, key=itemgetter(0), reverse=True) if weight]
    found: dict[str, Locale] = {}
    for tag in tags:
        with suppress(ValueError):  # the person's browser may list any language
            locale = parse_locale(tag)
            if not found or (data_folder("locales") / locale.language).is_dir():
                known = found.setdefault(locale.language, locale)
                found[locale.language] = known if known.region or known.script else locale
    if not found and "*" not in tags:
        raise ValueError(f"locale {header!r:.80} names no known language")
    return tuple(found.values())[:_MAX_LOCALES] or (Locale("en"),)


@lru_cache(maxsize=512)
def parse_locale(tag: str) -> Locale:
    match = _TAG.fullmatch(tag.strip())
    if not match:
        raise ValueError(f"locale {tag!r} is malformed; use a tag such as 'en', 'de-AT' or 'zh-Hant-TW'")
    language, script, region = match[1].lower(), match[2] and match[2].title(), match[3] and match[3].upper()
    if not localedata.exists(language):
        language = str(get_global("language_aliases").get(language, language)).partition("_")[0]
    if not localedata.exists(language):
        raise ValueError(f"locale {tag!r} names no known language")
    if region == "UK":
        region = "GB"
    if region and (region == "ZZ" or region not in babel.Locale("en").territories):
        region = None
    return Locale(language, script, region)


@lru_cache(maxsize=512)
def cldr(locale: Locale) -> babel.Locale:
    """The closest locale that CLDR has."""
    language, script, region = locale
    if region and not script:
        likely = str(get_global("likely_subtags").get(f"{language}_{region}", ""))
        script = likely.split("_")[1] if likely else _likely(language)[1]
    for with_script, with_region in ((script, region), (None, region), (script, None)):
        if localedata.exists("_".join(filter(None, (language, with_script, with_region)))):
            return babel.Locale(language, territory=with_region, script=with_script)
    return babel.Locale(language)


def _likely(language: str) -> list[str]:
    return str(get_global("likely_subtags").get(language, f"{language}_Latn_001")).split("_")


def likely_region(language: str) -> str:
    return _likely(language)[-1]


@lru_cache(maxsize=512)
def _region_locale(region: str) -> babel.Locale:
    """Some locale of the region. CLDR keeps week data by region, and babel serves it by locale."""
    spoken = get_global("territory_languages").get(region, {})
    for language in sorted(spoken, key=lambda name: -spoken[name]["population_percent"]):
        if localedata.exists(language):
            found = cldr(parse_locale(language)._replace(region=region))
            if found.territory == region:
                return found
    return babel.Locale("en", "001")


@lru_cache(maxsize=512)
def week_of(region: str) -> Week:
    found = _region_locale(region)
    length = (found.weekend_end - found.weekend_start) % 7 + 1
    return Week(found.first_week_day, tuple((found.weekend_start + day) % 7 for day in range(length)))


@lru_cache(maxsize=512)
def date_order(locale: Locale) -> str:
    """MDY, DMY or YMD. Where CLDR does not know the language in that region, the region decides."""
    found = cldr(locale)
    if locale.region and not found.territory:
        found = _region_locale(locale.region)
    pattern = re.sub(r"'[^']*'", "", found.date_formats["short"].pattern).upper()
    order = "".join(sorted("YMD", key=pattern.find))
    return order if order in ("MDY", "DMY") else "YMD"
