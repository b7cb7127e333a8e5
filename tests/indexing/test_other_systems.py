"""What other file systems and other builds of SQLite do."""

import io
import os
import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from situate import paths


@pytest.fixture
def ignoring_case(monkeypatch, tmp_path):
    """As on macOS: under `tmp_path`, any case and any form of an accent finds a file, and `realpath` keeps both."""
    listdir, top = os.listdir, f"{tmp_path}{os.sep}"

    def folded(name):
        return unicodedata.normalize("NFC", name).lower()

    def listed(path):
        if not isinstance(path, str | Path) or not str(path).startswith(top):
            return path
        found = tmp_path
        for name in str(path).removeprefix(top).split(os.sep):  # noqa: PTH206
            try:
                found /= next(own for own in listdir(found) if folded(own) == folded(name))
            except (OSError, StopIteration):
                found /= name
        return str(found)

    def ignoring(call):
        return lambda path, *rest, **options: call(listed(path), *rest, **options)

    for module, name in (os, "stat"), (os, "lstat"), (os, "listdir"), (io, "open"):
        monkeypatch.setattr(module, name, ignoring(getattr(module, name)))


@pytest.mark.skipif(os.name == "nt", reason="there, realpath mends the case itself")
def test_every_spelling_names_one_document(library, situate, folder, write, names, ignoring_case):
    write("Cafe\u0301/Costs.csv", "item,cost\nrope,120\n")
    typed = folder.with_name("DOCS") / "café"
    library.index(folder)
    assert library.index(typed).unchanged == 1
    assert len(library.search("rope", paths=typed / "costs.CSV", fast=True)) == 1
    assert "rope" in library.show(str(typed / "COSTS.csv")).text
    assert names() == ["Cafe\u0301/Costs.csv"]
    assert "did not write" in situate("ask", "Who?", folder, "--out", typed / "costs.csv").err
    assert library.remove(typed) == 1


def test_where_case_counts_two_spellings_are_two_documents(library, folder, write, names):
    files = [write("note.txt", "Otters."), write("NOTE.TXT", "Rain.")]
    library.index(files)
    assert names() == sorted(path.name for path in folder.iterdir())


def test_an_index_on_a_network_share_has_a_uri_that_sqlite_takes(tmp_path):
    assert paths.uri(PureWindowsPath(r"\\server\share\my #1\index")) == "file:////server/share/my%20%231/index"
    assert paths.uri(PureWindowsPath(r"C:\papers\index")) == "file:///C:/papers/index"
    if os.name != "nt":  # here, two slashes also lead to the root, so SQLite can be shown to open such a path
        share = PureWindowsPath(f"/{tmp_path}/index")
        with pytest.raises(sqlite3.OperationalError, match="authority"):
            sqlite3.connect(share.as_uri(), uri=True)
        with closing(sqlite3.connect(paths.uri(share), uri=True)) as db:
            db.execute("CREATE TABLE t (x)")
        assert (tmp_path / "index").exists()


def test_terms_are_found_where_sqlite_cuts_joined_blobs_at_a_zero(library, monkeypatch):
    class Joined(list):
        """group_concat as in SQLite 3.36 and older."""

        def step(self, value, separator=","):
            self.append(value.decode("latin-1").partition("\0")[0] if isinstance(value, bytes) else str(value))
            self.separator = separator

        def finalize(self):
            return self.separator.join(self)

    def connect(*arguments, real=sqlite3.connect, **options):
        db = real(*arguments, **options)
        for count in (1, 2):
            db.create_aggregate("group_concat", count, Joined)
        return db

    monkeypatch.setattr(sqlite3, "connect", connect)
    for name, text in {"a": "Otters hold hands.", "b": "Rain fell.", "c": "Otters swim."}.items():
        library.add(name, text)
    hits = library.search("otters", fast=True, explain=True)
    assert {hit.doc for hit in hits if hit.explanation["terms"] > 0} == {"a", "c"}
