import threading
import time

import pytest

from situate import Library
from situate.review import solvers

POWER = {"_id": "power", "text": "Describe what turns the mill."}
WIND = "The mill is turned by the west wind."


@pytest.fixture
def mills(client, upload):
    upload("ash.md", b"# Ash Mill\n\nThe wheel is turned by the river Ash.")
    upload("beck.md", f"# Beck Mill\n\n{WIND}".encode())
    assert client.post("/api/reviews", json={"name": "Mühlen 1"}).status_code == 200
    client.post("/api/reviews/Mühlen 1/rows", json={})
    client.post("/api/reviews/Mühlen 1/columns", json={"columns": [POWER]})
    yield "/api/reviews/Mühlen 1"
    settled(client, "/api/reviews/Mühlen 1")


def settled(client, url, since=0):
    while (table := client.get(url, params={"since": since}).json())["progress"]["filling"]:
        time.sleep(0.05)
    return table


def test_a_check_is_saved_while_its_column_is_still_being_redone(client, mills, monkeypatch):
    table = settled(client, mills)
    assert [(row["name"], cell["status"]) for row, cell in zip(table["rows"], table["cells"], strict=True)] == [
        ("ash.md", "answered"),
        ("beck.md", "answered"),
    ]
    go_on, solve = threading.Event(), solvers.solve
    monkeypatch.setattr(solvers, "solve", lambda *arguments: go_on.wait() and solve(*arguments))
    try:
        cell = client.get(f"{mills}/cell", params={"row": 2, "column": "power"}).json()
        check = {"row": 2, "column": "power", "answer": "wind", "quote": cell["quote"]["text"]}
        assert client.post(f"{mills}/checks", json=check).json()["quote"]["text"] == WIND
        news = client.get(mills, params={"since": table["version"]}).json()
    finally:
        go_on.set()
    assert (news["rows"], news["progress"]["filling"], news["counts"]["due"]) == (None, True, 1)
    assert [(cell["row"], cell["text"], cell["checked"]) for cell in news["cells"]] == [(2, "wind", True)]
    assert [cell["row"] for cell in settled(client, mills, news["version"])["cells"]] == [1]
    assert [cell["row"] for cell in client.get(f"{mills}/queue").json()["cells"]] == [1]
    exported = client.get(f"{mills}/export", params={"format": "csv"})
    assert exported.text.splitlines()[2] == "beck.md,Beck Mill,wind,checked"
    assert client.post(f"{mills}/undo", json={}).json()["text"] == WIND


def test_a_client_names_no_file_outside_the_library(client, mills, tmp_path):
    (secret := tmp_path / "secret.md").write_text("The code is 4417.")
    assert client.post(f"{mills}/rows", json={"paths": str(secret)}).status_code == 404
    cited = client.post(
        f"{mills}/rows", json={"bibliography": f"TY  - JOUR\nTI  - Safe\nL1  - {secret}\nER  - "}
    ).json()
    assert (len(cited["rows"]), cited["skipped"][0]["doc"]) == (2, "Safe")
    for name, status in ("../out", 400), ("nul", 400), ("mühlen 1", 409):
        assert client.post("/api/reviews", json={"name": name}).status_code == status
    assert client.get("/api/reviews/other").status_code == 404
    assert [(own["name"], own["rows"]) for own in client.get("/api/reviews").json()["reviews"]] == [("Mühlen 1", 2)]


def test_a_merged_copy_makes_the_server_read_no_file(client, library, tmp_path):
    (private := tmp_path / "private.txt").write_text("The key is under the mat.")
    theirs = Library(tmp_path / "their.sqlite").review(tmp_path / "theirs.review")
    theirs.add(private)
    theirs.add_columns(["Where?"])
    theirs.check(private, "Where?", "outside")
    client.post("/api/reviews", json={"name": "keys"})
    for new in (1, 0):
        table = client.post("/api/reviews/keys/merge", files={"file": theirs.file.read_bytes()}).json()
        assert table["merged"] == new and [(row["name"], row["missing"]) for row in table["rows"]] == [
            (private.name, True)
        ]
    assert not library.documents()
    library.index(private)
    (row,) = client.post("/api/reviews/keys/rows", json={}).json()["rows"]
    assert (row["doc"], row["missing"]) == (str(private), False)
