"""Embed the documents that are stored while the next are still being read, on the cores that reading leaves idle."""

import queue
import threading
from collections import deque
from contextlib import suppress

import numpy as np

from situate.errors import SituateError
from situate.index.analysis import Cutting
from situate.index.database import Store
from situate.index.embedding import batches
from situate.index.settings import Settings
from situate.index.writer import Writer
from situate.models.encoder import Embedder

WORTH = 100_000  # bytes: less is read before the first commit

Waiting = tuple[int, str, int]  # a document's id, its title and its number of passages


def loads(encoder: Embedder) -> bool:
    """Whether it is ready. A download must not fall to the thread, which shows no bar and cannot stop it."""
    with suppress(SituateError):
        encoder.question("ready")
        return True
    return False


class HeadStart:
    """Its thread only reads: the writer stores the vectors. Whatever it leaves undone, `embed_missing` does after."""

    def __init__(self, store: Store, encoder: Embedder, settings: Settings) -> None:
        self._store, self._encoder, self._settings = store, encoder, settings
        self._uncommitted: list[Waiting] = []
        self._committed: queue.SimpleQueue[list[Waiting]] = queue.SimpleQueue()
        self._made: deque[tuple[bytes, np.ndarray]] = deque()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._embed)

    def add(self, id: int, title: str, passages: int) -> None:
        self._uncommitted.append((id, title, passages))

    def commit(self, index: Writer) -> None:
        """Commit with the vectors that are ready, and go on to the documents that are new since the last time."""
        self.deliver(index)
        index.commit()
        if self._uncommitted:
            self._committed.put(self._uncommitted)
            self._uncommitted = []
            if not self._thread.ident:
                self._thread.start()

    def deliver(self, index: Writer) -> None:
        if made := dict(self._made.popleft() for _ in range(len(self._made))):
            name = self._encoder.fingerprint
            index.put_vectors(made, name, *self._settings.stand_ins(name))

    def close(self) -> None:
        """Waits for the few passages that are under way."""
        self._closed.set()
        self._committed.put([])
        if self._thread.is_alive():
            self._thread.join()

    def _embed(self) -> None:
        """What fails here will fail in `embed_missing` too, which says so."""
        encoder, settings = self._encoder, self._settings
        enough, cutting = (encoder.fingerprint, *settings.stand_ins(encoder.fingerprint)), Cutting.of(settings, encoder)
        with suppress(SituateError), self._store.embedding(0) as alone:
            while alone and not self._closed.is_set():
                for batch, _ in batches(self._store, deque(self._committed.get()), enough, cutting):
                    vectors = encoder.passages(list(batch.values()), settings.passage_calibration) if batch else ()
                    for made in zip(batch, vectors, strict=True):
                        self._made.append(made)
                        if self._closed.is_set():
                            return
