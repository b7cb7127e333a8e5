"""The options of a question."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from situate.answer.decision import Reading
from situate.errors import SituateError
from situate.figures.choices import check_options
from situate.records import Hit
from situate.search.ranking import Ranking

MOST_PASSAGES = 100

Finder = Callable[[str, str], Iterable[Any]]  # the values in a text of a language, each starting with its span


@dataclass(frozen=True)
class Asking:
    k: int | None = None  # citations, at most
    passages: int | None = None  # that are read, at most
    choices: tuple[str, ...] = ()
    threshold: float | None = None  # the least confidence at which to answer
    today: date | None = None
    program: str | None = None
    named: tuple[str, ...] = ()  # the paths that the user gave
    assume: tuple[str, ...] = ()  # what a table cannot show of itself, such as "day-first"
    history: tuple[str, ...] = ()  # the earlier questions of the conversation, oldest first
    llm: bool = True  # whether the user's language model reads, if she has one
    on_evidence: Callable[[Sequence[Hit]], None] | None = None  # is given the likeliest passages so far
    ranked: Callable[[Ranking], Ranking] = lambda plain: plain  # a review's column ranks with its examples
    values: Finder | None = None  # and may want one type of value
    on_readings: Callable[[Sequence[Reading]], None] = lambda _: None  # is given what the decision is between

    def __post_init__(self) -> None:
        check_options(self.assume)
        if self.passages is not None and not 1 <= self.passages <= MOST_PASSAGES:
            raise SituateError(f"{self.passages} passages is out of range: read from 1 to {MOST_PASSAGES}")
        if not 0 <= (self.threshold or 0) <= 1:
            raise SituateError(f"a threshold of {self.threshold} is out of range: give one from 0 to 1")
        if self.choices and (
            len(set(self.choices)) < 2 or len(self.choices) > 20 or not all(map(str.strip, self.choices))
        ):
            raise SituateError("there is nothing to choose from: give 2 to 20 different choices, none of them empty")
