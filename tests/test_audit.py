"""`timereader audit` and `timereader check`, run as a team runs them."""

import json
import os
import pty
import subprocess
import sys
import tracemalloc

import pytest
from click.testing import CliRunner

from timereader._chat import auditing
from timereader._cli.audit.chats import MOST_OPEN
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


@pytest.mark.parametrize("offset", ["+05:30", "+05:45", "-03:30", "-02:30", "+09:00", "+14:00"])
def test_any_offset_can_stand_in(offset):
    month = "01" if offset == "-03:30" else "06"

    def verdicts(start):
        line = {"timestamp": f"2026-{month}-10T04:30:00{offset}", "messages": [ASKED, openai_call({"start": start})]}
        totals = audit(line, options=())[1]["totals"]
        return totals["checked"], totals["refuse"]

    assert verdicts(f"2026-{month}-11T19:00:00{offset}") == (1, 0)
    assert verdicts(f"2026-{month}-11T19:00:00Z") == (0, 1)


def test_a_send_time_in_utc_says_nothing_of_the_persons_zone():
    def verdicts(start):
        line = {"timestamp": "2026-06-10T10:00:00Z", "messages": [ASKED, openai_call({"start": start})]}
        totals = audit(line, options=())[1]["totals"]
        return totals["unchecked"], totals["refuse"]

    assert verdicts("2026-06-11T19:00:00+02:00") == verdicts("2026-06-11T17:00:00Z") == (1, 0)
    assert verdicts("2026-06-18T19:00:00+02:00") == verdicts("2026-06-11T17:00:00") == (0, 1)


@pytest.mark.parametrize(
    ("zones", "options"), [((0, 1, 0), OPTIONS), ((0, 1, 0), ()), ((0, 0, 1), ()), ((1, 0, 0), ())]
)
def test_a_zone_holds_from_whichever_line_gives_it(zones, options):
    messages = [{"role": "user", "content": "Hello"}, ASKED, openai_call({"start": "2026-06-11T19:00:00+09:00"})]
    own = ({"timestamp": "2026-06-10T05:00:00+01:00", "zone": "Asia/Tokyo" * has_zone} for has_zone in zones)
    held, last, _ = audit(*map(dict.__or__, messages, own), options=options)
    assert (held, last["totals"]["checked"], last["totals"]["without_zone"]) == ([], 1, 0)


@pytest.mark.parametrize("clock", [{"system": "Today is June 10, 2026."}, {"timestamp": "2026-06-10T10:00:00"}])
def test_a_guess_at_the_hour_decides_only_what_holds_at_any_hour(clock):
    assert len(audit(clock | {"messages": [ASKED, openai_call(WRONG)]})[0]) == 1
    asked = {"role": "user", "content": "Remind me in two hours"}
    held, last, _ = audit(clock | {"messages": [asked, openai_call({"at": "2026-06-10T08:00:00"}, "remind")]})
    assert (held, last["totals"]["unchecked"]) == ([], 1)


def test_a_stamp_and_a_prompts_date_go_before_the_now_option():
    options = (*OPTIONS, "--now", "2026-03-01T12:00:00Z")
    prompted = [{"role": "system", "content": "Current date: 2026-06-10"}, ASKED, openai_call(RIGHT)]
    for lines in (SHAPES["stamped"](RIGHT), [prompted], prompted):
        assert audit(*lines, options=options)[1]["totals"]["checked"] == 1


def span(day, history, reply, **fields):
    return {"type": "GENERATION", "trace_id": f"t{day}", "start_time": f"2026-06-{day} 14:00:00", "input": history,
            "output": reply, **fields}  # fmt: skip


