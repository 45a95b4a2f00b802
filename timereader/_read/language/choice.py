"""From what was detected in a message, and the app's locales, to the locales in which the message is read."""

from functools import lru_cache
from typing import NamedTuple

from timereader._core.locale import Locale, parse_locale
from timereader._read.language.detection import UNKNOWN, Spoken, detect
from timereader._read.selection import ALONE, Company, ReaderChoice, can_read, default_locale


class Languages(NamedTuple):
    """A message is read in its `hosts`. `given` are the app's locales, if it gave any.

    `found` is what was detected, such as "de" or "en+hi", and None where nothing was.
    """

    hosts: tuple[Locale, ...]
    company: Company = ALONE
    given: tuple[Locale, ...] = ()
    found: str | None = None

    @property
    def locales(self) -> tuple[Locale, ...]:
        return self.hosts + self.company.guests


def language_of(text: str, given: tuple[Locale, ...], before: str | None) -> str | None:
    """A message's language, and after each "+" one that lends it words. `before` is that of the message before."""
    expected = (before and before.partition("+")[0]) or (given[0].language if given else None)
    spoken = detect(text, expected)
    if given and spoken.main != expected and all(locale.language != spoken.main for locale in given):
        # To an app that gave Ukrainian, "завтра" is not Russian.
        tries = ((locale.language, detect(text, locale.language)) for locale in given if locale.language != expected)
        spoken = next((found for language, found in tries if found.main == language), spoken)
    return _written(spoken)


def _written(spoken: Spoken) -> str | None:
    return "+".join((spoken.main or "", *spoken.guests)) if spoken.guests else spoken.main


def languages_for(found: str | None, given: tuple[Locale, ...], reader: ReaderChoice) -> Languages:
    """Words of a language that the reader lacks are unknown words. A malformed `found` raises ValueError."""
    tags = (found or "").split("+")
    main, *guests = (_locale(tag, given) for tag in tags)
    has_unknown_words = UNKNOWN in tags
    if main and not can_read(reader, main):
        main, has_unknown_words = None, True
    hosts = given if given and (main is None or main in given) else (main or default_locale(reader),)
    lenders = [guest for guest in guests if guest and guest not in hosts]
    readable = tuple(guest for guest in lenders if can_read(reader, guest))
    company = Company(readable, given[0].language if given else None, has_unknown_words or len(readable) < len(lenders))
    return Languages(hosts, company, given, found)


@lru_cache(maxsize=256)
def languages_for_rules(found: str | None, given: tuple[Locale, ...]) -> Languages:
    """`languages_for` the default reader."""
    return languages_for(found, given, None)


def _locale(tag: str, given: tuple[Locale, ...]) -> Locale | None:
    """The app's own locale for a language, or else that language in the app's region."""
    if tag in ("", UNKNOWN):
        return None
    found = parse_locale(tag)
    own = next((locale for locale in given if locale.language == found.language), None)
    return own or found._replace(region=given[0].region if given else None)
