"""The losses of SitEmb and CERA, and the hard negatives and rationales that CERA adds."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from situate.models.networks.attention import MASKED

HARD = 5  # negatives for each question, where they are chosen
# CERA's weights, by the start of a Penn Treebank tag. Any other word gets 0.5, and punctuation 0.
POS_WEIGHTS = {
    **{"NN": 1.0, "VB": 1.0, "JJ": 0.9, "RB": 0.8, "CD": 0.7},
    **{"PR": 0.4, "WP": 0.4, "MD": 0.4, "IN": 0.3, "DT": 0.2, "CC": 0.2},
}


def softmax_loss(scores: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
    """The mean of -log P(a positive), among positives and negatives. All three are [questions, passages]."""
    among = scores.masked_fill(~(positive | negative), MASKED).logsumexp(1)
    return (among - scores.masked_fill(~positive, MASKED).logsumexp(1)).mean()


def margin_loss(scores: Tensor, positive: Tensor, negative: Tensor, margin: float) -> Tensor:
    """The triplet loss, of the best positive against each negative."""
    best = scores.masked_fill(~positive, MASKED).amax(1, keepdim=True)
    return (((margin + scores - best).relu() * negative).sum(1) / negative.sum(1).clamp(min=1)).mean()


def hardest(hardness: Tensor, negative: Tensor, count: int = HARD) -> Tensor:
    """The hardest of each question's negatives."""
    chosen = hardness.masked_fill(~negative, MASKED).topk(min(count, negative.shape[1]), 1).indices
    return torch.zeros_like(negative).scatter(1, chosen, True) & negative


def alignment_loss(attention: Tensor, rationale: Tensor, content: Tensor) -> Tensor:
    """KL(rationale ‖ attention), each [passages, tokens]. The attention is rescaled over all content tokens."""
    a = attention * content / (attention * content).sum(1, keepdim=True).clamp(min=1e-12)
    r = rationale / rationale.sum(1, keepdim=True).clamp(min=1e-12)
    return (r * (r.clamp(min=1e-12).log() - a.clamp(min=1e-12).log())).sum(1).mean()


def rationale(text: str, offsets: np.ndarray, spans: Sequence[tuple[int, int]]) -> np.ndarray:
    """Each token's weight: that of its word's part of speech inside a span, and 0 outside."""
    inside = np.zeros(len(text) + 1, np.float32)
    for start, end in spans:
        inside[max(start, 0) : max(end, 0)] = 1
    last = np.maximum(offsets[:, 1] - 1, 0)  # a token may start with a space
    return (_pos_weights(text) * inside)[last] * (offsets[:, 1] > 0)


@lru_cache(1 << 16)
def subjectivity(text: str) -> float:
    from textblob.en import subjectivity

    return subjectivity(text)


@lru_cache(1 << 14)
def _pos_weights(text: str) -> np.ndarray:
    from textblob.en.taggers import PatternTagger

    weights, at = np.zeros(len(text) + 1, np.float32), 0
    for word, tag in PatternTagger().tag(text):
        if (start := text.find(word, at)) >= 0:
            at = start + len(word)
            weights[start:at] = POS_WEIGHTS.get(tag[:2], 0.5 if any(map(str.isalnum, word)) else 0)
    return weights
