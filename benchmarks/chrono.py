"""chrono-node in a Node process, where Node is present and `npm install` was run in this folder."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_PACKAGE = _FOLDER / "node_modules" / "chrono-node" / "package.json"


class Chrono:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        node = subprocess.check_output(["node", "--version"], text=True).strip()
        self.version = f"{json.loads(_PACKAGE.read_text(encoding='utf-8'))['version']} on Node {node}"

    def ask(self, **request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(request), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            sys.exit("chrono-node stopped; its error is above")
        return json.loads(answer)


@contextmanager
def running() -> Iterator[Chrono | None]:
    if not (shutil.which("node") and _PACKAGE.exists()):
        print("chrono-node is left out: it needs Node, and `npm install` in benchmarks/.", file=sys.stderr)
        yield None
        return
    with subprocess.Popen(
        ["node", str(_FOLDER / "chrono.mjs")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | {"TZ": "UTC"},
    ) as process:
        yield Chrono(process)
