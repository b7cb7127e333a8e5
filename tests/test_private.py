"""What holds the user's text is for its owner alone."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from situate import Library, private
from situate.figures.sources import loading
from situate.index import indexer

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")


@pytest.fixture(autouse=True)
def usual_umask(monkeypatch):
    monkeypatch.setattr(indexer, "embed_missing", lambda *_, **__: None)
    former = os.umask(0o022)
    yield
    os.umask(former)


def mode(path):
    return path.stat().st_mode & 0o777


def test_a_new_index_its_folder_and_a_review_are_closed_until_they_are_shared(tmp_path):
    library = Library(tmp_path / "new" / "index.sqlite")
    library.add("memo", "The dose is 9 mg.")
    review = library.review(tmp_path / "a.review")
    with closing(sqlite3.connect(library.file)) as db:
        db.execute("SELECT * FROM documents")
        files = [library.file, Path(f"{library.file}-wal"), review.file]
        assert list(map(mode, [library.file.parent, *files])) == [0o700, 0o600, 0o600, 0o600]

    for file in (library.file, review.file):
        file.chmod(0o644)
    library.add("note", "It is shared.")
    library.review(review.file)
    assert (mode(library.file), mode(review.file)) == (0o644, 0o644)


def test_an_index_of_an_earlier_release_is_closed_when_it_is_migrated(tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "index.sqlite")) as db:
        db.executescript((Path(__file__).parent / "release/index-aa43fb8.sql").read_text("utf-8"))
    assert mode(file) == 0o644
    Library(file).remove("memo")
    assert mode(file) == 0o600


def test_our_own_folders_are_closed_but_not_one_that_the_user_names(tmp_path, monkeypatch):
    for name in ("data", "cache"):
        (tmp_path / name).mkdir()
        monkeypatch.setattr(private.platformdirs, f"user_{name}_path", lambda _, name=name: tmp_path / name)
    for variable in ("SITUATE_INDEX", "SITUATE_CACHE"):
        monkeypatch.delenv(variable, raising=False)
    assert mode(Library().file.parent) == mode(private.cache_folder()) == 0o700

    (named := tmp_path / "named").mkdir()
    monkeypatch.setenv("SITUATE_CACHE", str(named))
    assert (mode(private.ledger_cache()), mode(named)) == (0o700, 0o755)


@pytest.mark.parametrize("way", ["removed", "deleted"])
def test_a_ledgers_cached_rows_go_with_it(library, tmp_path, monkeypatch, way):
    monkeypatch.setattr(loading, "LARGE", 0)
    monkeypatch.setattr(private, "ledger_cache", lambda: private.own_folder(tmp_path / "cache"))
    (books := tmp_path / "books").mkdir()
    (books / "main.bean").write_text('include "q1.bean"\n2024-01-01 open Assets:Bank\n2024-01-01 open Expenses:Food\n')
    (books / "q1.bean").write_text('2024-02-01 * "Market"\n  Expenses:Food  5 EUR\n  Assets:Bank\n')
    library.ask("How much?", paths=books, program='total(accounts="Expenses:Food")')
    assert [b"Market" in file.read_bytes() for file in tmp_path.glob("cache/*")] == [True]
    if way == "removed":
        library.remove(books / "q1.bean")
    else:
        (books / "q1.bean").unlink()
        library.index()
    assert not list(tmp_path.glob("cache/*"))
