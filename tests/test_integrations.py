import asyncio
import json
import subprocess
import sys
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count

import agent_drivers
import pytest
from agent_drivers import AsyncLangChain, LangChain, OpenAIAgents, PydanticAI

from timereader.tools import Instant, Tool

NOW = "2026-06-10T10:00:00+02:00"
SEVEN_PM = "2026-06-11T19:00:00+02:00"
BERLIN = {"zone": "Europe/Berlin", "now": lambda: NOW}
FRAMEWORKS = {"pydantic_ai": "pydantic-ai", "langchain": "langchain", "agents": "openai-agents"}

every_framework = pytest.mark.parametrize("framework", [PydanticAI, LangChain, AsyncLangChain, OpenAIAgents])


def book(when):
    return ("book", {"when": when, "guests": 2})


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("framework", [PydanticAI, LangChain, OpenAIAgents])
def test_resumes_in_a_fresh_process_and_runs_once(framework, tmp_path):
    driver = framework(now=lambda: NOW, policy="booking")
    driver.script = [[book("3/4 at 7")]]
    assert driver.say("book it for 3/4 at 7").about == "zone"
    assert driver.answer("Berlin").about == "date_order"
    assert driver.ran == []
    (tmp_path / "saved").write_bytes(driver.save())
    # By then both dates have passed, and a clock that moved would choose 2028.
    later = "2027-05-01T09:00:00+02:00"
    printed = python(agent_drivers.__file__, framework.__name__, tmp_path / "saved", later, "April 3", "pm")
    assert json.loads(printed) == {"asks": ["meridiem", None], "ran": ["2027-04-03T19:00:00+02:00"], "clock": NOW}


@every_framework
def test_a_wrong_guess_goes_back_to_the_model(framework):
    records = []
    driver = framework(**BERLIN, on_decision=records.append)
    driver.script = [[book("2026-06-11T07:00:00")], [book("2025-06-11T19:00:00")], [book(SEVEN_PM)]]
    driver.say("tomorrow at 7")
    assert driver.answer("purple").refused.code == "not_understood"
    assert driver.answer("pm") is None
    assert driver.ran == [SEVEN_PM]
    assert 'Call again with when="2026-06-11T19:00:00"' in driver.seen[1]
    assert [each.action for each in records] == ["ask", "ask", "refuse", "refuse", "run"]


@every_framework
def test_other_tools_run_at_once_and_one_answer_serves_every_call(framework):
    driver = framework(**BERLIN)
    driver.script = [[book(None), ("menu", {}), book("tomorrow at 7")]]
    assert driver.say("two tables tomorrow at 7").about == "meridiem"
    assert driver.ran == ["menu"]
    assert driver.answer("pm") is None
    assert driver.ran == ["menu", SEVEN_PM, SEVEN_PM]
    assert sum(SEVEN_PM in text for text in driver.seen) == 2


@every_framework
def test_an_answered_zone_holds_for_later_turns(framework):
    driver = framework(now=lambda: NOW)
    driver.script = [[book(None)], "done", [book(None)]]
    driver.say("tomorrow at 7pm")
    driver.answer("Berlin")
    assert driver.say("and one tomorrow at 9pm") is None
    assert driver.ran == [SEVEN_PM, "2026-06-11T21:00:00+02:00"]


@every_framework
def test_a_question_stays_open_through_a_message_without_a_time(framework):
    driver = framework(**BERLIN)
    driver.script = ["For how many?", [book(SEVEN_PM)]]
    driver.say("tomorrow at 7")
    assert driver.say("three of us").about == "meridiem"
    assert driver.answer("never mind") is None
    assert driver.ran == []


@every_framework
def test_history_keeps_its_bytes(framework):
    times = (datetime.fromisoformat(NOW) + timedelta(minutes=minutes) for minutes in count())
    driver, before = framework(zone="Europe/Berlin", now=lambda: next(times)), []
    for text in ("tomorrow at 7pm", "thanks", "and tomorrow at 9pm"):
        driver.script = [[book(None)], "done"]
        driver.say(text)
        assert driver.seen[: len(before)] == before
        before = driver.seen
    assert before[0] == f'[Wed 2026-06-10 10:00 CEST] tomorrow at 7pm\n[Times: "tomorrow at 7pm" = {SEVEN_PM}]'
    assert before[2].endswith(" CEST] thanks")


@every_framework
def test_options(framework):
    tools = [Tool("book", only="future")]
    driver = framework(tools=tools, zone=lambda context: "Asia/Tokyo", now=lambda: NOW, stamp=False, note=False)
    driver.script = [[book(None)]]
    assert driver.say("February 12 at 7pm") is None
    assert (driver.ran, driver.seen[0]) == (["2027-02-12T19:00:00+09:00"], "February 12 at 7pm")
    with pytest.raises(ValueError, match="no open question"):
        driver.answer("pm")
    with pytest.raises(ValueError, match="timezone"):
        framework(timezone="UTC")


