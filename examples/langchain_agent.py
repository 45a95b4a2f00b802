"""LangChain, with a scripted model. Needs timereader[langchain]."""

from datetime import datetime

from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver

from timereader.integrations.langchain import TimeGate


def book(when: datetime) -> str:
    """Books a table."""
    print("Booked for", when)
    return "booked"


class ScriptedModel(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


call = {"id": "1", "name": "book", "args": {"when": "tomorrow at 7"}}
model = ScriptedModel(messages=iter([AIMessage("", tool_calls=[call]), "See you then."]))
replies = iter(["Berlin", "pm"])

gate = TimeGate(now=lambda: "2026-06-10T10:00:00+02:00")
agent = create_agent(model, [book], middleware=[gate], checkpointer=InMemorySaver())
config = {"configurable": {"thread_id": "1"}}

result = agent.invoke({"messages": ["book it for tomorrow at 7"]}, config)
while ask := gate.question(result):
    print(ask)
    result = agent.invoke(gate.answer(result, next(replies)), config)
print(result["messages"][-1].content)
