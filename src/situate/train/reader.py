"""Train the reader: to judge each passage and its sentences by CERA's losses, and to answer from them all at once."""

import logging
import random
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as binary_loss
from torch.nn.functional import cross_entropy, pad
from torch.nn.utils.rnn import pad_sequence

from situate.exchange.question_sets import QuestionSet
from situate.models.catalog import READER
from situate.models.networks.attention import MASKED
from situate.models.networks.pretrained import load_default
from situate.models.networks.t5 import Decoder, Encoder
from situate.models.reader import DECLINE, GAIN, START, Reader
from situate.models.reranker import Reranker
from situate.train import losses
from situate.train.int8 import in_int8
from situate.train.lessons import Asked, Course, Lesson, Shown
from situate.train.options import Options

log = logging.getLogger("situate")

BATCH = 8  # lessons
FROZEN = 4  # of the encoder's 12 layers: no gradient need pass through the lowest
RANKING, SENTENCES, WRITING = 0.5, 0.7, 1.0  # the weights of the losses, beside that of each passage's own verdict
SLIGHT = 0.6  # of the batch's mean gradient: a passage with less is passed back by chance, and then counts for more
IGNORED = -100

Batch = list[tuple[Course, Asked]]


class Network(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.encoder, self.decoder = Encoder(model), Decoder(model)
        self.added = nn.Parameter(torch.zeros(Reader.width + 1))  # the marks' weights and bias
        in_int8(self.encoder)


class Reading:
    name = READER.name

    def __init__(self, sets: Sequence[QuestionSet], options: Options) -> None:
        self.options, self.reader, reranker = options, Reader(None), Reranker()
        courses = [Course(data, options, reranker) for data in sets]
        self.training = [(course, asked) for course in courses for asked in course.training]
        self.held_out = [(course, asked) for course in courses for asked in course.held_out]
        self.model = load_default(READER)
        self.network = Network(self.model)

    def batches(self, rng: random.Random) -> list[Batch]:
        order = rng.sample(self.training, len(self.training))
        return [order[at : at + BATCH] for at in range(0, len(order), BATCH)]

    def loss(self, batch: Batch) -> Tensor:
        """The way back through the encoder takes half of the time, so it is spent on the passages that it got wrong."""
        lessons, encoded = self._encoded(batch)
        states = [own.detach().requires_grad_() for own in encoded]
        self._loss(lessons, states).backward()
        sizes = torch.stack([own.grad.norm() for own in states])
        chances = (sizes / (SLIGHT * sizes.mean()).clamp(min=1e-12)).clamp(max=1).where(sizes < sizes.max(), 1)
        kept = (torch.rand(len(states)) < chances).nonzero()[:, 0]
        return torch.stack([(encoded[n] * states[n].grad).sum() / chances[n] for n in kept]).sum()

    def check(self) -> float:
        """The likelihood of the right verdicts, marks and answers."""
        batches = [self.held_out[at : at + BATCH] for at in range(0, len(self.held_out), BATCH)]
        return float(np.exp(-np.mean([float(self._loss(*self._encoded(own))) for own in batches]))) if batches else 0.0

    def _encoded(self, batch: Batch) -> tuple[list[Lesson], list[Tensor]]:
        lessons = [lesson for course, asked in batch if (lesson := course.lesson(asked)).shown]
        encodings = (self.reader.tokenizer.encode(shown.text) for lesson in lessons for shown in lesson.shown)
        return lessons, [self.network.encoder(torch.tensor([own.ids]), _attend)[0][0] for own in encodings]

    def _loss(self, lessons: list[Lesson], states: list[Tensor]) -> Tensor:
        shown = [own for lesson in lessons for own in lesson.shown]
        parts = [slice(*span) for span in pairwise(accumulate((len(own.shown) for own in lessons), initial=0))]
        flat = [torch.zeros(len(own)) for own in states]
        logits, attention = self._decoded(torch.full((len(states), 1), START), states, flat)
        declining = self.reader.first_token(DECLINE)
        verdicts = logits[:, 0].index_fill(1, torch.tensor(declining), MASKED).logsumexp(1) - logits[:, 0, declining]
        answers = torch.tensor([own.answers for own in shown])
        judging = binary_loss(verdicts, answers.float(), reduction="sum")
        for part in parts:  # "none of these" is one more logit, fixed at 0
            right = torch.cat([answers[part], ~answers[part].any()[None]])[None]
            judging = judging + RANKING * losses.softmax_loss(pad(verdicts[part], (0, 1))[None], right, ~right)
        marking = sum(self._marking_loss(*own) for own in zip(shown, states, attention[:, 0], strict=True))
        told = [(own.answer, part) for own, part in zip(lessons, parts, strict=True) if own.answer]
        writing = self._writing_loss(told, states, verdicts.detach() + 2 * answers) if told else torch.zeros(())
        parts_of_loss = [float(torch.as_tensor(own).detach()) / len(lessons) for own in (judging, marking, writing)]
        log.debug("judging %.3f, marking %.3f, writing %.3f", *parts_of_loss)
        return (judging + marking + WRITING * writing) / len(lessons)

    def _marking_loss(self, shown: Shown, states: Tensor, attention: Tensor) -> Tensor:
        """The sentences' logits are those of `Read.evidence`."""
        if not shown.marks:
            return torch.zeros(())
        offsets, attention = np.array(self.reader.tokenizer.encode(shown.text).offsets), attention[: len(states)]
        spans, held = zip(*shown.marks.sentences, strict=True)
        members = torch.tensor(np.array([(a < offsets[:, 1]) & (offsets[:, 1] <= b) for a, b in spans])).float()
        marks, mass = GAIN * (states @ self.network.added[:-1] + self.network.added[-1]), members @ attention + 1e-9
        logits, right = members @ marks / members.sum(1).clamp(min=1) + (mass / mass.sum()).log(), torch.tensor([held])
        loss = binary_loss(logits, right[0].float()) + losses.softmax_loss(logits[None], right, ~right)
        if self.options.alignment and (rationale := losses.rationale(shown.text, offsets, shown.marks.spans)).any():
            content = members.amax(0, keepdim=True)
            aligning = losses.alignment_loss(attention[None], torch.from_numpy(rationale) * content, content)
            return SENTENCES * loss + self.options.alignment * aligning
        return SENTENCES * loss

    def _writing_loss(self, told: list[tuple[str, slice]], states: list[Tensor], scores: Tensor) -> Tensor:
        """Each answer, from all of its lesson's passages, given that the reader does not decline."""
        targets = pad_sequence([torch.tensor(self.reader.tokenizer.encode(own).ids) for own, _ in told], True, IGNORED)
        ids = pad(targets[:, :-1].clamp(min=START), (1, 0), value=START)
        sizes = torch.tensor([len(own) for own in states])
        priors = [(scores[part] - scores[part].max()).repeat_interleave(sizes[part]) for _, part in told]
        logits, _ = self._decoded(ids, [torch.cat(states[part]) for _, part in told], priors)
        logits[:, 0, self.reader.first_token(DECLINE)] = MASKED
        surprise = cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="none").view_as(targets).sum(1)
        return (surprise / (targets != IGNORED).sum(1).sub(1).sqrt()).sum()

    def _decoded(self, ids: Tensor, states: list[Tensor], priors: list[Tensor]) -> tuple[Tensor, Tensor]:
        past = torch.zeros(self.reader.depth, 2, len(ids), 0, self.reader.width)
        return self.network.decoder(ids, past, pad_sequence(states, True), pad_sequence(priors, True, MASKED))[:2]


def _attend(query: Tensor, key: Tensor, value: Tensor, heads: int, bias: Tensor, scale: float) -> Tensor:
    query, key, value = (x.unflatten(-1, (heads, -1)).transpose(1, 2) for x in (query, key, value))
    return ((query @ key.transpose(2, 3)).mul_(scale).add_(bias).softmax(-1) @ value).transpose(1, 2).flatten(2)


def is_adapted(weight: str) -> bool:
    if weight.startswith("encoder."):
        return int(weight.split(".")[2]) >= FROZEN and weight.endswith((".q.weight", ".v.weight", ".wo.weight"))
    return weight.endswith(("EncDecAttention.q.weight", "EncDecAttention.o.weight", ".wo.weight"))
