"""Train the reader: to judge each passage and its sentences by CERA's losses, and to answer from them all at once."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad, scaled_dot_product_attention

from situate.answer import prompts
from situate.models.catalog import READER
from situate.models.networks.attention import MASKED
from situate.models.networks.pretrained import load_default
from situate.models.networks.t5 import Decoder, Encoder
from situate.models.reader import DECLINE, GAIN, LONGEST_ANSWER, START
from situate.models.tokenizer import load_tokenizer
from situate.train.batches import NONE, Batch, Encoded, taken
from situate.train.int8 import in_int8
from situate.train.judging import Judging, by_sentence
from situate.train.lessons import Lesson
from situate.train.options import Options
from situate.train.showing import Showing

LONGEST = 512  # tokens of a text; a longer one loses the end of its passage
QUESTION = 128  # tokens at its end, which it keeps
LEAD = 2.0  # is added to the prior of the evidence, so that the decoder learns to write before the verdicts are good


class Network(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.encoder, self.decoder = Encoder(model), Decoder(model)
        self.added = nn.Parameter(torch.zeros(model.config.d_model + 1))  # the marks' weights and bias


class Reading(Judging):
    name = READER.name

    def __init__(self, training: Sequence[Lesson], held_out: Sequence[Lesson], options: Options) -> None:
        training, held_out = ([own for own in lessons if own.readable] for lessons in (training, held_out))
        super().__init__(training, held_out, options)
        self.model, self._tokenizer = load_default(READER), load_tokenizer(READER)
        self.network = Network(self.model)
        self._declining = self._tokenizer.encode(DECLINE).ids[0]
        if options.device == "cpu":
            in_int8(self.network.encoder)

    def encoded(self, showing: Showing) -> list[Encoded]:
        asked, found = prompts.asked(showing.question, showing.history, showing.choices), []
        for shown in showing.shown:
            own = self._tokenizer.encode(prompts.prompt(shown.text, asked))
            kept = np.arange(len(own)) if len(own) <= LONGEST else np.r_[: LONGEST - QUESTION, -QUESTION:0]
            found.append(Encoded(np.array(own.ids)[kept], np.array(own.offsets)[kept]))
        return found

    def written(self, showing: Showing) -> list[int]:
        """An answer that starts as declining does, such as "un mois", cannot be written."""
        ids = self._tokenizer.encode(showing.answer).ids[:LONGEST_ANSWER] if showing.answer else []
        return [] if self._declining in ids[:1] else ids

    def verdicts(self, batch: Batch) -> Tensor:
        return self._judged(self._states(batch), batch)[0]

    def loss(self, batch: Batch) -> Tensor:
        """The sentences' logits are those of `Read.evidence`."""
        states, head = self._states(batch), self.network.added
        verdicts, attention = self._judged(states, batch)
        marks = batch.unpacked(GAIN * ((states * head[:-1]).sum(2) + head[-1]))
        mass = by_sentence(attention, batch)[0] + 1e-9
        sentences = by_sentence(marks, batch)[1] + (mass / mass.sum(1, keepdim=True)).log()
        return (
            self.judging_loss(verdicts, batch)
            + self.marking_loss(sentences, attention, batch)
            + self._writing_loss(states, verdicts.detach() + LEAD * batch.answers, batch)
        )

    def _states(self, batch: Batch) -> Tensor:
        encoder = self.network.encoder
        bias = _cast(encoder.bias(batch.ids)).masked_fill(batch.apart, MASKED)

        def attend(query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
            query, key, value = (x.unflatten(-1, (heads, -1)).transpose(1, 2) for x in (query, key, value))
            return scaled_dot_product_attention(query, key, value, bias, scale=1.0).transpose(1, 2).flatten(2)

        return _cast(encoder.encode(batch.ids, attend))

    def _judged(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """The decoder's first row on each text alone: its log-odds against declining, and its attention."""
        start = torch.full_like(batch.tokens[:, :1], START)
        logits, attention, declining = self._decoded(start, batch.unpacked(states), (batch.tokens == NONE) * MASKED)
        return logits[:, 0].logsumexp(1) - declining, attention[:, 0]

    def _writing_loss(self, states: Tensor, scores: Tensor, batch: Batch) -> Tensor:
        """Each answer, from all of its lesson's passages, given that the reader does not decline."""
        priors = taken(taken(scores, batch.owners.flatten()), batch.fused).masked_fill(batch.fused == NONE, MASKED)
        ids = pad(batch.written[:, :-1].clamp(min=START), (1, 0), value=START)
        logits, *_ = self._decoded(ids, taken(states.flatten(0, 1), batch.fused), priors - priors.amax(1, True))
        surprise = cross_entropy(logits.flatten(0, 1), batch.written.flatten(), ignore_index=NONE, reduction="none")
        return (surprise.view_as(ids).sum(1) / ((batch.written != NONE).sum(1) - 1).clamp(min=1).sqrt()).mean()

    def _decoded(self, ids: Tensor, states: Tensor, prior: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, in which the first token cannot decline; the attention; and the logit of declining."""
        past = states.new_zeros(len(self.network.decoder.blocks), 2, len(ids), 0, states.shape[2])
        logits, attention, _ = (own.float() for own in self.network.decoder(ids, past, states, prior))
        declining = logits[:, 0, self._declining].clone()
        logits[:, 0, self._declining] = MASKED
        return logits, attention, declining


def _cast(x: Tensor) -> Tensor:
    """In the precision of the products, so that it is cast once and not in each layer."""
    return (x.bfloat16() if x.is_cuda else x).contiguous()
