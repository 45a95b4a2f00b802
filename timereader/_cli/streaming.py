"""Running a job over JSON Lines: in input order, in constant memory, and with a bad line costing no other."""

import os
import signal
import stat
import sys
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import IO, Any, NamedTuple

import click

from timereader._cli.json_lines import decoded, lines_of, object_on, opened
from timereader._cli.progress import Progress, counted
from timereader._formats import exact_json

# Takes a record, and gives the fields to add to it and any warning.
Job = Callable[[dict[str, Any]], tuple[dict[str, Any], str | None]]
_CHUNK_LINES = 200
_CHUNK_CHARACTERS = 500_000


class Result(NamedTuple):
    """With no `output`, `problem` is why; with one, it is a warning."""

    number: int
    output: bytes | None
    problem: str | None


def stream(path: str, job: Job, jobs: int) -> None:
    """Writes each record with the job's fields added. Exits with 1 if any line was bad."""
    with opened(path) as source:
        if _is_the_output(source):
            raise ValueError("the input and the output are one file; write to another")
        lines = lines_of(decoded(source))
        results = (_result(job, *line) for line in lines) if jobs == 1 else _in_processes(job, lines, jobs)
        with closing(results):
            bad = _write(results)
    if bad:
        raise click.ClickException(
            f"{counted(bad, 'line')} could not be read, for the reasons above, and went unwritten"
        )


def _is_the_output(source: IO[bytes]) -> bool:
    """A terminal may be both, but a file that is appended to would be read without end."""
    try:
        given, out = os.fstat(source.fileno()), os.fstat(sys.stdout.fileno())
    except OSError:
        return False  # a stream in memory
    return stat.S_ISREG(given.st_mode) and os.path.samestat(given, out)


def _result(job: Job, number: int, line: str) -> Result:
    try:
        record = object_on(line)
        added, warning = job(record)
        # Half an emoji, as cut texts end in, goes out as the JSON escape that it came in.
        output = exact_json.dumps(record | added, ensure_ascii=False).encode(errors="backslashreplace")
    except Exception as error:
        return Result(number, None, str(error) if isinstance(error, ValueError) else repr(error))
    return Result(number, output + b"\n", warning)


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


def _in_processes(job: Job, lines: Iterable[tuple[int, str]], jobs: int) -> Generator[Result, None, None]:
    """Executor.map would read the whole input ahead, so only a few chunks are handed out at a time."""
    from concurrent.futures import Future, ProcessPoolExecutor

    with ProcessPoolExecutor(jobs, initializer=_start_worker) as pool:
        pending: deque[Future[list[Result]]] = deque()
        for chunk in _chunks(lines):
            pending.append(pool.submit(_results, job, chunk))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def _start_worker() -> None:
    """Ctrl-C is the parent's to handle. A worker ends with its parent, by whatever signal that went."""
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_the_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_the_parent, daemon=True).start()


def _write(results: Iterable[Result]) -> int:
    out = sys.stdout.buffer
    progress = Progress(sys.stderr.isatty() and not sys.stdout.isatty())
    warnings: Counter[str] = Counter()
    first_seen: dict[str, int] = {}
    bad = 0
    for number, output, problem in results:
        if output is None:
            bad += 1
            progress.clear()
            click.echo(f"line {number}: {problem}", err=True)
        else:
            out.write(output)
            out.flush()
            if problem:
                warnings[problem] += 1
                first_seen.setdefault(problem, number)
        progress.step()
    progress.clear()
    for warning, count in warnings.items():
        click.echo(f"Warning: {counted(count, 'line')} (first: line {first_seen[warning]}) {warning}", err=True)
    return bad
