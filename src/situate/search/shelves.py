"""Keep shelves in memory from one question to the next, for as long as the index stays the same."""

import threading
from collections import OrderedDict
from pathlib import Path

from situate.index.settings import Settings
from situate.index.snapshot import Snapshot, Stored
from situate.models import roles
from situate.models.encoder import Embedder
from situate.search.scope import Scope
from situate.search.shelf import Shelf
from situate.warnings import warn

KEPT_ROWS = 200_000  # in all shelves but the latest


class Shelves:
    def __init__(self, file: Path, device: str) -> None:
        self._file, self._device = file, device
        self._lock = threading.RLock()
        self._state: object = object()
        self._documents: list[Stored] = []
        self._shelves: OrderedDict[tuple[Scope, frozenset[str]], tuple[list[Stored], Shelf]] = OrderedDict()

    def encoder(self, settings: Settings) -> Embedder:
        return roles.encoder(settings.model, settings.adapter, self._device)

    def documents(self, index: Snapshot) -> list[Stored]:
        with self._lock:
            if (state := index.setting("state")) != self._state:
                self._state, self._documents = state, index.documents()
                self._shelves.clear()
            return self._documents

    def get(self, index: Snapshot, scope: Scope, without: frozenset[str] = frozenset()) -> tuple[list[Stored], Shelf]:
        """The documents in scope, less those of the files `without`, and their shelf."""
        with self._lock:
            documents = self.documents(index)
            if not (found := self._shelves.pop((scope, without), None)):
                chosen = [stored for stored in scope.select(documents) if stored.entry.path not in without]
                found = chosen, Shelf(self._file, index, chosen, scope.until, self.encoder(Settings.of(index)))
                while len(self._shelves) > 16 or sum(len(shelf) for _, shelf in self._shelves.values()) > KEPT_ROWS:
                    self._shelves.popitem(last=False)
            self._shelves[scope, without] = found
        warn(*found[1].warnings)
        return found
