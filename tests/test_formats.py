"""Histories and logs in every shape. The files of tests/logs were written by the real libraries."""

import json
import typing
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from timereader import Conversation
from timereader._cli.main import main
from timereader._formats.history import events_of, history_of
from timereader._formats.logs import entries_in, record_of
from timereader._formats.tool_lists import tools_in
from timereader.tools import Tool, check

LOGS = Path(__file__).parent / "logs"
SAMPLES = sorted(LOGS.glob("*.json*"))
ZONE, NOW = "Europe/Berlin", "2026-06-10T10:00:00+02:00"
ASKED = {"role": "user", "content": "A table tomorrow at 7pm"}
BOOK = Tool.from_schema("book", {})


def entries(path):
    text, decoder = path.read_text(encoding="utf-8"), json.JSONDecoder()
    while text := text.lstrip():
        value, end = decoder.raw_decode(text)
        yield from entries_in(value)
        text = text[end:]


def audited(typed):
    result = CliRunner().invoke(main, ["audit", "-", "--json", "--zone", ZONE], input=typed)
    *held, last = map(json.loads, result.stdout.splitlines())
    return held, last["totals"], result


def told(*messages):
    return [(event.role, event.content) for event in events_of(messages)]


@pytest.mark.parametrize("is_an_array", [False, True], ids=["as written", "as an array"])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_each_librarys_log_has_one_right_call_and_one_wrong(sample, is_an_array):
    typed = json.dumps(list(entries(sample)), indent=2) if is_an_array else sample.read_bytes()
    held, totals, result = audited(typed)
    assert (result.exit_code, result.stderr) == (0, "")
    assert [(call["tool"][-10:], call["action"]) for call in held] == [("book_table", "refuse")]
    counts = [totals[name] for name in ("conversations", "calls", "checked", "replies", "without_time")]
    assert counts == [1, 2, 1, 2, 0]


@pytest.mark.parametrize(
    "name",
    ["anthropic.jsonl", "bedrock.jsonl", "claude-code.jsonl", "gemini.jsonl", "langfuse-langchain.jsonl",
     "langfuse-openai.json", "langsmith.jsonl", "openai-chat.jsonl", "openai-responses.jsonl", "otel-console.json",
     "otel-openinference.jsonl", "otel-otlp.jsonl", "vercel-spans.jsonl"],
)  # fmt: skip
def test_the_schemas_in_a_log_are_found(name):
    tools = {}
    for record in map(record_of, entries(LOGS / name)):
        tools |= tools_in(record.tools) | history_of(record.messages).tools
    types = {name[-10:]: tool.schema["properties"]["start"]["type"] for name, tool in tools.items() if "table" in name}
    assert types == {"find_table": "string", "book_table": "string"}


@pytest.mark.parametrize(
    "name",
    ["gemini-history.jsonl", "langchain-dicts.jsonl", "langchain-dumpd.jsonl", "pydantic-ai.jsonl",
     "vercel-model.jsonl", "vercel-ui.jsonl"],
)  # fmt: skip
def test_a_history_has_the_same_events_in_every_shape(name):
    (entry,) = entries(LOGS / name)
    events = list(events_of(record_of(entry).messages))
    assert [event.role for event in events] == ["user", "call", "tool", "assistant"] * 2
    assert [event.tool for event in events if event.tool] == ["find_table"] * 2 + ["book_table"] * 2
    assert [event.content for event in events if event.role in ("user", "tool")] == [
        "Is a table free tomorrow at 7pm?", "ok", "Yes, please", "ok",
    ]  # fmt: skip
    assert events[1].call_id == events[2].call_id != events[5].call_id == events[6].call_id


def test_a_frameworks_own_objects_are_read():
    from langchain_core.messages import AIMessage, ChatMessage, ToolMessage
    from pydantic_ai.messages import ModelRequest, ModelResponse, ToolCallPart, ToolReturnPart, UserPromptPart

    block = {"type": "tool_use", "id": "c", "name": "book", "input": {"a": 1}}
    langchain = [
        ChatMessage("hello", role="user"),
        AIMessage([block], tool_calls=[{"name": "book", "args": {"a": 1}, "id": "c"}]),
        ToolMessage("ok", tool_call_id="c"),
    ]
    pydantic_ai = [
        ModelRequest([UserPromptPart("hello")]),
        ModelResponse([ToolCallPart("book", {"a": 1}, "c")]),
        ModelRequest([ToolReturnPart("book", "ok", "c")]),
    ]
    assert told(*langchain) == told(*pydantic_ai) == [("user", "hello"), ("call", {"a": 1}), ("tool", "ok")]


