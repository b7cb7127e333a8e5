"""An OpenAI-compatible server that plays a script."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    """Plays the server's script: a text to stream, or a function that fails in some way. The last one repeats."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, **body})
        step = self.server.script[min(len(self.server.requests), len(self.server.script)) - 1]
        step(self) if callable(step) else self.stream(step)

    def do_GET(self):
        self.start(200, {"Content-Type": "application/json"})
        self.wfile.write(json.dumps({"data": [{"id": "small"}, {"id": "large:latest"}]}).encode())

    def stream(self, text, ending="stop", tokens=None, field="content", **headers):
        self.start(200, {"Content-Type": "text/event-stream", **headers})
        for content, reason in [(text[:5], None), (text[5:], None), (None, ending)]:
            chunk = {"model": "small", "choices": [{"index": 0, "delta": {field: content}, "finish_reason": reason}]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        if tokens and self.server.requests[-1].get("stream_options", {}).get("include_usage"):
            self.wfile.write(f"data: {json.dumps({'choices': [], 'usage': {'prompt_tokens': tokens}})}\n\n".encode())

    def start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


def failure(status, message, **headers):
    def step(handler):
        handler.start(status, {"Content-Type": "application/json", "Retry-After": "0", **headers})
        handler.wfile.write(json.dumps({"error": {"message": message}}).encode())

    return step


TOO_LONG = failure(400, "This model's maximum context length is 512 tokens.")


@contextmanager
def scripted():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.url, mock.requests, mock.over = f"http://127.0.0.1:{mock.server_port}", [], threading.Event()
        threading.Thread(target=mock.serve_forever, args=(0.01,)).start()
        try:
            yield mock
        finally:
            mock.over.set()
            mock.shutdown()
