"""One short chat, and a server on loopback that plays its model in five providers' APIs."""

import json
import threading
import time
from contextlib import contextmanager
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zoneinfo import ZoneInfo

NOW = datetime.now(ZoneInfo("Europe/Berlin")).replace(microsecond=0)
PROMPT = f"You book tables. Today is {NOW:%A, %B} {NOW.day}, {NOW.year}."
ASKED, FREE, AGREED, BOOKED = "Is a table free tomorrow at 7pm?", "It is. Shall I book it?", "Yes, please", "Booked."
SCHEMA = {"type": "object", "properties": {"start": {"type": "string", "description": "ISO 8601"}}}
TOOLS = ("find_table", "book_table")


def evening(days):
    return {"start": (NOW + timedelta(days=days)).replace(hour=19, minute=0, second=0).isoformat()}


# The search is right, and the booking is a week late.
SCRIPT = [("find_table", evening(1)), FREE, ("book_table", evening(8)), BOOKED]


def chat_completion(step, number):
    message = {"role": "assistant", "content": step}
    if isinstance(step, tuple):
        function = {"name": step[0], "arguments": json.dumps(step[1])}
        message |= {"content": None, "tool_calls": [{"id": f"call_{number}", "type": "function", "function": function}]}
    choices = [{"index": 0, "finish_reason": "stop", "message": message}]
    return {
        "id": f"chat_{number}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": "m",
        "choices": choices,
    }


def response(step, number):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    if isinstance(step, tuple):
        item = {"type": "function_call", "call_id": f"call_{number}", "name": step[0], "arguments": json.dumps(step[1])}
    return {"id": f"resp_{number}", "object": "response", "created_at": int(time.time()), "output": [item]}


def message(step, number):
    block = {"type": "text", "text": step}
    if isinstance(step, tuple):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step[0], "input": step[1]}
    return {
        "id": f"msg_{number}", "type": "message", "role": "assistant", "model": "m", "content": [block],
        "stop_reason": "tool_use" if isinstance(step, tuple) else "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }  # fmt: skip


def message_stream(whole):
    (block,) = whole["content"]
    if block["type"] == "text":
        opened, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        opened, delta = block | {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    events = [
        {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": opened},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": {"output_tokens": 1}},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def generated_content(step, number):
    part = {"functionCall": {"name": step[0], "args": step[1]}} if isinstance(step, tuple) else {"text": step}
    return {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


def converse(step, number):
    block = {"text": step}
    if isinstance(step, tuple):
        block = {"toolUse": {"toolUseId": f"tooluse_{number}", "name": step[0], "input": step[1]}}
    return {"output": {"message": {"role": "assistant", "content": [block]}}, "stopReason": "end_turn"}


APIS = {
    "/chat/completions": chat_completion, "/responses": response, "/messages": message,
    ":generateContent": generated_content, "/converse": converse,
}  # fmt: skip


@contextmanager
def model_server(script=SCRIPT):
    """Yields its URL, and the list of its requests with their responses."""
    exchanges = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            api = next((api for end, api in APIS.items() if self.path.partition("?")[0].endswith(end)), None)
            if api is None or len(exchanges) == len(script):
                return self.send_error(404)
            reply = api(script[len(exchanges)], len(exchanges))
            exchanges.append({"request": request, "response": reply})
            body = (message_stream(reply) if request.get("stream") else json.dumps(reply)).encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream" if request.get("stream") else "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", exchanges
        server.shutdown()
