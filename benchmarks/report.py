"""What the benchmarks print: Markdown tables, and the hardware that they ran on."""

import os
import platform
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path


def table(header: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> str:
    """The first `labels` columns are text, and the others figures."""
    rule = ["---"] * labels + ["---:"] * (len(header) - labels)
    return "".join("| " + " | ".join(map(str, row)) + " |\n" for row in (header, rule, *rows))


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    processor = model[1] if model else platform.processor() or platform.machine()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    python = f"{platform.python_implementation()} {platform.python_version()}"
    return f"{processor}, {cores} cores, {platform.system()} {platform.machine()}, {python}"


def megabytes(max_rss: int) -> float:
    """`ru_maxrss` counts bytes on macOS and kibibytes on Linux."""
    return max_rss * (1 if sys.platform == "darwin" else 1024) / 1e6
