"""The encoder alone, with the methods that users of sentence-transformers know."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from situate.errors import SituateError
from situate.models import catalog, roles
from situate.models.calibration import Calibration
from situate.models.encoder import unit
from situate.progress import bar
from situate.records import storable

__all__ = ["Calibration", "Embeddings"]

_IS_QUERY = {None: False, "document": False, "passage": False, "query": True}


class Embeddings:
    """A vector for each whole text, with attention calibrated so that its end counts as much as its start.

    `model` is the default encoder or, with the `torch` extra, another one's name or folder. `calibration` is a
    strength from 0 (the published model) to 1, or a `Calibration`. Queries are never calibrated.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        calibration: float | Calibration = Calibration.strength,
        device: str = "cpu",
    ) -> None:
        self.calibration = calibration if isinstance(calibration, Calibration) else Calibration(calibration)
        self._encoder = roles.encoder(os.fspath(model or catalog.ENCODER.name), "none", device)

    def encode(
        self,
        sentences: str | Iterable[str],
        prompt_name: str | None = None,
        *,
        batch_size: int = 32,
        show_progress_bar: bool | None = False,
        convert_to_numpy: bool = True,
        convert_to_tensor: bool = False,
        normalize_embeddings: bool = True,
    ) -> Any:
        """A float32 vector for a string, or a matrix with a row for each of many.

        Vectors have length 1 whatever `normalize_embeddings` says, and `batch_size` changes none of them.
        """
        texts = [sentences] if isinstance(sentences, str) else _strings(sentences)
        if prompt_name not in _IS_QUERY:
            raise SituateError(f'there is no prompt {prompt_name!r}: give "query", "document" or none')
        if batch_size < 1:
            raise SituateError(f"the batch size is {batch_size}: give at least 1")
        vectors: Any = self._vectors(texts, _IS_QUERY[prompt_name], batch_size, bool(show_progress_bar))
        if convert_to_tensor:
            vectors = _tensor(vectors)
        if isinstance(sentences, str):
            return vectors[0]
        return vectors if convert_to_numpy or convert_to_tensor else list(vectors)

    def encode_query(self, sentences: str | Iterable[str], **options: Any) -> Any:
        return self.encode(sentences, "query", **options)

    def encode_document(self, sentences: str | Iterable[str], **options: Any) -> Any:
        return self.encode(sentences, "document", **options)

    def similarity(self, first: Any, second: Any) -> np.ndarray:
        """The cosine of each of the first vectors with each of the second, as a matrix."""
        rows, columns = (unit(np.atleast_2d(np.asarray(vectors, np.float32))) for vectors in (first, second))
        return rows @ columns.T

    def get_sentence_embedding_dimension(self) -> int:
        return self._encoder.plain([]).shape[1]

    get_embedding_dimension = get_sentence_embedding_dimension

    def _vectors(self, texts: list[str], query: bool, batch_size: int, shown: bool) -> np.ndarray:
        starts: Iterable[int] = range(0, len(texts), batch_size)
        if shown:
            from rich.console import Console
            from rich.progress import track

            starts = track(starts, "Embedding", console=Console(stderr=True))
        vectors = np.empty((len(texts), self.get_sentence_embedding_dimension()), np.float32)
        with bar("Embedding", len(texts)) as advance:
            for start in starts:
                batch = [storable(text) for text in texts[start : start + batch_size]]
                vectors[start : start + batch_size] = self._encoder.plain(batch, self.calibration, query)
                advance(len(batch))
        return vectors


def _strings(sentences: Iterable[str]) -> list[str]:
    texts = list(sentences) if isinstance(sentences, Iterable) else [sentences]
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise SituateError(f"item {number} is of type {type(text).__name__}: give a string, or a list of strings")
    return texts


def _tensor(vectors: np.ndarray) -> Any:
    try:
        import torch
    except ModuleNotFoundError as error:
        raise SituateError("convert_to_tensor needs torch: install situate with its `torch` extra") from error
    return torch.from_numpy(vectors)
