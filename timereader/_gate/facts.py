"""Holding a window against a tool's facts."""

from datetime import datetime, timedelta

from timereader._gate.call import Call, Refuse
from timereader._gate.wording import instant_text

# A model knows the clock to the minute.
SLACK = timedelta(minutes=1)


def check_reach(call: Call, start: datetime | None, end: datetime | None, slack: timedelta = SLACK) -> None:
    tool, now = call.tool, call.clock.now
    if tool.only == "past" and start and start > call.present + slack:
        raise Refuse(
            "not_past", f"This tool takes only past times, and {instant_text(start)} is ahead. Tell the person."
        )
    if tool.only == "future" and end and end <= call.present - slack:
        raise Refuse(
            "not_future",
            f"This tool takes only future times, and {instant_text(start or end)} has passed. Ask for another time.",
        )
    edge = start or end
    if tool.retention and edge and edge < now - tool.retention - slack:
        raise Refuse(
            "retention",
            f"This tool has nothing before {instant_text(now - tool.retention)}. "
            "Tell the person, and call again for any part that it has.",
        )


def check_length(call: Call, length: timedelta | None) -> None:
    """None is a window with an open end."""
    longest = call.tool.longest
    if longest and (length is None or length > longest):
        raise Refuse(
            "too_long",
            f"This tool takes at most {str(longest).removesuffix(', 0:00:00')} at once. "
            "Call it for one part at a time, or ask the person for less.",
        )
