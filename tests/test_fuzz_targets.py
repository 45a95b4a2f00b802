"""The fuzzers need atheris and minutes. Their targets and seeds are kept working here."""

import importlib
import json
from itertools import islice
from pathlib import Path

import pytest
from notation import PHRASES, phrases_of

TARGETS = {"targets": ("read", "answer", "loads"), "chat_targets": ("observe", "check", "from_schema")}


@pytest.fixture(autouse=True)
def fuzz_folder(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "fuzz")


@pytest.mark.parametrize(("module", "name"), [(module, name) for module, names in TARGETS.items() for name in names])
def test_a_target_takes_its_seeds(module, name):
    targets = importlib.import_module(module)
    target = getattr(targets, name)
    seeds = list(islice(targets.seeds(target), 5))
    assert len(seeds) == 5
    for seed in seeds:
        target(seed)


def test_every_phrase_seeds_a_chat():
    targets = importlib.import_module("chat_targets")
    chats = map(json.loads, targets.seeds(targets.check))
    said = {turn[1] for chat in chats for turn in chat["turns"] if isinstance(turn[1], str)}
    assert {case[0] for path in PHRASES.glob("*.txt") for case in phrases_of(path.stem)} <= said
