"""Stamped turns and dated memories."""
