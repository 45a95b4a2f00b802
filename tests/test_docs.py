"""Runs what the README, docs/ and examples/ show."""

import doctest
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from notation import reading_of

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for toml in blocks(page, "toml"):
        (tmp_path / "policy.toml").write_text(toml)
    assert all(block.lstrip().startswith(">>>") for block in blocks(page, "python"))
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "python")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0


@pytest.mark.parametrize("block", blocks(ROOT / "README.md", "console"), ids=lambda block: block.split()[2])
def test_the_readmes_commands(block):
    command, *lines = block.splitlines()
    typed = "".join(line[2:] + "\n" for line in lines if line.startswith("> "))
    shown = subprocess.run(
        [sys.executable, "-m", *shlex.split(command)[1:]], input=typed, capture_output=True, text=True, cwd=ROOT
    )
    assert shown.stdout.splitlines() == [line for line in lines if not line.startswith("> ")]


def test_the_example_for_check():
    given = blocks(ROOT / "docs" / "audit.md", "json")[0]
    shown = subprocess.run([sys.executable, "-m", "timereader", "check"], input=given, capture_output=True, text=True)
    assert json.loads(shown.stdout)["action"] == "refuse"


@pytest.mark.parametrize(
    ("words", "reading"),
    re.findall(r"^\| (.+) \| `(.+)` \|$", (ROOT / "docs" / "understood.md").read_text(encoding="utf-8"), re.MULTILINE),
)
def test_what_is_understood(words, reading):
    assert {reading_of(phrase) for phrase in words.split(" · ")} == {reading}


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.name)
def test_examples_run(example):
    result = subprocess.run([sys.executable, example], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert result.returncode == 0, result.stderr
    assert result.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
