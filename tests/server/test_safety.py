import io
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

from situate import progress
from situate.display.notebook import Hits
from situate.library import uploads
from situate.records import Changes
from situate.server import create_app

NOTE = {"id": "note", "text": "A note."}


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"host": "localhost.example"},
        {"host": "rebound.example@localhost"},
        {"origin": "http://other.example"},
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_change(client, library, headers):
    assert client.get("/api/documents", headers=headers).status_code == 403
    assert client.post("/api/documents", json=NOTE, headers=headers).status_code == 403
    assert not library.documents()


def test_its_own_page_is_served_under_a_strict_policy(client):
    for host in ("localhost:8765", "127.0.0.1", "[::1]:80"):
        assert client.get("/api/documents", headers={"host": host, "origin": f"http://{host}"}).status_code == 200
    policy = client.get("/", headers={"sec-fetch-site": "cross-site"}).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert client.get("/page/main.js").headers["content-type"].startswith("text/javascript")
    assert client.get("/page/..%2Fapp.py").status_code == 404


def test_a_token_guards_every_route(library):
    client = TestClient(create_app(library, token="secret", hosts=["shelf.example"]), base_url="http://shelf.example")
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method in methods:
            for headers in ({}, {"authorization": "Bearer wrong"}):
                assert client.request(method, path, headers=headers).status_code == 401
    bearer = {"authorization": "Bearer secret"}
    assert client.get("/api/documents", headers=bearer).status_code == 200
    assert client.get("/api/documents", headers=bearer | {"host": "other.example"}).status_code == 403


def test_no_route_reaches_a_path_outside_the_library(client, library, tmp_path):
    known = [tmp_path / "shelf" / name for name in ("a.txt", "b.txt")]
    known[0].parent.mkdir()
    for file in known:
        file.write_text(f"The letter in {file.name}.")
    library.index(known)
    library.add("note", "A note.")
    private = tmp_path / "shelf" / "private.txt"
    private.write_text("The password is swordfish.")
    for name in (str(private), f"{known[0]}/../private.txt", str(tmp_path / "she"), "\0"):
        replies = [client.post(f"/api/{r}", json={"question": "password", "paths": [name]}) for r in ("search", "ask")]
        replies += [client.post("/api/search", json={"question": "password", "doc": name})]
        replies += [client.post("/api/table", json={"questions": ["password"], "paths": name})]
        query = {"doc": name, "page": 1, "start": 0, "end": 9}
        replies += [client.get(f"/api/{route}", params=query) for route in ("document", "page", "marks")]
        replies += [client.delete("/api/documents", params={"doc": name})]
        assert [reply.status_code for reply in replies] == [404] * 8
    for paths, found in ((str(tmp_path), known), ([str(known[1])], known[1:])):
        hits = client.post("/api/search", json={"question": "password", "paths": paths, "fast": True}).json()["hits"]
        assert sorted(Path(hit["doc"]) for hit in hits) == found
    assert len(library.documents()) == 3


def test_an_id_that_reads_as_a_path_touches_no_file(client, library, upload):
    doc = upload("kept.txt", "Kept.")
    assert client.post("/api/documents", json=NOTE | {"id": doc}).status_code == 409
    for id in (str(Path(doc).parent), "~nobody-of-this-name"):
        assert client.post("/api/documents", json=NOTE | {"id": id}).status_code == 200
        assert client.delete("/api/documents", params={"doc": id}).json() == {"removed": 1}
    assert doc in [entry.doc for entry in library.documents()]


def test_uploads_stay_in_their_folder_and_never_overwrite(client, upload):
    folder = Path(client.get("/api/status").json()["uploads"])
    names = ["a.txt", "a.txt", "../../a.txt", "..\\a.txt", ".hidden.txt", "NUL.txt", "é" * 300 + ".txt", "b:c?.txt"]
    saved = [Path(upload(name, f"File {number}.")) for number, name in enumerate(names)]
    assert {path.parent for path in saved} == {folder}
    assert [path.read_text() for path in saved] == [f"File {number}." for number in range(len(names))]
    assert [path.name for path in saved[:6]] == [
        "a.txt",
        *(f"a ({n}).txt" for n in (2, 3, 4)),
        "hidden.txt",
        "_NUL.txt",
    ]


