import json
import shutil
import socket

import huggingface_hub
import numpy as np
import pytest
import torch
import transformers
from models.tiny_models import FAMILIES, POSITIONS, configure, save_encoder, save_tokenizer, text
from sentence_transformers import SentenceTransformer

from situate import Library, SituateError
from situate.embeddings import Calibration, Embeddings
from situate.models import adapter as adapters
from situate.models import window
from situate.models.catalog import ENCODER
from situate.models.encoder import Encoder, unit
from situate.models.networks import named

PROMPTS = {"query": "w1 w2 w3 ", "document": "w4 "}
TEXTS = [text(20), text(5, 1), text(11, 2)]


@pytest.fixture
def bert(tmp_path):
    return save_encoder(tmp_path / "bert", "bert", "mean", PROMPTS)


@pytest.fixture
def unplugged(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("it tried to connect"))


@pytest.mark.parametrize(
    ("family", "pooling", "include_prompt"),
    [*zip(FAMILIES, ["first", "mean", "mean", "last"], [True, True, False, True], strict=True)],
)
def test_vectors_are_those_of_sentence_transformers(family, pooling, include_prompt, tmp_path):
    folder = save_encoder(tmp_path, family, pooling, PROMPTS, include_prompt)
    ours, theirs = Embeddings(folder, calibration=0), SentenceTransformer(folder, device="cpu")
    for method in ("encode_query", "encode_document"):
        expected = getattr(theirs, method)(TEXTS, normalize_embeddings=True)
        np.testing.assert_allclose(getattr(ours, method)(TEXTS), expected, atol=1e-5)
    assert np.isfinite(ours.encode(["", text(3 * POSITIONS)])).all()


def test_a_dense_module_is_applied(bert, tmp_path):
    from sentence_transformers.sentence_transformer.modules import Dense

    theirs = SentenceTransformer(bert, device="cpu")
    theirs.append(Dense(32, 12))
    theirs.save(str(tmp_path / "dense"), create_model_card=False)
    ours = Embeddings(tmp_path / "dense")
    assert ours.get_sentence_embedding_dimension() == 12
    expected = theirs.encode_document(TEXTS, normalize_embeddings=True, convert_to_tensor=True)
    torch.testing.assert_close(ours.encode(TEXTS, convert_to_tensor=True), expected)


def test_a_long_text_is_the_mean_of_its_parts_each_with_the_prompt(bert):
    halves = [text(60), text(60, 1)]
    expected = unit(SentenceTransformer(bert, device="cpu").encode_document(halves).mean(0))
    np.testing.assert_allclose(Embeddings(bert, calibration=0).encode(" ".join(halves)), expected, atol=1e-5)


@pytest.mark.parametrize(("family", "pooling"), [*zip(FAMILIES, ["first", "mean", "first", "last"], strict=True)])
def test_the_padded_batches_of_a_gpu_give_the_same_vectors(family, pooling, tmp_path):
    folder, texts = save_encoder(tmp_path, family, pooling), [*TEXTS, text(150)]
    alone, batched = (named.encoder(folder, None, device) for device in ("cpu", "cpu:0"))
    np.testing.assert_allclose(
        batched.plain(texts, Calibration(1, 4)), alone.plain(texts, Calibration(1, 4)), atol=1e-5
    )
    assert batched.fingerprint == alone.fingerprint


def test_an_index_is_built_and_searched_with_a_named_encoder(bert, library, tmp_path):
    (tmp_path / "a.txt").write_text("The ferry leaves at nine.")
    library.index(tmp_path / "a.txt", model=bert)
    assert library.search("ferry", fast=True)[0].text == "The ferry leaves at nine."
    assert library.status()["unembedded"] == 0


def test_the_fingerprint_follows_the_content_and_not_the_place(bert, tmp_path):
    copy = shutil.copytree(bert, tmp_path / "copy")
    assert named.encoder(str(copy), None, "cpu").fingerprint == named.encoder(bert, None, "cpu").fingerprint
    (copy / "config_sentence_transformers.json").write_text("{}")
    assert named.encoder(str(copy), None, "cpu").fingerprint != named.encoder(bert, None, "cpu").fingerprint


def test_with_a_folder_of_models_nothing_connects(bert, tmp_path, monkeypatch, unplugged):
    shutil.copytree(bert, tmp_path / "models" / "some--encoder")
    monkeypatch.setenv("SITUATE_MODELS", str(tmp_path / "models"))
    assert named.encoder("some/encoder", None, "cpu").plain(TEXTS).shape == (3, 32)
    with pytest.raises(SituateError, match="some--other"):
        named.encoder("some/other", None, "cpu")


