"""Load checkpoints through transformers."""

from typing import Any

import torch
import transformers
from torch import nn

from situate.errors import SituateError
from situate.models import catalog

CLASSES = {"encoder": "AutoModel", "reranker": "AutoModelForSequenceClassification", "reader": "AutoModelForSeq2SeqLM"}


def load(role: str, name: str, device: str = "cpu") -> Any:
    """A frozen float32 model, from the hub or a folder."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise SituateError("torch finds no CUDA GPU on this machine: leave out --device, or install torch's CUDA build")
    try:
        model = getattr(transformers, CLASSES[role]).from_pretrained(name, dtype=torch.float32).to(device)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).strip().splitlines()[0]
        raise SituateError(
            f"could not load {name} as the {role} ({cause}): check its name and the connection"
        ) from error
    return model.eval().requires_grad_(False)


def load_default(model: catalog.Model) -> Any:
    folders = [catalog.fetch(model, file).parent for file in catalog.FILES]
    return load(model.role, str(folders[0]))


def weight_names(model: nn.Module, network: nn.Module) -> dict[str, str]:
    """Each of a network's weights by its name in the checkpoint. One that the network adds keeps its own name."""
    stored = {id(weight): name for name, weight in model.named_parameters()}
    return {name: stored.get(id(weight), name) for name, weight in network.named_parameters(remove_duplicate=False)}
