"""Attention calibration on any transformers encoder, through the library's attention interface."""

from collections.abc import Mapping
from typing import Any, Literal

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface

from situate.models.calibration import Calibration
from situate.models.networks.attention import MASKED, level

Pooling = Literal["first", "last", "mean"]

IMPLEMENTATION = "situate_calibrated"
_ROWS = 256  # recomputed at a time under mean pooling, so that their memory is linear in the text


class Rows:
    """The rows to calibrate in one text of a batch. Its tokens run from `start` up to `end`; the rest is padding."""

    def __init__(self, pooling: Pooling, calibration: Calibration, depth: int, start: int, end: int) -> None:
        self._pooling, self._start, self._end = pooling, start, end
        tokens = end - start
        first, last = int(pooling != "mean"), tokens - (pooling == "last")
        self.strengths = calibration.strengths(depth, last - first)
        self._baskets = torch.from_numpy(calibration.baskets(tokens, first, max(last, first)))
        self._kept, self._given = torch.zeros(2, tokens)
        self._kept[0] = pooling != "mean"
        self._given[-1] = (pooling == "last") / (self._baskets.shape[1] + 2)

    def blocks(self) -> list[slice]:
        start, end = self._start, self._end
        if self._pooling == "mean":
            return [slice(at, min(at + _ROWS, end)) for at in range(start, end, _ROWS)]
        return [slice(start, start + 1) if self._pooling == "first" else slice(end - 1, end)]

    def read(self, rows: slice, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> Tensor:
        """What the levelled rows read, as [rows, heads, head]. The inputs are [heads, tokens, head], the query scaled.

        A pooling token's row takes no window mask, or in a local layer it would see only its own end of the text.
        Under mean pooling every place has rows of its own, and they keep their masks.
        """
        own = slice(self._start, self._end)
        key, value = (x[:, own].repeat_interleave(len(query) // len(x), 0) for x in (key, value))
        logits = query[:, rows] @ key.transpose(1, 2)
        if self._pooling == "mean" and mask is not None:
            logits = logits.masked_fill(~mask[:, rows, own], MASKED)
        shares = (x.to(query.device) for x in (self._baskets, self._kept, self._given))
        return (level(logits.softmax(-1), *shares) @ value).transpose(0, 1)


def token_states(model: Any, inputs: Mapping[str, Tensor], pooling: Pooling, calibration: Calibration) -> Tensor:
    """The last layer's states, [batch, tokens, width], of a model whose attention is set to IMPLEMENTATION."""
    mask = inputs["attention_mask"]
    texts = [
        Rows(pooling, calibration, model.config.num_hidden_layers, start, start + length)
        for start, length in zip(mask.argmax(1).tolist(), mask.sum(1).tolist(), strict=True)
    ]
    with torch.inference_mode():
        return model(**inputs, calibrated=texts).last_hidden_state


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scaling: float, **options: Any
) -> tuple[Tensor, None]:
    """The stock attention, fused as ever, and then only the rows that change."""
    texts: list[Rows] = options.pop("calibrated")
    mixed, _ = AttentionInterface()["sdpa"](module, query, key, value, mask, scaling=scaling, **options)
    for number, text in enumerate(texts):
        if not (strength := float(text.strengths[module.layer_idx])):
            continue
        visible = None if mask is None else mask.expand(len(texts), -1, -1, -1)[number]
        if visible is None and module.is_causal:
            visible = torch.ones(1, key.shape[2], key.shape[2], dtype=torch.bool, device=key.device).tril()
        scaled = query[number] * scaling
        for rows in text.blocks():
            mixed[number, rows].lerp_(text.read(rows, scaled, key[number], value[number], visible), strength)
    return mixed, None


AttentionInterface.register(IMPLEMENTATION, _attend)
AttentionMaskInterface.register(IMPLEMENTATION, AttentionMaskInterface()["sdpa"])
