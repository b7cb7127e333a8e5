"""Fit the decision of `ask`: `python -m training.fit_answers DATA INDEXES`. Run it again after training a model.

The weights are one logistic regression over every reading of every question. Each line is the lowest at which the
readings that pass it are sound often enough. For that, each chance is from weights fitted on other questions.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.special import expit

from benchmarks.samples import POLAR, is_sound, polarity
from situate import Library
from situate.answer import decision, judging
from situate.answer.answering import Answerer
from situate.answer.asking import Asking
from situate.answer.decision import Reading, Signs
from situate.evaluate.answers import golds, unanswerable
from situate.exchange.question_sets import Question
from situate.search.scope import Scope
from training.fitting import minimised, update
from training.samples import SAMPLES, opened

SHORT, QUOTE = 0.9, 0.86  # the share that must be sound: of short forms, and of all answers (labels miss some evidence)
DENIED = 0.03  # the share of questions with an answer that may be told "not found"
LOWEST = 0.88  # the line of a short form: below it, the surer ones would only cover for the doubtful
FEWEST = 10  # readings that must pass it
DECAY, FOLDS = 1e-3, 5


class Case(NamedTuple):
    sample: str
    question: int
    says: str
    signs: Signs
    sound: bool


def readings_of(library: Library, question: Question) -> list[Reading]:
    found: list[Reading] = []
    asking = Asking(choices=question.choices, history=question.history, on_readings=found.extend)
    Answerer(library._searcher, None, None, "cpu", None).answer(question.text, Scope(doc=question.scope), asking, True)
    return found


def soundness(question: Question, reading: Reading, polar: bool) -> bool | None:
    """None where the set does not tell. If it is `polar`, it says which of its questions want a yes or a no."""
    if polarity(reading.answer) and golds(question) not in POLAR:
        return False if polar else None
    if reading.says == "absent" or unanswerable(question):
        return reading.says == "absent" and unanswerable(question)
    told = reading.answer.answer and (reading.says != "quote" or question.evidence)
    return is_sound(question, reading.answer) if told else None


def cases_of(name: str, data: Path, indexes: Path) -> Iterator[Case]:
    library, questions, _ = opened(name, data, indexes)
    polar = any(golds(question) in POLAR for question in questions)
    for question in questions:
        found = {name: readings_of(library, question)}
        if any("foreign" in reading.signs for reading in found[name]):  # it stands in for a language that is not read
            with patch.object(judging, "READ", {"en": ()}):
                found[f"{name}, unread"] = readings_of(library, question)
        for sample, readings in found.items():
            marked = ((own, soundness(question, own, polar)) for own in readings)
            yield from (Case(sample, question.line, own.says, own.signs, y) for own, y in marked if y is not None)


def fitted(cases: Sequence[Case]) -> Signs:
    names = sorted({name for case in cases for name in case.signs})
    x = np.array([[case.signs.get(name, 0) for name in names] for case in cases], float)
    y = np.array([case.sound for case in cases], float)

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        z = x @ w
        return np.mean(np.logaddexp(0, z) - y * z) + DECAY * w @ w / 2, x.T @ (expit(z) - y) / len(y) + DECAY * w

    return dict(zip(names, minimised(loss, np.zeros(len(names)), jac=True), strict=True))


def held_out_chances(cases: Sequence[Case]) -> np.ndarray:
    weights = [fitted([case for case in cases if case.question % FOLDS != fold]) for fold in range(FOLDS)]
    return expit([decision.weighed(case.signs, weights[case.question % FOLDS]) for case in cases])


def lines(cases: Sequence[Case]) -> dict[str, float]:
    chances = held_out_chances(cases)
    says, sound = np.array([case.says for case in cases]), np.array([case.sound for case in cases])
    asked, grid = np.array([f"{case.sample} {case.question}" for case in cases]), np.arange(0.5, 0.99, 0.01)
    found, stated = {}, np.zeros(len(cases), bool)
    for kind in sorted({*says} - {"quote", "absent"}):
        passing = ((line, (says == kind) & (chances >= line)) for line in grid[grid >= LOWEST])
        for line, own in passing:
            if own.sum() >= FEWEST and sound[own].mean() >= SHORT:
                found[kind], stated = line, stated | own
                break
    left = (says == "quote") & ~np.isin(asked, asked[stated])
    quote = next(line for line in grid if sound[stated | (left & (chances >= line))].mean() >= QUOTE)
    absent = next(line for line in grid if (chances[(says == "absent") & ~sound] >= line).mean() <= DENIED)
    return found | {"quote": quote, "absent": absent}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("indexes", type=Path, help="a folder to keep them in")
    args = parser.parse_args()
    found = [case for name, own in SAMPLES.items() if own.fitted for case in cases_of(name, args.data, args.indexes)]
    update(decision.WEIGHTS, lines=lines(found), weights=fitted(found))
