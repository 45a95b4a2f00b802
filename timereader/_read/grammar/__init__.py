"""A language's files, compiled: its words, its rules, and the tokens of a text."""
