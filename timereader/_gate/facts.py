"""Holding a window against a tool's facts."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from timereader._gate.verdicts import Refuse
from timereader._gate.wording import instant_text
from timereader._schema.tool import Tool

# A model knows the clock to the minute.
SLACK = timedelta(minutes=1)


@dataclass(frozen=True)
class Facts:
    """`now` is when the message was sent, and `present` is what "future" is after."""

    tool: Tool
    now: datetime
    present: datetime

    def check_reach(self, start: datetime | None, end: datetime | None, slack: timedelta = SLACK) -> None:
        tool, now = self.tool, self.now
        if tool.only == "past" and start and start > self.present + slack:
            raise Refuse(
                "not_past", f"This tool takes only past times, and {instant_text(start)} is ahead. Tell the person."
            )
        if tool.only == "future" and end and end <= self.present - slack:
            raise Refuse(
                "not_future",
                f"This tool takes only future times, and {instant_text(start or end)} has passed. "
                "Ask for another time.",
            )
        edge = start or end
        if tool.retention and edge and edge < now - tool.retention - slack:
            raise Refuse(
                "retention",
                f"This tool has nothing before {instant_text(now - tool.retention)}. "
                "Tell the person, and call again for any part that it has.",
            )

    def check_length(self, length: timedelta | None) -> None:
        """None is a window with an open end."""
        longest = self.tool.longest
        if longest and (length is None or length > longest):
            raise Refuse(
                "too_long",
                f"This tool takes at most {str(longest).removesuffix(', 0:00:00')} at once. "
                "Call it for one part at a time, or ask the person for less.",
            )
