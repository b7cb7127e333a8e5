"""A short way through the libraries that we stand on. `make lowest` runs it on the oldest that we allow."""

import hashlib
import os
import subprocess
import sys
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import anyio
import numpy as np
import openpyxl
import pytest
from fastapi.testclient import TestClient
from mcp import Client, StdioServerParameters

from situate.embeddings import Embeddings
from situate.models import catalog
from situate.models.encoder import Encoder
from situate.server import create_app

EXAMPLE = Path(__file__).parents[1] / "examples/knee-trial.md"
PDF = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 300 300] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding>>>>>>>> endobj
4 0 obj <</Length 48>> stream
BT /F 12 Tf 50 150 Td (The caf\xe9 is open.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
startxref 0
%%EOF
"""


class Mock(BaseHTTPRequestHandler):
    """A model hub, on which every file holds its own path; and a language model that breaks off."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", self.path.split("/")[-2])
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", str(len(self.path)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.path.encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Length", "9999")
        self.end_headers()
        self.wfile.write(b'data: {"choices": [{"index": 0, "delta": {"content": "At"}}]}\n\n')

    def log_message(self, *_):
        pass


@pytest.fixture
def mock():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mock) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_models_are_downloaded_from_a_hub(tmp_path, mock):
    own = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "SITUATE_MODELS"))}
    own |= {"HF_HOME": str(tmp_path), "HF_ENDPOINT": mock, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    command = [sys.executable, "-m", "situate", "models", "fetch", "--to", tmp_path / "models"]
    done = subprocess.run(command, env=own, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    weights = tmp_path / "models" / catalog.ENCODER.folder_name / "model.safetensors"
    assert weights.read_text() == f"/{catalog.ENCODER.name}/resolve/{catalog.ENCODER.revision}/model.safetensors"


def test_a_question_is_answered_on_the_command_line(situate):
    result = situate("ask", "How many people were randomised?", EXAMPLE)
    assert result.code == 0 and "knee-trial.md" in result.out


def test_the_encoder_is_built_from_its_checkpoint(tmp_path, monkeypatch):
    text = "The ferry leaves at noon."
    cached = Embeddings(calibration=0).encode(text)
    monkeypatch.setenv("SITUATE_CACHE", str(tmp_path))
    assert np.dot(Encoder(None).plain([text])[0], cached) > 0.99


def test_files_are_uploaded_read_and_drawn(library, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["The café is open.", timedelta(hours=30)])
    book.save(tmp_path / "a.xlsx")
    files = {
        "a.pdf": PDF,
        "a.txt": "The café is open.".encode("cp1252"),
        "a.html": b"<p>The caf&eacute; is <b>open</b>.",
        "a.xml": "<article><body><p>The café is open.</p></body></article>".encode(),
        "a.xlsx": (tmp_path / "a.xlsx").read_bytes(),
    }
    with TestClient(create_app(library), base_url="http://localhost") as client:
        assert client.post("/api/documents", files=[("files", file) for file in files.items()]).json()["skipped"] == []
        texts = {name: client.get("/api/document", params={"doc": name}).json()["text"] for name in files}
        assert client.get("/api/page", params={"doc": "a.pdf", "page": 1}).content.startswith(b"\x89PNG")
    assert all("The café is open." in text for text in texts.values()), texts
    assert "30:00" in texts["a.xlsx"]


def test_an_agent_calls_a_tool(library):
    async def call(*arguments):
        server = StdioServerParameters(command=sys.executable, args=["-m", "situate", "mcp"], env=dict(os.environ))
        async with Client(server) as client:
            return [await client.call_tool("read", given) for given in arguments]

    library.add("ferry", "It leaves at noon.")
    read, refused = anyio.run(call, {"doc": "ferry"}, {"doc": "lost"})
    assert read.structured_content["text"] == "It leaves at noon."
    assert refused.is_error and "lost is no document" in refused.content[0].text


def test_a_language_model_that_breaks_off_gets_one_line(situate, library, mock):
    library.add("ferry", "The ferry leaves at noon.")
    result = situate("ask", "When does the ferry leave?", "--llm", mock, "--llm-model", "small")
    assert result.code == 2 and "broke off" in result.err
