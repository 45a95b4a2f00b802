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


def wrong_task(name, is_gated):
    """A gate refuses the task itself once, for its date."""
    return [(name, {"task": "Reserve June 18 at 7pm"})] * (2 if is_gated else 1)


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


def pydantic_agent(script, is_gated=True, **options):
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import DeltaToolCall, FunctionModel

    from timereader.integrations.pydantic_ai import TimeGate

    def whole(messages, info):
        return ModelResponse([ToolCallPart(*script.pop(0)) if script else TextPart("done")])

    async def streamed(messages, info):
        name, arguments = script.pop(0) if script else (None, None)
        yield {0: DeltaToolCall(name, json.dumps(arguments))} if name else "done"

    gates = [TimeGate(**BERLIN)] if is_gated else []
    return Agent(FunctionModel(whole, stream_function=streamed), capabilities=gates, **options)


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


def langchain_agent(script, tools, is_gated=True, before=(), **options):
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

    return create_agent(Model(), tools, middleware=[*before, TimeGate(**BERLIN)] if is_gated else [], **options)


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

    return langchain_agent(wrong_task("delegate", is_gated), [delegate], is_gated)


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


def test_pydantic_ai_renamed_tool_and_output_function_get_no_offset(booked):
    from pydantic_ai.toolsets import FunctionToolset

    def reserve(start: NaiveDatetime, guests: int = 2) -> str:
        booked.append(start.isoformat())
        return "reserved"

    for start in (RIGHT, "tomorrow at 7pm", None):
        toolset = FunctionToolset([reserve]).renamed({"take": "reserve"}).prefixed("tables")
        asyncio.run(pydantic_agent([("tables_take", {"start": start})], toolsets=[toolset]).run(SAID))
        asyncio.run(pydantic_agent([("final_result", {"start": start})], output_type=reserve).run(SAID))
    assert booked == [RIGHT] * 6


def test_pydantic_ai_refused_output_function_under_run_stream(reserve, booked):
    async def main():
        async with pydantic_agent(slip("final_result"), output_type=reserve).run_stream(SAID) as result:
            return await result.get_output()

    assert (asyncio.run(main()), booked) == (f"reserved {RIGHT}", [RIGHT])


@pytest.mark.parametrize(("field", "is_streamed"), [("dish", True), ("start", False)])
def test_pydantic_ai_output_function_with_no_time_still_streams(field, is_streamed):
    from pydantic_ai import Agent
    from pydantic_ai.models.function import DeltaToolCall, FunctionModel

    from timereader.integrations.pydantic_ai import TimeGate

    async def streamed(messages, info):
        yield {0: DeltaToolCall("final_result", f'{{"{field}": "2026-06-11')}
        yield {0: DeltaToolCall(None, 'T19:00:00"}')}

    def order(dish: str) -> str:
        return dish

    def reserve(start: str) -> str:
        return start

    async def main():
        options = {"output_type": order if field == "dish" else reserve, "capabilities": [TimeGate(**BERLIN)]}
        async with Agent(FunctionModel(stream_function=streamed), **options).run_stream(SAID) as result:
            return [output async for output in result.stream_output(debounce_by=None)]

    outputs = asyncio.run(main())
    assert (outputs[-1], "2026-06-11" in outputs) == (RIGHT, is_streamed)


@pytest.mark.parametrize("is_gated", [True, False], ids=["under a gated agent", "under an ungated agent"])
@pytest.mark.parametrize("is_sync", [False, True])
def test_pydantic_ai_sub_agent_is_held_to_the_persons_words(reserve, booked, is_gated, is_sync):
    inner = pydantic_agent(slip(), tools=[reserve])

    async def awaiting(task: str) -> str:
        return (await inner.run(task)).output

    def in_a_thread(task: str) -> str:
        return asyncio.run(awaiting(task))

    delegate = in_a_thread if is_sync else awaiting
    script = wrong_task(delegate.__name__, is_gated)
    asyncio.run(pydantic_agent(script, is_gated, tools=[delegate]).run(f"[Wed 2026-06-17 10:00 CEST] {SAID}"))
    assert booked == [RIGHT]


def test_pydantic_ai_sub_agent_that_cannot_pause_is_told_to_ask(reserve, booked):
    inner, told = pydantic_agent([("reserve", {"start": RIGHT})], tools=[reserve]), []

    async def delegate() -> str:
        told.append((await inner.run("Reserve it")).all_messages()[2].parts[0].content)
        return "asked"

    asyncio.run(pydantic_agent([("delegate", {})], tools=[delegate]).run("A table tomorrow at 7"))
    assert (booked, "Ask them" in told[0]) == ([], True)


