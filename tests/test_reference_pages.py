"""The reference pages say what the code does."""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

from timereader import Ask, Mention, Turn, Value
from timereader._gate.rules import RULES

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def public_modules():
    for path in sorted((ROOT / "timereader").rglob("*.py")):
        parts = path.relative_to(ROOT).with_suffix("").parts
        parts = parts[:-1] if parts[-1] == "__init__" else parts
        if not any(part.startswith("_") for part in parts):
            yield ".".join(parts)


def test_the_generated_pages_are_current():
    result = subprocess.run([sys.executable, ROOT / ".ci" / "build_docs.py", "--check"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_the_rules_page_lists_every_id_that_a_decision_can_have():
    sources = [*(ROOT / "timereader" / "_gate").rglob("*.py"), ROOT / "timereader" / "_chat" / "checking.py"]
    code = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    ids = {*re.findall(r'(?:Ruling\(|Refuse\(|rule=)\s*"(\w+)"', code), *(rule.id for rule in RULES), "failed"}
    assert set(re.findall(r"^\| `(\w+)` \|", page("rules.md"), re.MULTILINE)) == ids


@pytest.mark.parametrize("module", list(public_modules()))
def test_the_api_page_has_every_public_name(module):
    section = page("api.md").split(f"\n## `{module}`\n")[1].split("\n## ")[0]
    names = set(importlib.import_module(module).__all__) - {"memory"}
    assert set(re.findall(r"^### `(\w+)`", section, re.MULTILINE)) == names


@pytest.mark.parametrize("model", [Turn, Mention, Value, Ask], ids=lambda model: model.__name__)
def test_the_turns_page_has_every_field(model):
    table = page("turn.md").split(f"| {model.__name__} | Holds |")[1].split("\n\n")[0]
    assert [name for name in model.model_fields if f"`{name}`" not in table] == []
