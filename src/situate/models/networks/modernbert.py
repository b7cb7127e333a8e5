"""The default encoder: a frozen pass over one text, and a top that runs the pooling row again over a window."""

from typing import Any

import torch
from torch import Tensor, nn

from situate.models.networks.attention import MASKED, level, read, self_attend
from situate.models.window import PADDING, SLOTS

TOP = 4  # layers that the situated row runs through


class Trunk(nn.Module):
    """One text's stock vector, calibrated if asked, and the states that the top reads."""

    outputs = ("pooled", "row", "states")

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, ids: Tensor, baskets: Tensor | None = None, strengths: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """ids [1, tokens]; baskets [tokens, n]; strengths [layers]. The states are [TOP, tokens, width]."""
        model, config = self.model, self.model.config
        heads = config.num_attention_heads
        scale = (config.hidden_size // heads) ** -0.5
        at = torch.arange(ids.shape[1])
        local = ((at[:, None] - at).abs() > config.sliding_window).float() * MASKED
        turns = {}
        for kind in sorted(set(config.layer_types)):
            angles = at[None, :, None].float() * getattr(model.rotary_emb, f"{kind}_inv_freq")
            turns[kind] = angles.cos(), angles.sin()

        hidden = model.embeddings(ids)
        rows, states = [], []
        for number, (layer, kind) in enumerate(zip(model.layers, config.layer_types, strict=True)):
            normed = layer.attn_norm(hidden)
            rows.append(hidden[:, 0])
            states.append(normed)
            query, key, value = layer.attn.Wqkv(normed).split(config.hidden_size, -1)
            query, key = (torch.onnx.ops.rotary_embedding(x, *turns[kind], num_heads=heads) for x in (query, key))
            bias = local if kind == "sliding_attention" else None
            if layer is model.layers[-1]:  # nothing reads the other rows
                query, hidden, bias = query[:, :1], hidden[:, :1], None if bias is None else bias[:1]
            mixed = self_attend(query, key, value, heads, bias, scale)
            if baskets is not None and strengths is not None:
                pooling = mixed[:, :1] + strengths[number] * (
                    _levelled(query, key, value, heads, baskets) - mixed[:, :1]
                )
                mixed = pooling if layer is model.layers[-1] else torch.cat([pooling, mixed[:, 1:]], 1)
            hidden = hidden + layer.attn.Wo(mixed)
            hidden = hidden + layer.mlp(layer.mlp_norm(hidden))
        return model.final_norm(hidden[:, 0]), rows[-TOP], torch.cat(states[-TOP:])


def _levelled(query: Tensor, key: Tensor, value: Tensor, heads: int, baskets: Tensor) -> Tensor:
    """What the calibrated pooling row reads. It has no window mask, under which it would see only the text's start."""
    head = query.shape[-1] // heads
    own = torch.eye(heads).repeat_interleave(head, 1)  # [heads, width]
    attention = ((own * query[0, 0] * head**-0.5) @ key[0].T).softmax(-1)
    first = (torch.arange(key.shape[1]) == 0).float()
    return ((level(attention, baskets, first) @ value[0]) * own).sum(0)


class Top(nn.Module):
    """The situated residual: the pooling row alone, through the adapted top layers, over a window's frozen states.

    Keys carry no position here. A learned bias says how much each head heeds each place in the window.
    """

    outputs = ("residual", "attention")

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.layers, self.norm, self.heads = model.layers[-TOP:], model.final_norm, model.config.num_attention_heads
        start = torch.tensor([0.0] + [-1.5] * (SLOTS - 1))
        self.slot_bias = nn.Parameter(start[:, None].repeat(TOP, 1, self.heads))

    def forward(self, row: Tensor, states: Tensor, slots: Tensor) -> tuple[Tensor, Tensor]:
        """row [batch, width]; states [TOP, batch, tokens, width]; slots [batch, tokens], each token's place."""
        row = row[:, None]
        padding = (slots == PADDING).float()[..., None] * MASKED
        for number, layer in enumerate(self.layers):
            width = layer.attn.Wo.out_features
            _, key, value = layer.attn.Wqkv.weight.split(width)
            query = layer.attn.Wqkv(layer.attn_norm(row))[..., :width].unflatten(-1, (self.heads, -1))
            bias = (self.slot_bias[number][slots] + padding).transpose(1, 2)[:, None]
            mixed, attention = read(query * (width // self.heads) ** -0.5, states[number], key, value, bias)
            row = row + layer.attn.Wo(mixed)
            row = row + layer.mlp(layer.mlp_norm(row))
        return self.norm(row[:, 0]), attention[:, 0].mean(1)
