"""Answer from the best passages, with our own reader: in its words, by a choice, or by a quote."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from situate.answer import citations, prompts, support
from situate.answer.asking import Asking
from situate.answer.direction import direction, opposites, which
from situate.models.reader import Reader
from situate.records import Answer, Hit
from situate.search.scoring import probability
from situate.text.struck import blanked

THRESHOLD = 0.5
# Confidence is a logistic function, fitted on the dev sets, of: the best passage's log-odds, the reader's log-odds
# against declining, the question's coverage, and a constant.
TEXT = (0.8, 0.55, 0.7, 0.4)
VERDICT = (0.3, 0.7, 4.0, -3.9)
QUOTE = (1.8, 0.0, 1.8, 1.3)
RIVAL_GAP = 1.5  # log-odds: a passage this near the best may hold a rival value
SURE = 0.95  # the confidence that a rival value needs


class Source(NamedTuple):
    hit: Hit
    text: str  # as the reader is given it
    row: int  # on the shelf
    log_odds: float
    coverage: float  # the share of the question's terms, by weight, that occur anywhere in scope


def quote(sources: Sequence[Source], asking: Asking) -> Answer:
    """The best evidence sentence, for text that the reader cannot read."""
    if asking.choices:
        reason = "choices are weighed only where question and passage are English: read the quotes, or use --llm"
        return Answer("unclear", "quote", hits=_closest(sources, asking), reason=reason)
    hit = sources[0].hit
    return _decide(Answer("answered", "quote", citations.best_sentence(hit), (hit,)), QUOTE, 0.0, sources, asking)


def choose(reader: Reader, question: str, sources: Sequence[Source], asking: Asking) -> Answer:
    """A comparison is judged on the marked sentences of the best two passages: others speak of other outcomes."""
    if pair := opposites(asking.choices):
        order = [source._replace(text=citations.marked_sentences(source.hit)) for source in sources[:2]]
    else:
        order = _reading_order(sources)
    memory = reader.encode(_inputs(question, order, asking.choices))
    readings = {choice: reader.score(memory, choice) for choice in sorted(asking.choices)}
    odds = {choice: float(reading.logprobs.sum()) for choice, reading in readings.items()}
    margin = float(np.logaddexp.reduce(list(odds.values())) - reader.score(memory, prompts.DECLINE).logprobs.sum())
    stating = [(source, choice) for source in order if (choice := _stated(question, asking.choices, source))][:1]
    if pair:  # the two directions count as one finding, and the sentence itself says which it is
        way = stating[0][1] if stating else max(pair, key=odds.__getitem__)
        odds[way] = float(np.logaddexp(odds.pop(pair[0]), odds.pop(pair[1])))
    best = stating[0][1] if stating and not pair else max(odds, key=odds.__getitem__)
    shares = prompts.shares(readings[best].attention.tolist(), len(order))
    first = stating[0][0] if stating and best == stating[0][1] else order[int(np.argmax(shares))]
    used = [source for source, share in zip(order, shares, strict=True) if share >= citations.USED]
    cited = (first.hit, *(source.hit for source in used if source is not first))[: asking.k]
    return _decide(Answer("answered", "text", best, cited), VERDICT if pair else TEXT, margin, sources, asking)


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
    order = _reading_order(sources)
    reading, declining = reader.generate(reader.encode(_inputs(question, order)), prompts.DECLINE)
    shares = prompts.shares(reading.attention.tolist(), len(sources))
    cited = citations.cite(reading.text, [source.hit for source in order], shares, asking.k)
    answer = Answer("answered", "text", citations.as_written(reading.text, cited[0]), cited)
    margin = math.log1p(-min(math.exp(declining), 1 - 1e-6)) - declining
    return _decide(answer, TEXT, margin, sources, asking)


def _stated(question: str, choices: Sequence[str], source: Source) -> str | None:
    """The choice that a comparison in the marked sentences points to, by its grammar."""
    sentence = citations.marked_sentences(source.hit)
    if pair := opposites(choices):
        return pair[sign < 0] if (sign := direction(question, sentence)) else None
    return which(question, choices, sentence)


def _rival(reader: Reader, question: str, answer: Answer, sources: Sequence[Source], asking: Asking) -> Answer | None:
    """Another figure, which a passage nearly as good as the cited one gives when it is read alone."""
    figures = _figures(answer.answer or "")
    if not figures or len((answer.answer or "").split()) > 6:
        return None
    first = answer.hits[0]
    own = next(source for source in sources if (source.hit.doc, source.hit.start) == (first.doc, first.start))
    for source in sources[:4]:
        held = _figures(source.hit.text)
        if source is not own and source.log_odds > own.log_odds - RIVAL_GAP and held and not figures & held:
            other = _read_once(reader, question, [source], replace(asking, threshold=None))
            if _figures(other.answer or "") & held and (other.confidence or 0) > SURE:
                return other
    return None


def _decide(
    answer: Answer, weights: tuple[float, ...], margin: float, sources: Sequence[Source], asking: Asking
) -> Answer:
    confidence = round(probability(float(np.dot(weights, (sources[0].log_odds, margin, sources[0].coverage, 1)))), 4)
    if answer.answer and confidence >= (THRESHOLD if asking.threshold is None else asking.threshold):
        return replace(answer, confidence=confidence)
    reason = "no passage in scope answers the question"
    return Answer("not_found", answer.kind, hits=_closest(sources, asking), reason=reason, confidence=confidence)


def _reading_order(sources: Sequence[Source]) -> list[Source]:
    """Within each pack, passages that adjoin stand together as in their document, and the best such run is first."""
    order: list[Source] = []
    for at in range(0, len(sources), prompts.PACK):
        pack, runs = sources[at : at + prompts.PACK], list[list[Source]]()
        for source in sorted(pack, key=lambda source: source.row):
            if runs and _continues(runs[-1][-1], source):
                runs[-1].append(source._replace(text=blanked(source.hit.text)))
            else:
                runs.append([source])
        ranks = {source.row: rank for rank, source in enumerate(pack)}
        order += chain(*sorted(runs, key=lambda run: min(ranks[source.row] for source in run)))
    return order


def _continues(first: Source, second: Source) -> bool:
    return (first.row + 1, first.hit.doc, first.hit.section) == (second.row, second.hit.doc, second.hit.section)


def _inputs(question: str, order: Sequence[Source], choices: Sequence[str] = ()) -> list[prompts.Input]:
    return prompts.inputs(question, [s.text for s in order], [s.log_odds for s in order], choices)


def _closest(sources: Sequence[Source], asking: Asking) -> tuple[Hit, ...]:
    return tuple(source.hit for source in sorted(sources, key=lambda source: -source.log_odds)[: asking.k])


def _figures(text: str) -> set[object]:
    return {value for value, _, _ in support.numbers(text)}
