"""Running a job over JSON Lines: in input order, in constant memory, and with a bad line costing no other."""

import codecs
import io
import json
import signal
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, NamedTuple

import click

# Takes a record, and gives the fields to add to it and any warning.
Job = Callable[[dict[str, Any]], tuple[dict[str, Any], str | None]]
MAX_LINE = 4_000_000
_CHUNK_LINES = 200
_CHUNK_CHARACTERS = 500_000
_PROGRESS_SECONDS = 0.2
_CLEAR_LINE = "\r\x1b[K"
_ENCODINGS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


class Result(NamedTuple):
    """With no `output`, `problem` is why; with one, it is a warning."""

    number: int
    output: bytes | None
    problem: str | None


def stream(path: str, job: Job, jobs: int) -> None:
    """Writes each record with the job's fields added. Exits with 1 if any line was bad."""
    try:
        source = click.open_file(path, "rb")
    except OSError as error:
        raise ValueError(f"{path!r:.80} cannot be read as a JSON Lines file: {error.strerror}") from None
    with source:
        lines = _lines(source)
        results = (_result(job, *line) for line in lines) if jobs == 1 else _in_processes(job, lines, jobs)
        bad = _write(results)
    if bad:
        raise click.ClickException(f"{_count(bad)} could not be read, for the reasons above, and went unwritten")


def _lines(source: IO[bytes]) -> Iterator[tuple[int, str]]:
    buffered: Any = source if hasattr(source, "peek") else io.BufferedReader(source)
    head = buffered.peek(4)
    encoding = next((name for mark, name in _ENCODINGS.items() if head.startswith(mark)), "utf-8")
    text = io.TextIOWrapper(buffered, encoding, errors="surrogateescape" if encoding == "utf-8" else "replace")
    number = 0
    while line := text.readline(MAX_LINE + 1):
        number += 1
        rest = line
        while len(rest) > MAX_LINE and not rest.endswith("\n"):
            rest = text.readline(MAX_LINE + 1)
        # Files that were joined have a byte order mark on more lines than the first.
        if len(line) > MAX_LINE or (line := line.lstrip("\ufeff").strip()):
            yield number, line


def _result(job: Job, number: int, line: str) -> Result:
    try:
        record = _record(line)
        added, warning = job(record)
        # Half an emoji, as cut texts end in, goes out as the JSON escape that it came in.
        output = json.dumps(record | added, ensure_ascii=False).encode(errors="backslashreplace")
    except Exception as error:
        return Result(number, None, str(error) if isinstance(error, ValueError) else repr(error))
    return Result(number, output + b"\n", warning)


def _record(line: str) -> dict[str, Any]:
    if len(line) > MAX_LINE:
        raise ValueError(f"it is longer than {MAX_LINE:,} characters")
    try:
        if "\0" in line:
            raise UnicodeError
        line.encode()
        record = json.loads(line.removesuffix(","), strict=False)
    except UnicodeError:
        raise ValueError("it is not UTF-8 text; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"each line must be one whole JSON object ({error.msg}: column {error.colno})") from None
    if not isinstance(record, dict):
        raise ValueError(f"each line must be one JSON object, not a {type(record).__name__}")
    return record


def _results(job: Job, chunk: list[tuple[int, str]]) -> list[Result]:
    return [_result(job, *line) for line in chunk]


def _chunks(lines: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    chunk, size = [], 0
    for line in lines:
        chunk.append(line)
        size += len(line[1])
        if len(chunk) == _CHUNK_LINES or size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _in_processes(job: Job, lines: Iterable[tuple[int, str]], jobs: int) -> Iterator[Result]:
    """Executor.map would read the whole input ahead, so only a few chunks are handed out at a time."""
    from concurrent.futures import Future, ProcessPoolExecutor

    with ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)) as pool:
        pending: deque[Future[list[Result]]] = deque()
        for chunk in _chunks(lines):
            pending.append(pool.submit(_results, job, chunk))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def _write(results: Iterable[Result]) -> int:
    out = sys.stdout.buffer
    shows_progress = sys.stderr.isatty() and not sys.stdout.isatty()
    clear = _CLEAR_LINE if shows_progress else ""
    warnings: Counter[str] = Counter()
    first_seen: dict[str, int] = {}
    bad, started, shown = 0, time.monotonic(), 0.0
    for done, (number, output, problem) in enumerate(results, 1):
        if output is None:
            bad += 1
            click.echo(f"{clear}line {number}: {problem}", err=True)
        else:
            out.write(output)
            out.flush()
            if problem:
                warnings[problem] += 1
                first_seen.setdefault(problem, number)
        if shows_progress and (elapsed := time.monotonic() - started) > shown:
            click.echo(f"{clear}{_count(done)}, {done / elapsed:,.0f} a second", err=True, nl=False)
            shown = elapsed + _PROGRESS_SECONDS
    click.echo(clear, err=True, nl=False)
    for warning, count in warnings.items():
        click.echo(f"Warning: {_count(count)} (first: line {first_seen[warning]}) {warning}", err=True)
    return bad


def _count(lines: int) -> str:
    return "1 line" if lines == 1 else f"{lines:,} lines"
