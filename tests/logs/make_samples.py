"""Writes the logs in this folder, each by running the chat of scripted.py through a real library.

    pip install anthropic boto3 claude-agent-sdk google-genai langchain langfuse openai opentelemetry-sdk \
        openinference-instrumentation-openai pydantic-ai-slim
    python tests/logs/make_samples.py [NAME…]

The Vercel AI SDK's are written by examples/vercel-ai, with `npx tsx ../../tests/logs/make_samples.mts`.
Every client talks only to the scripted server on loopback.
"""

import asyncio
import json
import re
import sys
import tempfile
from pathlib import Path

from scripted import AGREED, ASKED, PROMPT, SCHEMA, SCRIPT, TOOLS, model_server

FOLDER = Path(__file__).parent
TURNS = (ASKED, AGREED)
OPENAI_TOOLS = [{"type": "function", "function": {"name": name, "parameters": SCHEMA}} for name in TOOLS]


def write(name, lines):
    text = "".join((line if isinstance(line, str) else json.dumps(line, default=str)) + "\n" for line in lines)
    (FOLDER / name).write_text(text)


def find_table(start: str) -> str:
    """Says whether a table is free."""
    return "ok"


def book_table(start: str) -> str:
    """Books a table."""
    return "ok"


def span_recorder():
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    return provider, exporter


def otlp(spans):
    from google.protobuf.json_format import MessageToDict
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

    return MessageToDict(encode_spans(spans))


def chat_completions(client_class):
    with model_server() as (url, exchanges):
        client, messages = client_class(base_url=url, api_key="scripted"), [{"role": "system", "content": PROMPT}]

        def reply():
            messages.append(
                client.chat.completions.create(model="m", messages=messages, tools=OPENAI_TOOLS).choices[0].message
            )

        for said in TURNS:
            messages.append({"role": "user", "content": said})
            reply()
            messages.append({"role": "tool", "tool_call_id": messages[-1].tool_calls[0].id, "content": "ok"})
            reply()
    return exchanges


def openai():
    from openai import OpenAI

    write("openai-chat.jsonl", chat_completions(OpenAI))
    with model_server() as (url, exchanges):
        client, previous = OpenAI(base_url=url, api_key="scripted"), None
        options = {"model": "m", "tools": [{"type": "function", **tool["function"]} for tool in OPENAI_TOOLS]}
        for said in TURNS:
            called = client.responses.create(input=said, previous_response_id=previous, **options)
            result = {"type": "function_call_output", "call_id": called.output[0].call_id, "output": "ok"}
            previous = client.responses.create(input=[result], previous_response_id=called.id, **options).id
    write("openai-responses.jsonl", exchanges)


def anthropic():
    from anthropic import Anthropic

    with model_server() as (url, exchanges):
        client, messages = Anthropic(base_url=url, api_key="scripted"), []
        tools = [{"name": name, "input_schema": SCHEMA} for name in TOOLS]

        def reply_to(content):
            messages.append({"role": "user", "content": content})
            reply = client.messages.create(model="m", max_tokens=99, system=PROMPT, messages=messages, tools=tools)
            messages.append({"role": "assistant", "content": reply.content})
            return reply.content[0]

        for said in TURNS:
            reply_to([{"type": "tool_result", "tool_use_id": reply_to(said).id, "content": "ok"}])
    write("anthropic.jsonl", exchanges)


def gemini():
    from google import genai

    with model_server() as (url, exchanges):
        client = genai.Client(api_key="scripted", http_options={"base_url": url})
        chat = client.chats.create(model="m", config={"system_instruction": PROMPT, "tools": [find_table, book_table]})
        for said in TURNS:
            chat.send_message(said)
    write("gemini.jsonl", exchanges)
    history = [content.model_dump(mode="json") for content in chat.get_history()]
    write("gemini-history.jsonl", [{"system_instruction": PROMPT, "contents": history}])