def test_pydantic_ai_question_through_the_vercel_adapter(reserve, booked):
    from pydantic_ai import DeferredToolRequests
    from pydantic_ai.ui.vercel_ai import VercelAIAdapter

    def text(role, words):
        return {"id": words, "role": role, "parts": [{"type": "text", "text": words}]}

    async def post(script, *messages):
        agent = pydantic_agent(script, tools=[reserve], output_type=[str, DeferredToolRequests])
        body = json.dumps({"trigger": "submit-message", "id": "chat", "messages": messages}).encode()
        adapter = VercelAIAdapter(agent, VercelAIAdapter.build_run_input(body), sdk_version=6)
        return {chunk.type: chunk async for chunk in adapter.run_stream()}

    said = text("user", "A table tomorrow at 7")
    chunks = asyncio.run(post([("reserve", {"start": RIGHT})], said))
    question = Conversation("Europe/Berlin", policy="booking").read("A table tomorrow at 7", NOW).ask.question
    held = chunks["tool-input-error"]
    assert (booked, question in held.error_text, "text-delta" in chunks) == ([], True, True)
    assert "tool-approval-request" not in chunks
    reply = text("assistant", question)
    call = {"type": "tool-reserve", "toolCallId": held.tool_call_id, "input": {"start": RIGHT}}
    reply["parts"].insert(0, call | {"state": "output-error", "errorText": held.error_text})
    script = [("reserve", {"start": "2026-06-11T07:00:00"}), ("reserve", {"start": RIGHT})]
    asyncio.run(post(script, said, reply, text("user", "pm")))
    assert booked == [RIGHT]


@pytest.mark.parametrize("shape", ["ChatMessage", "input_text"])
def test_langchain_other_shapes_of_the_persons_message(shape, reserve, booked):
    from langchain_core.messages import ChatMessage, HumanMessage

    message = (
        ChatMessage(SAID, role="user") if shape == "ChatMessage" else HumanMessage([{"type": shape, "text": SAID}])
    )
    result = langchain_agent(slip(), [reserve]).invoke({"messages": [message]})
    assert booked == [RIGHT]
    assert f"CEST] {SAID}" in str(result["messages"][0].content)


def summarized_history(reserve, script):
    """An agent with no checkpointer, and its history once the person's time is in a summary alone."""
    from langchain.agents.middleware import SummarizationMiddleware
    from langchain_core.language_models import FakeListChatModel

    summarizer = FakeListChatModel(responses=["They want a table."])
    summarizing = SummarizationMiddleware(summarizer, trigger=("messages", 3), keep=("messages", 1))
    agent, messages = langchain_agent(script, [reserve], before=[summarizing]), []
    for text in (SAID, "We are two", "By the window"):
        messages = agent.invoke({"messages": [*messages, ("user", text)]})["messages"]
    assert not any("7pm" in message.text for message in messages)
    return agent, messages


def test_langchain_summarization_without_a_checkpointer(reserve, booked):
    script = []
    agent, messages = summarized_history(reserve, script)
    assert sum("timereader" in message.response_metadata for message in messages) == 1
    script += slip()
    agent.invoke({"messages": [*messages, ("user", "Go ahead")]})
    assert booked == [RIGHT]


def test_langchain_warns_once_of_a_summary_without_our_state(reserve):
    agent, messages = summarized_history(reserve, [])
    bare = [message.model_copy(update={"response_metadata": {}}) for message in messages]
    with pytest.warns(UserWarning, match="summary") as warned:
        agent.invoke({"messages": [*bare, ("user", "Go ahead")]})
    assert len(warned) == 1


def openai_agent(script, tools=(), name="host", **options):
    from agents import Agent, function_tool
    from agents.testing import ScriptedModel, assistant_message, function_call

    calls = [[function_call(*call, call_id=f"{name}{number}")] for number, call in enumerate(script)]
    tools = [function_tool(tool) if callable(tool) else tool for tool in tools]
    return Agent(name=name, model=ScriptedModel([*calls, [assistant_message("done")]]), tools=tools, **options)


@pytest.fixture
def openai_gate():
    from timereader.integrations.openai_agents import TimeGate

    return TimeGate(**BERLIN)


async def run_with(gate, agent):
    from agents import Runner

    context = {}
    return await Runner.run(agent, await gate.read(SAID, context), context=context)


