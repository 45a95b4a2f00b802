"""`timereader audit`: a log to entries, their replay, and what is reported of it."""
