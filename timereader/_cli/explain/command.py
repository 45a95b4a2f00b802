"""The command's arguments."""

from typing import Any, BinaryIO

import click

from timereader._cli.explain.call import call_lines
from timereader._cli.explain.reading import reading_lines
from timereader._cli.options import reading_options
from timereader._clock.clock import read_now
from timereader._service import checking
from timereader._service.defaults import Defaults


@click.command()
@click.argument("text", required=False)
@click.option("--call", nargs=2, metavar="TOOL JSON", help="Explain the decision on a call with these arguments.")
@click.option(
    "--chat",
    type=click.File("rb"),
    help="In place of TEXT, a history and its call, as `check` reads them; - is standard input.",
)
@reading_options
def explain(
    text: str | None, call: tuple[str, str] | None, chat: BinaryIO | None, now: str | None, **options: Any
) -> None:
    """Show why a message was read, or a tool call decided, as it was.

    For a message: its tokens, parts and candidates, and what removed each. For a call: the times that were said, the
    times that were sent, what explains each, and the rule that decided.
    """
    if (text is None) == (chat is None):
        raise click.UsageError("give a message or --chat, and not both")
    if text is not None and call is None:
        zone = options.pop("zone")
        lines = reading_lines(Defaults(**options).conversation(), text, now, zone)
    else:
        request = _request_in(chat) if chat else {"messages": [{"role": "user", "content": text}]}
        if call:
            request |= {"call": {"name": call[0], "arguments": call[1]}, "calls": None}
        # A message typed here is said now. A history's messages have their own times, or none.
        sent = read_now(now)[0] if now or not chat else None
        lines = call_lines(*checking.chat_and_calls(request, Defaults(**options), sent))
    for line in lines:
        click.echo(line)


def _request_in(file: BinaryIO) -> dict[str, Any]:
    given = file.read(checking.MAX_REQUEST + 1)
    if len(given) > checking.MAX_REQUEST:
        raise ValueError(f"--chat is longer than {checking.MAX_REQUEST:,} bytes")
    request = checking.json_in(given, "--chat")
    return request if isinstance(request, dict) else {"messages": request}
