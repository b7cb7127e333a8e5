"""The one training loop: low-rank updates, AdamW, a held-out check, and checkpoints."""

import logging
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from time import monotonic
from typing import Any, Protocol

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from situate.errors import SituateError
from situate.models import adapter as adapters
from situate.models.networks.pretrained import weight_names
from situate.models.runtime import cores
from situate.progress import bar
from situate.train.int8 import Int8Linear
from situate.train.options import Options

log = logging.getLogger("situate")

SAVED = 120  # seconds between checkpoints
# Of the reader. No gradient need pass through its lowest layers, and a short answer hardly attends to itself.
SPARED = re.compile(r"^encoder\.block\.[0-3]\.|^decoder.*SelfAttention|^lm_head")


class Recipe(Protocol):
    name: str  # the checkpoint that is adapted
    model: nn.Module

    @property
    def network(self) -> nn.Module:
        """The part of the model that is trained."""

    def batches(self, rng: random.Random) -> Sequence[Any]:
        """One epoch's."""

    def prepare(self, batch: Any) -> Any:
        """What `loss` takes. For a GPU it is made ahead, in other processes."""

    def loss(self, batch: Any) -> Tensor: ...

    def check(self) -> float:
        """A score on held-out documents, from 0 to 1."""


class LowRank(nn.Module):
    """A frozen linear layer plus `up @ down`, which starts at zero."""

    def __init__(self, frozen: nn.Linear | Int8Linear, rank: int) -> None:
        super().__init__()
        self.frozen, self.bias, self.out_features = frozen, frozen.bias, frozen.out_features
        self.down = nn.Parameter(
            torch.randn(min(rank, frozen.out_features), frozen.in_features) * frozen.in_features**-0.5
        )
        self.up = nn.Parameter(torch.zeros(frozen.out_features, len(self.down)))

    @property
    def weight(self) -> Tensor:
        return torch.addmm(self.frozen.weight, self.up, self.down)

    def forward(self, x: Tensor) -> Tensor:
        if x.is_cuda:  # there a product costs less than a pass over its output
            return nn.functional.linear(x, self.weight, self.bias)
        return torch.addmm(self.frozen(x).flatten(0, -2), (x @ self.down.T).flatten(0, -2), self.up.T).unflatten(
            0, x.shape[:-1]
        )


def adapt(recipe: Recipe, options: Options, start: adapters.Adapter | None = None) -> dict[str, nn.Parameter]:
    """Give linear layers their low-rank updates. Returns all that is trained, by its name in an adapter file."""
    torch.manual_seed(options.seed)
    names = weight_names(recipe.model, recipe.network)
    trained = {names[path]: weight for path, weight in recipe.network.named_parameters() if weight.requires_grad}
    for path, layer in list(recipe.network.named_modules()):
        if isinstance(layer, nn.Linear | Int8Linear) and not SPARED.search(name := names[f"{path}.weight"]):
            recipe.network.set_submodule(path, update := LowRank(layer, options.rank))
            trained |= {f"{name}.down": update.down, f"{name}.up": update.up}
    _load(trained, {name: torch.from_numpy(weight) for name, weight in start.weights.items()} if start else {})
    recipe.network.to(options.device)
    return trained


def fit(
    recipe: Recipe, options: Options, data: Sequence[str], out: Path, start: adapters.Adapter | None = None
) -> list[float]:
    """Train, and write the adapter. Returns the held-out score before training and after each epoch."""
    trained = adapt(recipe, options, start)
    optimiser = torch.optim.AdamW(trained.values(), options.rate, weight_decay=0.05, fused=True)
    about = {"model": recipe.name, "data": list(data), **asdict(options)} | ({"start": start.about} if start else {})
    check = torch.no_grad()(in_precision(options.device)(recipe.check))
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    checks, steps = _resume(checkpoint, about, trained, optimiser) if checkpoint.exists() else ([check()], 0)

    def save(steps: int) -> None:
        state = {"about": about, "checks": checks, "steps": steps, "weights": trained}
        torch.save(state | {"optimiser": optimiser.state_dict()}, draft := checkpoint.with_suffix(".part"))
        draft.replace(checkpoint)

    due = monotonic() + SAVED
    for epoch in range(len(checks) - 1, options.epochs):
        batches = recipe.batches(random.Random(f"{options.seed} {epoch}"))
        with bar(f"Epoch {epoch + 1} of {options.epochs}", len(batches) - steps) as advance:
            for step, batch in enumerate(prepared(recipe, batches[steps:], options), steps):
                done = (epoch + (step + 0.5) / len(batches)) / options.epochs
                optimiser.param_groups[0]["lr"] = options.rate * min(done / 0.1, (1 - done) / 0.9)
                with in_precision(options.device):
                    loss = recipe.loss(batch)
                loss.backward()
                nn.utils.clip_grad_norm_(trained.values(), 1.0)
                optimiser.step()
                optimiser.zero_grad()
                advance(1)
                if monotonic() > due:
                    save(step + 1)
                    due = monotonic() + SAVED
        checks.append(check())
        log.info("epoch %d: %.3f on held-out documents, from %.3f", epoch + 1, checks[-1], checks[0])
        save(steps := 0)

    weights = {name: weight.detach().cpu().numpy() for name, weight in trained.items()}
    adapters.write(out, adapters.Adapter(weights, about | {"held_out": [round(check, 4) for check in checks]}))
    checkpoint.unlink(missing_ok=True)
    return checks


def prepared(recipe: Recipe, batches: Sequence[Any], options: Options) -> Iterator[Any]:
    if options.device == "cpu":
        return map(recipe.prepare, batches)
    workers = min(cores() - 1, len(batches) // 8)
    loader = DataLoader(batches, None, collate_fn=recipe.prepare, num_workers=workers, pin_memory=True)
    return (batch.to(options.device) for batch in loader)


def in_precision(device: str) -> Any:
    """bfloat16 on a GPU."""
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would make a new plan for each batch's shape
    return torch.autocast(torch.device(device).type, torch.bfloat16, enabled=device.startswith("cuda"))


def _resume(
    checkpoint: Path, about: dict[str, Any], trained: dict[str, nn.Parameter], optimiser: Any
) -> tuple[list[float], int]:
    saved = torch.load(checkpoint)
    if saved["about"] != about:
        raise SituateError(f"{checkpoint} is from a run with other options or data: repeat those, or delete it")
    _load(trained, saved["weights"])
    optimiser.load_state_dict(saved["optimiser"])
    return saved["checks"], saved["steps"]


@torch.no_grad()
def _load(trained: dict[str, nn.Parameter], weights: dict[str, Tensor]) -> None:
    """An adapter of a lower rank, or on fewer layers, fills its corner: the rest of each update is still 0."""
    for name, weight in weights.items():
        if name not in trained or any(map(int.__gt__, weight.shape, trained[name].shape)):
            raise SituateError(f"the adapter to start from has {name} of another shape: give one that this recipe made")
        trained[name][tuple(map(slice, weight.shape))] = weight
