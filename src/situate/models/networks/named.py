"""The three roles on torch: for a model that the user names, or for the default ones on a GPU."""

import copy
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from situate.errors import SituateError
from situate.models import adapter as adapters
from situate.models.catalog import ENCODER, READER, RERANKER, Model
from situate.models.encoder import Embedder, Encoder
from situate.models.networks import modernbert, roberta, t5
from situate.models.networks.model_files import ModelFiles
from situate.models.networks.named_encoder import NamedEncoder, positions
from situate.models.networks.pretrained import load_default, weight_names
from situate.models.reader import Reader
from situate.models.reranker import LONGEST_QUESTION, Judge, Judgement, Reranker
from situate.models.runtime import Network
from situate.models.tokenizer import prepare

_PAIRS = 16  # in one pass of a reranker on a GPU


def encoder(name: str, adapter: Path | None, device: str) -> Embedder:
    check(device)
    if name == ENCODER.name:
        return DefaultEncoder(adapter, device)
    if adapter:
        raise SituateError(f"adapters run only on {ENCODER.name}, not on {name}: give --adapter none")
    return NamedEncoder(ModelFiles(name), device)


def reranker(name: str, device: str) -> Judge:
    check(device)
    return NamedReranker(ModelFiles(name), device)


def reader(name: str, device: str) -> Reader:
    check(device)
    return NamedReader(ModelFiles(name), device)


class DefaultEncoder(Encoder):
    """The networks from which the shipped graphs were made, in float32.

    It keeps the fingerprint of the ONNX path, so that an index built on a GPU can be searched without one.
    """

    def __init__(self, adapter: Path | None, device: str) -> None:
        super().__init__(adapter)
        model = load_default(ENCODER)
        self._top = _as_network(_merged(ENCODER, model, modernbert.Top(model), adapter), device)
        self._trunk = self._calibrated = _as_network(modernbert.Trunk(model), device)


class DefaultReranker(Reranker):
    def __init__(self, adapter: Path | None, device: str) -> None:
        super().__init__(adapter)
        model = load_default(RERANKER)
        self._network = _as_network(_merged(RERANKER, model, roberta.CrossEncoder(model), adapter), device)


class DefaultReader(Reader):
    def __init__(self, adapter: Path | None, device: str) -> None:
        super().__init__(adapter)
        model = load_default(READER)
        self._decoder = _as_network(_merged(READER, model, t5.Decoder(model), adapter), device)
        self._encoder = _as_network(_merged(READER, model, t5.Encoder(model), adapter), device)


class NamedReader(Reader):
    def __init__(self, source: ModelFiles, device: str) -> None:
        if (family := source.config.get("model_type")) != "t5":
            raise SituateError(f"{source.name} is a {family} model: name a T5 model as the reader")
        super().__init__(None)
        self.tokenizer = prepare(source.tokenizer().backend_tokenizer)
        model = source.model("reader", device)
        self.depth, self.width = model.config.num_decoder_layers, model.config.num_heads * model.config.d_kv
        self._encoder = _as_network(t5.Encoder(model), device)
        self._decoder = _as_network(t5.Decoder(model), device)


class NamedReranker:
    """Any cross-encoder. It was not trained onto the evidence, so it gives no marks."""

    trained = False

    def __init__(self, source: ModelFiles, device: str) -> None:
        classifies = any(
            name.endswith("ForSequenceClassification") for name in source.config.get("architectures") or ()
        )
        if not classifies or len(source.config.get("id2label") or ()) > 2:
            raise SituateError(f"{source.name} gives no score to a pair of texts: name a cross-encoder as the reranker")
        self._tokenizer, self._model = source.tokenizer(), source.model("reranker", device)
        self._tokenizer.split_special_tokens = True  # a "[SEP]" in a document is text
        self._longest = min(self._tokenizer.model_max_length, positions(self._model))
        self._pairs = 1 if device == "cpu" else _PAIRS
        self._lock = threading.Lock()  # the tokenizer keeps each call's options as its state

    def judge(self, question: str, texts: Sequence[str]) -> list[Judgement]:
        """A text too long for one pass is read in parts, and has the score of its best."""
        best = np.full(len(texts), -np.inf)
        with self._lock, torch.inference_mode():
            question = self._stretches(question, min(LONGEST_QUESTION, self._longest // 2))[0]
            room = self._longest - len(self._tokenizer(question, " ").input_ids)
            parts = [(number, part) for number, text in enumerate(texts) for part in self._stretches(text, room)]
            for start in range(0, len(parts), self._pairs):
                owners, batch = zip(*parts[start : start + self._pairs], strict=True)
                np.maximum.at(best, list(owners), self._logits(question, list(batch)))
        return [Judgement(float(logit)) for logit in best]

    def _stretches(self, text: str, tokens: int) -> list[str]:
        """Stretches of at most so many tokens, which overlap by an eighth."""
        offsets = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True).offset_mapping
        if len(offsets) <= tokens:
            return [text]
        starts = range(0, len(offsets) - tokens // 8, tokens - tokens // 8)
        return [text[offsets[at][0] : offsets[min(at + tokens, len(offsets)) - 1][1]] for at in starts]

    def _logits(self, question: str, texts: list[str]) -> np.ndarray:
        options = {"padding": len(texts) > 1, "truncation": True, "max_length": self._longest, "return_tensors": "pt"}
        inputs = self._tokenizer([question] * len(texts), texts, **options).to(self._model.device)
        logits = self._model(**inputs).logits.cpu().numpy()
        return logits[:, 0] if logits.shape[1] == 1 else logits[:, 1] - logits[:, 0]


def check(device: str) -> None:
    try:
        torch.zeros(1, device=device).cpu()
    except (AssertionError, ImportError, RuntimeError) as error:
        raise SituateError(
            f"torch cannot use the device {device!r} here: leave out --device, or install a build of torch for your GPU"
        ) from error


def _as_network(module: nn.Module, device: str) -> Network:
    """A module as a function of arrays, like a graph on ONNX Runtime."""
    module.to(device).eval()

    def run(**arrays: np.ndarray) -> list[np.ndarray]:
        with torch.inference_mode(), torch.device(device):
            outputs = module(**{name: torch.tensor(array) for name, array in arrays.items()})
        return [output.cpu().numpy() for output in outputs]

    return run


def _merged(default: Model, model: Any, network: nn.Module, adapter: Path | None) -> nn.Module:
    """A copy of the network with the adapter in its weights. The trunk shares those layers, and needs them frozen."""
    if not adapter:
        return network
    trained, names = adapters.read(adapter, default.name).weights, weight_names(model, network)
    network = copy.deepcopy(network).requires_grad_(False)
    for own, weight in network.named_parameters():
        name = names[own]
        if name in trained:
            weight.copy_(torch.from_numpy(trained[name]))
        if f"{name}.up" in trained:
            weight.add_(torch.from_numpy(trained[f"{name}.up"] @ trained[f"{name}.down"]))
    return network
