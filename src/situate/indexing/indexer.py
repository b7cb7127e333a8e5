"""The changes that the facade asks of an index."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from situate.errors import SituateError
from situate.indexing.analysis import Layout
from situate.indexing.embedding import embed_missing
from situate.indexing.settings import Settings
from situate.indexing.update import Update
from situate.indexing.walk import is_under
from situate.limits import Limits
from situate.models.encoder import Embedder
from situate.records import Changes, Document
from situate.store.database import Store

log = logging.getLogger("situate")


class Indexer:
    def __init__(self, store: Store, limits: Limits, encoder: Callable[[Settings], Embedder]) -> None:
        self._store, self._limits, self._encoder = store, limits, encoder

    def index(
        self, paths: Sequence[str], exclude: Sequence[str] | None, change: Callable[[Settings], Settings]
    ) -> Changes:
        for path in paths:
            if not Path(path).exists():
                raise SituateError(f"{path} does not exist: check the path")
        with self._store.writing() as index:
            settings = change(Settings.of(index))
            encoder = self._encoder(settings)
            layout = Layout.of(settings, encoder)
            settings.save(index)
            changes = Update(index, layout, self._limits).folders(paths or list(index.roots()), exclude or ())
            embed_missing(index, encoder, settings, lambda path: True)
        return changes

    def ensure(self, paths: Sequence[str]) -> None:
        """Index these paths if need be."""
        if paths and self._store.writable:
            for skip in self.index(paths, None, lambda settings: settings).skipped:
                log.warning("%s: %s", skip.doc, skip.reason)

    def add(self, document: Document) -> Changes:
        with self._store.writing() as index:
            settings = Settings.of(index)
            encoder = self._encoder(settings)
            update = Update(index, Layout.of(settings, encoder), self._limits)
            update.replace("", "text", [document], keep_others=True)
            update.finish()
            embed_missing(index, encoder, settings, lambda path: not path)
        return Changes(**update._counts)

    def remove(self, names: Mapping[str, str]) -> int:
        """Each name as it was given, which may be an id, with its absolute path."""
        with self._store.writing() as index:
            documents, gone = index.documents(), {}
            for name, path in names.items():
                found = [s for s in documents if s.entry.doc == name or is_under(s.entry.path or "", path)]
                if not found:
                    raise SituateError(f"{name} is not in the index: `situate status --list` lists what is")
                gone |= {stored.id: stored.entry for stored in found}
            index.release([key for id in gone for key in index.drop_document(id)], keep_spare=False)
            for entry in gone.values():
                index.put_bookmark(entry.path or "", entry.doc, None)
                index.drop_file(entry.path or "")
            for root in index.roots():
                if any(is_under(root, path) for path in names.values()):
                    index.drop_root(root)
            index.purge()
        return len(gone)
