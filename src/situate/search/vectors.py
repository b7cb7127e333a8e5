"""The vectors of a shelf. Those of a large one stay on disk: their signs pick a shortlist, which is scored exactly."""

import numpy as np

from situate.index.matrix import VectorFile
from situate.index.signs import Signs
from situate.models.runtime import in_parallel
from situate.search import scoring

SHORTLIST = 4000  # rows


class Vectors:
    def __init__(self, count: int) -> None:
        self.known = np.zeros(count, bool)
        self._held: list[tuple[np.ndarray, np.ndarray]] = []  # rows, and their vectors; a later one wins
        self._mapped: tuple[VectorFile, np.ndarray, Signs] | None = None

    def hold(self, rows: np.ndarray, vectors: np.ndarray) -> None:
        if len(rows):
            self.known[rows] = True
            if self._mapped:
                self._mapped[1][rows] = -1
            self._held.append((rows, vectors.astype(np.float32)))

    def map(self, matrix: VectorFile, slots: np.ndarray) -> None:
        """`slots` has each row's place in the matrix, or -1."""
        records = matrix.records
        words = np.stack([column[slots] for column in records["words"].T])
        self._mapped = matrix, slots, Signs(words, records["along"][slots], records["scale"][slots])
        self.known |= slots >= 0

    def estimate(self, question: np.ndarray) -> np.ndarray:
        """Cosines, which are rough where vectors are mapped. A row with no vector counts as a middling one."""
        if self._mapped:
            matrix, _, signs = self._mapped
            cosines = matrix.quantiser.estimate(signs, question, in_parallel)
            cosines[~self.known] = scoring.MIDDLING
        else:
            cosines = np.full(len(self.known), scoring.MIDDLING, np.float32)
        for rows, vectors in self._held:
            cosines[rows] = vectors @ question
        return cosines

    def shortlist(self, scores: np.ndarray, question: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of the rows that score highest, those whose cosines were rough; and their exact ones."""
        if not self._mapped:
            return np.zeros(0, np.int64), np.zeros(0, np.float32)
        matrix, slots, _ = self._mapped
        rows = np.sort(scoring.highest(scores, SHORTLIST))
        rows = rows[slots[rows] >= 0]
        return rows, matrix.vectors[slots[rows]].astype(np.float32) @ question
