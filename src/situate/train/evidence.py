"""Train the reranker by CERA: rank evidence above mere topic, mark it, and rest the scored row's attention on it."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from situate.models.catalog import RERANKER
from situate.models.networks.attention import MASKED
from situate.models.networks.pretrained import load_default
from situate.models.networks.roberta import CrossEncoder
from situate.models.reranker import Reranker, in_conversation
from situate.train.batches import NONE, Batch, Encoded
from situate.train.int8 import in_int8
from situate.train.judging import Judging, by_sentence, known_loss
from situate.train.lessons import Lesson
from situate.train.options import Options
from situate.train.showing import Showing

PHRASES = 2.0  # the weight of that loss


class Evidence(Judging):
    name = RERANKER.name

    def __init__(self, training: Sequence[Lesson], held_out: Sequence[Lesson], options: Options) -> None:
        super().__init__(training, held_out, options)
        self._reranker, self.model = Reranker(None), load_default(RERANKER)
        self.network = CrossEncoder(self.model)
        if options.device == "cpu":
            in_int8(self.network.layers)

    def encoded(self, showing: Showing) -> list[Encoded]:
        texts = [own.text for own in showing.shown]
        pairs = [parts[0] for parts in self._reranker.pairs(in_conversation(showing.question, showing.history), texts)]
        return [Encoded(ids, np.pad(offsets, ((len(ids) - len(offsets) - 1, 1), (0, 0)))) for ids, _, offsets in pairs]

    def verdicts(self, batch: Batch) -> Tensor:
        return self._read(batch)[0]

    def loss(self, batch: Batch) -> Tensor:
        verdicts, attention, marks = self._read(batch)
        return (
            self.judging_loss(verdicts, batch)
            + self.marking_loss(by_sentence(marks[..., 0], batch)[1], attention, batch)
            + PHRASES * known_loss(marks[..., 1], batch.phrase) / len(batch.texts)
        )

    def _read(self, batch: Batch) -> list[Tensor]:
        network, together = self.network, ~batch.apart

        def attend(*projections: Tensor) -> Tensor:
            query, key, value = (x.unflatten(-1, (network.heads, -1)).transpose(1, 2) for x in projections)
            return scaled_dot_product_attention(query, key, value, together).transpose(1, 2).flatten(2)

        states = map(batch.unpacked, network.encode(batch.ids, batch.places, attend))
        return [own.float() for own in network.read(*states, (batch.tokens == NONE)[..., None, None] * MASKED)]
