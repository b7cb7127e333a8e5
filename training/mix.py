"""Write the sets that the models are trained on: `python -m training.mix DATA OUT`. DATA holds the public sets."""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from training import made, sets

# Questions at most: by a set's variety, and not by its size. The others are taken whole.
MOST = {"forum": 2500, "guidance": 1800, "negation": 3500, "stories": 3000, "sections": 1800, "trials": 1000}
WHOLE = "lay clauses ndas checklist advice-en advice-de explain findings nq reports rules shopping yesno"
COMPARISONS, SPREAD = 3000, 300


def mix(data: Path) -> Iterator[tuple[str, sets.Set]]:
    rng = Random(0)
    for name in (*WHOLE.split(), *MOST):
        corpus, questions = sets.public(data / name / "train")
        yield name, (corpus, rng.sample(questions, MOST.get(name, len(questions))))
    yield "yesno-more", sets.public(data / "yesno/more")
    for file in sorted(sets.WRITTEN.glob("*.jsonl")):
        yield file.stem, sets.written(file, data)
    corpus, trials = (sets.lines(data / f"trials/train/{name}.jsonl") for name in ("corpus", "verdicts"))
    yield "verdicts", (corpus, [made.varied(question, rng) for question in trials])
    yield "comparisons", made.comparisons(trials, COMPARISONS, rng)
    yield "spread", made.spread(SPREAD, rng)


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    for name, own in mix(data):
        sets.write(out / name, *own)
