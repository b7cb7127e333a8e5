"""The reader's second look at each passage of the shortlist, and at each of its sentences."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from situate.answer import evidence, prompts, selection
from situate.answer.asking import Asking
from situate.answer.decision import Signs
from situate.models.reader import Memory, Read, Reader
from situate.search import scoring
from situate.search.ranking import Candidate, Ranking
from situate.text.language import READ, languages_of


class Blend(NamedTuple):
    """The reranker's weight and the reader's, in a passage's merit and in a sentence's log-odds."""

    passage: tuple[float, float]
    sentence: tuple[float, float]


ENGLISH = ("en", "en")
NATIVE, FOREIGN = Blend((0.35, 1.0), (0.35, 0.8)), Blend((0.8, 0.4), (0.8, 0.4))  # chosen on dev splits
TAUGHT = 0.5  # the share of what a review's checks add to a merit that the reader's verdict gains too
LIMIT = 8.0  # of any model's log-odds: past it they tell no more
SURE = 4.0  # a verdict past this is no more often right
ELSEWHERE = -5.0  # for a passage of another document than the one that the question names, or one that only asks


class Judged(NamedTuple):
    candidate: Candidate  # with the merit, the score and the sentences that both models give it
    merit: float  # the reranker's own
    read: Read | None  # the reader knows only some languages
    penalty: float
    checks: Signs  # what a review's checks in other documents say
    languages: tuple[str, str] = ENGLISH  # of the question and of the passage

    @property
    def foreign(self) -> bool:
        return self.languages != ENGLISH

    @property
    def signs(self) -> Signs:
        merit = clipped(self.merit) + self.penalty
        if self.read is None:
            return {"unread": 1.0, "merit alone": merit, **self.checks}
        verdict = min(clipped(self.read.logit), SURE) + self.penalty
        foreign = {"foreign": 1.0, "foreign merit": merit, "foreign verdict": verdict} if self.foreign else {}
        return {"merit": merit, "verdict": verdict, **foreign, **self.checks}


def judge(reader: Reader, ranking: Ranking, shortlist: Sequence[Candidate], asking: Asking) -> list[Judged]:
    """Best first."""
    asked = prompts.asked(ranking.question, asking.history, asking.choices)
    question, named = " ".join([*asking.history[-1:], ranking.question]), selection.named_documents(ranking)
    languages = {own: languages_of(question, own.passage.text, ranking.language(own.row)) for own in shortlist}
    texts = {own: ranking.in_context(own) for own in shortlist if {*languages[own]} <= READ.keys()}
    prompted = [prompts.prompt(text, asked) for text in texts.values()]
    reads = dict(zip(texts, reader.read(prompted), strict=True)) if texts else {}  # else it need not load
    judged = []
    for own in shortlist:
        heeded, elsewhere = replace(own), bool(named) and ranking.shelf.owners[own.row] not in named
        if read := reads.get(own):
            read = read._replace(logit=clipped(read.logit) + TAUGHT * own.taught)
            blend = NATIVE if languages[own] == ENGLISH else FOREIGN
            heeded = _heeding(ranking, own, read, len(texts[own]) - own.passage.end, blend)
        penalty = ELSEWHERE * (elsewhere or evidence.only_asks(ranking, own))
        heeded.merit += penalty
        judged.append(Judged(heeded, own.merit, read, penalty, ranking.checks(own), languages[own]))
    rivals = np.logaddexp.reduce([0, *(own.candidate.merit for own in judged)])
    for candidate, *_ in judged:
        candidate.log_odds = float(scoring.TRAINED.log_odds(np.array(candidate.merit), rivals))
    return sorted(judged, key=lambda own: -own.candidate.merit)


def fused(reader: Reader, judged: Sequence[Judged]) -> Memory:
    """Each passage's merit is a prior on the decoder's attention."""
    merits = np.array([own.candidate.merit for own in judged])
    return reader.fuse([own.read for own in judged if own.read], (merits - merits.max()).tolist())


def clipped(log_odds: float) -> float:
    return float(np.clip(log_odds, -LIMIT, LIMIT))


def log_odds(chance: float) -> float:
    return clipped(np.log(max(chance, 1e-9) / max(1 - chance, 1e-9)))


def _heeding(ranking: Ranking, candidate: Candidate, read: Read, shift: int, blend: Blend) -> Candidate:
    sentences = ranking.sentences(candidate)
    logits = read.evidence([(own.start + shift, own.end + shift) for own in sentences])
    heeded = [
        own._replace(chance=scoring.probability(np.dot(blend.sentence, (log_odds(own.chance), clipped(logit)))))
        for own, logit in zip(sentences, logits, strict=True)
    ]
    return replace(candidate, merit=float(np.dot(blend.passage, (candidate.merit, read.logit))), sentences=heeded)
