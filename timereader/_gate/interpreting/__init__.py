"""From a time that was sent to its claims, once for each fair way to read it."""
