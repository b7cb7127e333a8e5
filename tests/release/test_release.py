"""What commit 94ff9fe promised still holds: stored data opens whole, and programs written against it run."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from release.surface import PARTS

from situate import Library, formats
from situate.store.database import Store

HERE = Path(__file__).parent
MEMO = "The dose is 9 mg, and is given at night."
METADATA = {"ward": 2, "tags": ["night", "é"], "title": "Dose"}


@pytest.fixture
def released(tmp_path):
    """The release's index, moved here together with its files."""
    home = tmp_path.resolve()
    shutil.copytree(HERE / "files", home / "files")
    with closing(sqlite3.connect(home / "index.sqlite")) as db:
        db.executescript((HERE / "index.sql").read_text("utf-8").replace("/files/", f"{os.sep}files{os.sep}"))
    return Library(home / "index.sqlite")


def is_whole(library):
    assert {Path(entry.doc).name for entry in library.documents()} == {"main.bean", "memo", "report.md", "story.html"}
    (hit,) = library.search("When is the dose given?", where="ward=2", fast=True)
    assert (hit.doc, hit.title, hit.text, hit.metadata) == ("memo", "Dose", MEMO, METADATA)
    assert library.show("story.html").text.rstrip().endswith("The guests wondered who had done it.")
    assert library.show("report.md").text.rstrip().endswith("| Passengers | 750 | (200) |")
    quotes = " ".join(hit.text for hit in library.search("Who was the murderer? Is a boat ordered?", fast=True))
    assert "wondered" in quotes and "sexton" not in quotes and "ordered" not in quotes
    return True


def test_its_index_opens_whole_and_stays_so_when_it_is_brought_up_to_date(released, monkeypatch):
    assert is_whole(released)
    assert released.status()["unembedded"] == 0  # its vectors stand in for those of any newer adapter
    (released.file.with_name("files") / "drafts").mkdir()
    (released.file.with_name("files") / "drafts/excluded.txt").write_text("A draft.")
    monkeypatch.setattr(formats, "version", lambda _: "a newer one")
    changes = released.index()
    assert (changes.added, changes.removed, changes.skipped) == (0, 0, ())
    assert released.status()["outdated"] == released.status()["unembedded"] == 0
    assert is_whole(released)


def test_its_index_is_searched_where_it_cannot_be_written(released, monkeypatch):
    monkeypatch.setattr(Store, "writable", False)
    before = released.file.read_bytes()
    assert is_whole(released)
    assert released.search("vicar", paths=released.file.with_name("files"), fast=True)[0].title == "The vestry"
    assert released.file.read_bytes() == before


@pytest.mark.parametrize("part", PARTS)
def test_nothing_of_its_surface_is_gone(released, part):
    promised = json.loads((HERE / "surface.json").read_text())[part]
    assert sorted(set(promised) - set(PARTS[part](released.file))) == []


def test_its_saved_programs_mean_the_same(library):
    for saved in map(json.loads, (HERE / "programs.jsonl").read_text().splitlines()):
        answer = library.ask(
            "?", paths=HERE / "files" / saved["file"], program=saved["program"], today=date(2025, 1, 1)
        )
        assert (answer.status, answer.kind) == ("answered", "computed"), (saved, answer.reason)
        assert {name: answer.value.get(name) for name in saved["value"]} == saved["value"], saved
