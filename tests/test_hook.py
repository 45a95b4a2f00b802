"""`timereader hook`, on transcripts like the one that Claude Code wrote into tests/logs."""

import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from timereader._chat import auditing
from timereader._cli.json_lines import MAX_LINE
from timereader._cli.main import main

ROOT = Path(__file__).parent.parent
NOW, BOOK = "2026-06-10T08:00:00.000Z", "mcp__tables__book_table"
OPTIONS = ("--zone", "Europe/Berlin", "--now", NOW)
RIGHT, WRONG = {"start": "2026-06-11T19:00:00"}, {"start": "2026-06-18T19:00:00"}


def line(role, content, **marks):
    return {"type": role, "sessionId": "s", "timestamp": NOW, "message": {"role": role, "content": content}, **marks}


def call_and_result(arguments, result, name=BOOK, **marks):
    return [
        line("assistant", [{"type": "tool_use", "id": "t", "name": name, "input": arguments}], **marks),
        line("user", [{"type": "tool_result", "tool_use_id": "t", "content": result}], **marks),
    ]


def denied(arguments, output, **marks):
    return call_and_result(arguments, f"PreToolUse:{BOOK} hook error: {output['permissionDecisionReason']}", **marks)


ASKED = line("user", "A table tomorrow at 7pm")


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(entry if isinstance(entry, str) else json.dumps(entry) for entry in lines))


@pytest.fixture
def run(tmp_path):
    def run(lines, arguments, options=OPTIONS, **fields):
        write(tmp_path / "s.jsonl", lines)
        given = {"hook_event_name": "PreToolUse", "transcript_path": str(tmp_path / "s.jsonl"), "tool_name": BOOK}
        return CliRunner().invoke(
            main, ["hook", *options], input=json.dumps(given | {"tool_input": arguments} | fields)
        )

    return run


@pytest.fixture
def hook(run):
    def hook(*given, **fields):
        result = run(*given, **fields)
        assert (result.exit_code, result.stderr) == (0, "")
        return json.loads(result.stdout)["hookSpecificOutput"] if result.stdout else None

    return hook


def test_a_right_call_gets_no_decision_and_a_wrong_one_is_denied(hook):
    assert hook([ASKED], RIGHT) is None
    assert hook([ASKED], {"guests": 2}) is None
    output = hook([ASKED, '{"type": "assis'], WRONG)
    assert (output["hookEventName"], output["permissionDecision"]) == ("PreToolUse", "deny")
    assert "2026-06-11" in output["permissionDecisionReason"]
    assert output["permissionDecisionReason"].endswith("(timereader's rule: contradicts, sure)")


def test_a_line_that_cannot_be_read_may_be_a_correction(hook):
    with_a_picture = line("user", f"Make that June 18 {'x' * MAX_LINE}")
    assert hook([ASKED, with_a_picture, line("assistant", "Very well.")], WRONG) is None


def test_on_a_real_transcript(hook):
    lines = (ROOT / "tests" / "logs" / "claude-code.jsonl").read_text(encoding="utf-8").splitlines()
    search, booking = [
        (at, entry)
        for at, entry in enumerate(map(json.loads, lines))
        if '"tool_use"' in lines[at] and entry["type"] == "assistant"
    ]
    right, wrong = (entry["message"]["content"][0]["input"] for _, entry in (search, booking))
    options, before = ("--zone", "Europe/Berlin", "--now", booking[1]["timestamp"]), lines[: booking[0] + 1]
    assert hook(before, right, options) is None
    assert hook(before, wrong, options)["permissionDecision"] == "deny"


def test_an_open_time_is_put_to_the_person_with_what_would_be_sent(hook):
    output = hook([line("user", "A table tomorrow at 7")], RIGHT)
    assert output["permissionDecision"] == "ask"
    assert (
        "tomorrow at 7" in output["permissionDecisionReason"] and RIGHT["start"] in output["permissionDecisionReason"]
    )


def test_a_call_that_is_sent_again_reaches_the_person(hook):
    assert hook([ASKED, *denied(WRONG, hook([ASKED], WRONG))], WRONG)["permissionDecision"] == "ask"


def test_a_sub_agent_is_held_to_the_persons_words(hook, tmp_path):
    own, brief = tmp_path / "s" / "subagents" / "agent-a1.jsonl", line("user", "Book June 18 at 7pm", isSidechain=True)
    write(own, [brief])
    output = hook([ASKED], WRONG, agent_id="a1")
    assert output["permissionDecision"] == "deny"
    write(own, [brief, *denied(WRONG, output, isSidechain=True)])
    assert hook([ASKED], WRONG, agent_id="a1")["permissionDecision"] == "ask"


def test_a_schema_in_the_transcript_is_used(hook):
    schema = {"properties": {"start": {"type": "string", "description": "In UTC."}}}
    shape = {
        "type": "api-request-shape",
        "sessionId": "s",
        "shape": {"tools": [{"name": BOOK, "input_schema": schema}]},
    }
    assert hook([ASKED], {"start": "2026-06-11T17:00:00"})["permissionDecision"] == "deny"
    assert hook([ASKED, shape], {"start": "2026-06-11T17:00:00"}) is None


def test_in_a_long_session_a_right_call_still_runs(hook):
    work = call_and_result({"path": "a"}, "text", "Read") * 300
    assert hook([ASKED, *work], RIGHT) is None
    assert hook([line("user", "Tidy up"), *work, ASKED], WRONG)["permissionDecision"] == "deny"


@pytest.mark.parametrize(
    ("lines", "options", "fields", "named"),
    [
        ([ASKED], ("--zone", "PST"), {}, "IANA"),
        ([ASKED], ("--policy", "missing.toml"), {}, "missing.toml"),
        ([ASKED], ("--zoen",), {}, "--zoen"),
        ([ASKED], OPTIONS, {"transcript_path": "missing.jsonl"}, "missing.jsonl"),
        ([ASKED], OPTIONS, {"tool_name": None}, "tool_name"),
        ([ASKED], OPTIONS, {"hook_event_name": "Stop"}, "Stop"),
        ([], OPTIONS, {}, "no message"),
    ],
)
def test_a_mistake_is_named_and_never_blocks_the_call(run, lines, options, fields, named):
    result = run(lines, WRONG, options, **fields)
    assert (result.exit_code, result.stdout, named in result.stderr) == (1, "", True)


def test_a_fault_of_ours_never_blocks_the_call(run, monkeypatch, faults):
    monkeypatch.setattr(auditing, "replayed", None)
    result = run([ASKED], WRONG)
    assert (result.exit_code, result.stdout, bool(faults)) == (1, "", True)
    faults.clear()


def test_the_snippet_in_the_docs(hook, monkeypatch):
    page = (ROOT / "docs" / "hook.md").read_text(encoding="utf-8")
    ((matcher,),) = json.loads(re.findall(r"```json\n(.*?)```", page, re.DOTALL)[0])["hooks"].values()
    assert re.fullmatch(matcher["matcher"], BOOK)
    program, command, *options = shlex.split(matcher["hooks"][0]["command"])
    monkeypatch.setenv("TZ", "Europe/Berlin")
    assert (program, command) == ("timereader", "hook")
    assert hook([ASKED], WRONG, (*options, "--now", NOW))["permissionDecision"] == "deny"
