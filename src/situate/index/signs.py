"""A vector as one bit for each dimension, and an estimate of its cosine from those bits."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

HEAVY = 0.6  # the share of a question's dimensions that are compared
STRIDE = 1 << 15  # rows at a time, so that the work stays in the processor's cache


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
        """The question keeps its signs in the dimensions that weigh most, so this is only a counting of bits."""
        own = question - self.centre
        weights = own * self.spread
        heavy = np.abs(weights) >= np.quantile(np.abs(weights), 1 - HEAVY)
        step, shift = float(np.abs(weights[heavy]).mean()), float(own @ self.centre)
        planes = list(zip(_packed(weights > 0), _packed(heavy), strict=True))
        most, cosines = step * np.count_nonzero(heavy), np.empty(len(signs.along), np.float32)

        def count(start: int) -> None:
            part = slice(start, start + STRIDE)
            against = np.zeros(len(cosines[part]), np.uint16)
            for words, (sign, mask) in zip(signs.words[:, part], planes, strict=True):
                against += np.bitwise_count((words ^ sign) & mask)
            agreement = np.float32(most) - against * np.float32(2 * step)
            cosines[part] = signs.along[part] + shift + signs.scale[part] * agreement

        list(mapping(count, range(0, len(cosines), STRIDE)))
        return cosines


def _packed(bits: np.ndarray) -> np.ndarray:
    padded = np.pad(bits, [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % 64)])
    return np.packbits(padded, -1).view("<u8")