def bedrock():
    import boto3

    with model_server() as (url, exchanges):
        keys = {"aws_access_key_id": "scripted", "aws_secret_access_key": "scripted", "region_name": "eu-west-1"}
        client, messages = boto3.client("bedrock-runtime", endpoint_url=url, **keys), []
        tools = {"tools": [{"toolSpec": {"name": name, "inputSchema": {"json": SCHEMA}}} for name in TOOLS]}

        def reply_to(block):
            messages.append({"role": "user", "content": [block]})
            reply = client.converse(modelId="m", system=[{"text": PROMPT}], messages=messages, toolConfig=tools)
            messages.append(reply["output"]["message"])
            return messages[-1]["content"][0]

        for said in TURNS:
            call_id = reply_to({"text": said})["toolUse"]["toolUseId"]
            reply_to({"toolResult": {"toolUseId": call_id, "content": [{"json": {"status": "ok"}}]}})
    write("bedrock.jsonl", exchanges)


def langchain_chat(callbacks):
    from langchain.agents import create_agent
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage, HumanMessage
    from langchain_core.utils.function_calling import convert_to_openai_tool

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **_):
            return self.bind(tools=list(map(convert_to_openai_tool, tools)))

    replies = (
        AIMessage(step)
        if isinstance(step, str)
        else AIMessage("", tool_calls=[{"name": step[0], "args": step[1], "id": step[0]}])
        for step in SCRIPT
    )
    agent, messages = create_agent(Model(messages=replies), [find_table, book_table]), []
    for said in TURNS:
        config = {"callbacks": callbacks, "metadata": {"thread_id": "chat-1"}}
        messages = agent.invoke({"messages": [*messages, HumanMessage(said)]}, config)["messages"]
    return messages


def langchain():
    from langchain_core.load import dumpd
    from langchain_core.messages import SystemMessage, messages_to_dict
    from langchain_core.tracers import LangChainTracer
    from langsmith import Client

    runs = {}

    class Recorder(Client):
        """Keeps the runs that would be sent to LangSmith."""

        def create_run(self, **fields):
            runs[fields["id"]] = fields

        def update_run(self, run_id, **fields):
            runs[run_id] |= {key: value for key, value in fields.items() if value}

    with model_server([]) as (url, _):
        tracer = LangChainTracer(client=Recorder(api_url=url, api_key="scripted", auto_batch_tracing=False))
        messages = [SystemMessage(PROMPT), *langchain_chat([tracer])]
    write("langchain-dumpd.jsonl", [dumpd(messages)])
    write("langchain-dicts.jsonl", [messages_to_dict(messages)])
    write("langchain-models.jsonl", [message.model_dump() for message in messages])

    def exported(run):
        fields = {
            key: run.get(key) for key in ("id", "trace_id", "name", "run_type", "start_time", "inputs", "outputs")
        }
        fields["extra"] = {key: run["extra"].get(key) for key in ("metadata", "invocation_params")}
        return json.dumps(fields, default=lambda value: getattr(value, "model_dump", value.__str__)())

    write("langsmith.jsonl", map(exported, reversed(runs.values())))


def langfuse():
    """No Langfuse server ran. The spans are its SDK's, and the observations are made of them with its API's model."""
    from datetime import UTC, datetime

    from langfuse import Langfuse, propagate_attributes
    from langfuse.api import ObservationV2
    from langfuse.langchain import CallbackHandler
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    exporter = InMemorySpanExporter()
    with model_server([]) as (url, _):
        client = Langfuse(public_key="scripted", secret_key="scripted", base_url=url, span_exporter=exporter)

        def observations():
            client.flush()
            spans = exporter.get_finished_spans()
            exporter.clear()
            return [
                ObservationV2(
                    id=f"{span.context.span_id:x}", trace_id=f"{span.context.trace_id:x}", project_id="project",
                    start_time=datetime.fromtimestamp(span.start_time / 1e9, UTC), name=span.name,
                    type=span.attributes["langfuse.observation.type"].upper(),
                    session_id=span.attributes.get("session.id"),
                    input=span.attributes.get("langfuse.observation.input"),
                    output=span.attributes.get("langfuse.observation.output"),
                ).dict()
                for span in reversed(spans)
            ]  # fmt: skip

        with propagate_attributes(session_id="chat-1"):
            langchain_chat([CallbackHandler()])
        write("langfuse-langchain.jsonl", observations())
        from langfuse.openai import OpenAI

        chat_completions(OpenAI)
        write("langfuse-openai.json", [json.dumps({"data": observations()}, indent=1, default=str)])


