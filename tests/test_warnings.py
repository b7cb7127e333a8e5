"""Every warning is on the result, each time, on every interface."""

import csv
import logging

import pytest
from fastapi.testclient import TestClient

from situate.langchain import SituateRetriever
from situate.mcp.tools import Tools
from situate.server import create_app

READ = "# One\n\nThe lighthouse was painted in spring.\n\n"
UNREAD = "# Two\n\nThe smuggler hid the brandy in the belfry.\n"
SLIP, ELSEWHERE = "When was the lighthuose painted?", "How do black holes evaporate?"


@pytest.fixture
def folder(tmp_path, library):
    (folder := tmp_path / "docs").mkdir()
    (folder / "story.md").write_text(READ + UNREAD)
    library.index(folder)
    return folder


def test_every_interface_has_them_every_time(library, folder, situate, tmp_path):
    (folder / "cut.pdf").write_text("%PDF-1.4 and no more")
    (lost := folder / "lost.md").write_text("# Start\n\nRain fell.")
    library.index(folder)
    library.bookmark("lost.md", "section:Start")
    lost.write_text("Snow lay on the hills.")
    library.index(folder)

    app, tools = create_app(library, token="key"), Tools(library)
    with TestClient(app, base_url="http://localhost", headers={"authorization": "Bearer key"}) as client:
        told = [client.post(f"/api/{route}", json={"question": SLIP}).json()["warnings"] for route in ("search", "ask")]
        told += [client.post("/api/search", json={"question": SLIP, "doc": "story.md", "each": True}).json()]
    assert "lighthuose" in told.pop()["results"][0]["warnings"][0]
    told += [library.search(SLIP).warnings, library.ask(SLIP).warnings, library.search(SLIP)._repr_html_()]
    told += [tools.search(SLIP)["warnings"], tools.search(SLIP, each=True)["warnings"], tools.ask(SLIP)["warnings"]]
    told += [SituateRetriever(library=library).invoke(SLIP)[0].metadata["warnings"]]
    for command in "search", "ask":
        text, record = situate(command, SLIP), situate(command, SLIP, "--json")
        told += [text.out, record.json["warnings"]]
        assert text.err == record.err == ""
    situate("ask", SLIP, "--out", tmp_path / "answers.csv")
    (row,) = csv.DictReader((tmp_path / "answers.csv").read_text("utf-8-sig").splitlines())
    for warnings in map(str, [*told, row["reason"]]):
        assert [warnings.count(words) for words in ("is read as", "cut.pdf", "bookmark is lost")] == [1, 1, 1], warnings
    assert "bookmark is lost" in tools.read("lost.md")["warnings"][0]


def test_a_clean_result_has_none(library, folder):
    library.bookmark("story.md", "section:One")
    question = "When was the lighthouse painted?"
    assert library.search(question).to_dict().keys() == {"hits"} and library.ask(question).warnings == ()


def test_the_log_has_each_once(library, folder, caplog):
    with caplog.at_level(logging.WARNING):
        assert library.search(SLIP, fast=True).warnings == library.search(SLIP, fast=True).warnings
    assert caplog.text.count("is read as") == 1


def test_a_total_names_a_file_that_it_lacks(library, tmp_path):
    (tmp_path / "may.csv").write_text("item,cost\nrope,3\ntar,4\n")
    (tmp_path / "june.xlsx").write_text("cut short")
    for paths in tmp_path, ():
        answer = library.ask("total cost", paths=paths)
        assert answer.value == {"number": "7"} and "june.xlsx" in answer.warnings[0]


def test_a_miss_says_what_a_filter_left_out(library, folder):
    library.add("memo", "Black holes evaporate by Hawking radiation.", {"ward": 2})
    for result in library.ask(ELSEWHERE, where="type=md"), library.search(ELSEWHERE, where="type=md"):
        assert result.warnings == ("the filter type=md left out 1 of 2 documents (memo)",)


def test_a_miss_says_the_same_of_a_bookmark_whatever_lies_past_it(library, folder):
    told = ("what lies past a bookmark was not read (story.md after 47%)",)
    assert library.search(ELSEWHERE, until="section:One").warnings == told
    library.bookmark("story.md", "section:One")
    for question in ELSEWHERE, "Where did the smugler hide the brandy?":
        assert library.ask(question).warnings == library.search(question).warnings == told
