"""Fill a review, check three cells of each column, and score the others before and after.

Run `python -m benchmarks.review SET INDEXES`.

SET asks the same questions of many documents.
"""

import argparse
import contextlib
import io
import json
import random
import tempfile
import threading
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.samples import is_right, whole
from situate.cli.main import main
from situate.evaluate.answers import golds
from situate.evaluate.retrieval import found
from situate.exchange.question_sets import Question
from situate.records import Answer, Hit
from situate.review import solvers, solving

CHECKS = 3


class Scored(NamedTuple):
    question: Question
    answered: bool
    top1: bool
    sound: bool  # it is right, or rightly refused
    doubt: float
    readings: list  # that the decision was between


def reviewed(questions, *arguments):
    """The unchecked cells that the command prints, by the id of their question."""
    readings, solve, doubt, last = {}, solving.solve, solving.doubt, threading.local()

    def solved(answerer, row, column, examples):
        last.key = row.doc, column.id
        return solve(answerer, row, column, examples)

    def doubted(answer, found):
        readings[last.key] = found
        return doubt(answer, found)

    watching = patch.object(solvers, "solve", solved), patch.object(solving, "doubt", doubted)
    with watching[0], watching[1], contextlib.redirect_stdout(io.StringIO()) as out:
        assert main(["review", *map(str, arguments), "--json"]) == 0
    cells, scored = {(c["doc"], c["column"]): c for c in map(json.loads, out.getvalue().splitlines())}, {}
    for question in questions:
        if not (cell := cells[key := (question.scope, question.text)])["checked"]:
            answer, hits = cell["answer"], [Hit.from_dict(hit) for hit in cell["hits"]]
            given = Answer("answered", answer=answer, hits=tuple(hits))
            sound = is_right(question, given) if question.evidence else not answer
            top1 = found(question.evidence, hits[:1], 500)
            scored[question.id] = Scored(question, bool(answer), top1, sound, cell["doubt"], readings.get(key, []))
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


def states(folder, indexes, seed=0, any_cell=False):
    """The cells before the checks, and those that are still unchecked after them."""
    library, questions = whole(folder, indexes, None)
    with tempfile.TemporaryDirectory() as own:
        file, form, checked = (Path(own, name) for name in ("set.review", "form.jsonl", "checks.jsonl"))
        form.write_text("\n".join(sorted({json.dumps({"text": question.text}) for question in questions})))
        checked.write_text("\n".join(map(json.dumps, checks(library, questions, seed, any_cell))))
        command = file, folder / "corpus.jsonl", "--index", library.file
        return reviewed(questions, *command, "--queries", form), reviewed(questions, *command, "--check", checked)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("indexes", type=Path, help="a folder to keep them in")
    parser.add_argument("--seed", type=int, default=0, help="of the cells that are checked")
    parser.add_argument("--any", action="store_true", help='draw cells that are "not reported" too')
    args = parser.parse_args()
    before, after = states(args.set, args.indexes, args.seed, args.any)
    report("all cells", [*before.values()])
    report("before", [before[id] for id in after])
    report("after", [*after.values()])
