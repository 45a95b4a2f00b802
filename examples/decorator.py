"""The gate around a plain function."""

from datetime import datetime

import timereader
from timereader.tools import gated

chat = timereader.Conversation(zone="America/New_York")


@gated(chat, only="past")
def search_logs(query: str, start: datetime, end: datetime) -> str:
    return f"{query!r} from {start} to {end}"


# Logs lie in the past, so nobody is asked for the year.
chat.read("any timeouts on February 12?", now="2026-06-10T10:00:00-04:00")
print(search_logs("timeout"))
