"""A client that leaves, or stalls, keeps nobody else waiting."""

import asyncio
import json
import socket
import threading
import time
from contextlib import ExitStack

import httpx
import pytest

from situate import Answer
from situate.server import bodies, work


def post(url, path, body, length=None):
    """An open connection, on which a request has been sent."""
    client = socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=60)
    head = f"POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
    client.sendall(f"{head}content-length: {length or len(body)}\r\n\r\n{body}".encode())
    return client


def test_half_sent_bodies_hold_no_place(serving):
    with serving(capacity=2) as url, ExitStack() as stack:
        halves = [stack.enter_context(post(url, "/api/export", '{"cells"', 13)) for _ in range(5)]
        assert [httpx.get(f"{url}/api/documents", timeout=60).status_code for _ in range(3)] == [200] * 3
        halves[0].sendall(b": []}")
        assert halves[0].recv(1000).startswith(b"HTTP/1.1 200")


def test_a_body_that_stalls_is_cut_off(serving, monkeypatch):
    monkeypatch.setattr(bodies, "PATIENCE", 0.2)
    with serving(capacity=1) as url, post(url, "/api/search", " " * (bodies.SMALL + 1), 10**6) as client:
        assert client.makefile("rb").read().startswith(b"HTTP/1.1 408")
        assert httpx.get(f"{url}/api/documents", timeout=60).status_code == 200


@pytest.mark.parametrize(
    ("path", "body"), [("/api/table", {"questions": ["Who?"]}), ("/api/ask", {"question": "Who?", "each": True})]
)
def test_work_ends_when_its_client_has_gone(serving, library, monkeypatch, path, body):
    for name in "abc":
        library.add(name, "")
    asked, started, noticed = [], threading.Event(), threading.Semaphore(0)

    async def receive(request):
        if (message := await request._receive())["type"] == "http.disconnect":
            asyncio.get_running_loop().call_soon(noticed.release)
        return message

    def ask(question, **_):
        asked.append(question)
        started.set()
        assert all(noticed.acquire(timeout=60) for _ in range(2))
        return Answer("not_found")

    monkeypatch.setattr(work.Request, "receive", receive)
    monkeypatch.setattr(work, "ASKING_THREADS", 1)
    monkeypatch.setattr(library, "ask", ask)
    with serving() as url:
        with post(url, path, json.dumps(body)):
            assert started.wait(60)
            with post(url, "/api/ask", '{"question": "And this one waits its turn?"}'):
                httpx.get(f"{url}/api/progress")
        while httpx.get(f"{url}/api/progress").json()["tasks"]:
            time.sleep(0.02)
    assert asked == ["Who?"]
