"""Every way into each real framework. The scripted model first sends a time that is a week off, then the right one."""

import asyncio
import json
import sys
from pathlib import Path

import pytest
from agent_drivers import AsyncLangChain, LangChain, OpenAIAgents, PydanticAI
from pydantic import BaseModel, NaiveDatetime

from timereader import Conversation

NOW = "2026-06-10T10:00:00+02:00"
BERLIN = {"zone": "Europe/Berlin", "now": lambda: NOW, "policy": "booking"}
SAID = "A table tomorrow at 7pm"
WRONG, RIGHT = "2026-06-18T19:00:00", "2026-06-11T19:00:00"
SERVER = Path(__file__).parent / "booking_server.py"

every_framework = pytest.mark.parametrize("framework", [PydanticAI, LangChain, AsyncLangChain, OpenAIAgents])


@pytest.fixture
def booked():
    return []


@pytest.fixture
def reserve(booked):
    def reserve(start: str) -> str:
        """Reserves a table."""
        booked.append(start)
        return f"reserved {start}"

    return reserve


def slip(name="reserve"):
    return [(name, {"start": WRONG}), (name, {"start": RIGHT})]


def with_tools(framework, tools, **options):
    driver = framework(**BERLIN | options)
    driver.build(tools, None, BERLIN | options)
    return driver


@every_framework
def test_an_offer_from_a_result_is_accepted(framework, reserve, booked):
    def openings() -> dict:
        """The free tables."""
        return {"free": ["2026-06-11T20:15:00"]}

    driver = with_tools(framework, [reserve, openings])
    driver.script = [[("openings", {})], "7pm is full. Would 8:15pm do?"]
    driver.say(SAID)
    driver.script = [[("reserve", {"start": RIGHT})], [("reserve", {"start": "2026-06-11T20:15:00"})]]
    driver.say("yes")
    assert booked == ["2026-06-11T20:15:00"]


@every_framework
def test_a_naive_datetime_gets_no_offset(framework, booked):
    def reserve(start: NaiveDatetime) -> str:
        """Reserves a table."""
        booked.append(start.isoformat())
        return "reserved"

    driver = with_tools(framework, [reserve])
    driver.script = [[call] for call in slip()]
    driver.say(SAID)
    assert booked == [RIGHT]


@every_framework
def test_log_only_changes_nothing_that_the_model_or_the_tool_sees(framework, reserve, booked):
    records = []
    driver = with_tools(framework, [reserve], log_only=True, on_decision=records.append)
    driver.script = [[call] for call in slip()]
    driver.say(SAID)
    assert (booked, driver.seen[0]) == ([WRONG, RIGHT], SAID)
    assert [each.would.action for each in records] == ["refuse", "run"]


def pydantic_agent(script, **options):
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import DeltaToolCall, FunctionModel

    from timereader.integrations.pydantic_ai import TimeGate

    def whole(messages, info):
        return ModelResponse([ToolCallPart(*script.pop(0)) if script else TextPart("done")])

    async def streamed(messages, info):
        name, arguments = script.pop(0) if script else (None, None)
        yield {0: DeltaToolCall(name, json.dumps(arguments))} if name else "done"

    return Agent(FunctionModel(whole, stream_function=streamed), capabilities=[TimeGate(**BERLIN)], **options)


def test_pydantic_ai_iter_with_streamed_nodes(reserve, booked):
    async def main():
        agent = pydantic_agent(slip(), tools=[reserve])
        async with agent.iter(SAID) as run:
            async for node in run:
                if agent.is_model_request_node(node) or agent.is_call_tools_node(node):
                    async with node.stream(run.ctx) as events:
                        async for _ in events:
                            pass

    asyncio.run(main())
    assert booked == [RIGHT]


def test_pydantic_ai_second_turn_through_the_vercel_adapter(reserve, booked):
    from pydantic_ai.ui.vercel_ai import VercelAIAdapter

    turns = [("user", SAID), ("assistant", "For how many?"), ("user", "Two")]
    messages = [{"id": text, "role": role, "parts": [{"type": "text", "text": text}]} for role, text in turns]
    body = json.dumps({"trigger": "submit-message", "id": "chat", "messages": messages}).encode()

    async def main():
        adapter = VercelAIAdapter(pydantic_agent(slip(), tools=[reserve]), VercelAIAdapter.build_run_input(body))
        async for _ in adapter.run_stream():
            pass

    asyncio.run(main())
    assert booked == [RIGHT]


def test_pydantic_ai_output_function(reserve, booked):
    result = asyncio.run(pydantic_agent(slip("final_result"), output_type=reserve).run(SAID))
    assert (result.output, booked) == (f"reserved {RIGHT}", [RIGHT])


