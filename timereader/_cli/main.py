"""The `timereader` command."""

import json
import os
import sys
from typing import Any

import click

import timereader
from timereader._cli.audit.command import audit
from timereader._cli.backfill import annotate, batch_options, read_batch
from timereader._cli.check import check
from timereader._cli.explain.command import explain
from timereader._cli.hook import hook
from timereader._cli.mcp import mcp
from timereader._cli.options import reading_options
from timereader._cli.printing import turn_lines
from timereader._cli.serve import serve


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except ValueError as error:
            raise click.UsageError(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            _drop_unwritten_output()
            raise click.ClickException(f"stopped, and the output is incomplete: {error}") from None


def _drop_unwritten_output() -> None:
    """On a full disk, Python's own flush at exit would fail again, and print that."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(timereader.__version__)
def main() -> None:
    """Reads the times in a chat, and holds tool calls against them."""


@main.command()
@click.argument("text", required=False)
@reading_options
@click.option("--json", "as_json", is_flag=True, help="Print the whole turn as JSON.")
@click.option("--batch", is_flag=True, help="Read JSON Lines from the file TEXT, or from standard input.")
@batch_options
def read(
    text: str | None,
    as_json: bool,
    batch: bool,
    jobs: int,
    text_field: str | None,
    time_field: str | None,
    **settings: Any,
) -> None:
    """Read one message, or with --batch a file of them."""
    if batch:
        read_batch(text or "-", jobs, text_field, time_field, **settings)
        return
    if text is None:
        raise click.UsageError("give a message, or --batch to read JSON Lines")
    if jobs != 1 or text_field or time_field:
        raise click.UsageError("--jobs, --text-field and --time-field need --batch")
    turn = timereader.read(text, **settings)
    click.echo(json.dumps(turn.model_dump(mode="json"), ensure_ascii=False, indent=2) if as_json else turn_lines(turn))


main.add_command(annotate)
main.add_command(audit)
main.add_command(check)
main.add_command(explain)
main.add_command(hook)
main.add_command(mcp)
main.add_command(serve)


@main.command()
@reading_options
def chat(now: str | None, **settings: Any) -> None:
    """Read messages, and ask and take answers, until end of input.

    While a question is open, a line is its answer; "never mind" drops the question.
    """
    conversation = timereader.Conversation(**settings)
    turn = conversation.read("", now=now)
    while True:
        if sys.stdin.isatty():
            click.echo("> ", nl=False)
        if not (line := sys.stdin.readline()):
            return
        if said := line.strip().lstrip("\ufeff"):
            turn = conversation.answer(said, now=now) if turn.ask else conversation.read(said, now=now)
            click.echo(turn_lines(turn))
