"""Reading JSON Lines one line at a time, however the file was saved."""

import codecs
import io
import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import IO, Any

import click

from timereader._formats import exact_json

MAX_LINE = 4_000_000
_ENCODINGS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def opened(path: str) -> IO[bytes]:
    try:
        return click.open_file(path, "rb")
    except OSError as error:
        raise ValueError(f"{path!r:.80} cannot be read as a JSON Lines file: {error.strerror}") from None


def decoded(source: IO[bytes]) -> IO[str]:
    buffered: Any = source if hasattr(source, "peek") else io.BufferedReader(source)
    head = buffered.peek(4)
    encoding = next((name for mark, name in _ENCODINGS.items() if head.startswith(mark)), "utf-8")
    return io.TextIOWrapper(buffered, encoding, errors="surrogateescape" if encoding == "utf-8" else "replace")


def lines_of(text: IO[str], read_ahead: Sequence[str] = (), skipped: int = 0) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, by number. Those `read_ahead` were already taken from the text."""
    lines = chain(read_ahead, iter(partial(text.readline, MAX_LINE + 1), ""))
    for number, line in enumerate(lines, skipped + 1):
        rest = line
        while len(rest) > MAX_LINE and not rest.endswith("\n"):
            rest = text.readline(MAX_LINE + 1)
        # Files that were joined have a byte order mark on more lines than the first.
        if len(line) > MAX_LINE or (line := line.lstrip("\ufeff").strip()):
            yield number, line


def value_on(line: str) -> object:
    if len(line) > MAX_LINE:
        raise ValueError(f"it is longer than {MAX_LINE:,} characters")
    try:
        if "\0" in line:
            raise UnicodeError
        line.encode()
        return exact_json.loads(line.removesuffix(","), strict=False)
    except UnicodeError:
        raise ValueError("it is not UTF-8 text; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"each line must be one whole JSON object ({error.msg}: column {error.colno})") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def object_on(line: str) -> dict[str, Any]:
    record = value_on(line)
    if not isinstance(record, dict):
        raise ValueError(f"each line must be one JSON object, not a {type(record).__name__}")
    return record
