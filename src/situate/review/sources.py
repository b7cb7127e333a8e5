"""The documents of a review, as the index has them now."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from situate.errors import SituateError
from situate.figures.sources.includes import included_files, read_sources
from situate.index import bookmarks
from situate.index.cluster import Cluster
from situate.index.database import Store
from situate.index.indexer import Indexer, name_of_removed
from situate.index.snapshot import Stored
from situate.index.survey import Wanted
from situate.index.walk import stamp
from situate.paths import native, spelled
from situate.records import Document
from situate.review.records import Row
from situate.search.scope import Scope
from situate.search.shelves import Shelves


class Sources(NamedTuple):
    store: Store
    shelves: Shelves
    indexer: Indexer
    cluster: Cluster | None = None  # which then parses and embeds

    def read(self, paths: Sequence[str]) -> None:
        """Index these paths if need be. Without a cluster, their vectors wait until a cell needs them."""
        if self.cluster and paths:
            self.indexer.index(Wanted(paths), self.cluster)
        self.indexer.ensure(paths)

    def unremoved(self, paths: Sequence[str]) -> list[str]:
        """Without those that the user has removed from the index, and has not added again."""
        with self.store.reading() as index:
            removed = set(index.setting("removed", ()))
            return [path for path in paths if not (removed and name_of_removed(path) in removed) or index.file(path)]

    def documents(self, scope: Scope = Scope()) -> list[Stored]:  # noqa: B008  (it is frozen)
        with self.store.reading() as index:
            return scope.select(self.shelves.documents(index))

    def state(self, scope: Scope) -> list[object]:
        """All that an answer takes from the documents in scope."""
        return [(s.entry, s.digest, s.entry.path and stamp(s.entry.path)) for s in self.documents(scope)]

    def present(self) -> list[Stored]:
        """Those whose files are still as they were read."""
        with self.store.reading() as index:
            documents = self.shelves.documents(index)
            stale = self.indexer.stale(index, {stored.entry.path for stored in documents if stored.entry.path})
        return [stored for stored in documents if stored.entry.path not in stale]

    def stored(self, row: Row) -> Stored:
        for stored in () if row.missing else self.documents():
            if stored.entry.doc == row.doc and stored.entry.path == row.path:
                return stored
        raise SituateError(f"{row.name or row.doc} is gone: put it back, or add it again from where it is now")

    def is_current(self, row: Row) -> bool:
        return (not row.path or stamp(row.path) == row.stamp) and digest_of(self.stored(row)) == row.digest

    def text(self, stored: Stored) -> str:
        with self.store.reading() as index:
            return index.document(stored.id).text

    def document(self, row: Row) -> Document | None:
        """Up to its bookmark. None unless the index has the very text that the row knows."""
        try:
            stored = self.stored(row)
        except SituateError:
            return None
        return self.readable(stored) if digest_of(stored) == row.digest else None

    def readable(self, stored: Stored) -> Document:
        with self.store.reading() as index:
            return bookmarks.readable(index, stored)

    def bookmarked(self, rows: Sequence[Row]) -> list[Row]:
        """The rows, with any bookmark that was set or moved since they were brought up to date."""
        marked = [stored for stored in self.documents() if stored.entry.bookmark]
        by_place = {(stored.entry.path, stored.entry.doc): stored.entry.bookmark for stored in marked}
        by_text = {stored.digest.hex(): stored.entry.bookmark for stored in marked}
        now = ((not row.missing and by_place.get((row.path, row.doc))) or by_text.get(row.digest) for row in rows)
        return [
            row if place in (None, row.bookmark) else replace(row, bookmark=place, readable=0)
            for row, place in zip(rows, now, strict=True)
        ]


def digest_of(stored: Stored) -> str:
    """A ledger's also names the text of the files that it includes, since its figures depend on them."""
    if stored.entry.type == "beancount" and stored.entry.path:
        parts = list(read_sources(Path(native(stored.entry.path)), ()).files.values())[1:]
        return hashlib.blake2b(b"\0".join([stored.digest, *parts]), digest_size=16).hexdigest()
    return stored.digest.hex() if stored.entry.characters else ""


def included(documents: Iterable[Stored]) -> list[str]:
    """The files that the ledgers among these include."""
    ledgers = {stored.entry.path for stored in documents if stored.entry.type == "beancount" and stored.entry.path}
    return sorted({spelled(str(file)) for ledger in ledgers for file in included_files(Path(native(ledger)))})
