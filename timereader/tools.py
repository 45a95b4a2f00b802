"""Right times in a tool's arguments: declare how the tool takes time, and check each call. See docs/tools.md."""

from timereader._gate.decision import Decision, SentTime
from timereader._gate.decorator import NotRun, gated
from timereader._gate.forms import Bounds, Day, Duration, Instant, Joined, LookBack, Recurrence
from timereader._gate.gate import check, note
from timereader._gate.tool import Tool

__all__ = [
    "Bounds", "Day", "Decision", "Duration", "Instant", "Joined", "LookBack", "NotRun", "Recurrence", "SentTime",
    "Tool", "check", "gated", "note",
]  # fmt: skip