def test_pydantic_ai_enqueued_message(reserve, booked):
    from pydantic_ai import RunContext

    def menu(ctx: RunContext[None]) -> str:
        """Shows the menu, while the person types on."""
        ctx.enqueue("Sorry, make that tomorrow at 7pm")
        return "soup"

    asyncio.run(pydantic_agent([("menu", {}), *slip()], tools=[menu, reserve]).run("A table on June 18 at 7pm"))
    assert booked == [RIGHT]


def test_pydantic_ai_mcp_server():
    from pydantic_ai.mcp import MCPToolset

    result = asyncio.run(pydantic_agent(slip(), toolsets=[MCPToolset(SERVER)]).run(SAID))
    returned = [part.content for each in result.all_messages() for part in each.parts if hasattr(part, "outcome")]
    assert [str(each).partition(":")[0] for each in returned] == ["Not run", "reserved 2026-06-11T19"]


def langchain_agent(script, tools, is_gated=True, **options):
    from langchain.agents import create_agent
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult

    from timereader.integrations.langchain import TimeGate

    class Model(BaseChatModel):
        _llm_type = "scripted"

        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, *args, **options):
            calls = [{"id": f"c{id(script)}-{len(script)}", "name": n, "args": a} for n, a in script[:1]]
            del script[:1]
            return ChatResult(
                generations=[ChatGeneration(message=AIMessage("" if calls else "done", tool_calls=calls))]
            )

    return create_agent(Model(), tools, middleware=[TimeGate(**BERLIN)] if is_gated else [], **options)


@pytest.mark.parametrize(
    "messages",
    [
        [("user", SAID), ("user", "for two people")],
        [("user", SAID), ("system", "Be brief.")],
        [("user", SAID), ("assistant", "For how many?"), ("user", "Two")],
    ],
    ids=["two human messages", "a trailing system message", "a history with no checkpointer"],
)
def test_langchain_hears_every_message(messages, reserve, booked):
    langchain_agent(slip(), [reserve]).invoke({"messages": messages})
    assert booked == [RIGHT]


def test_langchain_second_agent_in_one_graph(reserve, booked):
    from langgraph.graph import START, MessagesState, StateGraph

    graph = StateGraph(MessagesState)
    graph.add_node("greeter", langchain_agent([], []))
    graph.add_node("host", langchain_agent(slip(), [reserve]))
    graph.add_edge(START, "greeter").add_edge("greeter", "host")
    graph.compile().invoke({"messages": [("user", SAID)]})
    assert booked == [RIGHT]


def delegating(reserve, is_gated):
    inner = langchain_agent(slip(), [reserve])

    def delegate(task: str) -> str:
        """Hands a task to another agent."""
        return inner.invoke({"messages": [("user", task)]})["messages"][-1].content

    return langchain_agent([("delegate", {"task": "Reserve June 18 at 7pm"})], [delegate], is_gated)


def test_langchain_sub_agent_is_held_to_the_persons_words(reserve, booked):
    delegating(reserve, True).invoke({"messages": [("user", SAID)]})
    assert booked == [RIGHT]


def test_langchain_sub_agent_of_an_ungated_agent_warns_once(reserve):
    with pytest.warns(UserWarning, match="its calls are unchecked") as warned:
        delegating(reserve, False).invoke({"messages": [("user", SAID)]})
    assert len(warned) == 1


@pytest.mark.parametrize("is_async", [False, True])
def test_langchain_return_direct_does_not_return_a_refusal(reserve, is_async):
    from langchain_core.tools import tool

    agent, given = langchain_agent(slip(), [tool(reserve, return_direct=True)]), {"messages": [("user", SAID)]}
    result = asyncio.run(agent.ainvoke(given)) if is_async else agent.invoke(given)
    assert result["messages"][-1].content == f"reserved {RIGHT}"


@pytest.mark.filterwarnings("ignore:.*is in beta")
def test_langchain_mcp_server():
    from langchain.mcp import MCPAdapter

    async def main():
        async with MCPAdapter(SERVER) as adapter:
            return await langchain_agent(slip(), await adapter.list_tools()).ainvoke({"messages": [("user", SAID)]})

    returned = [each.text for each in asyncio.run(main())["messages"] if each.type == "tool"]
    assert [each.partition(":")[0] for each in returned] == ["Not run", "reserved 2026-06-11T19"]


