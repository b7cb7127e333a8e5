import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pypdfium2
import pytest
from PIL import Image
from server import samples

from situate.embeddings import Embeddings

LAMP = "What did the lamp burn?"


def test_search_and_ask_give_what_the_command_line_gives(client, upload, situate):
    upload("story.md", samples.STORY)
    for command in ("search", "ask"):
        reply = client.post(f"/api/{command}", json={"question": LAMP, "k": 2}).json()
        assert reply == situate(command, LAMP, "-k", 2, "--json").json
        assert samples.LAMP in reply["hits"][0]["text"]
    assert situate("status", "--json").json.items() <= client.get("/api/status").json().items()


def test_a_text_is_added_filtered_replaced_and_removed(client):
    def add(id, text, **metadata):
        return client.post("/api/documents", json={"id": id, "text": text, "metadata": metadata}).json()

    def search(**options):
        return client.post("/api/search", json={"question": "dose", "fast": True, **options}).json()

    assert add("a", "The dose is 5 mg.", ward=1)["added"] == add("b", "The dose is 7 mg.", ward=2)["added"] == 1
    assert add("a", "The dose is 9 mg.", ward=1)["updated"] == 1
    for where in ({"ward": 1}, "ward<2", ["ward=1"]):
        assert [(h["text"], h["metadata"]) for h in search(where=where)["hits"]] == [("The dose is 9 mg.", {"ward": 1})]
    assert {r["doc"]: len(r["hits"]) for r in search(each=True, k=1)["results"]} == {"a": 1, "b": 1}
    assert client.delete("/api/documents", params={"doc": "a"}).json() == {"removed": 1}
    assert [entry["doc"] for entry in client.get("/api/documents").json()["documents"]] == ["b"]


def test_removing_deletes_an_upload_and_no_other_file(client, upload, library, tmp_path):
    own = tmp_path / "own.txt"
    own.write_text("Mine.")
    library.index(own)
    copy = upload("copy.txt", "A copy.")
    for doc in (copy, "own.txt"):
        assert client.delete("/api/documents", params={"doc": doc}).json() == {"removed": 1}
    assert own.exists() and not Path(copy).exists()


def test_files_that_cannot_be_read_are_named(client):
    files = [("files", ("old.doc", b"x")), ("files", ("torn.pdf", b"%PDF-1.4")), ("files", ("good.txt", b"Fine."))]
    changes = client.post("/api/documents", files=files).json()
    assert changes["added"] == 1
    assert [Path(skip["doc"]).name for skip in changes["skipped"]] == ["old.doc", "torn.pdf"]
    answers = client.post("/api/ask", json={"question": LAMP, "each": True, "where": "type=pdf"}).json()["results"]
    assert [(Path(answer["doc"]).name, answer["status"]) for answer in answers] == [("torn.pdf", "unreadable")]


def test_marks_lie_on_the_words_and_a_bookmark_binds_every_route(client, upload):
    doc = upload("report.pdf", samples.report())

    def get(route, **query):
        return client.get(f"/api/{route}", params={"doc": doc, **query})

    text = get("document").json()["text"]
    start, ending = text.index(samples.SURVIVED), text.index(samples.ENDING)
    marks = get("marks", start=start, end=start + len(samples.SURVIVED)).json()["marks"]
    page = pypdfium2.PdfDocument(doc)[1]
    words, (width, height) = page.get_textpage(), page.get_size()
    boxes = [(m["left"], 1 - m["top"] - m["height"], m["left"] + m["width"], 1 - m["top"]) for m in marks]
    under = [words.get_text_bounded(a * width, b * height, c * width, d * height) for a, b, c, d in boxes]
    page.pdf.close()
    assert {mark["page"] for mark in marks} == {2}
    assert " ".join(under).strip(" .").split() == samples.SURVIVED.strip(".").split()
    assert Image.open(io.BytesIO(get("page", page=3, width=200).content)).width == 200

    for place, pictures in (("page:2", 2), (f"char:{start}", 1)):
        assert client.put("/api/bookmark", json={"doc": doc, "place": place}).status_code == 200
        assert [get("page", page=n, width=16).status_code == 200 for n in (1, 2, 3)] == [True, pictures == 2, False]
        assert get("marks", start=ending, end=ending + 40).json() == {"marks": []}
        search = client.post("/api/search", json={"question": "What broke the fence?", "fast": True, "until": "100%"})
        for reply in (get("document"), get("document", start=ending, end=len(text)), search):
            assert reply.status_code == 200 and "boar" not in reply.text and "Discussion" not in reply.text
    client.put("/api/bookmark", json={"doc": doc, "place": None})
    assert get("document", start=ending).json()["text"] == text[ending:]


def test_a_table_is_json_or_a_sheet_in_which_nothing_is_a_formula(client, library):
    library.add("=1+1", samples.LAMP)
    asked = {"questions": [LAMP]}
    cells = client.post("/api/table", json=asked).json()["cells"]
    table = client.post("/api/table", json=asked | {"format": "csv"}).content
    assert table == client.post("/api/export", json={"cells": cells}).content
    (row,) = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    assert (row["file"], row["question"], row["status"]) == ("'=1+1", LAMP, cells[0]["answer"]["status"])
    book = client.post("/api/export", json={"cells": cells, "format": "xlsx"}).content
    cell = openpyxl.load_workbook(io.BytesIO(book)).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_ledger_takes_today_and_runs_its_program_again(client, upload):
    text, cents = samples.ledger(3)
    upload("home.beancount", text)
    asked = {"question": "How much did I spend on groceries last month?", "today": "2024-03-20"}
    answer = client.post("/api/ask", json=asked).json()
    assert answer["value"] == {"amounts": {"EUR": f"{cents[1] / 100:.2f}"}}
    again = client.post("/api/ask", json={"question": "Again?", "program": answer["program"]}).json()
    assert again["value"] == answer["value"]


def test_the_openai_client_gets_the_encoders_vectors(serving):
    import openai

    texts = ["A lighthouse.", "灯台 🌊"]
    with serving(token="secret") as url, openai.OpenAI(base_url=f"{url}/v1", api_key="secret") as api:
        for options in ({}, {"encoding_format": "float"}):  # left to itself, the client asks for base64
            reply = api.embeddings.create(model="any", input=texts, **options)
            np.testing.assert_allclose([row.embedding for row in reply.data], Embeddings().encode(texts), atol=1e-6)
        assert reply.usage.total_tokens > len(texts)
        with pytest.raises(openai.BadRequestError, match="384 dimensions"):
            api.embeddings.create(model="any", input="x", dimensions=3)


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ('{"question": " "}', 400, "empty"),
        ('{"question": "x", "k": 0}', 422, "k: "),
        ('{"question": "x", "llm": "elsewhere"}', 422, "llm: "),
        ('{"question": "x", "where": "year>soon"}', 400, "no condition"),
        ('{"question": "x", "doc": "\\ud800"}', 422, "doc: "),
        ('{"question": ', 422, "JSON"),
        ("[" * 100_000, 400, "body"),
    ],
    ids=range(7),
)
def test_bad_requests_get_one_line(client, body, status, words):
    response = client.post("/api/ask", content=body, headers={"content-type": "application/json"})
    message = response.json()["error"]["message"]
    assert response.status_code == status and words in message and "\n" not in message
