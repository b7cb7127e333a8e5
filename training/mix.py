"""Write the sets of one stage of training: `python -m training.mix DATA OUT STAGE`.

DATA holds the public sets. Each stage takes the next questions of every set, so that none comes twice before all have
come once.
"""

import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random

from training import made, sets

PUBLIC = """lay clauses ndas checklist forum guidance negation stories sections trials advice-en advice-de explain
    findings nq reports rules shopping yesno"""
# Questions in a stage: by a set's variety, and not by its size.
COUNTS = {"lay": 1000, "on-lay": 1000, "spanish": 500, "german": 350, "french": 300, "everyday": 450, "tables": 250}
COUNTS |= {"clauses": 800, "on-clauses": 450, "ndas": 700, "on-ndas": 200, "checklist": 700, "on-checklist": 200}
COUNTS |= {"stories": 250, "trials": 200, "advice-en": 150, "on-guidance": 250, "yesno": 200, "negation": 200}
COUNTS |= {"lookups": 140, "swapped": 600, "contrasts": 800}
COUNTS |= {"explained": 1100, "explained-contracts": 400, "explained-de": 200, "explained-es": 200}
USUAL = 70
FIGURED = ("tables", "on-trials", "on-reports", "on-checklist", "everyday")


def mix(data: Path, rng: Random) -> Iterator[tuple[str, sets.Set]]:
    for name in PUBLIC.split():
        yield name, sets.public(data / name / "train", rng)
    yield "yesno-more", sets.public(data / "yesno/more", rng)
    written = {file.stem: sets.written(file, data) for file in sorted(sets.WRITTEN.glob("*.jsonl"))}
    yield from written.items()
    texts, asked = ([own for name in FIGURED for own in written[name][part]] for part in (0, 1))
    yield "swapped", made.swapped(texts, asked, rng)
    corpus, trials = (sets.lines(data / f"trials/train/{name}.jsonl") for name in ("corpus", "verdicts"))
    yield "verdicts", (corpus, [made.varied(question, rng) for question in trials])
    yield "comparisons", made.comparisons(trials, USUAL, rng)
    yield "spread", made.spread(USUAL, rng)
    corpus, questions = sets.public(data / "lay/train", rng)
    trained_on = {question["scope"] for question in questions}
    yield "lookups", made.lookups([own for own in corpus if own["_id"] in trained_on], COUNTS["lookups"], rng)


if __name__ == "__main__":
    data, out, stage = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    for name, (corpus, questions) in mix(data, Random(stage)):
        count, order = COUNTS.get(name, USUAL), cycle(Random(0).sample(questions, len(questions)))
        sets.write(out / name, corpus, list(islice(order, stage * count, (stage + 1) * count)))
