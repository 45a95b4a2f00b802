"""Histories and logs, in each shape that we read, to one neutral list of events."""
