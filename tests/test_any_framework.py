"""The public core of the integrations, and the examples' loops on the real SDKs against a scripted local server."""

import importlib
import json
from pathlib import Path

import pytest

from timereader import Conversation
from timereader.integrations import Event, Gate, message_for_model
from timereader.tools import Tool

NOW = "2026-06-10T10:00:00+02:00"
BERLIN = {"zone": "Europe/Berlin", "now": lambda: NOW}
WRONG, RIGHT = "2026-06-18T19:00:00+02:00", "2026-06-11T19:00:00+02:00"
SCHEMA = {"type": "object", "properties": {"when": {"type": "string", "format": "date-time"}}, "required": ["when"]}


@pytest.fixture(params=["openai.OpenAI", "anthropic.Anthropic"])
def converse(request, monkeypatch):
    """Runs a loop through some turns, saving its chat after each. Returns what was booked, and the last request."""
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "examples")
    sdk, client_class = request.param.split(".")
    loop, server = importlib.import_module(f"{sdk}_loop"), importlib.import_module("scripted.server")
    booked = []
    monkeypatch.setattr(loop, "book", lambda when: booked.append(when) or {"booked": when})

    def converse(texts, script):
        messages, saved = [], None
        with server.serving(script) as (url, requests):
            client = getattr(importlib.import_module(sdk), client_class)(base_url=url, api_key="unused", max_retries=0)
            for text in texts:
                chat = loop.gate.open(saved)
                loop.respond(client, chat, messages, text)
                saved = chat.dumps()
        return booked, requests[-1]["messages"]

    return converse


def book(when):
    return ("book", {"when": when})


def test_a_loop_sends_a_wrong_call_back(converse):
    booked, messages = converse(["A table tomorrow at 7pm"], [book(WRONG), book(RIGHT), "Done."])
    assert booked == [RIGHT]
    assert messages[0]["content"].startswith("[Wed 2026-06-10 10:00 CEST] A table tomorrow at 7pm\n[Times: ")
    assert "2026-06-11" in json.dumps(messages[2])


def test_in_a_loop_the_model_puts_the_question(converse):
    script = [book(RIGHT), "Morning or evening?", book("2026-06-11T07:00:00+02:00"), book(RIGHT), "Done."]
    assert converse(["A table tomorrow at 7", "in the evening"], script)[0] == [RIGHT]


def test_a_loop_hears_an_offer(converse):
    offered = "2026-06-11T20:15:00+02:00"
    script = ["7pm is full. Would 8:15pm do?", book(WRONG), book(offered), "Done."]
    assert converse(["A table tomorrow at 7pm", "yes"], script)[0] == [offered]


def opened(text, **options):
    gate = Gate(**BERLIN | options)
    chat = gate.open()
    chat.hear_user(text)
    return gate, chat, gate.tool("book", SCHEMA)


def test_a_paused_call_resumes_from_saved_text():
    gate, chat, tool = opened("A table tomorrow at 7")
    assert chat.check(tool, {}).ask.about == chat.question.about == "meridiem"
    chat = gate.open(chat.dumps())
    chat.answer("pm")
    decision = chat.check(tool, {})
    assert decision.arguments == {"when": RIGHT}
    assert RIGHT in message_for_model(decision)
    assert chat.hear_result(decision, {"ok": True}) == f'{{"ok":true}}\n{message_for_model(decision)}'
    with pytest.raises(ValueError, match="no open question"):
        chat.answer("pm")


def test_a_result_that_is_no_json_still_reaches_the_model():
    _, chat, tool = opened("A table tomorrow at 7pm")
    decision, tangled = chat.check(tool, {"when": RIGHT}), {"table": 4}
    tangled["self"] = tangled
    for result in (tangled, ["\ud83d"]):
        assert chat.hear_result(decision, result) == repr(result)


