"""An MCP client that starts `timereader mcp`, with scripted answers in a person's place. Needs the mcp extra."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

SERVER = StdioServerParameters(command=sys.executable, args=["-m", "timereader", "mcp"], env=dict(os.environ))
MESSAGE = {"text": "book it for tomorrow at 7", "now": "2026-06-10T14:00:00Z"}


def person(question):
    reply = "Berlin" if "zone" in question else "in the evening"
    print(f"{question}\n> {reply}")
    return reply


async def with_elicitation():
    async def show_form(context, form):
        return ElicitResult(action="accept", content={"answer": person(form.message)})

    async with Client(SERVER, elicitation_callback=show_form) as client:
        return (await client.call_tool("read_time", MESSAGE)).structured_content


async def with_resume_tokens():
    async with Client(SERVER) as client:
        turn = (await client.call_tool("read_time", MESSAGE)).structured_content
        while turn["status"] == "ask":
            answer = {"resume_token": turn["resume_token"], "reply": person(turn["ask"]["question"])}
            turn = (await client.call_tool("answer_time", answer)).structured_content
        return turn


for way in (with_elicitation, with_resume_tokens):
    print("Settled:", asyncio.run(way())["mentions"][0]["value"]["start"], end="\n\n")