async def run_openai(script, tools=(), wraps_agent=True, **options):
    from agents import Agent, Runner
    from agents.testing import ScriptedModel, assistant_message, function_call

    from timereader.integrations.openai_agents import TimeGate

    gate, context, model = TimeGate(**BERLIN), {}, ScriptedModel()
    for number, (name, arguments) in enumerate(script):
        model.enqueue([function_call(name, arguments, call_id=f"c{number}")])
    model.enqueue([assistant_message("done")])
    agent = Agent(name="host", model=model, tools=gate.wrap(tools), **options)
    agent = gate.wrap_agent(agent) if wraps_agent else agent
    return await Runner.run(agent, await gate.read(SAID, context), context=context)


def test_openai_agents_malformed_json_goes_back_to_the_model(reserve, booked):
    from agents import function_tool

    result = asyncio.run(run_openai([("reserve", '{"start": '), *slip()], [function_tool(reserve)]))
    assert (result.interruptions, result.final_output, booked) == ([], "done", [RIGHT])


def test_openai_agents_refuses_a_tool_with_an_output_type(booked):
    from agents import function_tool

    class Receipt(BaseModel):
        start: str

    @function_tool(output_type=Receipt)
    def reserve(start: str) -> Receipt:
        booked.append(start)
        return Receipt(start=start)

    assert (asyncio.run(run_openai(slip(), [reserve])).final_output, booked) == ("done", [RIGHT])


@pytest.mark.parametrize("behavior", ["stop_on_first_tool", {"stop_at_tool_names": ["reserve"]}])
def test_openai_agents_does_not_stop_on_a_refusal(reserve, behavior):
    from agents import function_tool

    result = asyncio.run(run_openai(slip(), [function_tool(reserve)], False, tool_use_behavior=behavior))
    assert result.final_output == f"reserved {RIGHT}"


async def with_openai_server(tools, wraps_agent):
    from agents.mcp import MCPServerStdio

    async with MCPServerStdio(
        {"command": sys.executable, "args": [str(SERVER)]}, client_session_timeout_seconds=60
    ) as server:
        result = await run_openai(slip(), tools, wraps_agent, mcp_servers=[server])
    return [str(each["output"]) for each in result.to_input_list() if "output" in each]


def test_openai_agents_mcp_server():
    refused, ran = asyncio.run(with_openai_server([], True))
    assert (refused.startswith("Not run"), f"reserved {RIGHT}" in ran) == (True, True)


def test_openai_agents_warns_once_of_a_server_that_is_not_gated():
    from agents import function_tool

    with pytest.warns(UserWarning, match="wrap_agent") as warned:
        asyncio.run(with_openai_server([function_tool(lambda: "soup", name_override="menu")], False))
    assert len(warned) == 1


def with_gated_client(said, use, **options):
    from mcp import Client, StdioServerParameters

    from timereader.integrations.mcp import GatedClient

    async def main():
        chat = Conversation("Europe/Berlin", policy="booking")
        chat.observe("user", said, now=NOW)
        async with Client(StdioServerParameters(command=sys.executable, args=[str(SERVER)])) as client:
            return await use(GatedClient(client, chat, now=lambda: NOW, **options), chat)

    return asyncio.run(main())


def test_the_mcp_client_refuses_looks_around_and_hears_results():
    async def use(client, chat):
        assert (await client.call_tool("reserve", {"start": WRONG})).is_error
        evening = {"start": "2026-06-11T17:00:00", "end": "2026-06-11T23:00:00"}
        assert not (await client.call_tool("openings", evening)).is_error
        assert [each.speaker for each in chat.times] == ["user", "tool"]
        assert len((await client.list_tools()).tools) == 2
        return (await client.call_tool("reserve", {"start": RIGHT})).content[0].text

    assert with_gated_client(SAID, use) == f"reserved {RIGHT}"


@pytest.mark.parametrize(("ask", "opening"), [(None, "Not run yet"), (lambda question: "pm", "reserved")])
def test_the_mcp_client_asks_through_the_app_or_the_model(ask, opening):
    async def use(client, chat):
        return (await client.call_tool("reserve", {"start": RIGHT})).content[0].text

    assert with_gated_client("tomorrow at 7", use, ask=ask).startswith(opening)


def test_the_mcp_client_localizes_text_and_leaves_structured_content():
    async def use(client, chat):
        return await client.call_tool("reserve", {"start": "2026-06-11T17:00:00Z"})

    result = with_gated_client(SAID, use, localize=True)
    assert result.content[0].text == "reserved 2026-06-11T17:00:00Z [user_time: Thu 2026-06-11 19:00 CEST]"
    assert result.structured_content == {"result": "reserved 2026-06-11T17:00:00Z"}
