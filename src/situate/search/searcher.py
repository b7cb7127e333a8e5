"""Put a question to the index as it is now: with the vectors that it needs, and never from a file that has changed."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from situate.index.database import Store
from situate.index.indexer import Indexer
from situate.records import Entry, Hit
from situate.search.matches import Matches
from situate.search.omissions import kept_out
from situate.search.ranking import Ranking
from situate.search.scope import Scope
from situate.search.scoring import best
from situate.search.shelves import Shelves
from situate.warnings import gathered, warn

FEW = 200  # documents: any of so few may have gained the answer, and all are checked for changes
SHORT_WAIT = 300  # passages: so many are embedded without more ado
PROMISING = 24  # passages that are embedded first; each costs a pass for its neighbours too

T = TypeVar("T")
Work = Callable[[Ranking, Sequence[Entry]], T]


class Searcher:
    def __init__(self, store: Store, shelves: Shelves, indexer: Indexer) -> None:
        self._store, self._shelves, self._indexer = store, shelves, indexer

    def run(
        self,
        question: str,
        scope: Scope,
        work: Work[T],
        quoted: Callable[[T], Sequence[Hit]],
        enough: Callable[[T], bool] | None = None,
    ) -> T:
        """With `enough`, the work is tried before all is embedded. That nothing was found is never said so early."""
        if enough and self._embed_promising(question, scope):
            result = self._fresh(question, scope, work, quoted, enough)
            if enough(result):
                return result
        self._indexer.embed(scope.paths)
        return self._fresh(question, scope, work, quoted)

    def by_terms(self, question: str, scope: Scope, work: Work[T], quoted: Callable[[T], Sequence[Hit]]) -> T:
        """For work that needs no vectors, and waits for none."""
        return self._fresh(question, scope, work, quoted)

    def entries(self, scope: Scope) -> list[Entry]:
        with self._store.reading() as index:
            return [stored.entry for stored in scope.select(self._shelves.documents(index))]

    def warn_of_kept_out(self, scope: Scope) -> None:
        with self._store.reading() as index:
            warn(*kept_out(index, self._shelves.documents(index), scope))

    def _embed_promising(self, question: str, scope: Scope) -> bool:
        """Whether so many vectors are lacking that only the best matches by terms were given theirs."""
        if not scope.paths:
            return False
        with self._store.reading() as index, gathered():  # the search itself warns again
            _, shelf = self._shelves.get(index, scope)
            if np.count_nonzero(~shelf.vectors.known) <= SHORT_WAIT:
                return False
            scores = Matches(index, shelf, question).scores
        chosen: dict[int, set[int]] = {}
        for stored, number in (shelf.place(row) for row in best(scores, PROMISING) if scores[row] > 0):
            chosen.setdefault(stored.id, set()).add(number)
        if chosen:
            self._indexer.embed(scope.paths, chosen)
        return bool(chosen)

    def _fresh(
        self,
        question: str,
        scope: Scope,
        work: Work[T],
        quoted: Callable[[T], Sequence[Hit]],
        kept: Callable[[T], bool] = lambda _: True,
    ) -> T:
        """Do the work until it quotes no file that has changed. Such a file is read again, or else left out.

        The work's warnings are those of its last try, and only if that result is `kept`.
        """
        reread: set[str] = set()
        without: frozenset[str] = frozenset()
        while True:
            with self._store.reading() as index, gathered() as said:
                documents, shelf = self._shelves.get(index, scope, without)
                entries = [stored.entry for stored in documents]
                result = work(Ranking(index, shelf, question), entries)
                docs = {doc for hit in quoted(result) for doc in (hit.doc, *hit.copies)}
                few = len(entries) <= FEW
                stale = self._indexer.stale(index, {e.path for e in entries if e.path and (few or e.doc in docs)})
                if stale and not few:  # a change seldom comes alone
                    stale |= self._indexer.stale(index, {entry.path for entry in entries if entry.path})
            if not stale:
                warn(*said if kept(result) else ())
                return result
            without |= self._indexer.refresh(stale, spent=reread)
            reread |= stale
