"""Fit what a review's checks add to the decision: `python -m training.fit_checks DATA INDEXES`.

It checks other cells than the benchmark does, of the same sets. The decision's other weights stay as they are.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.review import SETS, states
from situate.answer import decision
from training.fit_answers import soundness
from training.fitting import minimised, update

DECAY = 3e-3

if __name__ == "__main__":
    data, indexes = map(Path, sys.argv[1:])
    cells = [cell for name in SETS for cell in states(data / name / "dev", indexes, seed=1, any_cell=True)[1].values()]
    marked = [(own.signs, soundness(cell.question, own, False)) for cell in cells for own in cell.readings]
    cases = [(signs, 2 * sound - 1) for signs, sound in marked if sound is not None]
    names = sorted({name for signs, _ in cases for name in signs if "checks: " in name})
    x, y = np.array([[signs.get(name, 0) for name in names] for signs, _ in cases]), np.array([y for _, y in cases])
    odds = np.array([decision.weighed({n: own for n, own in signs.items() if n not in names}) for signs, _ in cases])
    weights = minimised(lambda w: np.logaddexp(0, -y * (odds + x @ w)).mean() + DECAY * w @ w, np.zeros(len(names)))
    update(decision.WEIGHTS, checks=dict(zip(names, weights, strict=True)))
