"""Fit how a review's checks change its ranking: `python -m training.fit_examples SET INDEXES`.

SET asks the same questions of many documents, and the reranker must not have been trained on them. Some documents of
each question are drawn as checked, and the weights make the others' evidence likeliest among its rivals.
It prints `top1` after three checks, for questions that were left out of the fit.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.special import logsumexp

from benchmarks.samples import whole
from situate import Library
from situate.evaluate.retrieval import found
from situate.exchange.question_sets import Question
from situate.models import roles
from situate.records import Answer, Hit
from situate.review import learning, lessons, quotes
from situate.review.learning import Taught
from situate.review.lessons import Examples
from situate.search import scoring
from situate.search.ranking import Ranking
from situate.search.scope import Scope
from training.fitting import minimised, update

LIFTS, TRUSTS = ("vector", "words", "heading", "place", "length"), ("confirmed", "rejected")
# How many documents are checked, and whether only those that report the answer are drawn.
DRAWS = ((1, False), (3, False), (6, False), (1, True), (3, True), (3, True), (3, True), (6, True))
READ, FOLDS, DECAY = 8, 4, 1e-3

T = TypeVar("T")


class Case(NamedTuple):
    merits: np.ndarray  # [READ]
    signs: np.ndarray  # [READ, LIFTS and TRUSTS]
    right: np.ndarray
    column: int
    scored: bool  # it has evidence, and three checks that have too


def ranked(library: Library, question: Question, work: Callable[[Ranking], T]) -> T:
    return library._searcher.run(question.text, Scope(doc=question.scope), lambda own, _: work(own), lambda _: ())


def checked(library: Library, question: Question) -> Examples:
    """What a check of this cell teaches. The proposal is the best passage, and an answer if that beats "none"."""

    def proposed(plain: Ranking) -> Answer:
        best = Taught(plain, Examples()).candidates(10, roles.reranker())[0]
        return Answer("answered" if best.merit > 0 else "not_found", hits=(plain.hit(best),))

    document = library.show(str(question.scope))
    evidence = [quotes.locate(document, document.text[span.start : span.end], span.start) for span in question.evidence]
    return lessons.of_check(
        [*filter(None, evidence)][:1] or None, ranked(library, question, proposed), len(document.text)
    )


def case(question: Question, given: Examples, column: int, scored: bool, plain: Ranking) -> Case:
    taught, shares = Taught(plain, given), given.shares
    read = Taught(plain, Examples()).judged(scoring.best(taught.first_stage, READ), roles.reranker())
    merits, signs, right = np.full(READ, -np.inf), np.zeros((READ, len(LIFTS + TRUSTS))), np.zeros(READ, bool)
    for at, own in enumerate(read):
        lifts = [taught.signs[name][own.row] if taught.signs else 0 for name in LIFTS]
        merits[at], signs[at] = own.merit, [*lifts, *(shares[name] * own.merit for name in TRUSTS)]
        right[at] = found(
            question.evidence, [Hit(str(question.scope), "", own.passage.start, own.passage.end, "")], 500
        )
    return Case(merits, signs, right, column, scored and bool(question.evidence))


def drawn(library: Library, questions: list[Question]) -> Iterator[Case]:
    columns, chance = defaultdict(list), random.Random(0)
    for question in sorted(questions, key=lambda question: question.id):
        columns[question.text].append(question)
    for column, cells in enumerate(columns.values()):
        taught = {cell.id: checked(library, cell) for cell in cells}
        for count, reported in DRAWS:
            pool = [cell for cell in cells if cell.evidence or not reported]
            if len(pool) > count:
                chosen = chance.sample(pool, count)
                given = lessons.joined([taught[own.id] for own in chosen])
                for cell in (cell for cell in cells if cell not in chosen):
                    yield ranked(library, cell, partial(case, cell, given, column, (count, reported) == (3, True)))


def fitted(cases: list[Case]) -> np.ndarray:
    merits, signs, right = map(np.array, zip(*(case[:3] for case in cases if case.right.any()), strict=True))

    def surprise(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = merits + signs @ weights
        every, good = (own - logsumexp(own, 1, keepdims=True) for own in (odds, np.where(right, odds, -np.inf)))
        slope = np.einsum("cp,cpw->w", np.exp(every) - np.exp(good), signs) / len(odds)
        return DECAY * weights @ weights - logsumexp(every, 1, right).mean(), slope + 2 * DECAY * weights

    return minimised(surprise, np.zeros(signs.shape[-1]), jac=True)


def held_out(cases: list[Case]) -> float:
    firsts = []
    for fold in range(FOLDS):
        weights = fitted([case for case in cases if case.column % FOLDS != fold])
        left = (case for case in cases if case.column % FOLDS == fold and case.scored)
        firsts += [case.right[(case.merits + case.signs @ weights).argmax()] for case in left]
    return float(np.mean(firsts))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("indexes", type=Path, help="a folder to keep them in")
    args = parser.parse_args()
    cases = list(drawn(*whole(args.set, args.indexes, None)))
    weights = fitted(cases)
    update(
        learning.WEIGHTS,
        lift=dict(zip(LIFTS, weights[: len(LIFTS)], strict=True)),
        trust=dict(zip(TRUSTS, weights[len(LIFTS) :], strict=True)),
    )
    print(f"top1 after three checks, on questions that were left out: {100 * held_out(cases):.1f}")
