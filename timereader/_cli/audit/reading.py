"""The JSON values of a log, with their line numbers. It may be JSON Lines, or pretty-printed, or one long array."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from timereader._cli.json_lines import MAX_LINE, decoded, lines_of, value_on
from timereader._formats.logs import is_list_of_records

_ONLY_BRACKETS = re.compile(r"[\[{][\[{\s]*")
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


def values_in(source: IO[bytes]) -> Iterator[tuple[int, object]]:
    """In the place of a value that cannot be read, there is the ValueError that says why."""
    text = decoded(source)
    next_line = partial(text.readline, MAX_LINE + 1)
    skipped, head = 0, [next_line()]
    while head[0] and not head[0].lstrip("\ufeff").strip():
        skipped, head = skipped + 1, [next_line()]
    first = head[0].lstrip("\ufeff").strip()
    is_document = bool(_ONLY_BRACKETS.fullmatch(first)) or (len(head[0]) > MAX_LINE and first.startswith("["))
    if not is_document and len(head[0]) <= MAX_LINE and _ends_early(first):
        head.append(next_line())
        is_document = head[1].startswith((" ", "\t")) or first.startswith("[{")
    if is_document:
        yield from _Document(text, "".join(head), skipped + 1).values()
        return
    for number, line in lines_of(text, head, skipped):
        try:
            yield number, value_on(line)
        except ValueError as error:
            yield number, error


def _ends_early(line: str) -> bool:
    try:
        _DECODER.raw_decode(line)
    except json.JSONDecodeError as error:
        return bool(line) and error.pos >= len(line)
    except (ValueError, RecursionError):
        pass
    return False


class _Document:
    """Values that span lines. Only a window of the text is held, so an array may be of any length."""

    def __init__(self, text: IO[str], head: str, line: int) -> None:
        self._text, self._window, self._at, self._line = text, head, 0, line

    def values(self) -> Iterator[tuple[int, object]]:
        try:
            while character := self._next_character():
                if character == "[" and not self._is_one_conversation():
                    yield from self._elements()
                else:
                    yield self._value()
        except json.JSONDecodeError as error:
            self._move_to(error.pos)
            is_long = len(self._window) - error.pos < MAX_LINE // 2 and self._text.read(1)
            cause = f"an entry is longer than {MAX_LINE:,} characters" if is_long else f"it is not JSON ({error.msg})"
            yield self._line, ValueError(f"{cause}, so the rest of the file was not read")
        except (ValueError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            yield self._line, ValueError(f"{cause}, so the rest of the file was not read")

    def _is_one_conversation(self) -> bool:
        with suppress(json.JSONDecodeError):
            return not is_list_of_records(_DECODER.raw_decode(self._window, self._at)[0])
        return False

    def _elements(self) -> Iterator[tuple[int, object]]:
        self._move_to(self._at + 1)
        while self._next_character() != "]":
            yield self._value()
        self._move_to(self._at + 1)

    def _value(self) -> tuple[int, object]:
        line, (value, end) = self._line, _DECODER.raw_decode(self._window, self._at)
        try:
            self._window[self._at : end].encode()
        except UnicodeError:
            value = ValueError("it is not UTF-8 text; save the file as UTF-8")
        self._move_to(end)
        return line, value

    def _next_character(self) -> str:
        """The first of the next value, with room in the window for all of that value. Empty at the end."""
        while True:
            if len(self._window) - self._at <= MAX_LINE and (more := self._text.read(2 * MAX_LINE)):
                self._window, self._at = self._window[self._at :] + more, 0
            gap = _BETWEEN_VALUES.match(self._window, self._at)
            if not (gap and gap[0]):
                return self._window[self._at : self._at + 1]
            self._move_to(gap.end())

    def _move_to(self, at: int) -> None:
        self._line += self._window.count("\n", self._at, at)
        self._at = at
