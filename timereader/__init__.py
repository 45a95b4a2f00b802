"""Reads the time in a chat message, or asks one short question. Never a silent guess."""

from timereader import memory
from timereader._chat.conversation import Conversation, aread, read
from timereader._core.turn import Ask, Mention, Turn, Value
from timereader._core.version import VERSION as __version__
from timereader._memory.dating import annotate
from timereader._memory.stamping import stamp, unstamp
from timereader._proof.findings import Finding
from timereader._settle.policy import Policy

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
