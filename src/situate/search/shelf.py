"""The passages in scope, as the arrays that ranking needs. Nothing past a bookmark is on the shelf."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from situate.indexing.analysis import Layout, count_terms
from situate.indexing.settings import Settings
from situate.models.encoder import Embedder
from situate.records import Passage
from situate.search import bm25, places
from situate.search.vectors import Vectors
from situate.store.matrix import Matrix, folder_of
from situate.store.snapshot import VECTOR, Snapshot, Stored

log = logging.getLogger("situate")

LARGE = 50_000  # passages; the vectors of more are mapped from disk, and searched by their signs
COMMON = 2000  # passages; a term in more is read once
KEPT = 8_000_000  # postings of such terms, at 8 bytes each


class Shelf:
    """A row for each passage, in the order of documents. Of several copies of a text, only the first has rows."""

    def __init__(
        self, file: Path, index: Snapshot, documents: Sequence[Stored], until: str | None, encoder: Embedder
    ) -> None:
        self.encoder, self.settings = encoder, Settings.of(index)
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
        self.ids, self.counts = np.array([stored.id for stored in self.documents], np.int64), np.array(counts, np.int64)
        self.starts = np.concatenate([[0], np.cumsum(self.counts)])
        self.owners = np.repeat(np.arange(len(counts)), counts)
        self.languages = np.array([stored.entry.language for stored in self.documents], str)
        self.language_set = sorted(set(self.languages.tolist()))
        self.lengths = np.zeros(len(self), np.float32)
        self.references = np.zeros(len(self), bool)
        self.vectors = Vectors(len(self))
        self._cut: dict[int, Counter[str]] = {}  # the terms of each passage that a bookmark may cut short
        self._common: dict[tuple[str, str], bm25.Postings] = {}  # by term and language
        self._load(index, ~self._map(file, index))
        for stored, start, count in zip(self.documents, self.starts.tolist(), counts, strict=False):
            if count and stored.digest in self.limits:
                self._forget_the_rest(index, stored, start, count)
        self.average_length = float(self.lengths.mean()) if len(self) else 1.0
        self._warned = False

    def __len__(self) -> int:
        return len(self.owners)

    def warn_of_missing_vectors(self) -> None:
        if not self._warned and (waiting := np.count_nonzero(~self.vectors.known)):
            log.warning(
                "%d passages have no vector yet, and are found by their terms alone: `situate index` adds them", waiting
            )
        self._warned = True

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

    def saturated(self, index: Snapshot, term: str, language: str) -> bm25.Postings:
        """The rows of one language that hold a term, and its saturated count in each. A common term's are kept."""
        if found := self._common.get((term, language)):
            return found
        rows, counts = self._postings(index, term, language)
        found = (
            rows.astype(np.int32),
            bm25.saturated(counts.astype(np.float32), self.lengths[rows], self.average_length),
        )
        if len(rows) > COMMON:
            if sum(len(kept) for kept, _ in list(self._common.values())) > KEPT:
                self._common.clear()
            self._common[term, language] = found
        return found

    def _postings(self, index: Snapshot, term: str, language: str) -> bm25.Postings:
        ids, sizes, numbers, counts = index.postings(term, int(self.ids[0]), int(self.ids[-1]))
        owners = np.searchsorted(self.ids, ids)
        shelved = np.where((self.ids[owners] == ids) & (self.languages[owners] == language), self.counts[owners], 0)
        rows = np.repeat(self.starts[owners], sizes) + numbers
        kept = numbers < np.repeat(shelved, sizes)
        for row, terms in self._cut.items():
            counts = np.where(rows == row, terms[term], counts)
        kept &= counts > 0
        return rows[kept], counts[kept]

    def _map(self, file: Path, index: Snapshot) -> np.ndarray:
        """Which documents' vectors were mapped from disk. Where that cannot be written, they are held in memory."""
        mapped = np.array([stored.embedded == self.encoder.fingerprint for stored in self.documents], bool)
        if self.counts[mapped].sum() <= LARGE:
            return np.zeros_like(mapped)
        try:
            matrix = Matrix(file, index, list(compress(self.documents, mapped)), self.encoder.fingerprint)
        except OSError as error:
            log.warning("all vectors are held in memory, as %s: %s; mend that", folder_of(file), error.strerror)
            return np.zeros_like(mapped)
        shifts = np.zeros(len(mapped), np.int64)
        shifts[mapped] = matrix.starts - self.starts[:-1][mapped]
        slots = np.where(mapped[self.owners], np.arange(len(self)) + shifts[self.owners], -1)
        self.lengths[:], self.references[:] = matrix.records["terms"][slots], matrix.records["is_reference"][slots]
        self.vectors.map(matrix, slots)
        return mapped

    def _load(self, index: Snapshot, wanted: np.ndarray) -> None:
        counts = dict(zip(self.ids[wanted].tolist(), self.counts[wanted].tolist(), strict=True))
        remaining = np.flatnonzero(wanted[self.owners])
        for block in index.rows_of(counts, self.encoder.fingerprint):
            rows, remaining = np.split(remaining, [len(block.terms)])
            self.lengths[rows], self.references[rows] = block.terms, block.is_reference
            self.vectors.hold(rows[block.embedded], block.vectors)

    def _forget_the_rest(self, index: Snapshot, stored: Stored, start: int, count: int) -> None:
        """Encode again, as if the text ended at the bookmark, each passage whose window crosses it."""
        layout = Layout.of(self.settings, self.encoder)
        passages = [
            self._clipped(stored, p) for p in index.passages(stored.id, count - 1 - 2 * layout.reach, count - 1)
        ]
        windows = layout.windows(stored.own_title, passages)[-1 - layout.reach :]
        vectors = np.array(list(self.encoder.passages(windows, self.settings.passage_calibration)))
        last = start + count - 1
        self.vectors.hold(np.arange(last + 1 - len(windows), last + 1), vectors.astype(VECTOR))
        self._cut[last] = count_terms(stored.own_title, passages[-1], stored.entry.language)
        self.lengths[last] = self._cut[last].total()

    def _clipped(self, stored: Stored, passage: Passage) -> Passage:
        text = passage.text[: self.limits.get(stored.digest, passage.end) - passage.start].rstrip()
        return replace(passage, end=passage.start + len(text), text=text)


def reading_limits(index: Snapshot, documents: Sequence[Stored], until: str | None = None) -> dict[bytes, int]:
    """Where reading stops in each bookmarked text, by its digest. The earlier of `until` and a saved bookmark binds."""
    limits: dict[bytes, int] = {}
    for stored in documents:
        if stored.entry.bookmark or until:
            document = replace(index.document(stored.id), id=stored.entry.doc)
            limit = places.reading_limit(document, stored.entry.bookmark, until)
            limits[stored.digest] = min(limit, limits.get(stored.digest, limit))
    return limits


def name_of(title: str) -> str:
    """A title's words, short of any remark in brackets."""
    return " ".join(re.findall(r"\w+", title.partition(" (")[0].casefold()))