@every_framework
@pytest.mark.parametrize(
    ("tools", "cause"),
    [
        ([Tool("boook", only="future")], r"'boook'\) matches none of the agent's tools \(book, menu\)"),
        ([Tool("book", Instant("at"))], "no parameter 'at'"),
        ([Tool("book", only="future"), Tool("book", [])], "declared twice"),
    ],
)
def test_a_mistaken_declaration_is_named(framework, tools, cause):
    with pytest.raises(ValueError, match=cause):
        driver = framework(tools=tools, **BERLIN)
        driver.script = [[book(None)]]
        driver.say("tomorrow at 7pm")


@every_framework
def test_a_declaration_may_wait_for_its_tool(framework):
    driver = framework(tools=[Tool("later", only="past")], check_names=False, **BERLIN)
    driver.script = [[book(None)]]
    driver.say("tomorrow at 7pm")
    assert driver.ran == [SEVEN_PM]


@pytest.mark.parametrize(
    ("framework", "blocks"),
    [(PydanticAI, ["tomorrow at 7pm", "please"]), (LangChain, [{"type": "text", "text": "tomorrow at 7pm"}, "please"])],
)
def test_content_blocks(framework, blocks):
    driver = framework(**BERLIN)
    driver.script = [[book(None)]]
    driver.say(blocks)
    assert driver.ran == [SEVEN_PM]
    assert driver.seen[0].count("CEST]") == driver.seen[0].count("[Times:") == 1


def test_pydantic_ai_does_not_take_an_answer_for_an_approval():
    from pydantic_ai import ApprovalRequired, RunContext

    driver = PydanticAI(**BERLIN)

    @driver.agent.tool
    def pay(ctx: RunContext, when: datetime) -> dict:
        if not ctx.tool_call_approved:
            raise ApprovalRequired
        driver.ran.append(when.isoformat())
        return {"paid": True}

    driver.script = [[("pay", {})]]
    driver.say("tomorrow at 7")
    assert (driver.answer("pm"), driver.ran) == (None, [])
    driver.conversation = driver.adapter.validate_json(driver.save())
    driver.say(None, deferred_tool_results=driver.conversation.deferred_tool_requests.build_results(approve_all=True))
    assert driver.ran == [SEVEN_PM]
    assert SEVEN_PM in driver.seen[-1]


def test_openai_agents_does_not_take_an_answer_for_an_approval():
    driver = OpenAIAgents(**BERLIN)
    driver.tools[0].needs_approval = True
    driver.script = [[book(None)]]
    driver.say("tomorrow at 7")
    assert (driver.answer("pm"), driver.ran) == (None, [])
    state = driver.paused.to_state()
    state.approve(state.get_interruptions()[0])
    driver.run(state)
    assert driver.ran == [SEVEN_PM]


def test_openai_agents_does_not_take_an_approval_for_an_answer():
    driver = OpenAIAgents(**BERLIN)
    driver.script = [[book(SEVEN_PM)]]
    driver.say("tomorrow at 7")
    state = driver.paused.to_state()
    state.approve(state.get_interruptions()[0])
    driver.run(state)
    assert (driver.ran, driver.seen[-1][:11]) == ([], "Not run yet")


def test_openai_agents_with_a_context_object():
    @dataclass
    class Context:
        timereader: dict | None = None

    driver = OpenAIAgents(**BERLIN)
    driver.context, driver.script = Context(), [[book(None)]]
    driver.say("tomorrow at 7")
    driver.answer("pm")
    assert driver.ran == [SEVEN_PM]
    with pytest.raises(ValueError, match="context"):
        asyncio.run(driver.gate.read("hello", None))


def test_langchain_takes_a_plain_resume_value():
    from langgraph.types import Command

    driver = LangChain(**BERLIN)
    driver.script = [[book(None)]]
    driver.say("tomorrow at 7")
    driver.invoke(Command(resume="pm"))
    assert driver.ran == [SEVEN_PM]


def test_a_graph_of_ones_own():
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.graph import StateGraph
    from langgraph.prebuilt import ToolNode

    driver = LangChain(**BERLIN)
    gate = driver.gate

    def remind(when: datetime) -> str:
        """Sets a reminder."""
        driver.ran.append(when.isoformat())
        return "set"

    def model(state):
        return {"messages": [AIMessage("", tool_calls=[{"id": "1", "name": "remind", "args": {}}])]}

    nodes = [gate.before_agent, model, ToolNode([remind], wrap_tool_call=gate.wrap_tool_call)]
    graph = StateGraph(gate.state_schema).add_sequence(nodes).set_entry_point("before_agent")
    driver.agent = graph.compile(InMemorySaver())
    assert driver.say("tomorrow at 7").about == "meridiem"
    driver.answer("pm")
    assert driver.ran == [SEVEN_PM]


def test_importing_loads_no_framework():
    printed = python("-c", "import sys, timereader, timereader.tools, timereader.integrations; print(*sys.modules)")
    assert not {*FRAMEWORKS, "langchain_core", "langgraph", "openai", "mcp"} & set(printed.split())


