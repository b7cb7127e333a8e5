"""Change the index. Nothing is seen by readers, or survives a kill, until `commit`."""

import hashlib
import json
import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from situate.records import Document, Passage
from situate.store.snapshot import VECTOR, FileState, Snapshot

SPARE_DAYS = 30  # a vanished file's vectors wait this long for it to come back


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
    def commit(self) -> None:
        """A new `state` tells readers that what they hold in memory is out of date."""
        if self._db.in_transaction:
            self.set("state", secrets.token_hex(8))
            self._db.commit()

    def set(self, name: str, value: Any) -> None:
        self._db.execute("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])

    def put_root(self, path: str, exclude: Sequence[str]) -> None:
        self._db.execute("REPLACE INTO roots VALUES (?, ?)", [path, json.dumps(list(exclude))])

    def drop_root(self, path: str) -> None:
        self._db.execute("DELETE FROM roots WHERE path = ?", [path])

    def put_file(self, path: str, state: FileState) -> None:
        self._db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", [path, *astuple(state)])

    def drop_file(self, path: str) -> None:
        self._db.execute("DELETE FROM files WHERE path = ?", [path])

    def put_document(self, path: str, type: str, analysed: Analysed) -> None:
        document = analysed.document
        gaps = [astuple(gap) for gap in document.gaps]
        about = {"authors": document.authors, "year": document.year, "doi": document.doi, "gaps": gaps}
        row = [
            *(document.id or path, path, type, document.title, json.dumps(about | {"metadata": document.metadata})),
            *(analysed.language, len(document.text), len(analysed.passages), digest(document), analysed.layout),
        ]
        id = self._db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)", row).lastrowid

        postings: dict[str, list[int]] = defaultdict(list)
        line, counted = 1, 0
        for number, (passage, key, counts) in enumerate(
            zip(analysed.passages, analysed.keys, analysed.counts, strict=True)
        ):
            line, counted = line + document.text.count("\n", counted, passage.start), passage.start
            row = [id, number, key, counts.total(), passage.references, passage.start, line]
            row += [passage.page, passage.section, passage.header, passage.text]
            self._db.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            for term, count in counts.items():
                postings[term] += number, count
        terms = sorted(postings)
        rows = ((term, id, np.array(postings[term], "<u4").tobytes()) for term in terms)
        self._db.executemany("INSERT INTO postings VALUES (?, ?, ?)", rows)
        structure = {"pages": list(map(astuple, document.pages)), "sections": list(map(astuple, document.sections))}
        self._db.execute(
            "INSERT INTO texts VALUES (?, ?, ?, ?)", [id, json.dumps(structure), json.dumps(terms), document.text]
        )

    def drop_document(self, id: int) -> list[bytes]:
        """Returns the keys of its vectors, which stay until `release` is told of them."""
        keys = [key for (key,) in self._db.execute("SELECT key FROM passages WHERE document = ?", [id])]
        for statement in (
            """DELETE FROM postings WHERE document = :id
                AND term IN (SELECT value FROM json_each((SELECT terms FROM texts WHERE document = :id)))""",
            "DELETE FROM passages WHERE document = :id",
            "DELETE FROM texts WHERE document = :id",
            "DELETE FROM documents WHERE id = :id",
        ):
            self._db.execute(statement, {"id": id})
        return keys

    def release(self, keys: Iterable[bytes], keep_spare: bool) -> None:
        """Delete those of these vectors that no passage uses, or keep them as spares for SPARE_DAYS."""
        unused = "NOT EXISTS (SELECT 1 FROM passages WHERE key = vectors.key)"
        now = int(time.time())
        change = f"UPDATE vectors SET spare_since = {now}" if keep_spare else "DELETE FROM vectors"
        self._db.executemany(f"{change} WHERE key = ? AND {unused}", ([key] for key in keys))
        self._db.execute(f"DELETE FROM vectors WHERE spare_since < ? AND {unused}", [now - SPARE_DAYS * 86400])
        self._db.execute("DELETE FROM document_vectors WHERE digest NOT IN (SELECT digest FROM documents)")

    def put_vector(self, key: bytes, encoder: str, vector: np.ndarray) -> None:
        """It takes the place of any other encoder's."""
        self._db.execute("DELETE FROM vectors WHERE key = ?", [key])
        self._db.execute("INSERT INTO vectors VALUES (?, ?, NULL, ?)", [key, encoder, vector.astype(VECTOR).tobytes()])

    def mark_embedded(self, id: int, encoder: str) -> None:
        self._db.execute("UPDATE documents SET embedded = ? WHERE id = ?", [encoder, id])

    def put_document_vectors(self, digest: bytes, encoder: str, vectors: np.ndarray) -> None:
        row = [digest, encoder, vectors.astype(VECTOR).tobytes()]
        self._db.execute("REPLACE INTO document_vectors VALUES (?, ?, ?)", row)

    def put_bookmark(self, path: str, doc: str, place: str | None) -> None:
        self._db.execute("DELETE FROM bookmarks WHERE path = ? AND doc = ?", [path, doc])
        if place:
            self._db.execute("INSERT INTO bookmarks VALUES (?, ?, ?)", [path, doc, place])

    def purge(self) -> None:
        """Commit, and empty the log, so that deleted text is in no file."""
        self.commit()
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def digest(document: Document) -> bytes:
    return hashlib.blake2b(f"{document.title}\0{document.text}".encode(), digest_size=16).digest()
