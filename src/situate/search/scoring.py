"""Scores as the log-odds that a passage holds the evidence, so that they mean the same for every question."""

import math

import numpy as np

# The slopes are logistic fits on the dev sets. The biases make a first hit's mean score its chance of being right.
TERMS, VECTOR, BIAS = 5.5, 12.3, -12.7  # the first stage; its terms are BM25 as a share of its bound
RERANKER, FIRST_STAGE, RERANKED_BIAS = 0.5, 0.455, 0.1

FOREIGN = 1.3  # stands in for the terms that a passage cannot share with a question in another language
FOREIGN_LEADS = 1.1  # and this is added to all if such a passage leads: more FOREIGN would crowd out the others
MIDDLING = 0.75  # stands in for the cosine of a passage that has no vector yet
REFERENCE = -3.0  # a cited work's title is not the document's own finding
NEIGHBOUR = -2.6  # evidence runs on past a passage's end, so a passage gains this share of its neighbours' odds
WEAK = 0.1  # a best score below this means that nothing matches well
GOOD = 0.5  # one above this is not worth waiting for more vectors


def reranked(logit: float, first: float) -> float:
    return RERANKER * logit + FIRST_STAGE * first + RERANKED_BIAS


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
