"""A command's options, as the settings of requests that name none of their own."""

from dataclasses import dataclass

from timereader._chat.conversation import Conversation, settings_and_state
from timereader._chat.settings import Settings
from timereader._settle.policy import PRESETS, Policy

Locales = str | list[str] | None


@dataclass(frozen=True)
class Defaults:
    zone: str | None = None
    locale: Locales = None
    policy: str | Policy = "careful"
    reader: str | list[str] | None = None

    def conversation(self, zone: str | None = None, locale: Locales = None, policy: str | None = None) -> Conversation:
        """A request can name only a preset, so that it never makes a server open a file."""
        if policy and policy.strip().lower() not in PRESETS:
            raise ValueError(f"unknown policy {policy!r:.60}; use one of {', '.join(PRESETS)}")
        return Conversation(zone or self.zone, locale or self.locale, policy or self.policy, self.reader)

    def settings(self, zone: str | None = None, locale: Locales = None, policy: str | None = None) -> Settings:
        return settings_and_state(self.conversation(zone, locale, policy))[0]
