"""Read the index. Every call on one Snapshot sees the same state."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from situate.records import Document, Entry, Gap, Page, Passage, Section

VECTOR = "<f2"


@dataclass(frozen=True)
class Stored:
    """A document's entry, with what ties it to its rows. The id changes whenever the document does."""

    id: int
    entry: Entry
    own_title: str
    digest: bytes


@dataclass(frozen=True)
class FileState:
    stamp: str
    parser: str
    fault: str | None


class Snapshot:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def setting(self, name: str, default: Any = None) -> Any:
        row = self._db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def roots(self) -> dict[str, list[str]]:
        """The paths that were indexed, each with the globs that it leaves out."""
        return {path: json.loads(exclude) for path, exclude in self._db.execute("SELECT * FROM roots")}

    def files(self) -> dict[str, FileState]:
        return {path: FileState(*state) for path, *state in self._db.execute("SELECT * FROM files")}

    def file(self, path: str) -> FileState | None:
        row = self._db.execute("SELECT stamp, parser, fault FROM files WHERE path = ?", [path]).fetchone()
        return FileState(*row) if row else None

    def documents(self, path: str | None = None) -> list[Stored]:
        """Every document, or those of one file, oldest first."""
        query = f"""SELECT id, digest, doc, path, type, title, about, language, characters, passages, place
            FROM documents LEFT JOIN bookmarks USING (path, doc) {"" if path is None else "WHERE path = ?"} ORDER BY id"""
        return [_stored(*row) for row in self._db.execute(query, [] if path is None else [path])]

    def document(self, id: int) -> Document:
        query = (
            "SELECT doc, path, title, about, structure, text FROM documents JOIN texts ON id = document WHERE id = ?"
        )
        doc, path, title, about, structure, text = self._db.execute(query, [id]).fetchone()
        parts = json.loads(structure)
        pages, sections = tuple(Page(*p) for p in parts["pages"]), tuple(Section(*s) for s in parts["sections"])
        return Document(text, title, pages=pages, sections=sections, id=None if doc == path else doc, **_about(about))

    def passages(self, id: int, first: int = 0, last: int = 1 << 62) -> list[Passage]:
        """A document's passages, from number `first` up to and with `last`."""
        query = """SELECT start, text, page, section, header, is_reference FROM passages
            WHERE document = ? AND number BETWEEN ? AND ? ORDER BY number"""
        rows = self._db.execute(query, [id, first, last])
        return [
            Passage(at, at + len(text), text, page, section, header, bool(cited))
            for at, text, page, section, header, cited in rows
        ]

    def line(self, id: int, number: int) -> int:
        return self._db.execute("SELECT line FROM passages WHERE document = ? AND number = ?", [id, number]).fetchone()[
            0
        ]

    def passages_before(self, id: int, offset: int) -> int:
        return self._db.execute(
            "SELECT count(*) FROM passages WHERE document = ? AND start < ?", [id, offset]
        ).fetchone()[0]

    def rows(self, id: int, count: int, encoder: str) -> list[tuple[int, int, bytes | None]]:
        """For a document's first passages: the number of terms, whether it is a reference, and any vector."""
        query = """SELECT terms, is_reference, vector FROM passages p LEFT JOIN vectors v ON v.key = p.key AND encoder = ?
            WHERE document = ? AND number < ? ORDER BY number"""
        return self._db.execute(query, [encoder, id, count]).fetchall()

    def postings(self, term: str, first: int, last: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Document ids, passage numbers and counts of a term, in the documents from id `first` to `last`."""
        query = "SELECT document, counts FROM postings WHERE term = ? AND document BETWEEN ? AND ?"
        rows = self._db.execute(query, [term, first, last]).fetchall()
        pairs = np.frombuffer(b"".join(counts for _, counts in rows), "<u4").reshape(-1, 2).astype(np.int64)
        ids = np.repeat(np.array([id for id, _ in rows], np.int64), [len(counts) // 8 for _, counts in rows])
        return ids, pairs[:, 0], pairs[:, 1]

    def unembedded(self, encoder: str) -> Iterator[tuple[int, str, str, int]]:
        """The id, path, title and number of passages of each document that may lack a vector."""
        query = "SELECT id, path, title, passages FROM documents WHERE embedded IS NOT ? AND passages > 0"
        return iter(self._db.execute(query, [encoder]).fetchall())

    def missing_vectors(self, id: int, encoder: str) -> dict[int, bytes]:
        """The key of each of a document's passages that has no vector, by its number."""
        query = """SELECT number, key FROM passages p
            WHERE document = ? AND NOT EXISTS (SELECT 1 FROM vectors WHERE key = p.key AND encoder = ?)"""
        return dict(self._db.execute(query, [id, encoder]))

    def laid_out_otherwise(self, layout: str) -> Sequence[tuple[int, str, str]]:
        """The id, path and type of each document whose passages were cut by other settings."""
        return self._db.execute("SELECT id, path, type FROM documents WHERE layout != ?", [layout]).fetchall()

    def document_vectors(self, digest: bytes, encoder: str) -> np.ndarray | None:
        query = "SELECT vectors FROM document_vectors WHERE digest = ? AND encoder = ?"
        row = self._db.execute(query, [digest, encoder]).fetchone()
        return np.frombuffer(row[0], VECTOR).astype(np.float32) if row else None


def _about(text: str) -> dict[str, Any]:
    about = json.loads(text)
    return about | {"authors": tuple(about["authors"]), "gaps": tuple(Gap(*gap) for gap in about["gaps"])}


def _stored(id: int, digest: bytes, doc: str, path: str, type: str, title: str, about: str, language: str,
            characters: int, passages: int, place: str | None) -> Stored:  # fmt: skip
    shown = title or (PurePath(path).name if doc == path else doc)
    sizes = {"characters": characters, "passages": passages}
    entry = Entry(doc, path or None, type, shown, language=language, bookmark=place, **sizes, **_about(about))
    return Stored(id, entry, title, digest)
