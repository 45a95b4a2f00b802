"""A tool call to the times in it. Nothing here knows a conversation."""