@pytest.mark.parametrize(("package", "extra"), FRAMEWORKS.items())
def test_a_missing_extra_is_named(package, extra):
    program = f"""
import sys
sys.modules[{package!r}] = None
try:
    import timereader.integrations.{extra.replace("-", "_")}
except ImportError as error:
    print(error)
"""
    assert f"pip install '.[{extra}]'" in python("-c", program)


def test_pydantic_ai_answers_inline():
    from pydantic_ai.capabilities import HandleDeferredToolCalls

    driver = PydanticAI(**BERLIN)
    driver.script = [[book(None)]]
    handler = HandleDeferredToolCalls(lambda ctx, requests: driver.gate.answer(requests, "pm"))
    assert driver.say("tomorrow at 7", capabilities=[handler]) is None
    assert driver.ran == [SEVEN_PM]


@pytest.fixture
def checks(monkeypatch):
    """The calls that reach the gate. Each that runs gets a note for the model, as a doubted read does."""
    from timereader.integrations import _gated_chat

    checked, check = [], _gated_chat.check

    def noting(chat, tool, *more):
        checked.append(tool.name)
        decision = check(chat, tool, *more)
        return decision.model_copy(update={"message": "A note."}) if decision.action == "run" else decision

    monkeypatch.setattr(_gated_chat, "check", noting)
    return checked


@every_framework
def test_each_sending_is_checked_once(framework, checks):
    driver = framework(**BERLIN)
    driver.script = [[book("2026-06-18T19:00:00+02:00"), ("menu", {})], [book(SEVEN_PM)]]
    driver.say("tomorrow at 7pm")
    assert sorted(checks) == ["book", "book", "menu"]


def test_openai_agents_checks_once_across_an_approval_in_another_process(checks):
    driver = OpenAIAgents(**BERLIN)
    driver.tools[0].needs_approval = True
    driver.script = [[book(None)]]
    driver.say("tomorrow at 7pm")
    driver = OpenAIAgents(driver.save(), **BERLIN)
    driver.paused.approve(driver.paused.get_interruptions()[0])
    driver.run(driver.paused)
    assert (driver.ran, checks, "A note." in driver.seen[-1]) == ([SEVEN_PM], ["book"], True)


def test_pydantic_ai_checks_once_across_an_approval_in_another_process(checks):
    driver = PydanticAI(**BERLIN)

    @driver.agent.tool_plain(requires_approval=True)
    def pay(when: datetime) -> str:
        driver.ran.append(when.isoformat())
        return "paid"

    driver.script = [[("pay", {})]]
    driver.say("tomorrow at 7pm")
    driver.conversation = driver.adapter.validate_json(driver.save())
    driver.say(None, deferred_tool_results=driver.conversation.deferred_tool_requests.build_results(approve_all=True))
    assert (driver.ran, checks, "A note." in driver.seen[-1]) == ([SEVEN_PM], ["pay"], True)


@every_framework
@pytest.mark.parametrize("result", ["none", {"free": []}, [{"type": "text", "text": "none"}]], ids=str)
def test_a_note_reaches_the_model_whatever_the_tool_returns(framework, result, checks):
    def search(day: str):
        """Finds tables."""
        return result

    driver = framework(**BERLIN)
    driver.build([search], None, BERLIN)
    driver.script = [[("search", {"day": "2026-06-11"})]]
    driver.say("Anything tomorrow?")
    assert str(driver.seen).count("A note.") == 1
    driver.say("Thanks")
    assert str(driver.seen).count("A note.") <= 1


def test_langchain_puts_a_note_into_a_command(checks):
    from langchain.tools import ToolRuntime
    from langchain_core.messages import ToolMessage
    from langgraph.types import Command

    def search(day: str, runtime: ToolRuntime):
        """Finds tables."""
        return Command(update={"messages": [ToolMessage("none", tool_call_id=runtime.tool_call_id)]})

    driver = LangChain(**BERLIN)
    driver.build([search], None, BERLIN)
    driver.script = [[("search", {"day": "2026-06-11"})]]
    driver.say("Anything tomorrow?")
    assert driver.seen[-1] == "none\n[Times: A note.]"


@pytest.mark.parametrize("order", [1, -1])
def test_langchain_keeps_an_answer_when_a_call_beside_it_writes_last(order):
    driver = LangChain(**BERLIN)
    driver.script = [[book("2026-06-12T21:00:00+02:00"), book(SEVEN_PM)][::order], [book(SEVEN_PM)]]
    assert driver.say("One table tomorrow at 7. Another on June 12, 2026 at 9pm.").about == "meridiem"
    assert (driver.answer("pm"), driver.ran) == (None, ["2026-06-12T21:00:00+02:00", SEVEN_PM, SEVEN_PM])


@every_framework
def test_the_locale_may_be_a_function_of_the_context(framework):
    driver = framework(**BERLIN, locale=lambda context: "de")
    driver.script = [[book(None)]]
    driver.say("Morgen um 19 Uhr")
    assert driver.ran == [SEVEN_PM]
