"""A question's terms on a shelf: BM25, as a share of its bound, and the terms that only a passage's context has."""

import numpy as np

from situate.search import bm25
from situate.search.shelf import Shelf
from situate.store.snapshot import Snapshot
from situate.text.terms import terms

# What a term counts for, in a passage that lacks it, if it is in the one before, in the one after, or all over the
# document. "She" and "the trial" leave a question's words to the text around them.
BEFORE, AFTER, THROUGHOUT = 0.55, 0.23, 0.78


class Matches:
    """Each language's documents are matched with the question as that language analyses it."""

    def __init__(self, index: Snapshot, shelf: Shelf, question: str) -> None:
        self.scores = np.zeros(len(shelf), np.float32)
        self.weights: dict[str, float] = {}  # the idf of each term that occurs
        self.coverage = 0.0  # the share of the question's weight that occurs anywhere in scope
        self._shelf = shelf
        self._held: list[tuple[np.ndarray, float]] = []  # the rows that hold each term, and its share of the weight
        for language in shelf.language_set:
            found = {term: shelf.saturated(index, term, language) for term in dict.fromkeys(terms(question, language))}
            weights = {term: bm25.idf(len(rows), len(shelf)) for term, (rows, _) in found.items()}
            bound = max(sum(weights.values()), 1e-9)
            for term, (rows, saturated) in found.items():
                np.add.at(self.scores, rows, weights[term] / bound * saturated)
                self._held.append((rows, weights[term] / bound))
            present = {term: weights[term] for term, (rows, _) in found.items() if len(rows)}
            self.weights |= present
            self.coverage = max(self.coverage, sum(present.values()) / bound)

    def around(self, rows: np.ndarray) -> np.ndarray:
        """What these rows gain, on the scale of `scores`, for terms that they lack and their context has."""
        owners = self._shelf.owners[rows]
        starts, ends = self._shelf.starts[owners], self._shelf.starts[owners + 1]
        edges = np.array([starts, np.maximum(rows - 1, starts), rows, rows + 1, np.minimum(rows + 2, ends), ends])
        gains = np.zeros(len(rows), np.float32)
        for held, weight in self._held:
            counts = np.searchsorted(held, edges.astype(held.dtype))
            before, own, after = np.diff(counts[1:-1], axis=0)
            spread = np.sqrt((counts[-1] - counts[0]) / (ends - starts))
            gains += weight * (1 - own) * np.max([BEFORE * before, AFTER * after, THROUGHOUT * spread], 0)
        return gains
