"""One agent in each real framework, with a scripted model, behind one interface.

Run as a script, it takes one step from a saved file, so that a test can resume in a fresh process.
"""

import asyncio
import json
import os
import pickle
import sys
from datetime import datetime
from pathlib import Path

os.environ.update(OPENAI_AGENTS_DISABLE_TRACING="1", LANGSMITH_TRACING="false", PYDANTIC_AI_NO_VERSION_CHECK="1")


class Driver:
    """`script` holds the model's next replies: text, or a list of (tool, arguments). `seen` is its latest input."""

    def __init__(self, saved=None, **options):
        self.script, self.ran, self.seen, self.calls = [], [], [], 0

        def book(when: datetime, guests: int = 2) -> str:
            """Books a table."""
            self.ran.append(when.isoformat())
            return "booked"

        def menu() -> str:
            """Shows the menu."""
            self.ran.append("menu")
            return "soup"

        self.build([book, menu], saved, options)

    def next_reply(self):
        reply = self.script.pop(0) if self.script else "done"
        if isinstance(reply, str):
            return reply
        self.calls += 1
        return [(f"call-{os.getpid()}-{self.calls}-{index}", *call) for index, call in enumerate(reply)]


class PydanticAI(Driver):
    def build(self, tools, saved, options):
        from pydantic_ai import Agent, ConversationTypeAdapter, DeferredToolRequests
        from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
        from pydantic_ai.models.function import FunctionModel

        from timereader.integrations.pydantic_ai import TimeGate

        def model(messages, info):
            self.seen = [str(part.content) for each in messages if each.kind == "request" for part in each.parts]
            reply = self.next_reply()
            if isinstance(reply, str):
                return ModelResponse([TextPart(reply)])
            return ModelResponse([ToolCallPart(name, arguments, call) for call, name, arguments in reply])

        self.gate, self.adapter = TimeGate(**options), ConversationTypeAdapter
        self.agent = Agent(
            FunctionModel(model), tools=tools, capabilities=[self.gate], output_type=[str, DeferredToolRequests]
        )
        self.conversation = saved and self.adapter.validate_json(saved)

    def say(self, text, **options):
        result = asyncio.run(self.agent.run(text, conversation=self.conversation, **options))
        self.conversation = result.conversation
        return self.gate.question(result.output)

    def answer(self, reply):
        return self.say(None, deferred_tool_results=self.gate.answer(self.conversation.deferred_tool_requests, reply))

    def save(self):
        return self.adapter.dump_json(self.conversation)


class LangChain(Driver):
    def build(self, tools, saved, options):
        from langchain.agents import create_agent
        from langchain_core.language_models import BaseChatModel
        from langchain_core.messages import AIMessage
        from langchain_core.outputs import ChatGeneration, ChatResult
        from langgraph.checkpoint.memory import InMemorySaver

        from timereader.integrations.langchain import TimeGate

        driver = self

        class Model(BaseChatModel):
            _llm_type = "scripted"

            def bind_tools(self, tools, **options):
                return self

            def _generate(self, messages, *args, **options):
                driver.seen = [str(each.content) for each in messages if each.type != "ai"]
                reply = driver.next_reply()
                calls = (
                    [] if isinstance(reply, str) else [dict(zip(("id", "name", "args"), c, strict=True)) for c in reply]
                )
                return ChatResult(
                    generations=[ChatGeneration(message=AIMessage("" if calls else reply, tool_calls=calls))]
                )

        self.gate, self.saver = TimeGate(**options), InMemorySaver()
        if saved:
            self.saver.storage["chat"][""], writes, blobs = pickle.loads(saved)
            self.saver.writes.update(writes)
            self.saver.blobs.update(blobs)
        self.agent = create_agent(Model(), tools, middleware=[self.gate], checkpointer=self.saver)
        self.config = {"configurable": {"thread_id": "chat"}}

    def invoke(self, given):
        return self.agent.invoke(given, self.config)

    def say(self, text):
        return self.gate.question(self.invoke({"messages": [{"role": "user", "content": text}]}))

    def answer(self, reply):
        return self.gate.question(self.invoke(self.gate.answer(self.agent.get_state(self.config), reply)))

    def save(self):
        return pickle.dumps((dict(self.saver.storage["chat"][""]), dict(self.saver.writes), dict(self.saver.blobs)))


class AsyncLangChain(LangChain):
    def invoke(self, given):
        return asyncio.run(self.agent.ainvoke(given, self.config))


class OpenAIAgents(Driver):
    def build(self, tools, saved, options):
        from agents import Agent, RunState, function_tool
        from agents.testing import ScriptedModel, assistant_message, function_call

        from timereader.integrations.openai_agents import TimeGate

        driver = self

        class Model(ScriptedModel):
            async def get_response(self, system_instructions, input, *args, **options):
                shown = (each for each in input if each.get("role") == "user" or "output" in each)
                driver.seen = [each.get("content") or each["output"] for each in shown]
                reply = driver.next_reply()
                if isinstance(reply, str):
                    self.enqueue([assistant_message(reply, item_id=f"message-{len(input)}")])
                else:
                    self.enqueue([function_call(name, arguments, call_id=call) for call, name, arguments in reply])
                return await super().get_response(system_instructions, input, *args, **options)

        self.gate, self.context, self.history = TimeGate(**options), {}, []
        self.tools = [function_tool(tool) for tool in tools]
        self.agent = Agent(name="host", model=Model(), tools=self.gate.wrap(self.tools))
        self.paused = saved and asyncio.run(RunState.from_string(self.agent, saved.decode()))

    def run(self, given, **options):
        from agents import Runner

        self.paused = result = asyncio.run(Runner.run(self.agent, given, **options))
        self.context, self.history = result.context_wrapper.context, result.to_input_list()
        return self.gate.question(result)

    def say(self, text):
        content = asyncio.run(self.gate.read(text, self.context))
        return self.run([*self.history, {"role": "user", "content": content}], context=self.context)

    def answer(self, reply):
        return self.run(asyncio.run(self.gate.answer(self.paused, reply)))

    def save(self):
        return self.paused.to_state().to_string().encode()


if __name__ == "__main__":
    name, path, now, *replies = sys.argv[1:]
    records = []
    driver = globals()[name](Path(path).read_bytes(), now=lambda: now, policy="booking", on_decision=records.append)
    asks = [driver.answer(reply) for reply in replies]
    clock = records[-1].turn.clock.now.isoformat()
    print(json.dumps({"asks": [ask and ask.about for ask in asks], "ran": driver.ran, "clock": clock}))
