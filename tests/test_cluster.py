"""Indexing and reviews on a real Dask scheduler with two worker processes, all on loopback."""

import json
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from distributed import Client

from situate import Library
from situate.index import embedding
from situate.index.writer import Writer
from situate.review.file import Change


@pytest.fixture
def cluster(tmp_path):
    def start(role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--host", "127.0.0.1", "--no-dashboard"]
        common = ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", str(tmp_path / "scheduler.json")]
        return subprocess.Popen([*command, *common, *options], cwd=tmp_path, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def contents(file):
    queries = [
        "SELECT path, parser, documents, skipped, fault, checksum FROM files",
        "SELECT doc, title, about, embedded, text FROM documents JOIN texts ON id = document ORDER BY id",
        "SELECT * FROM passages",
        "SELECT * FROM postings",
        "SELECT * FROM vectors ORDER BY key",
    ]
    with closing(sqlite3.connect(file)) as db:
        return [db.execute(query).fetchall() for query in queries]


def test_with_a_worker_killed_midway_the_index_equals_a_local_one(cluster, situate, library, tmp_path, monkeypatch):
    client, workers = cluster
    (folder := tmp_path / "docs").mkdir()
    for n in range(12):
        (folder / f"{n}.md").write_text(f"# Lock {n}\n\nLock {n} lifts boats by {n + 2} feet.\n\n## Gates\n\nOak, {n}.")
    (folder / "corpus.jsonl").write_text("\n".join(json.dumps({"_id": n, "text": f"Weir {n}."}) for n in range(4)))
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    batches, put = [], Writer.put_vectors

    def killing(self, vectors, *encoders):
        batches.append(len(vectors))
        if len(batches) == 2:
            workers[0].kill()
        put(self, vectors, *encoders)

    with monkeypatch.context() as patch:
        patch.setattr(embedding, "BATCH", 2)
        patch.setattr(Writer, "put_vectors", killing)
        patch.setattr("situate.index.parsers.parse", lambda *_: pytest.fail("parsed here"))
        patch.setattr("situate.models.encoder.Encoder.passages", lambda *_: pytest.fail("embedded here"))
        result = situate("index", folder, "--scheduler", client.scheduler.address, "--json")

    assert (result.code, result.json["added"], len(result.json["skipped"])) == (0, 16, 1)
    assert len(batches) > 10 and len(client.nthreads()) == 1
    local = Library(tmp_path / "local.sqlite")
    local.index(folder)
    assert contents(library.file) == contents(local.file)


def test_with_a_worker_killed_midway_a_review_equals_a_local_one(cluster, situate, tmp_path, monkeypatch):
    client, workers = cluster
    (folder := tmp_path / "docs").mkdir()
    for n in range(8):
        text = f"# Lock {n}\n\nIt was built to carry coal.\n\n## Gates\n\nThe gates are of oak, hung in {1790 + n}."
        (folder / f"{n}.md").write_text(text)
    (form := tmp_path / "form.jsonl").write_text('{"_id": "gates", "text": "Describe the gaets."}')
    check = {"doc": "0.md", "column": "gates", "answer": "oak", "quote": "The gates are of oak"}
    (checks := tmp_path / "checks.jsonl").write_text(json.dumps(check))
    options, stored, put = (folder, "--queries", form, "--check", checks, "--json"), [], Change.put_answer

    def killing(*arguments):
        stored.append(put(*arguments))
        if len(stored) == 2:
            workers[0].kill()

    with monkeypatch.context() as patch:
        patch.setattr(Change, "put_answer", killing)
        patch.setattr("situate.review.solvers.solve", lambda *_: pytest.fail("answered here"))
        patch.setattr("situate.models.encoder.Encoder.passages", lambda *_: pytest.fail("embedded here"))
        cells = situate("review", tmp_path / "far.review", *options, "--scheduler", client.scheduler.address).lines

    local = situate("review", tmp_path / "near.review", *options, "--index", tmp_path / "local.sqlite").lines
    assert len(stored) == 8 and len(client.nthreads()) == 1
    assert [cell | {"checks": None} for cell in cells] == [cell | {"checks": None} for cell in local]


def test_no_scheduler_is_one_line(situate, tmp_path, monkeypatch):
    monkeypatch.setattr("situate.index.cluster.CONNECTING", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        result = situate("index", tmp_path, "--scheduler", f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")
    assert (result.code, len(result.err.splitlines())) == (2, 1) and "dask scheduler" in result.err
