"""What users stored with a release opens whole: its index, and the programs of its computed answers."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from situate import Library, formats
from situate.index import schema
from situate.index.database import Store

HERE = Path(__file__).parent
MEMO = "The dose is 9 mg, and is given at night."
METADATA = {"ward": 2, "tags": ["night", "é"], "title": "Dose"}


@pytest.fixture(params=["94ff9fe", "aa43fb8"])
def released(tmp_path, request):
    """The release's index, moved here together with its files."""
    home = tmp_path.resolve()
    shutil.copytree(HERE / "files", home / "files")
    with closing(sqlite3.connect(home / "index.sqlite")) as db:
        dump = (HERE / f"index-{request.param}.sql").read_text("utf-8")
        db.executescript(dump.replace("/files/", f"{os.sep}files{os.sep}"))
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


def test_its_index_is_migrated_whole_or_not_at_all(released, monkeypatch):
    def stored():
        with closing(sqlite3.connect(released.file)) as db:
            return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())

    before = stored()
    with monkeypatch.context() as patch, pytest.raises(sqlite3.OperationalError, match="no such table"):
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DELETE FROM nothing_at_all"])
        released.remove("memo")
    assert stored() == before and before[0] == 1
    released.bookmark("main.bean", None)
    assert stored()[0] == schema.VERSION and is_whole(released)


@pytest.mark.parametrize("released", ["aa43fb8"], indirect=True)
def test_its_choice_of_pictures_and_the_bookmark_of_a_file_that_was_away_are_kept(released):
    files = released.file.with_name("files")
    (files / "away.txt").write_text("News. The boat left the quay at six. It sank off the point.")
    (files / "photo.png").write_bytes(b"no picture")
    assert [Path(skip.doc).name for skip in released.index().skipped] == ["photo.png"]
    assert released.show("away.txt").text == "News. The boat left the quay at six."


def test_its_saved_programs_mean_the_same(library):
    for saved in map(json.loads, (HERE / "programs.jsonl").read_text().splitlines()):
        answer = library.ask(
            "?", paths=HERE / "files" / saved["file"], program=saved["program"], today=date(2025, 1, 1)
        )
        assert (answer.status, answer.kind) == ("answered", "computed"), (saved, answer.reason)
        assert {name: answer.value.get(name) for name in saved["value"]} == saved["value"], saved
