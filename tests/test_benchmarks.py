import importlib
import json
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"
CASE = {
    "set": "own",
    "now": "2026-06-10T10:00:00-04:00",
    "zone": "America/New_York",
    "locale": "en-US",
    "policy": "careful",
}
TOMORROW = {"is": "day", "start": "2026-06-11T00:00:00"}
SEVEN_AM, SEVEN_PM = ({"is": "time", "start": f"2026-06-11T{hour}:00:00"} for hour in ("07", "19"))
NINE_AM = {"is": "exactly", "start": "2026-06-11T09:00:00-04:00", "end": "2026-06-11T10:00:00-04:00"}
JULY = {"is": "about", "start": "2026-07-01T00:00:00", "end": "2026-08-01T00:00:00"}
NIGHT = {"is": "about", "start": "2000-01-01T22:00:00", "end": "2000-01-02T02:00:00", "any_day": True}


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return importlib.import_module


def case(text, *facts, **want):
    return CASE | {"text": text, "want": [{"any": facts, **want}] if facts else []}


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        (case("water the ferns tomorrow", TOMORROW), "right"),
        (case("water the ferns today", TOMORROW), "wrong"),
        (case("water the ferns", TOMORROW), "missed"),
        (case("water the ferns tomorrow", TOMORROW, span=[0, 5]), "missed"),
        (case("water the ferns"), "right"),
        (case("water the ferns tomorrow"), "wrong"),
        (case("water the ferns tomorrow at 7", SEVEN_PM), "asked"),
        (case("water the ferns tomorrow at 8", SEVEN_PM), "missed"),
        (case("water the ferns tomorrow at 7", SEVEN_AM, SEVEN_PM, must_ask=True), "right"),
        (case("water the ferns tomorrow at 7pm", SEVEN_AM, SEVEN_PM, must_ask=True), "wrong"),
        (case("water the ferns next month", JULY), "right"),
        (case("water the ferns on July 9, 2026", JULY), "wrong"),
        (case("water the ferns for 90 minutes", {"is": "duration", "seconds": 5400}), "right"),
    ],
)
def test_timereaders_verdicts(load, given, verdict):
    assert load("verdicts").judge(given, load("readers").with_timereader(given)) == verdict


@pytest.mark.parametrize(
    ("fact", "fitting", "other", "verdict"),
    [
        (TOMORROW, "06-11T15:30", "06-12T00:00", "wrong"),
        (SEVEN_PM, "06-11T19:00", "06-11T07:00", "wrong"),
        (NINE_AM, "06-11T09:00", "06-11T10:00", "wrong"),
        (JULY, "07-10T10:00", "06-30T10:00", "wrong"),
        (NIGHT, "06-11T01:00", "06-11T03:00", "wrong"),
        ({"is": "after", "edges": ["2026-06-12T00:00:00"]}, "06-12T10:00", "06-15T10:00", "wrong"),
        ({"is": "duration", "seconds": 5400}, "06-10T11:30", "06-10T12:00", "missed"),
    ],
)
def test_a_bare_instant_is_judged_in_its_favour(load, fact, fitting, other, verdict):
    given = case("some words", fact)
    instants = (datetime.fromisoformat(f"2026-{wall}") for wall in (fitting, other))
    mentions = [load("readers").settled(given, (0, 4), instant) for instant in instants]
    assert [load("verdicts").judge(given, [mention]) for mention in mentions] == ["right", verdict]


def test_one_command_prints_one_table_for_a_folder(tmp_path):
    cases = [case("water the ferns tomorrow", TOMORROW), case("water the ferns today", TOMORROW)]
    (tmp_path / "own.jsonl").write_text("\r\n\r\n".join(map(json.dumps, cases)), encoding="utf-8-sig")
    printed = subprocess.check_output([sys.executable, BENCHMARKS / "score.py", tmp_path], text=True)
    header, _, row = printed.splitlines()
    assert "dateparser right / wrong | parsedatetime right / wrong" in header
    assert row.startswith("| own | 2 | 50.0% | 0.0% | 0.0% | 50.0% | 50.0% / 50.0% | 50.0% / 50.0% |")


def test_generated_messages_differ_and_hold_a_time_as_labelled(load):
    for with_time in (True, False):
        texts = load("chat").messages(100, with_time)
        assert len(set(texts)) == 100
        assert {bool(load("readers").with_timereader(case(text))) for text in texts} == {with_time}
