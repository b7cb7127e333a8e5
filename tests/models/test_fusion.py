"""Fusion-in-Decoder's properties, on the real model."""

import numpy as np
import onnx
import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from situate.answer import prompts
from situate.models import catalog
from situate.models.networks import named, t5
from situate.models.networks.attention import MASKED
from situate.models.networks.pretrained import load_default
from situate.models.reader import ADAPTER, LargeReader, Reader
from situate.models.runtime import GRAPHS

QUESTION = " Who keeps the lighthouse?"
PASSAGES = ["The harbour was dredged in spring.", "A retired pilot keeps the lighthouse.", "Gulls nest on the roof."]


def fused(reader, passages, priors=None):
    return reader.fuse(reader.read([passage + QUESTION for passage in passages]), priors or [0] * len(passages))


@pytest.fixture(scope="module")
def reader():
    return Reader(None)


def test_one_passage_gives_stock_t5s_logits(reader):
    model = load_default(catalog.READER)
    ids, labels = (torch.tensor([reader.tokenizer.encode(t).ids]) for t in (PASSAGES[1] + QUESTION, "A retired pilot"))
    stock = model(input_ids=ids, labels=labels).logits
    (states,) = t5.Encoder(model)(ids)
    ours, _, _ = t5.Decoder(model)(model._shift_right(labels), torch.zeros(12, 2, 1, 0, 768), states, 0.0 * ids)
    assert torch.allclose(ours, stock, atol=2e-3)

    quantised = reader.score(fused(reader, PASSAGES[1:2]), "A retired pilot").logprobs
    assert np.exp(quantised) == pytest.approx(stock[0].softmax(-1).gather(1, labels.T)[:, 0].numpy(), abs=0.1)


def test_the_shipped_adapter_acts_alike_on_onnx_and_on_torch():
    readers = Reader(), named.DefaultReader(ADAPTER, "cpu"), Reader(None)
    ours, theirs, stock = (fused(own, PASSAGES).states.ravel() for own in readers)
    assert np.linalg.norm(ours - theirs) < np.linalg.norm(stock - theirs) / 2


@pytest.mark.parametrize("part", ["encoder", "decoder"])
def test_the_large_readers_graphs_ask_for_the_weights_of_such_a_model(part):
    """The model itself is 3 GB, so transformers builds one of its sizes, without weights."""
    sizes = {"d_model": LargeReader.width, "num_layers": LargeReader.depth, "d_ff": 2816, "num_heads": 16}
    with torch.device("meta"):
        model = T5ForConditionalGeneration(T5Config(feed_forward_proj="gated-gelu", **sizes))
    theirs = {name: tuple(weight.shape) for name, weight in model.state_dict().items()}
    graph = onnx.load(GRAPHS / f"{LargeReader.graph}-{part}.onnx").graph
    ours = {own.name: tuple(d.dim_value for d in own.type.tensor_type.shape.dim) for own in graph.input}
    weights = {name: shape for name, shape in ours.items() if name.endswith(".weight")}
    assert weights.items() <= theirs.items()
    assert {name for name in theirs if name.startswith(f"{part}.block")} <= weights.keys()


def test_generating_step_by_step_equals_scoring_at_once(reader):
    memory = fused(reader, PASSAGES, [-4, 0, -4])
    reading = reader.generate(memory)
    assert "pilot" in reading.text
    assert reader.score(memory, reading.text).logprobs == pytest.approx(reading.logprobs, abs=0.1)


def test_order_changes_nothing_and_shares_permute(reader):
    forward, backward = (
        reader.score(fused(reader, PASSAGES[::step], [-1, 0, -2][::step]), "pilot") for step in (1, -1)
    )
    assert forward.logprobs == pytest.approx(backward.logprobs, abs=0.1)
    assert forward.attention == pytest.approx(backward.attention[::-1], abs=0.01)
    assert forward.attention.sum() == pytest.approx(1, abs=1e-4)


def test_a_masked_passage_changes_nothing(reader):
    alone = reader.score(fused(reader, PASSAGES[1:2]), "pilot")
    masked = reader.score(fused(reader, PASSAGES, [MASKED, 0, MASKED]), "pilot")
    assert masked.logprobs == pytest.approx(alone.logprobs, abs=0.1)
    assert masked.attention == pytest.approx([0, 1, 0], abs=1e-5)


def test_a_passages_encoding_ignores_the_others(reader):
    together, fewer = fused(reader, PASSAGES), fused(reader, PASSAGES[:2])
    assert np.array_equal(together.states[:, : fewer.states.shape[1]], fewer.states)


@pytest.mark.parametrize("adapter", [ADAPTER, None])
def test_a_passage_and_its_sentences_are_judged_with_the_trained_head_or_without(adapter):
    asked, whole = prompts.asked(QUESTION), " ".join(PASSAGES)
    holding, lacking = Reader(adapter).read([f"{whole}\n{asked}", f"{whole.replace(PASSAGES[1], '')}\n{asked}"])
    assert holding.logit > 0 > lacking.logit
    assert holding.evidence([(at := whole.index(own), at + len(own)) for own in PASSAGES]).argmax() == 1
