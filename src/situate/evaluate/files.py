"""What an experiment leaves on disk: each setting's TREC run, and its results question by question."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from situate.evaluate.experiment import Outcome


def write(folder: Path, number: int, setting: str, outcomes: Sequence[Outcome]) -> None:
    name = f"{number}-{re.sub(r'[^A-Za-z0-9.]+', '-', setting)[:80]}"
    with (folder / f"{name}.jsonl").open("w", encoding="utf-8") as lines:
        for question, result, scores in outcomes:
            record = result.answer.to_dict() if result.answer else {"hits": [hit.to_dict() for hit in result.hits]}
            print(json.dumps({"_id": question.id} | record | {"scores": scores}), file=lines)
    # The score is made from the rank, since trec_eval sorts by score and breaks ties by id.
    run = [
        f"{_field(question.id)} Q0 {_field(doc)} {rank} {1 / rank:.6f} {name}\n"
        for question, result, _ in outcomes
        for rank, doc in enumerate(result.documents or (), 1)
    ]
    if run:
        (folder / f"{name}.trec").write_text("".join(run), "utf-8", "replace")


def _field(id: str) -> str:
    return re.sub(r"\s", lambda space: quote(space[0]), id)
