"""Work that needs the conversation's reader, and running it with a reader that does or does not await."""

from collections.abc import Generator
from typing import NamedTuple, TypeVar

from timereader._chat.settings import Settings
from timereader._read.port import Reader, Reading, run_reader, run_reader_async

Result = TypeVar("Result")


class ToRead(NamedTuple):
    """A text, and the settings for its language."""

    text: str
    settings: Settings


# Work that needs the conversation's reader: it yields each text, and is sent that text's readings.
Steps = Generator[ToRead | str, list[Reading], Result]


def _arguments(settings: Settings, wanted: ToRead | str) -> tuple[Reader, str, str]:
    text, settings = (wanted, settings) if isinstance(wanted, str) else wanted
    return settings.reader, text, settings.reader_info.locale


def finished(settings: Settings, steps: Steps[Result]) -> Result:
    try:
        wanted = next(steps)
        while True:
            wanted = steps.send(run_reader(*_arguments(settings, wanted)))
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]


async def afinished(settings: Settings, steps: Steps[Result]) -> Result:
    try:
        wanted = next(steps)
        while True:
            wanted = steps.send(await run_reader_async(*_arguments(settings, wanted)))
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]
