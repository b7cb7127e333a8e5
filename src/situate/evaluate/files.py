"""What an experiment leaves on disk: each setting's TREC run, and its results question by question."""

import json
import re
from collections.abc import Sequence
from urllib.parse import quote

from situate.evaluate.experiment import Trial

SUFFIXES = ".jsonl", ".trec"


def name(number: int, setting: str) -> str:
    return f"{number}-{re.sub(r'[^A-Za-z0-9.]+', '-', setting)[:80]}"


def contents(name: str, outcomes: Sequence[Trial]) -> dict[str, bytes]:
    """By suffix. A setting that ranks no documents has no run."""
    lines = []
    for question, result, scores in outcomes:
        record = result.answer.to_dict() if result.answer else {"hits": [hit.to_dict() for hit in result.hits]}
        lines.append(json.dumps({"_id": question.id} | record | {"scores": scores}) + "\n")
    # The score is made from the rank, since trec_eval sorts by score and breaks ties by id.
    run = [
        f"{_field(question.id)} Q0 {_field(doc)} {rank} {1 / rank:.6f} {name}\n"
        for question, result, _ in outcomes
        for rank, doc in enumerate(result.documents or (), 1)
    ]
    files = zip(SUFFIXES, (lines, run), strict=True)
    return {suffix: "".join(file).encode("utf-8", "replace") for suffix, file in files if file}


def _field(id: str) -> str:
    return re.sub(r"\s", lambda space: quote(space[0]), id)
