import json
import os
import signal
import subprocess
import sys
import webbrowser
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

from situate.server import listening


@pytest.fixture(autouse=True)
def no_token_is_set(monkeypatch):
    monkeypatch.delenv("SITUATE_TOKEN", raising=False)


@pytest.fixture
def called(monkeypatch):
    """`serve` ends at once. This calls its application with a token."""
    apps = []
    monkeypatch.setattr(listening.Server, "run", lambda server, _: apps.append(server.config.app))
    return lambda token: TestClient(apps[-1], "http://localhost").get(
        "/api/documents", headers={"authorization": f"Bearer {token}"}
    )


@pytest.mark.skipif(sys.platform == "win32", reason="a child cannot be sent Ctrl-C alone")
def test_it_serves_on_loopback_with_a_token_until_ctrl_c():
    command = [sys.executable, "-m", "situate", "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = json.loads(server.stdout.readline())
            assert said["url"].startswith("http://127.0.0.1:")
            route, bearer = f"{said['url']}api/documents", {"authorization": f"Bearer {said['token']}"}
            assert httpx.get(route, timeout=60).status_code == 401
            assert httpx.get(route, headers=bearer, timeout=60).json() == {"documents": []}
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1]
        finally:
            server.kill()


def test_the_token_is_printed_and_kept_for_its_owner_alone(situate, called):
    file = Path(situate("serve", "--port", 0, "--json").json["token_file"])
    token = file.read_text()
    assert f"/#token={token} " in situate("serve", "--port", 0).out and called(token).status_code == 200
    assert os.name == "nt" or (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    file.unlink()
    situate("serve", "--port", 0)
    assert called(token).status_code == 401


def test_a_token_that_is_set_is_the_only_one_and_is_not_printed(situate, called, monkeypatch):
    kept = situate("serve", "--port", 0, "--json").json["token"]
    monkeypatch.setenv("SITUATE_TOKEN", "my-own")
    assert "my-own" not in situate("serve", "--port", 0).out + situate("serve", "--port", 0, "--json").out
    assert [called(token).status_code for token in ("my-own", kept)] == [200, 401]


def test_what_is_on_the_browsers_command_line_works_once(situate, called, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    token = situate("serve", "--port", 0, "--open", "--json").json["token"]
    ticket = opened[0].partition("#token=")[2]
    assert called(ticket).headers["situate-token"] == token
    assert called(ticket).status_code == 401 and "situate-token" not in called(token).headers


def test_a_port_in_use_is_named(situate):
    with listening.listen("127.0.0.1", 0) as taken:
        result = situate("serve", "--port", taken.getsockname()[1])
    assert result.code == 2 and "another --port" in result.err


def test_the_missing_extra_is_named(situate, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    result = situate("serve")
    assert result.code == 2 and "`server` extra" in result.err
