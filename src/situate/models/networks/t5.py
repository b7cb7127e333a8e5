"""Fusion-in-Decoder on T5: each input is encoded alone, and the decoder's row spreads over them all."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from situate.models.networks.attention import MASKED, read, self_attend


class Encoder(nn.Module):
    outputs = ("states",)

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.embedding, self.blocks, self.norm = model.shared, model.encoder.block, model.encoder.final_layer_norm
        self.distance = _DistanceBias(self.blocks[0].layer[0].SelfAttention)

    def forward(self, ids: Tensor) -> tuple[Tensor]:
        """ids [1, tokens]."""
        return (self.encode(ids, partial(self_attend, bias=self.bias(ids), scale=1.0)),)

    def bias(self, ids: Tensor) -> Tensor:
        at = torch.arange(ids.shape[1], device=ids.device)
        return self.distance(at - at[:, None])

    def encode(self, ids: Tensor, attend: Callable[[Tensor, Tensor, Tensor, int], Tensor]) -> Tensor:
        """The fused attention has no gradient, so training brings its own."""
        hidden = self.embedding(ids)
        for block in self.blocks:
            own, normed = block.layer[0].SelfAttention, _norm(block.layer[0].layer_norm, hidden)
            hidden = hidden + own.o(attend(own.q(normed), own.k(normed), own.v(normed), own.n_heads))
            hidden = _feed_forward(block.layer[1], hidden)
        return _norm(self.norm, hidden)


class Decoder(nn.Module):
    """The next tokens' logits. Cross-attention reads the encoder's states directly, so it keeps no keys or values."""

    outputs = ("logits", "attention", "present")

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.embedding, self.blocks, self.norm = model.shared, model.decoder.block, model.decoder.final_layer_norm
        self.distance = _DistanceBias(self.blocks[0].layer[0].SelfAttention)
        self.head = model.lm_head
        self.scale = model.config.d_model**-0.5 if model.config.scale_decoder_outputs else 1.0

    def forward(self, ids: Tensor, past: Tensor, states: Tensor, prior: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """ids [batch, new]; past [layers, 2, batch, old, width]; states [batch, tokens, width]; prior [batch, tokens].

        The prior is added to every cross-attention logit. The attention, [batch, new, tokens], is that of the
        last half of the layers. `present` holds the new tokens' keys and values, to be joined to `past`.
        """
        at = torch.arange(past.shape[3] + ids.shape[1], device=ids.device)
        ahead = at - (torch.arange(ids.shape[1], device=ids.device) + past.shape[3])[:, None]
        bias = self.distance(ahead) + (ahead > 0).float() * MASKED
        hidden = self.embedding(ids)
        present, attentions = [], []
        for number, block in enumerate(self.blocks):
            own, normed = block.layer[0].SelfAttention, _norm(block.layer[0].layer_norm, hidden)
            present.append(torch.stack([own.k(normed), own.v(normed)]))
            both = torch.cat([past[number], present[-1]], 2)
            query, key, value = (x.unflatten(-1, (own.n_heads, -1)).transpose(1, 2) for x in (own.q(normed), *both))
            mixed = (query @ key.transpose(2, 3) + bias).softmax(-1) @ value
            hidden = hidden + own.o(mixed.transpose(1, 2).flatten(2))

            cross = block.layer[1].EncDecAttention
            query = cross.q(_norm(block.layer[1].layer_norm, hidden)).unflatten(-1, (cross.n_heads, -1))
            mixed, attention = read(query, states, cross.k.weight, cross.v.weight, prior[:, None, None])
            attentions.append(attention.mean(2))
            hidden = _feed_forward(block.layer[2], hidden + cross.o(mixed))
        logits = self.head(_norm(self.norm, hidden) * self.scale)
        return logits, torch.stack(attentions[len(attentions) // 2 :]).mean(0), torch.stack(present)


class _DistanceBias(nn.Module):
    """T5's relative position bias, with the bucket of each distance looked up in a table."""

    buckets: Tensor

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.table, self.reach = attention.relative_attention_bias, attention.relative_attention_max_distance
        distances = torch.arange(-self.reach, self.reach + 1)
        count = attention.relative_attention_num_buckets
        buckets = attention._relative_position_bucket(distances, not attention.is_decoder, count, self.reach)
        self.register_buffer("buckets", buckets, persistent=False)

    def forward(self, ahead: Tensor) -> Tensor:
        return self.table(self.buckets[ahead.clamp(-self.reach, self.reach) + self.reach]).permute(2, 0, 1)[None]


def _norm(norm: Any, hidden: Tensor) -> Tensor:
    return functional.rms_norm(hidden, norm.weight.shape, norm.weight, norm.variance_epsilon)


def _feed_forward(layer: Any, hidden: Tensor) -> Tensor:
    dense, normed = layer.DenseReluDense, _norm(layer.layer_norm, hidden)
    if hasattr(dense, "wi"):
        return hidden + dense(normed)
    return hidden + dense.wo(functional.gelu(dense.wi_0(normed), approximate="tanh") * dense.wi_1(normed))
