"""Downloads, from a mock of the hub on loopback."""

import hashlib
import os
import random
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
from huggingface_hub import constants

from situate import progress
from situate.errors import SituateError
from situate.models import catalog

MODEL = catalog.Model("reader", "some/model", "a" * 40, 1)
WEIGHTS = random.Random(0).randbytes(300_000)


class Hub(BaseHTTPRequestHandler):
    """Announces Xet, as the hub does. Each of the server's `cuts` ends one reply after that many bytes."""

    def do_HEAD(self):
        etag = hashlib.sha256(WEIGHTS).hexdigest()
        linked = {"X-Linked-Etag": f'"{etag}"', "X-Linked-Size": len(WEIGHTS), "X-Xet-Hash": "b" * 64}
        self.reply(200, {"X-Repo-Commit": MODEL.revision, "Content-Length": len(WEIGHTS)} | linked)

    def do_GET(self):
        if self.path != "/stored":
            return self.reply(302, {"Location": "/stored", "Content-Length": 0})
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.has_ranges else 0
        self.server.starts.append(start)
        self.reply(206 if start else 200, {"Content-Length": len(WEIGHTS) - start})
        self.wfile.write(WEIGHTS[start:][: self.server.cuts.pop(0) if self.server.cuts else None])

    def reply(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.upper().endswith("_PROXY") or name == "SITUATE_MODELS"]:
        monkeypatch.delenv(name)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.starts, server.cuts, server.has_ranges = [], [], True
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        huggingface_hub.close_session()
        yield server
        huggingface_hub.close_session()
        server.shutdown()


def fetch():
    return catalog.fetch(MODEL, "model.safetensors")


@pytest.fixture
def stopped(hub):
    """The connection broke twice, and then brought nothing."""
    hub.cuts = [100_000, 50_000, 0]
    with pytest.raises(SituateError, match="check the connection"):
        fetch()
    assert hub.starts == [0, 100_000, 150_000] and not catalog.locate(MODEL, "model.safetensors")
    hub.starts.clear()


def test_a_stopped_download_resumes_and_each_byte_counts_once(hub, stopped):
    totals, steps = [], []

    @contextmanager
    def display(_, total):
        totals.append(total)
        yield steps.append

    with progress.shown_by(display):
        assert fetch().read_bytes() == WEIGHTS
    assert hub.starts == totals == [sum(steps)] == [150_000]
    found = huggingface_hub.hf_hub_download(MODEL.name, "model.safetensors", revision=MODEL.revision)
    assert found == str(fetch()) and len(hub.starts) == 1


def test_a_spoilt_part_is_fetched_again(hub, stopped, tmp_path):
    next(tmp_path.rglob("*.incomplete")).write_bytes(bytes(150_000))
    assert fetch().read_bytes() == WEIGHTS and hub.starts == [150_000, 0]


def test_a_server_without_ranges_gives_the_file_once(hub, stopped):
    hub.has_ranges = False
    assert fetch().read_bytes() == WEIGHTS and hub.starts == [0]


@pytest.mark.parametrize(("scheme", "cure"), [("socks5", "pip install socksio"), ("socks", "must start with")])
def test_a_proxy_that_cannot_be_used_is_named(hub, monkeypatch, scheme, cure):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{hub.server_port}")
    with pytest.raises(SituateError, match=cure):
        fetch()
