"""`timereader audit` and `timereader check`, run as a team runs them."""

import json
import os
import pty
import subprocess
import sys
import tracemalloc

import pytest
from click.testing import CliRunner

from timereader._cli.main import main

NOW = "2026-06-10T10:00:00-04:00"
OPTIONS = ("--zone", "America/New_York", "--policy", "booking")
ASKED = {"role": "user", "content": "A table tomorrow at 7pm"}
RIGHT, WRONG = {"start": "2026-06-11T19:00:00"}, {"start": "2026-06-18T19:00:00"}


def openai_call(arguments, name="book"):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "tool_calls": [{"id": "c1", "type": "function", "function": function}]}


def anthropic_call(arguments):
    return {"role": "assistant", "content": [{"type": "tool_use", "id": "c1", "name": "book", "input": arguments}]}


def run(*arguments, lines=(), typed=None):
    typed = typed or "".join((each if isinstance(each, str) else json.dumps(each)) + "\n" for each in lines)
    return CliRunner().invoke(main, arguments, input=typed)


def audit(*lines, options=OPTIONS):
    result = run("audit", "-", "--json", *options, lines=lines)
    *held, last = map(json.loads, result.stdout.splitlines())
    return held, last, result


SHAPES = {
    "openai": lambda sent: [{"timestamp": NOW, "messages": [ASKED, openai_call(sent)]}],
    "anthropic": lambda sent: [{"created_at": 1781100000, "messages": [ASKED, anthropic_call(sent)]}],
    "a list": lambda sent: [[ASKED | {"timestamp": NOW}, openai_call(sent)]],
    "stamped": lambda sent: [[ASKED | {"content": "[Wed 2026-06-10 10:00 EDT] tomorrow at 7pm"}, openai_call(sent)]],
    "a message a line": lambda sent: [ASKED | {"timestamp": NOW}, anthropic_call(sent)],
    "wrapped messages": lambda sent: [{"timestamp": NOW, "message": ASKED}, {"message": anthropic_call(sent)}],
    "request and response": lambda sent: [
        {"now": NOW, "request": {"messages": [ASKED]}, "response": {"choices": [{"message": openai_call(sent)}]}}
    ],
    "responses": lambda sent: [
        {"now": NOW, "input": [ASKED, {"type": "function_call", "name": "book", "arguments": json.dumps(sent)}]}
    ],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_slip_is_found_in_each_shape_of_log(shape):
    held, last, _ = audit(*SHAPES[shape](WRONG))
    assert [(each["action"], each["sent"], each["said"][0]["value"]["start"]) for each in held] == [
        ("refuse", WRONG, "2026-06-11T19:00:00-04:00")
    ]
    held, last, _ = audit(*SHAPES[shape](RIGHT))
    assert (held, last["totals"]["checked"], last["totals"]["conversations"]) == ([], 1, 1)


def test_interleaved_conversations_are_kept_apart():
    later = {"role": "user", "content": "A table on June 18 at 7pm"}
    lines = [(ASKED, "a"), (later, "b"), (openai_call(WRONG), "a"), (openai_call(WRONG), "b")]
    held, last, _ = audit(*(line | {"session_id": name, "timestamp": NOW} for line, name in lines))
    assert ([(each["line"], each["conversation"]) for each in held], last["totals"]["conversations"]) == ([(3, "a")], 2)


def test_a_schema_in_the_log_is_used():
    schema = {"properties": {"day": {"type": "string", "description": "DD/MM/YYYY"}}}
    messages = [{"role": "user", "content": "Book July 3"}, openai_call({"day": "07/03/2026"})]
    tools = [{"name": "book", "input_schema": schema}]
    assert audit({"now": NOW, "messages": messages})[0] == []
    assert len(audit({"now": NOW, "messages": messages, "tools": tools})[0]) == 1
    assert len(audit({"tools": tools}, {"now": NOW, "messages": messages})[0]) == 1


def test_a_lines_own_zone_and_locale_come_first():
    messages = [{"role": "user", "content": "morgen um 19 Uhr"}, openai_call({"start": "2026-06-11T17:00:00Z"})]
    held, last, _ = audit({"now": NOW, "zone": "Europe/Berlin", "locale": "de", "messages": messages})
    assert (held, last["totals"]["checked"]) == ([], 1)


def test_a_bad_line_is_reported_by_number_and_the_rest_go_on():
    bad = ["{oops", "7", {"messages": [{"role": "wizard"}]}, {"messages": [ASKED], "zone": "Mars"}, {"other": 1}]
    held, last, result = audit(*bad, "", *SHAPES["openai"](WRONG))
    assert [line.split(":")[0] for line in result.stderr.splitlines()[:5]] == [f"line {n}" for n in range(1, 6)]
    assert ([each["line"] for each in held], last["totals"]["bad_lines"], result.exit_code) == ([7], 5, 1)


def test_without_send_times_a_relative_day_is_unchecked_and_the_report_says_so():
    line = {"messages": [ASKED, openai_call(WRONG)]}
    shown = run("audit", "-", *OPTIONS, lines=[line]).stdout
    assert "1 × book: start" in shown
    assert "No send time in 1 conversation" in shown
    assert len(audit(line, options=(*OPTIONS, "--now", NOW))[0]) == 1


def test_without_a_zone_the_send_times_offset_stands_in():
    shown = run("audit", "-", lines=SHAPES["openai"]({"start": "2026-06-11T19:00:00Z"})).stdout
    assert "book would be refused" in shown
    assert "No zone in 1 conversation" in shown


def test_a_question_is_shown_with_its_call():
    messages = [{"role": "user", "content": "Call me tomorrow at 8"}, openai_call({"start": "2026-06-11T08:00:00"})]
    shown = run("audit", "-", *OPTIONS, lines=[{"now": NOW, "messages": messages}]).stdout
    assert "book would wait for a question" in shown
    assert "asks     Is “tomorrow at 8” in the morning or in the evening?" in shown


def test_a_logs_words_cannot_steer_the_terminal():
    line = {"id": "a\x1b[2J\ud83d", "now": NOW, "messages": [ASKED, openai_call(WRONG, "b\nook")]}
    assert run("audit", "-", *OPTIONS, lines=[line]).stdout.startswith("line 1 (a [2J ), message 2: b ook would")


def test_memory_does_not_grow_with_the_log(tmp_path):
    def peak(count):
        line = json.dumps({"now": NOW, "messages": [ASKED, openai_call(RIGHT)], "padding": "x" * 20_000})
        (tmp_path / "log").write_text(f"{line}\n" * count)
        tracemalloc.start()
        assert run("audit", str(tmp_path / "log"), *OPTIONS).exit_code == 0
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(200) < peak(20) + 1_000_000


def test_progress_shows_on_a_terminal(tmp_path):
    (tmp_path / "log").write_text(json.dumps(SHAPES["openai"](RIGHT)[0]))
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "timereader", "audit", tmp_path / "log"]
    subprocess.run(command, stderr=terminal, stdout=subprocess.DEVNULL, check=True)
    assert b"1 line, " in os.read(screen, 200)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize(("sent", "action"), [(RIGHT, "run"), (WRONG, "refuse")])
