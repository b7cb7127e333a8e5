"""Write the sets of one stage of the reader's training: `write_lessons.py DATA OUT --stage N`.

DATA holds the public sets. Each stage takes the next questions of every set, so that none comes twice before all have
come once. Two sets are made by rule: `comparisons`, which teaches which way a difference points, and `spread`, whose
answers need two documents.
"""

import argparse
import json
import random
from itertools import cycle, islice
from pathlib import Path

from answer_sets import KEPT_OUT
from training_mix import WRITTEN, kinds, lines, write_set, written_set
from vary_verdicts import PATTERNS, arms_of, varied

# Questions in a stage: by a set's variety, and not by its size.
COUNTS = {
    **{"lay/train": 2100, "clauses/train": 480, "ndas/train": 480, "checklist/train": 460, "forum/train": 260},
    **{"yesno/train": 180, "yesno/more": 120, "negation/train": 140, "rules/train": 60, "advice-en/train": 130},
    **{"explain/train": 110, "findings/train": 130, "guidance/train": 80, "shopping/train": 110, "nq/train": 180},
    **{"sections/train": 80, "stories/train": 130, "reports/train": 80},
}
VERDICTS, COMPARISONS, SPREAD, EACH_WRITTEN = 130, 50, 50, 60


def public(folder):
    """A question with no spans is answered by its whole document. Sums are left to programs."""
    wordings = json.loads((WRITTEN / "wordings.json").read_bytes())
    questions = [
        question | {"wordings": wordings.get(question.get("item"), [])}
        for question in lines(folder / "queries.jsonl")
        if question.get("language", "en") == "en"
        and question.get("genre") not in KEPT_OUT
        and question.get("kind", "span") == "span"
    ]
    return lines(folder / "corpus.jsonl"), questions


def comparison(outcome, first, second, other, rng, different=PATTERNS["different"]):
    """A sentence on two arms, and the sign of the first against the second."""
    sign, swap = rng.choice([1, 1, -1, -1, 0]), rng.choice([1, -1])
    a, b = (first, second)[::swap]
    way = {1: "up", -1: "down", 0: "same"}[sign * swap]
    words = {name: rng.choice(own[way]) for name, own in PATTERNS["words"].items() if way in own}
    low, high = sorted(round(rng.uniform(2, 90), 1) for _ in range(2))
    x, y = (high, low) if way == "up" else (low, high)
    p = rng.choice(["0.41", "0.72", "0.18"] if way == "same" else ["0.01", "0.003", "0.02"])
    pattern = rng.choice(PATTERNS["same"] if way == "same" else different)
    sentence = pattern.format(o=outcome, a=a, b=b, x=x, y=y, p=p, other=other, **words)
    if rng.random() < 0.3:
        aside = f"{other} was {rng.choice(['higher', 'lower', 'no different'])} with {a}"
        sentence = rng.choice([f"{aside}, but {sentence}", f"{sentence}, whereas {aside}"])
    return sentence[0].upper() + sentence[1:] + ".", sign


def comparisons(trials, rng):
    triples = [own for q in trials if (own := arms_of(q["text"])) and len("".join(own)) < 80]
    triples += [(o, *rng.choice(PATTERNS["arms"])) for o in PATTERNS["outcomes"] for _ in range(len(triples) // 100)]
    for number in range(COMPARISONS):
        outcome, first, second = rng.choice(triples)
        first, second = rng.sample([first, second], 2)
        text, sign = comparison(outcome, first, second, rng.choice(triples)[0], rng)
        if sign and rng.random() < 0.2:
            word, wanted = rng.choice([("more", 1), ("higher", 1), ("less", -1), ("lower", -1)])
            asked, choices, label = f"Which had {word} {outcome}?", [first, second], (first, second)[sign != wanted]
        else:
            asked = rng.choice(PATTERNS["asked"]).format(o=outcome, a=first, b=second)
            choices = rng.choice(PATTERNS["choices"])
            label = choices[{1: 0, -1: 1, 0: 2}[sign]]
        doc = {"_id": f"comparison-{number}", "text": text}
        yield [doc], {"text": asked, "scope": doc["_id"], "choices": choices, "label": label}


def spread(rng):
    def name():
        return "".join(rng.choice(PATTERNS["syllables"]) for _ in range(rng.choice([2, 3]))).title()

    for _ in range(SPREAD):
        case, years = rng.choice(PATTERNS["spread"]), rng.sample(range(1850, 2020), 2)
        counts = rng.sample(range(3, 400), 2)
        slots = {key: name() for key in "abcd"} | dict(zip("xymn", years + counts, strict=True))
        slots["e"] = rng.choice([slots["c"], slots["d"]])
        slots["same"] = "yes" if slots["e"] == slots["c"] else "no"
        slots["early"], slots["late"] = (slots["a"], slots["b"])[:: 1 if years[0] < years[1] else -1]
        slots["few"], slots["many"] = (slots["a"], slots["b"])[:: 1 if counts[0] < counts[1] else -1]
        docs = [
            {"_id": f"{slots[key]}-{rng.random()}", "title": slots[key], "text": text.format(**slots)}
            for key, text in zip("ab", case["texts"], strict=True)
        ]
        asked, answer = rng.choice(case["asked"])
        yield docs, {"text": asked.format(**slots), "answers": [answer.format(**slots)]}


def made(cases):
    corpus, questions = [], []
    for docs, question in cases:
        corpus += docs
        questions.append(question | {"evidence": [{"doc": d["_id"], "start": 0, "end": len(d["text"])} for d in docs]})
    return corpus, questions


def write(folder, corpus, questions, count, stage):
    drawn = islice(cycle(random.Random(0).sample(questions, len(questions))), stage * count, (stage + 1) * count)
    drawn = [question | {"_id": str(number)} for number, question in enumerate(drawn)]
    named = {own.get("scope") for own in drawn} | {span["doc"] for own in drawn for span in own.get("evidence", ())}
    write_set(folder, corpus=[document for document in corpus if document["_id"] in named], queries=drawn)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--stage", type=int, default=0)
    args = parser.parse_args()
    rng, out, stage = random.Random(args.stage), args.out, args.stage
    for name, count in COUNTS.items():
        write(out / name.removesuffix("/train").replace("/", "-"), *public(args.data / name), count, stage)
    for kind in kinds():
        write(out / kind, *written_set(kind), EACH_WRITTEN, stage)
    corpus, trials = (lines(args.data / f"trials/train/{name}.jsonl") for name in ("corpus", "verdicts"))
    write(out / "verdicts", corpus, [varied(question, 0.5, True, rng) for question in trials], VERDICTS, stage)
    write(out / "comparisons", *made(comparisons(trials, rng)), COMPARISONS, 0)
    write(out / "spread", *made(spread(rng)), SPREAD, 0)
