import hashlib
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from situate.index import parsers
from situate.models import roles


class Hashing:
    """An encoder that costs nothing, and notes what it is asked to embed."""

    reach = 1

    def __init__(self, name):
        self.fingerprint, self.embedded = name, []

    def question(self, text):
        vector = np.zeros(16, np.float32)
        for word in text.lower().split():
            vector[hashlib.sha256(f"{self.fingerprint}{word}".encode()).digest()[0] % 16] += 1
        return vector / max(np.linalg.norm(vector), 1)

    def passages(self, windows, calibration=None):
        self.embedded += [window[0][1] for window in windows]
        return (self.question(" ".join(text for _, text in window)) for window in windows)


@pytest.fixture(autouse=True)
def encoder(monkeypatch):
    """The default model's stand-in. Any model named other/… has one too."""
    made = {"default": Hashing("default")}

    def stand_in(name, *_):
        key = name if name.startswith("other/") else "default"
        return made.setdefault(key, Hashing(key))

    monkeypatch.setattr(roles, "encoder", stand_in)
    return made["default"]


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that were handed to a parser."""
    names, start = [], parsers.Parser.start

    def noting(self, path, limits):
        names.append(path.replace("\\", "/").rpartition("/")[2])
        start(self, path, limits)

    monkeypatch.setattr(parsers.Parser, "start", noting)
    return names


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    return tmp_path / "docs"


@pytest.fixture
def write(folder):
    def one(name, text):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return one


@pytest.fixture
def names(library, folder):
    """The documents in the index, as paths within the folder."""
    return lambda: sorted(
        entry.doc.removeprefix(str(folder)).replace("\\", "/").lstrip("/") for entry in library.documents()
    )


@pytest.fixture
def contents():
    """All that an index holds, free of row ids. Spare vectors are left out unless asked for."""

    def read(file, spares=False):
        queries = [
            "SELECT path, parser, documents, skipped, fault, checksum FROM files",
            "SELECT doc, path, title, about, digest, embedded, text FROM documents LEFT JOIN texts ON id = document",
            "SELECT doc, number, key, start, p.text FROM passages p LEFT JOIN documents ON id = document",
            "SELECT doc, term, counts FROM postings LEFT JOIN documents ON id = document",
            "SELECT key, encoder, vector FROM vectors" + ("" if spares else " WHERE NOT coalesce(spare_since, 0)"),
            "SELECT count(*) FROM texts",
            "PRAGMA integrity_check",
        ]
        with closing(sqlite3.connect(file)) as db:
            return [sorted(db.execute(query), key=repr) for query in queries]

    return read