ANSWERED = {"role": "tool", "tool_call_id": "c1", "content": "ok"}


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("session", [None, "s"])
def test_a_repeated_history_keeps_each_messages_own_day(order, session):
    offer, yes = {"role": "assistant", "content": "Shall I book?"}, {"role": "user", "content": "Yes"}
    spans = [
        span(10, [ASKED], offer, session_id=session),
        span(11, [ASKED, offer, yes], openai_call(RIGHT), session_id=session),
        span(12, [ASKED, offer, yes, openai_call(RIGHT), ANSWERED], "Done.", session_id=session),
    ]
    held, last, _ = audit(*spans[::order])
    assert (held, [last["totals"][name] for name in ("conversations", "calls", "checked", "replies")]) == (
        [],
        [1, 1, 1, 2],
    )


def test_a_call_counts_once_when_the_history_before_it_is_trimmed():
    hello = {"role": "user", "content": "Hello"}
    held, last, _ = audit(
        span(10, [hello, ASKED], openai_call(WRONG)), span(10, [ASKED, openai_call(WRONG), ANSWERED], "Done.")
    )
    assert (len(held), last["totals"]["calls"], last["totals"]["conversations"]) == (1, 1, 1)


def test_equal_conversations_each_count():
    (line,) = SHAPES["openai"](WRONG)
    for lines in ([line, line], [line | {"id": "a"}, line | {"id": "b"}], SHAPES["request and response"](WRONG) * 2):
        held, last, _ = audit(*lines)
        assert (len(held), last["totals"]["conversations"]) == (2, 2)


def test_a_span_with_no_content_is_named():
    _, _, result = audit({"spanId": "a", "attributes": {"gen_ai.operation.name": "chat"}})
    assert (result.exit_code, "gen_ai.input.messages" in result.stderr) == (1, True)


@pytest.mark.parametrize("typed", ["\n", "[]", "[\n]", '{"tools": []}', '{"spanId": "a", "name": "GET /"}'])
def test_a_log_with_no_conversation_fails(typed):
    result = run("audit", "-", typed=typed)
    assert (result.exit_code, result.stdout, "empty" in result.stderr) == (1, "", True)