def test_once_cached_nothing_connects(bert, tmp_path, monkeypatch, unplugged):
    repository, commit = tmp_path / "hub" / "models--some--encoder", "a" * 40
    shutil.copytree(bert, repository / "snapshots" / commit)
    for file in (
        "refs/main",
        f".no_exist/{commit}/sentence_bert_config.json",
        f".no_exist/{commit}/special_tokens_map.json",
    ):
        (repository / file).parent.mkdir(parents=True, exist_ok=True)
        (repository / file).write_text(commit)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    np.testing.assert_array_equal(
        named.encoder("some/encoder", None, "cpu").plain(TEXTS), Embeddings(bert).encode(TEXTS)
    )


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", '{"model_type": "gpt2"}', "gpt2"),
        ("config.json", "{", "not JSON"),
        ("1_Pooling/config.json", '{"pooling_mode_max_tokens": true}', "pools by max"),
        ("modules.json", json.dumps([{"type": "a.LSTM", "path": "1"}]), "LSTM"),
        ("model.safetensors", "cut short", "damaged"),
        ("tokenizer.json", "{}", "tokenizer"),
    ],
)
def test_a_model_that_cannot_run_is_refused(bert, tmp_path, file, content, message):
    (tmp_path / "bert" / file).write_text(content)
    with pytest.raises(SituateError, match=message):
        named.encoder(bert, None, "cpu")


def test_the_wrong_role_and_an_unknown_device_are_refused(bert):
    for role, message in ((named.reranker, "cross-encoder"), (named.reader, "T5")):
        with pytest.raises(SituateError, match=message):
            role(bert, "cpu")
    with pytest.raises(SituateError, match="device"):
        named.encoder(bert, None, "abacus")


def test_an_adapter_gives_the_same_vectors_on_torch_as_on_onnx(tmp_path):
    random, name = np.random.default_rng(0), "layers.10.attn.Wqkv.weight"
    shapes = {f"{name}.up": (1152, 2), f"{name}.down": (2, 384), "slot_bias": (4, window.SLOTS, 12)}
    weights = {name: random.normal(0, 0.2, shape) for name, shape in shapes.items()}
    adapters.write(file := tmp_path / "a.safetensors", adapters.Adapter(weights, {"model": ENCODER.name, "reach": 1}))
    windows = window.windows(["She rowed out.", "The lamp was lit."], ["The keeper"] * 2, 1)
    on_torch, on_onnx = named.encoder(ENCODER.name, file, "cpu"), Encoder(file, "float32")
    np.testing.assert_allclose(list(on_torch.passages(windows)), list(on_onnx.passages(windows)), atol=1e-3)
    assert on_torch.fingerprint == Encoder(file).fingerprint


@pytest.mark.parametrize(("family", "labels", "device"), [("bert", 1, "cpu"), ("xlm-roberta", 2, "cpu:0")])
def test_any_cross_encoder_judges(family, labels, device, tmp_path):
    model = transformers.AutoModelForSequenceClassification.from_config(configure(family, num_labels=labels)).eval()
    model.save_pretrained(tmp_path)
    save_tokenizer(tmp_path)
    tokenizer, judge = transformers.AutoTokenizer.from_pretrained(tmp_path), named.reranker(str(tmp_path), device)
    for passage, judgement in zip(TEXTS, judge.judge("w1 w2", TEXTS), strict=True):
        logits = model(**tokenizer("w1 w2", passage, return_tensors="pt")).logits[0].tolist()
        assert judgement.logit == pytest.approx(logits[-1] - sum(logits[:-1]), abs=1e-4)
        assert not len(judgement.evidence)
    assert np.isfinite([judgement.logit for judgement in judge.judge(text(200), ["", text(300)])]).all()


@pytest.mark.parametrize("feed_forward", ["relu", "gated-gelu"])
def test_any_t5_reads(feed_forward, tmp_path):
    torch.manual_seed(0)
    sizes = {"d_model": 24, "d_kv": 8, "d_ff": 32, "num_heads": 2, "num_layers": 2, "num_decoder_layers": 3}
    config = transformers.T5Config(vocab_size=64, feed_forward_proj=feed_forward, decoder_start_token_id=0, **sizes)
    model = transformers.T5ForConditionalGeneration(config).eval()
    model.save_pretrained(tmp_path)
    save_tokenizer(tmp_path, "$A [SEP]")
    reader = named.reader(str(tmp_path), "cpu")
    (read,) = reader.read(TEXTS[:1])
    memory = reader.fuse([read], [0.0])
    ids, labels = (torch.tensor([reader.tokenizer.encode(part).ids]) for part in TEXTS[:2])
    theirs = model(ids, labels=labels)
    declining = theirs.logits[0, 0].softmax(-1)[reader.first_token("unanswerable")]
    assert read.logit == pytest.approx(-declining.logit().item(), abs=1e-3)
    surprise = -reader.score(memory, TEXTS[1]).logprobs.sum() - (1 - declining).log().item()
    assert surprise / labels.numel() == pytest.approx(theirs.loss.item(), 1e-4)
    assert np.isfinite(reader.generate(memory).logprobs).all()


def test_the_default_models_answer_on_a_torch_device():
    """The path of a GPU, on the one device that every machine has."""
    library = Library(device="cpu:0")
    library.add("note", "The ferry leaves at nine. The bus is red.")
    answer = library.ask("When does the ferry leave?")
    assert "nine" in answer.answer
    assert answer.hits[0].score == pytest.approx(Library().search("When does the ferry leave?")[0].score, abs=0.05)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_no_gpu_is_said_before_any_work(situate, tmp_path, library):
    result = situate("index", tmp_path, "--device", "cuda")
    assert result.code == 2 and "leave out --device" in result.err and not library.file.exists()
