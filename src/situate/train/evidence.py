"""Train the reranker's adapter by CERA: rank evidence above mere topic, and rest the row's attention on it."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from situate.models.catalog import RERANKER
from situate.models.networks.bert import Top
from situate.models.networks.pretrained import load_default
from situate.models.reranker import Reranker, passage_tokens
from situate.questions import QuestionSet
from situate.text.passages import in_context
from situate.train import losses
from situate.train.frozen import FrozenCache, padded
from situate.train.options import Options
from situate.train.pools import Place, Pool, pools

BATCH = 8  # questions
MARGIN = 2.0  # in logits
POINTWISE = 0.3  # the weight of the loss that keeps scores comparable from one question to the next


@dataclass(frozen=True)
class Group:
    """One question's pairs, positives first."""

    keys: list[str]
    positives: int
    rationales: dict[int, tuple[np.ndarray, np.ndarray]]  # by pair: the passage's tokens, and their weights


class Evidence:
    name = RERANKER.name

    def __init__(self, sets: Sequence[QuestionSet], options: Options, cache: Path) -> None:
        self.options = options
        self.model = load_default(RERANKER)
        self.network = Top(self.model)
        self.reranker = Reranker(None)
        self.frozen = frozen_reranker(cache)
        split = [pools(data, options) for data in sets]
        subjective = options.negatives == "subjective"
        self.training = [self._group(pool, subjective) for training, _ in split for pool in training]
        self.held_out = [self._group(pool, False) for _, held_out in split for pool in held_out]
        self.frozen.fill(key for group in self.training + self.held_out for key in group.keys)

    def batches(self, rng: random.Random) -> list[list[Group]]:
        order = rng.sample(self.training, len(self.training))
        return [order[at : at + BATCH] for at in range(0, len(order), BATCH)]

    def loss(self, batch: list[Group]) -> Tensor:
        flat, attention = self.network(*padded([[self.frozen[key]] for group in batch for key in group.keys]))
        scores, positive, negative = _by_question(flat, batch)
        if self.options.loss == "margin":
            loss = losses.margin_loss(scores, positive, losses.hardest(scores.detach(), negative), MARGIN)
        else:
            loss = losses.softmax_loss(scores, positive, negative)
        real = positive | negative
        loss = loss + POINTWISE * binary_cross_entropy_with_logits(scores[real], positive[real].float())

        rationales, content = torch.zeros_like(attention), torch.zeros_like(attention)
        first = 0
        for group in batch:
            for number, (tokens, weights) in group.rationales.items():
                rationales[first + number, tokens], content[first + number, tokens] = torch.from_numpy(weights), 1
            first += len(group.keys)
        if (rows := content.any(1)).any():
            loss = loss + self.options.alignment * losses.alignment_loss(
                attention[rows], rationales[rows], content[rows]
            )
        return loss

    def check(self) -> float:
        """How often evidence comes first."""
        firsts = []
        for group in self.held_out:
            scores, _ = self.network(*padded([[self.frozen[key]] for key in group.keys]))
            firsts.append(int(scores.argmax()) < group.positives)
        return float(np.mean(firsts)) if firsts else 0.0

    def _group(self, pool: Pool, subjective: bool) -> Group:
        negatives = _most_subjective(pool) if subjective else pool.negatives
        texts = [in_context(source.title, source.passages[number]) for source, number in pool.positives + negatives]
        rationales = {}
        for at, ((_, number), text) in enumerate(zip(pool.positives, texts, strict=False)):
            passage = pool.source.passages[number]
            if any(start <= passage.start and passage.end <= end for start, end in pool.example.spans):
                continue  # evidence that is the whole passage says nothing of where to look
            pair, shift = self.reranker.pairs(pool.question, text)[0], len(text) - passage.end
            spans = [
                (max(start, passage.start) + shift, end + shift)
                for start, end in pool.example.spans
                if end > passage.start
            ]
            tokens = passage_tokens(pair)
            rationales[at] = tokens, losses.rationale(text, np.array(pair.offsets)[tokens], spans)
        return Group([json.dumps([pool.question, text]) for text in texts], len(pool.positives), rationales)


def frozen_reranker(cache: Path) -> FrozenCache:
    """By the JSON of a question and a text."""
    reranker = Reranker(None)

    def compute(keys: Sequence[str]) -> Iterator[np.ndarray]:
        return reranker.frozen(reranker.pairs(*json.loads(key))[0] for key in keys)

    return FrozenCache(cache, reranker.fingerprint, compute)


def _most_subjective(pool: Pool) -> list[Place]:
    free = [number for number in range(len(pool.source.passages)) if number not in pool.example.touched]
    free.sort(key=lambda number: -losses.subjectivity(pool.source.contents[number]))
    return [(pool.source, number) for number in free[: losses.HARD]]


def _by_question(scores: Tensor, batch: list[Group]) -> tuple[Tensor, Tensor, Tensor]:
    """[questions, pairs]: the scores, and which are positives and negatives."""
    sizes = torch.tensor([len(group.keys) for group in batch])
    rows = torch.nn.utils.rnn.pad_sequence(list(scores.split(sizes.tolist())), batch_first=True)
    at = torch.arange(rows.shape[1])
    positive = at < torch.tensor([group.positives for group in batch])[:, None]
    return rows, positive, ~positive & (at < sizes[:, None])
