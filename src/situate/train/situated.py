"""Train the encoder's adapter: the residual that reads a passage's window."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from situate.exchange.question_sets import QuestionSet
from situate.models import window
from situate.models.catalog import ENCODER
from situate.models.networks.modernbert import Top
from situate.models.networks.pretrained import load_default
from situate.models.tokenizer import load_tokenizer
from situate.train import losses
from situate.train.examples import Example, Source, hold_out, sources
from situate.train.frozen import frozen_encoder, padded
from situate.train.options import Options
from situate.train.rewording import reworder
from situate.train.runs import runs, windows_of

TEMPERATURE, MARGIN = 0.02, 0.1
BATCH = 48  # passages, at least: short documents are joined, and are each other's negatives
ALONE = 0.1  # the share of passages that are shown with no context, as a short document's are
# The weight of a vector's squared distance from the stock one, which keeps other subjects and languages. The softmax
# has far steeper gradients than the margin loss.
ANCHOR = {"softmax": 1.0, "margin": 0.04}


@dataclass(frozen=True)
class Portion:
    """The part of a document that is trained on."""

    source: Source
    numbers: list[int]
    windows: list[window.Window]
    wordings: list[list[str]]  # of each example's question


class Situated:
    name = ENCODER.name

    def __init__(self, sets: Sequence[QuestionSet], options: Options, cache: Path) -> None:
        self.options = options
        self.model = load_default(ENCODER)
        self.network = Top(self.model)
        self.tokenizer = load_tokenizer(ENCODER)
        self.frozen = frozen_encoder(cache)
        self.training: list[list[Portion]] = []
        self.held_out: list[list[Portion]] = []
        for data in sets:
            for group, found in zip(
                (self.training, self.held_out), hold_out(sources(data, options.passage_size), options.seed), strict=True
            ):
                group.append(list(self._portions(data, found)))
        portions = [portion for group in self.training + self.held_out for portion in group]
        self.frozen.fill(text for portion in portions for parts in portion.windows for _, text in parts)
        self.frozen.fill(text for portion in portions for wordings in portion.wordings for text in wordings)

    def batches(self, rng: random.Random) -> list[tuple[list[Portion], float]]:
        found = [batch for group in self.training for batch in _joined(rng.sample(group, len(group)))]
        return [(batch, rng.random()) for batch in rng.sample(found, len(found))]

    def prepare(self, batch: tuple[list[Portion], float]) -> tuple[list[Portion], float]:
        return batch

    def loss(self, batch: tuple[list[Portion], float]) -> Tensor:
        portions, rng = batch[0], random.Random(batch[1])
        options = self.options
        windows = [parts[:1] if rng.random() < ALONE else parts for portion in portions for parts in portion.windows]
        asked = [window.alone(rng.choice(texts)) for portion in portions for texts in portion.wordings]
        (passages, attention), (questions, _) = self.vectors(windows), self.vectors(asked)
        cosines = questions @ passages.T
        positive, negative, same = _labels(portions)
        if options.negatives == "subjective":
            subjectivity = torch.tensor([losses.subjectivity(parts[0][1]) for parts in windows])
            negative = losses.hardest(subjectivity.expand_as(cosines), negative & same)
        elif options.loss == "margin":
            negative = losses.hardest(cosines.detach(), negative & same)
        if options.loss == "margin":
            loss = losses.margin_loss(cosines, positive, negative, MARGIN)
        else:
            loss = losses.softmax_loss(cosines / TEMPERATURE, positive, negative)
        loss = loss + ANCHOR[options.loss] * (self._drift(passages, windows) + self._drift(questions, asked)) / 2
        return loss + options.alignment * self._alignment(portions, attention) if options.alignment else loss

    def check(self) -> float:
        """The mean reciprocal rank of the evidence."""
        ranks = []
        for portions in (batch for group in self.held_out for batch in _joined(group)):
            passages, _ = self.vectors([parts for portion in portions for parts in portion.windows])
            questions, _ = self.vectors([window.alone(texts[0]) for portion in portions for texts in portion.wordings])
            order = (questions @ passages.T).argsort(1, descending=True)
            ranks += (1 + _labels(portions)[0].gather(1, order).int().argmax(1)).tolist()
        return float(np.mean(1 / np.array(ranks))) if ranks else 0.0

    def vectors(self, windows: Sequence[window.Window]) -> tuple[Tensor, Tensor]:
        """Each window's vector, and its row's attention, whose first tokens are the passage's own."""
        parts = [[(slot, self.frozen[text]) for slot, text in found] for found in windows]
        pooled, row = torch.from_numpy(np.array([own[0][1][:2, 0] for own in parts])).float().unbind(1)
        states, _ = padded([[array[:, 1:] for _, array in own] for own in parts])
        slots = torch.full(states.shape[1:3], window.PADDING)
        for number, own in enumerate(parts):
            places = np.repeat([slot for slot, _ in own], [array.shape[1] - 1 for _, array in own])
            slots[number, : len(places)] = torch.from_numpy(places)
        residual, attention = self.network(row, states, slots)
        return normalize(pooled + residual, dim=1), attention

    def _drift(self, vectors: Tensor, windows: Sequence[window.Window]) -> Tensor:
        stock = torch.from_numpy(np.array([self.frozen[parts[0][1]][0, 0] for parts in windows])).float()
        return (vectors - normalize(stock, dim=1)).square().sum(1).mean()

    def _portions(self, data: QuestionSet, found: Sequence[Source]) -> Iterator[Portion]:
        reword = reworder(data.questions)
        for source in (source for source in found if source.examples):
            stretches = runs(source, self.options.seed)
            windows = windows_of(source, stretches, self.options.reach)
            asked = [example.question for example in source.examples]
            wordings = [[reword(q, random.Random(f"{n} {q.id}")) for n in range(self.options.epochs)] for q in asked]
            yield Portion(source, [number for stretch in stretches for number in stretch], windows, wordings)

    def _alignment(self, portions: list[Portion], attention: Tensor) -> Tensor:
        """On each question's first positive. The row never sees the question, so it learns what evidence looks like."""
        rationales, content = torch.zeros_like(attention), torch.zeros_like(attention)
        first = 0
        for portion in portions:
            for example in portion.source.examples:
                number = example.positives[0]
                text = portion.source.contents[number]
                offsets = np.array(self.tokenizer.encode(text).offsets)
                weights = losses.rationale(text, offsets, _evened(portion.source, number, example))
                row = first + portion.numbers.index(number)
                rationales[row, : len(weights)], content[row, 1 : len(weights) - 1] = torch.from_numpy(weights), 1
            first += len(portion.numbers)
        rows = content.any(1)
        return losses.alignment_loss(attention[rows], rationales[rows], content[rows])


