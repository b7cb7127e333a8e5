"""A question's terms on a shelf: BM25, as a share of its bound."""

import numpy as np

from situate.search import bm25
from situate.search.shelf import Shelf
from situate.store.snapshot import Snapshot
from situate.text.terms import terms


class Matches:
    """Each language's documents are matched with the question as that language analyses it."""

    def __init__(self, index: Snapshot, shelf: Shelf, question: str) -> None:
        self.scores = np.zeros(len(shelf), np.float32)
        self.weights: dict[str, float] = {}  # the idf of each term that occurs
        self.coverage = 0.0  # the share of the question's weight that occurs anywhere in scope
        for language in shelf.language_set:
            found = {term: shelf.saturated(index, term, language) for term in dict.fromkeys(terms(question, language))}
            weights = {term: bm25.idf(len(rows), len(shelf)) for term, (rows, _) in found.items()}
            bound = max(sum(weights.values()), 1e-9)
            for term, (rows, saturated) in found.items():
                np.add.at(self.scores, rows, weights[term] / bound * saturated)
            present = {term: weights[term] for term, (rows, _) in found.items() if len(rows)}
            self.weights |= present
            self.coverage = max(self.coverage, sum(present.values()) / bound)
