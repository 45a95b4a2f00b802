"""The gate's tolerances, from policy/gate.toml."""

from datetime import timedelta
from functools import cache

from timereader._core.data import table


@cache
def minutes(name: str) -> timedelta:
    return timedelta(minutes=table("policy", "gate.toml")["minutes"][name])


@cache
def days(name: str) -> timedelta:
    return timedelta(days=table("policy", "gate.toml")["days"][name])


def hours(name: str) -> str:
    return str(table("policy", "gate.toml")["hours"][name])


def turns(name: str) -> int:
    return int(table("policy", "gate.toml")["turns"][name])
