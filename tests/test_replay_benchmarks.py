"""benchmarks/replay.py and benchmarks/rules.py, on chats whose verdicts follow from docs/gate.md."""

import importlib
import json
import sys

import pytest
from test_docs import ROOT, blocks

from timereader._chat import checking

SETTINGS = {"now": "2026-06-10T10:00:00-04:00", "zone": "America/New_York", "policy": "booking"}


def chat(turns, tool, right, *wrong, **fields):
    call = {"role": "call", "tool": tool, "arguments": {"start": right}}
    call["wrong"] = [{"change": {"start": start}} for start in wrong]
    return SETTINGS | {"events": [*({"role": "user", "content": text} for text in turns), call]} | fields


CORRECTED = ["A table tomorrow at 7pm", "Actually, make it 8pm"]
# Each has the verdict on its right call. Some are labelled against their words, to get that verdict.
CHATS = {
    "ran": chat(["A table tomorrow at 7pm"], "book", "2026-06-11T19:00", "2026-06-12T19:00"),
    "blocked": chat(["A court tomorrow at 7pm"], "book", "2026-06-12T19:00", "2026-06-11T19:00"),
    "returned": chat(CORRECTED, "book", "2026-06-11T19:00"),
    "noted": chat(CORRECTED, "find_table", "2026-06-11T19:00", "2026-06-11T19:00"),
    "asked": chat(["A table tomorrow at 8"], "book", "2026-06-11T20:00"),
}


@pytest.fixture
def run(monkeypatch, tmp_path, capsys):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")

    def run(script, chats, *options):
        lines = [line if isinstance(line, str) else json.dumps(line) for line in chats]
        (tmp_path / "own.jsonl").write_text("\r\n\r\n".join(lines), encoding="utf-8-sig")
        monkeypatch.setattr(sys, "argv", [script, str(tmp_path), *options])
        try:
            importlib.import_module(script).main()
        except SystemExit as stop:
            assert stop.code == 2
        return "".join(capsys.readouterr())

    return run


def rows_in(printed):
    header, _, *rows = [line.strip("| ").split(" | ") for line in printed.splitlines() if line.startswith("|")]
    return header, rows


def figures(printed, *key):
    header, rows = rows_in(printed)
    return next(dict(zip(header, row, strict=True)) for row in rows if tuple(row[: len(key)]) == key)


@pytest.mark.parametrize("verdict", CHATS)
def test_a_right_calls_verdict(run, verdict):
    assert figures(run("replay", [CHATS[verdict]]), "own", "open")[verdict] == "100.0%"


def test_the_shares_of_right_and_of_wrong_calls(run):
    shares = figures(run("replay", CHATS.values()), "all", "open")
    assert [shares[name] for name in ("Right calls", "ran", "blocked", "changed")] == ["5", "20.0%", "20.0%", "0.0%"]
    assert [shares[name] for name in ("Wrong calls", "passed", "warned", "held")] == ["3", *["33.3%"] * 3]


def test_the_example_in_the_readme(run):
    example = json.loads(blocks(ROOT / "benchmarks" / "README.md", "json")[0])
    shares = figures(run("replay", [example]), "support")
    assert (shares["ran"], shares["held"]) == ("100.0%", "100.0%")


def test_a_policy_takes_the_place_of_each_chats(run, tmp_path):
    (tmp_path / "strict.toml").write_text('extends = "booking"\ndoubt = "ask"')
    printed = run("replay", [CHATS["returned"]], "--policy", str(tmp_path / "strict.toml"))
    assert figures(printed, "own")["blocked"] == "100.0%"


def test_a_sealed_chat_is_scored_and_never_shown(run):
    sealed = chat(["A secret dinner tomorrow at 7pm"], "book", "2026-06-12T19:00", "2026-06-11T19:00", sealed=True)
    printed = run("replay", [sealed, CHATS["blocked"], CHATS["ran"]], "--show", "blocked,passed")
    assert figures(printed, "own", "sealed")["blocked"] == "100.0%"
    assert [printed.count(words) for words in ("secret", "A court", "A table")] == [0, 2, 0]
    assert "blocked by contradicts: " in printed and "own.jsonl:3" in printed


@pytest.mark.parametrize("script", ["replay", "rules"])
@pytest.mark.parametrize(
    "change", [{"zone": "secret"}, {"events": [{"role": "secret"}]}, {"events": "secret"}, {"now": "secret"}]
)
def test_an_error_quotes_nothing_of_a_sealed_chat(run, script, change):
    printed = run(script, [CHATS["ran"] | {"sealed": True} | change])
    assert "own.jsonl:1: " in printed
    assert "secret" not in printed.partition("own.jsonl")[2]


def test_a_fault_of_the_gate_is_counted_and_is_logged_only_for_an_open_chat(run, monkeypatch, faults):
    monkeypatch.setattr(checking, "decide", lambda call: 1 / 0)
    printed = run("replay", [CHATS["ran"] | {"sealed": True}, CHATS["asked"]])
    assert [figures(printed, "own", part)["crashed"] for part in ("sealed", "open")] == ["2", "1"]
    assert len(faults) == 1
    faults.clear()


@pytest.mark.parametrize(
    ("chats", "options", "named"),
    [
        (["{"], (), "own.jsonl:1: the line: Invalid JSON"),
        ([{"events": []}], (), "now: Field required"),
        ([CHATS["ran"] | {"zone": "PST"}], (), "PST"),
        ([SETTINGS | {"events": []}], (), 'no event with the role "call"'),
        ([CHATS["ran"]], ("--show", "lost"), "unknown verdict 'lost'"),
        ([CHATS["ran"]], ("--policy", "lax"), "lax"),
    ],
)
def test_bad_input_is_named(run, chats, options, named):
    assert named in run("replay", chats, *options)


def test_what_each_rule_catches_and_costs(run):
    elsewhere = chat(["A cab on Friday at 9am"], "book", "2026-06-12T09:00", "2026-06-13T09:00", set="cabs")
    _, rows = rows_in(run("rules", [*CHATS.values(), elsewhere]))
    counts = {rule.strip("`"): list(map(int, cells)) for rule, _, *cells in rows}
    # What contradicts a time is unexplained as well, so that rule is never alone.
    assert counts.pop("contradicts") == [2, 0, 2, 1, 0, 1]
    assert counts.pop("replaced") == [1, 1, 1, 1, 1, 1]
    assert counts.pop("open_question") == [0, 0, 0, 1, 0, 1]
    assert "turned_down" in counts
    assert not any(map(any, counts.values()))
