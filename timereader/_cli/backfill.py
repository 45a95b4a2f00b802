"""`timereader annotate` and `timereader read --batch`: what each does to a record."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import click

from timereader._chat.single import read
from timereader._cli.options import _policy, locale_option, zone_option
from timereader._cli.streaming import stream
from timereader._clock.clock import app_zone
from timereader._memory.dating import Dated, date_memory, memory_settings
from timereader._memory.records import Memory, memory_of, own_time
from timereader._memory.timestamps import parse_timestamp
from timereader._settle.policy import Policy

_Command = TypeVar("_Command", bound=Callable[..., Any])
_ZONE_HINT = "--zone"


@dataclass(frozen=True)
class _Batch:
    """The command's options. A record's own time, zone and locale win over them."""

    text_field: str | None
    time_field: str | None
    now: str | None
    zone: str | None
    locale: str | list[str] | None
    policy: str | Policy
    reader: str | None = None

    def checked(self) -> "_Batch":
        """A mistake in the options is told once, not on every line."""
        batch = replace(self, zone=app_zone(self.zone))
        batch.read_record({self.text_field or "text": ""})
        return batch

    def memory(self, record: dict[str, Any]) -> Memory:
        memory = memory_of(record, self.zone, self.text_field, self.time_field, _ZONE_HINT)
        if memory.times or self.now is None:
            return memory
        return replace(memory, times=(parse_timestamp(self.now, memory.zone, _ZONE_HINT),))

    def annotate_record(self, record: dict[str, Any]) -> tuple[dict[str, Any], str | None]:
        memory = self.memory(record)
        dated, warning = Dated(memory.text, []), None
        if not memory.times:
            warning = "had no timestamp and got no dates; --time-field names the field"
        elif memory.zone is None:
            warning = "had no zone and got no dates; pass the person's with --zone"
        elif said_at := own_time(memory):
            settings = memory_settings(memory.locale or self.locale, self.policy)
            dated = date_memory(memory.text, said_at, memory.zone, settings)
        windows = [event.model_dump(mode="json") for event in dated.events]
        return {"annotated": dated.text, "event_windows": windows}, warning

    def read_record(self, record: dict[str, Any]) -> tuple[dict[str, Any], str | None]:
        memory = self.memory(record)
        if len(memory.times) > 1:
            raise ValueError("a message has one timestamp, not a list of them")
        now = memory.times[0].instant if memory.times else None
        turn = read(memory.text, now, memory.zone, memory.locale or self.locale, self.policy, self.reader)
        warning = None if now else "had no timestamp, so this moment was taken; --time-field names the field"
        return {"timereader": turn.model_dump(mode="json")}, warning


def batch_options(command: _Command) -> _Command:
    for option in (
        click.option("--time-field", help="The field with a line's time. Default: timestamp, created_at or the like."),
        click.option("--text-field", help="The field with a line's text. Default: text, content, memory or message."),
        click.option("--jobs", "-j", type=click.IntRange(1, 61), default=1, help="Processes to use. Default: 1."),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("file", default="-")
@click.option("--now", help="The time of lines that have none. Default: they get no dates.")
@zone_option
@locale_option
@click.option("--policy", default="unattended", show_default=True, callback=_policy, help="A preset, or a TOML file.")
@batch_options
def annotate(file: str, jobs: int, **options: Any) -> None:
    """Date the relative times in JSON Lines of memories, from FILE or standard input.

    A line such as {"text": "I moved yesterday", "timestamp": "2023-05-08T13:56:00Z"} comes out with
    "annotated" and "event_windows" added.
    """
    stream(file, _Batch(**options).checked().annotate_record, jobs)


def read_batch(file: str, jobs: int, text_field: str | None, time_field: str | None, **options: Any) -> None:
    stream(file, _Batch(text_field, time_field, **options).checked().read_record, jobs)
