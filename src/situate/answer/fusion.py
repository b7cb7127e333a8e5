"""The readings that the decoder writes from all the passages at once: a value, a yes or a no, a choice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from situate.answer import direction, evidence, readings
from situate.answer.asking import Asking
from situate.answer.decision import Reading
from situate.answer.judging import Judged, clipped, log_odds
from situate.answer.locating import locate
from situate.answer.plain import plain
from situate.answer.quoting import led_by
from situate.models.reader import Decoded, Memory, Reader
from situate.records import Answer, Claim, Hit
from situate.search import highlights, scoring
from situate.search.highlights import Sentence
from situate.search.ranking import Ranking
from situate.text import quantities
from situate.text.struck import blanked

WORTH = -1.0  # the merit below which no short form could be sure, and none is written
USED = 0.3  # a passage with this share of the attention was used, even if it does not hold the answer's words
RIVAL_GAP, RIVAL = 2.0, 4.0  # a passage this near the best, and with this merit, may hold a rival value
VERDICT = 3  # passages from which a comparison's direction is read
_SIGNS_BEFORE = re.compile(r"(?<![\w)])[−<>≤≥~$€£¥]+$")
_SIGNS_AFTER = re.compile(r"\s?(?:[%‰€]|°[CF]?)")


def short_forms(
    reader: Reader, ranking: Ranking, judged: Sequence[Judged], quoted: Reading, asking: Asking
) -> Iterator[Reading]:
    """The reader's own words tell whether a value was asked for, or a yes or a no. No list is cut to a value."""
    if not judged[0].read or judged[0].candidate.merit < WORTH or ranking.form == "survey":
        return
    read = [own for own in judged if own.read]
    written = reader.generate(fused(reader, read))
    polar = written.text.lower() in ("yes", "no")
    replied = quoted.answer.claims[0].text.endswith(evidence.ASKS)  # a FAQ gives its own yes or no
    if (polar or ranking.form == "yesno") and not replied:
        cited = {(hit.doc, hit.start) for hit in quoted.answer.hits}
        shown = [own for own in read if ((hit := ranking.hit(own.candidate)).doc, hit.start) in cited]
        yield _polar(reader, fused(reader, shown), quoted)
    if not polar and ranking.form in ("fact", "yesno") and (found := _located(ranking, read, written)):
        yield _value(reader, ranking, read, written, *found, asking)


def chosen(reader: Reader, ranking: Ranking, judged: Sequence[Judged], quoted: Reading, asking: Asking) -> Reading:
    """The likeliest of the user's choices."""
    if not judged[0].read:
        reason = "choices are weighed only where question and passage are English: read the quotes, or use --llm"
        return quoted._replace(answer=Answer("unclear", "quote", hits=quoted.answer.hits, reason=reason))
    read = [own for own in judged if own.read]
    memory = fused(reader, read)
    scored = {choice: reader.score(memory, choice) for choice in sorted(asking.choices)}
    odds = np.array([own.logprobs.sum() for own in scored.values()])
    chances = dict(zip(scored, np.exp(odds - np.logaddexp.reduce(odds)).tolist(), strict=True))
    marked = {
        quote.text: quote.sentence.chance * scoring.probability(own.candidate.log_odds)
        for own in read[:VERDICT]
        for quote in evidence.best_of(ranking, own.candidate)
    }
    chances = direction.directed(ranking.question, chances, marked)
    best, sentence = max(chances, key=chances.__getitem__), evidence.best_of(ranking, read[0].candidate)[0].sentence
    hits = (ranking.hit(read[0].candidate), *_used(ranking, read, read[0], scored[best]))
    signs = {"choice": 1.0, "choice's odds": log_odds(chances[best])}
    signs |= readings.support(read, read[0], sentence, asking)
    return Reading("short", _claiming(best, hits[: asking.k]), signs)


