"""The settings of a training run. They are recorded in the adapter that it writes."""

from dataclasses import dataclass
from typing import Literal

from situate.errors import SituateError
from situate.models.window import REACH


@dataclass(frozen=True)
class Options:
    seed: int = 0
    epochs: int = 3
    rate: float = 5e-4
    rank: int = 32
    loss: Literal["softmax", "margin"] = "softmax"
    negatives: Literal["ranked", "subjective"] = "ranked"
    alignment: float = 0.0  # the weight of CERA's KL term
    reach: int = 2  # of the encoder's window
    passage_size: int = 500
    against: int = 3  # near misses that are shown with each question
    batch: int = 8  # questions
    device: str = "cpu"
    questions: int = 2000  # from each set, at most

    def __post_init__(self) -> None:
        counts = self.epochs, self.questions, self.against
        if min(counts) < 1 or not self.alignment >= 0 or not 0 <= self.reach <= REACH:
            raise SituateError(
                f"an option is out of range: give each count from 1, alignment from 0, and reach from 0 to {REACH}"
            )
