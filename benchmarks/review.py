"""Fill a review, check three cells of each column, and score the others before and after: `review.py SET INDEXES`.

SET asks the same questions of many documents. With `--fit`, the weights of `doubt` are fitted on both states of the
review, and scored on columns that were left out.
"""

import argparse
import contextlib
import io
import json
import random
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from answer_sets import is_right
from fitting import logistic, opened, update

from situate.cli.main import main
from situate.evaluate.answers import golds
from situate.evaluate.retrieval import found
from situate.exchange.question_sets import Question
from situate.records import Answer, Hit
from situate.review import doubt, solving

CHECKS = 3
SIGNS = {
    "answered": ("confidence", "short", "quotes", "merit", "lead", "first", "lift", "taught", "constant"),
    "unanswered": ("unclear", "merit", "lift", "taught", "constant"),
}


class Scored(NamedTuple):
    question: Question
    answered: bool
    top1: bool
    sound: bool  # it is right, or rightly refused
    doubt: float
    signs: dict


def reviewed(questions, *arguments):
    """The unchecked cells that the command prints, by the id of their question."""
    signs, examine = {}, solving.examine

    def watched(answerer, row, column, examples):
        answer, signs[row.doc, column.id] = examine(answerer, row, column, examples)
        return answer, signs[row.doc, column.id]

    with patch.object(solving, "examine", watched), contextlib.redirect_stdout(io.StringIO()) as out:
        assert main(["review", *map(str, arguments), "--json"]) == 0
    cells, scored = {(c["doc"], c["column"]): c for c in map(json.loads, out.getvalue().splitlines())}, {}
    for question in questions:
        if not (cell := cells[key := (question.scope, question.text)])["checked"]:
            answer, hits = cell["answer"], [Hit.from_dict(hit) for hit in cell["hits"]]
            given = Answer("answered", answer=answer, hits=tuple(hits))
            sound = is_right(question, given) if question.evidence else not answer
            top1 = found(question.evidence, hits[:1], 500)
            scored[question.id] = Scored(question, bool(answer), top1, sound, cell["doubt"], signs.get(key))
    return scored


def checks(library, questions, seed, any_cell):
    columns, chance = defaultdict(list), random.Random(seed)
    for question in sorted(questions, key=lambda question: question.id):
        columns[question.text] += [question] * bool(question.evidence or any_cell)
    for question in (own for pool in columns.values() for own in chance.sample(pool, min(CHECKS, len(pool)))):
        quote = next((library.show(span.doc).text[span.start : span.end] for span in question.evidence), None)
        yield {
            "doc": question.scope,
            "column": question.text,
            "answer": next(iter(golds(question)), quote),
            "quote": quote,
        }


def doubted(cells):
    """Of the cells that need mending: how many are among the third with most doubt, and how much of that they are."""
    third = sorted(cells, key=lambda cell: -cell.doubt)[: len(cells) // 3]
    caught = sum(not cell.sound for cell in third)
    return {"caught": caught / sum(not cell.sound for cell in cells), "of the third": caught / len(third)}


def report(name, cells):
    reported, absent = ([cell for cell in cells if bool(cell.question.evidence) == kind] for kind in (True, False))
    new = [cell for cell in reported if cell.question.fields.get("new")]
    figures = {
        f"top1 of {len(reported)}": np.mean([cell.top1 for cell in reported]),
        f"top1 of {len(new)} new": np.mean([cell.top1 for cell in new]),
        "right": np.mean([cell.sound for cell in reported]),
        "missed": np.mean([not cell.answered for cell in reported]),
        f"refused of {len(absent)}": np.mean([cell.sound for cell in absent]),
    }
    print(f"{name}:", ", ".join(f"{name} {100 * share:.0f}" for name, share in (figures | doubted(cells)).items()))


def fitted(cells):
    weights = {}
    for kind, names in SIGNS.items():
        own = [cell for cell in cells if cell.signs and cell.answered == (kind == "answered")]
        rows = [([cell.signs[name] for name in names], not cell.sound, 1) for cell in own]
        weights[kind] = dict(zip(names, logistic(*zip(*rows, strict=True), 3e-3), strict=True))
    return weights


def left_out(cells, among):
    """The cells, each with the doubt that a fit on other columns gives it."""
    columns = {cell.question.text for cell in among}
    fits = {text: fitted([cell for cell in among if cell.question.text != text]) for text in columns}
    for cell in cells:
        weights = fits[cell.question.text]["answered" if cell.answered else "unanswered"]
        yield cell._replace(doubt=doubt.weighed(weights, cell.signs)) if cell.signs else cell


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("indexes", type=Path, help="a folder to keep them in")
    parser.add_argument("--seed", type=int, default=0, help="of the cells that are checked")
    parser.add_argument("--any", action="store_true", help='draw cells that are "not reported" too')
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    library, questions = opened(args.set, args.indexes, None)
    with tempfile.TemporaryDirectory() as folder:
        file, form, checked = (Path(folder, name) for name in ("set.review", "form.jsonl", "checks.jsonl"))
        form.write_text("\n".join(sorted({json.dumps({"text": question.text}) for question in questions})))
        checked.write_text("\n".join(map(json.dumps, checks(library, questions, args.seed, args.any))))
        command = file, args.set / "corpus.jsonl", "--index", library.file
        before = reviewed(questions, *command, "--queries", form)
        after = reviewed(questions, *command, "--check", checked)
    states = {"all cells": [*before.values()], "before": [before[id] for id in after], "after": [*after.values()]}
    both = [*before.values(), *after.values()]
    for name, cells in states.items():
        report(name, list(left_out(cells, both)) if args.fit else cells)
    if args.fit:
        update(doubt.WEIGHTS, **fitted(both))
