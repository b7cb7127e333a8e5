"""The chance that a cell needs mending: that its answer is wrong, or that it has none though the document does.

Each is a logistic function, fitted by `benchmarks/review.py --fit`.
"""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from situate.records import Answer
from situate.review.learning import Taught
from situate.search.scoring import probability

WEIGHTS = Path(__file__).with_name("doubt.json")
_FITTED = json.loads(WEIGHTS.read_bytes())
UNKNOWN = 0.5  # where there is nothing to go by

Signs = Mapping[str, float]


def of(answer: Answer, known: Signs) -> float:
    if answer.status == "unreadable":
        return 1.0
    if not known:
        return round(1 - answer.confidence, 3) if answer.answer and answer.confidence else UNKNOWN
    return weighed(_FITTED["answered" if answer.answer else "unanswered"], known)


def weighed(weights: Mapping[str, float], known: Signs) -> float:
    return round(probability(sum(weight * known[name] for name, weight in weights.items())), 3)


def signs(answer: Answer, ranking: Taught) -> dict[str, float]:
    best, *rivals = ranking.best
    confidence = float(np.clip(UNKNOWN if answer.confidence is None else answer.confidence, 0.02, 0.98))
    return {
        "confidence": float(np.log(confidence / (1 - confidence))),
        "unclear": answer.status == "unclear",
        "short": answer.kind == "text",
        "quotes": float(np.log1p(len(answer.hits))),
        "merit": float(np.clip(best.merit, -8, 8)),
        "lead": float(np.clip(best.merit - max((own.merit for own in rivals), default=-np.inf), 0, 6)),
        "first": best.row == int(ranking.first_stage.argmax()),
        "lift": float(ranking.lift[best.row]),
        "taught": ranking.examples.shares["confirmed"],
        "constant": 1.0,
    }
