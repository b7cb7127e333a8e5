"""The reranker: it reads a question with a passage, scores the passage, and marks the evidence in it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from tokenizers import Encoding, Tokenizer

from situate.models import adapter as adapters
from situate.models import runtime
from situate.models.catalog import RERANKER
from situate.models.tokenizer import Unigrams

ADAPTER = adapters.SHIPPED / "reranker.safetensors"
LONGEST, LONGEST_QUESTION = 512, 96  # tokens
NO_MARKS = np.zeros(0, np.float32)


class Judgement(NamedTuple):
    """The marks are logits for each token, given that the passage holds evidence. An untrained model has none."""

    logit: float
    offsets: np.ndarray = np.zeros((0, 2), int)  # [tokens, 2]: the characters of each of the passage's tokens
    evidence: np.ndarray = NO_MARKS  # its mean over a sentence is that sentence's logit
    phrase: np.ndarray = NO_MARKS  # of being part of the answer itself, within a sentence that is evidence


class Pair(NamedTuple):
    ids: list[int]
    passage: slice  # of the ids
    offsets: np.ndarray  # of those


class Judge(Protocol):
    @property
    def trained(self) -> bool:
        """Whether it was taught that no passage may answer. Its logits are then on another scale."""

    def judge(self, question: str, texts: Sequence[str]) -> list[Judgement]: ...


def in_conversation(question: str, history: Sequence[str]) -> str:
    """With the question before it alone: an older one is often on another subject."""
    return " << ".join([question, *history[-1:]])


class Reranker:
    """Models load on first use."""

    def __init__(self, adapter: Path | None = ADAPTER, precision: str = "int8") -> None:
        self._adapter, self._precision = adapter, precision

    @property
    def trained(self) -> bool:
        return self._adapter is not None

    def judge(self, question: str, texts: Sequence[str]) -> list[Judgement]:
        """A text too long for one pass is read in parts, and has the judgement of its best."""
        network = self._network

        def best(pairs: list[Pair]) -> Judgement:
            return max((self._judged(network, pair) for pair in pairs), key=lambda judgement: judgement.logit)

        return list(runtime.in_parallel(best, self.pairs(question, texts)))

    def pairs(self, question: str, texts: Sequence[str]) -> list[list[Pair]]:
        """The parts of each text."""
        tokenizer, ids = self._tokenizer_for([question, *texts])
        asked, *passages = (tokenizer.encode(text, add_special_tokens=False) for text in (question, *texts))
        asked.truncate(LONGEST_QUESTION)

        def pair(part: Encoding) -> Pair:
            both = tokenizer.post_process(asked, part).ids
            return Pair([ids[own] for own in both], slice(-1 - len(part), -1), np.array(part.offsets).reshape(-1, 2))

        for passage in passages:
            passage.truncate(LONGEST - len(asked) - tokenizer.num_special_tokens_to_add(True), stride=64)
        return [[pair(part) for part in (passage, *passage.overflowing)] for passage in passages]

    def _judged(self, network: runtime.Network, pair: Pair) -> Judgement:
        score, _, marks = (own[0] for own in network(ids=np.array([pair.ids], np.int64)))
        if not self._adapter:
            return Judgement(float(score))
        return Judgement(float(score), pair.offsets, *marks[pair.passage].T)

    @cached_property
    def _tokenizer_for(self) -> Callable[[Sequence[str]], tuple[Tokenizer, Sequence[int]]]:
        return Unigrams(RERANKER).for_texts

    @cached_property
    def _network(self) -> runtime.Network:
        return runtime.open_network(RERANKER, "reranker", self._precision, self._adapter)
