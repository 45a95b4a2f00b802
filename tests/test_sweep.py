"""A seeded sample of fuzz/sweep.py and fuzz/damage.py. SWEEP=full takes every phrase, and a quarter of an hour."""

import importlib
import json
import os
from pathlib import Path

import pytest
from notation import PHRASES

from timereader._chat import checking

LANGUAGES = sorted(path.stem for path in PHRASES.glob("*.txt"))
SAMPLE = None if os.environ.get("SWEEP") == "full" else 12


@pytest.fixture
def sweep(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "fuzz")
    return importlib.import_module("sweep")


def locales_of(sweep, language):
    locales = [locale for locale in sweep.by_locale() if locale.partition("-")[0] == language]
    assert locales
    return locales


@pytest.mark.parametrize("language", LANGUAGES)
def test_phrases_from_every_speaker_are_heard_checked_and_saved(sweep, language):
    assert sweep.report(sweep.cases(locales_of(sweep, language), SAMPLE), sweep.play) == 0


def test_a_damaged_state_is_refused_at_load_or_goes_on(sweep):
    assert sweep.report(sweep.cases(["en-US"], 20), importlib.import_module("damage").play) == 0


def test_the_upgrade_sweep_opens_what_it_saved(sweep):
    upgrade = importlib.import_module("upgrade")
    records = [json.dumps(record) for case in sweep.cases(["de-DE"], 2) for record in upgrade.saved_records(case)]
    assert len(records) == 12
    assert sweep.report((upgrade.SavedCase(json.loads(record)) for record in records), upgrade.open_and_go_on) == 0


def test_the_sweep_sees_a_fault_that_the_gate_hides(sweep, monkeypatch, faults, capsys):
    monkeypatch.setattr(checking, "decide", lambda call: 1 / 0)
    assert sweep.report(sweep.cases(["en-US"], 1), sweep.play) == 1
    assert "ZeroDivisionError" in capsys.readouterr().out
    faults.clear()
