"""A server that keeps only the messages treats a call that is sent again as a live chat does."""

import json

import pytest

from timereader import Conversation
from timereader.integrations import message_for_model
from timereader.tools import Instant, Tool, check

NOW, ZONE = "2026-06-10T10:00:00-04:00", "America/New_York"
BOOK, SEARCH = Tool.from_schema("book_table", {}), Tool.from_schema("list_events", {})
SAID = "A table tomorrow at 7pm"
RIGHT, WEEK_LATE = {"start": "2026-06-11T19:00:00"}, {"start": "2026-06-18T19:00:00"}
# What the release that wrote format 2 told the model.
RELEASES_REFUSAL = (
    'Not run: start="2026-06-18T19:00:00" contradicts what was said. In this conversation the person said '
    '"tomorrow at 7pm" (2026-06-11T19:00:00-04:00). Call again with start="2026-06-11T19:00:00". '
    "If yours is right after all, send it again and the person will be asked."
)
RELEASES_DOUBT = (
    'Not run: start="2026-06-11T19:00:00" was replaced. In this conversation the person said "8pm" (20:00). '
    'Call again with start="2026-06-11T20:00:00". If yours is right after all, send it again and the person will be '
    "asked."
)
RELEASES_QUESTION = (
    "Not run yet. The person must first answer: Just to check: do you want Thu, Jun 18, 2026, 7:00 PM EDT?"
)


def openai_chat(call_id, name, arguments, result):
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": call_id, "content": result}]


def openai_responses(call_id, name, arguments, result):
    return [
        {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(arguments)},
        {"type": "function_call_output", "call_id": call_id, "output": result},
    ]


def anthropic(call_id, name, arguments, result):
    returned = {"type": "tool_result", "tool_use_id": call_id, "content": [{"type": "text", "text": result}]}
    return [
        {"role": "assistant", "content": [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}]},
        {"role": "user", "content": [returned | {"is_error": result.startswith("Not run")}]},
    ]


def gemini(call_id, name, arguments, result):
    return [
        {"role": "model", "parts": [{"functionCall": {"name": name, "args": arguments}}]},
        {"role": "user", "parts": [{"functionResponse": {"name": name, "response": {"error": result}}}]},
    ]


def as_json_error(call_id, name, arguments, result):
    return openai_chat(call_id, name, arguments, json.dumps({"error": result}))


def as_raised_error(call_id, name, arguments, result):
    return openai_chat(call_id, name, arguments, f"Error: {result}")


class Server:
    """It builds the conversation anew for every call."""

    def __init__(self, shape):
        self.shape, self.messages = shape, []

    def hear(self, *texts, role="user"):
        self.messages += [{"role": role, "content": text, "timestamp": NOW} for text in texts]

    def record(self, tool, arguments, result):
        self.messages += self.shape(f"call_{len(self.messages)}", tool.name, arguments, result)

    def chat(self):
        return Conversation.from_messages(self.messages, ZONE, policy="booking")

    def send(self, tool, arguments):
        decision = check(self.chat(), tool, arguments, NOW)
        self.record(tool, arguments, "Done" if decision.action == "run" else message_for_model(decision))
        if decision.ask:
            self.hear(decision.ask.question, role="assistant")
        return decision.action


@pytest.fixture(params=[openai_chat, openai_responses, anthropic, gemini, as_json_error, as_raised_error])
def server(request):
    return Server(request.param)


@pytest.mark.parametrize(
    ("tool", "wrong"),
    [
        (BOOK, WEEK_LATE),
        (Tool("book_table", Instant("p1")), {"p1": "2026-06-18T19:00:00-04:00"}),
        # Only the schema, which no history has, says that this number is a time.
        (Tool.from_schema("book", {"properties": {"v": {"description": "Start, Unix seconds"}}}), {"v": 1781823600}),
    ],
    ids=["inferred", "declared", "described"],
)
@pytest.mark.parametrize(("answer", "then"), [("yes", "run"), ("no", "refuse")])
def test_a_sure_slip_reaches_the_person_who_decides(server, tool, wrong, answer, then):
    server.hear(SAID)
    assert [server.send(tool, wrong), server.send(tool, wrong)] == ["refuse", "ask"]
    server.hear(answer)
    assert server.send(tool, wrong) == then


def test_a_doubt_runs_the_second_time(server):
    server.hear(SAID, "Actually, make it 8pm")
    assert [server.send(BOOK, RIGHT), server.send(BOOK, RIGHT)] == ["refuse", "run"]


