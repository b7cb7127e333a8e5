"""Scores as the log-odds that a passage holds the evidence, so that they mean the same for every question."""

import numpy as np

# Fitted by benchmarks/fit_scores.py.
TERMS, VECTOR, BIAS = 6.0, 40.0, -37.0
RERANKER, FIRST_STAGE, RERANKED_BIAS = 0.5, 0.0, -1.0

MIDDLING = 0.8  # the cosine that stands in for a missing vector
REFERENCE = -3.0  # a cited work's title is not the document's own finding
WEAK = 0.02  # a best score below this means that nothing matches well


def first_stage(terms: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """`terms` is BM25 as a share of its bound."""
    return TERMS * terms + VECTOR * cosines + BIAS


def reranked(logit: float, first: float) -> float:
    return RERANKER * logit + FIRST_STAGE * first + RERANKED_BIAS


def probability(log_odds: float) -> float:
    return float(np.exp(-np.logaddexp(0, -log_odds)))
