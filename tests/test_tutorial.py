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
