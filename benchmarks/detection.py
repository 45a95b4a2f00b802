"""How well a message's language is told, beside the detector libraries that are installed, and what that costs.

python benchmarks/detection.py FILE…    (JSON Lines with `text` and `locale`)
"""

import argparse
import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from report import hardware, table

import timereader
from timereader._chat.settings import make_settings, settings_for
from timereader._read.language.detection import detect

AT = {"now": "2026-06-10T04:30:00Z", "zone": "UTC", "policy": "booking"}
ROUNDS = 15


def ours() -> Callable[[str], str]:
    return lambda text: detect(text).main or "en"


def py3langid() -> Callable[[str], str]:
    import py3langid

    return lambda text: py3langid.classify(text)[0]


def pycld2() -> Callable[[str], str]:
    import pycld2

    return lambda text: pycld2.detect(text, bestEffort=True)[2][0][1]


def eldc() -> Callable[[str], str]:
    import eldc

    eldc.init()
    return eldc.detect


def seconds(work: Callable[[str], object], texts: list[str]) -> float:
    start = time.process_time()
    for text in texts:
        work(text)
    return time.process_time() - start


def detector_row(load: Callable[[], Callable[[str], str]], cases: list[dict[str, str]]) -> list[str]:
    start = time.process_time()
    tell = load()
    tell("mañana a las tres")
    start_up = time.process_time() - start
    right = sum(tell(case["text"])[:2] == case["locale"][:2] for case in cases)
    cost = seconds(tell, [case["text"] for case in cases]) / len(cases)
    return [load.__name__, f"{right / len(cases):.1%}", f"{start_up * 1e3:.0f} ms", f"{cost * 1e6:.0f} µs"]


def share_read_alike(cases: list[dict[str, str]]) -> float:
    """Of the texts that hold a time in their own locale, those that have the same values without it."""

    def values(text: str, locale: str | None) -> list[object]:
        return [(found.span, found.candidates) for found in timereader.read(text, locale=locale, **AT).mentions]

    pairs = [(values(case["text"], case["locale"]), values(case["text"], None)) for case in cases]
    return sum(own == told for own, told in pairs if own) / sum(bool(own) for own, _ in pairs)


def share_of_a_read(texts: list[str]) -> float:
    """The time that telling the language takes, over that of the rest of a read."""
    settings = make_settings(None, None, "booking", None, None)
    works = (lambda text: settings_for(settings, text)), (lambda text: timereader.read(text, **AT))
    rounds = [[seconds(work, texts) for work in works] for _ in range(ROUNDS)]
    telling, reading = map(min, zip(*rounds, strict=True))
    return telling / (reading - telling)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    lines = [line for path in parser.parse_args().files for line in path.read_text(encoding="utf-8").split("\n")]
    cases, rows = [json.loads(line) for line in lines if line], []
    for load in (ours, py3langid, pycld2, eldc):
        with suppress(ImportError):
            rows.append(detector_row(load, cases))
    print(table(["Detector", "Right", "Start", "A message"], rows))
    if any(timereader.read(case["text"], locale=case["locale"], **AT).mentions for case in cases):
        print(f"Read as with their own locale: {share_read_alike(cases):.1%} of the texts with a time.")
    if english := [case["text"] for case in cases if case["locale"].startswith("en")]:
        print(f"Added to a read of an English text: {share_of_a_read(english):.1%}.")
    print(hardware())


if __name__ == "__main__":
    main()