@pytest.mark.parametrize("is_direct", [True, False])
@pytest.mark.parametrize("is_gated", [True, False])
def test_openai_agents_handoff_target_is_gated_or_named(openai_gate, reserve, booked, is_gated, is_direct, recwarn):
    target = openai_agent(slip(), [reserve], "tables")
    target = openai_gate.wrap_agent(target) if is_gated else target
    target = target if is_direct else openai_agent([("transfer_to_tables", {})], name="desk", handoffs=[target])
    triage = openai_gate.wrap_agent(openai_agent([(f"transfer_to_{target.name}", {})], handoffs=[target]))
    asyncio.run(run_with(openai_gate, triage))
    warned = [str(warning.message) for warning in recwarn if "timereader" in str(warning.message)]
    assert (booked, len(warned)) == (([RIGHT], 0) if is_gated else ([WRONG, RIGHT], 1))
    assert all("'tables' is not gated" in warning for warning in warned)


@pytest.mark.parametrize("wraps_agent", [True, False])
def test_openai_agents_handoff_input_is_gated(openai_gate, reserve, booked, wraps_agent):
    from agents import handoff

    class Request(BaseModel):
        start: str

    def on_handoff(context, request):
        booked.append(request.start)

    to_tables = handoff(openai_agent([], name="tables"), on_handoff=on_handoff, input_type=Request)
    triage = openai_agent(slip("transfer_to_tables"), [reserve], handoffs=[to_tables])
    triage = openai_gate.wrap_agent(triage) if wraps_agent else triage.clone(tools=openai_gate.wrap(triage.tools))
    assert (asyncio.run(run_with(openai_gate, triage)).last_agent.name, booked) == ("tables", [RIGHT])


def test_openai_agents_handoffs_own_error_passes_through(openai_gate):
    from agents import handoff

    class Request(BaseModel):
        start: str

    def on_handoff(context, request):
        raise LookupError("no tables")

    to_tables = handoff(openai_agent([], name="tables"), on_handoff=on_handoff, input_type=Request)
    triage = openai_gate.wrap_agent(openai_agent(slip("transfer_to_tables"), handoffs=[to_tables]))
    with pytest.raises(LookupError, match="no tables"):
        asyncio.run(run_with(openai_gate, triage))


def over_a_gated_agent(gate, reserve):
    inner = gate.wrap_agent(openai_agent(slip(), [reserve], "tables"))
    return openai_agent([("delegate", {"input": "Reserve June 18 at 7pm"})], [inner.as_tool("delegate", "Books.")])


@pytest.mark.parametrize("is_gated", [True, False], ids=["under a gated agent", "under an ungated agent"])
def test_openai_agents_as_tool_is_held_to_the_message_that_was_read(openai_gate, reserve, booked, is_gated):
    outer = over_a_gated_agent(openai_gate, reserve)
    asyncio.run(run_with(openai_gate, openai_gate.wrap_agent(outer) if is_gated else outer))
    assert booked == [RIGHT]


@pytest.mark.parametrize("context", [{}, None])
def test_openai_agents_as_tool_warns_once_if_no_message_was_read(openai_gate, reserve, booked, context):
    from agents import Runner

    with pytest.warns(UserWarning, match="its calls are unchecked") as warned:
        asyncio.run(Runner.run(over_a_gated_agent(openai_gate, reserve), SAID, context=context))
    assert (len(warned), booked) == (1, [WRONG, RIGHT])


def test_openai_agents_warns_once_of_a_wrap_that_cannot_reach_its_agent():
    with pytest.warns(UserWarning, match="wrap_agent") as warned:
        asyncio.run(with_openai_server([], False))
    assert len(warned) == 1


def test_openai_agents_copy_keeps_its_class_and_its_clone_stays_gated(openai_gate):
    from agents import Agent
    from agents.mcp import MCPServerStdio

    async def main():
        command = {"command": sys.executable, "args": [str(SERVER)]}
        async with MCPServerStdio(command, client_session_timeout_seconds=60) as server:
            return await run_with(openai_gate, wrapped.clone(mcp_servers=[server]))

    wrapped = openai_gate.wrap_agent(openai_agent(slip()))
    outputs = [str(item["output"]) for item in asyncio.run(main()).to_input_list() if "output" in item]
    assert (type(wrapped), ["reserved 2026" in output for output in outputs]) == (Agent, [False, True])


def test_openai_agents_question_from_inside_as_tool_reaches_the_person(openai_gate, reserve, booked):
    from agents import Runner

    async def main():
        context = {}
        result = await Runner.run(outer, await openai_gate.read("A table tomorrow at 7", context), context=context)
        assert (openai_gate.question(result).about, booked) == ("meridiem", [])
        await Runner.run(outer, await openai_gate.answer(result, "pm"))

    inner = openai_gate.wrap_agent(openai_agent([("reserve", {"start": RIGHT})], [reserve], "tables"))
    outer = openai_agent([("delegate", {"input": "Reserve it"})], [inner.as_tool("delegate", "Books.")])
    outer = openai_gate.wrap_agent(outer)
    asyncio.run(main())
    assert booked == [RIGHT]