@pytest.mark.parametrize("is_apart", [True, False])
def test_check_decides_one_call(sent, action, is_apart):
    history = [ASKED, {"role": "assistant", "content": "Inside?"}, {"role": "user", "content": "Yes"}]
    apart = {"messages": history, "call": {"name": "book", "arguments": sent}}
    given = apart if is_apart else {"messages": [*history, anthropic_call(sent)]}
    result = run("check", *OPTIONS, typed="\ufeff" + json.dumps(given | {"now": NOW}, indent=2))
    assert (json.loads(result.stdout)["action"], result.exit_code) == (action, 0)


def test_check_asks_for_an_unknown_zone():
    given = {"messages": [ASKED, openai_call(RIGHT)]}
    assert json.loads(run("check", "--now", NOW, lines=[given]).stdout)["ask"]["about"] == "zone"


@pytest.mark.parametrize(
    ("typed", "named"),
    [("{", "one JSON object"), ("{}", '"messages"'), ('{"messages": []}', "no call"),
     ('{"messages": [], "call": 1}', '"call" must be'), ('{"messages": [], "call": {}}', 'no "name"')],
)  # fmt: skip
def test_check_names_what_is_wrong(typed, named):
    result = run("check", typed=typed)
    assert (result.exit_code, named in result.stderr) == (2, True)


def test_a_slip_in_a_reply_is_reported():
    result = {"role": "tool", "tool_call_id": "c1", "content": "ok"}
    replies = [{"role": "assistant", "content": f"Booked for tomorrow at {hour}pm."} for hour in (8, 7)]
    line = {"id": "a", "now": NOW, "messages": [ASKED, openai_call(RIGHT), result, *replies]}
    (slip,), last, _ = audit(line)
    assert (slip["line"], slip["conversation"], slip["message"]) == (1, "a", 3)
    assert (slip["finding"]["code"], slip["finding"]["fix"]) == ("differs_from_call", "tomorrow at 7pm")
    assert (last["totals"]["replies"], last["totals"]["findings"]) == (2, 1)
    printed = run("audit", "-", *OPTIONS, lines=[line]).stdout
    assert "line 1 (a), message 4: the reply has a slip (differs_from_call)" in printed
    assert "1 slip in 2 replies" in printed


def test_a_reply_is_not_held_against_a_day_or_a_zone_that_the_log_lacks():
    def codes(reply, options, **fields):
        held, _, _ = audit({"messages": [ASKED, {"role": "assistant", "content": reply}], **fields}, options=options)
        return [each["finding"]["code"] for each in held]

    assert codes("See you tomorrow, Monday, June 11.", OPTIONS) == []
    assert codes("See you on Monday, June 11, 2026.", OPTIONS) == ["wrong_weekday"]
    # It is still the 10th in the Americas.
    evening = {"now": "2026-06-11T05:00:00Z"}
    assert codes("See you tomorrow, June 11.", (), **evening) == []
    assert codes("See you tomorrow, June 11.", ("--zone", "UTC"), **evening) == ["wrong_relative"]
