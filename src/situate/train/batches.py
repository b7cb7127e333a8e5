"""Showings as tensors. Texts lie end to end in rows of one length, so that hardly anything is padded."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from situate.train import losses
from situate.train.showing import Showing, Shown

NONE = -1  # pads every array, and stands for what a set does not tell
ALIGNED = 16  # a GPU's attention wants lengths in such steps


class Encoded(NamedTuple):
    ids: Sequence[int] | np.ndarray
    offsets: np.ndarray  # [tokens, 2], in the shown text; 0 for a token of the question


class Batch(NamedTuple):
    ids: Tensor  # [rows, length]
    places: Tensor  # the same: of each token in its text
    owners: Tensor  # the same: the number of its text
    tokens: Tensor  # [texts, longest]: where in the rows each text's tokens are
    texts: Tensor  # [lessons, most]: the numbers of each lesson's texts
    fused: Tensor  # [lessons, longest]: where the tokens of all those texts are
    written: Tensor  # [lessons, longest]: the answer, as the model gives it
    answers: Tensor  # [texts]: whether each does
    sentences: Tensor  # [texts, longest]: the number of each token's sentence
    held: Tensor  # [texts, most]: whether each sentence is evidence
    phrase: Tensor  # [texts, longest]: whether each token of the evidence is part of the answer itself
    rationale: Tensor  # [texts, longest]: CERA's weight of each token

    def to(self, device: str) -> "Batch":
        return Batch(*(own.to(device, non_blocking=True) for own in self))

    def unpacked(self, states: Tensor) -> Tensor:
        """From [rows, length, width] to [texts, longest, width]."""
        return taken(states.flatten(0, 1), self.tokens)

    @property
    def apart(self) -> Tensor:
        """[rows, 1, length, length]: whether two tokens are of different texts."""
        return self.owners[:, None, :, None] != self.owners[:, None, None]


def batch_of(
    showings: Sequence[Showing], encoded: Sequence[Encoded], written: Sequence[Sequence[int]], aligning: bool
) -> Batch:
    shown = [own for showing in showings for own in showing.shown]
    texts = np.split(np.arange(len(shown)), np.cumsum([len(showing.shown) for showing in showings])[:-1])
    length = -(-max(len(own.ids) for own in encoded) // ALIGNED) * ALIGNED
    tokens = _packed([len(own.ids) for own in encoded], length)
    rows = np.zeros((3, max(own[0] for own in tokens) // length + 1, length), np.int64)
    rows[2] = NONE
    for number, (own, where) in enumerate(zip(encoded, tokens, strict=True)):
        rows.reshape(3, -1)[:, where] = own.ids, np.arange(len(where)), np.full(len(where), number)
    fused = [np.concatenate([tokens[number] for number in own]) for own in texts]
    marked = (_marked(own, text.offsets, aligning) for own, text in zip(shown, encoded, strict=True))
    sentences, held, phrase, rationale = zip(*marked, strict=True)
    return Batch._make(
        [
            *torch.from_numpy(rows),
            *map(_padded, [tokens, texts, fused, written]),
            torch.tensor([own.answers for own in shown]),
            *map(_padded, [sentences, held, phrase]),
            _padded(rationale, np.float32).relu(),
        ]
    )


def taken(values: Tensor, numbers: Tensor) -> Tensor:
    """`values[numbers]`, with a quicker gradient. What stands for the padding is arbitrary, and must be masked."""
    spread = torch.arange(numbers.numel(), device=numbers.device).view_as(numbers) % len(values)
    return values.index_select(0, numbers.where(numbers != NONE, spread).flatten()).unflatten(0, numbers.shape)


def _packed(lengths: Sequence[int], length: int) -> list[np.ndarray]:
    """The longest text first, each into the first row with room for it."""
    filled, tokens = np.zeros(len(lengths), int), {}
    for number in np.argsort(lengths, kind="stable")[::-1]:
        row = (filled + lengths[number] <= length).argmax()
        tokens[number] = row * length + filled[row] + np.arange(lengths[number])
        filled[row] += lengths[number]
    return [tokens[number] for number in range(len(lengths))]


def _marked(shown: Shown, offsets: np.ndarray, aligning: bool) -> tuple[np.ndarray, ...]:
    """One text's `sentences`, `held`, `phrase` and `rationale`."""
    unknown, ends = np.full(len(offsets), NONE), np.where(offsets[:, 1], offsets[:, 1] - shown.shift, NONE)
    if not (marks := shown.marks):
        return unknown, unknown[:1], unknown, unknown

    def within(spans: Sequence[tuple[int, int]]) -> np.ndarray:
        return np.array([(start < ends) & (ends <= end) for start, end in spans])

    members, held = within(list(marks.sentences)), np.array(list(marks.sentences.values()))
    phrase = np.where(members[held].any(0), within(marks.phrases).any(0), NONE) if marks.phrases else unknown
    moved = [(start + shown.shift, end + shown.shift) for start, end in marks.spans]
    rationale = losses.rationale(shown.text, offsets.clip(max=len(shown.text)), moved) if aligning else unknown
    return np.where(members.any(0), members.argmax(0), NONE), np.where(members.any(1), held, NONE), phrase, rationale


def _padded(rows: Sequence[Any], kind: type = np.int64) -> Tensor:
    padded: np.ndarray = np.full((len(rows), max(1, *map(len, rows))), NONE, kind)
    for row, own in zip(padded, rows, strict=True):
        row[: len(own)] = own
    return torch.from_numpy(padded)