def test_one_sending_is_decided_once():
    records = []
    gate, chat, tool = opened("A table tomorrow at 7pm", on_decision=records.append)
    assert chat.preview(tool, {"when": WRONG}).action == "refuse"
    first = chat.check(tool, {"when": WRONG}, "1")
    chat = gate.open(chat.dumps())
    again = chat.check(tool, json.dumps({"when": WRONG}), "1")
    assert (again.action, message_for_model(again), len(records)) == ("refuse", message_for_model(first), 1)
    # Some providers give every call the same id.
    chat.catch_up([Event("call", {"when": WRONG}, tool="book", call_id="1")])
    assert chat.check(tool, {"when": WRONG}, "1").action == "ask"


def test_a_kept_decision_is_not_lent_to_other_arguments():
    _, chat, tool = opened("A table tomorrow at 7pm")
    assert [chat.check(tool, {"when": when}, "1").action for when in (RIGHT, WRONG)] == ["run", "refuse"]


def test_a_history_is_caught_up_on_and_only_its_newest_message_is_stamped():
    gate = Gate(**BERLIN)
    chat = gate.open()
    texts = ["[Tue 2026-06-09 10:00 CEST] A table the day after tomorrow at 7pm", "For how many?", "Two"]
    events = [Event("assistant" if place == 1 else "user", text, place) for place, text in enumerate(texts)]
    additions = chat.catch_up(events)
    assert {place: added.around(["Two"]) for place, added in additions.items()} == {
        2: ["[Wed 2026-06-10 10:00 CEST] Two"]
    }
    assert chat.check(gate.tool("book", SCHEMA), {}).arguments == {"when": RIGHT}


def test_an_agent_inside_a_tool_is_held_to_the_persons_words():
    gate, chat, tool = opened("A table tomorrow at 7pm")
    with chat.running_tool():
        inner = gate.open()
    assert inner.hear_user("Book June 18 at 7pm") == "Book June 18 at 7pm"
    assert [inner.check(tool, {"when": when}).action for when in (WRONG, RIGHT)] == ["refuse", "run"]


def test_a_conversation_and_its_saved_text_open_too():
    conversation = Conversation("Europe/Berlin")
    conversation.observe("user", "A table tomorrow at 7pm", NOW)
    gate = Gate(now=lambda: NOW)
    for saved in (conversation.dumps(), conversation):
        assert gate.open(saved).check(gate.tool("book", SCHEMA), {}).arguments == {"when": RIGHT}


def test_the_locale_may_be_a_function_of_the_context():
    gate = Gate(**BERLIN, locale=lambda context: context["language"])
    assert RIGHT in gate.open(context={"language": "de"}).hear_user("Morgen um 19 Uhr")
    assert RIGHT in gate.open(context={"language": None}).hear_user("Tomorrow at 7pm")
    with pytest.raises(ValueError, match="locale"):
        gate.open(context={"language": 7})


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Gate().open().hear_user(None), "text must be a str"),
        (lambda: Gate().tool("book", "{}"), "schema must be"),
        (lambda: Gate([Tool("boook")]).check_names(["book"]), "boook"),
        (lambda: Gate(zone=lambda context: "PST").open().hear_user("hi"), "IANA"),
        (lambda: Gate(now=lambda: "2026-06-10T10:00").open().hear_user("hi"), "offset"),
        (lambda: Gate(window=lambda context: "June").open().hear_user("hi"), "window must be"),
        (lambda: Gate(policy="carefull"), "carefull"),
    ],
)
def test_a_programmers_mistake_still_raises(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()


def test_a_chat_is_written_again_only_when_it_has_changed(monkeypatch):
    gate, dumps, written = Gate(**BERLIN), Conversation.dumps, []
    chat = gate.open()
    chat.hear_user("A table tomorrow at 7pm")
    saved = chat.dumps()
    monkeypatch.setattr(Conversation, "dumps", lambda self: written.append(self) or dumps(self))
    chat = gate.open(saved)
    assert (chat.dumps(), written) == (saved, [])
    chat.hear_reply("How about 8pm?")
    assert "8pm" in chat.dumps() == chat.dumps() and len(written) == 1
