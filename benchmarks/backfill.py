"""Throughput and peak memory of `timereader annotate` and `timereader read --batch`. Needs Linux or macOS.

python benchmarks/backfill.py [--lines 100000 1000000] [--jobs 1 2] [--commands annotate read]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chat
from report import hardware, megabytes, table

COMMANDS = {"annotate": ["annotate"], "read": ["read", "--batch", "--policy", "unattended"]}


def measure(command: str, path: Path, lines: int, jobs: int) -> tuple[float, float]:
    """Seconds from start to exit, and the peak resident megabytes of the largest process."""
    arguments = [*COMMANDS[command], str(path), "--zone", "America/New_York", "--jobs", str(jobs)]
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "timereader", *arguments], stdout=subprocess.PIPE) as process:
        assert process.stdout
        written = sum(1 for _ in process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status or written != lines:
        sys.exit(f"{command} wrote {written:,} of {lines:,} lines and exited with {os.waitstatus_to_exitcode(status)}")
    return seconds, megabytes(usage.ru_maxrss)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lines", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--jobs", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=["annotate"])
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "memories.jsonl")
        for lines in options.lines:
            with path.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(memory) + "\n" for memory in chat.memories(lines))
            for command in options.commands:
                for jobs in options.jobs:
                    seconds, peak = measure(command, path, lines, jobs)
                    rows.append(
                        [command, f"{lines:,}", jobs, f"{seconds:.1f}", f"{lines / seconds:,.0f}", f"{peak:.1f}"]
                    )
    print(table(["Command", "Lines", "Jobs", "Seconds", "Lines a second", "Peak MB, largest process"], rows))
    print(f"Half of the lines hold a time. Start-up is included. Hardware: {hardware()}.")


if __name__ == "__main__":
    main()
