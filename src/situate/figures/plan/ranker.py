"""The program head: a log-linear model over the candidates and "none of these", which scores 0."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

import numpy as np

FILE = "weights.tsv"  # `python -m training.figures` makes it
THRESHOLD = "threshold for "  # and a kind of relation: the least chance at which a figure is given


@cache
def weights() -> dict[str, float]:
    lines = files(__package__).joinpath(FILE).read_text(encoding="utf-8").splitlines()
    return {name: float(weight) for weight, _, name in (line.partition("\t") for line in lines)}


def chances(candidates: Sequence[Iterable[str]], known: dict[str, float]) -> np.ndarray:
    """That each is right, from its features."""
    scores = np.array([0.0, *(sum(known.get(name, 0.0) for name in features) for features in candidates)])
    odds = np.exp(scores - scores.max())
    return odds[1:] / odds.sum()