def test_equal_names_at_the_same_moment_are_all_kept(library):
    with ThreadPoolExecutor(8) as pool:
        save = uploads.Uploads(library).save
        saved = pool.map(lambda n: save([("a.txt", io.BytesIO(bytes([n])))], folders=False, replace=False), range(32))
        assert [Path(path).read_bytes()[0] for (path,), _ in saved] == list(range(32))


def test_a_body_past_its_limit_gets_413(library, monkeypatch):
    monkeypatch.setenv("SITUATE_MAX_BODY_MB", "1")
    monkeypatch.setenv("SITUATE_MAX_FILE_MB", "2")
    client = TestClient(create_app(library), base_url="http://localhost")
    body = json.dumps(NOTE | {"text": "x" * 2**20}).encode()
    for route in ("/api/documents", "/api/search"):
        for content in (body, iter([body])):  # with a length, and in chunks without one
            reply = client.post(route, content=content, headers={"content-type": "application/json"})
            assert reply.status_code == 413 and "SITUATE_MAX_BODY_MB" in reply.text
    assert client.post("/api/documents", files={"files": ("a.bin", b"x" * 2**21)}).status_code == 200
    reply = client.post("/api/documents", files={"files": ("a.txt", b"x" * 2**22)})
    assert reply.status_code == 413 and "SITUATE_MAX_FILE_MB" in reply.text
    assert not library.documents()


def test_slow_work_shows_its_progress_and_overload_gets_503(serving, library, monkeypatch):
    started, release = threading.Semaphore(0), threading.Event()

    def held(result):
        def work(*_, **__):
            with progress.bar("Embedding", 4) as advance:
                advance(1)
                started.release()
                release.wait(60)
            return result

        return work

    monkeypatch.setattr(library, "add", held(Changes()))
    monkeypatch.setattr(library, "search", held(Hits()))
    with serving(capacity=2) as url, httpx.Client(base_url=url, timeout=60) as client, ThreadPoolExecutor() as pool:
        adding = pool.submit(client.post, "/api/documents", json=NOTE)
        assert started.acquire(timeout=60)
        tasks = client.get("/api/progress").json()["tasks"]
        searching = pool.submit(client.post, "/api/search", json={"question": "x"})
        assert started.acquire(timeout=60)
        refused = client.post("/api/search", json={"question": "x"})
        release.set()
        assert tasks == [{"task": "Embedding", "done": 1, "total": 4, "docs": ["note"]}]
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert adding.result().status_code == searching.result().status_code == 200
        assert client.get("/api/progress").json() == {"tasks": []}


def test_32_clients_search_during_an_update(serving, library):
    versions = [f"The dose is {amount} mg." for amount in (5, 7, 9)]
    library.add("dose", versions[0])
    ready, updated = threading.Barrier(33), threading.Event()

    def search():
        ready.wait()
        replies = []
        while not replies or (not updated.is_set() and len(replies) < 3):
            replies.append(client.post("/api/search", json={"question": "dose", "fast": True}))
        return replies

    with serving() as url, httpx.Client(base_url=url, timeout=120) as client, ThreadPoolExecutor(32) as pool:
        searches = [pool.submit(search) for _ in range(32)]
        ready.wait()
        updates = [client.post("/api/documents", json={"id": "dose", "text": text}) for text in versions[1:]]
        updated.set()
        replies = [reply for done in searches for reply in done.result()]
    assert {reply.status_code for reply in replies + updates} == {200}
    assert all([hit["text"] for hit in reply.json()["hits"]] in [[text] for text in versions] for reply in replies)
