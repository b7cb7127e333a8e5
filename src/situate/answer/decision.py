"""The one decision. A logistic model gives each reading its chance of being right, and the boldest that is sure stands.

training/fit_answers.py fits the weights, and the lines, on questions that no model was trained on. fit_claims.py fits
those of the user's language model, and fit_checks.py those of a review's checks.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from situate.records import Answer
from situate.search.scoring import probability

WEIGHTS = Path(__file__).with_name("decision.json")
_FITTED = json.loads(WEIGHTS.read_bytes())

Signs = Mapping[str, float]  # one that a reading lacks counts as 0


class Reading(NamedTuple):
    """One candidate answer: a short form, a language model's claim, the text's sentences, or that it does not say."""

    says: str  # value, polar, choice, claim, quote or absent
    answer: Answer
    signs: Signs

    @property
    def chance(self) -> float:
        return chance(self.signs)


def weighed(signs: Signs, weights: Signs = _FITTED["weights"] | _FITTED["llm"] | _FITTED["checks"]) -> float:
    """The log-odds that a reading with these signs is right."""
    return sum(weights.get(name, 0) * sign for name, sign in signs.items())


def chance(signs: Signs) -> float:
    return round(probability(weighed(signs)), 4)


def line_for(says: str, threshold: float | None) -> float:
    """A kind of reading that is not yet right often enough, however sure it is, has no line and is never given."""
    return max((_FITTED["lines"] | _FITTED["llm lines"]).get(says, math.inf), threshold or 0)


def decide(readings: Sequence[Reading], otherwise: Answer, threshold: float | None) -> Answer:
    """The readings come boldest first. The user's threshold moves the line of the last that gives an answer."""
    stating = [reading for reading in readings if reading.says != "absent"]
    for reading in stating:
        line = threshold if threshold is not None and reading is stating[-1] else line_for(reading.says, threshold)
        if reading.chance >= line:
            return replace(reading.answer, confidence=reading.chance)
    confidence = stating[-1].chance if stating else None
    for reading in readings:
        if reading.says == "absent" and reading.chance >= _FITTED["lines"]["absent"]:
            return replace(reading.answer, confidence=confidence)
    return replace(otherwise, confidence=confidence)
