"""One setting at work on one corpus."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from situate import private
from situate.errors import SituateError
from situate.evaluate.retrieval import CUTOFF
from situate.evaluate.settings import Setting
from situate.exchange.question_sets import Question
from situate.index.database import Store
from situate.index.settings import Settings
from situate.library import Library
from situate.records import Answer, Hit
from situate.search.ranking import SURE, Candidate, Ranking
from situate.search.scope import Scope
from situate.search.scoring import best
from situate.search.shelves import Shelves


@dataclass(frozen=True)
class Response:
    hits: Sequence[Hit]
    documents: Sequence[str] | None = None  # best first; None where no documents compete
    answer: Answer | None = None


class System:
    """Indexes the files, in `index` if one is given, and else in the cache."""

    def __init__(self, setting: Setting, files: Sequence[str], index: Path | None, device: str) -> None:
        self._mode = setting.mode
        encoding = Settings().changed(setting.index)
        options = setting.index if index else asdict(encoding)
        name = hashlib.sha256(ascii((files, encoding)).encode()).hexdigest()[:16]
        self._library = Library(index or indexes_folder() / f"{name}.sqlite", device=device, **setting.models)
        if skipped := self._library.index(files, **options).skipped:
            raise SituateError(f"{skipped[0].doc}: {skipped[0].reason}")
        shared = {entry.path for entry in self._library.documents()} - set(files)
        self._paths = tuple(files) if shared else ()
        self._store, self._shelves = Store(self._library.file), Shelves(self._library.file, device)

    def run(self, question: Question, budget: int) -> Response:
        """The hits hold at least `budget` characters, if the scope does."""
        if self._mode == "ask":
            asked: dict[str, Any] = {name: getattr(question, name) for name in ("choices", "today", "history")}
            answer = self._library.ask(question.text, paths=self._paths, doc=question.scope, each=False, **asked)
            return Response(answer.hits, answer=answer)
        k = CUTOFF if self._mode == "documents" else SURE
        while len(hits := self._search(question, k)) == k and sum(len(hit.text) for hit in hits) < budget:
            k *= 2
        return Response(hits, None if question.scope else self._documents(question, hits))

    def _search(self, question: Question, k: int) -> list[Hit]:
        if self._mode not in ("terms", "vectors"):
            options: dict[str, Any] = {"documents": self._mode == "documents", "fast": self._mode == "fast"}
            return self._library.search(question.text, k, paths=self._paths, doc=question.scope, **options)
        with self._ranking(question) as (ranking, scores):
            rows = [row for row in best(scores, k) if scores[row] > -np.inf]
            passages = (ranking.shelf.passage(ranking.index, row) for row in rows)
            return [
                replace(ranking.hit(Candidate(row, passage, 0)), score=float(scores[row]))
                for row, passage in zip(rows, passages, strict=True)
            ]

    def _documents(self, question: Question, hits: Sequence[Hit]) -> list[str]:
        """A document ranks by its best passage. Where the hits come from too few, the first stage gives the rest."""
        found = dict.fromkeys(doc for hit in hits for doc in (hit.doc, *hit.copies))
        if len(found) < CUTOFF and self._mode != "documents":
            with self._ranking(question) as (ranking, scores):
                shelf = ranking.shelf
                peaks = np.full(len(shelf.documents), -np.inf)
                np.maximum.at(peaks, shelf.owners, scores)
                ranked = (shelf.documents[number] for number in best(peaks, CUTOFF) if peaks[number] > -np.inf)
                found |= dict.fromkeys(copy.entry.doc for stored in ranked for copy in shelf.copies[stored.digest])
        return list(found)[:CUTOFF]

    @contextmanager
    def _ranking(self, question: Question) -> Iterator[tuple[Ranking, np.ndarray]]:
        """The question's ranking, and this setting's score for each passage before any reranker."""
        with self._store.reading() as index:
            _, shelf = self._shelves.get(index, Scope(self._paths, question.scope))
            ranking = Ranking(index, shelf, question.text.strip())
            if self._mode == "terms":
                yield ranking, np.where((terms := ranking.matches.scores) > 0, terms, -np.inf)
            elif self._mode == "vectors":
                cosines = shelf.vectors.estimate(ranking.vector)
                np.put(cosines, *shelf.vectors.shortlist(cosines, ranking.vector))
                yield ranking, cosines
            else:
                yield ranking, ranking.first_stage


def indexes_folder() -> Path:
    return private.own_folder(private.cache_folder() / "eval")
