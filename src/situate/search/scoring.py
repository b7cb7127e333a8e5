"""Scores as the log-odds that a passage holds the evidence, so that they mean the same for every question."""

import json
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

WEIGHTS = Path(__file__).with_name("weights.json")  # made by training/fit_ranking.py
_FITTED = json.loads(WEIGHTS.read_bytes())
TERMS, VECTOR, BIAS = (_FITTED["first"][name] for name in ("terms", "vector", "bias"))  # terms are a share of a bound

FOREIGN = 1.3  # stands in for the terms that a passage cannot share with a question in another language
FOREIGN_LEADS = 1.1  # and this is added to all if such a passage leads: more FOREIGN would crowd out the others
MIDDLING = 0.75  # stands in for the cosine of a passage that has no vector yet
REFERENCE = -3.0  # a cited work's title is not the document's own finding
REPEAT = -1.0  # for a passage whose evidence a better one has given
DECISIVE = 12.0  # outweighs any likeness: a passage is in the place that is named, or has what is to be absent
UNMET = 3.0  # is lost by a passage that lacks a quoted phrase or a long number which others have
WEAK = 0.1  # a best score below this means that nothing matches well
LOOKED_UP = -2.0  # a lone word asks nothing that could be missed, so a passage that has it is no weak match
GOOD = 0.5  # one above this is not worth waiting for more vectors


class Blend(NamedTuple):
    """A passage's merit is its log-odds against "none of these". Its score also heeds its share beside its rivals."""

    logit: float
    first: float
    constant: float
    neighbour: float  # evidence runs on past a passage's end, so a passage gains this share of its neighbours' odds
    merit: float
    share: float
    bias: float

    def merits(self, logits: np.ndarray, firsts: np.ndarray, adjoining: np.ndarray) -> np.ndarray:
        """adjoining [passages, passages] says which stand next to each other."""
        own = self.logit * logits + self.first * firsts + self.constant
        return np.logaddexp(own, np.logaddexp.reduce(np.where(adjoining, own + self.neighbour, -np.inf), 1))

    def log_odds(self, merits: np.ndarray, rivals: float) -> np.ndarray:
        """`rivals` is the log of the summed odds of all that were read, and of none."""
        return self.merit * merits + self.share * np.minimum(merits - rivals, 0) + self.bias


TRAINED, PUBLISHED = Blend(**_FITTED["trained"]), Blend(**_FITTED["published"])


def probability(log_odds: float) -> float:
    return float(np.exp(-np.logaddexp(0, -log_odds)))


def best(scores: np.ndarray, k: int) -> list[int]:
    """The rows of the k highest scores, highest first; of equals, the earliest."""
    rows = np.sort(highest(scores, k))
    return rows[np.argsort(-scores[rows], kind="stable")].tolist()


def highest(scores: np.ndarray, k: int) -> np.ndarray:
    """The same rows, in no order."""
    if k >= len(scores):
        return np.arange(len(scores))
    sample = scores[:: max(1, math.isqrt(len(scores) // k))]
    rows = np.flatnonzero(scores >= np.partition(sample, -k)[-k])  # no sample's k-th is above the k-th of all
    left = scores[rows]
    cut = np.partition(left, -k)[-k]
    return np.concatenate([rows[left > cut], rows[left == cut]])[:k]
