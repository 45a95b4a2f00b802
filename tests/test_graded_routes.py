"""The gate's grades are the same on every route, whether that keeps a conversation or only a history."""

import asyncio
import json

import pytest
from agent_drivers import LangChain, OpenAIAgents, PydanticAI
from click.testing import CliRunner
from pydantic import NaiveDatetime

from timereader import Conversation
from timereader._cli.main import main
from timereader._service import checking
from timereader._service.cache import Cache
from timereader._service.defaults import Defaults
from timereader.integrations import Event, Gate, message_for_model
from timereader.tools import Tool, check

NOW, ZONE = "2026-06-10T10:00:00+02:00", "Europe/Berlin"
ASKED, CORRECTED = ["A table tomorrow at 7pm"], ["A table tomorrow at 7pm", "Actually, make it 8pm"]
SEVEN, A_WEEK_OFF = {"start": "2026-06-11T19:00:00"}, {"start": "2026-06-18T19:00:00"}
SCHEMA = {"type": "object", "properties": {"start": {"type": "string"}}}


def outcome(action, message):
    return "noted" if action == "run" and message else action


def openai(name, arguments, call_id, result, is_error):
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": call_id, "content": result}]


def anthropic(name, arguments, call_id, result, is_error):
    returned = {"tool_use_id": call_id, "content": [{"type": "text", "text": result}], "is_error": is_error}
    return [
        {"role": "assistant", "content": [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}]},
        {"role": "user", "content": [{"type": "tool_result", **returned}]},
    ]


def gemini(name, arguments, call_id, result, is_error):
    return [
        {"role": "model", "parts": [{"functionCall": {"name": name, "args": arguments}}]},
        {"role": "user", "parts": [{"functionResponse": {"name": name, "response": {"result": result}}}]},
    ]


def bedrock(name, arguments, call_id, result, is_error):
    returned = {"toolUseId": call_id, "content": [{"text": result}], "status": "error" if is_error else "success"}
    return [
        {"role": "assistant", "content": [{"toolUse": {"toolUseId": call_id, "name": name, "input": arguments}}]},
        {"role": "user", "content": [{"toolResult": returned}]},
    ]


def vercel(name, arguments, call_id, result, is_error):
    own = {"toolCallId": call_id, "toolName": name}
    return [
        {"role": "assistant", "content": [{"type": "tool-call", **own, "input": arguments}]},
        {"role": "tool", "content": [{"type": "tool-result", **own, "output": {"type": "text", "value": result}}]},
    ]


class Service:
    """Keeps only the messages, as a client of the service does."""

    def __init__(self, shape=openai):
        self.messages, self.shape, self.cache = [], shape, Cache()

    def say(self, text):
        self.messages.append({"role": "user", "content": text, "timestamp": NOW})

    def decide(self, name, arguments):
        call = {"name": name, "arguments": arguments, "parameters": SCHEMA}
        return checking.check({"messages": self.messages, "call": call, "now": NOW}, Defaults(ZONE), self.cache)

    def send(self, name, arguments):
        decision = self.decide(name, arguments)
        is_held = decision["action"] != "run"
        result = decision["message"] if is_held else "done"
        self.messages += self.shape(name, arguments, f"c{len(self.messages)}", result, is_held)
        if decision["ask"]:
            self.messages.append({"role": "assistant", "content": decision["ask"]["question"]})
        return outcome(decision["action"], decision["message"])


class OnlyTheQuestion(Service):
    """Leaves a call that waits out of the history, and adds only the question."""

    def send(self, name, arguments):
        found = super().send(name, arguments)
        if found == "ask":
            del self.messages[-3:-1]
        return found


class FromMessages(Service):
    def decide(self, name, arguments):
        chat = Conversation.from_messages(self.messages, ZONE)
        return check(chat, Tool.from_schema(name, SCHEMA), arguments, NOW).model_dump()


class Saved:
    """A loop of one's own, whose chat is saved and opened again at every step."""

    def __init__(self):
        self.gate, self.saved = Gate(zone=ZONE, now=lambda: NOW), None

    def say(self, text):
        chat = self.gate.open(self.saved)
        chat.hear_user(text)
        self.saved = chat.dumps()

    def send(self, name, arguments):
        chat = self.gate.open(self.saved)
        decision = chat.check(self.gate.tool(name, SCHEMA), arguments)
        result = chat.hear_result(decision, "done") if decision.action == "run" else message_for_model(decision)
        self.saved = chat.dumps()
        return outcome(decision.action, result != "done")


