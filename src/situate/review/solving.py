"""One cell's answer, and the chance that it needs mending."""

from functools import partial
from typing import NamedTuple

import numpy as np

from situate.answer.answering import Answerer
from situate.answer.asking import Asking
from situate.answer.links import unlinked
from situate.models.reranker import Judgement
from situate.records import Answer
from situate.review import doubt, values
from situate.review.columns import Column
from situate.review.learning import Taught
from situate.review.lessons import Examples
from situate.review.records import Row
from situate.search.forms import Form
from situate.search.ranking import Ranking
from situate.search.scope import Scope

FORMS: dict[str, Form] = {"number": "fact", "date": "fact", "choice": "fact", "yesno": "yesno", "list": "list"}


class Solution(NamedTuple):
    answer: Answer
    doubt: float


def solve(answerer: Answerer, row: Row, column: Column, examples: Examples) -> Solution:
    answer, signs = examine(answerer, row, column, examples)
    return Solution(answer, doubt.of(answer, signs))


def examine(answerer: Answerer, row: Row, column: Column, examples: Examples) -> tuple[Answer, doubt.Signs]:
    """The answer, and the signs of doubt. A figure that is computed was not ranked, and has none."""
    scope, rankings = Scope((row.path,) if row.path else (), row.doc), list[Taught]()

    def taught(plain: Ranking) -> Ranking:
        rankings.append(Taught(plain, examples, FORMS.get(column.type)))
        return rankings[-1]

    asking = Asking(choices=column.choices, named=scope.paths, ranked=taught)
    answer = unlinked(answerer.answer(column.text, scope, asking, wait=True))
    best = rankings[-1].best if rankings and answer.kind != "computed" else []
    cited = next((own for own in best if answer.hits and own.passage.start == answer.hits[0].start), None)
    marking = partial(_marking, cited.judgement) if cited and cited.judgement and len(cited.judgement.phrase) else None
    answer = values.typed(answer, column.type, row.about["language"], marking)
    return answer, doubt.signs(answer, rankings[-1]) if best else {}


def _marking(judgement: Judgement, start: int, end: int) -> float:
    """The reranker's log-odds that these characters are the answer itself."""
    firsts, lasts = judgement.offsets.T
    return float(judgement.phrase[(firsts < end) & (start < lasts)].max(initial=-np.inf))
