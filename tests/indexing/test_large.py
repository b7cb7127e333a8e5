"""A large scope: vectors mapped from disk, and common terms kept. Its thresholds are lowered to fit a test."""

import json
import random

import numpy as np
import pytest

from situate import Library
from situate.index import matrix
from situate.index.signs import Quantiser, Signs
from situate.search import shelf, vectors

WORDS = [f"w{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(400)]


def text(rng, sentences):
    weights = [1 / (n + 1) for n in range(len(WORDS))]
    return "\n\n".join(" ".join(rng.choices(WORDS, weights, k=70)) + "." for _ in range(sentences))


@pytest.fixture
def corpus(write, library):
    rng = random.Random(0)
    file = write("corpus.jsonl", "\n".join(json.dumps({"_id": n, "text": text(rng, 10)}) for n in range(60)))
    library.index(file)
    return file


@pytest.fixture
def found(library, monkeypatch):
    """Some questions' scores, in a new library: exact, or as a large scope finds them."""
    rng = random.Random(1)
    questions = [" ".join([*rng.sample(WORDS[:3], 1), *rng.sample(WORDS[30:], 2)]) for _ in range(10)] + [WORDS[4]]

    def search(large, **scope):
        monkeypatch.setattr(shelf, "LARGE", 100 if large else 10**9)
        monkeypatch.setattr(shelf, "COMMON", 200 if large else 10**9)
        monkeypatch.setattr(vectors, "SHORTLIST", 400)  # of 600 rows, as the stand-in's 16 signs say little
        fresh = Library(library.file)
        hits = [hit for question in questions for hit in fresh.search(question, 5, fast=True, **scope)]
        return [pytest.approx(hit.score, rel=0.01) for hit in hits]  # near ties may change places

    return search


def files(library):
    return {file.name: file.stat().st_size for file in matrix.folder_of(library.file).glob("*.vectors")}


def test_it_finds_what_an_exact_search_finds(corpus, found, library):
    assert found(large=True) == found(large=False)
    assert list(files(library).values()) == [600 * 16 * 2]


def test_the_copy_grows_by_what_is_new_and_never_gives_a_stale_vector(corpus, found, library):
    found(large=True)
    ((name, size),) = files(library).items()
    library.add("new", text(random.Random(2), 20))
    library.add("new", text(random.Random(3), 30))
    library.bookmark("7", "50%")
    assert found(large=True) == found(large=False)
    assert files(library) == {name: size + 30 * 16 * 2}


@pytest.mark.parametrize("part", ["*.vectors", "*.records", "catalogue.json"])
def test_a_copy_that_was_cut_short_is_rebuilt(corpus, found, library, part):
    expected = found(large=True)
    (file,) = matrix.folder_of(library.file).glob(part)
    file.write_bytes(file.read_bytes()[:100])
    assert found(large=True) == expected


def test_a_new_index_of_the_same_name_does_not_use_the_old_copy(corpus, found, library, write):
    found(large=True)
    library.file.unlink()
    rng = random.Random(5)
    library.index(write("other.jsonl", "\n".join(json.dumps({"_id": n, "text": text(rng, 10)}) for n in range(60))))
    assert found(large=True) == found(large=False)


def test_remove_leaves_no_vector_in_the_copy(corpus, found, library):
    found(large=True)
    library.remove("3")
    assert not files(library)


def test_where_no_copy_can_be_written_the_vectors_are_held(corpus, found, library, caplog):
    matrix.folder_of(library.file).write_text("in the way")
    assert found(large=True) == found(large=False)
    assert "held in memory" in caplog.text


def test_signs_estimate_the_cosines_of_crowded_vectors():
    rng = np.random.default_rng(0)
    made = rng.normal(size=(2000, 30)) @ rng.normal(size=(30, 200)) + 10 * rng.normal(size=200)
    made = (made / np.linalg.norm(made, axis=1, keepdims=True)).astype(np.float32)
    quantiser, records = Quantiser.fit(made), np.zeros(len(made), Quantiser.fields(200))
    quantiser.encode(made, records)
    estimates = quantiser.estimate(Signs(records["words"].T, records["along"], records["scale"]), made[0])
    assert np.corrcoef(estimates, made @ made[0])[0, 1] > 0.93
    assert np.abs(estimates - made @ made[0]).mean() < 0.02
