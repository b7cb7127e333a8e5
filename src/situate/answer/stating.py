"""The readings that state something: a value, a yes or a no, a choice.

The reader's decoder gives them, so in a language that it does not read nothing is stated.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from situate.answer import evidence, readings, values
from situate.answer.asking import Asking
from situate.answer.decision import Reading
from situate.answer.judging import Judged, clipped, fused
from situate.answer.quoting import led_by
from situate.answer.values import Value
from situate.models import direction
from situate.models.reader import Decoded, Reader
from situate.records import Answer, Claim, Hit
from situate.search import highlights
from situate.search.ranking import Ranking
from situate.search.scoring import probability
from situate.text.language import READ
from situate.text.locating import locate

WORTH = -1.0  # the merit below which no short form could be sure, and none is written
USED = 0.3  # a passage with this share of the attention was used, even if it does not hold the answer's words
MANY = 2  # so many other sentences that answer too, and a value is only a part of the answer
UNLIKELY = -5.0  # a log-chance below this tells no more
DOUBT = 4.0  # brings a choice's log-chance, which is never far below 0, to the scale of the other signs


def short_forms(
    reader: Reader, ranking: Ranking, judged: Sequence[Judged], quoted: Reading, asking: Asking
) -> Iterator[Reading]:
    """A model's own reply tells whether a value was asked for, or a yes or a no. No list is cut to a value."""
    if judged[0].candidate.merit < WORTH or ranking.form == "survey" or not judged[0].read:
        return
    read = [own for own in judged if own.read]
    written = reader.generate(fused(reader, read))
    polar = written.text.lower() in ("yes", "no") and not asking.values
    if (polar or ranking.form == "yesno") and not quoted.answer.claims[0].text.endswith(evidence.ASKS):
        yield _polar(reader, _cited(judged, quoted), quoted)  # but a FAQ gives its own yes or no
    if polar or ranking.form not in ("fact", "yesno"):
        return
    if asking.values:
        value = values.likeliest(reader, ranking, read, written, asking.values)
    else:
        value = values.located(ranking, read, written)
    if value and (asking.values or not _is_one_of_many(value, quoted)):
        yield _stated(reader, ranking, judged, value, written, asking)


def chosen(reader: Reader, ranking: Ranking, judged: Sequence[Judged], quoted: Reading, asking: Asking) -> Reading:
    """The likeliest of the user's choices, by the passages that are quoted with it."""
    if judged[0].foreign:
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
    signs = {**quoted.signs, "quote": 0.0, "choice": 1.0, "choice's likelihood": DOUBT * np.log(chances[best])}
    return Reading("choice", _claiming(best, quoted.answer.hits), signs)


def _scores(reader: Reader, cited: Sequence[Judged], answers: Sequence[str]) -> np.ndarray:
    memory = fused(reader, cited)
    return np.array([reader.score(memory, answer).logprobs.sum() for answer in answers])


def _is_one_of_many(value: Value, quoted: Reading) -> bool:
    """Other sentences answer too, or it is the end of a series in its own."""
    ends_series = " and " in value.text and value.sentence.text[: value.start - value.sentence.start].endswith(", ")
    return ends_series or sum(not locate(value.text, claim.text) for claim in quoted.answer.claims) >= MANY


def _polar(reader: Reader, cited: Sequence[Judged], quoted: Reading) -> Reading:
    yes, no = _scores(reader, cited, ("yes", "no"))
    signs = {
        **quoted.signs,
        "quote": 0.0,
        "polar": 1.0,
        "polar's likelihood": max(np.logaddexp(yes, no), UNLIKELY),
        "polar's odds": clipped(abs(yes - no)),
        "polar's verdict": quoted.signs["verdict"],  # that a passage answers says less of which way it does
    }
    return Reading("polar", led_by(f"{READ[cited[0].languages[0]][bool(no >= yes)]}.", quoted.answer), signs)


def _stated(
    reader: Reader, ranking: Ranking, judged: Sequence[Judged], value: Value, written: Decoded, asking: Asking
) -> Reading:
    own, read = value.own, [own for own in judged if own.read]
    signs = {
        **readings.support(ranking, judged, own),
        "foreign value" if own.foreign else "value": 1.0,
        "value's likelihood": max(value.likelihood, UNLIKELY),
        "value's words": min(len(value.text.split()), 12) / 4,
    }
    cited = _hit(ranking, value)
    if rival := values.rival(reader, ranking, read, value):
        reason = f"the passages give rival values, {value.text!r} and {rival.text!r}: read both quotes"
        return Reading("quote", Answer("unclear", hits=(cited, _hit(ranking, rival)), reason=reason), signs)
    shares = zip(read, written.attention, strict=True)
    used = [ranking.hit(other.candidate) for other, share in shares if share >= USED and other is not own]
    return Reading("value", _claiming(value.text, (cited, *used)[: asking.k]), signs)


def _cited(judged: Sequence[Judged], quoted: Reading) -> list[Judged]:
    texts = {hit.text for hit in quoted.answer.hits}
    return [judged[0], *(own for own in judged[1:] if own.read and own.candidate.passage.text in texts)]


def _hit(ranking: Ranking, value: Value) -> Hit:
    return replace(ranking.hit(value.own.candidate), highlights=highlights.marks([value.sentence._replace(chance=1.0)]))


def _claiming(text: str, cited: tuple[Hit, ...]) -> Answer:
    return Answer("answered", "text", text, cited, claims=(Claim(text, tuple(range(len(cited)))),))
