"""The passages in scope, as the arrays that ranking needs. Nothing past a bookmark is on the shelf."""

import logging
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from situate.index import bookmarks
from situate.index.analysis import Cutting, count_terms
from situate.index.matrix import VectorFile, folder_of
from situate.index.settings import Settings
from situate.index.snapshot import VECTOR, Snapshot, Stored
from situate.models.encoder import Embedder
from situate.records import Passage
from situate.search import bm25
from situate.search.vectors import Vectors
from situate.search.vocabulary import Vocabulary
from situate.text.names import titled
from situate.text.terms import terms
from situate.warnings import gathered, warn

log = logging.getLogger("situate")

LARGE = 50_000  # passages; the vectors of more are mapped from disk, and searched by their signs
COMMON = 2000  # passages; a term in more is read once
BARE = 4  # terms; a passage with fewer, such as a lone heading, gains nothing by being short
KEPT = 8_000_000  # postings of such terms, at 8 bytes each


class Holding(NamedTuple):
    """Where a term is on a shelf. Rows are in order."""

    rows: np.ndarray
    credits: np.ndarray  # its saturated count in each
    under: np.ndarray  # the other rows that stand under a name, a title or a heading that has it


class Shelf:
    """A row for each passage, in the order of documents. Of several copies of a text, only the first has rows."""

    def __init__(
        self, file: Path, index: Snapshot, documents: Sequence[Stored], until: str | None, encoder: Embedder
    ) -> None:
        self.encoder, self.settings = encoder, Settings.of(index)
        self._encoders = encoder.fingerprint, *self.settings.stand_ins(encoder.fingerprint)
        with gathered() as self.warnings:  # for every question that is put to the shelf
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
        self._common: dict[tuple[str, str], Holding] = {}  # by term and language
        self.vocabulary = Vocabulary(self.ids.tolist() if len(self) <= LARGE else None)
        self._load(index, ~self._map(file, index))
        for stored, start, count in zip(self.documents, self.starts.tolist(), counts, strict=False):
            if count and stored.digest in self.limits:
                self._forget_the_rest(index, stored, start, count)
        self.average_length = float(self.lengths.mean()) if len(self) else 1.0
        self.lengths[self.lengths < BARE] = self.average_length
        unfinished = [stored.id for stored in self.documents if stored.embedded != encoder.fingerprint]
        self._has_stand_ins = index.has_vectors(unfinished, *self._encoders[1:])

    def __len__(self) -> int:
        return len(self.owners)

    def warn_of_missing_vectors(self) -> None:
        if waiting := len(self) - np.count_nonzero(self.vectors.known):
            warn(
                f"{waiting} passages have no vector yet, and are found by their terms alone: `situate index` adds them"
            )
        if self._has_stand_ins:
            warn("the index has vectors from an earlier release, which will do: `situate index` renews them")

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

    def title(self, row: int) -> str:
        """For a model to read: the file's name, where it adds something, and the document's own title."""
        stored, _ = self.place(row)
        return titled(file_name(stored), stored.own_title)

    def holding(self, index: Snapshot, term: str, language: str) -> Holding:
        """Where a term is, in the documents of one language. A common term's are kept."""
        if found := self._common.get((term, language)):
            return found
        rows, counts = self._postings(index, term, language)
        if owners := self.names.get(language, {}).get(term):
            rows, counts = self._with_names(rows, counts, owners)
        own, rows = counts > 0, rows.astype(np.int32)
        credits = bm25.saturated(counts[own].astype(np.float32), self.lengths[rows[own]], self.average_length)
        found = Holding(rows[own], credits, rows[~own])
        if len(rows) > COMMON:
            if sum(len(kept.rows) + len(kept.under) for kept in list(self._common.values())) > KEPT:
                self._common.clear()
            self._common[term, language] = found
        return found

    @cached_property
    def names(self) -> dict[str, dict[str, list[int]]]:
        """The numbers of the documents, by language and each term of their files' names.

        These terms are not stored, since a text is the same under any name, and its copies lend it theirs.
        """
        found: dict[str, dict[str, list[int]]] = {}
        for number in np.flatnonzero(self.counts).tolist():
            if names := self.names_of(number):
                language = self.documents[number].entry.language
                for term in set(terms(names, language)):
                    found.setdefault(language, {}).setdefault(term, []).append(number)
        return found

    def names_of(self, number: int) -> str:
        """Those of a document's file and of its copies in scope."""
        return " ".join(filter(None, map(file_name, self.copies[self.documents[number].digest])))

    def _postings(self, index: Snapshot, term: str, language: str) -> bm25.Postings:
        ids, sizes, numbers, counts = index.postings(term, int(self.ids[0]), int(self.ids[-1]))
        owners = np.searchsorted(self.ids, ids)
        shelved = np.where((self.ids[owners] == ids) & (self.languages[owners] == language), self.counts[owners], 0)
        rows = np.repeat(self.starts[owners], sizes) + numbers
        kept = numbers < np.repeat(shelved, sizes)
        for row, left in self._cut.items():
            counts = np.where(rows == row, left.get(term, -1), counts)
        kept &= counts >= 0
        return rows[kept], counts[kept]

    def _with_names(self, rows: np.ndarray, counts: np.ndarray, owners: list[int]) -> bm25.Postings:
        """Like a title, a name is text of its document's first passage, and stands above the others."""
        firsts, sizes = np.repeat(self.starts[owners], self.counts[owners]), self.counts[owners]
        numbers = np.arange(len(firsts)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        rows, places = np.unique(np.concatenate([rows, firsts + numbers]), return_inverse=True)
        return rows, np.bincount(places, np.concatenate([counts, numbers == 0]))

    def _map(self, file: Path, index: Snapshot) -> np.ndarray:
        """Which documents' vectors were mapped from disk. Where that cannot be written, they are held in memory."""
        mapped = np.array([stored.embedded in self._encoders for stored in self.documents], bool)
        if self.counts[mapped].sum() <= LARGE:
            return np.zeros_like(mapped)
        try:
            matrix = VectorFile(file, index, list(compress(self.documents, mapped)), *self._encoders)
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
        for block in index.rows_of(counts, *self._encoders):
            rows, remaining = np.split(remaining, [len(block.terms)])
            self.lengths[rows], self.references[rows] = block.terms, block.is_reference
            self.vectors.hold(rows[block.embedded], block.vectors)

    def _forget_the_rest(self, index: Snapshot, stored: Stored, start: int, count: int) -> None:
        """Encode again, as if the text ended at the bookmark, each passage whose window crosses it."""
        cutting = Cutting.of(self.settings, self.encoder)
        passages = [
            self._clipped(stored, p) for p in index.passages(stored.id, count - 1 - 2 * cutting.reach, count - 1)
        ]
        windows = cutting.windows(stored.own_title, passages)[-1 - cutting.reach :]
        vectors = np.array(list(self.encoder.passages(windows, self.settings.passage_calibration)))
        last = start + count - 1
        self.vectors.hold(np.arange(last + 1 - len(windows), last + 1), vectors.astype(VECTOR))
        read = bookmarks.cut(index.document(stored.id), self.limits[stored.digest])
        self._cut[last] = next(count_terms(read, passages[-1:], stored.entry.language))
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
            limit = bookmarks.reading_limit(document, stored.entry.bookmark, until)
            limits[stored.digest] = min(limit, limits.get(stored.digest, limit))
    return limits


def file_name(stored: Stored) -> str:
    """Without its folder and its suffix. Empty for a document of a corpus, or a text from memory."""
    name = stored.entry.doc.rpartition(os.sep)[2] if stored.entry.doc == stored.entry.path else ""
    return name.rpartition(".")[0] or name


def name_of(title: str) -> str:
    """A title's words, short of any remark in brackets."""
    return " ".join(re.findall(r"\w+", title.partition(" (")[0].casefold()))
