"""pydantic-ai, with a scripted model. Needs timereader[pydantic-ai]."""

import os
from datetime import datetime

from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from timereader.integrations.pydantic_ai import TimeGate


def book(when: datetime) -> str:
    """Books a table."""
    print("Booked for", when)
    return "booked"


os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")  # the example needs no network
script = iter([ToolCallPart("book", {"when": "tomorrow at 7"}), TextPart("See you then.")])
model = FunctionModel(lambda messages, info: ModelResponse([next(script)]))
replies = iter(["Berlin", "pm"])

gate = TimeGate(now=lambda: "2026-06-10T10:00:00+02:00")
agent = Agent(model, tools=[book], capabilities=[gate], output_type=[str, DeferredToolRequests])

result = agent.run_sync("book it for tomorrow at 7")
while ask := gate.question(result.output):
    print(ask)
    answer = gate.answer(result.output, next(replies))
    result = agent.run_sync(conversation=result.conversation, deferred_tool_results=answer)
print(result.output)
