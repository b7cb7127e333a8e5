"""Adapter files: safetensors with low-rank updates to a checkpoint's weights, and a note of how they were made."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from situate.errors import SituateError

SHIPPED = Path(__file__).with_name("adapters")
ADDED = "added"  # starts the name of a weight that a network adds to its checkpoint; it is 0 where an adapter has none


@dataclass(frozen=True)
class Adapter:
    """A weight `w` gains `weights["w.up"] @ weights["w.down"]`, or is replaced by `weights["w"]`."""

    weights: dict[str, np.ndarray]
    about: dict[str, Any]  # `model`, the recipe's settings, and what the model needs at run time


def read(file: Path, model: str) -> Adapter:
    """The adapter in a file, which must have been trained on the named model."""
    about = _about(file)
    if about["model"] != model:
        raise SituateError(
            f"{file} was trained on {about['model']}, not on {model}: "
            "train it again on the same questions with `situate train`, or give an adapter for this model"
        )
    return Adapter({name: weight.astype(np.float32) for name, weight in load_file(file).items()}, about)


def write(file: Path, adapter: Adapter) -> None:
    halved = {name: weight.astype(np.float16) for name, weight in adapter.weights.items()}
    draft = file.with_name(f"{file.name}.part")
    draft.write_bytes(save(halved, {"situate": json.dumps(adapter.about)}))
    draft.replace(file)


def _about(file: Path) -> dict[str, Any]:
    try:
        with safe_open(file, "np") as stored:
            return json.loads((stored.metadata() or {})["situate"])
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise SituateError(f"{file} is missing, or is no adapter: give a file that `situate train` wrote") from error
