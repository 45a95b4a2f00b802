"""What an app sets for a conversation, checked once, and those settings as they are for one message's language."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from timereader._ask.catalog import Messages, Voice, checked_overrides
from timereader._core.locale import Locale, parse_locale, parse_locales
from timereader._core.stamps import blank_stamps
from timereader._core.turn import ReaderInfo
from timereader._guard.clock import app_zone
from timereader._read.language.detection import UNKNOWN, Spoken, detect
from timereader._read.port import Reader, reader_info
from timereader._read.selection import ALONE, Company, ReaderChoice, can_read, choose_reader, default_locale, saved_name
from timereader._settle.policy import Policy, as_policy

LocaleInput = str | Sequence[str] | None
_MAX_VARIANTS = 256


@dataclass(frozen=True, slots=True)
class Settings:
    """`given` are the app's locales, if it gave any, and `locales` those of a message, with its main language first.

    `language` is what was found of that message, such as "de" or "en+hi", and None where nothing was. `company` is
    what it holds beside its main language, and `variants` are the settings for the languages met so far.
    """

    zone: str | None
    locales: tuple[Locale, ...]
    policy: Policy
    reader: Reader
    reader_name: str | list[str] | None
    reader_info: ReaderInfo
    voice: Voice
    given: tuple[Locale, ...]
    reader_choice: ReaderChoice
    language: str | None = None
    company: Company = ALONE
    variants: dict[Spoken, "Settings"] = field(default_factory=dict, compare=False, repr=False)

    @property
    def conventions(self) -> Locale:
        """The locale whose date order, week and holidays hold."""
        return (self.given or self.locales)[0]

    @property
    def rule_reader(self) -> Reader:
        """The default reader for these languages, whichever the app chose."""
        if self.reader_choice is None:
            return self.reader
        hosts = tuple(locale for locale in self.locales if locale not in self.company.guests)
        return choose_reader(None, hosts, tuple(self.policy.names), self.company)


def make_settings(
    zone: object, locale: LocaleInput, policy: object, reader: ReaderChoice, messages: Messages | None
) -> Settings:
    is_plain = zone is None and reader is None and messages is None and isinstance(policy, str)
    if is_plain and (locale is None or isinstance(locale, str)):
        return _plain_settings(locale, policy)
    return _settings(zone, locale, policy, reader, messages)


@lru_cache(maxsize=256)
def _plain_settings(locale: str | None, policy: str) -> Settings:
    return _settings(None, locale, policy, None, None)


def _settings(
    zone: object, locale: LocaleInput, policy: object, reader: ReaderChoice, messages: Messages | None
) -> Settings:
    given, rules = () if locale is None else parse_locales(locale), as_policy(policy)
    locales = given or (default_locale(reader),)
    chosen = choose_reader(reader, locales, tuple(rules.names))
    info = reader_info(chosen, locales[0])
    voice = Voice(locales[0], checked_overrides(messages))
    return Settings(app_zone(zone), locales, rules, chosen, saved_name(reader), info, voice, given, reader)


def settings_for(settings: Settings, text: str, remembered: str | None = None) -> Settings:
    """The settings with which one message is read. `remembered` is the `language` of the person's message before."""
    text, given = blank_stamps(text), settings.given
    expected = (remembered and remembered.partition("+")[0]) or (given[0].language if given else None)
    spoken = detect(text, expected)
    if given and spoken.main != expected and all(locale.language != spoken.main for locale in given):
        # To an app that gave Ukrainian, "завтра" is not Russian.
        tries = ((locale.language, detect(text, locale.language)) for locale in given if locale.language != expected)
        spoken = next((found for language, found in tries if found.main == language), spoken)
    return settings.variants.get(spoken) or _variant(settings, spoken)


def settings_in(settings: Settings, language: str | None) -> Settings:
    """The settings that `settings_for` gave, from their `language` alone. A malformed one raises ValueError."""
    main, *guests = (language or "").split("+")
    spoken = Spoken(main or None, tuple(guests))
    return settings.variants.get(spoken) or _variant(settings, spoken)


def _variant(settings: Settings, spoken: Spoken) -> Settings:
    given, choice = settings.given, settings.reader_choice
    main, *guests = (_locale(tag, given) for tag in (spoken.main, *spoken.guests))
    has_unknown_words = UNKNOWN in (spoken.main, *spoken.guests)
    if main and not can_read(choice, main):
        main, has_unknown_words = None, True
    hosts = given if given and (main is None or main in given) else (main or default_locale(choice),)
    lenders = [guest for guest in guests if guest and guest not in hosts]
    readable = tuple(guest for guest in lenders if can_read(choice, guest))
    company = Company(readable, given[0].language if given else None, has_unknown_words or len(readable) < len(lenders))
    reader = choose_reader(choice, hosts, tuple(settings.policy.names), company)
    variant = replace(
        settings,
        locales=(*hosts, *readable),
        reader=reader,
        reader_info=reader_info(reader, hosts[0]),
        voice=settings.voice._replace(locale=(given or hosts)[0]),
        company=company,
        language="+".join((spoken.main or "", *spoken.guests)) or None,
    )
    if len(settings.variants) < _MAX_VARIANTS:
        settings.variants[spoken] = variant
    return variant


def _locale(tag: str | None, given: tuple[Locale, ...]) -> Locale | None:
    """The app's own locale for a language, or else that language in the app's region."""
    if tag is None or tag == UNKNOWN:
        return None
    found = parse_locale(tag)
    own = next((locale for locale in given if locale.language == found.language), None)
    return own or found._replace(region=given[0].region if given else None)
