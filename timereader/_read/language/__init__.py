"""Telling the language of a message, and reading the words in it that belong to another."""
