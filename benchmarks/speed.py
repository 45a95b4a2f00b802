"""Speed and memory of timereader, beside parsedatetime, dateparser and chrono-node.

python benchmarks/speed.py [--only calls cases start memory length] [--cases FILE ...] [--million]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import datetime
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path
from statistics import median

import chat
import chrono
from footprint import WARM_UP
from report import hardware, table

import timereader

NOW = datetime.fromisoformat("2026-06-10T10:00:00-04:00")
ZONE = "America/New_York"
BATCH = 25
MOST_MESSAGES = 5000
# Node compiles hot code only after some thousands of calls.
WARM_UP_MESSAGES = {"chrono-node": 3000}
LENGTHS = (10_000, 100_000)
FIRST_READS = {
    "timereader": f"import timereader; found = timereader.read(text, zone={ZONE!r}).mentions",
    "parsedatetime": "import parsedatetime; found = parsedatetime.Calendar(version=2).nlp(text)",
    "dateparser": "import dateparser; found = dateparser.parse(text, languages=['en'])",
}

# Takes texts, and gives for each the seconds that it took and whether a time was found.
Timer = Callable[[list[str]], list[tuple[float, bool]]]


def timer(read: Callable[[str], object]) -> Timer:
    def timed(text: str) -> tuple[float, bool]:
        started = time.process_time()
        found = read(text)
        return time.process_time() - started, bool(found)

    return lambda texts: [timed(text) for text in texts]


def python_timers() -> dict[str, Timer]:
    import parsedatetime
    from dateparser.search import search_dates

    wall = NOW.replace(tzinfo=None)
    calendar = parsedatetime.Calendar(version=parsedatetime.VERSION_CONTEXT_STYLE)
    source, settings = wall.timetuple(), {"RELATIVE_BASE": wall}
    return {
        "timereader": timer(lambda text: timereader.read(text, now=NOW, zone=ZONE).mentions),
        "parsedatetime": timer(lambda text: calendar.nlp(text, source)),
        "dateparser": timer(lambda text: search_dates(text, languages=["en"], settings=settings)),
    }


def interleaved(timers: dict[str, Timer], count: int, with_time: bool) -> dict[str, list[tuple[float, bool]]]:
    """Readers take turns on small batches, in rotating order, so that a busy moment slows them all alike."""
    texts = chat.messages(count + max(WARM_UP_MESSAGES.values()), with_time)
    texts, spare = texts[:count], texts[count:]
    for name, run in timers.items():
        run(spare[: WARM_UP_MESSAGES.get(name, 200)])
    names = list(timers)
    results: dict[str, list[tuple[float, bool]]] = {name: [] for name in names}
    for first in range(0, count, BATCH):
        names.append(names.pop(0))
        for name in names:
            results[name] += timers[name](texts[first : first + BATCH])
    return results


def calls(options: argparse.Namespace) -> str:
    timers = python_timers()
    versions = {name: version(name) for name in timers if name != "timereader"} | {"timereader": timereader.__version__}
    with chrono.running() as node:
        if node:
            timers["chrono-node"] = lambda texts: node.ask(texts=texts, now=NOW.isoformat())
            versions["chrono-node"] = node.version
        runs = [interleaved(timers, options.messages, with_time) for with_time in (True, False)]
    rows = {name: [f"{name} {versions[name]}"] for name in timers}
    for run in runs:
        medians = {name: median(seconds for seconds, _ in results) for name, results in run.items()}
        for name, results in run.items():
            share = sum(found for _, found in results) / len(results)
            rows[name] += [
                f"{medians[name] * 1e6:,.0f}",
                f"{medians[name] / medians['timereader']:.2f}×",
                f"{share:.0%}",
            ]
    header = ["Reader", "With a time, µs", "Ratio", "Found one", "Without, µs", "Ratio", "Found one"]
    note = (
        f"Median of one call over {options.messages:,} distinct messages of each kind. Ratio: its time to timereader's."
    )
    return f"{table(header, rows.values())}\n{note}"


def cases(options: argparse.Namespace) -> str:
    """Each case is read with its own clock, zone, locale and policy."""
    import parsedatetime

    calendar, rows = parsedatetime.Calendar(version=parsedatetime.VERSION_CONTEXT_STYLE), []
    for path in options.cases:
        own, peer = [], []
        for case in map(json.loads, filter(str.strip, path.read_text(encoding="utf-8-sig").splitlines())):
            now, text = datetime.fromisoformat(case["now"]), case["text"]
            own.append(partial(timereader.read, text, now, case["zone"], case["locale"], case["policy"]))
            peer.append(partial(calendar.nlp, text, now.timetuple()))
        seconds = [0.0, 0.0]
        for is_warm, first in product((False, True), range(0, len(own), BATCH)):
            for index, calls in enumerate((own, peer)):
                started = time.thread_time()
                for call in calls[first : first + BATCH]:
                    call()
                seconds[index] += (time.thread_time() - started) * is_warm
        rows.append(
            [path.stem, *(f"{each / len(own) * 1e6:,.0f}" for each in seconds), f"{seconds[1] / seconds[0]:.2f}×"]
        )
    header = ["Cases", "timereader, µs", "parsedatetime, µs", "Ratio"]
    return f"{table(header, rows)}\nMean of one call, on the second pass." if rows else "No --cases were given."


def in_fresh_process(*arguments: str) -> str:
    # Bytecode must be cached, as it is in an installed package.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.check_output([sys.executable, *arguments], text=True, env=environment)


def start(options: argparse.Namespace) -> str:
    seconds: dict[str, list[float]] = {name: [] for name in FIRST_READS}
    for _ in range(options.repeats + 1):
        for name, code in FIRST_READS.items():
            script = (
                "import time; text = 'tomorrow at 7pm'; started = time.process_time(); "
                f"{code}; print(time.process_time() - started); assert found"
            )
            seconds[name].append(float(in_fresh_process("-c", script)))
    medians = {name: median(runs[1:]) for name, runs in seconds.items()}
    rows = ([name, f"{taken * 1e3:.0f}", f"{taken / medians['timereader']:.2f}×"] for name, taken in medians.items())
    note = f"Median of {options.repeats} fresh processes, after one that warms the file cache."
    return f"{table(['Reader', 'Import and first read, ms', 'Ratio'], rows)}\n{note}"


def memory(options: argparse.Namespace) -> str:
    first, warm, last = json.loads(in_fresh_process(str(Path(__file__).with_name("footprint.py")), str(options.calls)))
    rows = [
        ["After the first read", f"{first:.1f}"],
        [f"After {WARM_UP:,} calls to warm up", f"{warm:.1f}"],
        [f"After {options.calls:,} more", f"{last:.1f}"],
        ["Growth since the warm-up", f"{last - warm:+.1f}"],
    ]
    return f"{table(['timereader in English', 'Resident MB'], rows)}\nThe whole process. No two calls share a text."


def ordinary_chat(one_time_in: int) -> str:
    plain, timed = chat.messages(2500, with_time=False), chat.messages(2500, with_time=True)
    return "\n".join((plain if index % one_time_in else timed)[index] for index in range(2500))


def length(options: argparse.Namespace) -> str:
    inputs = [
        # The first stays under the limit on mentions at both lengths, so both do the whole work.
        ("chat, a time in 1 line of 12", "en", ordinary_chat(12)),
        ("chat, a time in every line", "en", ordinary_chat(1)),
        ("digits", "en", "1234567890"),
        ("digits and spaces", "en", "12 7 2026 "),
        ("spaces", "en", " "),
        ('"at 7 to "', "en", "at 7 to "),
        ('"monday or "', "en", "monday or "),
        ('"3pm, "', "en", "3pm, "),
        ('"room one, "', "en", "room one, "),
        ("CJK numerals", "zh", "一二三四五六七八九十"),
        ("CJK numerals", "ja", "一二三四五六七八九十"),
    ]
    rows = []
    for name, locale, unit in inputs:
        texts = [(unit * (size // len(unit) + 1))[:size] for size in LENGTHS]
        run = timer(lambda text, locale=locale: timereader.read(text, now=NOW, zone=ZONE, locale=locale))
        turn = timereader.read(texts[-1], now=NOW, zone=ZONE, locale=locale)
        rounds = [run(texts) for _ in range(options.repeats)]
        short, long = (median(seconds for seconds, _ in results) for results in zip(*rounds, strict=True))
        outcome = turn.mentions[0].reason if len(turn.mentions) == 1 else None
        figures = [f"{short * 1e3:,.2f}", f"{long * 1e3:,.2f}", f"{long / short:.1f}×"]
        rows.append([name, locale, outcome or f"{len(turn.mentions)} mentions", *figures])
    header = ["Text", "Locale", "Result when long", *(f"{size:,} characters, ms" for size in LENGTHS), "Ratio"]
    return f"{table(header, rows, labels=3)}\nMedian of {options.repeats} reads."


SECTIONS = {"calls": calls, "cases": cases, "start": start, "memory": memory, "length": length}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--cases", nargs="+", type=Path, default=[], help="files of English cases to time")
    parser.add_argument("--messages", type=int, default=2000, help="of each kind (default: %(default)s)")
    parser.add_argument("--repeats", type=int, default=7, help="of each start and long text (default: %(default)s)")
    parser.add_argument("--calls", type=int, default=20_000, help="for memory growth (default: %(default)s)")
    parser.add_argument("--million", dest="calls", action="store_const", const=1_000_000, help="--calls 1000000")
    options = parser.parse_args()
    if not 1 <= options.messages <= MOST_MESSAGES or options.repeats < 1 or options.calls < 1:
        parser.error(f"--messages must be from 1 to {MOST_MESSAGES}, and --repeats and --calls at least 1")
    for name in options.only:
        print(SECTIONS[name](options), end="\n\n", flush=True)
    print(f"Hardware: {hardware()}.")


if __name__ == "__main__":
    main()
