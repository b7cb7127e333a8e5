"""The settings of attention calibration, and the baskets that they cut a text into."""

from dataclasses import dataclass

import numpy as np

from situate.errors import SituateError


@dataclass(frozen=True)
class Calibration:
    strength: float = 0.5
    basket: int = 128  # tokens
    layers: int | None = None  # how many of the last layers; None is half of them
    even: bool = False  # cut baskets of equal size, so that a short last one gets no full share

    def __post_init__(self) -> None:
        if not 0 <= self.strength <= 1:
            raise SituateError(f"a calibration strength of {self.strength} is out of range: give one from 0 to 1")
        if self.basket < 1 or (self.layers or 0) < 0:
            raise SituateError("the basket size and the number of layers must be positive: give whole numbers")

    def baskets(self, tokens: int, first: int, last: int) -> np.ndarray:
        """[tokens, n]: 1 where a token is in a basket. The content runs from `first` up to `last`."""
        content = max(last - first, 1)
        count = -(-content // self.basket)
        at = np.arange(last - first)
        members = np.zeros((tokens, count), np.float32)
        members[first + at, at * count // content if self.even else at // self.basket] = 1
        return members

    def strengths(self, depth: int, content: int) -> np.ndarray:
        """The strength in each layer. Content that fits one basket is left as it is."""
        calibrated = np.arange(depth) >= depth - (depth // 2 if self.layers is None else self.layers)
        return (calibrated * self.strength * (content > self.basket)).astype(np.float32)


STOCK = Calibration(strength=0)
