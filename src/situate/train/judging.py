"""What the reranker's training and the reader's share: to tell the evidence from near misses, and mark it, by CERA."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from situate.models.networks.attention import MASKED
from situate.train import losses, showing
from situate.train.batches import NONE, Batch, Encoded, batch_of, taken
from situate.train.lessons import Lesson, Place
from situate.train.loop import in_precision, prepared
from situate.train.options import Options
from situate.train.showing import Showing

MARGIN = 2.0  # in logits
POINTWISE, SENTENCES = 0.6, 0.7  # the weights of the losses, beside that of ranking

Drawn = Sequence[tuple[Lesson, float | Sequence[Place]]]  # each with a seed to draw by, or the very passages to show


class Judging(ABC):
    name: str
    model: nn.Module
    network: nn.Module

    def __init__(self, training: Sequence[Lesson], held_out: Sequence[Lesson], options: Options) -> None:
        self.training, self.held_out, self.options = training, held_out, options

    @abstractmethod
    def encoded(self, showing: Showing) -> list[Encoded]: ...

    def written(self, showing: Showing) -> Sequence[int]:
        """The tokens of the answer, for a model that writes."""
        return ()

    @abstractmethod
    def verdicts(self, batch: Batch) -> Tensor:
        """Each text's log-odds that it answers."""

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor: ...

    def batches(self, rng: random.Random) -> list[Drawn]:
        return self._batched([(own, rng.random()) for own in rng.sample(self.training, len(self.training))])

    def prepare(self, drawn: Drawn) -> Batch:
        showings = [
            showing.drawn(lesson, self.options.against, random.Random(how))
            if isinstance(how, float)
            else showing.plain(lesson, how)
            for lesson, how in drawn
        ]
        encoded = [text for own in showings for text in self.encoded(own)]
        return batch_of(showings, encoded, list(map(self.written, showings)), bool(self.options.alignment))

    def check(self) -> float:
        """The likelihood of the right verdicts, marks and answers."""
        batches = prepared(self, self._batched([(own, float(n)) for n, own in enumerate(self.held_out)]), self.options)
        return float(np.exp(-np.mean([float(self.loss(own)) for own in batches]))) if self.held_out else 0.0

    @torch.no_grad()
    def harden(self, lessons: Sequence[Lesson], depth: int) -> None:
        """Of each lesson's first near misses, put those first that this model takes for evidence."""
        asked = [(own, own.misses[:depth]) for own in lessons if own.misses[1:]]
        with in_precision(self.options.device):
            batches = prepared(self, self._batched(asked), self.options)
            verdicts = iter([verdict for batch in batches for verdict in self.verdicts(batch).tolist()])
        for lesson, places in asked:
            odds = {place: next(verdicts) for place in places}
            lesson.misses[:depth] = sorted(places, key=odds.__getitem__, reverse=True)

    def judging_loss(self, verdicts: Tensor, batch: Batch) -> Tensor:
        """Each text by itself, and among its lesson's. There, "none of these" is one more logit, fixed at 0."""
        absent = batch.texts == NONE
        rivals = pad(taken(verdicts, batch.texts).masked_fill(absent, MASKED), (0, 1))
        right = taken(batch.answers, batch.texts) & ~absent
        right = torch.cat([right, ~right.any(1, keepdim=True)], 1)
        if self.options.loss == "margin":
            ranking = losses.margin_loss(rivals, right, ~right & ~pad(absent, (0, 1)), MARGIN)
        else:
            ranking = cross_entropy(rivals, right / right.sum(1, keepdim=True))
        each = binary_cross_entropy_with_logits(verdicts, batch.answers.float(), reduction="sum")
        return ranking + POINTWISE * each / len(rivals)

    def marking_loss(self, logits: Tensor, attention: Tensor, batch: Batch) -> Tensor:
        """logits [texts, sentences]; attention [texts, tokens]."""
        known, held = batch.held != NONE, batch.held == 1
        marked = held.any(1, keepdim=True)
        loss = (
            known_loss(logits, batch.held)
            + (
                logits.masked_fill(~known, MASKED).logsumexp(1, True)
                - logits.masked_fill(~held, MASKED).logsumexp(1, True)
            )
            .where(marked, 0)
            .sum()
        )
        content = (batch.sentences != NONE).float()
        aligning = losses.alignment_loss(attention, batch.rationale * content, content) * len(logits)
        return (SENTENCES * loss + self.options.alignment * aligning) / len(batch.texts)

    def _batched(self, drawn: Drawn) -> list[Drawn]:
        return [drawn[at : at + self.options.batch] for at in range(0, len(drawn), self.options.batch)]


def by_sentence(values: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """The sum and the mean of [texts, tokens] over each sentence."""
    members = batch.sentences[:, None] == torch.arange(batch.held.shape[1], device=values.device)[:, None]
    sums = (members * values[:, None]).sum(2)
    return sums, sums / members.sum(2).clamp(min=1)


def known_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The sum over the texts of the mean binary loss, where there is a label."""
    known = labels != NONE
    each = binary_cross_entropy_with_logits(logits, labels.clamp(min=0).float(), reduction="none") * known
    return (each.sum(1) / known.sum(1).clamp(min=1)).sum()
