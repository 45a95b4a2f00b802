"""A gate's options, checked once. An error in a function among them is the programmer's, and is never caught."""

import warnings
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, Literal, TypedDict

from timereader import Conversation, Finding, Policy
from timereader._ask.catalog import Messages
from timereader._chat.conversation import WindowInput
from timereader._clock.clock import app_zone, read_now, ui_window
from timereader._core.errors import refuse_unknown
from timereader._core.turn import Window
from timereader._read.selection import ReaderChoice
from timereader.integrations._recent import RecentConversations
from timereader.tools import Decision

Locales = str | Sequence[str]


class Options(TypedDict, total=False):
    """The keywords of `Gate` and of every TimeGate; docs/frameworks.md describes them."""

    zone: str | Callable[[Any], str | None] | None
    window: Callable[[Any], WindowInput | None] | None
    now: Callable[[], datetime | str] | None
    locale: Locales | Callable[[Any], Locales | None] | None
    policy: str | Policy
    reader: ReaderChoice
    messages: Messages | None
    stamp: bool
    note: bool
    check_names: bool
    log_only: bool
    on_decision: Callable[[Decision], object] | None
    localize: bool
    proofread: bool | Literal["report", "retry"] | None
    on_finding: Callable[[Finding], object] | None


class Config:
    """What a gate's options come to, for it and for the chats that it opens."""

    def __init__(self, options: Options) -> None:
        _check(options)
        self._options = options
        self._warned: set[str] = set()
        self.reader = options.get("reader")
        self.recent = RecentConversations(self.reader)
        self.on_decision, self.on_finding = options.get("on_decision"), options.get("on_finding")
        self.has_own_clock = options.get("now") is not None
        self.checks_names = options.get("check_names", True)
        self.only_logs = options.get("log_only", False)
        self.stamps = options.get("stamp", True) and not self.only_logs
        self.notes = options.get("note", True) and not self.only_logs
        self.localizes = options.get("localize", False) and not self.only_logs
        self.proofreads = bool(options.get("proofread", self.on_finding))
        self.retries = options.get("proofread") == "retry" and not self.only_logs
        locale = options.get("locale")
        self._conversation(None if callable(locale) else locale)  # names a bad zone, locale or policy at once

    def now(self) -> datetime:
        clock = self._options.get("now")
        return read_now(clock() if clock else None)[0]

    def zone(self, context: object) -> str | None:
        """The turn's own zone. A fixed one is the conversation's fallback."""
        zone = self._options.get("zone")
        return app_zone(zone(context)) if callable(zone) else None

    def window(self, context: object) -> Window | None:
        window = self._options.get("window")
        return ui_window(window(context)) if window else None

    def new_conversation(self, context: object) -> Conversation:
        locale = self._options.get("locale")
        return self._conversation(locale(context) if callable(locale) else locale)

    def _conversation(self, locale: Locales | None) -> Conversation:
        options, zone = self._options, self._options.get("zone")
        return Conversation(
            zone=None if callable(zone) else zone,
            locale=locale,
            policy=options.get("policy", "careful"),
            reader=self.reader,
            messages=options.get("messages"),
        )

    def warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            warnings.warn(f"timereader: {text}", stacklevel=3)


def _check(options: Options) -> None:
    refuse_unknown({name: value for name, value in options.items() if name not in Options.__annotations__})
    for name in ("window", "now", "on_decision", "on_finding"):
        if (given := options.get(name)) is not None and not callable(given):
            raise ValueError(f"{name} must be a function, not {type(given).__name__}")
    if (mode := options.get("proofread")) not in (None, False, True, "report", "retry"):
        raise ValueError(f"proofread must be 'report' or 'retry', not {mode!r:.40}")
    if not isinstance(wanted := options.get("localize", False), bool):
        raise ValueError(f"localize must be True or False, not {wanted!r:.40}")
