"""The readings that state something: a value, a yes or a no, a choice.

In English the reader's decoder gives them, and the reranker's heads are a second opinion. In other languages those
heads are all that there is.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from situate.answer import direction, evidence, readings, values
from situate.answer.asking import Asking
from situate.answer.decision import Reading, Signs
from situate.answer.judging import Judged, clipped, fused, log_odds
from situate.answer.locating import locate
from situate.answer.quoting import led_by
from situate.answer.values import Value
from situate.models.reader import Decoded, Reader
from situate.models.reranker import REPLIES
from situate.records import Answer, Claim, Hit
from situate.search import highlights
from situate.search.ranking import Ranking
from situate.search.scoring import probability
from situate.text.language import asked_in, yes_or_no

WORTH = -1.0  # the merit below which no short form could be sure, and none is written
USED = 0.3  # a passage with this share of the attention was used, even if it does not hold the answer's words
MANY = 2  # so many other sentences that answer too, and a value is only a part of the answer
UNLIKELY = -5.0  # a log-chance below this tells no more


def short_forms(
    reader: Reader, ranking: Ranking, judged: Sequence[Judged], quoted: Reading, asking: Asking
) -> Iterator[Reading]:
    """A model's own reply tells whether a value was asked for, or a yes or a no. No list is cut to a value."""
    best, replies = judged[0], _replies(judged[0])
    if best.candidate.merit < WORTH or ranking.form == "survey" or not (best.read or replies):
        return
    read = [own for own in judged if own.read] if best.read else []
    written = reader.generate(fused(reader, read)) if read else None
    said = written.text.lower() if written else max(replies, key=replies.__getitem__)
    polar = said in ("yes", "no") and not asking.values
    if (polar or ranking.form == "yesno") and not quoted.answer.claims[0].text.endswith(evidence.ASKS):
        yield _polar(reader, ranking, _cited(judged, quoted), quoted)  # but a FAQ gives its own yes or no
    if polar or ranking.form not in ("fact", "yesno"):
        return
    if asking.values:
        value = values.likeliest(reader, ranking, read or [best], written, asking.values)
    else:
        value = values.located(ranking, read, written) if written else values.marked(ranking, best)
    if value and (asking.values or not _is_one_of_many(value, quoted)):
        yield _stated(reader, ranking, judged, value, written, asking)


def chosen(reader: Reader, ranking: Ranking, judged: Sequence[Judged], quoted: Reading, asking: Asking) -> Reading:
    """The likeliest of the user's choices, by the passages that are quoted with it."""
    if not judged[0].read:
        reason = "choices are weighed only where question and passage are English: read the quotes, or use --llm"
        return quoted._replace(answer=Answer("unclear", "quote", hits=quoted.answer.hits, reason=reason))
    cited, choices = _cited(judged, quoted), sorted(asking.choices)
    odds = _scores(reader, cited, choices)
    chances = dict(zip(choices, np.exp(odds - np.logaddexp.reduce(odds)).tolist(), strict=True))
    marked = {
        quote.text: quote.sentence.chance * probability(own.candidate.log_odds)
        for own in cited
        for quote in evidence.best_of(ranking, own.candidate)
    }
    chances = direction.directed(ranking.question, chances, marked)
    best = max(chances, key=chances.__getitem__)
    signs = {**quoted.signs, "quote": 0.0, "choice": 1.0, "choice's odds": log_odds(chances[best])}
    return Reading("choice", _claiming(best, quoted.answer.hits), signs)


def _scores(reader: Reader, cited: Sequence[Judged], answers: Sequence[str]) -> np.ndarray:
    memory = fused(reader, cited)
    return np.array([reader.score(memory, answer).logprobs.sum() for answer in answers])


def _is_one_of_many(value: Value, quoted: Reading) -> bool:
    return sum(not locate(value.text, claim.text) for claim in quoted.answer.claims) >= MANY


def _polar(reader: Reader, ranking: Ranking, cited: Sequence[Judged], quoted: Reading) -> Reading:
    best, replies = cited[0], _replies(cited[0])
    second = replies.get("yes", 0.0), replies.get("no", 0.0)
    yes, no = _scores(reader, cited, ("yes", "no")) if best.read else second
    signs = {
        "": 1.0,
        "'s likelihood": max(np.logaddexp(yes, no), UNLIKELY),
        "'s odds": clipped(abs(yes - no)),
        "'s second opinion": clipped(np.subtract(*second)) * np.sign(yes - no) if best.read else 0.0,
        "'s verdict": quoted.signs.get("verdict", 0.0),  # that a passage answers says less of which way it does
    }
    word = yes_or_no(yes > no, "en" if best.read else asked_in(ranking.question, ranking.language(best.candidate.row)))
    signs = {**quoted.signs, "quote": 0.0, **_of("polar", best, signs)}
    return Reading(_kind("polar", best), led_by(f"{word}.", quoted.answer), signs)


def _stated(
    reader: Reader, ranking: Ranking, judged: Sequence[Judged], value: Value, written: Decoded | None, asking: Asking
) -> Reading:
    own, read = value.own, [own for own in judged if own.read]
    signs = {
        "": 1.0,
        "'s likelihood": max(value.likelihood, UNLIKELY),
        "'s words": min(len(value.text.split()), 12) / 4,
        "'s marks": values.marks(own, value.start, value.end),
        "'s form": max(_replies(own).get("value", 0.0), UNLIKELY),
    }
    signs = {**readings.support(judged, own, value.sentence, asking), **_of("value", own, signs)}
    cited = _hit(ranking, value)
    if written and (rival := values.rival(reader, ranking, read, value)):
        reason = f"the passages give rival values, {value.text!r} and {rival.text!r}: read both quotes"
        return Reading("quote", Answer("unclear", hits=(cited, _hit(ranking, rival)), reason=reason), signs)
    shares = zip(read, written.attention, strict=True) if written else ()
    used = [ranking.hit(other.candidate) for other, share in shares if share >= USED and other is not own]
    return Reading(_kind("value", own), _claiming(value.text, (cited, *used)[: asking.k]), signs)


def _replies(own: Judged) -> dict[str, float]:
    """The reranker's log-chance of each kind of reply, if its adapter has that head."""
    logits = own.candidate.judgement.replies if own.candidate.judgement else ()
    return dict(zip(REPLIES, logits - np.logaddexp.reduce(logits), strict=True)) if len(logits) else {}


def _kind(kind: str, own: Judged) -> str:
    """What the reranker says alone has weights of its own, and a line of its own."""
    return kind if own.read else f"unread {kind}"


def _of(kind: str, own: Judged, signs: Signs) -> Signs:
    return {_kind(kind, own) + name: float(sign) for name, sign in signs.items()}


def _cited(judged: Sequence[Judged], quoted: Reading) -> list[Judged]:
    texts = {hit.text for hit in quoted.answer.hits}
    return [judged[0], *(own for own in judged[1:] if own.read and own.candidate.passage.text in texts)]


def _hit(ranking: Ranking, value: Value) -> Hit:
    return replace(ranking.hit(value.own.candidate), highlights=highlights.marks([value.sentence._replace(chance=1.0)]))


def _claiming(text: str, cited: tuple[Hit, ...]) -> Answer:
    return Answer("answered", "text", text, cited, claims=(Claim(text, tuple(range(len(cited)))),))
