"""Read the index. Every call on one Snapshot sees the same state."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from situate.paths import inside
from situate.records import Document, Entry, Gap, Page, Passage, Section

VECTOR = "<f2"

Within = Sequence[str] | None  # files and folders, "" for the texts added from memory, or None for everything


@dataclass(frozen=True)
class Stored:
    """A document's entry, with what ties it to its rows. The id changes whenever the document does."""

    id: int
    entry: Entry
    own_title: str
    digest: bytes
    embedded: str  # the encoder for which all its passages have vectors, if any; a stand-in's may be partly renewed


class Block(NamedTuple):
    """Some passages, as ranking needs them."""

    terms: np.ndarray  # how many each has
    is_reference: np.ndarray
    embedded: np.ndarray  # the places in the block of those that have a vector
    vectors: np.ndarray


class Postings(NamedTuple):
    """Where a term occurs."""

    documents: np.ndarray
    sizes: np.ndarray  # how many of each document's passages hold it
    numbers: np.ndarray  # of those passages, document by document
    counts: np.ndarray


class FileState(NamedTuple):
    """A row of `files`. A tuple, since every check of a folder makes one for each file."""

    stamp: str
    parser: str
    documents: int = 0
    skipped: str | None = None
    fault: str | None = None
    limits: str | None = None
    checksum: bytes | None = None

    @property
    def size(self) -> int:
        return int(self.stamp.split()[0])


class Root(NamedTuple):
    """A path that was named, with the globs that it leaves out."""

    exclude: tuple[str, ...]
    identity: str
    images: bool = False  # the pictures under it are read

    def without(self, *globs: str) -> "Root":
        return self._replace(exclude=tuple(dict.fromkeys([*self.exclude, *globs])))


class Bookmark(NamedTuple):
    path: str
    doc: str
    place: str
    trail: str | None


