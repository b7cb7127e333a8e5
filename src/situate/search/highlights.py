"""The sentences and phrases of a passage that matter."""

import re
from collections.abc import Mapping

import numpy as np

from situate.models.reranker import Judgement
from situate.records import Highlight, Passage
from situate.text.sentences import sentences
from situate.text.terms import terms

KEEP = 0.8  # of the best sentence's merit
TERMS = 3.5  # what all of the question's terms add to the log of a sentence's merit
SLIGHT = 0.6  # of a sentence's mean attention: a line or a word with less is not worth marking
ECHO = 1.5  # what a word that only repeats the question costs a phrase, in the same unit
DISTINCT = 0.2  # a phrase that gains less than this share of the attention is no better than its sentence

_OPEN = re.compile(r"(?i)\W*(?:\w+ )?(?:what|which|who|whom|when|where|why|how)\b")
_COMPARING = re.compile(r"(?i)\b(?:differ\w*|compar\w+|versus|vs|than|effects?|affect\w*|chang\w+|results?)\b")
_CLAUSE_END = re.compile(r"[,;:.!?](?=\s)|\S(?= [(\[])|$")

Span = tuple[int, int]
Weights = Mapping[str, float]  # of the question's terms


def by_attention(passage: Passage, question: str, weights: Weights, judgement: Judgement, lead: int) -> list[Highlight]:
    """Where the reranker's row rests. It read `lead` characters before the passage.

    A question that asks for a thing gets the phrase that names it. A comparison is proved only by a whole sentence.
    """
    text, starts = passage.text, judgement.offsets[:, 0] - lead

    def mass(spans: list[Span]) -> np.ndarray:
        return np.array([judgement.attention[(starts >= start) & (starts < end)].sum() for start, end in spans])

    def narrowed(sentence: Span, unit: str, echo: float) -> tuple[Span, float]:
        spans = [found.span() for found in re.compile(unit).finditer(text, *sentence)]
        shares, sizes = mass(spans), np.array([end - start + 1 for start, end in spans])
        shares, sizes = shares / shares.sum(), sizes / sizes.sum()
        echoes = _term_shares(text, spans, "en", weights) > 0 if echo else False
        first, last, gain = _best_run(np.where(echoes, -echo * sizes, shares - SLIGHT * sizes))
        return (spans[first][0], spans[last][1]), gain

    spans = list(sentences(text, "en", len(text)))
    if not (masses := mass(spans)).any():
        return []
    density = masses / np.array([end - start + 20 for start, end in spans])
    merits = density * np.exp(TERMS * _term_shares(text, spans, "en", weights))
    marks, wants_a_thing = [], _OPEN.match(question) and not _COMPARING.search(question)
    for sentence, merit in zip(spans, merits, strict=True):
        if merit >= KEEP * merits.max():
            phrase, gain = narrowed(sentence, r"\S+", ECHO) if wants_a_thing else (sentence, 0)
            span = _to_clause_end(text, phrase) if gain > DISTINCT else narrowed(sentence, r"\S(?:.*\S)?", 0)[0]
            marks.append(_mark(passage, span, merit / merits.sum()))
    return marks


def by_terms(passage: Passage, language: str, weights: Weights) -> list[Highlight]:
    """The sentence with the most weight of the question's terms; with none of them, the whole passage."""
    spans = list(sentences(passage.text, language, len(passage.text)))
    shares = _term_shares(passage.text, spans, language, weights)
    if not shares.any():
        return [_mark(passage, (0, len(passage.text)), 1 / len(spans))]
    return [_mark(passage, spans[shares.argmax()], shares.max() / shares.sum())]


def _term_shares(text: str, spans: list[Span], language: str, weights: Weights) -> np.ndarray:
    found = [sum(weights.get(term, 0) for term in set(terms(text[start:end], language))) for start, end in spans]
    return np.array(found) / max(sum(weights.values()), 1e-9)


def _to_clause_end(text: str, phrase: Span) -> Span:
    """A long phrase that stops inside a clause reads badly. Losing words to mend that counts double."""
    start, end = phrase
    if len(text[start:end].split()) <= 6:
        return phrase
    ends = (found.end() for found in _CLAUSE_END.finditer(text, (start + end) // 2))
    return start, min(ends, key=lambda at: at - end if at >= end else 2 * (end - at))


def _best_run(gains: np.ndarray) -> tuple[int, int, float]:
    """The first and last of the consecutive items with the highest sum, and that sum."""
    sums = np.cumsum(gains)
    before = sums - gains
    last = int((sums - np.minimum.accumulate(before)).argmax())
    first = int(before[: last + 1].argmin())
    return first, last, float(sums[last] - before[first])


def _mark(passage: Passage, span: Span, weight: float) -> Highlight:
    return Highlight(passage.start + span[0], passage.start + span[1], round(float(weight), 3))
