"""A loop on the plain `openai` SDK. The model is a scripted server on this machine."""

from openai import OpenAI
from scripted.bookings import NOW, SCHEMA, SCRIPT, book
from scripted.server import serving

from timereader.integrations import Gate, message_for_model

TOOLS = [{"type": "function", "function": {"name": "book", "parameters": SCHEMA}}]
gate = Gate(zone="Europe/Berlin", now=lambda: NOW)


def respond(client, chat, messages, text):
    """One turn. If a call needs an answer from the person, the model's reply is the question."""
    messages.append({"role": "user", "content": chat.hear_user(text)})
    while True:
        reply = client.chat.completions.create(model="scripted", messages=messages, tools=TOOLS).choices[0].message
        messages.append(reply.model_dump(exclude_none=True))
        chat.hear_reply(reply.content or "")
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            decision = chat.check(gate.tool(call.function.name, SCHEMA), call.function.arguments)
            if decision.action == "run":
                content = chat.hear_result(decision, book(**decision.arguments))
            else:
                content = message_for_model(decision)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": content})


if __name__ == "__main__":
    with serving(SCRIPT) as (url, _):
        print(respond(OpenAI(base_url=url, api_key="unused"), gate.open(), [], "A table tomorrow at 7pm"))
