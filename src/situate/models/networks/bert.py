"""The English reranker: a frozen pass over question and passage, and a top that runs only the pooling row."""

from typing import Any

import torch
from torch import Tensor, nn

from situate.models.networks.attention import MASKED, read, self_attend

TOP = 3  # layers that the evidence row runs through


class Trunk(nn.Module):
    """The token states that enter each top layer. The last layer's are never needed."""

    outputs = ("states",)

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.embeddings, self.layers = model.bert.embeddings, model.bert.encoder.layer[:-1]

    def forward(self, ids: Tensor, types: Tensor) -> tuple[Tensor]:
        """ids and types [1, tokens]. The states are [TOP, tokens, width]."""
        tables = self.embeddings
        places = tables.position_embeddings(torch.arange(ids.shape[1]))
        states = [tables.LayerNorm(tables.word_embeddings(ids) + tables.token_type_embeddings(types) + places)]
        for layer in self.layers:
            hidden, own = states[-1], layer.attention.self
            heads, scale = own.num_attention_heads, own.attention_head_size**-0.5
            mixed = self_attend(own.query(hidden), own.key(hidden), own.value(hidden), heads, None, scale)
            states.append(finish(layer, mixed, hidden))
        return (torch.cat(states[-TOP:]),)


class Top(nn.Module):
    """The score, and the last layer's attention, which is the highlight. With no adapter the score is the stock one."""

    outputs = ("score", "attention")

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.layers, self.pooler, self.classifier = model.bert.encoder.layer[-TOP:], model.bert.pooler, model.classifier

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """states [TOP, batch, tokens, width]; mask [batch, tokens], 0 at padding."""
        row = states[0, :, :1]
        bias = ((1 - mask) * MASKED)[:, None, None]
        for number, layer in enumerate(self.layers):
            own = layer.attention.self
            query = own.query(row).unflatten(-1, (own.num_attention_heads, -1)) * own.attention_head_size**-0.5
            # The key's bias adds the same to every logit, and so is left out.
            mixed, attention = read(query, states[number], own.key.weight, own.value.weight, bias)
            row = finish(layer, mixed + own.value.bias, row)
        return self.classifier(self.pooler(row))[:, 0], attention[:, 0].mean(1)


def finish(layer: Any, mixed: Tensor, hidden: Tensor) -> Tensor:
    hidden = layer.attention.output(mixed, hidden)
    return layer.output(layer.intermediate(hidden), hidden)
