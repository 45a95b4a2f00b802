"""Carries out the recipes of CONTRIBUTING.md on a copy of the project."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
FOLDERS = ("timereader", "locales", "messages", "policy", "docs", ".ci")
TEST_FILES = ("notation.py", "test_phrases.py", "test_dialogues.py", "dialogues/tools.json")


class Copy:
    """It has the test runners, and none of their cases."""

    def __init__(self, root):
        self.root = root
        for folder in FOLDERS:
            shutil.copytree(ROOT / folder, root / folder)
        for name in TEST_FILES:
            self.add(f"tests/{name}", (ROOT / "tests" / name).read_text(encoding="utf-8"))

    def add(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        with (self.root / path).open("a", encoding="utf-8") as file:
            file.write(f"\n{text}" if file.tell() else text)

    def edit(self, path, pattern, replacement):
        text, count = re.subn(pattern, replacement, (self.root / path).read_text(encoding="utf-8"), count=1)
        assert count == 1, f"{path} no longer has {pattern}"
        (self.root / path).write_text(text, encoding="utf-8")

    def run(self, *arguments):
        environment = os.environ | {"PYTHONPATH": str(self.root)}
        return subprocess.run(
            [sys.executable, *arguments], cwd=self.root, env=environment, capture_output=True, text=True
        )

    def passes(self, test_file):
        result = self.run("-m", "pytest", "-q", f"tests/{test_file}")
        assert re.search(r"\d+ (passed|failed)", result.stdout), result.stdout + result.stderr
        return result.returncode == 0


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)


def recipe(title):
    section = PAGE.split(f"\n## {title}")[1].split("\n## ")[0]
    return [textwrap.dedent(block) for block in re.findall(r"```\w+\n(.*?) *```", section, re.DOTALL)]


def test_adding_a_phrase(copy):
    phrase, entry = recipe("Add a phrase")
    copy.add("tests/phrases/en.txt", phrase)
    assert not copy.passes("test_phrases.py")
    copy.add("locales/en/times.words", entry)
    assert copy.passes("test_phrases.py")


def test_adding_a_rule(copy):
    chat, rule = recipe("Add a rule")
    copy.add("tests/dialogues/rules.txt", chat)
    copy.add("timereader/_gate/rules/doubts.py", rule)
    assert not copy.passes("test_dialogues.py")
    copy.edit("timereader/_gate/rules/__init__.py", r"questions\.open_question,", r"doubts.night_hour, \g<0>")
    assert copy.passes("test_dialogues.py")
    assert copy.run(".ci/build_docs.py", "--check").returncode == 1
    assert copy.run(".ci/build_docs.py").returncode == 0
    assert "| `night_hour` | doubt |" in (copy.root / "docs" / "rules.md").read_text(encoding="utf-8")


def test_adding_a_spelling(copy):
    chat, codec = recipe("Add a spelling")
    copy.add("tests/dialogues/spellings.txt", chat)
    copy.add("timereader/_schema/codecs/day_of_year.py", codec)
    assert not copy.passes("test_dialogues.py")
    copy.edit("timereader/_schema/finding.py", r"from timereader\._schema\.codecs import \(", r"\g<0>day_of_year,")
    copy.edit("timereader/_schema/finding.py", r"_OF_PLAIN_VALUES: .* = \(", r"\g<0>day_of_year.read,")
    assert copy.passes("test_dialogues.py")


def test_adding_a_log_shape(copy):
    shape, log = recipe("Add a log shape")
    copy.add("timereader/_formats/shapes/acme.py", shape)
    copy.add("acme.jsonl", log)
    audit = ("-m", "timereader", "audit", "acme.jsonl", "--zone", "UTC")
    assert copy.run(*audit).returncode == 1
    copy.edit("timereader/_formats/recognising.py", r"from timereader\._formats\.shapes import \(", r"\g<0>acme,")
    copy.edit("timereader/_formats/recognising.py", r"_MESSAGE_SHAPES = \(", r"\g<0>acme.messages,")
    assert "  1 would be refused\n" in copy.run(*audit).stdout


def test_starting_a_language(copy):
    paths = ("locales/sv/language.toml", "locales/sv/times.words", "tests/phrases/sv.txt")
    for path, text in zip(paths, recipe("Add a language"), strict=True):
        copy.add(path, text)
    assert copy.passes("test_phrases.py")


def test_the_files_that_it_names_exist():
    named = {*re.findall(r"\]\(([^)#]+)", PAGE), *re.findall(r"[\w.]+/[\w./]+\.(?:py|toml|txt|words|po)\b", PAGE)}
    to_be_made = re.compile(r"\bsv\b|acme|day_of_year")
    assert [path for path in named if not (ROOT / path).exists() and not to_be_made.search(path)] == []