def _polar(reader: Reader, memory: Memory, quoted: Reading) -> Reading:
    yes, no = (float(reader.score(memory, word).logprobs.sum()) for word in ("yes", "no"))
    signs = {
        **quoted.signs,
        "quote": 0.0,
        "polar": 1.0,
        "polar's likelihood": max(float(np.logaddexp(yes, no)), -4.0),
        "polar's odds": clipped(abs(yes - no)),
        "polar's verdict": quoted.signs["verdict"],  # that a passage answers says less of which way it does
    }
    return Reading("short", led_by("Yes." if yes > no else "No.", quoted.answer), signs)


def _value(
    reader: Reader,
    ranking: Ranking,
    read: Sequence[Judged],
    written: Decoded,
    own: Judged,
    at: Sentence,
    asking: Asking,
) -> Reading:
    """`at` is the value where it stands, with the chance of its sentence."""
    signs = {
        **readings.support(read, own, at, asking),
        "value": 1.0,
        "value's likelihood": max(float(written.logprobs.sum()), -6.0),
        "value's words": min(len(at.text.split()), 12) / 4,
    }
    cited = _marked(ranking, own, at)
    if rival := _rival(reader, ranking, read, own, at.text):
        reason = f"the passages give rival values, {at.text!r} and {rival[1].text!r}: read both quotes"
        return Reading("quote", Answer("unclear", hits=(cited, _marked(ranking, *rival)), reason=reason), signs)
    return Reading("short", _claiming(at.text, (cited, *_used(ranking, read, own, written))[: asking.k]), signs)


def _located(ranking: Ranking, read: Sequence[Judged], written: Decoded) -> tuple[Judged, Sentence] | None:
    """Attention proposes the passage, and the text confirms it. The value is spelt as there, and keeps its signs."""
    for number in np.argsort(-written.attention, kind="stable"):
        passage = read[number].candidate.passage
        text, sentences = blanked(passage.text), ranking.sentences(read[number].candidate)
        for sentence in sorted(sentences, key=lambda own: -own.chance):
            own = text[sentence.start - passage.start : sentence.end - passage.start]
            if span := locate(written.text, own):
                start, end = span
                before = _SIGNS_BEFORE.search(own[:start]) if own[start].isdigit() else None
                after = _SIGNS_AFTER.match(own, end) if own[end - 1].isdigit() else None
                value = own[before.start() if before else start : after.end() if after else end]
                return read[number], sentence._replace(text=plain(value).replace("`", ""))
    return None


def _rival(
    reader: Reader, ranking: Ranking, read: Sequence[Judged], cited: Judged, value: str
) -> tuple[Judged, Sentence] | None:
    """Another figure, which a passage nearly as good as the cited one gives when it is read alone."""
    least, figures = max(cited.candidate.merit - RIVAL_GAP, RIVAL), _figures(value)
    for own in read if figures else ():
        held = _figures(own.candidate.passage.text)
        if own is not cited and own.candidate.merit >= least and held and not figures & held:
            other = _located(ranking, [own], reader.generate(fused(reader, [own])))
            if other and _figures(other[1].text):
                return other
    return None


def fused(reader: Reader, read: Sequence[Judged]) -> Memory:
    """Each passage's merit is a prior on the decoder's attention."""
    merits = np.array([own.candidate.merit for own in read])
    return reader.fuse([own.read for own in read if own.read], (merits - merits.max()).tolist())


def _used(ranking: Ranking, read: Sequence[Judged], cited: Judged, decoded: Decoded) -> list[Hit]:
    shares = zip(read, decoded.attention, strict=True)
    return [ranking.hit(own.candidate) for own, share in shares if share >= USED and own is not cited]


def _marked(ranking: Ranking, own: Judged, sentence: Sentence) -> Hit:
    return replace(ranking.hit(own.candidate), highlights=highlights.marks([sentence._replace(chance=1.0)]))


def _claiming(text: str, cited: tuple[Hit, ...]) -> Answer:
    return Answer("answered", "text", text, cited, claims=(Claim(text, tuple(range(len(cited)))),))


def _figures(text: str) -> set[object]:
    return {found.value for found in quantities.find(text, "en")}