def kinds_in(union, field):
    if typing.get_origin(union) is typing.Annotated:
        return kinds_in(typing.get_args(union)[0], field)
    if typing.get_origin(union):
        return {kind for member in typing.get_args(union) for kind in kinds_in(member, field)}
    return set(typing.get_args(union.model_fields[field].annotation))


def test_every_item_that_openai_and_langchain_define_is_known():
    from langchain_core.messages.content import KNOWN_BLOCK_TYPES
    from openai.types.responses import ResponseOutputItem

    items = [{"type": kind} for kind in kinds_in(ResponseOutputItem, "type") - {"message"}]
    blocks = [{"type": kind, "text": "x"} for kind in KNOWN_BLOCK_TYPES]
    assert len(items) > 20
    assert history_of([*items, {"role": "assistant", "content": blocks}]).problems == []


@pytest.mark.parametrize(
    ("content", "events"),
    [
        ([{"type": "input_audio", "input_audio": {}}], [("unread", "")]),
        ([{"type": "input_audio", "transcript": "at 8"}], [("user", "at 8")]),
        ([{"inlineData": {"mimeType": "audio/ogg"}}, {"text": "so"}], [("user", "so"), ("unread", "")]),
        ([{"type": "image", "source": {}}], [("unread", "")]),
        ([{"type": "image", "source": {}}, {"type": "text", "text": "at 8"}], [("user", "at 8")]),
        ([{"type": "document", "source": {"type": "text", "data": "May 1"}}, "this"], [("user", "May 1\nthis")]),
        ([{"document": {"source": {"text": "x" * 3000}}}, {"text": "so"}], [("tool", "x" * 3000), ("user", "so")]),
    ],
)
def test_what_the_person_sends_beside_words(content, events):
    assert told({"role": "user", "content": content}) == events


def test_results_with_no_ids_go_to_their_tools_calls_in_order():
    calls = [{"functionCall": {"name": name, "args": {}}} for name in "aba"]
    results = [{"functionResponse": {"name": name, "response": {}}} for name in "baa"]
    ids = [event.call_id for event in events_of([{"role": "model", "parts": calls}, {"parts": results}])]
    assert (len(set(ids)), ids[3:]) == (3, [ids[1], ids[0], ids[2]])


def test_an_approved_mcp_call_is_one_call():
    asked = {"type": "mcp_approval_request", "id": "a", "name": "book", "arguments": "{}"}
    made = {"type": "mcp_call", "id": "b", "approval_request_id": "a", "name": "book", "output": "ok"}
    assert [(event.role, event.call_id) for event in events_of([asked, made])] == [("call", "a"), ("tool", "a")]


@pytest.mark.parametrize(
    ("content", "marks", "events"),
    [
        ("<system-reminder>Friday</system-reminder>\nat 8", {}, [("user", "at 8")]),
        ("<command-name>/book</command-name><command-args>at 8</command-args>", {}, [("user", "at 8")]),
        ("<local-command-stdout>May 1</local-command-stdout>", {}, []),
        ("Friday", {"isMeta": True}, []),
        ("Friday", {"isSidechain": True}, []),
        ("Friday", {"isCompactSummary": True}, [("tool", "Friday")]),
        ("", {"type": "attachment", "message": None, "attachment": {"type": "queued_command", "prompt": "at 9"}},
         [("user", "at 9")]),
    ],
)  # fmt: skip
def test_only_the_persons_words_in_a_claude_code_transcript_are_theirs(content, marks, events):
    line = {"type": "user", "sessionId": "s", "message": {"role": "user", "content": content}} | marks
    assert told({key: value for key, value in line.items() if value is not None}) == events


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ({"role": "user", "content": [{"type": "hologram"}]}, "a content block of type 'hologram'"),
        ({"role": "assistant", "content": [{"useTool": {}}]}, "a content block with the fields ['useTool']"),
        ({"role": "user", "text": "tomorrow"}, "no content"),
        ({"role": "assistant", "content": "", "toolUses": [{"name": "book"}]}, "'toolUses'"),
        ({"type": "utterance", "words": "tomorrow"}, "a message of type 'utterance'"),
        ({"type": "tool_run", "sessionId": "s", "name": "book", "args": {}}, "a message of type 'tool_run'"),
    ],
)
def test_what_cannot_be_read_is_named(message, named):
    with pytest.raises(ValueError, match=r"messages\[1\]") as raised:
        Conversation.from_messages([ASKED, message])
    assert named in str(raised.value)
    for typed in (json.dumps([ASKED, message]), f"{json.dumps(ASKED)}\n{json.dumps(message)}"):
        _, totals, result = audited(typed)
        assert (result.exit_code, totals["bad_lines"], named in result.stderr) == (1, 1, True)


