"""The options of a question."""

from dataclasses import dataclass
from datetime import date

from situate.errors import SituateError

MOST_PASSAGES = 100


@dataclass(frozen=True)
class Asking:
    k: int = 3  # citations, at most
    passages: int = 3  # that are read
    choices: tuple[str, ...] = ()
    threshold: float | None = None  # the least confidence at which to answer
    today: date | None = None
    program: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.passages <= MOST_PASSAGES:
            raise SituateError(f"{self.passages} passages is out of range: read from 1 to {MOST_PASSAGES}")
        if not 0 <= (self.threshold or 0) <= 1:
            raise SituateError(f"a threshold of {self.threshold} is out of range: give one from 0 to 1")
        if self.choices and (
            len(set(self.choices)) < 2 or len(self.choices) > 20 or not all(map(str.strip, self.choices))
        ):
            raise SituateError("there is nothing to choose from: give 2 to 20 different choices, none of them empty")
