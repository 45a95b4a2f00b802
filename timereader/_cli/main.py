"""The `timereader` command."""

import json
import sys
from typing import Any

import click

import timereader
from timereader._cli.explain import explanation
from timereader._cli.options import reading_options
from timereader._cli.printing import turn_lines


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except ValueError as error:
            raise click.UsageError(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(timereader.__version__)
def main() -> None:
    """Reads the time in a message, or asks one short question."""


@main.command()
@click.argument("text")
@reading_options
@click.option("--json", "as_json", is_flag=True, help="Print the whole turn as JSON.")
def read(text: str, as_json: bool, **settings: Any) -> None:
    """Read one message."""
    turn = timereader.read(text, **settings)
    click.echo(json.dumps(turn.model_dump(mode="json"), ensure_ascii=False, indent=2) if as_json else turn_lines(turn))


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


@main.command()
@click.argument("text")
@reading_options
def explain(text: str, now: str | None, zone: str | None, **settings: Any) -> None:
    """Show the tokens, the parts, the candidates and what removed each."""
    for line in explanation(timereader.Conversation(**settings), text, now, zone):
        click.echo(line)
