"""Prints resident megabytes after a first read, a warm-up and N more calls. speed.py runs it in a fresh process."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import chat

import timereader

START = datetime(2026, 6, 10, 14, tzinfo=UTC)
WARM_UP = 2000


def resident_megabytes() -> float:
    statm = Path("/proc/self/statm")
    if statm.exists():
        return int(statm.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) * 1024 / 1e6


def main() -> None:
    timereader.read("see you tomorrow at 7pm", now=START, zone="America/New_York")
    sizes = [resident_megabytes()]
    texts = chat.messages(500, with_time=True) + chat.messages(500, with_time=False)
    for numbers in (range(WARM_UP), range(WARM_UP, WARM_UP + int(sys.argv[1]))):
        for number in numbers:
            # A new word, number and clock in each call, so that any cache without a bound shows.
            # No language has a word that starts so, or its grammar would be loaded too.
            word = "zq" + "".join(chr(ord("k") + int(digit)) for digit in str(number))
            text = f"{texts[number % len(texts)]} Reference {word} {number}"
            timereader.read(text, now=START + timedelta(minutes=number), zone="America/New_York")
        sizes.append(resident_megabytes())
    print(json.dumps(sizes))


if __name__ == "__main__":
    main()
