"""BM25, in Lucene's form, over the passages in scope."""

from collections.abc import Iterable

import numpy as np

K1, B = 1.2, 0.75

Postings = tuple[np.ndarray, np.ndarray]  # the passages that hold a term, and how often each does


def idf(df: int, n: int) -> float:
    return float(np.log(1 + (n - df + 0.5) / (df + 0.5)))


def scores(postings: Iterable[Postings], lengths: np.ndarray) -> tuple[np.ndarray, float]:
    """Each passage's score, and the bound that no score reaches: the sum of the terms' idf."""
    total, bound = np.zeros(len(lengths), np.float32), 0.0
    average = max(float(lengths.mean()), 1e-9) if len(lengths) else 1.0
    for rows, tf in postings:
        weight = idf(max(len(rows), 1), len(lengths))  # in a small scope, an absent term would outweigh all others
        total[rows] += weight * tf / (tf + K1 * (1 - B + B * lengths[rows] / average))
        bound += weight
    return total, bound
