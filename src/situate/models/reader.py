"""The reader. It judges each passage apart, then fuses those same states in its decoder."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from situate.models import adapter as adapters
from situate.models import runtime
from situate.models.catalog import LARGE_READER, READER
from situate.models.tokenizer import load_tokenizer

ADAPTER = adapters.SHIPPED / "reader.safetensors"
START, END = 0, 1  # T5's tokens
DECLINE = "unanswerable"  # it is known by its first token
QUOTE = "quote"  # what a trained reader writes where a few words will not do
GAIN = 4.0  # the marks start from nothing, and must learn faster than the rest
LONGEST_ANSWER = 30  # tokens


class Read(NamedTuple):
    """One text, as the encoder and the decoder's first row read it."""

    states: np.ndarray  # [tokens, width]
    ends: np.ndarray  # of each token, in characters
    logit: float  # the log-odds against declining
    attention: np.ndarray  # of that row, for each token
    marks: np.ndarray  # for each token; 0 where the adapter has no such head

    def evidence(self, spans: Sequence[tuple[int, int]]) -> np.ndarray:
        """Each sentence's logit, if the text answers: its mean mark, plus the log of its share of the attention."""
        members = np.array([(start < self.ends) & (self.ends <= end) for start, end in spans])
        mass = members @ self.attention + 1e-9
        return members @ self.marks / members.sum(1).clip(1) + np.log(mass / mass.sum())


class Memory(NamedTuple):
    """The states of several texts, end to end."""

    states: np.ndarray  # [1, tokens, width]
    prior: np.ndarray  # [1, tokens]: added to each logit of the cross-attention
    owners: np.ndarray  # [tokens]: the number of each token's text


class Decoded(NamedTuple):
    text: str
    logprobs: np.ndarray  # of each token, with the closing one; the first, given that the reader does not decline
    attention: np.ndarray  # the share of each text


class Reader:
    """Models load on first use."""

    model, graph = READER, "reader"
    depth, width = 12, 768  # of the decoder

    def __init__(self, adapter: Path | None = ADAPTER, precision: str = "int8-by-token") -> None:
        self._adapter, self._precision = adapter, precision

    def read(self, texts: Sequence[str]) -> list[Read]:
        """Each text is read alone, so time and memory are linear in their number."""
        _ = self._decoder  # it loads meanwhile
        encoder, encodings = self._encoder, [self.tokenizer.encode(text) for text in texts]
        encoded = list(runtime.in_parallel(lambda own: encoder(ids=np.array([own.ids], np.int64))[0][0], encodings))
        return [
            self._judged(states, np.array(own.offsets)[:, 1]) for states, own in zip(encoded, encodings, strict=True)
        ]

    def fuse(self, reads: Sequence[Read], priors: Sequence[float]) -> Memory:
        owners = np.repeat(np.arange(len(reads)), [len(read.states) for read in reads])
        states = np.concatenate([read.states for read in reads])
        return Memory(states[None], np.array(priors, np.float32)[owners][None], owners)

    def generate(self, memory: Memory) -> Decoded:
        """The greedy answer of those that neither decline nor leave it to a quote."""
        past = self._empty_past()
        tokens, logprobs, attentions = [START], [], []
        while tokens[-1] != END and len(tokens) <= LONGEST_ANSWER:
            scores, attention, present = self._step(tokens[-1:], past, memory.states, memory.prior)
            past = np.concatenate([past, present], 3)
            if len(tokens) == 1:
                scores[0] -= self._not_declining(scores[0])
                scores[0, [END, self.first_token(DECLINE), self.first_token(QUOTE)]] = -np.inf
            tokens.append(int(scores[0].argmax()))
            logprobs.append(scores[0, tokens[-1]])
            attentions.append(attention[0])
        return Decoded(self.tokenizer.decode(tokens[1:]).strip(), np.array(logprobs), _shares(attentions, memory))

    def score(self, memory: Memory, text: str) -> Decoded:
        """How likely a given answer is."""
        tokens = self.tokenizer.encode(text).ids
        scores, attention, _ = self._step([START, *tokens[:-1]], self._empty_past(), memory.states, memory.prior)
        scores[0] -= self._not_declining(scores[0])
        return Decoded(text, scores[np.arange(len(tokens)), tokens], _shares(list(attention), memory))

    def first_token(self, word: str) -> int:
        return self.tokenizer.encode(word).ids[0]

    def _judged(self, states: np.ndarray, ends: np.ndarray) -> Read:
        scores, attention, _ = self._step([START], self._empty_past(), states[None], np.zeros_like(states[None, :, 0]))
        logit = self._not_declining(scores[0]) - scores[0, self.first_token(DECLINE)]
        return Read(states, ends, float(logit), attention[0], self._marks(states))

    def _not_declining(self, scores: np.ndarray) -> float:
        others = np.delete(scores, self.first_token(DECLINE))
        return float(others.max() + np.log(np.exp(others - others.max()).sum()))

    def _step(self, ids: list[int], past: np.ndarray, states: np.ndarray, prior: np.ndarray) -> list[np.ndarray]:
        logits, attention, present = self._decoder(ids=np.array([ids], np.int64), past=past, states=states, prior=prior)
        shifted = logits[0] - logits[0].max(-1, keepdims=True)
        return [shifted - np.log(np.exp(shifted).sum(-1, keepdims=True)), attention[0], present]

    def _empty_past(self) -> np.ndarray:
        return np.zeros((self.depth, 2, 1, 0, self.width), np.float32)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return load_tokenizer(self.model)

    @cached_property
    def _marks(self) -> Callable[[np.ndarray], np.ndarray]:
        head = adapters.read(self._adapter, self.model.name).weights.get(adapters.ADDED) if self._adapter else None
        return lambda states: np.zeros(len(states)) if head is None else GAIN * (states @ head[:-1] + head[-1])

    @cached_property
    def _encoder(self) -> runtime.Network:
        return runtime.open_network(self.model, f"{self.graph}-encoder", self._precision, self._adapter)

    @cached_property
    def _decoder(self) -> runtime.Network:
        precision = self._precision.replace("by-token", "by-block")
        return runtime.open_network(self.model, f"{self.graph}-decoder", precision, self._adapter, runtime.cores())


class LargeReader(Reader):
    model, graph = LARGE_READER, "large-reader"
    depth, width = 24, 1024


def _shares(attentions: list[np.ndarray], memory: Memory) -> np.ndarray:
    """The closing token looks at nothing in particular, and is left out."""
    return np.bincount(memory.owners, np.mean(attentions[:-1] or attentions, 0))
