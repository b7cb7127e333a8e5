"""The default models: their pinned revisions, and where their files are kept."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from situate import private
from situate.errors import SituateError
from situate.models.download import download

FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class Model:
    role: str
    name: str
    revision: str
    megabytes: int

    @property
    def folder_name(self) -> str:
        return f"{self.name.replace('/', '--')}--{self.revision[:8]}"


ENCODER = Model(
    "encoder", "ibm-granite/granite-embedding-97m-multilingual-r2", "d0638e6c9b1f30388df3fd3187951b547c422883", 195
)
RERANKER = Model(
    "reranker", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825", 471
)
READER = Model("reader", "google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 993)
LARGE_READER = Model("reader", "google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 3133)
MODELS = (ENCODER, RERANKER, READER)


def cache_folder(model: Model) -> Path:
    """Where what is built from a model is kept. All of it can be rebuilt."""
    return private.cache_folder() / model.folder_name


def locate(model: Model, file: str) -> Path | None:
    """A model's file if it is on this machine. Never connects."""
    if folder := os.environ.get("SITUATE_MODELS"):
        path = Path(folder) / model.folder_name / file
        return path if path.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(model.name, file, revision=model.revision)
    return Path(found) if isinstance(found, str) else None


def fetch(model: Model, file: str) -> Path:
    """A model's file, downloaded if need be."""
    if path := locate(model, file):
        return path
    if folder := os.environ.get("SITUATE_MODELS"):
        raise SituateError(
            f"SITUATE_MODELS={folder} lacks {model.folder_name}/{file}: "
            f"fill it with `situate models fetch --to {folder}`, run without that variable"
        )
    return download(model.name, model.revision, file)


def copy_to(folder: Path, model: Model) -> None:
    """Put a model's files where `SITUATE_MODELS=folder` finds them."""
    target = folder / model.folder_name
    target.mkdir(parents=True, exist_ok=True)
    for file in FILES:
        shutil.copyfile(fetch(model, file), target / f"{file}.part").replace(target / file)
