"""Train through the command line, and use what it writes."""

import json

import numpy as np
import pytest
import torch

from situate import Library
from situate.models import adapter, catalog
from situate.train import situated
from situate.train.int8 import Int8Linear

THINGS = {"lantern": "loft", "spade": "shed", "violin": "parlour", "kettle": "scullery"}


@pytest.fixture
def data(tmp_path):
    """Four documents of two passages. The evidence is in the second."""
    folder = tmp_path / "set"
    folder.mkdir()
    corpus, queries = [], []
    for thing, room in THINGS.items():
        topic, fact = (
            f"CHAPTER I\n\nThey wondered where the {thing} was.\n\nCHAPTER II\n\nIt rained. ",
            f"It lay in the {room}.",
        )
        corpus.append({"_id": thing, "text": topic + fact})
        evidence = [{"doc": thing, "start": len(topic), "end": len(topic + fact)}]
        queries.append({"_id": thing, "text": f"Where was the {thing}?", "evidence": evidence, "answers": [room]})
    for name, lines in (("corpus", corpus), ("queries", queries)):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return folder


def test_a_stopped_run_resumes_to_the_same_adapter_which_indexes(situate, data, tmp_path, monkeypatch):
    whole, resumed = tmp_path / "whole.safetensors", tmp_path / "resumed.safetensors"
    command = ("train", "evidence", data, "--encoder", "--epochs", 2, "--loss", "margin", "--out")
    assert situate(*command, whole).code == 0

    batches, epochs = situated.Situated.batches, iter([True, False, True])

    def stop_once(self, rng):
        if not next(epochs):
            raise KeyboardInterrupt
        return batches(self, rng)

    monkeypatch.setattr(situated.Situated, "batches", stop_once)
    assert situate(*command, resumed).code == 130
    assert situate(*command, resumed).code == 0
    first, second = (adapter.read(file, catalog.ENCODER.name).weights for file in (whole, resumed))
    assert all(np.array_equal(first[name], second[name]) for name in first)
    assert any(weight.any() for name, weight in first.items() if name.endswith(".up"))

    assert situate("index", data / "corpus.jsonl", "--adapter", whole).code == 0
    assert situate("search", "Where was the spade?", "--fast", "--json").json["hits"][0]["doc"] == "spade"


def test_training_the_reranker_lifts_the_evidence(situate, data, tmp_path):
    out = tmp_path / "reranker.safetensors"
    assert situate("train", "evidence", data, "--epochs", 8, "--out", out).code == 0

    def lead(reranker):
        hits = Library(reranker=reranker).search(
            "Where was the spade?", paths=data / "corpus.jsonl", doc="spade", explain=True
        )
        topic, evidence = sorted(hits, key=lambda hit: hit.start)
        return evidence.explanation["reranker"] - topic.explanation["reranker"]

    assert lead(str(out)) > lead("stock") + 1


def test_the_reranker_learns_what_is_not_there_and_goes_on_from_an_adapter(situate, data, tmp_path):
    question = "Where did they wonder about the spade?"
    with (data / "queries.jsonl").open("a") as file:
        for thing in THINGS:
            line = {"text": question.replace("spade", thing), "scope": thing, "expect": {"refuse": True}}
            file.write(f"\n{json.dumps(line)}")
    out, start = tmp_path / "more.safetensors", adapter.SHIPPED / "reranker.safetensors"
    assert situate("train", "evidence", data, "--epochs", 4, "--start", start, "--out", out).code == 0
    assert adapter.read(out, catalog.RERANKER.name).about["start"] == adapter.read(start, catalog.RERANKER.name).about
    before, after = (
        Library(reranker=name).search(question, paths=data / "corpus.jsonl", doc="spade")[0].score
        for name in (None, str(out))
    )
    assert after < before / 2


@pytest.mark.parametrize("by_block", [False, True])
def test_int8_gradients_point_the_way_of_torchs_own(by_block):
    torch.manual_seed(0)
    layer = torch.nn.Linear(64, 128).requires_grad_(False)
    x, sizes = torch.randn(1, 6, 64, requires_grad=True), torch.tensor([1, 1e-3, 1e-9, 10, 1, 0])[:, None]
    upstream = torch.randn(1, 6, 128) * sizes
    ours, exact = (torch.autograd.grad(own(x), x, upstream)[0][0] for own in (Int8Linear(layer, by_block), layer))
    assert (torch.cosine_similarity(ours[:5] / sizes[:5], exact[:5] / sizes[:5]) > 0.999).all() and not ours[5].any()


def test_the_readers_encoder_and_decoder_are_both_trained(situate, data, tmp_path):
    out = tmp_path / "reader.safetensors"
    assert situate("train", "reader", data, "--epochs", 1, "--out", out).code == 0
    weights = adapter.read(out, catalog.READER.name).weights
    assert {name.partition(".")[0] for name in weights} == {"encoder", "decoder", "added"}
    assert all(weight.any() for weight in weights.values())


def test_a_readers_notes_train_the_encoder(situate, tmp_path):
    (tmp_path / "book.txt").write_text("CHAPTER I\n\nShe came at last.\n\nCHAPTER II\n\nHe  never\nwrote again.")
    notes = tmp_path / "notes.jsonl"
    notes.write_text(json.dumps({"note": "the letters stop", "quote": "He never wrote", "doc": "book.txt"}))
    out = tmp_path / "notes.safetensors"
    assert situate("train", "situated", notes, "--epochs", 1, "--out", out).code == 0
    assert adapter.read(out, catalog.ENCODER.name).about["epochs"] == 1


@pytest.mark.parametrize(
    "line", ["{not json", '{"_id": "x"}', '{"text": "Where?", "evidence": [{"doc": "spade", "start": 5, "end": 9999}]}']
)
def test_a_bad_training_file_is_refused_with_its_line(situate, data, tmp_path, line):
    with (data / "queries.jsonl").open("a") as file:
        file.write(f"\n{line}")
    result = situate("train", "situated", data, "--out", tmp_path / "a.safetensors")
    assert result.code == 2 and "queries.jsonl, line 5" in result.err
