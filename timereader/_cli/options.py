"""The options that commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from timereader._settle.policy import PRESETS, Policy

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _zone(context: click.Context, parameter: click.Parameter, given: str | None) -> str | None:
    """The host's zone is taken only when asked for by name."""
    if given is None or given.strip().lower() != "local":
        return given
    if name := os.environ.get("TZ", "").lstrip(":"):
        return name.rpartition("zoneinfo/")[2]
    import tzlocal

    return tzlocal.get_localzone_name()


def _policy(context: click.Context, parameter: click.Parameter, given: str) -> str | Policy:
    is_file = given.strip().lower() not in PRESETS and (given.lower().endswith(".toml") or Path(given).is_file())
    return Policy.load(given) if is_file else given


def _listed(context: click.Context, parameter: click.Parameter, given: str | None) -> str | list[str] | None:
    """An Accept-Language value, which has weights, stays whole."""
    return given.split(",") if given and "," in given and ";" not in given else given


now_option = click.option("--now", help="When the text was said, as RFC 3339. Default: this moment.")
zone_option = click.option("--zone", callback=_zone, help="An IANA name, or 'local' for this host's. Default: unknown.")
locale_option = click.option(
    "--locale",
    callback=_listed,
    help="A tag such as de-AT, several with commas, or an Accept-Language value. Default: each message's language.",
)
policy_option = click.option(
    "--policy",
    default="careful",
    show_default=True,
    callback=_policy,
    help=f"{', '.join(PRESETS)}, or a TOML file.",
)
reader_option = click.option(
    "--reader", callback=_listed, help="builtin, dateparser or parsedatetime; several with commas are chained."
)


def reading_options(command: _Command) -> _Command:
    for option in (reader_option, policy_option, locale_option, zone_option, now_option):
        command = option(command)
    return command


def log_options(command: _Command) -> _Command:
    sent = click.option("--now", help="When messages that have no send time were sent, as RFC 3339. Default: unknown.")
    for option in (reader_option, policy_option, locale_option, zone_option, sent):
        command = option(command)
    return command


def server_options(command: _Command) -> _Command:
    for option in (reader_option, policy_option, locale_option, zone_option):
        command = option(command)
    return command
