import json
import signal
import subprocess
import sys

import httpx
import pytest

from situate.server import listening


@pytest.mark.skipif(sys.platform == "win32", reason="a child cannot be sent Ctrl-C alone")
def test_it_serves_on_loopback_until_ctrl_c():
    command = [sys.executable, "-m", "situate", "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            assert url.startswith("http://127.0.0.1:")
            assert httpx.get(f"{url}api/documents", timeout=60).json() == {"documents": []}
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1]
        finally:
            server.kill()


@pytest.mark.parametrize("options", [("--host", "0.0.0.0"), ("--host", ""), ("--allow-host", "shelf.example")])
def test_another_address_needs_a_token(situate, monkeypatch, options):
    monkeypatch.delenv("SITUATE_TOKEN", raising=False)
    monkeypatch.setattr(listening, "listen", lambda *_: pytest.fail("it listened"))
    result = situate("serve", *options)
    assert result.code == 2 and "SITUATE_TOKEN" in result.err


def test_a_port_in_use_is_named(situate):
    with listening.listen("127.0.0.1", 0) as taken:
        result = situate("serve", "--port", taken.getsockname()[1])
    assert result.code == 2 and "another --port" in result.err


def test_the_missing_extra_is_named(situate, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    result = situate("serve")
    assert result.code == 2 and "`server` extra" in result.err
