"""The default models: their pinned revisions, and where their files are kept."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from situate.errors import SituateError
from situate.progress import bar

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read once, when the hub's client is imported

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
    return Path(os.environ.get("SITUATE_CACHE") or platformdirs.user_cache_dir("situate")) / model.folder_name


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
    check_online(model.name)
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging, tqdm

    class Report(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            advance(n or 0)

    logging.set_verbosity_error()
    try:
        with bar(f"Downloading {model.name}", model.megabytes * 1e6 if file == FILES[-1] else None) as advance:
            return Path(hf_hub_download(model.name, file, revision=model.revision, tqdm_class=Report))
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise SituateError(
            f"could not download {model.name} ({type(error).__name__}): check the connection and the free disk space, "
            "or run `situate models fetch --to DIR` on another machine and set SITUATE_MODELS=DIR"
        ) from error


def check_online(name: str) -> None:
    """Called before a download, which the hub's client would refuse as if the connection had failed."""
    from huggingface_hub import constants

    if constants.HF_HUB_OFFLINE:
        variable = "HF_HUB_OFFLINE" if os.environ.get("HF_HUB_OFFLINE") else "TRANSFORMERS_OFFLINE"
        raise SituateError(
            f"could not download {name}, as {variable} is set: run this once without that variable, "
            "or set SITUATE_MODELS to a folder of models from another machine (`situate models fetch --to DIR`)"
        )


def copy_to(folder: Path, model: Model) -> None:
    """Put a model's files where `SITUATE_MODELS=folder` finds them."""
    target = folder / model.folder_name
    target.mkdir(parents=True, exist_ok=True)
    for file in FILES:
        shutil.copyfile(fetch(model, file), target / f"{file}.part").replace(target / file)
