"""Work that needs the conversation's reader, and running it with a reader that does or does not await."""

from collections.abc import Generator
from typing import NamedTuple, TypeVar

from timereader._chat.settings import Settings
from timereader._read.port import Reading, run_reader, run_reader_async

Result = TypeVar("Result")


class ToRead(NamedTuple):
    """A text, and the settings for its language."""

    text: str
    settings: Settings


# Work that needs the conversation's reader: it yields each text, and is sent that text's readings.
Steps = Generator[ToRead, list[Reading], Result]


def run_steps(steps: Steps[Result]) -> Result:
    try:
        text, settings = next(steps)
        while True:
            text, settings = steps.send(run_reader(settings.reader, text, settings.reader_info.locale))
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]


async def run_steps_async(steps: Steps[Result]) -> Result:
    try:
        text, settings = next(steps)
        while True:
            text, settings = steps.send(await run_reader_async(settings.reader, text, settings.reader_info.locale))
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]
