"""Fit the decision on a language model's replies: `python -m training.fit_claims DATA INDEXES`.

It takes the replay in benchmarks/, and leaves its last batch to score on.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.replay import Replayed, batches, replayed
from situate.answer import decision
from situate.answer.decision import Signs
from situate.answer.judging import clipped
from situate.answer.llm.weighing import Part
from situate.answer.quoting import Quote
from situate.evaluate.answers import unanswerable
from situate.exchange.question_sets import Question
from situate.models import roles
from situate.search.scoring import probability
from training.fitting import minimised, update

ERRS = 0.1  # the share of a model's claims that is taken to be false, and of its pointers and denials
LOST = 0.03  # the share of true claims and pointers that may fall below the line
DECAY = 3e-4

Case = tuple[str, Signs, bool]  # a kind of reading, its signs, and whether it is sound


def cases(own: Replayed) -> Iterator[Case]:
    """A right reply also gives a false denial, false pointers at likely sentences, and a claim that rests on one."""
    denial = {"model: absent": 1, "model: absent: merit": clipped(own.rounds[0][0].merit)}
    yield "absent", denial, unanswerable(own.question)
    if own.is_right:
        chances = {n: _chance(source.quote, own.question) for n, source in enumerate(own.shown, 1)}
        others = {n: chance for n, chance in chances.items() if n not in own.reply["sentences"]}
        astray = random.Random(own.question.id).choices([*others], [*others.values()], k=2)
        for reply in own.reply, *({"says": True, "sentences": [number]} for number in astray):
            weighing = own.weighing(reply)
            yield "quote", weighing.relevance(weighing.words), reply is own.reply
        elsewhere = {"says": True, "sentences": astray[:1], "words": re.sub(r" ?\[\d+\]", "", own.reply["words"])}
        yield from (("claim", part.signs, False) for part in own.parts(elsewhere)[:1] if _rests_on(part, astray[0]))
        yield from (("claim", part.signs, True) for part in own.parts(own.reply) if not part.fault)
    for planted in own.line["planted"]:
        yield from (("claim", part.signs, False) for part in own.errors(planted["reply"]) if not part.fault)


def _rests_on(part: Part, number: int) -> bool:
    """A part that is plainly another sentence's is moved to that one."""
    return not part.fault and part.statement.cites == (number,)


def _chance(quote: Quote, question: Question) -> float:
    if any(quote.sentence.start < span.end and span.start < quote.sentence.end for span in question.evidence):
        return 1e-9
    return probability(clipped(quote.candidate.merit)) * quote.sentence.chance + 1e-9


def fitted(found: Sequence[Case]) -> Signs:
    names, counts = sorted({name for _, signs, _ in found for name in signs}), Counter((k, y) for k, _, y in found)
    x = np.array([[signs.get(name, 0) for name in names] for _, signs, _ in found], float)
    y = np.array([2 * sound - 1 for *_, sound in found])
    shares = np.array([(1 - ERRS if sound else ERRS) / counts[kind, sound] for kind, _, sound in found])
    weights = minimised(lambda w: shares @ np.logaddexp(0, -y * (x @ w)) + DECAY * w @ w, np.zeros(len(names)))
    return dict(zip(names, weights, strict=True))


if __name__ == "__main__":
    data, indexes = map(Path, sys.argv[1:])
    found = [case for batch in list(batches())[:-1] for case in replayed(cases, batch, data, indexes, roles.reader())]
    weights = fitted(found)
    true = (signs for kind, signs, sound in found if kind != "absent" and sound)
    odds = [decision.weighed(signs, weights) for signs in true]
    update(decision.WEIGHTS, **{"llm": weights, "llm lines": {"claim": probability(np.quantile(odds, LOST))}})
