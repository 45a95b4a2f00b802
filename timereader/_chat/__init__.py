"""The stages joined: turns, conversations and their saved state."""
