"""The readings that need no writing: the text's own sentences, and that it does not say."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from situate.answer import evidence, quoting
from situate.answer.asking import Asking
from situate.answer.decision import Reading, Signs
from situate.answer.judging import Judged
from situate.records import Answer, Claim, Hit
from situate.search import highlights
from situate.search.forms import GATHERED
from situate.search.ranking import Ranking

CLOSEST = 3  # passages that are shown with a miss, unless the user says how many
USUAL = 150  # characters of a sentence
SPEAKS = -1.0  # the merit from which a document is quoted, in answer to what they all say


def quoted(ranking: Ranking, judged: Sequence[Judged], asking: Asking) -> Reading:
    candidates = [own.candidate for own in judged]
    speaking = [own for own in candidates if own.merit >= SPEAKS] if ranking.form == "survey" else []
    if len({ranking.shelf.owners[own.row] for own in speaking}) == len(speaking) > 1:
        quotes = [evidence.best_of(ranking, candidate)[0] for candidate in speaking]
    else:
        quotes = evidence.sentences(ranking, candidates)
    parts = {quote.candidate for quote in quotes} if ranking.form in GATHERED else set()  # they are no rivals
    rivals = [judged[0], *(own for own in judged[1:] if own.candidate not in parts)]
    answer, signs = quoting.compose(ranking, quotes, asking.k), support(ranking, rivals, judged[0])
    length = float(np.log(max(len(quotes[0].text) / USUAL, 1)))
    return Reading("quote", answer, {**signs, "quote": 1.0, "length": length})


def absent(ranking: Ranking, judged: Sequence[Judged], closest: tuple[Hit, ...]) -> list[Reading]:
    """Of a place that the question names, nothing is denied: it is shown."""
    unpenalised = [own._replace(penalty=0.0).signs for own in judged]
    signs = {name: max(own.get(name, -np.inf) for own in unpenalised) for name in unpenalised[0]}
    answer = Answer("not_found", hits=closest, reason="no passage in scope answers the question")
    reading = Reading("absent", answer, {"absent": 1.0, **{f"absent: {name}": sign for name, sign in signs.items()}})
    return [] if ranking.place else [reading]


def possibly(ranking: Ranking, judged: Sequence[Judged], k: int | None) -> Answer:
    """What is shown where no reading is sure: the best sentence of each of the best passages."""
    best = [evidence.best_of(ranking, own.candidate)[0] for own in judged[: k or CLOSEST]]
    hits = tuple(replace(ranking.hit(own.candidate), highlights=highlights.marks([own.sentence])) for own in best)
    claims = tuple(Claim(own.text, (number,)) for number, own in enumerate(best))
    return Answer("unclear", "quote", None, hits, "no passage clearly answers it, but one of these may", claims=claims)


def support(ranking: Ranking, judged: Sequence[Judged], own: Judged) -> Signs:
    """The signs that this passage holds the evidence. Another with the very same sentence is no rival."""
    best, *others = (evidence.best_of(ranking, each.candidate)[0] for each in (own, *judged))
    rivals = [other.candidate.merit for other in others if other.text != best.text]
    share = own.candidate.merit - np.logaddexp.reduce([own.candidate.merit, *rivals])
    return {**own.signs, "share": max(float(share), -4.0)}