def pydantic_ai():
    from pydantic_ai import Agent
    from pydantic_ai.capabilities import Instrumentation
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel
    from pydantic_ai.models.instrumented import InstrumentationSettings

    steps, (provider, exporter) = iter(SCRIPT), span_recorder()

    def model(messages, info):
        step = next(steps)
        return ModelResponse([TextPart(step) if isinstance(step, str) else ToolCallPart(*step)])

    traced = Instrumentation(InstrumentationSettings(tracer_provider=provider))
    agent = Agent(FunctionModel(model), tools=[find_table, book_table], capabilities=[traced], name="tables")
    result = agent.run_sync(AGREED, message_history=agent.run_sync(ASKED).all_messages())
    write("pydantic-ai.jsonl", [result.all_messages_json().decode()])
    write("otel-console.json", [span.to_json(indent=1) for span in exporter.get_finished_spans()])
    write("otel-otlp.jsonl", [otlp(exporter.get_finished_spans())])


def openinference():
    from openai import OpenAI
    from openinference.instrumentation.openai import OpenAIInstrumentor

    provider, exporter = span_recorder()
    OpenAIInstrumentor().instrument(tracer_provider=provider)
    chat_completions(OpenAI)
    OpenAIInstrumentor().uninstrument()
    write("otel-openinference.jsonl", [span.to_json(indent=None) for span in exporter.get_finished_spans()])


def claude_code():
    """The hook is on, so the transcript has its refusal. Claude Code's own long texts and the paths are cut."""
    import claude_agent_sdk as sdk

    async def run(_):
        return {"content": [{"type": "text", "text": "ok"}]}

    async def chat(options):
        async with sdk.ClaudeSDKClient(options) as client:
            for said in TURNS:
                await client.query(said)
                async for _ in client.receive_response():
                    pass

    def shortened(value):
        if isinstance(value, dict):
            kept = (
                key for key in value if key not in ("rendered", "params", "usage", "snapshot", "system", "identity")
            )
            return {key: shortened(value[key]) for key in kept}
        if isinstance(value, list):
            return list(map(shortened, value))
        is_long = isinstance(value, str) and len(value) > 60 and "Not run" not in value
        return "…" if is_long else re.sub(r"^/.*", "…", value) if isinstance(value, str) else value

    script = [step if isinstance(step, str) else (f"mcp__tables__{step[0]}", step[1]) for step in SCRIPT]
    hook = {"type": "command", "command": "timereader hook --zone Europe/Berlin"}
    with model_server(script) as (url, _), tempfile.TemporaryDirectory() as home:
        server = sdk.create_sdk_mcp_server("tables", tools=[sdk.tool(name, "", SCHEMA)(run) for name in TOOLS])
        environment = {
            "HOME": home, "CLAUDE_CONFIG_DIR": home, "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "scripted",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }  # fmt: skip
        options = sdk.ClaudeAgentOptions(
            cwd=home, env=environment, system_prompt="You book tables.", tools=[], setting_sources=[],
            mcp_servers={"tables": server}, allowed_tools=["mcp__tables"],
            settings=json.dumps({"hooks": {"PreToolUse": [{"matcher": "mcp__.*", "hooks": [hook]}]}}),
        )  # fmt: skip
        asyncio.run(chat(options))
        (transcript,) = Path(home).glob("projects/*/*.jsonl")
        write("claude-code.jsonl", [shortened(json.loads(line)) for line in transcript.read_text().splitlines()])


# Langfuse goes last, as it patches OpenAI's client for good.
MAKERS = (openai, anthropic, gemini, bedrock, langchain, pydantic_ai, openinference, claude_code, langfuse)

if __name__ == "__main__":
    for make in MAKERS:
        if make.__name__ in sys.argv[1:] or not sys.argv[1:]:
            make()
