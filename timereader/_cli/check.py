"""`timereader check`: a history and its calls in, their decisions out."""

import sys
from typing import Any

import click

from timereader._cli.options import log_options
from timereader._clock.clock import read_now
from timereader._service import checking
from timereader._service.cache import Cache
from timereader._service.defaults import Defaults


@click.command()
@log_options
def check(now: str | None, **defaults: Any) -> None:
    """Decide a tool call, or parallel ones. Standard input is a JSON object, and the decision is printed as one.

    It has "messages" in any shape that `audit` reads, and may have "tools", "now", "zone" and "locale". The call is
    "call": {"name": …, "arguments": …}, or else the last in the messages. "action" is "run", "ask" or "refuse"; the
    exit status is 0 for all three. Without "now", --now, send times or a dated prompt, a relative day is not checked.
    """
    sent = read_now(now)[0] if now else None
    decision = checking.check(standard_input(), Defaults(**defaults), Cache(chats=0), sent)
    click.echo(checking.json_text(decision))


def standard_input() -> object:
    given = sys.stdin.buffer.read(checking.MAX_REQUEST + 1)
    if len(given) > checking.MAX_REQUEST:
        raise ValueError(f"standard input is longer than {checking.MAX_REQUEST:,} bytes")
    return checking.json_in(given, "standard input")