@pytest.mark.parametrize(
    ("prompt", "sent"),
    [
        ("Today is Wednesday, June 10, 2026.", "2026-06-10T12:00:00+02:00"),
        ("Knowledge cutoff: 2024-06-01\nCurrent date: 2026-06-10", "2026-06-10T12:00:00+02:00"),
        ("The current date and time is 2026-06-10T04:00:00-04:00.", "2026-06-10T04:00:00-04:00"),
        ("**Current time (local):** Wed Jun 10 2026 15:30", "2026-06-10T15:30:00+02:00"),
        ("The current time is 2026-06-10 15:00:00 EDT. Be brief.", "2026-06-10T15:00:00-04:00"),
        ("Today's date: Wednesday, 06/10/2026", "2026-06-10T12:00:00+02:00"),
        ('{"current_date": "2026-06-10"}', "2026-06-10T12:00:00+02:00"),
        ("Heute ist Mittwoch, der 10. Juni 2026.", "2026-06-10T12:00:00+02:00"),
        ("Nous sommes le 10 juin 2026.", "2026-06-10T12:00:00+02:00"),
        ("今天是2026年6月10日。", "2026-06-10T12:00:00+02:00"),
        ("Today's date: 06/10/2026", None),
        ("Today is Friday, June 10, 2026.", None),
        ("The offer ends on June 30, 2026.", None),
        ("Today is a holiday, and we open again on June 12, 2026.", None),
        ("If today is 2020-01-01, tomorrow is 2020-01-02.", None),
        ("Today is 2026-06-10. Today is 2026-06-11.", None),
        ("Today is 2026-02-30.", None),
    ],
)
def test_the_date_in_a_system_prompt(prompt, sent):
    (event,) = events_of([{"role": "system", "content": prompt}, ASKED], ZONE)
    assert (event.sent and event.sent.isoformat()) == sent


def test_a_prompts_date_is_the_clock_only_when_nothing_better_is_there():
    def action(asked):
        chat = Conversation.from_messages([{"role": "system", "content": "Today is June 17, 2026."}, asked], ZONE)
        return check(chat, BOOK, {"start": "2026-06-11T19:00:00"}, NOW).action

    assert action(ASKED) == "refuse"
    assert action(ASKED | {"timestamp": NOW}) == "run"
    assert action(ASKED | {"content": "[Wed 2026-06-10 10:00 CEST] A table tomorrow at 7pm"}) == "run"


KEYS = [
    "role", "content", "type", "parts", "text", "messages", "input", "output", "request", "response", "tools",
    "tool_calls", "function", "name", "id", "kind", "part_kind", "kwargs", "data", "attributes", "run_type", "inputs",
    "outputs", "message", "sessionId", "timestamp", "toolUse", "toolResult", "functionCall", "source", "choices",
    "trace_id", "spanId", "resourceSpans", "gen_ai.input.messages", "system", "zone", "locale", "now", "state",
]  # fmt: skip
WORDS = [
    "user", "assistant", "tool", "system", "human", "ai", "text", "tool_use", "tool-result", "request", "GENERATION",
    "llm", "constructor", "function_call", "document", "tomorrow at 7pm", NOW, "[]", '{"a"', "",
]  # fmt: skip
VALUES = st.recursive(
    st.sampled_from([*WORDS, None, 0, 7, True, 1.5]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=25,
)


@given(st.lists(VALUES, min_size=1, max_size=20))
def test_no_json_is_a_fault_of_ours(values):
    result = CliRunner().invoke(main, ["audit", "-"], input="\n".join(map(json.dumps, values)))
    assert (result.exit_code in (0, 1), "fault" in result.output) == (True, False)
    assert result.exception is None or isinstance(result.exception, SystemExit)


DATED_PROMPT = {"role": "system", "content": "Today is 2026-06-10."}


@pytest.mark.parametrize(
    ("prompts", "fields", "now", "starts"),
    [
        ([DATED_PROMPT], {}, "2026-06-10T21:00:00+02:00", ["2026-06-10T23:00:00+02:00"]),
        ([DATED_PROMPT], {}, None, []),
        ([], {"timestamp": "2026-06-10T21:00:00"}, None, []),
    ],
    ids=["the app's clock", "only a date", "a time with no offset"],
)
def test_a_guess_at_the_hour_refuses_nothing_in_a_rebuilt_conversation(prompts, fields, now, starts):
    messages = [*prompts, {"role": "user", "content": "Call me in two hours", **fields}]
    chat, tool = Conversation.from_messages(messages, "Europe/Berlin", now=now), Tool.from_schema("schedule_call", {})
    decision = check(chat, tool, {"start": "2026-06-10T23:00:00"}, "2026-06-10T21:40:00+02:00")
    assert decision.action == "run"
    assert [time.wanted.start.isoformat() for time in decision.times if not decision.unchecked] == starts
