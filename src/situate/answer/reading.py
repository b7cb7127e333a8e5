"""Answer from the best passages, with our own reader: in its words, by a choice, or by a quote."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from situate.answer import citations, prompts, support
from situate.answer.asking import Asking
from situate.models.reader import Reader
from situate.records import Answer, Hit
from situate.search.scoring import probability

THRESHOLD = 0.5
# Confidence is a logistic function of these, fitted by benchmarks/fit_confidence.py: the best passage's log-odds, the
# reader's log-odds against declining, and a constant.
TEXT = (0.3, 0.7, 0.0)
CHOICE = (0.3, 0.7, 0.0)
QUOTE = (1.0, 0.0, 3.0)
RIVAL_GAP = 1.5  # log-odds: a passage this near the best may hold a rival value


class Source(NamedTuple):
    hit: Hit
    text: str  # as the reader is given it
    log_odds: float


def quote(sources: Sequence[Source], asking: Asking) -> Answer:
    """The best evidence sentence, for text that the reader cannot read."""
    if asking.choices:
        reason = "choices are weighed only where question and passage are English: read the quotes, or use --llm"
        return Answer("unclear", "quote", hits=_closest(sources, asking), reason=reason)
    hit = sources[0].hit
    return _decide(Answer("answered", "quote", citations.best_sentence(hit), (hit,)), QUOTE, 0.0, sources, asking)


def choose(reader: Reader, question: str, sources: Sequence[Source], asking: Asking) -> Answer:
    memory = reader.encode(_inputs(question, sources, asking.choices))
    readings = [reader.score(memory, choice) for choice in sorted(set(asking.choices))]
    best = max(readings, key=lambda reading: reading.logprobs.sum())
    willing = np.logaddexp.reduce([reading.logprobs.sum() for reading in readings])
    margin = float(willing - reader.score(memory, prompts.DECLINE).logprobs.sum())
    shares = prompts.shares(best.attention.tolist(), len(sources))
    used = sorted(range(len(sources)), key=lambda number: -shares[number])
    cited = tuple(sources[n].hit for n in used if n == used[0] or shares[n] >= citations.USED)[: asking.k]
    return _decide(Answer("answered", "text", best.text, cited), CHOICE, margin, sources, asking)


def read(reader: Reader, question: str, sources: Sequence[Source], asking: Asking) -> Answer:
    answer = _read_once(reader, question, sources, asking)
    if answer.answer is None:
        return answer
    if support.unsupported(answer.answer, [citations.quoted(hit) for hit in answer.hits]):
        reason = "the reader's answer is withheld, as a name or figure in it is in no passage: read the quotes"
        return Answer("unclear", hits=_closest(sources, asking), reason=reason)
    if rival := _rival(reader, question, answer, sources, asking):
        reason = f"the passages give rival values, {answer.answer!r} and {rival.answer!r}: read both quotes"
        return Answer("unclear", hits=(answer.hits[0], rival.hits[0]), reason=reason)
    return answer


def _read_once(reader: Reader, question: str, sources: Sequence[Source], asking: Asking) -> Answer:
    reading, declining = reader.generate(reader.encode(_inputs(question, sources)), prompts.DECLINE)
    shares = prompts.shares(reading.attention.tolist(), len(sources))
    cited = citations.cite(reading.text, [source.hit for source in sources], shares, asking.k)
    answer = Answer("answered", "text", citations.as_written(reading.text, cited[0]), cited)
    margin = math.log1p(-min(math.exp(declining), 1 - 1e-6)) - declining
    return _decide(answer, TEXT, margin, sources, asking)


def _rival(reader: Reader, question: str, answer: Answer, sources: Sequence[Source], asking: Asking) -> Answer | None:
    """Another figure, which a passage nearly as good as the cited one gives when it is read alone."""
    figures = _figures(answer.answer or "")
    if not figures or len((answer.answer or "").split()) > 6:
        return None
    first = answer.hits[0]
    own = next(source for source in sources if (source.hit.doc, source.hit.start) == (first.doc, first.start))
    for source in sources[:3]:
        held = _figures(source.hit.text)
        if source is not own and source.log_odds > own.log_odds - RIVAL_GAP and held and not figures & held:
            other = _read_once(reader, question, [source], replace(asking, threshold=None))
            if _figures(other.answer or "") & held and (other.confidence or 0) > (answer.confidence or 0) - 0.15:
                return other
    return None


def _decide(
    answer: Answer, weights: tuple[float, ...], margin: float, sources: Sequence[Source], asking: Asking
) -> Answer:
    confidence = round(probability(float(np.dot(weights, (sources[0].log_odds, margin, 1)))), 4)
    if answer.answer and confidence >= (THRESHOLD if asking.threshold is None else asking.threshold):
        return replace(answer, confidence=confidence)
    reason = "no passage in scope answers the question"
    return Answer("not_found", answer.kind, hits=_closest(sources, asking), reason=reason, confidence=confidence)


def _inputs(question: str, sources: Sequence[Source], choices: Sequence[str] = ()) -> list[prompts.Input]:
    return prompts.inputs(question, [s.text for s in sources], [s.log_odds for s in sources], choices)


def _closest(sources: Sequence[Source], asking: Asking) -> tuple[Hit, ...]:
    return tuple(source.hit for source in sources[: asking.k])


def _figures(text: str) -> set[object]:
    return {value for value, _, _ in support.numbers(text)}
