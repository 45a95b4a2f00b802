"""`timereader explain` on tool calls."""

import json
import shlex

import pytest
from click.testing import CliRunner
from test_docs import ROOT, blocks

from timereader._chat import checking
from timereader._cli.main import main

NOW = "2026-06-10T10:00:00-04:00"
OPTIONS = ("--zone", "America/New_York", "--policy", "booking", "--now", NOW)


def run(*arguments, given=None):
    return CliRunner().invoke(main, arguments, input=json.dumps(given))


def explained(*turns, call):
    messages = [{"role": role, "content": text} for role, text in turns]
    request = {"messages": messages, "call": {"name": call[0], "arguments": call[1]}}
    result = run("explain", "--chat", "-", *OPTIONS, given=request)
    decision = json.loads(run("check", *OPTIONS, given=request).stdout)
    assert f"decision: {decision['action']}, rule {decision['rule']}," in result.stdout
    return [line.strip() for line in result.stdout.splitlines()]


def test_the_example_in_the_docs():
    command, *shown = blocks(ROOT / "docs" / "rules.md", "console")[0].splitlines()
    assert run(*shlex.split(command)[2:]).stdout.splitlines() == shown


def test_a_doubt_names_the_time_that_speaks_against_the_call():
    turns = ("user", "A table tomorrow at 7pm"), ("user", "Actually, make it 8pm")
    lines = explained(*turns, call=("book_table", {"start": "2026-06-11T19:00"}))
    assert 'replaced (doubt): it seems to have been replaced by a later time; see "8pm"' in lines
    assert "decision: refuse, rule replaced, certainty doubt" in lines


def test_a_call_that_runs_shows_what_explains_it():
    turns = ("user", "Something tomorrow afternoon"), ("assistant", "Friday at 9am is free too.")
    lines = explained(*turns, call=("find_slot", {"date": "2026-06-11", "time": "14:30"}))
    assert lines[0] == "call: find_slot, a tool that only reads"
    assert 'assistant: "Friday at 9am" = Fri 2026-06-12 09:00 (offered)' in lines
    assert 'the time of day lies in "tomorrow afternoon"' in lines
    assert lines[-1] == "decision: run, rule agreed, certainty none"


def test_an_open_question_shows_both_readings_and_the_question():
    lines = explained(("user", "tomorrow at 8"), call=("book_table", {"start": "2026-06-11T20:00"}))
    assert 'person: "tomorrow at 8" = Thu 2026-06-11 08:00 or Thu 2026-06-11 20:00 (said)' in lines
    assert any(line.startswith("to the person: ") and "evening" in line for line in lines)


def test_an_unchecked_time_is_named():
    lines = explained(("user", "Book me in"), call=("book_table", {"date": "2026-06-12"}))
    assert {"said: no time", "unchecked: date"} <= set(lines)


def test_the_last_calls_of_a_history_are_each_explained():
    calls = [
        {"id": day, "type": "function", "function": {"name": "book", "arguments": json.dumps({"date": day})}}
        for day in ("2026-06-12", "2026-06-16")
    ]
    history = [{"role": "user", "content": "Friday and Monday, please"}, {"role": "assistant", "tool_calls": calls}]
    shown = run("explain", "--chat", "-", *OPTIONS, given=history).stdout.splitlines()
    assert [line.split(",")[0] for line in shown if line.startswith("decision")] == [
        "decision: run",
        "decision: refuse",
    ]


def test_control_characters_do_not_reach_the_terminal():
    shown = run("explain", "tomorrow", "--call", "a\x1b[2Jb", '{"date\\u001b": "2026-06-12"}', *OPTIONS)
    assert shown.exit_code == 0
    assert "\x1b" not in shown.stdout and "decision: " in shown.stdout


def test_a_fault_of_the_gate_is_shown_as_one(monkeypatch, faults):
    monkeypatch.setattr(checking, "decide", lambda call: 1 / 0)
    shown = run("explain", "tomorrow", "--call", "book", '{"date": "2026-06-12"}', *OPTIONS).stdout
    assert shown.splitlines() == ["decision: run, rule failed, certainty none", "unchecked: date"]
    assert faults.pop()


@pytest.mark.parametrize(
    ("arguments", "given", "named"),
    [
        ((), None, "give a message or --chat"),
        (("tomorrow", "--chat", "-"), [], "not both"),
        (("--chat", "-"), [{"role": "user", "content": "tomorrow"}], "no call to decide"),
        (("--chat", "-"), 7, "messages"),
        (("--chat", "missing.json"), None, "missing.json"),
    ],
)
def test_bad_input_is_named(arguments, given, named):
    result = run("explain", *arguments, given=given)
    assert (result.exit_code, named in result.stderr) == (2, True)
