"""Reads the times in a chat, and checks a model's tool calls against them."""

from importlib import import_module
from typing import TYPE_CHECKING

from timereader._core.collector import collector_paused

with collector_paused():
    from timereader._chat.single import aread, read
    from timereader._core.turn import Ask, Mention, Turn, Value
    from timereader._core.version import VERSION as __version__
    from timereader._settle.policy import Policy

if TYPE_CHECKING:
    from timereader import memory
    from timereader._chat.conversation import Conversation
    from timereader._memory.dating import annotate
    from timereader._memory.stamping import stamp, unstamp
    from timereader._proof.findings import Finding

__all__ = [
    "Ask",
    "Conversation",
    "Finding",
    "Mention",
    "Policy",
    "Turn",
    "Value",
    "__version__",
    "annotate",
    "aread",
    "memory",
    "read",
    "stamp",
    "unstamp",
]
# Loaded on first use, so that a program pays at start-up only for what it calls.
_HOMES = {
    "Conversation": "_chat.conversation",
    "Finding": "_proof.findings",
    "annotate": "_memory.dating",
    "stamp": "_memory.stamping",
    "unstamp": "_memory.stamping",
}
_MODULES = ("memory", "readers", "tools")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES and name not in _MODULES:
            raise AttributeError(f"module 'timereader' has no attribute {name!r}")
        with collector_paused():
            module = import_module(f"timereader.{_HOMES.get(name, name)}")
        globals()[name] = found = getattr(module, name) if name in _HOMES else module
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES, *_MODULES})
