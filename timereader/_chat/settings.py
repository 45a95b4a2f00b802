"""What stays the same through a conversation, checked once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from timereader._ask.catalog import Messages, Voice, checked_overrides
from timereader._core.locale import Locale, parse_locales
from timereader._core.turn import ReaderInfo
from timereader._guard.clock import app_zone
from timereader._read.port import Reader, reader_info
from timereader._read.selection import ReaderChoice, choose_reader, saved_name
from timereader._settle.policy import Policy, as_policy


@dataclass(frozen=True, slots=True)
class Settings:
    zone: str | None
    locales: tuple[Locale, ...]
    policy: Policy
    reader: Reader
    reader_name: str | list[str] | None
    reader_info: ReaderInfo
    voice: Voice


def make_settings(
    zone: object, locale: str | Sequence[str], policy: object, reader: ReaderChoice, messages: Messages | None
) -> Settings:
    if zone is None and reader is None and messages is None and isinstance(locale, str) and isinstance(policy, str):
        return _plain_settings(locale, policy)
    return _settings(zone, locale, policy, reader, messages)


@lru_cache(maxsize=256)
def _plain_settings(locale: str, policy: str) -> Settings:
    return _settings(None, locale, policy, None, None)


def _settings(
    zone: object, locale: str | Sequence[str], policy: object, reader: ReaderChoice, messages: Messages | None
) -> Settings:
    locales, rules = parse_locales(locale), as_policy(policy)
    chosen = choose_reader(reader, locales, tuple(rules.names))
    info = reader_info(chosen, locales[0])
    voice = Voice(locales[0], checked_overrides(messages))
    return Settings(app_zone(zone), locales, rules, chosen, saved_name(reader), info, voice)
