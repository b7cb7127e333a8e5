"""The passages in scope, as the arrays that ranking needs. Nothing past a bookmark is on the shelf."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from situate.errors import SituateError
from situate.indexing.analysis import Layout, count_terms
from situate.indexing.settings import Settings
from situate.models.encoder import Embedder
from situate.records import Passage
from situate.search import bm25, places
from situate.store.snapshot import VECTOR, Snapshot, Stored

log = logging.getLogger("situate")


class Shelf:
    """A row for each passage, in the order of documents. Of several copies of a text, only the first has rows."""

    def __init__(
        self, index: Snapshot, documents: Sequence[Stored], until: str | None, encoder: Embedder, settings: Settings
    ) -> None:
        self.encoder, self.settings = encoder, settings
        self.limits = reading_limits(index, documents, until)
        self.copies: dict[bytes, list[Stored]] = {}
        for stored in documents:
            if stored.entry.passages:
                self.copies.setdefault(stored.digest, []).append(stored)
        self.documents = [copies[0] for copies in self.copies.values()]
        counts = [
            index.passages_before(s.id, self.limits[s.digest]) if s.digest in self.limits else s.entry.passages
            for s in self.documents
        ]
        self.ids = np.array([stored.id for stored in self.documents], np.int64)
        self.starts = np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)
        self.owners = np.repeat(np.arange(len(counts)), counts)
        self.languages = np.array([stored.entry.language for stored in self.documents], str)
        self.lengths = np.zeros(len(self.owners), np.float32)
        self.references = np.zeros(len(self.owners), bool)
        self.embedded = np.zeros(len(self.owners), bool)
        self.vectors = np.zeros((len(self.owners), 0), np.float32)
        self._cut: dict[int, Counter[str]] = {}  # the terms of each passage that a bookmark may cut short
        loaded = 0
        for block in index.rows_of(dict(zip(self.ids.tolist(), counts, strict=True)), encoder.fingerprint):
            self._load(loaded, block)
            loaded += len(block)
        for stored, start, count in zip(self.documents, self.starts.tolist(), counts, strict=False):
            if count and stored.digest in self.limits:
                self._forget_the_rest(index, stored, start, count)
        if waiting := int((~self.embedded).sum()):
            log.warning(
                "%d passages have no vector yet, and are found by their terms alone: `situate index` adds them", waiting
            )

    def __len__(self) -> int:
        return len(self.owners)

    @cached_property
    def named(self) -> dict[str, list[int]]:
        """The numbers of the documents, by the name of what each one's title says it is about."""
        found: dict[str, list[int]] = {}
        for number, stored in enumerate(self.documents):
            if len(name := name_of(stored.own_title)) > 3:
                found.setdefault(name, []).append(number)
        return found

    def place(self, row: int) -> tuple[Stored, int]:
        """A row's document, and its passage's number there."""
        owner = self.owners[row]
        return self.documents[owner], int(row - self.starts[owner])

    def passage(self, index: Snapshot, row: int) -> Passage:
        stored, number = self.place(row)
        return self._clipped(stored, index.passages(stored.id, number, number)[0])

    def postings(self, index: Snapshot, term: str, language: str) -> bm25.Postings:
        """The rows that hold a term, among the documents in one language."""
        ids, numbers, counts = index.postings(term, int(self.ids[0]), int(self.ids[-1]))
        owners = np.searchsorted(self.ids, ids)
        rows = self.starts[owners] + numbers
        kept = (self.ids[owners] == ids) & (rows < self.starts[owners + 1]) & (self.languages[owners] == language)
        for row, terms in self._cut.items():
            counts[kept & (rows == row)] = terms[term]
        kept &= counts > 0
        return rows[kept], counts[kept]

    def _load(self, start: int, block: list[tuple[int, int, bytes | None]]) -> None:
        rows = slice(start, start + len(block))
        self.lengths[rows], self.references[rows], blobs = zip(*block, strict=True)
        if present := [start + number for number, blob in enumerate(blobs) if blob]:
            self._put(present, np.frombuffer(b"".join(filter(None, blobs)), VECTOR).reshape(len(present), -1))

    def _forget_the_rest(self, index: Snapshot, stored: Stored, start: int, count: int) -> None:
        """Encode again, as if the text ended at the bookmark, each passage whose window crosses it."""
        layout = Layout.of(self.settings, self.encoder)
        passages = [
            self._clipped(stored, p) for p in index.passages(stored.id, count - 1 - 2 * layout.reach, count - 1)
        ]
        windows = layout.windows(stored.own_title, passages)[-1 - layout.reach :]
        vectors = np.array(list(self.encoder.passages(windows, self.settings.passage_calibration)))
        last = start + count - 1
        self._put(list(range(last + 1 - len(windows), last + 1)), vectors.astype(VECTOR))
        self._cut[last] = count_terms(stored.own_title, passages[-1], stored.entry.language)
        self.lengths[last] = self._cut[last].total()

    def _put(self, rows: list[int], vectors: np.ndarray) -> None:
        if not self.vectors.shape[1]:
            self.vectors = np.zeros((len(self), vectors.shape[1]), np.float32)
        self.vectors[rows], self.embedded[rows] = vectors, True

    def _clipped(self, stored: Stored, passage: Passage) -> Passage:
        text = passage.text[: self.limits.get(stored.digest, passage.end) - passage.start].rstrip()
        return replace(passage, end=passage.start + len(text), text=text)


def reading_limits(index: Snapshot, documents: Sequence[Stored], until: str | None = None) -> dict[bytes, int]:
    """Where reading stops in each bookmarked text, by its digest. The earlier of `until` and a saved bookmark binds."""
    limits: dict[bytes, int] = {}
    for stored in documents:
        for place in filter(None, (stored.entry.bookmark, until)):
            try:
                limit = places.offset(index.document(stored.id), place)
            except SituateError as error:
                if place == until:
                    raise
                limit = 0
                log.warning("%s is left out, as its bookmark is lost (%s): set it again", stored.entry.doc, error)
            limits[stored.digest] = min(limit, limits.get(stored.digest, limit))
    return limits


def name_of(title: str) -> str:
    """A title's words, short of any remark in brackets."""
    return " ".join(re.findall(r"\w+", title.partition(" (")[0].casefold()))
