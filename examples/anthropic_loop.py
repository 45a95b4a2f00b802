"""A loop on the plain `anthropic` SDK. The model is a scripted server on this machine."""

from anthropic import Anthropic
from scripted.bookings import NOW, SCHEMA, SCRIPT, book
from scripted.server import serving

from timereader.integrations import Gate, message_for_model

TOOLS = [{"name": "book", "input_schema": SCHEMA}]
gate = Gate(zone="Europe/Berlin", now=lambda: NOW)


def respond(client, chat, messages, text):
    """One turn. If a call needs an answer from the person, the model's reply is the question."""
    messages.append({"role": "user", "content": chat.hear_user(text)})
    while True:
        blocks = client.messages.create(model="scripted", max_tokens=1024, messages=messages, tools=TOOLS).content
        messages.append({"role": "assistant", "content": blocks})
        reply = "\n".join(block.text for block in blocks if block.type == "text")
        chat.hear_reply(reply)
        results = [result_of(chat, block) for block in blocks if block.type == "tool_use"]
        if not results:
            return reply
        messages.append({"role": "user", "content": results})


def result_of(chat, call):
    decision = chat.check(gate.tool(call.name, SCHEMA), call.input)
    is_held = decision.action != "run"
    content = message_for_model(decision) if is_held else chat.hear_result(decision, book(**decision.arguments))
    return {"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": is_held}


if __name__ == "__main__":
    with serving(SCRIPT) as (url, _):
        print(respond(Anthropic(base_url=url, api_key="unused"), gate.open(), [], "A table tomorrow at 7pm"))