def _joined(portions: Sequence[Portion]) -> Iterator[list[Portion]]:
    batch: list[Portion] = []
    for portion in portions:
        batch.append(portion)
        if sum(len(member.numbers) for member in batch) >= BATCH or portion is portions[-1]:
            yield batch
            batch = []


def _labels(portions: Sequence[Portion]) -> tuple[Tensor, Tensor, Tensor]:
    """For each question and passage: whether it is a positive, a negative, and of the question's own document."""
    columns = [(portion.source, number) for portion in portions for number in portion.numbers]
    rows = [(portion.source, example) for portion in portions for example in portion.source.examples]
    same = torch.tensor([[own is source for source, _ in columns] for own, _ in rows])
    positive = torch.tensor([[number in example.positives for _, number in columns] for _, example in rows])
    touched = torch.tensor([[number in example.touched for _, number in columns] for _, example in rows])
    return positive & same, ~(touched & same), same


def _evened(source: Source, number: int, example: Example) -> list[tuple[int, int]]:
    """The evidence as offsets into a passage's content, in which runs of white space are one space."""
    passage = source.passages[number]
    lead = len(source.contents[number]) - len(re.sub(r"\s+", " ", passage.text))

    def moved(offset: int) -> int:
        return lead + len(re.sub(r"\s+", " ", passage.text[: max(offset - passage.start, 0)]))

    return [(moved(start), moved(end)) for start, end in example.spans]