def test_a_search_runs_the_second_time(server):
    server.hear("What is on my calendar on Friday?")
    assert [server.send(SEARCH, {"date": "2026-06-13"}) for _ in range(2)] == ["refuse", "run"]


def test_the_same_time_in_another_spelling_is_a_resend(server):
    server.hear(SAID)
    respelled = {"guests": 2, "start": "2026-06-18T19:00:00-04:00"}
    assert [server.send(BOOK, WEEK_LATE), server.send(BOOK, respelled)] == ["refuse", "ask"]


def test_a_refused_call_explains_no_time_and_uses_none_up(server):
    server.hear(SAID)
    assert server.send(BOOK, WEEK_LATE) == "refuse"
    assert [(time.quote, time.status) for time in server.chat().times] == [("tomorrow at 7pm", "said")]
    assert [server.send(BOOK, {"start": "2026-06-25T19:00:00"}), server.send(BOOK, RIGHT)] == ["refuse", "run"]


def test_an_open_question_is_answered_in_the_history(server):
    server.hear("A table tomorrow at 8")
    assert server.send(BOOK, {"start": "2026-06-11T20:00:00"}) == "ask"
    server.hear("in the evening")
    assert [server.send(BOOK, {"start": f"2026-06-11T{hour}:00:00"}) for hour in ("08", "20")] == ["refuse", "run"]


@pytest.mark.parametrize(("answer", "then"), [("yes", "run"), ("no", "refuse")])
def test_the_releases_refusal_and_question_are_recognised(server, answer, then):
    server.hear(SAID)
    server.record(BOOK, WEEK_LATE, RELEASES_REFUSAL)
    assert check(server.chat(), BOOK, WEEK_LATE, NOW).action == "ask"
    server.record(BOOK, WEEK_LATE, RELEASES_QUESTION)
    server.hear(answer)
    assert server.send(BOOK, WEEK_LATE) == then


def test_what_the_release_refused_and_is_now_a_doubt_runs(server):
    server.hear(SAID, "Actually, make it 8pm")
    server.record(BOOK, RIGHT, RELEASES_DOUBT)
    assert server.send(BOOK, RIGHT) == "run"


@pytest.mark.parametrize("result", ["Not running: the kitchen is closed", "The booking was not run: try later"])
def test_a_tools_own_words_are_no_refusal_of_ours(result):
    server = Server(openai_chat)
    server.hear(SAID, "Actually, make it 8pm")
    server.record(BOOK, WEEK_LATE, result)
    assert server.send(BOOK, WEEK_LATE) == "refuse"


@pytest.mark.parametrize("question", [None, "Do you want Thursday, June 18 at 7pm?", "June 18, then?"])
def test_a_no_holds_however_the_question_was_passed_on(question):
    chat = Conversation(ZONE, policy="booking")
    chat.observe("user", SAID, now=NOW)
    ask = [check(chat, BOOK, WEEK_LATE, NOW) for _ in range(2)][-1].ask
    chat.observe("assistant", question or ask.question)
    chat.observe("user", "no", now=NOW)
    assert [check(chat, BOOK, WEEK_LATE, NOW).action for _ in range(2)] == ["refuse", "refuse"]
    chat.observe("user", "Please try again", now=NOW)
    assert [check(chat, BOOK, arguments, NOW).action == "run" for arguments in (WEEK_LATE, RIGHT)] == [False, True]


@pytest.mark.parametrize(
    ("said", "answer", "other"),
    [("A table tomorrow at 8", "in the evening", "2026-06-11T08:00"), ("Next Friday at 8pm", "1", "2026-06-19T20:00")],
)
def test_the_choices_of_our_question_are_no_offers(said, answer, other):
    chat = Conversation(ZONE, policy="booking")
    chat.observe("assistant", str(chat.observe("user", said, now=NOW).ask))
    chat.observe("user", answer, now=NOW)
    assert [time.speaker for time in chat.times] == ["user"]
    assert [check(chat, BOOK, {"start": other}, NOW).action for _ in range(2)] == ["refuse", "ask"]


@pytest.mark.parametrize(("answer", "then"), [("yes", "run"), ("no", "refuse")])
def test_a_call_that_waits_for_the_person_needs_no_result(server, answer, then):
    """The history has only the question and its answer."""
    server.hear(SAID)
    assert server.send(BOOK, WEEK_LATE) == "refuse"
    server.hear(check(server.chat(), BOOK, WEEK_LATE, NOW).ask.question, role="assistant")
    server.hear(answer)
    assert server.send(BOOK, WEEK_LATE) == then