class Snapshot:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def setting(self, name: str, default: Any = None) -> Any:
        row = self._db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def roots(self) -> dict[str, Root]:
        globs = cache(lambda text: tuple(json.loads(text)))
        rows = self._db.execute("SELECT path, exclude, identity, images FROM roots")
        return {path: Root(globs(exclude), identity, bool(images)) for path, exclude, identity, images in rows}

    def files(self, within: Within = None, limit: int = -1) -> dict[str, FileState]:
        rows = self._within(f"SELECT * FROM files WHERE {{}} LIMIT {limit}", within)
        return {row[0]: tuple.__new__(FileState, row[1:]) for row in rows}

    def file(self, path: str) -> FileState | None:
        row = self._db.execute("SELECT * FROM files WHERE path = ?", [path]).fetchone()
        return FileState(*row[1:]) if row else None

    def bookmarks(self) -> list[Bookmark]:
        """Those of documents that have gone, too."""
        return [Bookmark(*row) for row in self._db.execute("SELECT path, doc, place, trail FROM bookmarks")]

    def twin(self, checksum: bytes, parser: str) -> str | None:
        """A file that had these bytes when it was read."""
        query = "SELECT path FROM files WHERE checksum = ? AND parser = ? LIMIT 1"
        return next((path for (path,) in self._db.execute(query, [checksum, parser]).fetchall()), None)

    def ids(self, path: str, doc: str | None = None) -> dict[str, tuple[int, bool]]:
        """For a file's documents, or one of them: the id, and whether it is more than a file's stand-in."""
        query = "SELECT doc, id, characters > 0 OR doc != path FROM documents WHERE path = :path"
        query += " ORDER BY id" if doc is None else " AND doc = :doc"
        return {name: (id, bool(real)) for name, id, real in self._db.execute(query, {"path": path, "doc": doc})}

    def documents(self, path: str | None = None) -> list[Stored]:
        """Every document, or those of one file, oldest first."""
        query = f"""SELECT id, d.digest, doc, path, type, title, about, language, characters, passages, embedded, place
            FROM documents d LEFT JOIN bookmarks USING (path, doc)
            {"" if path is None else "WHERE path = ?"} ORDER BY id"""
        facts, found = cache(_about), []  # most documents of a large library say the same of themselves: nothing
        for row in self._db.execute(query, [] if path is None else [path]):
            id, digest, doc, file, type, title, about, language, characters, passages, embedded, place = row
            shown, known = title or (doc.rpartition(os.sep)[2] if doc == file else doc), facts(about)
            sizes = language, characters, passages
            front = shown, known["authors"], known["year"], known["doi"]
            entry = Entry(doc, file or None, type, *front, *sizes, known["gaps"], dict(known["metadata"]), place)
            found.append(Stored(id, entry, title, digest, embedded))
        return found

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
        query = "SELECT line FROM passages WHERE document = ? AND number = ?"
        return self._db.execute(query, [id, number]).fetchone()[0]

    def page_label(self, id: int, page: int | None) -> str | None:
        query = "SELECT json_extract(structure, ?) FROM texts WHERE document = ?"
        return self._db.execute(query, [f"$.pages[{page - 1}][3]", id]).fetchone()[0] if page else None

    def passages_before(self, id: int, offset: int) -> int:
        return self._db.execute(
            "SELECT count(*) FROM passages WHERE document = ? AND start < ?", [id, offset]
        ).fetchone()[0]

    def rows_of(self, counts: Mapping[int, int], *encoders: str) -> Iterator[Block]:
        """The first passages of these documents, in order. `counts` says how many, by document id.

        A window has one vector at most. Here and below, it counts if any of the `encoders` made it.
        """
        query = f"""SELECT terms, is_reference, vector FROM json_each(?) wanted
            CROSS JOIN passages p ON document = CAST(wanted.key AS INTEGER) AND number < wanted.value
            LEFT JOIN vectors v ON v.key = p.key AND encoder IN {_places(encoders)}"""
        cursor = self._db.execute(query, [json.dumps(dict(counts)), *encoders])
        while rows := cursor.fetchmany(8192):
            terms, cited, blobs = zip(*rows, strict=True)
            embedded = np.flatnonzero([blob is not None for blob in blobs])
            vectors = np.frombuffer(b"".join(filter(None, blobs)), VECTOR).reshape(max(len(embedded), 1), -1)
            yield Block(np.array(terms), np.array(cited, bool), embedded, vectors[: len(embedded)])

    def postings(self, term: str, first: int, last: int) -> Postings:
        """A term in the documents from id `first` to `last`.

        SQLite joins the rows faster than Python can. They go as hex, since up to 3.36 it cuts a joined blob at a zero.
        """
        query = """SELECT group_concat(document), group_concat(length(counts) / 8), group_concat(hex(counts), '')
            FROM postings WHERE term = ? AND document BETWEEN ? AND ?"""
        *lists, counts = self._db.execute(query, [term, first, last]).fetchone()
        ids, sizes = (np.fromstring(text or "", np.int64, sep=",") for text in lists)
        return Postings(ids, sizes, *np.frombuffer(bytes.fromhex(counts or ""), "<i4").reshape(-1, 2).T)

    def vocabulary(self, ids: Sequence[int]) -> set[str]:
        """The terms of these documents."""
        query = "SELECT terms FROM json_each(?) CROSS JOIN texts ON document = value"
        return {term for (terms,) in self._db.execute(query, [json.dumps(ids)]) for term in json.loads(terms)}

    def terms_among(self, terms: Sequence[str]) -> list[str]:
        """Those that any document has."""
        query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM postings WHERE term = value)"
        return [term for (term,) in self._db.execute(query, [json.dumps(terms)])]

    def terms_from(self, prefix: str) -> list[str]:
        """The terms of any document that start so, found by leaps through the postings."""
        query = """WITH RECURSIVE leaps (found) AS (
                SELECT min(term) FROM postings WHERE term >= :prefix UNION ALL
                SELECT (SELECT min(term) FROM postings WHERE term > found) FROM leaps WHERE found < :end
            ) SELECT found FROM leaps WHERE found < :end"""
        return [term for (term,) in self._db.execute(query, {"prefix": prefix, "end": f"{prefix}\U0010ffff"})]

    def unembedded(self, within: Within, *encoders: str) -> list[tuple[int, str, int]]:
        """The id, title and number of passages of each document that may lack a vector."""
        query = "SELECT id, title, passages FROM documents WHERE passages > 0 AND embedded = :other AND {}"
        others = self._others("embedded", encoders, "passages > 0")
        return sorted({row for other in others for row in self._within(query, within, other=other)})

    def count_unembedded(self, *encoders: str) -> int:
        """In passages."""
        query = f"""SELECT count(*) FROM documents JOIN passages p ON document = id
            WHERE embedded NOT IN {_places(encoders)}
            AND NOT EXISTS (SELECT 1 FROM vectors WHERE key = p.key AND encoder IN {_places(encoders)})"""
        return self._db.execute(query, 2 * encoders).fetchone()[0]

    def missing_vectors(self, id: int, *encoders: str) -> dict[int, bytes]:
        """The key of each of a document's passages that has no vector, by its number."""
        query = f"""SELECT number, key FROM passages p WHERE document = ?
            AND NOT EXISTS (SELECT 1 FROM vectors WHERE key = p.key AND encoder IN {_places(encoders)})"""
        return dict(self._db.execute(query, [id, *encoders]))

    def has_vectors(self, ids: Sequence[int], *encoders: str) -> bool:
        """Whether any passage of these documents has one."""
        query = f"""SELECT 1 FROM json_each(?) wanted CROSS JOIN passages p ON document = wanted.value
            CROSS JOIN vectors v ON v.key = p.key AND encoder IN {_places(encoders)} LIMIT 1"""
        return bool(encoders and self._db.execute(query, [json.dumps(ids), *encoders]).fetchall())

    def laid_out_otherwise(self, layout: str, within: Within = None) -> list[tuple[int, str, str]]:
        """The id, path and type of each document whose passages were cut by other settings."""
        query = "SELECT id, path, type FROM documents WHERE layout = :other AND {}"
        others = self._others("layout", [layout])
        return sorted({row for other in others for row in self._within(query, within, other=other)})

    def has_leftovers(self) -> bool:
        """Whether a run was stopped before it let go of the vectors that it replaced."""
        return bool(self._db.execute("SELECT 1 FROM vectors WHERE spare_since = 0 LIMIT 1").fetchall())

    def document_vectors(self, digest: bytes, encoder: str) -> np.ndarray | None:
        query = "SELECT vectors FROM document_vectors WHERE digest = ? AND encoder = ?"
        row = self._db.execute(query, [digest, encoder]).fetchone()
        return np.frombuffer(row[0], VECTOR).astype(np.float32) if row else None

    def _within(self, query: str, within: Within, **values: str) -> Iterator[Any]:
        """The rows of a query, whose `{}` stands for a condition on `path`."""
        if within is None:
            yield from self._db.execute(query.format("1"), values)
        for path in within or ():
            yield from self._db.execute(query.format("path = :path"), values | {"path": path})
            if path:
                bounds = {"low": inside(path), "high": inside(path)[:-1] + chr(ord(os.sep) + 1)}
                yield from self._db.execute(query.format("path > :low AND path < :high"), values | bounds)

    def _others(self, column: str, but: Sequence[str], condition: str = "1") -> Iterator[str]:
        """The other values in a column of `documents`, found by leaps through its index."""
        query = f"SELECT min({column}) FROM documents WHERE {condition}"
        value = self._db.execute(query).fetchone()[0]
        while value is not None:
            if value not in but:
                yield value
            value = self._db.execute(f"{query} AND {column} > ?", [value]).fetchone()[0]


def _places(values: Sequence[str]) -> str:
    return f"({', '.join('?' * len(values))})"


def _about(text: str) -> dict[str, Any]:
    about = json.loads(text)
    return about | {"authors": tuple(about["authors"]), "gaps": tuple(Gap(*gap) for gap in about["gaps"])}
