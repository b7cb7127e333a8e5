"""What our own reader adds to the evidence: a fact in a few words, a yes or a no, or one of the user's choices."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from situate.answer import citations, decisions, prompts, support
from situate.answer.asking import Asking
from situate.answer.direction import direction, opposites, which
from situate.models.reader import Reader, Reading
from situate.records import Answer, Claim, Hit
from situate.search import highlights
from situate.search.ranking import Candidate, Ranking
from situate.search.scoring import probability
from situate.text.language import both_english
from situate.text.passages import in_context
from situate.text.struck import blanked, standing

RIVAL_GAP = 3.0  # log-odds: a passage this near the best may hold a rival value
SURE = 3.0  # the reader's log-odds against declining at which it is heeded against the reranker


class Source(NamedTuple):
    hit: Hit
    text: str  # as the reader is given it
    row: int  # on the shelf
    log_odds: float
    phrases: list[str]  # what the reranker takes for the answer in each marked sentence


def sources(ranking: Ranking, candidates: Sequence[Candidate]) -> list[Source]:
    """Those that the reader can read."""
    found = []
    for candidate in candidates:
        passage, judgement, row = candidate.passage, candidate.judgement, candidate.row
        if both_english(ranking.question, passage.text, ranking.language(row)):
            marked = highlights.chosen(ranking.sentences(candidate))
            phrases = [phrase.text for s in marked if judgement and (phrase := highlights.phrase(s, judgement))]
            text = in_context(ranking.shelf.title(row), passage)
            found.append(Source(ranking.hit(candidate), text, row, candidate.log_odds, phrases))
    return found


def shortened(
    reader: Reader, question: str, sources: Sequence[Source], quoted: Answer, signs: decisions.Signs, k: int | None
) -> Answer:
    """The reader's words replace the sentences only if it is sure, and the text supports them."""
    text, cited, reading, margin = _read(reader, question, sources, k)
    phrases = [phrase for source in sources if _is(source, cited[0]) for phrase in source.phrases]
    signs = {
        **signs,
        "margin": float(np.clip(margin, -6, 6)),
        "least": float(reading.logprobs.min()),
        "words": min(len(text.split()), 12),
        "located": support.locate(text, cited[0].text) is not None,
        "quoted": support.locate(text, quoted.answer or "") is not None,
        "marked": any(support.locate(text, phrase) or support.locate(phrase, text) for phrase in phrases),
        "whole": not any(support.locate(text, phrase) and len(phrase) > 1.4 * len(text) for phrase in phrases),
    }
    confidence = decisions.chance("right_when_read", signs)
    supported = text and not support.unsupported(text, [citations.quoted(hit) for hit in cited])
    elsewhere = margin > SURE and signs["located"] and not signs["quoted"]  # as after a second hop
    if not supported or not (elsewhere or decisions.chance("short", signs) >= decisions.SHORT):
        return replace(quoted, confidence=confidence)
    if rival := _rival(reader, question, text, cited[0], sources):
        reason = f"the passages give rival values, {text!r} and {rival[0]!r}: read both quotes"
        return Answer("unclear", hits=(cited[0], rival[1]), reason=reason)
    return replace(_claiming(citations.with_unit(text, cited[0]), cited), confidence=confidence)


def polarity(reader: Reader, question: str, sources: Sequence[Source]) -> str:
    """ "Yes.", "No.", or nothing if that is in doubt."""
    near = _reading_order(
        [source for source in sources if source is sources[0] or abs(source.row - sources[0].row) == 1]
    )
    memory = reader.encode([prompts.polar(question, " ".join(source.text for source in near))])
    yes, no = (reader.score(memory, word).logprobs[0] for word in ("yes", "no"))
    return ("Yes." if yes > no else "No.") if probability(abs(yes - no)) >= decisions.POLARITY else ""


def choose(reader: Reader, question: str, sources: Sequence[Source], signs: decisions.Signs, asking: Asking) -> Answer:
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
    confidence = decisions.chance("verdict" if pair else "choice", {**signs, "margin": float(np.clip(margin, -6, 6))})
    return replace(_claiming(best, cited), confidence=confidence)


def _read(
    reader: Reader, question: str, sources: Sequence[Source], k: int | None
) -> tuple[str, tuple[Hit, ...], Reading, float]:
    """The answer as the text spells it, its citations, how it was read, and its log-odds against declining."""
    order = _reading_order(sources)
    reading, declining = reader.generate(reader.encode(_inputs(question, order)), prompts.DECLINE)
    shares = prompts.shares(reading.attention.tolist(), len(sources))
    cited = citations.cite(reading.text, [source.hit for source in order], shares)[:k]
    margin = math.log1p(-min(math.exp(declining), 1 - 1e-6)) - declining
    return standing(citations.as_written(reading.text, cited[0])), cited, reading, margin


def _claiming(text: str, cited: tuple[Hit, ...]) -> Answer:
    return Answer("answered", "text", text, cited, claims=(Claim(text, tuple(range(len(cited)))),))


def _stated(question: str, choices: Sequence[str], source: Source) -> str | None:
    """The choice that a comparison in the marked sentences points to, by its grammar."""
    sentence = citations.marked_sentences(source.hit)
    if pair := opposites(choices):
        return pair[sign < 0] if (sign := direction(question, sentence)) else None
    return which(question, choices, sentence)


def _rival(reader: Reader, question: str, text: str, cited: Hit, sources: Sequence[Source]) -> tuple[str, Hit] | None:
    """Another figure, which a passage nearly as good as the cited one gives when it is read alone."""
    figures = _figures(text)
    if not figures or len(text.split()) > 6:
        return None
    own = next(source for source in sources if _is(source, cited))
    for source in sources[:4]:
        held = _figures(source.hit.text)
        if source is not own and source.log_odds > own.log_odds - RIVAL_GAP and held and not figures & held:
            other, hits, _, margin = _read(reader, question, [source], 1)
            if _figures(other) & held and margin > SURE:
                return other, hits[0]
    return None


def _is(source: Source, hit: Hit) -> bool:
    return (source.hit.doc, source.hit.start) == (hit.doc, hit.start)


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


def _figures(text: str) -> set[object]:
    return {value for value, _, _ in support.numbers(text)}
