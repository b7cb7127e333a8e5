"""Fit the weights that blend the stages of search: `python -m training.fit_ranking DATA INDEXES STAGE`.

Run the stages in order: `first`; `trained`, for our reranker; and `published`, for any other. Each set weighs the
same. The slopes make the evidence likeliest among its rivals. The last weights make a first hit's score its chance.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from situate import Library
from situate.evaluate.retrieval import found
from situate.exchange.question_sets import Question, read_questions
from situate.models import roles
from situate.models.reranker import Judge
from situate.records import Hit
from situate.search import scoring
from situate.search.ranking import SURE, Candidate, Ranking, adjoining
from situate.search.scope import Scope
from situate.text.language import detect
from training.fitting import logistic, minimised, update
from training.samples import opened

SETS = ("strangers", "written", "clauses", "ndas", "checklist", "absent", "stories", "hops", "advice-de")
STRANGER = 8  # what a question on another subject weighs in the first stage: it must score as a weak match
LEADERS = 100  # passages of the first stage
ABSENT = 0.6  # what a question with no answer weighs, where scores are made chances


class Case(NamedTuple):
    signs: np.ndarray  # [2, passages]: terms and cosine, or the reranker's logit and the first stage's log-odds
    adjoining: np.ndarray
    right: np.ndarray
    answerable: bool


def case(library: Library, question: Question, reranker: Judge | None) -> Case:
    def work(ranking: Ranking, _: object) -> Case:
        if reranker:
            candidates = ranking.judged(ranking.shortlist(SURE), reranker)
            rows = np.array([candidate.row for candidate in candidates])
            signs = [np.array([own.judgement.logit for own in candidates if own.judgement]), ranking.first_stage[rows]]
        else:
            rows = np.sort(scoring.highest(ranking.first_stage, LEADERS))
            candidates = [Candidate(row, ranking.shelf.passage(ranking.index, row), 0) for row in rows]
            signs = [ranking.matches.scores[rows] + ranking.matches.around(rows), ranking.cosines[rows]]
        hits = (
            Hit(ranking.shelf.place(c.row)[0].entry.doc, "", c.passage.start, c.passage.end, "") for c in candidates
        )
        right = [found(question.evidence, [hit], 500) for hit in hits]
        return Case(np.array(signs), adjoining(rows, ranking.shelf.owners), np.array(right), bool(question.evidence))

    return library._searcher.run(question.text, Scope(doc=question.scope), work, lambda _: ())


def surprise(sets: list[list[Case]], merits: Callable[[Case], np.ndarray], none: float = -np.inf) -> float:
    """The mean of -log P(evidence), or of -log P(none) where there is none."""

    def of(case: Case) -> float:
        own = merits(case)
        return np.logaddexp(logsumexp(own), none) - (logsumexp(own[case.right]) if case.answerable else none)

    usable = ([c for c in cases if c.right.any() or (not c.answerable and none == 0)] for cases in sets)
    return float(np.mean([np.mean([of(case) for case in cases]) for cases in usable]))


def first(sets: list[list[Case]]) -> dict[str, float]:
    slopes = minimised(lambda w: surprise(sets, lambda case: w @ case.signs), [scoring.TERMS, scoring.VECTOR])
    rows = []
    for cases in sets:
        for case in cases:
            scores = slopes @ case.signs
            rows.append(([scores.max(), 1], case.right[scores.argmax()], 1 if case.answerable else STRANGER))
    scale, bias = logistic(*zip(*rows, strict=True))
    return {"terms": scale * slopes[0], "vector": scale * slopes[1], "bias": bias}


def reranked(sets: list[list[Case]]) -> dict[str, float]:
    def merits(weights: np.ndarray, case: Case) -> np.ndarray:
        return scoring.Blend._make([*weights, 0, 0, 0]).merits(case.signs[0], case.signs[1], case.adjoining)

    weights = minimised(lambda w: surprise(sets, lambda case: merits(w, case), 0), scoring.TRAINED[:4])
    rows = []
    for cases in sets:
        for case in cases:
            own = merits(weights, case)
            signs = [own.max(), own.max() - logsumexp([0, *np.sort(own)[-SURE:]]), 1]
            rows.append((signs, case.right[own.argmax()], (1 if case.answerable else ABSENT) / len(cases)))
    return scoring.Blend(*weights, *logistic(*zip(*rows, strict=True)))._asdict()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("indexes", type=Path, help="a folder to keep them in")
    parser.add_argument("stage", choices=["first", "trained", "published"])
    args = parser.parse_args()
    model = {"trained": None, "published": "cross-encoder/ms-marco-MiniLM-L6-v2"}
    reranker = roles.reranker(model[args.stage]) if args.stage in model else None
    sets, others = [], read_questions(args.data / "nq/dev/queries.jsonl")
    for name in SETS:
        library, questions, _ = opened(name, args.data, args.indexes)
        questions = [own for own in questions if not own.history]
        if args.stage == "published":
            questions = [own for own in questions if detect(own.text) == "en"]
        if not reranker:  # it cannot tell a near miss, but must tell another subject
            strangers = [Question("", q.text, own.scope) for q, own in zip(others, questions[::4], strict=False)]
            questions = [question for question in questions if question.evidence] + strangers
        sets += [[case(library, question, reranker) for question in questions]] * (len(questions) > 20)
    update(scoring.WEIGHTS, **{args.stage: reranked(sets) if reranker else first(sets)})
