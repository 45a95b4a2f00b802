"""Tokens to the widest readings that a grammar has for them."""
