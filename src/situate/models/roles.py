"""The model in each role: a default on ONNX Runtime, or one that the user names, on torch."""

from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from situate.errors import SituateError
from situate.models import adapter as adapters
from situate.models import catalog
from situate.models.calibration import Calibration
from situate.models.encoder import Embedder, Encoder
from situate.models.reader import LargeReader, Reader
from situate.models.reranker import Judge, Reranker
from situate.models.tokenizer import load_tokenizer


@lru_cache(4)
def encoder(name: str = catalog.ENCODER.name, adapter: str = "default", device: str = "cpu") -> Embedder:
    """`adapter` is "default", "none" or a file."""
    file = _adapter(adapter, catalog.ENCODER, name)
    if name == catalog.ENCODER.name and device == "cpu":
        return Encoder(file)
    return _on_torch(name).encoder(name, file, device)


@lru_cache(4)
def reranker(name: str | None = None, device: str = "cpu") -> Judge:
    """`name` is a model, an adapter file for the default model, or "stock" for that model with no adapter."""
    if _is_default(name, catalog.RERANKER):
        file = _own_adapter(name, catalog.RERANKER)
        return Reranker(file) if device == "cpu" else _on_torch(device).DefaultReranker(file, device)
    return _on_torch(str(name)).reranker(name, device)


@lru_cache(2)
def reader(name: str | None = None, device: str = "cpu") -> Reader:
    """`name` is as for the reranker, or "large"."""
    if name == "large" and not Path(name).is_dir():
        return LargeReader(None) if device == "cpu" else reader(catalog.LARGE_READER.name, device)
    if _is_default(name, catalog.READER):
        file = _own_adapter(name, catalog.READER)
        return Reader(file) if device == "cpu" else _on_torch(device).DefaultReader(file, device)
    return _on_torch(str(name)).reader(name, device)


def check_device(device: str) -> None:
    if device != "cpu":
        _on_torch(f"--device {device}").check(device)


def prepare_defaults(other_reader: str | None = None) -> None:
    """Download and build all that the default models need, by using each once."""
    for model in catalog.MODELS:
        catalog.fetch(model, "config.json")
    load_tokenizer(catalog.ENCODER)
    load_tokenizer(catalog.RERANKER)
    encoder().question("ready")
    encoder().plain(["ready " * 3], Calibration(basket=1))
    reranker().judge("ready", ["ready"])
    for own in map(reader, {None, other_reader}):
        catalog.fetch(own.model, "config.json")
        own.read(["ready"])


def _is_default(name: str | None, model: catalog.Model) -> bool:
    return name in (None, "stock", model.name) or str(name).endswith(".safetensors")


def _own_adapter(name: str | None, model: catalog.Model) -> Path | None:
    return _adapter({None: "default", model.name: "default", "stock": "none"}.get(name, str(name)), model, model.name)


def _adapter(choice: str, default: catalog.Model, name: str) -> Path | None:
    if choice == "default":
        return adapters.SHIPPED / f"{default.role}.safetensors" if name == default.name else None
    if choice == "none":
        return None
    adapters.read(Path(choice), name)
    return Path(choice)


def _on_torch(name: str) -> ModuleType:
    try:
        return import_module("situate.models.networks.named")
    except ModuleNotFoundError as error:
        raise SituateError(f"{name} needs torch: install situate with its `torch` extra") from error
