"""Right times in a tool's arguments: check each call against what was said. See docs/tools.md."""

from timereader._chat.calls import check, note
from timereader._chat.decorator import NotRun, gated
from timereader._gate.decision import Decision, SentTime
from timereader._localize.localizing import localize
from timereader._schema.forms import (
    Bounds,
    Day,
    Duration,
    Instant,
    Joined,
    LookBack,
    Recurrence,
    SplitDuration,
    TimeOfDay,
)
from timereader._schema.tool import Tool

__all__ = [
    "Bounds", "Day", "Decision", "Duration", "Instant", "Joined", "LookBack", "NotRun", "Recurrence", "SentTime",
    "SplitDuration", "TimeOfDay", "Tool", "check", "gated", "localize", "note",
]  # fmt: skip
