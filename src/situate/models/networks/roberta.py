"""The default reranker: one pass over question and passage gives a score, its attention, and marks for each token."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from situate.models.networks.attention import self_attend

GAIN = 2.0  # the marks start from nothing, and must learn faster than the rest

Attend = Callable[[Tensor, Tensor, Tensor], Tensor]  # query, key and value, each [1, tokens, width]


class CrossEncoder(nn.Module):
    """With no adapter the score is the published one, and the marks are 0."""

    outputs = ("score", "attention", "marks")

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.embeddings, self.layers = model.roberta.embeddings, model.roberta.encoder.layer
        self.classifier, self.heads = model.classifier, model.config.num_attention_heads
        self.first_place = model.config.pad_token_id + 1
        self.scale = (model.config.hidden_size // self.heads) ** -0.5
        self.added = nn.Parameter(torch.zeros(2 * model.config.hidden_size + 1, 2))  # the marks' weights and bias

    def forward(self, ids: Tensor) -> tuple[Tensor, ...]:
        """ids [1, tokens]. The marks, [1, tokens, 2], are the logits of being evidence, and the answer itself."""

        def attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
            return self_attend(query, key, value, self.heads, None, self.scale)

        return self.read(*self.encode(ids, torch.arange(ids.shape[1]), attend))

    def encode(self, ids: Tensor, places: Tensor, attend: Attend) -> tuple[Tensor, Tensor]:
        """The states that enter the last two layers, each [1, tokens, width]."""
        tables = self.embeddings
        places = tables.position_embeddings(places + self.first_place)
        hidden = tables.LayerNorm(tables.word_embeddings(ids) + tables.token_type_embeddings.weight + places)
        for layer in self.layers[:-1]:
            below, own = hidden, layer.attention.self
            hidden = finish(layer, attend(own.query(below), own.key(below), own.value(below)), below)
        return below, hidden

    def read(self, below: Tensor, hidden: Tensor, padding: Tensor | float = 0.0) -> tuple[Tensor, ...]:
        """Each pair's outputs. The last layer makes all tokens nearly alike, so it runs only the row that is scored."""
        layer, row = self.layers[-1], hidden[:, :1]
        own = layer.attention.self
        query, key, value = (
            x.unflatten(-1, (self.heads, -1)) for x in (own.query(row), own.key(hidden), own.value(hidden))
        )
        attention = ((query * key).sum(-1, keepdim=True) * self.scale + padding).softmax(1)
        row = finish(layer, (attention * value).sum(1, keepdim=True).flatten(2), row)
        marks = GAIN * (torch.cat([below, hidden], 2) @ self.added[:-1] + self.added[-1])
        return self.classifier(row)[:, 0], attention[..., 0].mean(2), marks


def finish(layer: Any, mixed: Tensor, hidden: Tensor) -> Tensor:
    hidden = layer.attention.output(mixed, hidden)
    return layer.output(layer.intermediate(hidden), hidden)
