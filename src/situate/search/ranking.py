"""Rank a shelf's passages: by terms and vectors together, then by the reranker."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from situate.index.snapshot import Snapshot
from situate.models import window
from situate.models.reranker import Judge, Judgement, in_conversation
from situate.records import Hit, Passage
from situate.search import demands, highlights, scoring
from situate.search.forms import Form, form_of
from situate.search.matches import Matches
from situate.search.named import Place, names_a_place, place_named
from situate.search.repeats import is_repeat
from situate.search.shelf import Shelf
from situate.text import passages as splitting
from situate.text.language import UNKNOWN, detect
from situate.text.terms import locate_words

# The reranker reads the first SURE passages, and those others of the first DEPTH that lie within GAP of the best.
SURE, DEPTH, GAP = 10, 20, 1.4
LEADERS = 500  # passages
PLACED, PLACE_GAP = 8, 4.0  # a place is looked for in so many documents, if their best passages are so near the best
BY_LINE = ("text", "markdown", "org", "beancount")  # formats whose stored lines are the file's


@dataclass(eq=False)
class Candidate:
    row: int
    passage: Passage
    log_odds: float
    judgement: Judgement | None = None  # with the document's offsets
    merit: float = -np.inf  # once it is judged: its log-odds against "none of these", whatever its rivals
    taught: float = 0.0  # the part of that which comes from a review's checks
    sentences: list[highlights.Sentence] | None = None  # once the reader has judged them too


class Ranking:
    """One question against one shelf."""

    def __init__(self, index: Snapshot, shelf: Shelf, question: str) -> None:
        self.index, self.shelf, self.question = index, shelf, question
        self.history: Sequence[str] = ()  # the earlier questions, which the reranker reads too
        self._rivals = 0.0

    @cached_property
    def matches(self) -> Matches:
        return Matches(self.index, self.shelf, self._sought)

    @cached_property
    def vector(self) -> np.ndarray:
        return self.shelf.encoder.question(" ".join(self._sought.split()))

    @cached_property
    def first_stage(self) -> np.ndarray:
        """Each passage's log-odds."""
        return self._likeness if self._demanded is None else self._likeness + self._demanded

    @cached_property
    def place(self) -> Place | None:
        """The page, chapter or clause that the question names, if it is there. Its passages lead the ranking."""
        if not len(self.shelf) or not names_a_place(self.question):
            return None
        owners, bests = self._bests(self._likeness)
        leading = [int(owners[at]) for at in scoring.best(bests, PLACED) if bests[at] > bests.max() - PLACE_GAP]
        return place_named(self.question, self.index, self.shelf, leading)

    @cached_property
    def _demanded(self) -> np.ndarray | None:
        """What each passage gains or loses, at both stages, by what the question demands to the letter."""
        shifts = np.zeros(len(self.shelf), np.float32)
        if self.place:
            shifts[list(self.place.rows)] += scoring.DECISIVE
        if wanted := demands.phrases(self.question) + demands.numbers(self.matches.question):
            rows = demands.meeting(wanted, self.index, self.shelf, scoring.highest(self._likeness, LEADERS))
            if demands.is_keywords(self.question):
                shifts -= scoring.DECISIVE
                shifts[rows] += scoring.DECISIVE + scoring.UNMET
            elif len(rows):
                shifts -= scoring.UNMET
                shifts[rows] += scoring.UNMET
        if self._lack:
            shifts[self._lack.rows] -= scoring.DECISIVE
        return shifts if shifts.any() else None

    @cached_property
    def _lack(self) -> demands.Lack | None:
        return demands.lack(self.question, self.index, self.shelf)

    @property
    def _sought(self) -> str:
        return self._lack.rest if self._lack else self.question

    @cached_property
    def _likeness(self) -> np.ndarray:
        """By terms and vectors. Only the leaders are given the terms around them, which can only raise them."""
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

    @cached_property
    def form(self) -> Form:
        return form_of(self.question, self.shelf.encoder)

    def best_documents(self, k: int) -> np.ndarray:
        """The shelf's numbers of the k documents whose best passages lead the first stage. The shelf has passages."""
        owners, bests = self._bests(self.first_stage)
        return owners[scoring.best(bests, k)]

    def shortlist(self, k: int) -> list[int]:
        """The rows that the reranker reads."""
        scores = self.first_stage
        rows = scoring.best(scores, max(k, DEPTH))
        return [row for rank, row in enumerate(rows) if rank < max(k, SURE) or scores[row] > scores[rows[0]] - GAP]

    def candidates(self, k: int, reranker: Judge | None) -> list[Candidate]:
        found = self.judged(self.shortlist(k) if reranker else scoring.best(self.first_stage, k), reranker)
        for rank, candidate in enumerate(found[:SURE] if reranker else ()):
            language = self.language(candidate.row)
            said = " ".join(sentence.text for sentence in highlights.chosen(self.sentences(candidate)))
            if any(
                is_repeat(said, better.passage.text, language) for better in self._of_its_text(candidate, found[:rank])
            ):
                candidate.log_odds += scoring.REPEAT
        return sorted(found, key=lambda candidate: -candidate.log_odds)[:k]

    def judged(self, rows: list[int], reranker: Judge | None) -> list[Candidate]:
        """These rows, best first."""
        found = [Candidate(row, self.shelf.passage(self.index, row), float(self.first_stage[row])) for row in rows]
        if reranker and found:
            self._rerank(found, reranker)
        return sorted(found, key=lambda candidate: -candidate.log_odds)

    def in_context(self, candidate: Candidate) -> str:
        """What the models read. It ends with the passage."""
        shelf, row = self.shelf, candidate.row
        before = (shelf.passage(self.index, own) for own in range(row - 1, shelf.starts[shelf.owners[row]] - 1, -1))
        return splitting.in_context(shelf.title(row), candidate.passage, before)

    def checks(self, candidate: Candidate) -> dict[str, float]:
        """What a person's checks in other documents say of it. Only a review has any."""
        return {}

    def language(self, row: int) -> str:
        return self.shelf.place(row)[0].entry.language

    def sentences(self, candidate: Candidate) -> list[highlights.Sentence]:
        """A passage's sentences, each with its chance of being the evidence. Of the `place`, none from outside it."""
        passage, judgement, language = candidate.passage, candidate.judgement, self.language(candidate.row)
        if candidate.sentences:
            return candidate.sentences
        if judgement and len(judgement.evidence):
            found = highlights.by_reranker(passage, language, judgement)
        else:
            found = highlights.by_terms(passage, language, self.matches.weights)
        start, end = (self.place and self.place.rows.get(candidate.row)) or (passage.start, passage.end)
        return [sentence for sentence in found if start < sentence.end and sentence.start < end] or found

    def hit(self, candidate: Candidate, explain: bool = False) -> Hit:
        stored, number = self.shelf.place(candidate.row)
        entry, passage, judgement = stored.entry, candidate.passage, candidate.judgement
        marked = highlights.chosen(self.sentences(candidate))
        if judgement and len(judgement.phrase) and self.form == "fact":
            marked = [highlights.narrowed(s, judgement, entry.language, self.matches.weights) for s in marked]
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
            highlights=highlights.marks(marked),
            line=self.index.line(stored.id, number) if entry.type in BY_LINE and entry.path else None,
            header=passage.header,
            copies=tuple(copy.entry.doc for copy in self.shelf.copies[stored.digest][1:]),
            metadata=entry.metadata,
            explanation=self._explain(candidate) if explain else None,
        )

    def _rerank(self, found: list[Candidate], reranker: Judge) -> None:
        texts = list(map(self.in_context, found))
        judgements = reranker.judge(in_conversation(self.matches.question, self.history), texts)
        rows, penalties = np.array([(c.row, scoring.REFERENCE * c.passage.references) for c in found]).T
        if self._demanded is not None:
            penalties += self._demanded[rows.astype(int)]
        blend = scoring.TRAINED if reranker.trained else scoring.PUBLISHED
        logits, firsts = np.array([j.logit for j in judgements]), np.array([c.log_odds for c in found]) - penalties
        merits = blend.merits(logits, firsts, adjoining(rows.astype(int), self.shelf.owners)) + penalties
        self._rivals = max(self._rivals, np.logaddexp.reduce([0, *np.sort(merits)[-SURE:]]))
        one_word = len(list(locate_words(self.question))) == 1
        for candidate, text, judgement, merit in zip(found, texts, judgements, merits, strict=True):
            candidate.judgement = judgement._replace(offsets=judgement.offsets + candidate.passage.end - len(text))
            candidate.merit, candidate.log_odds = float(merit), float(blend.log_odds(merit, self._rivals))
            if one_word and self.matches.scores[candidate.row]:
                candidate.log_odds = float(np.logaddexp(candidate.log_odds, scoring.LOOKED_UP))

    def _bests(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The documents that have passages, and the best score of each."""
        owners = np.flatnonzero(self.shelf.counts)
        return owners, np.maximum.reduceat(scores, self.shelf.starts[owners])

    def _of_its_text(self, candidate: Candidate, others: list[Candidate]) -> list[Candidate]:
        """That another document says the same is worth knowing."""
        return [other for other in others if self.shelf.owners[other.row] == self.shelf.owners[candidate.row]]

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


def adjoining(rows: np.ndarray, owners: np.ndarray) -> np.ndarray:
    return (abs(rows[:, None] - rows) == 1) & (owners[rows][:, None] == owners[rows])
