"""OpenAI Agents, with a scripted model. Needs timereader[openai-agents]."""

import asyncio
from datetime import datetime

from agents import Agent, Runner, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call

from timereader.integrations.openai_agents import TimeGate


@function_tool
def book(when: datetime) -> str:
    """Books a table."""
    print("Booked for", when)
    return "booked"


set_tracing_disabled(True)
call = function_call("book", {"when": "tomorrow at 7"}, call_id="1")
model = ScriptedModel([[call], [assistant_message("See you then.")]])
replies = iter(["Berlin", "pm"])

gate = TimeGate(now=lambda: "2026-06-10T10:00:00+02:00")
agent = Agent(name="host", model=model, tools=gate.wrap([book]))


async def main() -> None:
    context = {}
    result = await Runner.run(agent, await gate.read("book it for tomorrow at 7", context), context=context)
    while ask := gate.question(result):
        print(ask)
        result = await Runner.run(agent, await gate.answer(result, next(replies)))
    print(result.final_output)


asyncio.run(main())
