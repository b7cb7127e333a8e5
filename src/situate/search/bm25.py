"""BM25, in Lucene's form, over the passages in scope."""

from collections.abc import Iterable

import numpy as np

K1, B = 0.4, 0.65  # in so short a text, that a term occurs says far more than how often

Postings = tuple[np.ndarray, np.ndarray]  # the passages that hold a term, and how often each does


def idf(df: int, n: int) -> float:
    """A term that is absent counts as one that occurs once: in a small scope it would outweigh all others."""
    return float(np.log(1 + (n - max(df, 1) + 0.5) / (max(df, 1) + 0.5)))


def saturated(tf: np.ndarray, lengths: np.ndarray, average: float) -> np.ndarray:
    return tf / (tf + K1 * (1 - B + B * lengths / max(average, 1e-9)))


def scores(postings: Iterable[Postings], lengths: np.ndarray) -> np.ndarray:
    total, average = np.zeros(len(lengths), np.float32), float(lengths.mean())
    for rows, tf in postings:
        total[rows] += idf(len(rows), len(lengths)) * saturated(tf, lengths[rows], average)
    return total
