"""A vector as one bit for each dimension, and an estimate of its cosine from those bits."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

STRIDE = 1 << 16  # rows at a time, so that the work stays in the processor's cache


class Signs(NamedTuple):
    words: np.ndarray  # [words, rows]: whether each dimension lies above the centre
    along: np.ndarray  # the vector's product with the centre
    scale: np.ndarray  # how far from the centre it lies


class Quantiser(NamedTuple):
    """An encoder's vectors crowd around one direction, so the signs are taken from their centre."""

    centre: np.ndarray
    spread: np.ndarray  # of each dimension

    @classmethod
    def fit(cls, vectors: np.ndarray) -> "Quantiser":
        return cls(vectors.mean(0), vectors.std(0).clip(1e-6))

    @staticmethod
    def fields(width: int) -> list[Any]:
        return [("words", "<u8", (-(-width // 64),)), ("along", "<f4"), ("scale", "<f4")]

    def encode(self, vectors: np.ndarray, records: np.ndarray) -> None:
        """Fill in the `fields` of these records. The scale makes the estimate exact for the vector itself."""
        rest = vectors - self.centre
        records["words"], records["along"] = _packed(rest > 0), vectors @ self.centre
        records["scale"] = np.einsum("ij,ij->i", rest, rest) / (np.abs(rest) @ self.spread).clip(1e-12)

    def estimate(self, signs: Signs, question: np.ndarray, mapping: Callable[..., Any] = map) -> np.ndarray:
        """The question keeps a sign and two bits of size in each dimension, so this is only a counting of bits."""
        own = question - self.centre
        weights = own * self.spread
        step = max(float(np.quantile(np.abs(weights), 0.95)) / 3, 1e-12)
        sizes = np.rint(np.abs(weights) / step).clip(0, 3).astype(np.uint8)
        planes = list(zip(_packed(weights > 0), _packed(sizes & 1), _packed(sizes & 2), strict=True))
        against = np.zeros(len(signs.along), np.uint16)

        def count(start: int) -> None:
            total = against[start : start + STRIDE]
            for words, (sign, ones, twos) in zip(signs.words[:, start : start + STRIDE], planes, strict=True):
                differing = words ^ sign
                heavy = np.bitwise_count(differing & twos)
                total += np.bitwise_count(differing & ones) + heavy + heavy

        list(mapping(count, range(0, len(against), STRIDE)))
        agreement = float(sizes.sum()) * step - against * np.float32(2 * step)
        return signs.along + float(own @ self.centre) + signs.scale * agreement


def _packed(bits: np.ndarray) -> np.ndarray:
    padded = np.pad(bits, [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % 64)])
    return np.packbits(padded, -1).view("<u8")
