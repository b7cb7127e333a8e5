"""The sentences of a passage that matter."""

from collections.abc import Mapping

import numpy as np

from situate.models.reranker import Judgement
from situate.records import Highlight, Passage
from situate.text.sentences import sentences
from situate.text.terms import terms

KEEP = 0.6  # of the best sentence's weight


def by_attention(passage: Passage, language: str, judgement: Judgement, lead: int) -> tuple[Highlight, ...]:
    """The sentences on which the reranker's row rests. It read `lead` characters before the passage."""
    spans = _sentences(passage, language)
    starts = judgement.offsets[:, 0] - lead
    mass = np.array([judgement.attention[(starts >= start) & (starts < end)].sum() for start, end in spans])
    return _marks(passage, spans, mass, KEEP) if mass.any() else ()


def by_terms(passage: Passage, language: str, weights: Mapping[str, float]) -> tuple[Highlight, ...]:
    """The sentence with the most weight of the question's terms; with none of them, the whole passage."""
    spans = _sentences(passage, language)
    found = [sum(weights.get(term, 0) for term in set(terms(passage.text[a:b], language))) for a, b in spans]
    if not any(found):
        return (Highlight(passage.start, passage.end, round(1 / len(spans), 3)),)
    return _marks(passage, spans, np.array(found), 1.0)[:1]


def _sentences(passage: Passage, language: str) -> list[tuple[int, int]]:
    return list(sentences(passage.text, language, len(passage.text)))


def _marks(passage: Passage, spans: list[tuple[int, int]], mass: np.ndarray, keep: float) -> tuple[Highlight, ...]:
    return tuple(
        Highlight(passage.start + start, passage.start + end, round(float(share), 3))
        for (start, end), own, share in zip(spans, mass, mass / mass.sum(), strict=True)
        if own >= keep * mass.max()
    )
