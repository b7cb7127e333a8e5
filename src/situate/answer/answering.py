"""Answer a question from the passages that rank highest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from situate.models.reader import Input, Reader
from situate.models.reranker import Judge
from situate.records import Answer, Entry
from situate.search import scoring
from situate.search.ranking import Ranking
from situate.text.passages import content


@dataclass(frozen=True)
class Asking:
    """How to answer."""

    k: int = 3  # citations, at most
    passages: int = 6
    choices: tuple[str, ...] = ()
    threshold: float | None = None


def answer(ranking: Ranking, entries: Sequence[Entry], asking: Asking, reranker: Judge, reader: Reader) -> Answer:
    candidates = ranking.candidates(asking.passages, reranker)
    hits = [ranking.hit(candidate) for candidate in candidates]
    if not hits or hits[0].score < scoring.WEAK:
        return Answer("not_found", hits=tuple(hits[: asking.k]), reason="nothing in scope answers the question")
    if not candidates[0].judgement:
        mark = hits[0].highlights[0]
        return Answer(
            "answered", "quote", hits[0].text[mark.start - hits[0].start : mark.end - hits[0].start], (hits[0],)
        )
    read = [
        (c.judgement.logit, content(c.passage), hit) for c, hit in zip(candidates, hits, strict=True) if c.judgement
    ]
    inputs = [Input(f"{text}\n\nQuestion: {ranking.question}", [0], [logit - read[0][0]]) for logit, text, _ in read]
    reading = reader.generate(reader.encode(inputs))
    return Answer("answered", "text", reading.text, (read[int(np.argmax(reading.attention))][2],))
