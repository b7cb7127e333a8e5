import importlib

import numpy as np
import pytest
import torch
import transformers
from models.tiny_models import DEPTH, FAMILIES, PAD, configure, save_encoder, text

from situate.models.calibration import STOCK, Calibration
from situate.models.catalog import ENCODER
from situate.models.encoder import Encoder, unit
from situate.models.networks import calibrated, named
from situate.models.networks.attention import level
from situate.models.networks.pretrained import load_default
from situate.models.tokenizer import load_tokenizer

POOLINGS = ["first", "last", "mean"]
CASES = [(family, pooling) for family in FAMILIES for pooling in POOLINGS if (family, pooling) != ("qwen3", "first")]
STORY = " ".join(f"On day {day} the keeper lit the lamp." for day in range(9))  # past a local layer's window


def by_the_book(row, pooling, size):
    """The paper's formula on one row of attention, basket by basket."""
    content = list(range(pooling != "mean", len(row) - (pooling == "last")))
    baskets = [content[at : at + size] for at in range(0, len(content), size)]
    levelled = np.zeros_like(row)
    levelled[0] = row[0] * (pooling != "mean")
    levelled[-1] += (pooling == "last") / (len(baskets) + 2)
    filled, free = [basket for basket in baskets if row[basket].sum()], max(1 - levelled.sum(), 0)
    for basket in filled:
        levelled[basket] = row[basket] / row[basket].sum() * free / len(filled)
    return levelled / levelled.sum()


def oracle(model, ids, pooling, calibration, monkeypatch):
    """transformers' eager attention, with the whole matrix in hand and its rows rewritten."""
    family = importlib.import_module(type(model).__module__)
    eager, depth = family.eager_attention_forward, model.config.num_hidden_layers

    def attend(module, query, key, value, mask, **options):
        mixed, weights = eager(module, query, key, value, mask, **options)
        if module.layer_idx < depth - (depth // 2 if calibration.layers is None else calibration.layers):
            return mixed, weights
        opened = weights if pooling == "mean" else eager(module, query, key, value, None, **options)[1]
        for row in {"first": [0], "last": [-1], "mean": range(len(ids))}[pooling]:
            levelled = np.array([by_the_book(head, pooling, calibration.basket) for head in opened[0, :, row].numpy()])
            weights[0, :, row] = weights[0, :, row].lerp(torch.tensor(levelled), calibration.strength)
        return (weights @ value.repeat_interleave(query.shape[1] // value.shape[1], 1)).transpose(1, 2), weights

    model.set_attn_implementation("eager")
    with monkeypatch.context() as patch, torch.no_grad():
        patch.setattr(family, "eager_attention_forward", attend)
        states = model(torch.tensor([ids])).last_hidden_state[0].numpy()
    return unit({"first": states[0], "last": states[-1], "mean": states.mean(0)}[pooling])


def test_rows_sum_to_one_and_baskets_hold_equal_mass_in_their_own_ratios():
    rows = torch.randn(5, 23, generator=torch.Generator().manual_seed(0)).mul(3).softmax(-1)
    baskets = torch.from_numpy(Calibration(basket=5).baskets(23, 1, 23))
    levelled = level(rows, baskets, torch.eye(23)[0])
    torch.testing.assert_close(levelled.sum(-1), torch.ones(5))
    torch.testing.assert_close(levelled[:, 0], rows[:, 0])
    torch.testing.assert_close(levelled @ baskets, ((1 - rows[:, :1]) / 5).expand(5, 5))
    torch.testing.assert_close(levelled[:, 2:6] / levelled[:, 1:2], rows[:, 2:6] / rows[:, 1:2])


def test_a_basket_without_mass_stays_empty():
    row = torch.tensor([0.2, 0.6, 0.1, 0, 0, 0.1])
    levelled = level(row, torch.from_numpy(Calibration(basket=2).baskets(6, 1, 6)), torch.eye(6)[0])
    torch.testing.assert_close(levelled, torch.tensor([0.2, 0.4 * 6 / 7, 0.4 / 7, 0, 0, 0.4]))


@pytest.mark.parametrize(("family", "pooling"), CASES)
def test_each_family_follows_the_formula(family, pooling, tmp_path, monkeypatch):
    monkeypatch.setattr(calibrated, "_ROWS", 16)
    folder, long = save_encoder(tmp_path, family, pooling), text(30)
    encoder, model = named.encoder(folder, None, "cpu"), transformers.AutoModel.from_pretrained(folder)
    ids = transformers.AutoTokenizer.from_pretrained(folder)(long).input_ids
    stock = encoder.plain([long])[0]
    np.testing.assert_allclose(stock, oracle(model, ids, pooling, Calibration(0, layers=0), monkeypatch), atol=1e-5)
    for calibration in (Calibration(0.5, 7), Calibration(1, 10, DEPTH), Calibration(0.3, 4, 1)):
        vector = encoder.plain([long], calibration)[0]
        np.testing.assert_allclose(vector, oracle(model, ids, pooling, calibration, monkeypatch), atol=1e-5)
        assert np.abs(vector - stock).max() > 1e-4
    np.testing.assert_array_equal(encoder.plain([long], Calibration(1, 7), query=True)[0], stock)
    np.testing.assert_array_equal(encoder.plain([long], Calibration(1, 32))[0], stock)


@pytest.mark.parametrize(("family", "pooling"), CASES)
def test_padding_on_either_side_changes_nothing(family, pooling):
    model = transformers.AutoModel.from_config(configure(family)).eval()
    model.set_attn_implementation(calibrated.IMPLEMENTATION)
    ids, pad = list(range(4, 30)), [PAD] * 6

    def states(*rows):
        mask = (torch.tensor(rows) != PAD).long()
        inputs = {"input_ids": torch.tensor(rows), "attention_mask": mask, "position_ids": mask.cumsum(1)}
        return calibrated.token_states(model, inputs, pooling, Calibration(0.8, 5))

    alone, (right, left) = states(ids)[0], states(ids + pad, pad + ids)
    torch.testing.assert_close(right[:-6], alone, atol=1e-4, rtol=0)
    torch.testing.assert_close(left[6:], alone, atol=1e-4, rtol=0)


@pytest.fixture(scope="module")
def default_model():
    return load_default(ENCODER)


@pytest.fixture(scope="module")
def runtimes():
    """Each way to run the default encoder, with the least cosine that its precision allows."""
    return [
        (Encoder(None, "float32"), 0.9999),
        (Encoder(None), 0.98),
        (named.encoder(ENCODER.name, None, "cpu"), 0.9999),
    ]


@pytest.mark.parametrize("calibration", [STOCK, Calibration(0.5, 16), Calibration(1, 40, 3)])
def test_the_default_encoder_follows_the_formula_on_both_runtimes(calibration, default_model, runtimes, monkeypatch):
    expected = oracle(default_model, load_tokenizer(ENCODER).encode(STORY).ids, "first", calibration, monkeypatch)
    for encoder, least in runtimes:
        assert encoder.plain([STORY], calibration)[0] @ expected > least


def test_the_default_encoder_ignores_batch_mates_and_leaves_one_basket_alone(runtimes):
    short = "The keeper lit the lamp."
    for encoder, _ in runtimes:
        together = encoder.plain([short, "Ships pass by night, and none of them stops."], Calibration(1))
        np.testing.assert_allclose(together[0], encoder.plain([short])[0], atol=1e-6)
