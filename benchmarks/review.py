"""Fill a review, check three cells of each column, and score the others before and after."""

import contextlib
import io
import json
import random
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.samples import is_right, percent, whole
from situate import Library
from situate.answer.answering import Answerer
from situate.answer.decision import Reading
from situate.cli.main import main
from situate.evaluate.answers import golds
from situate.evaluate.retrieval import found
from situate.exchange.question_sets import Question
from situate.records import Answer, Hit
from situate.review import solvers, solving
from situate.review.columns import Column
from situate.review.lessons import Examples
from situate.review.records import Row

SETS, CHECKS = ("checklist", "clauses"), 3


class Scored(NamedTuple):
    question: Question
    top1: bool
    sound: bool  # it is right, or rightly refused
    doubt: float
    readings: Sequence[Reading]  # that the decision was between


def reviewed(questions: list[Question], *arguments: object) -> dict[str, Scored]:
    """The unchecked cells that the command prints, by the id of their question."""
    readings: dict[tuple[str | None, str], Sequence[Reading]] = {}
    solve, doubt, last = solving.solve, solving.doubt, threading.local()
    labelled = {(question.scope, question.text) for question in questions}

    def solved(answerer: Answerer, row: Row, column: Column, examples: Examples) -> solving.Solution:
        last.key = row.doc, column.id
        if last.key not in labelled:  # it would only take time: no cell depends on another's proposal
            return solving.Solution(Answer("not_found"), 1.0)
        return solve(answerer, row, column, examples)

    def doubted(answer: Answer, found: Sequence[Reading]) -> float:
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
            scored[question.id] = Scored(question, top1, sound, cell["doubt"], readings.get(key, []))
    return scored


def checks(library: Library, questions: list[Question], seed: int, any_cell: bool) -> Iterator[dict[str, Any]]:
    columns, chance = defaultdict[str, list[Question]](list), random.Random(seed)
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


def states(folder: Path, indexes: Path, seed: int = 0, any_cell: bool = False) -> tuple[dict[str, Scored], ...]:
    """The cells before the checks, and those that are still unchecked after them."""
    library, questions = whole(folder, indexes, None)
    with tempfile.TemporaryDirectory() as own:
        file, form, checked = (Path(own, name) for name in ("set.review", "form.jsonl", "checks.jsonl"))
        form.write_text("\n".join(sorted({json.dumps({"text": question.text}) for question in questions})))
        checked.write_text("\n".join(map(json.dumps, checks(library, questions, seed, any_cell))))
        command = file, folder / "corpus.jsonl", "--index", library.file
        return reviewed(questions, *command, "--queries", form), reviewed(questions, *command, "--check", checked)


def measures(cells: list[Scored]) -> dict[str, list[bool]]:
    reported = [cell for cell in cells if cell.question.evidence]
    doubtful = {cell.question.id for cell in sorted(cells, key=lambda cell: -cell.doubt)[: len(cells) // 3]}
    return {
        "the text says: the first quote holds it": [cell.top1 for cell in reported],
        "the same, in columns that no model was trained on": [c.top1 for c in reported if c.question.fields.get("new")],
        "the text says: the cell is right": [cell.sound for cell in reported],
        "the text does not say: the cell is empty": [cell.sound for cell in cells if not cell.question.evidence],
        "the cell is wrong: it is in the third with most `doubt`": [
            cell.question.id in doubtful for cell in cells if not cell.sound
        ],
    }


def table(data: Path, indexes: Path) -> Iterator[list[str]]:
    columns = []
    for name in SETS:
        first, unchecked = states(data / name / "dev", indexes)
        columns += [measures([first[id] for id in unchecked]), measures([*unchecked.values()])]
    yield ["where", *(heading for name in SETS for heading in (f"`{name}`", "with checks"))]
    for name in columns[0]:
        yield [name, *(f"{percent(own[name])}% of {len(own[name])}" for own in columns)]
