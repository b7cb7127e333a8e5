"""The shipped graphs against transformers, and the caches under them."""

import os
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from situate import SituateError
from situate.models import adapter, catalog, roles, runtime
from situate.models.encoder import Encoder, unit
from situate.models.networks.pretrained import load_default
from situate.models.reranker import Reranker
from situate.models.tokenizer import BytePairs, Unigrams, load_tokenizer

TEXTS = [
    "The ferry leaves at dawn.",
    "Die Fähre legt im Morgengrauen ab, wenn der Nebel es erlaubt. 渡轮在黎明时分出发。",
    " ".join(f"Stop {n} is a village with {n * 37} houses and one bakery." for n in range(25)),
]


def test_the_encoder_agrees_with_transformers():
    model, tokenizer = load_default(catalog.ENCODER), load_tokenizer(catalog.ENCODER)
    stock = unit(np.array([model(torch.tensor([tokenizer.encode(t).ids])).last_hidden_state[0, 0] for t in TEXTS]))
    assert np.allclose(Encoder(None, "float32").plain(TEXTS), stock, atol=2e-4)
    assert ((Encoder(None).plain(TEXTS) * stock).sum(1) > 0.99).all()


def test_the_reranker_agrees_with_transformers():
    import transformers

    model, question = load_default(catalog.RERANKER), "When does the ferry leave?"
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.name_or_path)
    stock = [float(model(**tokenizer(question, text, return_tensors="pt")).logits) for text in TEXTS]
    for precision, tolerance in (("float32", 0.01), ("int8", 0.8)):
        ours = [judgement.logit for judgement in Reranker(None, precision).judge(question, TEXTS)]
        assert ours == pytest.approx(stock, abs=tolerance)


def test_a_vector_does_not_depend_on_its_batch_mates():
    encoder = roles.encoder()
    assert np.array_equal(encoder.plain(TEXTS)[0], encoder.plain(TEXTS[:1])[0])


def test_the_reranker_reads_a_long_passage_to_its_end():
    filler = "The committee discussed the colour of the curtains. " * 70
    with_fact, without = roles.reranker("stock").judge("When does the ferry leave?", [filler + TEXTS[0], filler])
    assert with_fact.logit > without.logit + 2


@pytest.fixture(scope="module")
def whole_tokenizer():
    return load_tokenizer(catalog.ENCODER)


@settings(max_examples=40)
@given(st.text(max_size=200) | st.sampled_from([*TEXTS, "<|return|> stays text", " " * 300]))
def test_the_quick_tokenizer_equals_the_whole_one(whole_tokenizer, text):
    assert BytePairs(catalog.ENCODER).ids(text) == whole_tokenizer.encode(text).ids


@pytest.fixture(scope="module")
def whole_unigrams():
    return load_tokenizer(catalog.RERANKER)


@settings(max_examples=40)
@given(st.text(max_size=200) | st.sampled_from([*TEXTS, "</s> stays text", "ﬁve ①\u00a0x\n\n𓀀𓀁", " " * 300]))
def test_the_rerankers_quick_tokenizer_equals_the_whole_one(whole_unigrams, text):
    tokenizer, ids = Unigrams(catalog.RERANKER).for_texts([text])
    ours, whole = tokenizer.encode(text), whole_unigrams.encode(text)
    assert ([ids[own] for own in ours.ids], ours.offsets) == (whole.ids, whole.offsets)


def test_an_adapter_for_another_model_is_refused_with_that_models_name_and_the_step(situate, tmp_path):
    file, other = tmp_path / "mine.safetensors", "cross-encoder/ms-marco-MiniLM-L6-v2"
    adapter.write(file, adapter.Adapter({"classifier.bias": np.zeros(1)}, {"model": other}))
    (tmp_path / "note.txt").write_text(TEXTS[0])
    result = situate("search", "When does the ferry leave?", tmp_path / "note.txt", "--reranker", file)
    assert result.code == 2 and other in result.err and "train it again on the same questions" in result.err


def test_a_cache_that_was_cut_short_is_rebuilt(tmp_path, monkeypatch):
    monkeypatch.setenv("SITUATE_CACHE", str(tmp_path))
    before = Reranker().judge("Who leaves?", TEXTS[:1])[0].logit
    for file in [*tmp_path.rglob("*.data"), *tmp_path.rglob("*.sqlite")]:
        os.truncate(file, 1000)
    assert Reranker().judge("Who leaves?", TEXTS[:1])[0].logit == before


def test_a_models_folder_serves_with_no_connection_and_its_faults_are_named(tmp_path, monkeypatch):
    catalog.copy_to(tmp_path / "models", catalog.RERANKER)
    monkeypatch.setenv("SITUATE_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("SITUATE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("tried to connect"))
    assert len(Reranker().judge("Who leaves?", TEXTS[:1])) == 1
    with pytest.raises(SituateError, match="situate models fetch --to"):
        Encoder().question("Who leaves?")

    monkeypatch.setenv("SITUATE_CACHE", str(tmp_path / "another cache"))
    os.truncate(next((tmp_path / "models").rglob("model.safetensors")), 5_000_000)
    with pytest.raises(SituateError, match=r"model.safetensors is damaged: delete it"):
        Reranker().judge("Who leaves?", TEXTS[:1])


def test_a_model_that_cannot_be_downloaded_gets_one_line(tmp_path):
    (tmp_path / "note.txt").write_text(TEXTS[0])
    offline = {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1", "SITUATE_CACHE": str(tmp_path / "cache")}
    command = [sys.executable, "-m", "situate", "index", tmp_path / "note.txt"]
    done = subprocess.run(command, env=os.environ | offline, capture_output=True, text=True)
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert "could not download" in line and "SITUATE_MODELS" in line
    assert "HF_HUB_OFFLINE is set" in line and "connection" not in line


def test_cached_models_need_no_network_and_no_torch_and_search_never_loads_the_reader(tmp_path):
    roles.prepare_defaults()
    (tmp_path / "note.txt").write_text(TEXTS[0])
    script = """
import sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sys.exit("tried to connect"))
from situate import Library
from situate.models import runtime
opened, open_network = [], runtime.open_network
runtime.open_network = lambda model, *rest, **more: opened.append(model.role) or open_network(model, *rest, **more)
library = Library()
assert library.search("When does the ferry leave?", paths="note.txt") and "reader" not in opened
assert "dawn" in library.ask("When does the ferry leave?").answer and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no affinity on this system")
def test_threads_follow_the_allowance():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert runtime.cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)
