"""Change the index. Nothing is seen by readers, or survives a kill, until `commit`."""

import hashlib
import json
import secrets
import sqlite3
import struct
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from situate.index.snapshot import VECTOR, Bookmark, FileState, Root, Snapshot
from situate.records import Document, Passage

SPARE_DAYS = 30  # a vanished file's vectors wait this long for it to come back
_POSTING = struct.Struct("<II")
_HAS_DOCUMENT = "EXISTS (SELECT 1 FROM documents WHERE path = {0}.path AND doc = {0}.doc)"


@dataclass(frozen=True)
class Analysed:
    """A document, cut and ready to store."""

    document: Document
    language: str
    layout: str
    passages: Sequence[Passage]
    keys: Sequence[bytes]
    counts: Sequence[Counter[str]]


class Writer(Snapshot):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self._visible = False  # whether anything has changed that readers keep in memory

    def commit(self) -> None:
        """A new `state` tells readers that what they hold in memory is out of date."""
        if self._visible:
            self.set("state", secrets.token_hex(8))
        self._db.commit()
        self._visible = False

    def set(self, name: str, value: Any) -> None:
        self._db.execute("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])
        self._visible = True

    def put_root(self, path: str, root: Root) -> None:
        row = [path, json.dumps(root.exclude), root.identity, root.images]
        self._db.execute("REPLACE INTO roots VALUES (?, ?, ?, ?)", row)

    def drop_root(self, path: str) -> None:
        self._db.execute("DELETE FROM roots WHERE path = ?", [path])

    def put_file(self, path: str, state: FileState) -> None:
        if state != self.file(path):
            self._db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [path, *state])

    def drop_file(self, path: str) -> None:
        self._db.execute("DELETE FROM files WHERE path = ?", [path])

    def put_document(self, path: str, type: str, analysed: Analysed) -> int:
        """Returns its id."""
        document = analysed.document
        gaps = [astuple(gap) for gap in document.gaps]
        about = {"authors": document.authors, "year": document.year, "doi": document.doi, "gaps": gaps}
        row = [
            *(document.id or path, path, type, document.title, json.dumps(about | {"metadata": document.metadata})),
            *(analysed.language, len(document.text), len(analysed.passages), digest(document), analysed.layout),
        ]
        id = self._db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '')", row).lastrowid
        self._visible = True
        if document.text:
            self._inherit_bookmark(path, document.id or path, digest(document))

        postings: dict[str, bytearray] = defaultdict(bytearray)
        line, counted = 1, 0
        for number, (passage, key, counts) in enumerate(
            zip(analysed.passages, analysed.keys, analysed.counts, strict=True)
        ):
            line, counted = line + document.text.count("\n", counted, passage.start), passage.start
            row = [id, number, key, counts.total(), passage.references, passage.start, line]
            row += [passage.page, passage.section, passage.header, passage.text]
            self._db.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            for term, count in counts.items():
                postings[term] += _POSTING.pack(number, count)
        terms = sorted(postings)
        self._db.executemany("INSERT INTO postings VALUES (?, ?, ?)", ((term, id, postings[term]) for term in terms))
        structure = {"pages": list(map(astuple, document.pages)), "sections": list(map(astuple, document.sections))}
        self._db.execute(
            "INSERT INTO texts VALUES (?, ?, ?, ?)", [id, json.dumps(structure), json.dumps(terms), document.text]
        )
        return id or 0

    def drop_document(self, id: int, keep_spare: bool = False) -> None:
        """Its vectors stay until the next `sweep`, or for SPARE_DAYS."""
        for statement in (
            "UPDATE vectors SET spare_since = :since WHERE key IN (SELECT key FROM passages WHERE document = :id)",
            """DELETE FROM postings WHERE document = :id
                AND term IN (SELECT value FROM json_each((SELECT terms FROM texts WHERE document = :id)))""",
            "DELETE FROM passages WHERE document = :id",
            "DELETE FROM texts WHERE document = :id",
            "DELETE FROM documents WHERE id = :id",
        ):
            self._db.execute(statement, {"id": id, "since": int(time.time()) * keep_spare})
        self._visible = True

    def sweep(self, spares_too: bool = False) -> None:
        """Delete what no document uses any more."""
        expiry = time.time() + 1 if spares_too else time.time() - SPARE_DAYS * 86400
        for statement in (
            """UPDATE vectors SET spare_since = NULL
                WHERE spare_since IS NOT NULL AND EXISTS (SELECT 1 FROM passages WHERE key = vectors.key)""",
            "DELETE FROM vectors WHERE spare_since < :expiry",
            "DELETE FROM document_vectors WHERE digest NOT IN (SELECT digest FROM documents)",
            f"""DELETE FROM bookmarks AS lost WHERE NOT {_HAS_DOCUMENT.format("lost")} AND EXISTS
                (SELECT 1 FROM bookmarks heir WHERE digest = lost.digest AND {_HAS_DOCUMENT.format("heir")})""",
        ):
            self._db.execute(statement, {"expiry": expiry})

    def put_vectors(self, vectors: Mapping[bytes, np.ndarray], encoder: str, *stand_ins: str) -> None:
        """Each takes the place of any other encoder's. One whose passage has gone meanwhile is not kept."""
        for other in list(self._others("embedded", ["", encoder, *stand_ins], "passages > 0")):
            self._db.execute("UPDATE documents SET embedded = '' WHERE embedded = ? AND passages > 0", [other])
        self._db.executemany("DELETE FROM vectors WHERE key = ?", ([key] for key in vectors))
        self._db.executemany(
            "INSERT INTO vectors SELECT key, ?, NULL, ? FROM passages WHERE key = ? LIMIT 1",
            ([encoder, vector.astype(VECTOR).tobytes(), key] for key, vector in vectors.items()),
        )
        self._visible |= bool(vectors)

    def mark_embedded(self, ids: Iterable[int], encoder: str) -> None:
        self._db.executemany("UPDATE documents SET embedded = ? WHERE id = ?", ([encoder, id] for id in ids))

    def put_document_vectors(self, digest: bytes, encoder: str, vectors: np.ndarray) -> None:
        row = [digest, encoder, vectors.astype(VECTOR).tobytes()]
        self._db.execute("REPLACE INTO document_vectors VALUES (?, ?, ?)", row)
        self._visible = True

    def put_bookmark(self, path: str, doc: str, place: str | None) -> None:
        """Set or clear the bookmark of a document and of its copies."""
        names = {"path": path, "doc": doc, "place": place}
        own = "(SELECT digest FROM documents WHERE path = :path AND doc = :doc AND characters > 0)"
        these = f"(path = :path AND doc = :doc) OR digest = {own}"
        self._db.execute(f"DELETE FROM bookmarks WHERE {these}", names)
        if place:
            copies = f"SELECT path, doc, digest, :place, NULL FROM documents WHERE {these}"
            self._db.execute(f"REPLACE INTO bookmarks {copies}", names)
        self._visible = True

    def move_bookmark(self, mark: Bookmark) -> None:
        """Its copies keep theirs."""
        query = """REPLACE INTO bookmarks
            SELECT path, doc, digest, :place, :trail FROM documents WHERE path = :path AND doc = :doc"""
        self._db.execute(query, mark._asdict())
        self._visible = True

    def drop_bookmark(self, path: str, doc: str) -> None:
        """Its copies keep theirs."""
        self._db.execute("DELETE FROM bookmarks WHERE path = ? AND doc = ?", [path, doc])

    def purge(self) -> bool:
        """Commit, and empty the log, so that deleted text is in no file. False if a reader still holds the log."""
        self.commit()
        self._db.execute("PRAGMA busy_timeout = 10000")
        return not self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def _inherit_bookmark(self, path: str, doc: str, digest: bytes) -> None:
        """A bookmark stays with a name whose text is edited, and goes with a text that is renamed or copied."""
        query = """INSERT OR IGNORE INTO bookmarks
            SELECT ?, ?, digest, place, trail FROM bookmarks WHERE digest = ? LIMIT 1"""
        self._db.execute(query, [path, doc, digest])
        self._db.execute("UPDATE bookmarks SET digest = ? WHERE path = ? AND doc = ?", [digest, path, doc])


def digest(document: Document) -> bytes:
    return hashlib.blake2b(f"{document.title}\0{document.text}".encode(), digest_size=16).digest()
