"""`timereader explain`: why a text was read, or a call decided, as it was."""
