"""What the ranker of programs learns from: a question's candidates, of which those that compute its answer are good."""

import json
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from situate import formats
from situate.figures.language.words import split
from situate.figures.outcome import Outcome
from situate.figures.plan.planner import Plan, attempt, gist
from situate.figures.program import Parts, to_json
from situate.figures.refusal import Refusal
from situate.figures.relation import Relation
from situate.figures.sources.documents import relations
from situate.limits import Limits
from situate.records import Document

TODAY = date(2025, 1, 15)
MOST_WRONG = {"list": 0.046, "matrix": 0.06}  # of the held-out questions; about half of that is faults in the labels


class Problem(NamedTuple):
    """A question's candidates. `answers` numbers their distinct values, and 0 is a refusal."""

    source: str
    question: str
    kind: str
    features: list[tuple[str, ...]]
    good: list[bool]
    answers: list[int]
    scored: bool = True  # counts in fitting the threshold


def problem(source: str, question: str, tables: Sequence[Relation], is_right: Callable[[Outcome], bool]) -> Problem:
    candidates = Plan(question, tables, TODAY).candidates if tables else []
    outcomes = {
        key: attempt(own) for key, own in {(own.chosen.relation, own.program): own for own in candidates}.items()
    }
    right = {key: not isinstance(own.value, Refusal) and is_right(own) for key, own in outcomes.items()}
    keys, numbers = [(own.chosen.relation, own.program) for own in candidates], {None: 0}
    answers = [numbers.setdefault(gist(outcomes[key].value), len(numbers)) for key in keys]  # type: ignore[arg-type]
    kind = tables[-1].genre if tables else "list"
    return Problem(
        source,
        question,
        kind,
        [tuple(map(sys.intern, own.features)) for own in candidates],
        [right[key] for key in keys],
        answers,
    )


def _plain(cell: str) -> object:
    figure = re.fullmatch(r"[$£€]? ?(\(?)(-?[\d,]*\.?\d+)\)? ?(%| [a-z]+)?", cell.strip().lower())
    if not figure:
        return " ".join(split(cell))
    return Decimal(figure[2].replace(",", "")).fma(-100 if figure[1] else 100, 0).to_integral_value(ROUND_HALF_UP)


def gives(cells: Sequence[str], outcome: Outcome) -> bool:
    assert not isinstance(outcome.value, Refusal)
    value = to_json(outcome.value)
    got = value.get("names") or [*value.get("amounts", {}).values()] or [value.get("number") or value.get("date", "")]
    tries = [got, [own.written for own in outcome.results[:1] if len(outcome.results) == 1]]
    if isinstance(outcome.value, Parts) and not outcome.value.names:
        tries = [[own.get("number", "") for own in value["groups"].values()]]
    return any({*map(_plain, own)} == {*map(_plain, cells)} for own in tries)


def _read(path: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, path.read_text(encoding="utf-8").splitlines())


def sheet_problems(folder: Path) -> Iterator[Problem]:
    @lru_cache(1)
    def tables(name: str) -> Sequence[Relation]:
        return relations([(name, own) for own in formats.read(folder / "files" / name, Limits())], sheets=True)

    for query in sorted(_read(folder / "queries.jsonl"), key=lambda own: zlib.crc32(own["scope"].encode())):
        yield problem(query["scope"], query["text"], tables(query["scope"]), partial(gives, query["cells"]))


def report_problems(folder: Path) -> Iterator[Problem]:
    corpus = {
        own["_id"]: relations([("", Document(own["text"]))], sheets=False) for own in _read(folder / "corpus.jsonl")
    }
    for query in _read(folder / "queries.jsonl"):
        made = problem(
            query["scope"], query["text"], corpus[query["scope"]], partial(gives, query["answers"][0].split("; "))
        )
        yield made._replace(kind="matrix", scored=query["kind"] == "arithmetic")
