"""The vectors of a shelf. Those of a large one stay on disk: their signs pick a shortlist, which is scored exactly."""

import numpy as np

from situate.models.runtime import in_parallel
from situate.search import scoring
from situate.store.matrix import Matrix
from situate.store.signs import Signs

SHORTLIST = 4000  # rows


class Vectors:
    def __init__(self, count: int) -> None:
        self.known = np.zeros(count, bool)
        self._held: list[tuple[np.ndarray, np.ndarray]] = []  # rows, and their vectors; a later one wins
        self._mapped: tuple[Matrix, np.ndarray, Signs] | None = None

    def hold(self, rows: np.ndarray, vectors: np.ndarray) -> None:
        if len(rows):
            self.known[rows] = True
            self._held.append((rows, vectors.astype(np.float32)))

    def map(self, matrix: Matrix, slots: np.ndarray) -> None:
        """`slots` has each row's place in the matrix, or -1."""
        records = matrix.records
        words = np.stack([column[slots] for column in records["words"].T])
        self._mapped = matrix, slots, Signs(words, records["along"][slots], records["scale"][slots])
        self.known |= slots >= 0

    def cosines(self, question: np.ndarray, lead: np.ndarray | float = 0.0) -> np.ndarray:
        """They are exact where cosine plus `lead` is highest. A row with no vector counts as a middling one."""
        cosines = np.full(len(self.known), scoring.MIDDLING, np.float32)
        if self._mapped:
            matrix, slots, signs = self._mapped
            np.copyto(cosines, matrix.quantiser.estimate(signs, question, in_parallel), where=slots >= 0)
            rows = np.sort(scoring.highest(np.where(slots >= 0, cosines + lead, -np.inf), SHORTLIST))
            rows = rows[slots[rows] >= 0]
            cosines[rows] = matrix.vectors[slots[rows]].astype(np.float32) @ question
        for rows, vectors in self._held:
            cosines[rows] = vectors @ question
        return cosines