class CaughtUp:
    """A framework that has lost the saved chat, and so hears its whole history for each call."""

    def __init__(self):
        self.gate, self.events = Gate(zone=ZONE, now=lambda: NOW), []

    def say(self, text):
        self.events.append(Event("user", text, len(self.events)))

    def send(self, name, arguments):
        chat, own = self.gate.open(), {"tool": name, "call_id": f"c{len(self.events)}"}
        chat.catch_up(self.events)
        decision = chat.check(self.gate.tool(name, SCHEMA), arguments)
        told = message_for_model(decision)
        result = f"done\n{told}" if decision.action == "run" else told
        self.events += [Event("call", arguments, **own), Event("tool", result, **own)]
        if decision.ask:
            self.events.append(Event("assistant", "Do you really want June 18 at 7pm?"))
        return outcome(decision.action, told)


class Agent:
    """A real framework. The person's answer resumes its run, so the call that waited needs no sending."""

    def __init__(self, framework):
        self.ran, options = [], {"zone": ZONE, "now": lambda: NOW}

        def reserve(start: str) -> str:
            """Reserves a table."""
            self.ran.append(start)
            return "done"

        def find_tables(start: str) -> dict:
            """Finds the free tables."""
            self.ran.append(start)
            return {"free": 3}

        self.driver = framework(**options)
        self.driver.build([reserve, find_tables], None, options)

    def outcomes(self, said, name, arguments, sendings):
        for text in said[:-1]:
            self.driver.say(text)
        self.driver.script = [[(name, arguments)]] * sendings
        is_waiting = self.driver.say(said[-1]) is not None
        refusals = ["refuse" for text in self.driver.seen if text.startswith("Not run: ")]
        is_noted = any("This ran, but" in text for text in self.driver.seen)
        return [*refusals, *["ask"] * is_waiting, *[outcome("run", is_noted)] * len(self.ran)]


ROUTES = {
    **{shape.__name__: lambda shape=shape: Service(shape) for shape in (openai, anthropic, gemini, bedrock, vercel)},
    **{route.__name__: route for route in (OnlyTheQuestion, FromMessages, Saved, CaughtUp)},
}
GRADES = {
    "a doubt on an act": (CORRECTED, "reserve", SEVEN, ["refuse", "run"]),
    "a doubt on a search": (CORRECTED, "find_tables", SEVEN, ["noted"]),
    "a slip in an act": (ASKED, "reserve", A_WEEK_OFF, ["refuse", "ask"]),
    "a slip in a search": (ASKED, "find_tables", A_WEEK_OFF, ["refuse", "run"]),
}
every_route, every_grade = pytest.mark.parametrize("route", ROUTES), pytest.mark.parametrize("grade", GRADES)


@every_route
@every_grade
def test_a_call_that_is_sent_again(route, grade):
    (said, name, arguments, outcomes), chat = GRADES[grade], ROUTES[route]()
    for text in said:
        chat.say(text)
    assert [chat.send(name, arguments) for _ in outcomes] == outcomes


@every_route
@pytest.mark.parametrize(("answer", "then"), [("Yes", "run"), ("No", "refuse")])
def test_the_person_has_the_last_word_on_a_slip(route, answer, then):
    chat = ROUTES[route]()
    chat.say(ASKED[0])
    assert [chat.send("reserve", A_WEEK_OFF) for _ in range(2)] == ["refuse", "ask"]
    chat.say(answer)
    assert chat.send("reserve", A_WEEK_OFF) == then


@every_route
def test_the_times_in_a_refusal_explain_no_later_call(route):
    chat = ROUTES[route]()
    chat.say(ASKED[0])
    sent = [("find_tables", A_WEEK_OFF), ("reserve", A_WEEK_OFF), ("reserve", A_WEEK_OFF), ("reserve", SEVEN)]
    assert [chat.send(*call) for call in sent] == ["refuse", "refuse", "ask", "run"]


