"""What a library holds: documents are added, listed, shown, bookmarked and removed."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from situate import formats, private
from situate.errors import SituateError
from situate.figures.sources.includes import included_files
from situate.formats.headings import plain_sections
from situate.index import bookmarks
from situate.index.cluster import joined
from situate.index.database import Store
from situate.index.indexer import Indexer
from situate.index.schema import VERSION
from situate.index.settings import Settings
from situate.index.survey import Wanted
from situate.library import listing
from situate.limits import Limits
from situate.models import roles
from situate.paths import Paths, listed, real_path
from situate.records import Changes, Document, Entry, storable
from situate.search import filters
from situate.search.filters import Where
from situate.search.scope import Scope, find
from situate.search.searcher import Searcher
from situate.search.shelf import reading_limits
from situate.search.shelves import Shelves


class Collection:
    def __init__(self, file: str | os.PathLike[str] | None, device: str) -> None:
        default = os.environ.get("SITUATE_INDEX") or private.default_index()
        self.file = Path(real_path(str(Path(file or default).expanduser())))
        self._device, self._limits = device, Limits.from_environment()
        self._store = Store(self.file)
        self._shelves = Shelves(self.file, device)
        self._indexer = Indexer(self._store, self._limits, self._shelves.encoder)
        self._searcher = Searcher(self._store, self._shelves, self._indexer)
        roles.check_device(device)

    def index(
        self,
        paths: Paths = (),
        *,
        exclude: Sequence[str] | None = None,
        model: str | None = None,
        adapter: str | Path | None = None,
        passage_size: int | None = None,
        calibration: float | None = None,
        retry: bool = True,
        scheduler: str | None = None,
        images: bool | None = None,
    ) -> Changes:
        """Add files and folders, or bring them up to date; with none, all that were indexed before.

        The options are recorded in the index, and hold until they are given again; `exclude` adds to its globs.
        Without `retry`, a file that could not be read is left alone until it changes.
        With `scheduler`, a Dask cluster parses and embeds. With `images`, OCR reads the pictures in these folders.
        """
        settings = {"model": model, "adapter": adapter, "passage_size": passage_size, "calibration": calibration}
        globs = None if exclude is None else listed(exclude)
        wanted = Wanted(self._indexer.locate(listed(paths)), globs, images, retry, settings)
        with joined(scheduler, self._device) as cluster:
            return self._indexer.index(wanted, cluster)

    def add(self, id: str, text: str, metadata: Mapping[str, Any] | None = None) -> Changes:
        """Add a text from memory, or replace the one with this id. Its metadata filters, and is on its hits."""
        if not isinstance(id, str) or not id or not isinstance(text, str):
            raise SituateError("a document needs an id and a text: give both as strings")
        try:
            kept = json.loads(storable(json.dumps(dict(metadata or {}), ensure_ascii=False, allow_nan=False)))
        except (TypeError, ValueError) as error:
            raise SituateError(f"the metadata of {id} is not JSON ({error}): use strings, numbers and lists") from None
        if len(text) > self._limits.file_mb * 2**20:
            raise SituateError(self._limits.refusal("file_mb", f"{id} is {len(text) / 2**20:,.0f} MB"))
        text, title = storable(text), str(kept.get("title") or "")
        return self._indexer.add(Document(text, title, sections=plain_sections(text), metadata=kept, id=storable(id)))

    def remove(self, paths: Paths) -> int:
        """Forget files, folders, or documents by their ids. Returns how many documents went. No file is touched."""
        return self._indexer.remove(listed(paths))

    def documents(self, *, paths: Paths = (), where: Where = ()) -> list[Entry]:
        """The documents in scope, unreadable files too. `paths` are indexed if need be."""
        return self._searcher.entries(self._scope(paths, None, where, None))

    def listing(self, uploads: Path, since: str | None) -> dict[str, Any]:
        """The index's `state`, and its `documents` as a person sees them; None if it is still in the state `since`."""
        with self._store.reading() as index:
            state = str(index.setting("state"))
            return {"state": state, "documents": None if state == since else listing.described(index, uploads)}

    def show(self, doc: str, *, until: str | None = None, whole: bool = False) -> Document:
        """A document as it is stored, with its `doc` as `id`. It ends at `until` or its bookmark, unless `whole`.

        A file that has changed is read again first.
        """
        self._bring_up_to_date(doc)
        with self._store.reading() as index:
            return bookmarks.readable(index, find(self._shelves.documents(index), doc), until, whole)

    def bookmark(self, doc: str, place: str | None) -> str | None:
        """Save how far a document has been read, or clear that with None. Nothing past it is then shown or read.

        "next" moves on by a chapter. Returns the place that was saved.
        """
        if place:
            self._bring_up_to_date(doc)
        with self._store.writing() as index:
            stored = find(index.documents(), doc)
            if place and bookmarks.is_next(place):
                place = bookmarks.following(index.document(stored.id), stored.entry.bookmark)
            elif place:
                bookmarks.offset(index.document(stored.id), place, reading_limits(index, [stored]).get(stored.digest))
            index.put_bookmark(stored.entry.path or "", stored.entry.doc, place)
        return place

    def status(self) -> dict[str, Any]:
        """What the index holds, what it was built with, and what could not be read."""
        with self._store.reading() as index:
            entries, settings = [stored.entry for stored in self._shelves.documents(index)], Settings.of(index)
            encoder = self._shelves.encoder(settings).fingerprint
            unembedded = index.count_unembedded(encoder, *settings.stand_ins(encoder))
            return {
                "index": str(self.file),
                "format": VERSION,
                "documents": sum(bool(entry.characters) or entry.doc != entry.path for entry in entries),
                "passages": sum(entry.passages for entry in entries),
                "unembedded": unembedded,
                "outdated": index.count_unembedded(encoder) - unembedded,
                "settings": vars(settings).copy(),
                "roots": list(roots := index.roots()),
                "excluded": {path: list(root.exclude) for path, root in roots.items() if root.exclude},
                "bookmarks": {entry.doc: entry.bookmark for entry in entries if entry.bookmark},
                "skipped": [{"doc": e.doc, "page": gap.page, "reason": gap.reason} for e in entries for gap in e.gaps],
                "unread": [asdict(kind) for kind in self._indexer.unread(index)],
            }

    def _bring_up_to_date(self, doc: str) -> None:
        with self._store.reading() as index:
            path = find(self._shelves.documents(index), doc).entry.path
            stale = self._indexer.stale(index, [path] if path else [])
        if stale and self._indexer.refresh(stale, spent=set()):
            raise SituateError(f"{path} is gone or has changed, and cannot be read again: restore it, or index it anew")

    def _scope(self, paths: Paths, doc: str | None, where: Where, until: str | None) -> Scope:
        scope = Scope(_with_includes(self._indexer.locate(listed(paths))), doc, filters.parse(where), until)
        self._indexer.ensure(scope.paths)
        return scope


def _with_includes(paths: Sequence[str]) -> tuple[str, ...]:
    """Naming a ledger names the files that it includes."""
    ledgers = [Path(path) for path in paths if formats.kind(Path(path)) == "beancount" and Path(path).is_file()]
    included = [str(file) for ledger in ledgers for file in included_files(ledger) if formats.kind(file)]
    return tuple(dict.fromkeys([*paths, *included]))
