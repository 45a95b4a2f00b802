"""Checking calls with no session: the work of `timereader check`, and the HTTP service around it.

Only `app` and `bearer` need the `serve` extra.
"""
