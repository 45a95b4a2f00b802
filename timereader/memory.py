"""Stamps for message lists, and dated memories for a prompt or a store."""

from timereader._memory.dating import Event, events
from timereader._memory.messages import stamp_messages
from timereader._memory.recall import query_window
from timereader._memory.rendering import TEMPORAL_GUIDANCE, render

__all__ = ["TEMPORAL_GUIDANCE", "Event", "events", "query_window", "render", "stamp_messages"]
