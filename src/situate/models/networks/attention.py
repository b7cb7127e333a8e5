"""The pooling row: the one row of attention that calibration, context, evidence and fusion all shape."""

import torch
from torch import Tensor

MASKED = -1e9  # finite, so that a row with nothing to see gives no NaN


def read(query: Tensor, states: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """Attend with a few rows over many frozen token states. Returns what was read, and the attention.

    `key` and `value` are the projections' weights. They are applied on the rows' side, so no token is ever projected.

    query [batch, rows, heads, head], already scaled; states [batch, tokens, width];
    bias broadcasts to the attention, [batch, rows, heads, tokens].
    """
    batch, rows, heads, head = query.shape
    probes = query.reshape(-1, heads, head).transpose(0, 1) @ key.reshape(heads, head, -1)
    probes = probes.transpose(0, 1).reshape(batch, rows * heads, -1)
    logits = (probes @ states.transpose(1, 2)).reshape(batch, rows, heads, -1)
    attention = (logits + bias).softmax(-1)
    pooled = (attention.reshape(batch, rows * heads, -1) @ states).reshape(batch * rows, heads, -1)
    mixed = pooled.transpose(0, 1) @ value.reshape(heads, head, -1).transpose(1, 2)
    return mixed.transpose(0, 1).reshape(batch, rows, heads * head), attention


def level(attention: Tensor, baskets: Tensor, kept: Tensor, given: Tensor | float = 0.0) -> Tensor:
    """Give every basket of tokens the same mass, and keep the ratios inside each.

    attention [..., tokens]; baskets [tokens, n], 1 where a token is a member. Outside the baskets, a token keeps its
    own mass where `kept` is 1, and gets the mass in `given`.
    """
    reserved = attention * kept + given
    mass = attention @ baskets
    filled = (mass > 1e-30).to(attention.dtype)
    share = (1 - reserved.sum(-1, keepdim=True)).clamp(min=0) / filled.sum(-1, keepdim=True).clamp(min=1)
    levelled = reserved + attention * ((filled * share / mass.clamp(min=1e-30)) @ baskets.T)
    return levelled / levelled.sum(-1, keepdim=True).clamp(min=1e-30)


def self_attend(query: Tensor, key: Tensor, value: Tensor, heads: int, bias: Tensor | None, scale: float) -> Tensor:
    """Ordinary attention on [batch, tokens, width], which exports as one fused operator."""
    return torch.onnx.ops.attention(query, key, value, bias, q_num_heads=heads, kv_num_heads=heads, scale=scale)[0]
