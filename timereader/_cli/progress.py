"""A count of lines on a terminal, while a file is worked through."""

import time

import click

_SECONDS_BETWEEN = 0.2
_CLEAR_LINE = "\r\x1b[K"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Progress:
    def __init__(self, is_shown: bool) -> None:
        self._is_shown, self._done = is_shown, 0
        self._started, self._next = time.monotonic(), 0.0

    def step(self) -> None:
        self._done += 1
        if self._is_shown and (elapsed := time.monotonic() - self._started) > self._next:
            rate = self._done / elapsed
            click.echo(f"{_CLEAR_LINE}{counted(self._done, 'line')}, {rate:,.0f} a second", err=True, nl=False)
            self._next = elapsed + _SECONDS_BETWEEN

    def clear(self) -> None:
        if self._is_shown:
            click.echo(_CLEAR_LINE, err=True, nl=False)
