"""The readings that need no writing: the text's own sentences, and that it does not say."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from situate.answer import evidence, quoting
from situate.answer.asking import Asking
from situate.answer.decision import Reading, Signs
from situate.answer.judging import Judged, log_odds
from situate.records import Answer, Claim, Hit
from situate.search import highlights
from situate.search.ranking import Ranking

CLOSEST = 3  # passages that are shown with a miss, unless the user says how many
SPEAKS = -1.0  # the merit from which a document is quoted, in answer to what they all say


def quoted(ranking: Ranking, judged: Sequence[Judged], asking: Asking) -> Reading:
    candidates = [own.candidate for own in judged]
    speaking = [own for own in candidates if own.merit >= SPEAKS] if ranking.form == "survey" else []
    if len({ranking.shelf.owners[own.row] for own in speaking}) == len(speaking) > 1:
        quotes = [evidence.best_of(ranking, candidate)[0] for candidate in speaking]
    else:
        quotes = evidence.sentences(ranking, candidates)
    signs = support(ranking, judged, judged[0], quotes[0].sentence, asking)
    return Reading("quote", quoting.compose(ranking, quotes, asking.k), {**signs, "quote": 1.0})


def absent(ranking: Ranking, judged: Sequence[Judged], closest: tuple[Hit, ...]) -> list[Reading]:
    """Of a place that the question names, nothing is denied: it is shown."""
    unpenalised = [own._replace(penalty=0.0).signs for own in judged]
    signs = {name: max(own.get(name, -np.inf) for own in unpenalised) for name in unpenalised[0]}
    signs |= {"coverage": ranking.matches.coverage, "words": max(_words(ranking, own) for own in judged)}
    if "verdict" in signs:
        signs["both"] = max(own.candidate.merit - own.penalty for own in judged)
    answer = Answer("not_found", hits=closest, reason="no passage in scope answers the question")
    reading = Reading("absent", answer, {"absent": 1.0, **{f"absent: {name}": sign for name, sign in signs.items()}})
    return [] if ranking.place else [reading]


def possibly(ranking: Ranking, judged: Sequence[Judged], k: int | None) -> Answer:
    """What is shown where no reading is sure: the best sentence of each of the best passages."""
    best = [evidence.best_of(ranking, own.candidate)[0] for own in judged[: k or CLOSEST]]
    hits = tuple(replace(ranking.hit(own.candidate), highlights=highlights.marks([own.sentence])) for own in best)
    claims = tuple(Claim(own.text, (number,)) for number, own in enumerate(best))
    return Answer("unclear", "quote", None, hits, "no passage clearly answers it, but one of these may", claims=claims)


def support(
    ranking: Ranking, judged: Sequence[Judged], own: Judged, sentence: highlights.Sentence, asking: Asking
) -> Signs:
    """The signs that a sentence of this passage is the evidence."""
    share = own.candidate.merit - np.logaddexp.reduce([other.candidate.merit for other in judged])
    return {
        **own.signs,
        "share": max(float(share), -4.0),
        "sentence": log_odds(sentence.chance),
        "words": _words(ranking, own),
        "follow-up" if own.read else "follow-up unread": bool(asking.history),
    }


def _words(ranking: Ranking, own: Judged) -> float:
    """The share of the question's terms in a passage. The models underrate what is not prose, such as a form."""
    language, matches = ranking.language(own.candidate.row), ranking.matches
    return highlights.share_of(own.candidate.passage.text, language, matches.weights) * matches.coverage