@pytest.mark.parametrize("framework", [PydanticAI, LangChain, OpenAIAgents])
@every_grade
def test_a_call_that_is_sent_again_in_a_framework(framework, grade):
    said, name, arguments, outcomes = GRADES[grade]
    assert Agent(framework).outcomes(said, name, arguments, len(outcomes)) == outcomes


@pytest.mark.parametrize("framework", [PydanticAI, LangChain, OpenAIAgents])
@pytest.mark.parametrize(("answer", "ran"), [("Yes", [A_WEEK_OFF["start"]]), ("No", [])])
def test_the_person_has_the_last_word_in_a_framework(framework, answer, ran):
    agent = Agent(framework)
    assert agent.outcomes(ASKED, "reserve", A_WEEK_OFF, 2) == ["refuse", "ask"]
    assert (agent.driver.answer(answer), agent.ran) == (None, ran)


@every_grade
def test_a_call_that_is_sent_again_through_the_mcp_client(grade):
    from mcp import Client
    from mcp.server.mcpserver import MCPServer

    from timereader.integrations.mcp import GatedClient

    (said, name, arguments, outcomes), server, chat = GRADES[grade], MCPServer("tables"), Conversation(ZONE)

    @server.tool(name=name)
    def tool(start: str) -> str:
        return "done"

    async def main():
        async with Client(server) as client:
            gated = GatedClient(client, chat, now=lambda: NOW)
            return [await gated.call_tool(name, arguments) for _ in outcomes]

    def outcome_of(result):
        if result.is_error:
            return "ask" if result.content[0].text.startswith("Not run yet") else "refuse"
        return outcome("run", result.content[1:])

    for text in said:
        chat.observe("user", text, now=NOW)
    assert list(map(outcome_of, asyncio.run(main()))) == outcomes


@every_grade
def test_a_call_that_is_sent_again_through_the_hook(grade, tmp_path):
    said, name, arguments, outcomes = GRADES[grade]
    name, transcript = f"mcp__tables__{name}", tmp_path / "session.jsonl"
    messages, found = [{"role": "user", "content": text} for text in said], []
    for number in range(len(outcomes)):
        lines = [{"type": one["role"], "sessionId": "s", "timestamp": NOW, "message": one} for one in messages]
        transcript.write_text("\n".join(map(json.dumps, lines)))
        given = json.dumps({"transcript_path": str(transcript), "tool_name": name, "tool_input": arguments})
        printed = CliRunner().invoke(main, ["hook", "--zone", ZONE, "--now", NOW], input=given).stdout
        output = json.loads(printed)["hookSpecificOutput"] if printed else {}
        action = {"deny": "refuse", "ask": "ask", None: "run"}[output.get("permissionDecision")]
        found.append(outcome(action, output.get("additionalContext")))
        result = f"PreToolUse:{name} hook error: {output.get('permissionDecisionReason')}"
        messages += anthropic(name, arguments, f"c{number}", result, is_error=True)
    assert found == outcomes


@every_grade
def test_an_audit_of_a_gated_agents_log_finds_what_the_gate_did(grade):
    (said, name, arguments, outcomes), chat = GRADES[grade], Service()
    for text in said:
        chat.say(text)
    for _ in outcomes:
        chat.send(name, arguments)
    printed = CliRunner().invoke(main, ["audit", "-", "--json", "--zone", ZONE], input=json.dumps(chat.messages)).stdout
    *held, last = map(json.loads, printed.splitlines())
    assert all(call["rule"] and call["certainty"] for call in held)
    counts = {verdict: last["totals"][verdict] for verdict in ("refuse", "ask", "noted")}
    assert counts == {verdict: outcomes.count(verdict) for verdict in counts}


@pytest.mark.parametrize("start", [SEVEN["start"], "2026-06-11T19:00"])
def test_a_server_that_takes_no_offset_is_sent_none(start):
    from mcp import Client
    from mcp.server.mcpserver import MCPServer

    from timereader.integrations.mcp import GatedClient

    server, chat = MCPServer("tables"), Conversation(ZONE)

    @server.tool()
    def reserve(start: NaiveDatetime) -> str:
        return start.isoformat()

    async def main():
        async with Client(server) as client:
            return await GatedClient(client, chat, now=lambda: NOW).call_tool("reserve", {"start": start})

    chat.observe("user", ASKED[0], now=NOW)
    assert [block.text for block in asyncio.run(main()).content] == [SEVEN["start"]]
