"""Rank a shelf's passages: by terms and vectors together, then by the reranker."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from situate.models import window
from situate.models.reranker import Judge, Judgement
from situate.records import Hit, Passage
from situate.search import highlights, scoring
from situate.search.matches import Matches
from situate.search.shelf import Shelf
from situate.store.snapshot import Snapshot
from situate.text import passages as splitting
from situate.text.language import UNKNOWN, detect, may_be_english

# The reranker reads the first SURE passages, and those others of the first DEPTH that lie within GAP of the best.
SURE, DEPTH, GAP = 10, 20, 1.4
LEADERS = 500  # passages
BY_LINE = ("text", "markdown", "org", "beancount")  # formats whose stored lines are the file's


@dataclass
class Candidate:
    row: int
    passage: Passage
    log_odds: float
    judgement: Judgement | None = None
    lead: int = 0  # characters that the reranker read before the passage


class Ranking:
    """One question against one shelf."""

    def __init__(self, index: Snapshot, shelf: Shelf, question: str) -> None:
        self.index, self.shelf, self.question = index, shelf, question

    @cached_property
    def matches(self) -> Matches:
        return Matches(self.index, self.shelf, self.question)

    @cached_property
    def vector(self) -> np.ndarray:
        return self.shelf.encoder.question(" ".join(self.question.split()))

    @cached_property
    def first_stage(self) -> np.ndarray:
        """Each passage's log-odds. Only the leaders are given the terms around them, which can only raise them."""
        scores = self._own_scores.copy()
        leaders = np.sort(scoring.highest(scores, LEADERS))
        scores[leaders] += scoring.TERMS * self.matches.around(leaders)
        if self._foreign.any() and self._foreign[self.shelf.owners[scores.argmax()]]:
            scores += scoring.FOREIGN_LEADS
        return scores

    @cached_property
    def _foreign(self) -> np.ndarray:
        """Whether each document is known to be in another language than the question."""
        language = detect(self.question)
        return ~np.isin(self.shelf.languages, [language, UNKNOWN]) & (language != UNKNOWN)

    @cached_property
    def _own_scores(self) -> np.ndarray:
        """By a passage's terms and its vector. The arrays may have a million rows, so they are summed in place."""
        vectors = self.shelf.vectors
        self.shelf.warn_of_missing_vectors()
        if not vectors.known.any():
            return self._without_vectors() + scoring.VECTOR * scoring.MIDDLING
        with ThreadPoolExecutor(1) as meanwhile:
            estimating = meanwhile.submit(lambda: vectors.estimate(self.vector))
            scores = self._without_vectors()
        rough = estimating.result()
        rough *= scoring.VECTOR
        scores += rough
        rows, exact = vectors.shortlist(scores, self.vector)
        scores[rows] += scoring.VECTOR * exact - rough[rows]
        return scores

    @cached_property
    def cosines(self) -> np.ndarray:
        return (self._own_scores - self._without_vectors()) / scoring.VECTOR

    def _without_vectors(self) -> np.ndarray:
        """The log-odds that a passage has for its terms, its kind and its language."""
        scores = scoring.TERMS * self.matches.scores
        scores += scoring.BIAS
        scores[self.shelf.references] += scoring.REFERENCE
        if self._foreign.any():
            scores[np.repeat(self._foreign, self.shelf.counts)] += scoring.FOREIGN
        return scores

    def candidates(self, k: int, reranker: Judge | None) -> list[Candidate]:
        scores = self.first_stage
        rows = scoring.best(scores, max(k, DEPTH) if reranker else k)
        rows = [row for rank, row in enumerate(rows) if rank < max(k, SURE) or scores[row] > scores[rows[0]] - GAP]
        return self.judged(rows, reranker)[:k]

    def judged(self, rows: list[int], reranker: Judge | None) -> list[Candidate]:
        """These rows, best first."""
        found = [Candidate(row, self.shelf.passage(self.index, row), float(self.first_stage[row])) for row in rows]
        if reranker:
            self._rerank(found, reranker)
        return sorted(found, key=lambda candidate: -candidate.log_odds)

    def hit(self, candidate: Candidate, explain: bool = False) -> Hit:
        stored, number = self.shelf.place(candidate.row)
        entry, passage, judgement = stored.entry, candidate.passage, candidate.judgement
        weights, marks = self.matches.weights, []
        if judgement and len(judgement.attention):
            marks = highlights.by_attention(passage, self.question, weights, judgement, candidate.lead)
        return Hit(
            doc=entry.doc,
            title=entry.title,
            start=passage.start,
            end=passage.end,
            text=passage.text,
            page=passage.page,
            page_label=self.index.page_label(stored.id, passage.page),
            section=passage.section,
            score=float(f"{scoring.probability(candidate.log_odds):.4g}"),
            highlights=tuple(marks or highlights.by_terms(passage, entry.language, weights)),
            line=self.index.line(stored.id, number) if entry.type in BY_LINE and entry.path else None,
            header=passage.header,
            copies=tuple(copy.entry.doc for copy in self.shelf.copies[stored.digest][1:]),
            metadata=entry.metadata,
            explanation=self._explain(candidate) if explain else None,
        )

    def _rerank(self, found: list[Candidate], reranker: Judge) -> None:
        """The reranker reads only English. Any other passage keeps its first score, which is on the same scale."""
        read, texts = [], []
        for candidate in found:
            stored, _ = self.shelf.place(candidate.row)
            if both_english(self.question, candidate.passage.text, stored.entry.language):
                text = splitting.in_context(stored.own_title, candidate.passage)
                candidate.lead = len(text) - len(candidate.passage.text)
                read.append(candidate)
                texts.append(text)
        for candidate, judgement in zip(read, reranker.judge(self.question, texts) if read else (), strict=True):
            penalty = scoring.REFERENCE * candidate.passage.references
            candidate.judgement = judgement
            candidate.log_odds = scoring.reranked(judgement.logit, candidate.log_odds - penalty) + penalty
        own, owners = {candidate.row: candidate.log_odds for candidate in read}, self.shelf.owners
        for candidate in read:
            beside = (row for row in (candidate.row - 1, candidate.row + 1) if row in own)
            shares = [own[row] + scoring.NEIGHBOUR for row in beside if owners[row] == owners[candidate.row]]
            candidate.log_odds = float(np.logaddexp.reduce([candidate.log_odds, *shares]))

    def _explain(self, candidate: Candidate) -> dict[str, float]:
        """`context` is what the window adds to the cosine of the passage read alone."""
        shelf, row = self.shelf, candidate.row
        parts = {"terms": float(self.matches.scores[row]), "around": float(self.matches.around(np.array([row]))[0])}
        if shelf.vectors.known[row]:
            own = [window.alone(splitting.content(candidate.passage))]
            alone = float(next(shelf.encoder.passages(own, shelf.settings.passage_calibration)) @ self.vector)
            parts |= {"vector": alone, "context": float(self.cosines[row]) - alone}
        if candidate.judgement:
            parts["reranker"] = candidate.judgement.logit
        return {name: round(value, 4) for name, value in parts.items()}


def both_english(question: str, text: str, language: str) -> bool:
    """`language` is that of the text's document, which settles what a short text leaves open."""
    return may_be_english(question, language) and (
        (language == "en" and text.isascii()) or may_be_english(text, language)
    )
