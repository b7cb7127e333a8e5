import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

REPLIES = {"kind": "3", "harsh": "<think>3 or 1?</think> Grade: 2.", "vague": "It is hard to say.", "wild": "10"}


@pytest.fixture
def endpoint(monkeypatch):
    """A chat endpoint on loopback, and the requests that it got."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(body | {"key": self.headers["Authorization"]})
            self.send_response(200 if body["model"] in REPLIES else 404)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": REPLIES.get(body["model"])}}]}).encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"url=http://127.0.0.1:{server.server_port}/v1", requests
        server.shutdown()


def judged(situate, beir, *jurors):
    return situate("eval", beir, "--compare", "terms", "--sample", 1, "--json", *(f"--jury={own}" for own in jurors))


def test_the_grade_is_the_mean_of_the_jurors_that_gave_one(situate, beir, endpoint):
    url, requests = endpoint
    result = judged(situate, beir, *(f"{url},model={model}" for model in REPLIES))
    assert result.json["measures"]["jury"] == 2.5 and "vague" in result.err and "wild" in result.err
    case = json.loads(requests[0]["messages"][1]["content"])
    assert case["reference"][-1] in case["result"] and case["question"].endswith("?")


def test_a_key_goes_only_to_the_juror_that_names_it(situate, beir, endpoint, monkeypatch):
    url, requests = endpoint
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    judged(situate, beir, f"{url},model=kind", f"{url},model=kind,key=OPENAI_API_KEY")
    assert [request["key"] for request in requests] == ["Bearer none", "Bearer made-up"]


def test_a_juror_that_fails_is_named(situate, beir, endpoint):
    result = judged(situate, beir, f"{endpoint[0]},model=absent")
    assert result.code == 2 and "absent" in result.err and result.err.count("\n") == 1
