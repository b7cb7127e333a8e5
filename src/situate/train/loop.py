"""The one training loop: low-rank updates, AdamW, a held-out check, and checkpoints."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor, nn

from situate.errors import SituateError
from situate.models import adapter as adapters
from situate.models.networks.pretrained import weight_names
from situate.progress import bar
from situate.train.int8 import Int8Linear
from situate.train.options import Options

log = logging.getLogger("situate")

SAVED = 50  # steps between checkpoints


class Recipe(Protocol):
    name: str  # the checkpoint that is adapted
    model: nn.Module

    @property
    def network(self) -> nn.Module:
        """The part of the model that is trained."""

    def batches(self, rng: random.Random) -> Sequence[Any]:
        """One epoch's."""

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
        return torch.addmm(self.frozen(x).flatten(0, -2), (x @ self.down.T).flatten(0, -2), self.up.T).unflatten(
            0, x.shape[:-1]
        )


def adapt(recipe: Recipe, rank: int, chosen: Callable[[str], bool]) -> dict[str, nn.Parameter]:
    """Give each chosen linear layer a low-rank update. Returns all that is trained, by its name in an adapter file."""
    names = weight_names(recipe.model, recipe.network)
    trained = {names[path]: weight for path, weight in recipe.network.named_parameters() if weight.requires_grad}
    for path, layer in list(recipe.network.named_modules()):
        if isinstance(layer, nn.Linear | Int8Linear) and chosen(name := names[f"{path}.weight"]):
            recipe.network.set_submodule(path, update := LowRank(layer, rank))
            trained |= {f"{name}.down": update.down, f"{name}.up": update.up}
    return trained


def fit(
    recipe: Recipe,
    options: Options,
    data: Sequence[str],
    out: Path,
    start: adapters.Adapter | None = None,
    chosen: Callable[[str], bool] = lambda _: True,
) -> list[float]:
    """Train, and write the adapter. Returns the held-out score before training and after each epoch."""
    torch.manual_seed(options.seed)
    trained = adapt(recipe, options.rank, chosen)
    optimiser = torch.optim.AdamW(trained.values(), options.rate, weight_decay=0.05, fused=True)
    about = {"model": recipe.name, "data": list(data), **asdict(options)}
    if start:
        _load(trained, {name: torch.from_numpy(weight) for name, weight in start.weights.items()})
        about["start"] = start.about
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    checks, steps = _resume(checkpoint, about, trained, optimiser) if checkpoint.exists() else ([_check(recipe)], 0)

    def save(steps: int) -> None:
        state = {"about": about, "checks": checks, "steps": steps, "weights": trained}
        torch.save(state | {"optimiser": optimiser.state_dict()}, draft := checkpoint.with_suffix(".part"))
        draft.replace(checkpoint)

    for epoch in range(len(checks) - 1, options.epochs):
        batches = recipe.batches(random.Random(f"{options.seed} {epoch}"))
        with bar(f"Epoch {epoch + 1} of {options.epochs}", len(batches) - steps) as advance:
            for step, batch in enumerate(batches[steps:], steps):
                done = (epoch + (step + 0.5) / len(batches)) / options.epochs
                optimiser.param_groups[0]["lr"] = options.rate * min(done / 0.1, (1 - done) / 0.9)
                recipe.loss(batch).backward()
                nn.utils.clip_grad_norm_(trained.values(), 1.0)
                optimiser.step()
                optimiser.zero_grad()
                advance(1)
                if (step + 1) % SAVED == 0:
                    save(step + 1)
        checks.append(_check(recipe))
        log.info("epoch %d: %.3f on held-out documents, from %.3f", epoch + 1, checks[-1], checks[0])
        save(steps := 0)

    weights = {name: weight.detach().numpy() for name, weight in trained.items()}
    adapters.write(out, adapters.Adapter(weights, about | {"held_out": [round(check, 4) for check in checks]}))
    checkpoint.unlink(missing_ok=True)
    return checks


@contextmanager
def in_bfloat16() -> Iterator[None]:
    """For products, where the processor has it."""
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("medium")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)


@torch.no_grad()
def _check(recipe: Recipe) -> float:
    return recipe.check()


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
    for name, weight in trained.items():
        if name == adapters.ADDED and name not in weights:
            continue
        if name not in weights or weights[name].shape != weight.shape:
            raise SituateError(f"the adapter to start from has no {name} of this shape: give one that this recipe made")
        weight.copy_(weights[name])
