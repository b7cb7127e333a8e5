"""A question's terms on a shelf: BM25, as a share of its bound."""

import numpy as np

from situate.search import bm25, scoring
from situate.search.shelf import Shelf
from situate.store.snapshot import Snapshot
from situate.text.terms import terms

COMMON = 30_000  # passages; a term in more is counted only where it can change the outcome
SAMPLE = 256  # documents, which tell how common a term is
SHORTLIST = 4000  # rows in which common terms are counted


class Matches:
    """Each language's documents are matched with the question as that language analyses it."""

    def __init__(self, index: Snapshot, shelf: Shelf, question: str) -> None:
        self._index, self._shelf = index, shelf
        self.weights: dict[str, float] = {}  # the idf of each term that occurs
        self.coverage = 0.0  # the share of the question's weight that occurs anywhere in scope
        self.rare = np.zeros(len(shelf), np.float32)  # the scores, without the common terms
        self._common: list[tuple[str, str, float]] = []  # term, language and weight
        for language in shelf.language_set:
            self._match(list(dict.fromkeys(terms(question, language))), language)

    def scores(self, lead: np.ndarray | float = 0.0) -> np.ndarray:
        """They are whole where score plus `lead` is highest."""
        if not self._common:
            return self.rare
        shelf, scores = self._shelf, self.rare.copy()
        shortlist = scoring.highest(scores + lead, SHORTLIST)
        owners = np.unique(shelf.owners[shortlist])
        for term, language, weight in self._common:
            rows, counts = shelf.postings(self._index, term, language, owners)
            listed = np.isin(rows, shortlist)
            scores[rows[listed]] += weight * self._saturated(rows[listed], counts[listed])
        return scores

    def _match(self, asked: list[str], language: str) -> None:
        shelf = self._shelf
        common = {term: df for term in asked if (df := self._guess_df(term)) > COMMON}
        postings = {term: shelf.postings(self._index, term, language) for term in asked if term not in common}
        if common and not any(len(rows) for rows, _ in postings.values()):
            rarest = min(common, key=common.__getitem__)
            postings[rarest] = shelf.postings(self._index, rarest, language)
        dfs = common | {term: len(rows) for term, (rows, _) in postings.items()}
        weights = {term: bm25.idf(df, len(shelf)) for term, df in dfs.items()}
        bound = max(sum(weights.values()), 1e-9)
        for term, (rows, counts) in postings.items():
            self.rare[rows] += weights[term] / bound * self._saturated(rows, counts)
        self._common += [(term, language, weights[term] / bound) for term in common if term not in postings]
        present = {term: weight for term, weight in weights.items() if dfs[term]}
        self.weights |= present
        self.coverage = max(self.coverage, sum(present.values()) / bound)

    def _guess_df(self, term: str) -> int:
        shelf = self._shelf
        if len(shelf) <= COMMON:
            return 0
        owners = np.arange(0, len(shelf.ids), max(1, len(shelf.ids) // SAMPLE))
        share = self._index.count_postings(term, shelf.ids[owners].tolist()) / max(shelf.counts[owners].sum(), 1)
        return int(min(share, 1) * len(shelf))

    def _saturated(self, rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
        return bm25.saturated(counts, self._shelf.lengths[rows], self._shelf.average_length)
