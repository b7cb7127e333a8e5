"""One cell's answer, and the chance that it needs mending."""

from collections.abc import Sequence
from typing import NamedTuple

from situate.answer.answering import Answerer
from situate.answer.asking import Asking
from situate.answer.decision import Reading
from situate.records import Answer
from situate.review import values
from situate.review.columns import Column
from situate.review.learning import Taught
from situate.review.lessons import Examples
from situate.review.records import Row
from situate.search.forms import Form
from situate.search.scope import Scope

FORMS: dict[str, Form] = {"number": "fact", "date": "fact", "choice": "fact", "yesno": "yesno", "list": "list"}
UNKNOWN = 0.5  # the doubt where there is nothing to go by


class Solution(NamedTuple):
    answer: Answer
    doubt: float


def solve(answerer: Answerer, row: Row, column: Column, examples: Examples) -> Solution:
    scope, readings = Scope((row.path,) if row.path else (), row.doc), list[Reading]()
    asking = Asking(
        choices=column.choices,
        named=scope.paths,
        ranked=lambda plain: Taught(plain, examples, FORMS.get(column.type)),
        values=values.FINDERS.get(column.type),
        on_readings=readings.extend,
    )
    answer = answerer.answer(column.text, scope, asking, wait=True)
    answer = values.typed(answer, column.type, row.about["language"])
    return Solution(answer, doubt(answer, readings))


def doubt(answer: Answer, readings: Sequence[Reading]) -> float:
    """By the decision's own chance that the answer is right or, of an empty cell, that the best one would have been."""
    if answer.status == "unreadable":
        return 1.0
    if answer.confidence is not None:
        return round(1 - answer.confidence if answer.answer else answer.confidence, 3)
    return next((round(1 - reading.chance, 3) for reading in readings if reading.says == "absent"), UNKNOWN)
