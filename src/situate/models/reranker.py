"""The reranker: it reads a question with a passage, and gives a score and the attention behind it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from tokenizers import Encoding, Tokenizer

from situate.models import adapter as adapters
from situate.models import runtime
from situate.models.catalog import RERANKER
from situate.models.tokenizer import load_tokenizer

ADAPTER = adapters.SHIPPED / "reranker.safetensors"
LONGEST, LONGEST_QUESTION = 512, 96  # tokens


class Judgement(NamedTuple):
    logit: float
    offsets: np.ndarray  # [tokens, 2]: the characters of each of the passage's tokens
    attention: np.ndarray  # [tokens]; empty from a model whose attention was not trained onto the evidence


class Judge(Protocol):
    def judge(self, question: str, texts: Sequence[str]) -> list[Judgement]: ...


class Reranker:
    """Models load on first use."""

    def __init__(self, adapter: Path | None = ADAPTER, precision: str = "int8") -> None:
        self._adapter, self._precision = adapter, precision

    @property
    def fingerprint(self) -> str:
        """Of the frozen layers."""
        return runtime.fingerprint(RERANKER, "reranker-trunk", self._precision)

    def judge(self, question: str, texts: Sequence[str]) -> list[Judgement]:
        """A text too long for one pass is read in parts, and has the judgement of its best."""
        trunk, top = self._trunk, self._top

        def run(pair: Encoding) -> Judgement:
            (states,) = trunk(**_inputs(pair))
            score, attention = top(states=states[:, None], mask=np.ones((1, len(pair)), np.float32))
            own = passage_tokens(pair)
            return Judgement(float(score[0]), np.array(pair.offsets)[own], attention[0, own if self._adapter else []])

        def best(pairs: list[Encoding]) -> Judgement:
            return max(map(run, pairs), key=lambda judgement: judgement.logit)

        return list(runtime.in_parallel(best, [self.pairs(question, text) for text in texts]))

    def frozen(self, pairs: Iterable[Encoding]) -> Iterator[np.ndarray]:
        trunk = self._trunk
        return runtime.in_parallel(lambda pair: trunk(**_inputs(pair))[0], pairs)

    def pairs(self, question: str, text: str) -> list[Encoding]:
        asked, passage = (self._tokenizer.encode(part, add_special_tokens=False) for part in (question, text))
        asked.truncate(LONGEST_QUESTION)
        passage.truncate(LONGEST - len(asked) - 3, stride=64)
        return [self._tokenizer.post_process(asked, part) for part in (passage, *passage.overflowing)]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return load_tokenizer(RERANKER)

    @cached_property
    def _trunk(self) -> runtime.Network:
        return runtime.open_network(RERANKER, "reranker-trunk", self._precision)

    @cached_property
    def _top(self) -> runtime.Network:
        return runtime.open_network(RERANKER, "reranker-top", "float32", self._adapter)


def passage_tokens(pair: Encoding) -> np.ndarray:
    """The positions of the passage's tokens: after the question's separator, and before the last one."""
    return np.arange(pair.special_tokens_mask.index(1, 1) + 1, len(pair) - 1)


def _inputs(pair: Encoding) -> dict[str, np.ndarray]:
    types = np.arange(len(pair)) > pair.special_tokens_mask.index(1, 1)
    return {"ids": np.array([pair.ids], np.int64), "types": types[None].astype(np.int64)}