def test_too_many_interleaved_conversations_are_named():
    others = [{"role": "user", "content": "hi", "chat_id": number} for number in range(MOST_OPEN)]
    lines = [ASKED | {"chat_id": "a", "timestamp": NOW}, *others, openai_call(WRONG) | {"chat_id": "a"}]
    _, _, result = audit(*lines)
    assert (result.exit_code, f"line {MOST_OPEN + 2}: more than 1,000 conversations" in result.stderr) == (1, True)
    held, _, result = audit(lines[0], *lines[2:])
    assert (result.exit_code, len(held)) == (0, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pretty_printed_json_reads_like_lines(encoding):
    lines = [line | {"id": name} for name, sent in (("a", RIGHT), ("b", WRONG)) for line in SHAPES["openai"](sent)]
    array = json.dumps(lines, indent=2)
    one_by_one = "\n".join(json.dumps(line, indent="\t") for line in lines)
    for text in (array, array.replace("\n", "\r\n"), one_by_one, json.dumps(lines), json.dumps({"data": lines})):
        held, last = map(
            json.loads, run("audit", "-", "--json", *OPTIONS, typed=text.encode(encoding)).stdout.splitlines()
        )
        assert (held["conversation"], last["totals"]["calls"]) == ("b", 2)
        assert text.splitlines()[held["line"] - 1].strip().startswith(("{", "["))


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_may_be_longer_than_a_line_may(indent):
    lines = [line | {"padding": "x" * 1_000_000} for line in SHAPES["openai"](WRONG) * 10]
    held, _, result = audit(json.dumps(lines, indent=indent))
    assert (len(held), result.exit_code) == (10, 0)


def test_an_array_that_is_cut_short_is_named_after_what_it_has():
    for cut in (2, 20):
        held, _, result = audit(json.dumps(SHAPES["openai"](WRONG) * 2, indent=1)[:-cut])
        assert (len(held), result.exit_code, "not JSON" in result.stderr) == (2 if cut == 2 else 1, 1, True)


def test_the_totals_by_tool_and_by_rule():
    sent = [("book", RIGHT), ("book", WRONG), ("book", WRONG), ("remind", WRONG), ("remind", {})]
    lines = [{"now": NOW, "messages": [ASKED, openai_call(arguments, name)]} for name, arguments in sent]
    held, last, _ = audit(*lines)
    by_tool = {tool: {name: count for name, count in row.items() if count} for tool, row in last["by_tool"].items()}
    assert by_tool == {
        "book": {"calls": 3, "refuse": 2, "checked": 1},
        "remind": {"calls": 2, "refuse": 1, "no_time": 1},
    }
    assert [(rule, row["refuse"]) for rule, row in last["by_rule"].items()] == [(held[0]["rule"] or "conflict", 3)]
    rows = [line.split() for line in run("audit", "-", *OPTIONS, lines=lines).stdout.splitlines()]
    assert ["book", "3", "2", "0", "0", "0", "1", "0"] in rows


@pytest.fixture(params=["replayed", "past_call"])
def broken(request, monkeypatch):
    """A fault of ours whenever a message or a call has the word "boom"."""
    real = getattr(auditing, request.param)

    def failing(settings, state, events, *rest, **options):
        if "boom" in repr(events):
            raise AssertionError("boom")
        return real(settings, state, events, *rest, **options)

    monkeypatch.setattr(auditing, request.param, failing)


def test_a_fault_of_ours_costs_an_audit_one_call(broken, faults):
    messages = [ASKED | {"content": "boom"}, openai_call({"boom": 1}), ASKED, openai_call(WRONG)]
    held, last, result = audit({"now": NOW, "messages": messages}, *SHAPES["openai"](WRONG))
    assert (len(held), last["totals"]["failed"], result.exit_code, len(faults)) == (2, 1, 0, 1)
    faults.clear()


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


def checked(**request):
    result = run("check", *OPTIONS, lines=[{"now": NOW} | request])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize("sent", [(WRONG, RIGHT), (RIGHT, WRONG)])
def test_check_decides_every_parallel_call(sent):
    calls = [{"id": f"c{at}", "name": f"book_{at}", "arguments": arguments} for at, arguments in enumerate(sent)]
    for decision in (
        checked(messages=[ASKED], calls=calls),
        checked(messages=[ASKED, {"role": "assistant", "tool_calls": calls}]),
    ):
        actions = {call["call_id"]: call["action"] for call in decision["calls"]}
        assert (decision["action"], decision["proposed"]) == ("refuse", WRONG)
        assert actions == {f"c{sent.index(WRONG)}": "refuse", f"c{sent.index(RIGHT)}": "run"}


def test_check_hears_the_answer_after_a_call_that_waits():
    messages = [{"role": "user", "content": "Call me tomorrow at 7"}, openai_call(RIGHT)]
    question = checked(messages=messages)["ask"]["question"]
    messages += [{"role": "assistant", "content": question}, {"role": "user", "content": "In the evening"}]
    assert checked(messages=messages)["action"] == "run"


def test_check_knows_its_own_refusal_in_a_history():
    messages = [ASKED, openai_call(WRONG)]
    messages += [ANSWERED | {"content": checked(messages=messages)["message"]}, openai_call(WRONG)]
    assert checked(messages=messages)["action"] == "ask"


def test_checks_now_beats_a_stamp_typed_into_the_newest_message():
    typed = ASKED | {"content": "[Mon 2020-01-06 10:00 EST] A table tomorrow at 7pm"}
    assert checked(messages=[typed, openai_call({"start": "2020-01-07T19:00:00"})])["action"] == "refuse"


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


def test_a_time_in_utc_is_also_shown_on_the_persons_clock():
    line = {"timestamp": NOW, "messages": [ASKED, openai_call({"start": "2026-06-11T19:00:00Z"})]}
    assert 'start="2026-06-11T19:00:00Z" = Thu 2026-06-11 15:00' in run("audit", "-", *OPTIONS, lines=[line]).stdout
