"""What the gate adds to a turn of a pydantic-ai agent whose model takes no time.

python benchmarks/agent.py
"""

import asyncio
import time
from datetime import datetime, timedelta
from statistics import median

from pydantic_ai import Agent
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel
from report import hardware, table

from timereader import Conversation
from timereader.integrations.pydantic_ai import TimeGate
from timereader.tools import Tool, check

NOW = datetime.fromisoformat("2026-06-10T10:00:00-04:00")
SETTINGS = {"zone": "America/New_York", "policy": "booking"}
REQUEST, REPLY = "A table for two on {0:%B} {0.day} at 7pm", "Your table is booked for {0:%B} {0.day} at 7pm."
START = "{0:%F}T19:00:00-04:00"
ROUNDS = 300
TURNS_A_CHAT = 5


class Host:
    """An agent that books the day that it is asked for, and says so. Each turn has two requests and one call."""

    def __init__(self, *capabilities: TimeGate) -> None:
        self._agent = Agent(FunctionModel(self._reply), tools=[self.book_table], capabilities=list(capabilities))
        self._day, self.conversation, self.bookings = NOW, None, 0

    async def book_table(self, start: datetime, guests: int) -> str:
        """Books a table."""
        self.bookings += 1
        return "Booked."

    async def _reply(self, messages: list, info: object) -> ModelResponse:
        if isinstance(messages[-1].parts[-1], ToolReturnPart):
            return ModelResponse([TextPart(REPLY.format(self._day))])
        return ModelResponse([ToolCallPart("book_table", {"start": START.format(self._day), "guests": 2})])

    async def turn(self, day: datetime) -> float:
        self._day, started = day, time.process_time()
        result = await self._agent.run(REQUEST.format(day), conversation=self.conversation)
        self.conversation = result.conversation
        return time.process_time() - started


class NoAgent:
    """The same hearing and checking with no framework, and nothing saved."""

    def __init__(self) -> None:
        self._tool = Tool.from_schema("book_table", {"properties": {"start": {"format": "date-time"}}})
        self.conversation, self.bookings = None, 0

    async def turn(self, day: datetime) -> float:
        started = time.process_time()
        chat = self.conversation = self.conversation or Conversation(**SETTINGS)
        chat.observe("user", REQUEST.format(day), NOW)
        self.bookings += check(chat, self._tool, {"start": START.format(day), "guests": 2}, NOW).action == "run"
        chat.observe("tool", "Booked.")
        chat.observe("assistant", REPLY.format(day))
        return time.process_time() - started


async def main() -> None:
    hosts = {"ungated": Host(), "gated": Host(TimeGate(now=lambda: NOW, **SETTINGS)), "the gate alone": NoAgent()}
    seconds: dict[str, list[float]] = {name: [] for name in hosts}
    for number in range(ROUNDS):
        for name, host in hosts.items():
            if number % TURNS_A_CHAT == 0:
                host.conversation = None
            seconds[name].append(await host.turn(NOW + timedelta(days=number % 140 + 1)))
    assert all(host.bookings == ROUNDS for host in hosts.values())
    medians = {name: median(taken) for name, taken in seconds.items()}
    rows = [[name, f"{taken * 1000:.1f}", f"{taken / medians['ungated']:.2f}×"] for name, taken in medians.items()]
    print(hardware(), table(["Agent", "A turn, ms", "Ratio"], rows), sep="\n\n")


if __name__ == "__main__":
    asyncio.run(main())
