"""`timereader audit`: which calls in a log the gate would have held, and which replies have a slip."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, Any

import click

from timereader._cli.audit import printing
from timereader._cli.audit.outcomes import Outcome, Problem
from timereader._cli.audit.page import Page
from timereader._cli.audit.reading import values_in
from timereader._cli.audit.replay import Replay
from timereader._cli.audit.scratch import Scratch
from timereader._cli.audit.totals import Totals
from timereader._cli.json_lines import opened
from timereader._cli.options import log_options
from timereader._cli.progress import Progress, counted
from timereader._clock.clock import read_now
from timereader._service.defaults import Defaults


@click.command()
@click.argument("file")
@log_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines: each held call and slip, and last the totals.")
@click.option(
    "--html",
    "page_path",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write one self-contained page to this file, for a team to review.",
)
def audit(file: str, now: str | None, as_json: bool, page_path: Path | None, **defaults: Any) -> None:
    """Replay logged conversations, and report each tool call that the gate would have held and each slip in a reply.

    FILE is JSON Lines or JSON, or - for standard input. An entry is a conversation, a request with its response, a
    span or one message, from OpenAI, Anthropic, Gemini, Bedrock, OpenTelemetry, Langfuse, LangChain, LangSmith, the
    Vercel AI SDK, pydantic-ai or Claude Code. It may give its own "timestamp", "zone" and "locale".
    """
    totals, progress = Totals(), Progress(sys.stderr.isatty())
    page = Page(Path(file).name if file != "-" else "standard input")
    with opened(file) as source, closing(Scratch()) as scratch:
        if page_path:
            _check_page_path(page_path, file)
        replay = Replay(Defaults(**defaults), read_now(now)[0] if now else None, scratch)
        for outcome in _outcomes(source, replay, progress):
            totals.add(outcome)
            if page_path:
                page.add(outcome)
            if isinstance(outcome, Problem):
                progress.clear()
                _echo(printing.plain(f"line {outcome.line}: {outcome.reason}"), err=True)
            for text in printing.as_json(outcome) if as_json else printing.as_text(outcome):
                progress.clear()
                _echo(text)
    progress.clear()
    if not (totals.counts["conversations"] or totals.counts["bad_lines"]):
        raise click.ClickException("the log is empty, or has no message of a person's and no call")
    _echo(printing.json_line(totals.fields()) if as_json else printing.totals_text(totals))
    if page_path:
        page_path.write_bytes(page.html(totals))
    if totals.counts["bad_lines"]:
        raise click.ClickException(f"{counted(totals.counts['bad_lines'], 'line')} could not be read")


def _outcomes(source: IO[bytes], replay: Replay, progress: Progress) -> Iterator[Outcome]:
    for line, value in values_in(source):
        yield from replay.add(line, value)
        progress.step()
    yield from replay.finish()


def _check_page_path(page_path: Path, file: str) -> None:
    """Before the work, and not after it."""
    if file != "-" and page_path.exists() and page_path.samefile(file):
        raise ValueError("--html names the log itself; write to another file")
    if not (page_path.exists() or os.access(page_path.parent, os.W_OK)):
        raise ValueError(f"--html cannot be written: {str(page_path.parent)!r} is no folder that we may write to")


def _echo(text: str, err: bool = False) -> None:
    # Half an emoji, as cut texts end in, cannot be encoded.
    click.echo(text.encode(errors="backslashreplace"), err=err)
