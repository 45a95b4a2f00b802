"""A scripted model on this machine, behind OpenAI's Chat Completions API and Anthropic's Messages API."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread


def completion(reply, number):
    if isinstance(reply, str):
        message, reason = {"content": reply}, "stop"
    else:
        function = {"name": reply[0], "arguments": json.dumps(reply[1])}
        message = {"tool_calls": [{"id": f"call_{number}", "type": "function", "function": function}]}
        reason = "tool_calls"
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": reason}
    return {"id": f"chat_{number}", "object": "chat.completion", "created": 0, "model": "scripted", "choices": [choice]}


def message(reply, number):
    if isinstance(reply, str):
        block, reason = {"type": "text", "text": reply}, "end_turn"
    else:
        block, reason = {"type": "tool_use", "id": f"toolu_{number}", "name": reply[0], "input": reply[1]}, "tool_use"
    frame = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    return {**frame, "content": [block], "stop_reason": reason, "usage": {"input_tokens": 0, "output_tokens": 0}}


@contextmanager
def serving(script):
    """Yields its URL and the requests that it gets. `script` holds its replies: text, or a (tool, arguments)."""
    replies, requests = iter(script), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            spelled = completion if self.path.endswith("/chat/completions") else message
            body = json.dumps(spelled(next(replies), len(requests))).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *line):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
