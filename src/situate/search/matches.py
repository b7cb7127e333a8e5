"""A question's terms on a shelf: BM25, as a share of its bound, and the terms that only a passage's context has."""

import numpy as np

from situate.index.snapshot import Snapshot
from situate.search import bm25
from situate.search.lookup import Lookup
from situate.search.respelling import respelt
from situate.search.shelf import Holding, Shelf
from situate.search.spacing import respaced
from situate.text.terms import locate_dates, locate_words, parts, term_of

# What a term counts for, in a passage that lacks it, if it is in the one before, in the one after, or all over the
# document. "She" and "the trial" leave a question's words to the text around them.
BEFORE, AFTER, THROUGHOUT = 0.55, 0.23, 0.78
ABOVE = 0.55  # and if it is in the file's name, the title or a heading above the passage


class Matches:
    """Each language's documents are matched with the question as that language analyses it."""

    def __init__(self, index: Snapshot, shelf: Shelf, question: str) -> None:
        lookups = [Lookup(index, shelf, language) for language in shelf.language_set]
        self.question = respaced(respelt(question, lookups), lookups)  # spelt as the text in scope has it
        self.scores = np.zeros(len(shelf), np.float32)
        self.weights: dict[str, float] = {}  # the idf of each term that occurs
        self.coverage = 0.0  # the share of the question's weight that occurs anywhere in scope
        self._shelf = shelf
        self._held: list[tuple[np.ndarray, Holding, float]] = []  # of each word: its rows, its credits, its weight
        for lookup in lookups:
            words = _words(self.question, lookup)
            lookup.rule_out(words)
            found = {term: lookup.word(word) for term, word in words.items()}
            # Compounds count towards a word's rarity, and as context, only if it never stands alone.
            own = {term: (lookup.term(term) if lookup.has(term) else held).rows for term, held in found.items()}
            weights = {term: bm25.idf(len(rows), len(shelf)) for term, rows in own.items()}
            bound = max(sum(weights.values()), 1e-9)
            for term, held in found.items():
                if not len(held.rows) + len(held.under):
                    continue
                np.add.at(self.scores, held.rows, weights[term] / bound * held.credits)
                self.scores[held.under] += weights[term] / bound * ABOVE
                self._held.append((own[term], held, weights[term] / bound))
            present = {term: weights[term] for term, held in found.items() if len(held.rows)}
            self.coverage = max(self.coverage, sum(present.values()) / bound)
            for term, weight in present.items():  # for highlights, a word's shortest compound stands in for it
                self.weights[term if lookup.has(term) else next(iter(lookup.compounds(words[term])), term)] = weight

    def around(self, rows: np.ndarray) -> np.ndarray:
        """What these rows gain, on the scale of `scores`, for terms that they lack and their context has."""
        owners = self._shelf.owners[rows]
        starts, ends = self._shelf.starts[owners], self._shelf.starts[owners + 1]
        edges = np.array([starts, np.maximum(rows - 1, starts), rows, rows + 1, np.minimum(rows + 2, ends), ends])
        edges = edges.astype(np.int32)
        gains = np.zeros(len(rows), np.float32)
        for own, held, weight in self._held:
            counts = np.searchsorted(own, edges)
            before, holds, after = np.diff(counts[1:-1], axis=0)
            spread = np.sqrt((counts[-1] - counts[0]) / (ends - starts))
            credited = _at(edges[2], held.rows, held.credits) + _at(edges[2], held.under, ABOVE)
            best = np.max([BEFORE * before, AFTER * after, THROUGHOUT * spread, credited], 0)
            gains += weight * (1 - holds) * (best - credited)
        return gains


def _at(wanted: np.ndarray, rows: np.ndarray, values: np.ndarray | float) -> np.ndarray:
    """The value of each wanted row that is among `rows`, and 0 for the others."""
    if not len(rows):
        return np.zeros(len(wanted))
    places = np.minimum(np.searchsorted(rows, wanted), len(rows) - 1)
    return np.where(rows[places] == wanted, np.broadcast_to(values, len(rows))[places], 0)


def _words(question: str, lookup: Lookup) -> dict[str, str]:
    """The words to look for, by their terms. An identifier that is nowhere in scope gives way to its parts."""
    words = [date for date, _, _ in locate_dates(question) if lookup.has(date)]
    for word, _, _ in locate_words(question):
        pieces = [part for part, _, _ in parts(word)]
        words += pieces if pieces[1:] and not lookup.has(term_of(word, lookup.language)) else [word]
    return {term: word for word in words if (term := term_of(word, lookup.language))}
