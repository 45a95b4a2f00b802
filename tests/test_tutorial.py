"""The tutorial's commands. Its Python is run with that of the other pages."""

import doctest
import shlex
import shutil
import subprocess
import sys

import pytest
from test_docs import ROOT, blocks


@pytest.mark.parametrize("block", blocks(ROOT / "docs" / "tutorial.md", "console"), ids=("audit", "page"))
def test_a_command_prints_what_is_shown(block, tmp_path):
    (tmp_path / "examples").mkdir()
    shutil.copy(ROOT / "examples" / "chats.jsonl", tmp_path / "examples")
    command, _, shown = block.partition("\n")
    words = shlex.split(command)[1:]
    result = subprocess.run([sys.executable, "-m", *words], capture_output=True, text=True, cwd=tmp_path, check=True)
    assert doctest.OutputChecker().check_output(shown, result.stdout, doctest.ELLIPSIS), result.stdout
    if "--html" in words:
        assert "tomorrow at 1pm" in (tmp_path / words[-1]).read_text(encoding="utf-8")


def test_the_least_log_has_a_call_that_is_refused():
    [line] = blocks(ROOT / "docs" / "tutorial.md", "json")
    command = [sys.executable, "-m", "timereader", "audit", "-", "--zone", "Europe/Lisbon"]
    assert "1 would be refused\n" in subprocess.run(command, input=line, capture_output=True, text=True).stdout


def test_one_line_of_a_log_is_explained():
    [command] = blocks(ROOT / "docs" / "tutorial.md", "sh")
    command = command.replace("timereader", f"{shlex.quote(sys.executable)} -m timereader")
    assert "rule contradicts" in subprocess.run(command, shell=True, capture_output=True, text=True, cwd=ROOT).stdout
