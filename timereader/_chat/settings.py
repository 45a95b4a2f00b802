"""What an app sets for a conversation, checked once, and those settings as they are for one message's language."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from timereader._ask.catalog import Messages, Translator, checked_overrides
from timereader._clock.clock import app_zone
from timereader._core.locale import Locale, parse_locales
from timereader._core.stamps import blank_stamps
from timereader._core.turn import ReaderInfo
from timereader._read.language.choice import language_of, languages_for, languages_for_rules
from timereader._read.port import Reader, reader_info
from timereader._read.selection import ReaderChoice, choose_reader, default_locale, saved_name
from timereader._settle.policy import Policy, as_policy

LocaleInput = str | Sequence[str] | None
_MAX_VARIANTS = 256


@dataclass(frozen=True, slots=True)
class Settings:
    """`given` are the app's locales, if it gave any, and `locales` those of a message, with its main language first.

    `language` is what was found of that message, such as "de" or "en+hi", and None where nothing was. `variants`
    are the settings for the languages met so far.
    """

    zone: str | None
    locales: tuple[Locale, ...]
    policy: Policy
    reader: Reader
    reader_name: str | list[str] | None
    reader_info: ReaderInfo
    translator: Translator
    given: tuple[Locale, ...]
    reader_choice: ReaderChoice
    language: str | None = None
    variants: dict[str | None, "Settings"] = field(default_factory=dict, compare=False, repr=False)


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
    translator = Translator(locales[0], checked_overrides(messages))
    return Settings(app_zone(zone), locales, rules, chosen, saved_name(reader), info, translator, given, reader)


def settings_for(settings: Settings, text: str, remembered: str | None = None) -> Settings:
    """The settings with which one message is read. `remembered` is the `language` of the person's message before."""
    return settings_in(settings, language_of(blank_stamps(text), settings.given, remembered))


def settings_in(settings: Settings, language: str | None) -> Settings:
    """The settings that `settings_for` gave, from their `language` alone. A malformed one raises ValueError."""
    return settings.variants.get(language) or _variant(settings, language)


def _variant(settings: Settings, language: str | None) -> Settings:
    given, choice = settings.given, settings.reader_choice
    languages = languages_for_rules(language, given) if choice is None else languages_for(language, given, choice)
    reader = choose_reader(choice, languages.hosts, tuple(settings.policy.names), languages.company)
    variant = replace(
        settings,
        locales=languages.locales,
        reader=reader,
        reader_info=reader_info(reader, languages.hosts[0]),
        translator=settings.translator._replace(locale=(given or languages.hosts)[0]),
        language=language,
    )
    if len(settings.variants) < _MAX_VARIANTS:
        settings.variants[language] = variant
    return variant
