"""The files of a model that the user names. Once they are on this machine, nothing connects."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import transformers
from safetensors import SafetensorError

from situate.errors import SituateError
from situate.models.download import check_online
from situate.models.networks import pretrained
from situate.progress import bar

_SHARDS = "model.safetensors.index.json"
_VOCABULARIES = ("vocab.txt", "vocab.json", "merges.txt", "sentencepiece.bpe.model", "spiece.model")


class ModelFiles:
    """A folder, or a name on the model hub. With `SITUATE_MODELS=DIR`, `org/name` is the folder `DIR/org--name`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._used: set[Path] = set()
        self._on_hub = False
        if Path(name).expanduser().is_dir():
            self._folder = Path(name).expanduser()
        elif models := os.environ.get("SITUATE_MODELS"):
            self._folder = Path(models, name.replace("/", "--"))
            if not self._folder.is_dir():
                raise SituateError(f"SITUATE_MODELS={models} lacks {name}: copy its files to {self._folder}")
        else:
            config = self._from_hub("config.json", None)
            self._folder, self._on_hub = config.parent if config else Path(name), bool(config)
        self.config: dict[str, Any] = self.settings("config.json")
        if not self.config:
            raise SituateError(f"{name} has no config.json: name a model in transformers' format")

    def file(self, name: str) -> Path | None:
        path = self._from_hub(name, self._folder.name) if self._on_hub else self._folder / name
        if path and path.is_file():
            self._used.add(path)
            return path
        return None

    def settings(self, name: str) -> Any:
        """What a JSON file holds; an empty mapping if there is no such file."""
        try:
            return json.loads(path.read_bytes()) if (path := self.file(name)) else {}
        except ValueError as error:
            raise SituateError(f"{name} of {self.name} is not JSON: get the model again") from error

    def model(self, role: str, device: str) -> Any:
        if not self.file("model.safetensors"):
            shards = set(self.settings(_SHARDS).get("weight_map", {}).values()) or {"pytorch_model.bin"}
            if not all(map(self.file, shards)):
                raise SituateError(f"{self.name} has no weights that torch can read: get the model again")
        try:
            return pretrained.load(role, str(self._folder), device)
        except SafetensorError as error:
            raise SituateError(f"the weights in {self._folder} are damaged: get the model again") from error

    def tokenizer(self) -> Any:
        self.file("tokenizer_config.json")
        self.file("special_tokens_map.json")
        if not (self.file("tokenizer.json") or list(filter(self.file, _VOCABULARIES))):
            raise SituateError(f"{self.name} has no tokenizer: put its tokenizer.json beside its weights")
        try:
            return transformers.AutoTokenizer.from_pretrained(
                self._folder, local_files_only=True, trust_remote_code=False
            )
        except Exception as error:  # the tokenizers library raises nothing narrower
            raise SituateError(f"the tokenizer of {self.name} cannot be read: get the model again") from error

    def digest(self) -> str:
        """Of the content of every file that was used, so that it is the same wherever the model is kept."""
        digests = []
        for path in self._used:
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").digest())
        return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16]

    def _from_hub(self, file: str, revision: str | None) -> Path | None:
        import huggingface_hub as hub

        hub.utils.logging.set_verbosity_error()
        try:
            if (found := hub.try_to_load_from_cache(self.name, file, revision=revision)) is not None:
                return Path(found) if isinstance(found, str) else None  # the cache also records what does not exist
            with bar(f"Downloading {self.name}"):
                return Path(hub.hf_hub_download(self.name, file, revision=revision))
        except hub.errors.RemoteEntryNotFoundError:
            return None
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            check_online(self.name)
            raise SituateError(
                f"{self.name} is no folder, and could not be downloaded ({type(error).__name__}): "
                "check its name and the connection"
            ) from error
