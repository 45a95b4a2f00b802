"""Work that needs the conversation's reader, and running it with a reader that does or does not await."""

from collections.abc import Generator
from typing import TypeVar

from timereader._chat.settings import Settings
from timereader._read.port import Reading, run_reader, run_reader_async

Result = TypeVar("Result")
# Work that needs the conversation's reader: it yields each text, and is sent that text's readings.
Steps = Generator[str, list[Reading], Result]


def finished(settings: Settings, steps: Steps[Result]) -> Result:
    try:
        text = next(steps)
        while True:
            text = steps.send(run_reader(settings.reader, text, settings.reader_info.locale))
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]


async def afinished(settings: Settings, steps: Steps[Result]) -> Result:
    try:
        text = next(steps)
        while True:
            text = steps.send(await run_reader_async(settings.reader, text, settings.reader_info.locale))
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]
