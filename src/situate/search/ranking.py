"""Rank a shelf's passages: by terms and vectors together, then by the reranker."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from situate.models import window
from situate.models.reranker import Judge, Judgement
from situate.records import Hit, Passage
from situate.search import bm25, highlights, scoring
from situate.search.shelf import Shelf
from situate.store.snapshot import Snapshot
from situate.text import passages as splitting
from situate.text.language import UNKNOWN, detect, may_be_english
from situate.text.terms import terms

DEPTH = 20  # passages that the reranker reads
BY_LINE = ("text", "markdown", "beancount")  # formats whose stored lines are the file's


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
        self.weights: dict[str, float] = {}  # the idf of each of the question's terms
        self.terms = self._term_scores()

    @cached_property
    def vector(self) -> np.ndarray:
        return self.shelf.encoder.question(" ".join(self.question.split()))

    @cached_property
    def cosines(self) -> np.ndarray:
        """A passage that has no vector yet counts as a middling one."""
        shelf = self.shelf
        if not shelf.embedded.any():
            return np.full(len(shelf), scoring.MIDDLING, np.float32)
        return np.where(shelf.embedded, shelf.vectors @ self.vector, scoring.MIDDLING)

    @cached_property
    def first_stage(self) -> np.ndarray:
        shelf, language = self.shelf, detect(self.question)
        foreign = ~np.isin(shelf.languages, [language, UNKNOWN]) & (language != UNKNOWN)
        terms = self.terms + scoring.FOREIGN * foreign[shelf.owners] if foreign.any() else self.terms
        return scoring.first_stage(terms, self.cosines) + scoring.REFERENCE * shelf.references

    def candidates(self, k: int, reranker: Judge | None) -> list[Candidate]:
        return self.judged(best(self.first_stage, max(k, DEPTH) if reranker else k), reranker)[:k]

    def judged(self, rows: list[int], reranker: Judge | None) -> list[Candidate]:
        """These rows, best first."""
        found = [Candidate(row, self.shelf.passage(self.index, row), float(self.first_stage[row])) for row in rows]
        if reranker:
            self._rerank(found, reranker)
        return sorted(found, key=lambda candidate: -candidate.log_odds)

    def hit(self, candidate: Candidate, explain: bool = False) -> Hit:
        stored, number = self.shelf.place(candidate.row)
        entry, passage, judgement = stored.entry, candidate.passage, candidate.judgement
        marks = (
            judgement
            and len(judgement.attention)
            and highlights.by_attention(passage, entry.language, judgement, candidate.lead)
        )
        return Hit(
            doc=entry.doc,
            title=entry.title,
            start=passage.start,
            end=passage.end,
            text=passage.text,
            page=passage.page,
            section=passage.section,
            score=float(f"{scoring.probability(candidate.log_odds):.4g}"),
            highlights=marks or highlights.by_terms(passage, entry.language, self.weights),
            line=self.index.line(stored.id, number) if entry.type in BY_LINE and entry.path else None,
            header=passage.header,
            copies=tuple(copy.entry.doc for copy in self.shelf.copies[stored.digest][1:]),
            metadata=entry.metadata,
            explanation=self._explain(candidate) if explain else None,
        )

    def _term_scores(self) -> np.ndarray:
        """Each language's documents are matched with the question as that language analyses it."""
        shelf, total = self.shelf, np.zeros(len(self.shelf), np.float32)
        for language in sorted(set(shelf.languages.tolist())):
            postings = {term: shelf.postings(self.index, term, language) for term in terms(self.question, language)}
            scores, bound = bm25.scores(postings.values(), shelf.lengths)
            total += scores / max(bound, 1e-9)
            self.weights |= {term: bm25.idf(len(rows), len(shelf)) for term, (rows, _) in postings.items() if len(rows)}
        return total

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

    def _explain(self, candidate: Candidate) -> dict[str, float]:
        """`context` is what the window adds to the cosine of the passage read alone."""
        shelf, row = self.shelf, candidate.row
        parts = {"terms": float(self.terms[row])}
        if shelf.embedded[row]:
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


def best(scores: np.ndarray, k: int) -> list[int]:
    """The rows of the k highest scores, highest first; of equals, the earliest."""
    rows = np.flatnonzero(scores >= np.partition(scores, -k)[-k]) if k < len(scores) else np.arange(len(scores))
    return rows[np.argsort(-scores[rows], kind="stable")][:k].tolist()
