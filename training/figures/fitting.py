"""Fit the ranker of programs to questions and their answers alone: a candidate is good if it computes the answer."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from situate.figures.plan import ranker
from training.figures.problems import MOST_WRONG, Problem

FOLDS = 4
FLOOR = 0.5  # no figure is given that is more likely wrong than right
TABLES = 3  # in which a feature must occur
SMALLEST = 0.05  # weight that is kept
EPOCHS, BATCH, RATE, DECAY = 14, 64, 0.15, 0.012


class Batch:
    """Problems as flat arrays. Each has one more candidate, "none of these", which has no features."""

    def __init__(self, problems: Sequence[Problem], names: dict[str, int]) -> None:
        rows = [[names[name] for name in own if name in names] for one in problems for own in [*one.features, ()]]
        self.features = np.fromiter((place for own in rows for place in own), np.int32)
        self.owners = np.repeat(np.arange(len(rows), dtype=np.int32), list(map(len, rows)))
        sizes = [len(one.good) + 1 for one in problems]
        self.questions, self.starts = np.repeat(np.arange(len(problems)), sizes), np.cumsum([0, *sizes[:-1]])
        # Where no candidate is right, it is right to give none, or one that refuses.
        self.good = np.array(
            [
                own
                for one in problems
                for own in ([*one.good, False] if any(one.good) else [*(not n for n in one.answers), True])
            ]
        )

    def chances(self, weights: np.ndarray, among: np.ndarray | bool = True) -> np.ndarray:
        scores = np.where(among, np.bincount(self.owners, weights[self.features], len(self.good)), -np.inf)
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.questions])
        return odds / np.add.reduceat(odds, self.starts)[self.questions]


def fit(problems: Sequence[Problem]) -> dict[str, float]:
    """Maximises the chance of all good candidates together, by AdaGrad."""
    seen = {(one.source, name) for one in problems for own in one.features for name in own}
    tables = Counter(name for _, name in seen)
    names = {name: at for at, name in enumerate(sorted(name for name, count in tables.items() if count >= TABLES))}
    rng = np.random.default_rng(0)
    taught = [problems[place] for place in rng.permutation(len(problems)) if problems[place].features]
    batches = [Batch(taught[start : start + BATCH], names) for start in range(0, len(taught), BATCH)]
    weights, squares = np.zeros(len(names)), np.full(len(names), 1.0)
    epochs = []
    for _ in range(EPOCHS):
        for batch in (batches[place] for place in rng.permutation(len(batches))):
            errors = batch.chances(weights) - batch.chances(weights, batch.good)
            gradient = np.bincount(batch.features, errors[batch.owners], len(names)) + DECAY * weights
            squares += gradient**2
            weights -= RATE * gradient / np.sqrt(squares)
        epochs.append(weights.copy())
    weights = np.mean(epochs[EPOCHS // 2 :], 0)  # the last step alone depends on the order of the batches
    return {name: round(weights[place], 2) for name, place in names.items() if abs(weights[place]) >= SMALLEST}


def judged(problems: Iterable[Problem], weights: dict[str, float]) -> list[tuple[float, bool]]:
    """Each question's likeliest answer: its chance, and whether it is right."""
    found = []
    for one in problems:
        sums = np.bincount(one.answers or [0], ranker.chances(one.features, weights) if one.answers else [0.0])
        best = int(sums.argmax())
        found.append((float(sums[best]), one.good[one.answers.index(best)]) if best else (0.0, False))
    return found


def train(problems: Sequence[Problem]) -> dict[str, float]:
    thresholds = {}
    held: list[tuple[Problem, tuple[float, bool]]] = []
    for fold in range(FOLDS):
        own = [one for one in problems if zlib.crc32(one.source.encode()) % FOLDS == fold and one.scored]
        weights = fit([one for one in problems if zlib.crc32(one.source.encode()) % FOLDS != fold])
        held += zip(own, judged(own, weights), strict=True)
    for kind in sorted({one.kind for one, _ in held}):
        marks = [mark for one, mark in held if one.kind == kind]
        steps = np.arange(FLOOR, 0.96, 0.01)
        wrong = [np.mean([chance >= step and not right for chance, right in marks]) for step in steps]
        least = next(
            (step for step, own in zip(steps, wrong, strict=True) if own <= MOST_WRONG.get(kind, 1)), steps[-1]
        )
        thresholds[ranker.THRESHOLD + kind] = round(least, 2)
        right, astray = (
            np.mean([chance >= least and own == wanted for chance, own in marks]) for wanted in (True, False)
        )
        print(f"{kind}: {len(marks)} held out; at {least:.2f}, {right:.1%} right and {astray:.1%} wrong")
    return thresholds | fit(problems)


def save(weights: dict[str, float]) -> None:
    lines = (f"{weight:g}\t{name}\n" for name, weight in weights.items())
    Path(ranker.__file__).with_name(ranker.FILE).write_text("".join(lines), encoding="utf-8")
